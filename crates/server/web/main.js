/** Shows the view that the address names. */

/** @import { Catalogue, View } from "./types.js" */

import { ApiError, call } from "./api.js";
import { prefer } from "./memory.js";

/** @type {Record<string, () => Promise<{ default: new (catalogue: Catalogue) => View }>>} */
const MODULES = {
  play: () => import("./play/view.js"),
  analyse: () => import("./analyse/view.js"),
  learn: () => import("./learn/view.js"),
  arena: () => import("./arena/view.js"),
};

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const catalogue = call("catalogue");
/** @type {Map<string, View>} */
const views = new Map();
/** @type {View | undefined} */
let shown;

async function route() {
  const address = location.hash;
  const [, asked = "", query = ""] = /^#\/(\w*)\??(.*)/.exec(address) ?? [];
  const name = Object.hasOwn(MODULES, asked) ? asked : "play";
  const [{ default: ViewClass }, choices] = await Promise.all([MODULES[name](), catalogue]);
  if (location.hash !== address) return;
  shown?.leave();
  shown = views.get(name) ?? new ViewClass(choices);
  views.set(name, shown);
  find("main").replaceChildren(shown.element);
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#/${name}` ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · plyforge`;
  }
  await shown.enter(new URLSearchParams(query));
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const inputs = event.key === " " ? "input, button, summary" : "input:not([type=checkbox])";
  const isTaken = target.closest(`${inputs}, select, textarea, dialog`);
  const action = shown && Object.hasOwn(shown.keys, event.key) && shown.keys[event.key];
  if (action && !isTaken && !event.defaultPrevented && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

let fading = 0;

/**
 * An aborted request ends quietly. Any other error that no view has caught is shown here.
 * @param {PromiseRejectionEvent} event
 */
function showUncaught(event) {
  const trouble = find("#trouble");
  if (event.reason?.name === "AbortError" || event.reason instanceof ApiError) event.preventDefault();
  if (event.reason?.name === "AbortError") return;
  [trouble.textContent, trouble.hidden] = [event.reason?.message, false];
  clearTimeout(fading);
  fading = setTimeout(() => (trouble.hidden = true), 8000);
}

function switchTheme() {
  const isDark = prefer().theme ? prefer().theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = prefer({ theme: isDark ? "light" : "dark" }).theme;
}

document.documentElement.dataset.theme = prefer().theme;
find("#theme").addEventListener("click", switchTheme);
addEventListener("unhandledrejection", showUncaught);
addEventListener("keydown", handleKey);
addEventListener("hashchange", route);
route();
