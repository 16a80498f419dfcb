/** Numbers and names as people read them. */

/** @import { Catalogue, Verdict } from "./types.js" */

/**
 * @param {number} number
 * @param {number} decimals
 */
export function signed(number, decimals) {
  const digits = Math.abs(number).toFixed(decimals);
  return Number(digits) === 0 ? digits : `${number > 0 ? "+" : "−"}${digits}`;
}

/**
 * An exact score has no needless decimals. A result that is proven without its score is a word.
 * @param {Verdict} verdict
 */
export function score({ score, exact, outcome }) {
  if (score === null) return "?";
  if (outcome && !exact) return outcome;
  const size = Math.abs(score);
  return signed(score, (exact && Number.isInteger(score)) || size >= 100 ? 0 : size >= 10 ? 1 : 2);
}

export const count = (/** @type {number} */ number) => number.toLocaleString("en");

export const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

export const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} number
 * @param {string} one
 * @param {string} many
 */
export function plural(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/**
 * @param {Catalogue} catalogue
 * @param {string} spec
 */
export function gameTitle(catalogue, spec) {
  const [name, options] = spec.split(":");
  const title = catalogue.games.find((about) => about.name === name)?.title ?? name;
  return options ? `${title} (${options.replace("rules=", "").replaceAll("=", " ").replaceAll(",", ", ")})` : title;
}

/** The names of the seats that have the best payoff. @type {(names: string[], payoffs: number[]) => string[]} */
export const leaders = (names, payoffs) => names.filter((_, seat) => payoffs[seat] === Math.max(...payoffs));

/** @param {string} spec */
export function playerTitle(spec) {
  return spec === "human" ? "Person" : spec.replace(/^best:level=(\d+)$/, "Level $1");
}
