/** Tests of the page against a real server. Any console error, and any request to another address, fails them. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect } from "@playwright/test";

const TARGET = resolve(import.meta.dirname, "../../../target");
const BINARY = process.env.PLYFORGE_BINARY ?? join(TARGET, "debug/plyforge");

/** A name that would show if it were ever taken for markup. */
export const MARKUP = "<img src=x> & <b>Ann</b>";

export const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const cwd = mkdtempSync(join(tmpdir(), "plyforge-page-"));
      const env = { ...process.env, TMPDIR: cwd, PLYFORGE_CACHE: join(TARGET, "cache") };
      const run = (...words) => execFileSync(BINARY, words, { cwd, env, stdio: "pipe" });
      run("new-bot", "connect4");
      run("match", "othello", `greedy:name=${MARKUP}`, "random", "--games=40", "--seed=1", "--db=cup.db");
      run("train", "tictactoe", "--games=200", "--trials=10", "--opponent=random", "--out=lessons");
      const options = [
        "--port=0",
        "--no-open",
        "--json",
        "--db=cup.db",
        "--run=lessons",
        `--player=bot:name=${MARKUP},cmd=bot.py`,
      ];
      const server = spawn(BINARY, ["serve", ...options], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
      const [line] = await once(createInterface(server.stdout), "line");
      await use(JSON.parse(line).url);
      server.kill("SIGINT");
      expect(await once(server, "exit")).toEqual([0, null]);
      rmSync(cwd, { recursive: true });
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),
  /** How many requests the test means to have refused. The browser logs each as an error. */
  refusals: [0, { option: true }],
  page: async ({ page, server, refusals }, use) => {
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("request", (request) => request.url().includes(server) || errors.push(request.url()));
    await use(page);
    expect(errors).toEqual(Array(refusals).fill(expect.stringContaining("status of 400")));
  },
});

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Clicks the board's spots, by their names. */
export async function pick(page, ...names) {
  for (const name of names) await spot(page, name).click();
}

export const spot = (page, name) => page.locator(`.table .open:is([aria-label="${name}"], [aria-label^="${name},"])`);

export const moves = (page) => page.locator(".moves button");

export const status = (page) => page.locator(".status");
