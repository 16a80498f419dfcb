/** For the benchmark: the seconds from starting a server to its first board, in a browser that is already open. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";

const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage();
const started = performance.now();
const server = spawn(process.argv[2], ["serve", "--port=0", "--no-open", "--json"]);
const [line] = await once(createInterface(server.stdout), "line");
await page.goto(JSON.parse(line).url, { waitUntil: "commit" });
await page.waitForFunction(() => document.querySelector(".table .open"));
console.log((performance.now() - started) / 1000);
server.kill("SIGINT");
await browser.close();
