import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

const { PLYFORGE_CHROMIUM, PLYFORGE_FIREFOX } = process.env;
const browser = PLYFORGE_FIREFOX
  ? {
      browserName: "firefox",
      channel: "moz-firefox",
      launchOptions: {
        executablePath: PLYFORGE_FIREFOX,
        downloadsPath: join(import.meta.dirname, "test-results/downloads"),
      },
    }
  : { launchOptions: { executablePath: PLYFORGE_CHROMIUM ?? onPath("chromium") ?? onPath("google-chrome") } };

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
    ...browser,
  },
  projects: [
    { name: "server", testIgnore: "site.spec.js" },
    { name: "site", grep: /@site/, use: { isSite: true } },
  ],
};
