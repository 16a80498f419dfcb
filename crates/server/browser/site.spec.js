/** What only the static site does. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { control, moves, pick, press, run, test as base, view } from "./served.js";
import { SITE, ask, host } from "./static-host.js";

/** Each test has a host of its own, with the site in a folder. */
const test = base.extend({
  site: async ({ page }, use) => {
    const site = await host("/games/plyforge/");
    await page.goto(site.url);
    await use(site).finally(site.stop);
  },
});

const packs = ({ sent }) => sent.flatMap(({ path }) => /^packs\/(\w+)/.exec(path)?.[1] ?? []);

test("the signature is the command's @site", async ({ page, site, folder }) => {
  expect(packs(site)).not.toContain("all");
  expect((await ask(page, "bench", {})).signature).toBe(JSON.parse(run(folder, "bench", "--json")).signature);
});

test("every game's strongest player answers as the command's does @site", async ({ page, site, folder }) => {
  for (const [game, position] of [
    ["tictactoe", "xo......."],
    ["connect4", "444444333355"],
    ["othello", "f5d6c3d3c4b3c5b4a2"],
    ["draughts:rules=english", "W:WK1,K2:BK32"],
    ["draughts:rules=international", "W:WK46,K47,K48:BK2"],
    ["draughts:rules=russian", "W:Wc3,Kh2:Bf6,d8"],
    ["chess", "r3k2r/1P4p1/8/5P2/2p5/8/1P4p1/R3K2R w KQkq - 0 1"],
    ["kimble:players=2", "3,9/20 red rolled=5"],
    ["backgammon:cube=yes", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"],
  ]) {
    // Asked only for a move, backgammon's player goes no deeper once its choice is clear.
    const player = `best:depth=${game.startsWith("backgammon") ? 1 : 2}`;
    const { score, exact } = JSON.parse(run(folder, "analyse", game, "--position", position, "-p", player, "--json"));
    expect(await ask(page, "move", { game, position, player }), game).toMatchObject({
      score: expect.closeTo(score, 4),
      exact,
    });
    expect(packs(site)).toContain(game.split(":")[0]);
  }
});

test.describe("offline", () => {
  test.use({ outages: true });

  test("a game that has been played works, and another says what it lacks @site", async ({ page, site }) => {
    await pick(page, "column 4");
    await expect(moves(page)).toHaveCount(2);
    await expect(page.locator("footer")).toContainText("Connect Four works offline.");
    expect(new Set(packs(site))).toEqual(new Set(["connect4", "all"]));
    site.stop();

    await page.reload();
    await pick(page, "column 4");
    await expect(moves(page)).toHaveCount(4);
    await press(page, "Hint");
    await expect(page.locator(".status")).toContainText("Hint:");
    await view(page, "Learn");
    await expect(page.locator(".pane .summary").first()).toHaveText("11 nodes visited, 2 branches cut.");
    await expect(ask(page, "position", { game: "chess" })).rejects.toThrow("has not been downloaded");
  });

  test("a new version is offered, and brings its own packs for the games that were kept @site", async ({ page }) => {
    // The old version has other names for its packs, and so another hash for their list.
    let isOld = true;
    const read = (path) => readFileSync(join(SITE, path));
    const aged = (path) => read(path).toString().replaceAll(".bin", "0ld.bin");
    const hash = (bytes) => createHash("sha256").update(bytes).digest("base64");
    const site = await host("/", (path, bytes) => {
      if (!isOld) return bytes;
      if (path.endsWith("0ld.bin")) return read(path.replace("0ld.bin", ".bin"));
      if (path === "site.json") return aged(path);
      if (path !== "service-worker.js") return bytes;
      return aged(path)
        .replace(hash(read("site.json")), hash(aged("site.json")))
        .replace('"version": "', "$&old");
    });
    await page.goto(site.url);
    await pick(page, "column 4");
    await expect(page.locator("footer")).toContainText("Connect Four works offline.");
    isOld = false;
    await page.reload();
    await expect(control(page, "Update plyforge")).toBeVisible();
    site.stop();

    await Promise.all([page.waitForEvent("load"), press(page, "Update plyforge")]);
    await expect(page.locator("footer")).toContainText("Connect Four works offline.");
    await expect(control(page, "Update plyforge")).toBeHidden();
    await pick(page, "column 4");
    await expect(moves(page)).toHaveCount(4);
  });
});

test.describe("from a faulty host", () => {
  test.use({ damage: true });

  test("a page of apology is not kept in a pack's place @site", async ({ page }) => {
    let isDown = true;
    const site = await host("/", (path, bytes) => (isDown && path.startsWith("packs/chess") ? "Sorry" : bytes));
    await page.goto(site.url);
    await expect(ask(page, "position", { game: "chess" })).rejects.toThrow("has not been downloaded");
    isDown = false;
    expect((await ask(page, "position", { game: "chess" })).moves).toHaveLength(20);
    site.stop();
  });
});

test("searches leave the board free, and make room when they are stopped @site", async ({ page, site }) => {
  const waits = await page.evaluate(async () => {
    const api = await import("./api.js");
    const [game, stopper] = ["tictactoe", new AbortController()];
    // Together these fill every worker, and none ends unless it is stopped.
    const endless = { game: "connect4", player: "minimax:depth=40" };
    const searches = [1, 2, 3].map(() => api.call("move", endless, stopper.signal).catch((error) => error.name));
    const events = [];
    await api.wait(1000, stopper.signal);
    const queued = api.call("move", { game, player: "random" }).then(() => events.push("queued"));
    events.push((await api.start(game)).game);
    await api.wait(500, stopper.signal);
    stopper.abort();
    events.push(...(await Promise.all(searches)));
    await queued;
    return events;
  });
  expect(waits).toEqual(["tictactoe", "AbortError", "AbortError", "AbortError", "queued"]);
  expect(packs(site)).toContain("tictactoe");
});

test("a browser that is too old is told so @site", async ({ page }) => {
  await page.addInitScript(() => delete window.DecompressionStream);
  await page.goto("/");
  await expect(page.locator("body")).toContainText("This browser is too old");
});

test("what needs a server says so @site", async ({ page, site }) => {
  await page.goto(`${site.url}#/arena`);
  await expect(page.locator("main")).toContainText("plyforge serve");
  const { problems } = await ask(page, "check", { game: "connect4", players: ["bot:cmd=bot.py", "greedy"] });
  expect(problems).toEqual([expect.stringContaining("plyforge serve"), null]);
});
