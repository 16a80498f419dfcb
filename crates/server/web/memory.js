/** The small things that outlast a reload: the browser's storage, and the address. */

import { warnOfStorage } from "./trouble.js";

/** @typedef {"localStorage" | "sessionStorage"} Area The first is shared by all tabs, and the second is one tab's own. */

/**
 * The text that is stored under a key, if any is and it may be read.
 * @param {string} key
 * @param {Area} area
 */
export function storedText(key, area = "localStorage") {
  try {
    return window[area].getItem(`plyforge.${key}`);
  } catch {
    return null;
  }
}

/**
 * @template T
 * @param {string} key
 * @param {T} usual What is missing from the stored object comes from this.
 * @param {Area} area
 * @returns {T}
 */
export function load(key, usual, area = "localStorage") {
  try {
    return { ...usual, ...JSON.parse(storedText(key, area) ?? "{}") };
  } catch {
    return usual;
  }
}

/**
 * @param {string} key
 * @param {object} value
 * @param {Area} area
 */
export function store(key, value, area = "localStorage") {
  try {
    window[area].setItem(`plyforge.${key}`, JSON.stringify(value));
  } catch (error) {
    warnOfStorage(error);
  }
}

/**
 * Calls back whenever another tab stores something under a key.
 * @param {string} key
 * @param {() => void} changed
 */
export function watchStored(key, changed) {
  addEventListener("storage", (event) => event.key === `plyforge.${key}` && changed());
}

/** A name that nothing else has. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const preferences = load("preferences", {
  theme: "",
  coordinates: true,
  evaluation: false,
  rollsItself: false,
  speed: 2,
  engine: true,
  /** The engine's best lines that are drawn as arrows. */
  lines: 3,
  reviewSeconds: 0.25,
  /** The user's own names in games from files. */
  names: /** @type {string[]} */ ([]),
});
watchStored("preferences", () => Object.assign(preferences, load("preferences", preferences)));

/** @typedef {typeof preferences} Preferences */

/**
 * Changes any preferences that are given, and returns them all.
 * @param {Partial<Preferences>} [changes]
 * @returns {Readonly<Preferences>}
 */
export function prefer(changes) {
  if (changes) store("preferences", Object.assign(preferences, changes));
  return preferences;
}

/**
 * @param {string} view
 * @param {Record<string, string | number | string[] | number[] | null | undefined>} query What is empty is left out.
 */
export function link(view, query) {
  const encode = (/** @type {unknown} */ text) =>
    encodeURIComponent(String(text)).replace(/%2C|%2F|%3A|%3D/g, decodeURIComponent);
  const pairs = Object.entries(query).filter(([, value]) => String(value ?? "") !== "");
  return `#/${view}${pairs.map(([key, value], index) => `${index ? "&" : "?"}${key}=${encode(value)}`).join("")}`;
}

/**
 * The link that opens a game in Analyse.
 * @param {import("./types.js").GameRecord} record
 * @param {{ side?: string[], ply?: number | null, id?: string }} view The side line, the number of moves that are shown,
 *   and the game's id in My games.
 */
export function analysisLink({ game, start, moves, players, payoffs, unclaimed, opening_plies }, view = {}) {
  const notes = { opening: opening_plies || null, payoffs, unclaimed: unclaimed ? 1 : null };
  const names = players.length > 0 ? JSON.stringify(players) : null;
  return link("analyse", { game, position: start, moves, ...view, ...notes, players: names });
}

/** In milliseconds. */
const ADDRESS_PAUSE = 120;
let pending = 0;
/** Shows the address that is waiting for its pause to end. @type {(() => void) | null} */
let showPending = null;
/** Whether the view has yet to show an address. Its first one may give a new game its id, and so does not wait. */
let isFresh = true;
/** The address that the view on the screen has been given or has shown. Any other is a link that is being followed. */
let owned = "";

function dropPending() {
  clearTimeout(pending);
  showPending = null;
}

/** Shows a waiting address at once, so that Back from a link that is about to be followed returns to it. */
export function flushAddress() {
  const show = showPending;
  dropPending();
  show?.();
}

/** Leaves the address to the view that is about to be given it. */
export function handOverAddress() {
  dropPending();
  [owned, isFresh] = [location.hash, true];
}

/**
 * Puts a link in the address bar without following it. Such changes are slow, and browsers limit them, so they are debounced.
 * @param {string} address
 */
export function showAddress(address) {
  const show = () => {
    if (location.hash !== owned) return;
    history.replaceState("shown", "", address);
    [owned, isFresh] = [location.hash, false];
  };
  dropPending();
  if (isFresh) show();
  else [showPending, pending] = [show, setTimeout(flushAddress, ADDRESS_PAUSE)];
}

/** Whether the page itself wrote the address, as after a reload or Back. Such a one may be older than what is stored. */
export const isOwnAddress = () => history.state === "shown";

/**
 * Follows a link, even if it is the address already.
 * @param {string} address
 */
export function follow(address) {
  dropPending();
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/**
 * The items of a parameter that is a list with commas.
 * @param {URLSearchParams} query
 * @param {string} key
 */
export function listParameter(query, key) {
  return (query.get(key) ?? "").split(",").filter(Boolean);
}
