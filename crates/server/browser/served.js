/**
 * Tests of the page against a real server, and those with the tag `@site` against the static site too. Any console
 * error, and any request to another address, fails them.
 */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect } from "@playwright/test";

import * as firefox from "./firefox.js";
import { host } from "./static-host.js";

const TARGET = resolve(import.meta.dirname, "../../../target");
const BINARY = process.env.PLYFORGE_BINARY ?? join(TARGET, "debug/plyforge");

/** A name that would show if it were ever taken for markup. */
export const MARKUP = "<img src=x> & <b>Ann</b>";

const surroundings = (cwd) => ({ cwd, env: { ...process.env, TMPDIR: cwd, PLYFORGE_CACHE: join(TARGET, "cache") } });

/** Runs the command in a folder, and gives its output. */
export const run = (folder, ...words) =>
  execFileSync(BINARY, words, { ...surroundings(folder), stdio: "pipe", encoding: "utf8" });

/** Starts a server in a folder, which also keeps its tournaments. */
export async function serve(folder, ...options) {
  const words = ["serve", "--no-open", "--json", "--tournaments=tournaments", ...options];
  const server = spawn(BINARY, words, { ...surroundings(folder), stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(server.stdout), "line");
  const stop = async () => {
    server.kill("SIGINT");
    expect(await once(server, "exit")).toEqual([0, null]);
  };
  return { url: JSON.parse(line).url, stop };
}

export const test = base.extend({
  folder: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "plyforge-page-"));
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  /** Whether the static site takes the server's place. */
  isSite: [false, { option: true, scope: "worker" }],
  server: [
    async ({ folder, isSite }, use) => {
      if (isSite) {
        const { url, stop } = await host();
        return use(url).finally(stop);
      }
      run(folder, "new-bot", "connect4");
      run(folder, "match", "othello", `greedy:name=${MARKUP}`, "random", "--games=40", "--seed=1", "--db=cup.db");
      run(folder, "train", "tictactoe", "--games=200", "--trials=10", "--opponent=random", "--out=lessons");
      const game = (black, moves) => `[Black "${black}"]\n[White "Cy"]\n\n${moves}\n\n`;
      writeFileSync(
        join(folder, "club.pgn"),
        game("Al", "1. f5 d6 2. c3 d3 1-0") + game("Bo", "1. e6 f6 2. f5 d6 0-1"),
      );
      const players = [`--player=bot:name=${MARKUP},cmd=bot.py`, "--player=greedy:eval=lines,name=liner"];
      const { url, stop } = await serve(
        folder,
        "--port=0",
        "--db=cup.db",
        "--run=lessons",
        "--games=club.pgn",
        ...players,
      );
      await use(url);
      await stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),
  /** How many requests the test means to have refused. */
  refusals: [0, { option: true }],
  /** Whether the test means to have the server go away. */
  outages: [false, { option: true }],
  /** Whether the test means to have a download fail its hash. */
  damage: [false, { option: true }],
  context: async ({ context, refusals, outages, damage, isSite, browserName }, use) => {
    const [errors, refused] = [[], []];
    const isMeant = (text) =>
      (!isSite && /status of 400/.test(text)) ||
      (outages && /net::ERR_|status of 502/.test(text)) ||
      (damage && /integrity/.test(text)) ||
      // The site stops a search by revoking a blob that the worker keeps reading.
      (isSite && /net::ERR_FILE_NOT_FOUND/.test(text));
    context.on(
      "console",
      (message) => message.type() === "error" && !isMeant(message.text()) && errors.push(message.text()),
    );
    // Firefox raises these even if the page has dealt with them, as it does with every aborted request.
    const isHandled = (text) =>
      browserName === "firefox" && (/^AbortError/.test(text) || (damage && /integrity/.test(text)));
    context.on("weberror", (error) => isHandled(error.error().stack) || errors.push(error.error().stack));
    context.on("request", (request) => request.url().includes("http://127.0.0.1:") || errors.push(request.url()));
    context.on("response", (response) => response.status() === 400 && refused.push(response.url()));
    await use(context);
    expect(errors).toEqual([]);
    expect(refused).toHaveLength(isSite ? 0 : refusals);
  },
});

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const isFirefox = (page) => page.context().browser().browserType().name() === "firefox";

export const control = (page, name) => page.getByRole("button", { name, exact: true });

export const press = (page, name) => control(page, name).click();

/** Clicks twice at one place, whatever is there by the second time. */
export async function clickTwice(page, target) {
  await target.hover();
  if (isFirefox(page)) return firefox.clickTwice(page, target);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.waitForTimeout(150);
  }
}

/** Playwright has no fingers in Firefox, where this clicks. */
export const tap = (target, options) => (isFirefox(target.page()) ? target.click(options) : target.tap(options));

/** Clicks the board's spots, by their names. */
export async function pick(page, ...names) {
  for (const name of names) await spot(page, name).click();
}

export const spot = (page, name) => page.locator(`.table .open:is([aria-label="${name}"], [aria-label^="${name},"])`);

export const moves = (page) => page.locator(".moves button");

export const current = (page) => page.locator(".moves [aria-current]");

export const status = (page) => page.locator(".status");

export const pieces = (page) => page.locator(".table .pieces .piece");

export const listed = (page) => page.locator(".game-list a");

export const view = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

export const tab = (page, name) => page.getByRole("tab", { name }).click();

/** Types moves, each once the one before is on the board. */
export async function type(page, ...names) {
  const box = page.getByLabel("Type a move");
  for (const name of names) {
    await expect(async () => {
      await box.fill(name);
      await box.press("Enter");
      await expect(box).toHaveValue("", { timeout: 3000 });
    }).toPass();
  }
  await box.blur();
}

/** Drops files on the page. Each is given by its name, as a text or as bytes. */
export async function drop(page, files) {
  await expect(page.locator("main section")).toBeVisible();
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of contents) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Presses a button that saves a file, and gives the file. */
export async function saved(page, name) {
  if (isFirefox(page)) return firefox.saved(() => press(page, name));
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  const path = await download.path();
  return { name: download.suggestedFilename(), path, text: readFileSync(path, "utf8") };
}

/** Has every request for an answer fail, until the function that this gives is called. */
export async function cutOff(page, route = "**") {
  await page.route(`**/api/v1/${route}`, (request) => request.abort());
  return () => page.unrouteAll();
}
