/** My games, the opening explorer, and the browser's storage. */

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { NOUGHTS, PDN, PGN } from "./samples.js";
import { clickTwice, current, drop, listed, moves, pick, press, saved, tab, test, view } from "./served.js";

const explored = (page) => page.locator(".explored tbody tr");

async function fill(page) {
  await page.goto("/#/games");
  await drop(page, { "a.pgn": PGN, "b.pdn": PDN, "noughts.txt": NOUGHTS });
  await expect(listed(page)).toHaveCount(5);
}

test("games outlast a reload, and are found by player and by position", async ({ page }) => {
  await fill(page);
  await page.reload();
  await page.getByLabel("Player").fill("jurgen MULL");
  await expect(listed(page)).toHaveText([/Müller/]);
  await page.getByLabel("Player").fill("");
  await page.getByRole("combobox", { name: "Game" }).selectOption("tictactoe");
  // This is the third game's position in a mirror.
  await page.getByLabel("Position").fill("b2 c1");
  await page.keyboard.press("Enter");
  await expect(listed(page)).toHaveText([/^Ann – Cy/]);
  await listed(page).click();
  await expect(current(page)).toHaveText("a1");
  await page.goBack();
  await expect(listed(page)).toHaveCount(1);
});

test("games of every kind are exported whole, and come back in another browser @site", async ({
  page,
  browser,
  server,
}) => {
  await fill(page);
  const first = await saved(page, "Export all");
  const other = await browser.newPage();
  await other.goto(`${server}#/games`);
  await drop(other, { [first.name]: first.text });
  await expect(listed(other)).toHaveCount(5);
  expect((await saved(other, "Export all")).text).toBe(first.text);
  for (const part of ['[Annotator "Cy"]', "[%clk 0:03:00]", "{Sharp.}", "$14"]) expect(first.text).toContain(part);
  await other.close();
});

test("a deletion takes one game, or asks, and can be undone", async ({ page, context }) => {
  await fill(page);
  const second = await context.newPage();
  await second.goto("/#/games");
  await expect(listed(second)).toHaveCount(5);
  await clickTwice(page, page.locator(".game-list button").first());
  await expect(listed(second)).toHaveCount(4);
  for (const name of ["Delete all", "Delete"]) await press(page, name);
  await expect(listed(page)).toHaveCount(0);
  for (const name of ["Undo", "Undo"]) await press(page, name);
  await expect(listed(page)).toHaveCount(5);
  await page.reload();
  await expect(listed(page)).toHaveCount(5);
});

test("a long file and a results file are listed a page at a time, and are all stored", async ({ page, folder }) => {
  await page.goto("/#/games");
  await drop(page, {
    "long.txt": '[Game "tictactoe"]\n\nb2\n\n'.repeat(1200),
    "cup.db": readFileSync(join(folder, "cup.db")),
  });
  await expect(page.locator(".library [role=status]")).toHaveText("1,240 games");
  await press(page, "Later");
  await expect(page.locator(".listing .quiet")).toHaveText("26–50 of 1,240");
  const stored = () =>
    new Promise((resolve) => {
      indexedDB.open("plyforge").onsuccess = ({ target }) =>
        (target.result.transaction("games").objectStore("games").count().onsuccess = ({ target }) =>
          resolve(target.result));
    });
  await expect.poll(() => page.evaluate(stored)).toBe(1240);
});

test("the explorer counts My games, for everybody or for one player", async ({ page }) => {
  await fill(page);
  await page.goto("/#/analyse?game=tictactoe");
  await tab(page, "Explorer");
  await page.getByRole("combobox", { name: "Games" }).selectOption("mine");
  await expect(explored(page)).toHaveText(["b22100%", "a11100%"]);
  await page.getByLabel("Player").fill("ann");
  await page.keyboard.press("Enter");
  await expect(explored(page)).toHaveText(["b21"]);
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route("**/study/explore", (route) => isReleased.then(() => route.continue()));
  await explored(page).click();
  await expect(moves(page)).toHaveText(["b2"]);
  await expect(page.getByRole("link", { name: "1 game" })).toHaveCount(0);
  release();
  await page.getByRole("link", { name: "1 game" }).click();
  await expect(listed(page)).toHaveCount(2);
});

test("the explorer counts the server's files, whose games can be opened", async ({ page }) => {
  await page.goto("/#/analyse?game=othello&moves=f5");
  await tab(page, "Explorer");
  await expect(explored(page)).toContainText([/Perpendicular10%|Diagonal1100%/, /Perpendicular10%|Diagonal1100%/]);
  await page.getByRole("link", { name: "2 games" }).click();
  await listed(page).nth(1).click();
  await expect(moves(page)).toHaveText(["e6", "f6", "f5", "d6"]);
  await expect(current(page)).toHaveText("e6");
});

for (const [state, words, spoil] of [
  [
    "forbidden",
    "does not let this page store anything",
    () => {
      const get = () => {
        throw new DOMException("denied", "SecurityError");
      };
      for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
    },
  ],
  [
    "full",
    "storage is full",
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    },
  ],
]) {
  test(`a store that is ${state} is reported, and the tab's games can still be exported`, async ({ page }) => {
    await page.addInitScript(spoil);
    await page.goto("/");
    await pick(page, "column 4");
    await expect(moves(page)).toHaveCount(2);
    await expect(page.locator("#storage")).toContainText(words);
    await view(page, "My games");
    await expect(listed(page)).toContainText(["2 plies"]);
    expect((await saved(page, "Export all")).text).toMatch(/\n4 \d\n/);
  });
}

test("an export says what it lacks, and a game without rules spoils only itself", async ({ page }) => {
  await page.goto("/#/games");
  await drop(page, { "a.pgn": `${PGN}\n[White "Di"]\n\n1. e4 e5 2. Ke3 {Gone.} Nc6 *\n`, "b.pdn": PDN });
  await expect(listed(page)).toHaveCount(3);
  await page.route("**/catalogue", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, games: json.games.filter(({ name }) => name !== "draughts") } });
  });
  await page.reload();
  expect((await saved(page, "Export all")).text).toContain('[White "Di"]');
  await expect(page.getByRole("alert").first()).toHaveText(/rules of draughts.* lacks 1 game.* 1 damaged game/);
});

test("a finished game keeps its result through an Undo", async ({ page }) => {
  const terms = { game: "tictactoe", position: "", seats: ["human", "human"], seconds: 0, increment: 0 };
  const game = { terms, moves: ["a1", "b1", "a2", "b2", "a3"], clocks: Array(6).fill([0, 0]) };
  await page.goto("/#/games");
  await page.evaluate((text) => localStorage.setItem("plyforge.game", text), JSON.stringify(game));
  await view(page, "Play");
  await press(page, "Undo");
  await expect(moves(page)).toHaveCount(4);
  await view(page, "My games");
  await expect(listed(page)).toHaveText([/1–0.*5 plies/]);
});

test("undoing a deletion leaves a game alone that has been written in since", async ({ page }) => {
  await page.goto("/#/analyse?game=tictactoe&moves=b2");
  await expect(moves(page)).toHaveCount(1);
  const comment = page.getByLabel("Comment", { exact: true });
  await comment.fill("Old");
  await view(page, "My games");
  await page.locator(".game-list button").click();
  await view(page, "Analyse");
  await comment.fill("New");
  await view(page, "My games");
  await expect(listed(page)).toHaveCount(1);
  await press(page, "Undo");
  await listed(page).click();
  await expect(comment).toHaveValue("New");
});
