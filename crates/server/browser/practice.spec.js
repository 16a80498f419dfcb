import { expect } from "@playwright/test";

import { beginAt } from "./playing.js";
import { NOUGHTS } from "./samples.js";
import { drop, listed, moves, pick, pieces, press, status, tab, test, view } from "./served.js";

const [MINUTE, DAY] = [60_000, 86_400_000];
const counts = (page) => page.locator(".counts b");
const task = (page) => page.locator(".task");

test("the user's own mistakes come back, the missed one sooner, until they are learned", async ({ page }) => {
  let now = Date.now();
  const later = async (time) => {
    await page.clock.setFixedTime((now += time));
    await page.reload();
  };
  await page.goto("/#/games");
  await drop(page, { "noughts.txt": NOUGHTS });
  await expect(listed(page)).toHaveCount(3);
  await view(page, "Practice");
  await page.getByLabel("Your name in files").selectOption("Ann");
  await press(page, "Review 3 new games");
  await expect(counts(page)).toHaveText(["2", "0", "0"]);

  // After the centre any corner will do, whichever of them the review has named.
  await expect(task(page)).toContainText("O played b1 here");
  await pick(page, "c3");
  await expect(status(page)).toContainText("It comes back in 3 days.");
  await press(page, "Next");
  await expect(task(page)).toContainText("O played a2 here");
  await pick(page, "c3");
  await expect(status(page)).toContainText("c3 is a blunder too");
  await press(page, "Show answer");
  await expect(status(page)).toHaveText("Play b2.");
  await pick(page, "b2");
  await expect(status(page)).toContainText("It comes back in 1 minute.");
  await press(page, "Next");
  await expect(task(page)).toContainText("Nothing is due");

  await later(5 * MINUTE);
  await expect(counts(page)).toHaveText(["1", "1", "0"]);
  await pick(page, "b2");
  await expect(status(page)).toContainText("in 10 minutes");
  for (const [name, move, words] of [
    ["a2", "b2", "in 1 day"],
    ["a2", "b2", "in 3 days"],
    ["b1", "a1", "in 7 days"],
    ["a2", "b2", "in 7 days"],
    ["b1", "a1", "You have learned it"],
    ["a2", "b2", "You have learned it"],
  ]) {
    await later(8 * DAY);
    await expect(task(page)).toContainText("O played");
    if (!(await task(page).textContent()).includes(name)) await press(page, "Next");
    await expect(task(page)).toContainText(`O played ${name} here`);
    await pick(page, move);
    await expect(status(page)).toContainText(words);
  }
  await later(100 * DAY);
  await expect(task(page)).toHaveText("You have learned them all.");
});

test("a game that was played here is the user's own @site", async ({ page }) => {
  await beginAt(page, "tictactoe", "");
  await pick(page, "b2");
  await expect(pieces(page)).toHaveCount(1);
  await pick(page, "b1");
  await expect(moves(page)).toHaveCount(2);
  await view(page, "Practice");
  await press(page, "Review 1 new game");
  await pick(page, "b1");
  await expect(status(page)).toContainText("the move that you played in the game");
});

test("each line of an opening is drilled, with the other side's moves made for the user", async ({ page }) => {
  await page.goto("/#/analyse?game=connect4&moves=4,4,3&side=1,5,6");
  await tab(page, "Save");
  await page.getByLabel("Drill these lines").selectOption("As Red");
  await view(page, "Practice");
  await expect(counts(page)).toHaveText(["2", "0", "0"]);
  await pick(page, "column 4");
  await expect(pieces(page)).toHaveCount(2);
  await pick(page, "column 3");
  await expect(status(page)).toContainText("in 3 days");
  await press(page, "Next");
  await expect(pieces(page)).toHaveCount(0);
  await pick(page, "column 4");
  await expect(pieces(page)).toHaveCount(2);
  await pick(page, "column 3");
  await expect(status(page)).toContainText("3 is not in your lines");
  await pick(page, "column 6");
  await expect(status(page)).toContainText("in 1 minute");
});
