import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { MARKUP, moves, pick, press, status, test } from "./served.js";

const text = (page) => page.getByLabel("Position, or a game to paste");

async function paste(page, game, pasted) {
  await page.goto(`/#/analyse?game=${game}`);
  await expect(text(page)).not.toBeEmpty();
  await text(page).fill(pasted);
  await press(page, "Load");
}

test("a pasted position gets exact scores on the board, and is in the address", async ({ page }) => {
  await paste(page, "connect4", "226744515337");
  await expect(page.locator(".note.exact")).toHaveCount(7);
  await expect(page.locator(".note.best").first()).toHaveText("= +7");
  await expect(page).toHaveURL(/moves=2,2,6,7,4,4,5,1,5,3,3,7/);
  await page.reload();
  await expect(page.locator(".table .pieces .piece")).toHaveCount(12);
});

test("the book's moves and names stand beside the scores", async ({ page }) => {
  await page.goto("/#/analyse?game=othello&moves=f5");
  await expect(page.locator(".scores tr", { hasText: "d6" })).toContainText(/perpendicular/i);
});

test("a side line is tried and left, also after a reload", async ({ page }) => {
  await page.goto("/#/analyse?game=tictactoe&moves=b2,a1,c3");
  await expect(moves(page)).toHaveCount(3);
  for (const key of ["Home", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.locator(".moves [aria-current]")).toHaveText("b2");
  await pick(page, "b1");
  await expect(page).toHaveURL(/side=1,b1/);
  await page.reload();
  await expect(moves(page)).toHaveText(["b2", "b1"]);
  await press(page, "Back to the game");
  await expect(moves(page)).toHaveText(["b2", "a1", "c3"]);
});

test("a file's game is reviewed, and downloaded with the review's comments", async ({ page }) => {
  const game = (white, played) => `[White "${white}"]\n[Black "Bo"]\n\n${played}\n\n`;
  const buffer = Buffer.from(game("Al", "1. e4 *") + game(MARKUP, "1. f3 e5 2. g4 Qh4# 0-1"));
  await page.goto("/#/analyse?game=chess");
  await expect(text(page)).not.toBeEmpty();
  await page.locator("input[type=file]").setInputFiles({ name: "club.pgn", mimeType: "text/plain", buffer });
  await page.getByLabel("Its 2 games").selectOption({ index: 1 });
  await expect(page.locator(".seat b").first()).toHaveText(MARKUP);
  await press(page, "Review the game");
  await expect(page.locator(".moves .blunder")).toContainText(["g4??"]);
  await press(page, "Show it");
  await expect(status(page)).toHaveText("White to move.");
  await page.locator(".graph").click({ position: { x: 2, y: 40 } });
  await expect(page.locator(".moves [aria-current]")).toHaveCount(0);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  expect(download.suggestedFilename()).toBe("chess.pgn");
  expect(readFileSync(await download.path(), "utf8")).toMatch(/2\. g4\s\{g2g4 scores .*blunder.*\}\sQh4# 0-1/);
});

test.describe("what is wrong is said", () => {
  test.use({ refusals: 1 });

  test("of a pasted position", async ({ page }) => {
    await paste(page, "connect4", "48");
    await expect(page.locator(".problem")).toContainText("'8' is not a legal move");
  });

  test("of a position that is being set up, until it is possible", async ({ page }) => {
    await page.goto("/#/analyse?game=chess");
    await expect(text(page)).not.toBeEmpty();
    for (const name of ["Set up", "Empty the board"]) await press(page, name);
    await pick(page, "g6");
    await press(page, "Done");
    await expect(page.locator(".panel .problem")).toContainText("king");
    await press(page, "Black's king");
    await pick(page, "h8");
    await press(page, "White's rook");
    await pick(page, "a1");
    await press(page, "Done");
    await expect(text(page)).toHaveValue("7k/8/6K1/8/8/8/8/R7 w - - 0 1");
    await expect(page.locator(".scores tbody tr").first()).toContainText("Ra8#");
  });
});
