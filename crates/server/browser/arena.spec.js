import { expect } from "@playwright/test";

import { MARKUP, moves, press, status, test } from "./served.js";

const names = (page) => page.locator(".standings tbody button");

test("a tournament with a bot is run, and one of its games opened", async ({ page }) => {
  await page.goto("/#/arena");
  for (const number of [3, 3]) await press(page, `Remove player ${number}`);
  await page.getByLabel("player 2", { exact: true }).selectOption(MARKUP);
  await page.getByLabel("Games in all").fill("18");
  await press(page, "Start");
  await expect(page.locator(".report [role=status]")).toHaveText("18 games");
  await expect(names(page)).toHaveCount(3);
  await press(page, MARKUP);
  await expect(page.locator(".games h2")).toHaveText(`Games of ${MARKUP}`);
  await page.locator(".games a").first().click();
  await expect(status(page)).toContainText("The game is over");
  await expect(page.locator(".seat b", { hasText: MARKUP })).toHaveCount(1);
});

test("the ratings of a long tournament are seen to settle, until it is stopped", async ({ page }) => {
  await page.goto("/#/arena");
  await page.getByLabel("Games in all").fill("200000");
  await press(page, "Start");
  await expect(page.locator(".report figure .band")).toHaveCount(5);
  await press(page, "Stop");
  await expect(page.getByRole("button", { name: "Start" })).toBeEnabled();
  await page.reload();
  await expect(page.locator(".report [role=status]")).toContainText("of 200,000 games");
});

test("the results file and the training run that the server was given are opened", async ({ page }) => {
  await page.goto("/#/arena");
  await page.getByRole("link", { name: "lessons" }).click();
  await expect(page.locator(".legend").first()).toHaveText("against random");
  await page.getByRole("link", { name: "cup.db" }).click();
  await expect(names(page)).toHaveText([MARKUP, "random"]);
  await press(page, "Later");
  await page.getByRole("link", { name: "Game 40" }).click();
  await expect(moves(page).nth(8)).toBeVisible();
});
