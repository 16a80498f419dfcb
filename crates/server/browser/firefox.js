/** What Playwright cannot do in a stock Firefox, which it drives by WebDriver BiDi. */

import { readFileSync, readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

/** BiDi counts each click as a first one, so the page is given the second as an event. */
export async function clickTwice(page, target) {
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.down();
  await page.mouse.up();
  await page.waitForTimeout(150);
  await page.evaluate(
    ([clientX, clientY]) => {
      const click = new MouseEvent("click", { clientX, clientY, detail: 2, bubbles: true, cancelable: true });
      document.elementFromPoint(clientX, clientY).dispatchEvent(click);
    },
    [x + width / 2, y + height / 2],
  );
  await page.waitForTimeout(150);
}

/** No event tells of a saved blob, so the file is looked for among the downloads. */
export async function saved(save) {
  const folder = test.info().project.use.launchOptions.downloadsPath;
  const isWhole = (name) => !name.endsWith(".part") && statSync(join(folder, name), { throwIfNoEntry: false })?.size;
  await save();
  await expect.poll(() => readdirSync(folder).filter(isWhole)).toHaveLength(1);
  const name = readdirSync(folder).find(isWhole);
  const path = test.info().outputPath(`${crypto.randomUUID()}-${name}`);
  renameSync(join(folder, name), path);
  return { name, path, text: readFileSync(path, "utf8") };
}
