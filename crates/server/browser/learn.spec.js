import { expect } from "@playwright/test";

import { press, test } from "./served.js";

const pane = (page, index = 0) => page.locator(".pane").nth(index);
const summary = (page, index = 0) => pane(page, index).locator(".summary");
const saving = (page) => page.locator(".saving");
const values = (page) => pane(page).locator(".node .value");
const open = (page, query) => page.goto(`/#/learn?${new URLSearchParams(query)}`);
const story = (page) => pane(page).locator(".story");
const root = (page) => pane(page).locator(".node .value").first();

test("alpha-beta is stepped through, to its cut and back @site", async ({ page }) => {
  await page.goto("/#/learn");
  await expect(summary(page)).toHaveText("11 nodes visited, 2 branches cut.");
  for (let step = 0; step < 8; step += 1) await press(pane(page), "Forward");
  await expect(story(page)).toContainText("at most 2. With the window [3, ∞], nothing");
  await expect(pane(page).locator(".node.cut")).toHaveCount(2);
  await expect(root(page)).toHaveText("≥3");
  await press(pane(page), "Back");
  await expect(pane(page).locator(".node.cut")).toHaveCount(0);
  await press(pane(page), "Last");
  await expect(story(page)).toHaveText("The search is over. Max plays 1, which is worth 3.");
});

test("minimax visits every node of a typed tree", async ({ page }) => {
  await page.goto("/#/learn?game=tree&search=minimax&position=[1]");
  await expect(pane(page).locator(".node")).toHaveCount(2);
  await page.getByLabel("Position").fill("[[1,[5,7]],[4,9]]");
  await press(page, "Search");
  await expect(summary(page)).toHaveText("9 nodes visited, 0 branches cut.");
  await press(pane(page), "Last");
  await expect(root(page)).toHaveText("4");
});

test("ordering saves nodes in a real game, whose board follows the search", async ({ page }) => {
  await page.goto("/#/learn?game=connect4&position=44&search=unordered&depth=5&step=3");
  await expect(pane(page).locator(".inset .pieces .piece")).toHaveCount(5);
  await expect(saving(page)).toContainText(/^Tuned, ordering on visits [\d,]+ nodes and Tuned, ordering off/);
});

test("a chance node is cut by its bounds", async ({ page }) => {
  await page.goto("/#/learn");
  await press(page, "Chance");
  await expect(pane(page).locator(".node.chance, .node.waiting")).not.toHaveCount(0);
  await expect(page.getByLabel("Leaves lie within")).toHaveValue("-2..2");
  await expect(page).toHaveURL(/star1/);
  await press(pane(page), "Last");
  await expect(root(page)).toHaveText("1.5");
  await expect(pane(page).locator(".node.cut")).not.toHaveCount(0);
});

test("MCTS goes through its four phases, and its visits add up @site", async ({ page }) => {
  await page.goto("/#/learn?game=kimble&search=mcts&sims=30");
  for (const phase of ["Select", "Expand", "Simulate", "Back up"]) {
    await expect(pane(page).locator(".phases [aria-current]")).toHaveText(phase);
    await expect(root(page)).toHaveText(phase === "Back up" ? "1" : "0");
    await press(pane(page), "Forward");
  }
  await press(pane(page), "Last");
  await expect(root(page)).toHaveText("30");
});

test("a probe of Star2 is not called a cut", async ({ page }) => {
  const position = '[1,{"chance":[[0.5,[2,0]],[0.5,[2,1]]]}]';
  await page.goto(`/#/learn?${new URLSearchParams({ game: "tree:bounds=-2..2", position, search: "star2", step: 5 })}`);
  await expect(story(page)).toContainText("This was a probe");
});

test("two searches of one position and depth say what was saved", async ({ page }) => {
  await open(page, { game: "tictactoe", position: "x.o.o.x..", search: "alphabeta", depth: 9 });
  await expect(saving(page)).toContainText(
    "Alpha-beta visits 42 nodes and Minimax 174, which saves 132, or 75.8%. Both play a2",
  );
  const [left, right] = [await pane(page, 0).boundingBox(), await pane(page, 1).boundingBox()];
  expect(right.y).toBe(left.y);
  await page.getByLabel("Position").fill("");
  await press(page, "Search");
  await expect(summary(page, 1)).toContainText("549,946 nodes visited, of which the first 5 levels");
  await expect(summary(page, 0)).toContainText("20,866 nodes visited");
});

test("a hidden field has no effect", async ({ page }) => {
  await page.goto("/#/learn");
  await press(page, "Chance");
  await expect(saving(page)).toContainText("Star1 visits");
  const [game, search] = ["Game", "Search"].map((name) => page.getByRole("combobox", { name }));
  await game.selectOption("tictactoe");
  await search.selectOption("alphabeta");
  await page.getByLabel("Beside it").selectOption("minimax");
  await page.getByLabel("Depth").fill("99");
  await press(page, "Search");
  await expect(page.locator(".learn > .card .problem")).toHaveText("The depth is a whole number from 1 to 20.");
  await game.selectOption("tree");
  await page.getByLabel("Position").fill("[[30,40],[20,50]]");
  await press(page, "Search");
  await expect(saving(page)).toContainText("Both play 1, worth 30.");
});

test("a chance node has its odds on its edges, and its sum written out", async ({ page }) => {
  await open(page, { game: "tree", position: '{"chance":[[0.25,[4,8]],[0.75,-2]]}', search: "expectimax" });
  await expect(pane(page).locator(".odds")).toHaveText(["0.25", "0.75"]);
  await press(pane(page), "Last");
  await expect(story(page)).toContainText("0.25 × 8 + 0.75 × (−2) = 0.5.");
  await open(page, { game: "backgammon", search: "expectimax", depth: 2, step: 1 });
  await expect(pane(page).locator(".odds", { hasText: "1/18" })).toHaveCount(15);
});

test("a typed tree keeps its sides, its numbers and its cut leaves", async ({ page }) => {
  const end = { game: "tree", search: "alphabeta", step: 99 };
  await open(page, { ...end, position: "min [[3,12,8],[2,4,6],[14,5,2]]" });
  await expect(story(page)).toHaveText("The search is over. Min plays 2, which is worth 6.");
  await open(page, { ...end, position: "[[0.001,0.004],[0.002,0.003]]" });
  await expect(values(page)).toHaveText(["0.002", "0.001", "0.001", "0.004", "0.002", "0.002", "0.003"]);
  await open(page, { ...end, position: "[3,[2,[7,[8,9]]]]" });
  await expect(pane(page).locator(".node.cut .value")).toHaveText(["✂", "7", "✂", "8", "9"]);
});

test("a search that does not suit the tree stays chosen, and says why", async ({ page }) => {
  await page.goto("/#/learn");
  await press(page, "Chance");
  await expect(saving(page)).toContainText("Star1 visits");
  const search = page.getByRole("combobox", { name: "Search" });
  await search.selectOption("alphabeta");
  await expect(pane(page).locator(".problem")).toContainText("no way to value a chance node");
  await expect(search).toHaveValue("alphabeta");
});

test("MCTS adds a node in each expansion, and does not take the last step for the last simulation", async ({
  page,
}) => {
  await open(page, { game: "connect4", search: "mcts", sims: 5000, step: 8 });
  await expect(summary(page)).toContainText("5,000 simulations, of which the first 1,000");
  const before = await values(page).count();
  await press(pane(page), "Forward");
  await expect(story(page)).toContainText("so it is added to the tree");
  await expect(values(page)).toHaveCount(before + 1);
  await press(pane(page), "Last");
  await expect(story(page)).toContainText("The search goes on to 5,000 simulations, and then plays");
});

test("no label lies under a node, and none is too small to read", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const query of [
    { game: "tree", position: "[[[1000.25,-2],[3,4]],[[5,6],[7,8]],[[0,1],[2,3]]]", step: 99 },
    { game: "chess", depth: 2, step: 40 },
  ]) {
    await open(page, { ...query, search: "alphabeta" });
    await expect(pane(page).locator("output")).toContainText(query.game === "tree" ? /^(\d+) of \1$/ : /^41 of/);
    const faults = await pane(page).evaluate((element) => {
      const boxes = (selector) =>
        [...element.querySelectorAll(selector)].map((it) => it.getBoundingClientRect()).filter((it) => it.width);
      const [labels, shapes] = [boxes(".tree :is(.move, .remark)"), boxes(".shape")];
      const meet = (a, b) =>
        a !== b && a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
      return labels.filter((label) => label.height < 11 || [...shapes, ...labels].some((other) => meet(label, other)))
        .length;
    });
    expect(faults).toBe(0);
  }
});
