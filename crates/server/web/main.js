/** Shows the view that the address names, and hands it keys and dropped files. */

/** @import { Catalogue, View } from "./types.js" */

import { ApiError, call, hasServer } from "./api.js";
import { flushAddress, handOverAddress, prefer } from "./memory.js";
import { tell } from "./trouble.js";

/** @type {Record<string, () => Promise<{ default: new (catalogue: Catalogue) => View }>>} */
const MODULES = {
  play: () => import("./play/view.js"),
  analyse: () => import("./analyse/view.js"),
  games: () => import("./games/view.js"),
  practice: () => import("./practice/view.js"),
  learn: () => import("./learn/view.js"),
  arena: () => (hasServer ? import("./arena/view.js") : import("./site/no-arena.js")),
};

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @type {Catalogue | undefined} */
let catalogue;
/** @type {Map<string, View>} */
const views = new Map();
/** @type {View | undefined} */
let shown;
/** How far down each view was when it was left. @type {Map<View, number>} */
const scrolled = new Map();

async function route() {
  const address = location.hash;
  const [, asked = "", query = ""] = /^#\/(\w*)\??(.*)/.exec(address) ?? [];
  const name = Object.hasOwn(MODULES, asked) ? asked : "play";
  const [{ default: ViewClass }, choices] = await Promise.all([MODULES[name](), catalogue ?? call("catalogue")]);
  catalogue = choices;
  if (location.hash !== address) return;
  const view = views.get(name) ?? new ViewClass(choices);
  views.set(name, view);
  shown?.leave();
  handOverAddress();
  if (view !== shown) {
    if (shown) scrolled.set(shown, scrollY);
    find("main").replaceChildren(view.element);
    scrollTo({ top: scrolled.get(view) ?? 0 });
  }
  shown = view;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#/${name}` ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · plyforge`;
  }
  await view.enter(new URLSearchParams(query));
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const isPress = event.key === " " || event.key === "Enter";
  const inputs = isPress ? "input, button, a, summary" : "input:not([type=checkbox])";
  const isTaken = target.closest(`${inputs}, select, textarea, dialog`);
  const modifiers = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
  const key = modifiers + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const action = shown && Object.hasOwn(shown.keys, key) && shown.keys[key];
  if (action && !isTaken && !event.defaultPrevented && !event.altKey) {
    event.preventDefault();
    action();
  }
}

/** @param {DragEvent} event */
function offerDrop(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
}

/**
 * A view that takes no files leaves them to Analyse.
 * @param {DragEvent} event
 */
async function handleDrop(event) {
  const files = [...(event.dataTransfer?.files ?? [])];
  document.body.classList.remove("dropping");
  if (files.length === 0) return;
  event.preventDefault();
  if (!shown?.openFiles) {
    history.pushState(null, "", "#/analyse");
    await route();
  }
  await shown?.openFiles?.(files);
}

/**
 * An aborted request ends quietly. Any other error that no view has caught is shown here.
 * @param {PromiseRejectionEvent} event
 */
function showUncaught(event) {
  if (event.reason?.name === "AbortError" || event.reason instanceof ApiError) event.preventDefault();
  if (event.reason?.name !== "AbortError") tell(event.reason?.message);
}

function switchTheme() {
  const isDark = prefer().theme ? prefer().theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = prefer({ theme: isDark ? "light" : "dark" }).theme;
}

/** The other views are fetched ahead of need, so that they still open if the server goes away. */
function fetchViews() {
  for (const fetchView of Object.values(MODULES)) fetchView().catch(() => {});
}

document.documentElement.dataset.theme = prefer().theme;
history.scrollRestoration = "manual";
find("#theme").addEventListener("click", switchTheme);
addEventListener("unhandledrejection", showUncaught);
addEventListener("keydown", handleKey);
addEventListener("dragover", offerDrop);
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", handleDrop);
addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && flushAddress(), true);
addEventListener("hashchange", route);
route().finally(fetchViews);
