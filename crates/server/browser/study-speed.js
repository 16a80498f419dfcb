/**
 * For the benchmark, given the program and then `list FILE` or `step`. It prints a list in JSON. `list` gives the seconds from choosing a file
 * until its games are listed. `step` gives the milliseconds of each step through a game with many variations.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";

const [MAIN_LINE, VARIATIONS, VARIATION] = [100, 100, 10];
const [binary, task, file] = process.argv.slice(2);

async function timeListing(page) {
  const started = performance.now();
  await page.locator("input[type=file]").setInputFiles(file);
  await page.waitForFunction(() => document.querySelector(".listing .buttons:not([hidden])")?.checkVisibility());
  return [(performance.now() - started) / 1000];
}

/** A game of chess in which each move has a commented variation. Its moves are arbitrary, and the same each time. */
async function annotatedGame(url) {
  let seed = 1;
  const extend = async (moves, length, avoided) => {
    const response = await fetch(`${url}api/v1/position`, {
      method: "POST",
      body: JSON.stringify({ game: "chess", moves }),
    });
    const legal = (await response.json()).moves.map(({ move }) => move).filter((move) => move !== avoided);
    if (length === 0) return legal.length > 0 ? moves : undefined;
    seed = (48271 * seed) % 2147483647;
    for (const move of [...legal.splice(seed % legal.length), ...legal]) {
      const line = await extend([...moves, move], length - 1);
      if (line) return line;
    }
  };
  const main = await extend([], MAIN_LINE);
  const words = [];
  let missing = VARIATIONS * VARIATION;
  for (const [ply, move] of main.entries()) {
    const length = Math.ceil(missing / (MAIN_LINE - ply));
    const line = (await extend(main.slice(0, ply), length, move))?.slice(ply);
    missing -= line?.length ?? 0;
    words.push(move, line ? `( ${line.join(" ")} {A comment on this line.} )` : "");
  }
  return `[Game "chess"]\n\n${words.join("\n")}\n`;
}

/** Runs in the page. A step lasts from its key or its click until the frame after it has been drawn. */
async function stepThrough() {
  const moves = document.querySelector(".moves");
  const times = [];
  const time = async (act) => {
    const [before, started] = [moves.querySelector("[aria-current]"), performance.now()];
    const { promise, resolve } = Promise.withResolvers();
    const observer = new MutationObserver(() => moves.querySelector("[aria-current]") !== before && resolve());
    observer.observe(moves, { attributes: true, subtree: true });
    act();
    await promise;
    observer.disconnect();
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - started);
  };
  const forward = () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  for (const line of [moves, ...moves.querySelectorAll(".variation")]) {
    const [first, ...rest] = line.querySelectorAll(":scope > .ply button");
    await time(() => first.click());
    for (let left = rest.length; left > 0; left -= 1) await time(forward);
  }
  return times;
}

async function timeSteps(page, url) {
  const buffer = Buffer.from(await annotatedGame(url));
  await page.locator("input[type=file]").setInputFiles({ name: "game.txt", mimeType: "text/plain", buffer });
  await page
    .locator(".variation button")
    .nth(VARIATIONS * VARIATION - 1)
    .waitFor();
  return page.evaluate(stepThrough);
}

const server = spawn(binary, ["serve", "--port=0", "--no-open", "--json"]);
const browser = await chromium.launch(config.use.launchOptions);
try {
  const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
  const page = await browser.newPage({ viewport: config.use.viewport });
  page.setDefaultTimeout(config.timeout);
  await page.goto(`${url}#/analyse`);
  await page.locator(".table .open").first().waitFor();
  console.log(JSON.stringify(await (task === "list" ? timeListing(page) : timeSteps(page, url))));
} finally {
  server.kill("SIGINT");
  await browser.close();
}
