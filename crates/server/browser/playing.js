/** Beginning games in Play. */

import { expect } from "@playwright/test";

import { press } from "./served.js";

/** Begins a game through the form. A seat's player is an entry of its list, or a level. */
export async function begin(page, title, seats, options = {}, speed = "4") {
  await page.goto("/");
  await page.getByLabel("Speed").fill(speed);
  await press(page, "New game");
  await press(page, title);
  for (const [name, value] of Object.entries(options))
    await page.locator("dialog").getByLabel(name).selectOption(value);
  for (const [side, player] of Object.entries(seats)) {
    await expect(page.getByRole("button", { name: "Start", exact: true })).toBeEnabled();
    await page.getByLabel(side, { exact: true }).selectOption(typeof player === "number" ? "best" : player);
    if (typeof player === "number") await page.getByLabel(`Level of ${side}`).fill(String(player));
  }
  await press(page, "Start");
  await expect(page.locator("dialog")).toBeHidden();
  await expect(page.locator("section h1")).toContainText(title);
}

/** Two people at a position. */
export async function beginAt(page, game, position) {
  await page.goto(`/#/play?${new URLSearchParams({ game, position })}`);
  await expect(page.locator("dialog")).toBeVisible();
  for (const list of await page.locator(".seating select").all()) await list.selectOption("human");
  await press(page, "Start");
  await expect(page.locator("dialog")).toBeHidden();
}
