/** Analyse: editing a game's tree, reviewing it, and getting all of it back. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { NOUGHTS, PDN, PGN } from "./samples.js";
import {
  MARKUP,
  PHONE,
  clickTwice,
  control,
  current,
  drop,
  listed,
  moves,
  pick,
  press,
  run,
  saved,
  status,
  tab,
  test,
  type,
} from "./served.js";

const comment = (page) => page.getByLabel("Comment", { exact: true });
const mainLine = (page) => page.locator(".moves > .ply button");
const mistakes = (page, name) => page.locator(".mistakes section", { hasText: new RegExp(`^${name}`) }).locator("li");

for (const [game, name, file, move, known] of [
  ["chess", "chess.pgn", PGN, "d4", "d2d4"],
  ["draughts", "draughts.pdn", PDN, "31-27", "31-27"],
]) {
  test(`${name} is downloaded with all that it had, and a new variation`, async ({ page, folder }) => {
    await page.goto("/#/analyse");
    await drop(page, { [name]: file });
    await expect(page.locator(".variation .variation")).toHaveCount(1);
    await tab(page, "Save");
    const read = (path) => JSON.parse(run(folder, "replay", game, path, "--json"));
    writeFileSync(join(folder, name), file);
    const before = read(name);
    await press(page, "First");
    await expect(current(page)).toHaveCount(0);
    await type(page, move);
    await comment(page).fill("My idea");
    await press(page, "Interesting move");
    const download = await saved(page, "Download");
    expect(download.name).toBe(name);
    const after = read(download.path);
    expect(after.tags).toMatchObject(before.tags);
    before.tree.moves[0].variations = [{ moves: [{ move: known, marks: ["!?"], comments: ["My idea"] }] }];
    expect(after.tree).toEqual(before.tree);
  });
}

test("a file's names and comments are shown as text", async ({ page }) => {
  await page.goto("/#/analyse");
  await drop(page, { [`${MARKUP}.pgn`]: PGN });
  await expect(page.locator(".seat b").first()).toHaveText(MARKUP);
  await expect(page.locator(".moves .remark")).toHaveText(["Before all.", MARKUP, "Or", "Back."]);
  await expect(page.locator(".unplayable")).toHaveCount(2);
  await tab(page, "File");
  await expect(listed(page)).toHaveText([`${MARKUP} – Müller, Jürgen1–0Club night · 2024.03.01 · Chess · 4 plies`]);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("variations are promoted and deleted, which is undone and outlasts a reload", async ({ page }) => {
  await page.goto("/#/analyse?game=tictactoe&moves=b2,a1,c3&ply=1");
  await pick(page, "b1", "a1");
  await expect(moves(page)).toHaveText(["b2", "a1", "b1", "a1", "c3"]);
  await press(page, "Promote");
  await expect(mainLine(page)).toHaveText(["b2", "b1", "a1"]);
  await clickTwice(page, control(page, "Delete"));
  await expect(mainLine(page)).toHaveText(["b2", "b1"]);
  await page.keyboard.press("Control+z");
  await press(page, "Undo");
  await expect(mainLine(page)).toHaveText(["b2", "a1", "c3"]);
  await press(page, "Redo");
  await expect(mainLine(page)).toHaveText(["b2", "b1", "a1"]);
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".variation [aria-current]")).toHaveText("a1");
  await expect(page).toHaveURL(/side=1,a1,c3/);
  await page.reload();
  await press(page, "Main line");
  await expect(mainLine(page)).toHaveText(["b2", "a1", "c3"]);
});

test("tags are edited, and a move after a recorded end leaves the end where it was", async ({ page }) => {
  await page.goto("/#/analyse");
  await drop(page, { "a.pgn": PGN });
  await expect(current(page)).toHaveText("Nc6");
  await type(page, "Bb5");
  await expect(page.locator(".variation").last()).toContainText("Nc6 3.Bb5");
  await tab(page, "Tags");
  await page.getByLabel("White", { exact: true }).fill("Al");
  await press(page, "Remove Annotator");
  await page.getByLabel("New tag").fill("Round");
  await press(page, "Add");
  await page.getByLabel("Round", { exact: true }).fill("3");
  await page.getByRole("combobox", { name: "Result" }).selectOption("Draw");
  await tab(page, "Save");
  const { text } = await saved(page, "Download");
  expect(text).toMatch(/\[Round "3"\]\s\[White "Al"\][^]*\(2\.\.\. Nc6\s3\.\sBb5\)\s1\/2-1\/2/);
  expect(text).not.toContain("Annotator");
});

test("two tabs edit one game, and neither loses what the other wrote", async ({ page, context }) => {
  await page.goto("/#/analyse?game=tictactoe");
  await pick(page, "b2");
  await expect(page).toHaveURL(/moves=b2/);
  const second = await context.newPage();
  await second.goto(page.url());
  await pick(second, "a1");
  await expect(moves(page)).toHaveText(["b2", "a1"]);
  await comment(page).fill("The centre");
  await expect(second.locator(".moves")).toContainText("b2 The centre");
  await page.close();
  await second.reload();
  await expect(second.locator(".moves")).toHaveText(/b2 The centre.*a1/);
});

test("a review lists the mistakes in the game's own terms, is kept, and is downloaded @site", async ({ page }) => {
  await page.goto("/#/analyse");
  await drop(page, { "a.pgn": '[White "Al"]\n[Black "Bo"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[White "Cy"]\n\n1. e4 *\n' });
  await expect(listed(page)).toHaveCount(2);
  await tab(page, "Review");
  await press(page, "Review the game");
  await page.getByLabel("Position, or a game to paste").fill("typed meanwhile");
  await expect(mistakes(page, "Al").first()).toHaveText(/^2\. g4better [\w+]+−\d+\.\d\d$/);
  await expect(page.locator(".mistakes")).toContainText("in pawns");
  await expect(page.locator(".turn")).toContainText("move 2: White played g4 (loss)");
  await expect(page.locator(".ply:has(.blunder)").last()).toHaveText(/g4\?\?−\d/);
  await expect(page.getByLabel("Position, or a game to paste")).toHaveValue("typed meanwhile");

  await mistakes(page, "Al").first().click();
  await expect(current(page)).toHaveText("e5");
  await expect(page.locator(".pointer.bad .arrow")).toHaveCount(1);
  await type(page, "e4");
  await page.locator(".graph").click({ position: { x: 2, y: 40 } });
  await expect(current(page)).toHaveCount(0);
  await expect(page.locator(".variation")).toContainText("e4");

  await tab(page, "File");
  await listed(page).nth(1).click();
  await expect(moves(page)).toHaveText(["e4"]);
  await listed(page).first().click();
  await expect(moves(page)).toHaveCount(5);
  await page.reload();
  await expect(page.locator(".moves .blunder").last()).toHaveText("g4??");
  await tab(page, "Save");
  expect((await saved(page, "Download")).text).toMatch(/2\. g4\?\?\s\{g4 scores loss[^]*blunder[^]*\}\s\(2\.\se4\)/);
});

test("a whole file is reviewed, also across a reload, and each player's mistakes are added up", async ({ page }) => {
  await page.goto("/#/analyse");
  await drop(page, { "noughts.txt": NOUGHTS });
  await expect(listed(page)).toHaveCount(3);
  await tab(page, "Review");
  await page.getByLabel("What to review").selectOption("file");
  await page.route("**/api/v1/review", () => {});
  await press(page, "Review 3 games");
  await expect(page.locator(".reviewing")).toContainText("Game 1 of 3");
  await page.reload();
  await page.unrouteAll();
  await page.reload();
  await page.getByLabel("What to review").selectOption("file");
  await expect(mistakes(page, "Ann")).toHaveText([/^2\. b1/, /^2\. a2/]);
  await mistakes(page, "Ann").nth(1).click();
  await expect(moves(page).first()).toHaveText("a1");
  await expect(status(page)).toHaveText("O to move.");
});

test("a roll has no number of its own", async ({ page }) => {
  await page.goto("/#/analyse?game=backgammon&moves=31,8/5 6/5,65,24/13,31,24/20");
  await expect(page.locator(".moves .number")).toHaveText(["1.", "2."]);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("Show it brings the board into view", async ({ page }) => {
    await page.goto("/#/analyse?game=tictactoe&moves=b2,b1,a1");
    for (const name of ["Review the game", "Show it"]) await press(page, name);
    await expect(current(page)).toHaveText("b2");
    await expect(page.locator(".table .board")).toBeInViewport({ ratio: 0.99 });
  });
});
