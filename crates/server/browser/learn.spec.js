import { expect } from "@playwright/test";

import { press, test } from "./served.js";

const story = (page) => page.locator(".story");
const root = (page) => page.locator(".node .value").first();
const visited = async (page) => parseInt((await page.locator(".summary").textContent()).replace(",", ""));

test("alpha-beta is stepped through, to its cut and back", async ({ page }) => {
  await page.goto("/#/learn");
  await expect(page.locator(".summary")).toHaveText("11 nodes visited, 2 branches cut.");
  for (let step = 0; step < 8; step += 1) await press(page, "Forward");
  await expect(story(page)).toContainText("at most 2. With the window [3, ∞], nothing");
  await expect(page.locator(".node.cut")).toHaveCount(2);
  await expect(root(page)).toHaveText("≥3");
  await press(page, "Back");
  await expect(page.locator(".node.cut")).toHaveCount(0);
  await press(page, "Last");
  await expect(story(page)).toHaveText("The search is over. Max plays 1, which is worth 3.");
});

test("minimax visits every node of a typed tree", async ({ page }) => {
  await page.goto("/#/learn?game=tree&search=minimax&position=[1]");
  await expect(page.locator(".node")).toHaveCount(2);
  await page.getByLabel("Position").fill("[[1,[5,7]],[4,9]]");
  await press(page, "Search");
  await expect(page.locator(".summary")).toHaveText("9 nodes visited, 0 branches cut.");
  await press(page, "Last");
  await expect(root(page)).toHaveText("4");
});

test("ordering saves nodes in a real game, whose board follows the search", async ({ page }) => {
  await page.goto("/#/learn?game=connect4&position=44&search=unordered&depth=5&step=3");
  await expect(page.locator(".inset .pieces .piece")).toHaveCount(5);
  const without = await visited(page);
  await page.getByRole("combobox", { name: "Search" }).selectOption("ordered");
  await expect.poll(() => visited(page)).toBeLessThan(without);
});

test("a chance node is cut by its bounds", async ({ page }) => {
  await page.goto("/#/learn");
  await press(page, "Chance");
  await expect(page.locator(".node.chance, .node.waiting")).not.toHaveCount(0);
  await expect(page.getByLabel("Leaves lie within")).toHaveValue("-2..2");
  await expect(page).toHaveURL(/star1/);
  await press(page, "Last");
  await expect(root(page)).toHaveText("1.5");
  await expect(page.locator(".node.cut")).not.toHaveCount(0);
});

test("MCTS goes through its four phases, and its visits add up", async ({ page }) => {
  await page.goto("/#/learn?game=kimble&search=mcts&sims=30");
  for (const phase of ["Select", "Expand", "Simulate", "Back up"]) {
    await expect(page.locator(".phases [aria-current]")).toHaveText(phase);
    await expect(root(page)).toHaveText(phase === "Back up" ? "1" : "0");
    await press(page, "Forward");
  }
  await press(page, "Last");
  await expect(root(page)).toHaveText("30");
});

test("a probe of Star2 is not called a cut", async ({ page }) => {
  const position = '[1,{"chance":[[0.5,[2,0]],[0.5,[2,1]]]}]';
  await page.goto(`/#/learn?${new URLSearchParams({ game: "tree:bounds=-2..2", position, search: "star2", step: 5 })}`);
  await expect(story(page)).toContainText("This was a probe");
});
