import { expect } from "@playwright/test";

import { MARKUP, clickTwice, control, moves, press, run, saved, serve, status, test } from "./served.js";

const names = (page) => page.locator(".standings tbody button");
const progress = (page) => page.locator(".report [role=status]");
const shelf = (page) => page.locator(".shelf a");

/** Fills in the form for a tournament of two quick players. */
async function plan(page, games, address = "/") {
  await page.goto(`${address}#/arena`);
  await page.getByRole("combobox", { name: "Game", exact: true }).selectOption("tictactoe");
  while ((await page.locator(".entrants .player").count()) > 2) await press(page, "Remove player 1");
  await page.getByLabel("Games in all").fill(String(games));
}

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

test("a tournament goes on through a reload and in a second browser, and is saved", async ({
  page,
  browser,
  folder,
}) => {
  await page.goto("/#/arena");
  await page.getByLabel("Games in all").fill("200000");
  await press(page, "Start");
  await expect(page.locator(".report figure .band")).toHaveCount(5);
  await page.reload();
  const other = await browser.newPage();
  await other.goto(page.url());
  for (const one of [page, other]) {
    await expect(progress(one)).toHaveText(/^Running: .* of 200,000 games/);
    await expect(progress(one)).not.toHaveText(await progress(one).textContent());
  }
  const gamesIn = ({ path }) => JSON.parse(run(folder, "report", path, "--json")).games;
  expect(gamesIn(await saved(page, "Save"))).toBeGreaterThan(0);
  await press(page, "Stop");
  await expect(progress(other)).toHaveText(/^Stopped: /);
  await expect(progress(other)).toHaveText(
    `Stopped: ${gamesIn(await saved(other, "Save")).toLocaleString("en")} of 200,000 games`,
  );
  await other.close();
});

test("after a run, the pages hold each game once, and keep their place while a game is looked at", async ({ page }) => {
  await page.goto("/#/arena");
  await page.getByLabel("Games in all").fill("140");
  await press(page, "Start");
  await expect(progress(page)).toHaveText("140 games");
  const { games } = await (
    await page.request.get(`/api/v1/results/${/results=(\d+)/.exec(page.url())[1]}/games`)
  ).json();
  const links = page.locator(".games a");
  await expect
    .poll(() => links.evaluateAll((all) => all.map((it) => /moves=([^&]*)/.exec(it.href)[1])))
    .toEqual(games.map((it) => it.moves.join()));
  for (let first = 1; first <= 140; first += 25) {
    await expect(links).toHaveText(
      Array.from({ length: Math.min(25, 141 - first) }, (_, index) => `Game ${first + index}`),
    );
    if (first < 126) await press(page, "Later");
  }
  await press(page, "greedy");
  await expect(page.locator(".games h2")).toHaveText("Games of greedy");
  await press(page, "Later");
  await expect(control(page, "Earlier")).toBeEnabled();
  const before = await links.allTextContents();
  await links.last().click();
  await expect(status(page)).toContainText("The game is over");
  await page.goBack();
  await expect(links).toHaveText(before);
  await expect(links.last()).toBeInViewport();
  await page.reload();
  await expect(links).toHaveText(before);
});

test("Add all of yours adds only the players that fit the game", async ({ page }) => {
  const kinds = () => page.locator(".entrants select").evaluateAll((all) => all.map((it) => it.value).slice(2));
  await plan(page, 2);
  await page.getByRole("combobox", { name: "Game", exact: true }).selectOption("othello");
  await press(page, "Add all of yours");
  await expect.poll(kinds).toEqual([MARKUP]);
  await page.getByRole("combobox", { name: "Game", exact: true }).selectOption("connect4");
  await press(page, "Add all of yours");
  await expect.poll(kinds).toEqual([MARKUP, "liner"]);
});

test.describe("no tournament is lost unasked", () => {
  test.use({ refusals: 1, outages: true });

  test("by a ninth, by a refused start, or by the server's end", async ({ page }, testInfo) => {
    const folder = testInfo.outputPath();
    let server = await serve(folder, "--port=0");
    try {
      await plan(page, 2, server.url);
      for (let number = 1; number <= 9; number += 1) {
        await clickTwice(page, control(page, "Start"));
        await expect(page.locator(".report h1")).toContainText(`Tournament ${number}:`);
        await expect(progress(page)).toHaveText("2 games");
      }
      await page.getByLabel("player 2", { exact: true }).selectOption("");
      await page.getByLabel("Spec of player 2").fill("random:depth=1");
      await press(page, "Start");
      await expect(page.locator("form .problem")).toContainText("unknown option 'depth'");
      await press(page, "Delete");
      await press(page.locator("dialog"), "Delete");
      await expect(shelf(page)).toHaveCount(8);
    } finally {
      await server.stop();
    }
    server = await serve(folder, "--port=0");
    try {
      await page.goto(`${server.url}#/arena`);
      await expect(shelf(page)).toHaveCount(8);
      await shelf(page).last().click();
      await expect(page.locator(".report h1")).toHaveText("Tournament 1: Tic-tac-toe");
    } finally {
      await server.stop();
    }
  });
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
