/** What outlasts a reload: the browser's storage, and the address. */

/**
 * @template T
 * @param {string} key
 * @param {T} usual What is missing from the stored object comes from this.
 * @returns {T}
 */
export function recall(key, usual) {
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
export function remember(key, value) {
  try {
    localStorage.setItem(`plyforge.${key}`, JSON.stringify(value));
  } catch {
    // The storage is full or switched off, and the page works without it.
  }
}

const preferences = recall("preferences", {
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
  if (changes) remember("preferences", Object.assign(preferences, changes));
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

let pending = 0;

/**
 * Puts a link in the address bar without following it. Browsers ration such changes, so a burst makes one.
 * @param {string} address
 */
export function showAddress(address) {
  const before = location.hash;
  clearTimeout(pending);
  pending = setTimeout(() => location.hash === before && history.replaceState(null, "", address), 100);
}

/**
 * @param {URLSearchParams} query
 * @param {string} key
 */
export function listed(query, key) {
  return (query.get(key) ?? "").split(",").filter(Boolean);
}
