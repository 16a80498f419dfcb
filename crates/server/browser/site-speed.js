/** For the benchmark: the static site's `bench`, one search, the downloads for a first move, or a tab's memory. */

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";
import { ask, host } from "./static-host.js";

const [browser, site] = [await chromium.launch(config.use.launchOptions), await host()];

async function open() {
  const page = await (await browser.newContext()).newPage();
  await page.goto(site.url);
  await page.waitForSelector(".table .open");
  return page;
}

/** The compressed bytes of all that was sent before the opponent's first move, each file once. */
async function downloads() {
  const page = await open();
  // The rest of the game's files are fetched for use offline, beginning when the move is known.
  await page.evaluate(() => {
    const fetchNow = window.fetch;
    window.fetch = (address) => (String(address).includes("packs/all-") ? new Promise(() => {}) : fetchNow(address));
  });
  await page.locator('.table .open[aria-label^="column 4"]').click();
  await page.waitForFunction(() => document.querySelectorAll(".moves button").length === 2);
  const files = new Map(site.sent.map(({ path, bytes }) => [path, Math.min(bytes.length, gzipSync(bytes).length)]));
  return [...files.values()].reduce((sum, bytes) => sum + bytes);
}

/** The most private memory of a tab, in MB, while a player, an analysis and a review all work at once. */
async function memory(game) {
  const page = await open();
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const held = ({ id }) => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1024;
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, ...tabs.map(held))), 20);
  await page.evaluate(async (game) => {
    const api = await import("./api.js");
    const [moves, { signal }] = [[], new AbortController()];
    for (let seed = 0; seed < 300; seed += 1) {
      const now = await api.position({ game, moves });
      if (now.over) break;
      const player = "best:level=3";
      const roll = now.to_move === null && now.moves[seed % now.moves.length];
      moves.push((roll || (await api.call("move", { game, moves, player, seed }))).move);
    }
    const drain = async (route, body) => {
      for await (const line of api.stream(route, body, signal)) void line;
    };
    // The workers stay from one round to the next, with what their heaps have grown to.
    for (const [share, player] of [
      [0.2, "best:time=8s"],
      [0.6, "best:time=8s"],
      [0.2, "mcts:time=8s"],
    ]) {
      let ply = Math.floor(share * moves.length);
      while ((await api.position({ game, moves: moves.slice(0, ply) })).to_move === null) ply += 1;
      const request = { game, moves: moves.slice(0, ply) };
      await Promise.all([
        drain("review", { game, moves, time: 8 / moves.length }),
        drain("analyse", { ...request, time: 8 }),
        api.call("move", { ...request, player }),
      ]);
    }
  }, game);
  clearInterval(sampling);
  await page.context().close();
  await new Promise((resolve) => setTimeout(resolve, 500));
  return peak;
}

const parts = {
  bench: async () => ask(await open(), "bench", {}),
  move: async (game, player) => ask(await open(), "move", { game, player }),
  downloads,
  memory,
};
const [part, ...words] = process.argv.slice(2);
console.log(JSON.stringify(await parts[part](...words)));
await browser.close();
site.stop();
