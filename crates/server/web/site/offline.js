/** Keeping the site for use offline, and the footer that says how much of it is kept. */

import { fill, html } from "../dom.js";
import { ROOT, canKeep, isKept, keep, manifest, packsOf } from "./downloads.js";

/** The games whose files have been asked for. @type {Set<string>} */
const chosen = new Set();
const state = html("span", { role: "status" });
const button = html("button", { hidden: true, onclick: () => keepPacks(Object.keys(manifest.packs)) });
let busy = 0;

const update = html("button", { hidden: true }, "Update plyforge");

/** Has the service worker keep the page, and says whether it has. It offers any newer version. */
async function keepPage() {
  const workers = navigator.serviceWorker;
  const registration = await workers.register(new URL("service-worker.js", ROOT));
  /** @type {(worker: ServiceWorker | null) => Promise<unknown> | null} */
  const installation = (worker) => worker && new Promise((resolve) => worker.addEventListener("statechange", resolve));
  if (!registration.active) await installation(registration.installing);
  if (!registration.active && !registration.waiting) return false;
  await workers.ready;
  const offer = async () => {
    await installation(registration.installing);
    update.hidden = !registration.waiting;
  };
  registration.addEventListener("updatefound", offer);
  offer();
  update.addEventListener("click", () => registration.waiting?.postMessage("take over"));
  // Every tab of the old version has to go with it.
  const own = registration.active;
  workers.addEventListener("controllerchange", () => workers.controller !== own && location.reload());
  return true;
}

const hasPage = canKeep && keepPage().catch(() => false);

async function show() {
  if (!(await hasPage)) return fill(state, "It could not be kept for use offline.");
  const all = Object.entries(manifest.packs);
  const kept = await Promise.all(all.map(([path]) => isKept(path)));
  const missing = all.filter((_, index) => !kept[index]).map(([, pack]) => pack);
  const titles = manifest.catalogue.games.flatMap(({ name, title, board, options }) => {
    const lacking = missing.filter(({ game }) => game === name || game === "all");
    if (!board || lacking.some(({ rules }) => rules === null)) return [];
    if (lacking.length === 0) return [title];
    const rules = options.find((option) => option.name === "rules")?.values ?? [];
    return rules.filter((value) => lacking.every((pack) => pack.rules !== value)).map((it) => `${title} (${it})`);
  });
  const ready = missing.length === 0 ? "Every game" : new Intl.ListFormat("en-GB").format(titles);
  const verb = missing.length > 0 && titles.length > 1 ? "work" : "works";
  fill(state, busy > 0 ? "Downloading for use offline…" : ready && `${ready} ${verb} offline.`);
  const megabytes = Math.ceil(missing.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
  fill(button, `Keep every game offline (${megabytes} MB)`);
  button.hidden = missing.length === 0 || busy > 0;
}

/** @param {string[]} packs */
async function keepPacks(packs) {
  if (!(await hasPage)) return true;
  busy += 1;
  show();
  try {
    for (const pack of packs) await keep(pack);
    return true;
  } catch {
    // The button comes back, with what is left.
    return false;
  } finally {
    busy -= 1;
    show();
  }
}

/** Downloads all that a game may need under these rules, with the program that reads and writes files. */
export async function keepGame(/** @type {string} */ spec) {
  if (chosen.has(spec)) return;
  chosen.add(spec);
  if (!(await keepPacks([...packsOf("all"), ...packsOf(spec)]))) chosen.delete(spec);
}

document.body.append(html("footer.quiet", html("span", "plyforge is running in your browser."), state, button, update));
show();
