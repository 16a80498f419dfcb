/** What outlasts a reload: the browser's storage, and the address. */

/**
 * @template T
 * @param {string} key
 * @param {T} usual What is missing from the stored object comes from this.
 * @returns {T}
 */
export function load(key, usual) {
  try {
    return { ...usual, ...JSON.parse(localStorage.getItem(`plyforge.${key}`) ?? "{}") };
  } catch {
    return usual;
  }
}

/**
 * @param {string} key
 * @param {object} value
 */
export function store(key, value) {
  try {
    localStorage.setItem(`plyforge.${key}`, JSON.stringify(value));
  } catch {
    // The storage is full or switched off, and the page works without it.
  }
}

const preferences = load("preferences", {
  theme: "",
  coordinates: true,
  evaluation: false,
  rollsItself: false,
  speed: 2,
  engine: true,
});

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
 * @param {{ side?: string[], ply?: number | null }} view The side line, and the number of moves that are shown.
 */
export function analysisLink({ game, start, moves, players, payoffs, unclaimed, opening_plies }, view = {}) {
  const notes = { opening: opening_plies || null, payoffs, unclaimed: unclaimed ? 1 : null };
  const names = players.length > 0 ? JSON.stringify(players) : null;
  return link("analyse", { game, position: start, moves, ...view, ...notes, players: names });
}

let pending = 0;

/**
 * Puts a link in the address bar without following it. Browsers limit such changes, so they are debounced.
 * @param {string} address
 */
export function showAddress(address) {
  const before = location.hash;
  clearTimeout(pending);
  pending = setTimeout(() => location.hash === before && history.replaceState(null, "", address), 100);
}

/**
 * The items of a parameter that is a list with commas.
 * @param {URLSearchParams} query
 * @param {string} key
 */
export function listParameter(query, key) {
  return (query.get(key) ?? "").split(",").filter(Boolean);
}
