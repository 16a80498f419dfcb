import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export default {
  testDir: "browser",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    launchOptions: { executablePath: process.env.PLYFORGE_CHROMIUM ?? onPath("chromium") ?? onPath("google-chrome") },
  },
};
