/** The pieces' pictures, each in a square of side 1 around the origin. Every colour has a shape of its own. */

import { svg } from "../dom.js";

const circle = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

const FOOT = "M24 88h52a3 3 0 0 0 3-3v-4a5 5 0 0 0-5-5H26a5 5 0 0 0-5 5v4a3 3 0 0 0 3 3z";

/**
 * The chessmen, in a square of side 100: their parts from back to front, and the lines drawn on them.
 * @type {Record<string, { parts: string[], lines?: string }>}
 */
const CHESSMEN = {
  pawn: {
    parts: [
      "M32 76c8-7 11-16 11-25h14c0 9 3 18 11 25z",
      circle(50, 34, 12),
      "M38 44h24a3.5 3.5 0 0 1 0 7H38a3.5 3.5 0 0 1 0-7z",
    ],
  },
  rook: { parts: ["M31 76l4-34h30l4 34z", "M35 42l-7-7V17h10v8h7v-8h10v8h7v-8h10v18l-7 7z"], lines: "M37 42h26" },
  knight: {
    parts: [
      "M30 76c0-12 13-17 16-29-4 3-8 4-12 5l-5 5c-3 2-9-1-10-6 0-4 7-13 11-21l6-5 1-11 8 8 5-8 3 9c16 5 22 24 20 53z",
    ],
    lines: `${circle(38, 35, 1.2)}M56 31c8 7 11 20 11 36`,
  },
  bishop: {
    parts: [
      "M33 76c5-4 8-8 8-12h18c0 4 3 8 8 12z",
      "M50 19c10 8 17 17 17 27 0 6-3 10-7 12H40c-4-2-7-6-7-12 0-10 7-19 17-27z",
      circle(50, 15, 4.5),
      "M37 58h26a3 3 0 0 1 0 6H37a3 3 0 0 1 0-6z",
    ],
    lines: "M56 34l-8 12",
  },
  queen: {
    parts: [
      "M30 76l2-13-15-31 19 17-2-26 11 23 5-28 5 28 11-23-2 26 19-17-15 31 2 13z",
      circle(16, 29, 4.5),
      circle(33, 20, 4.5),
      circle(50, 15, 4.5),
      circle(67, 20, 4.5),
      circle(84, 29, 4.5),
    ],
    lines: "M36 64h28",
  },
  king: {
    parts: [
      "M47 8h6v6h6v6h-6v10h-6V20h-6v-6h6z",
      "M31 76l2-13C22 55 16 48 18 41c3-11 20-12 32 2 12-14 29-13 32-2 2 7-4 14-15 22l2 13z",
      "M50 27c11 0 10 11 0 26-10-15-11-26 0-26z",
    ],
    lines: "M37 64h26",
  },
};

/** @type {Record<string, string>} */
const EMBLEMS = {
  red: circle(0, 0, 0.16),
  yellow: "M0-.22.22 0 0 .22-.22 0z",
  blue: "M-.15-.15h.3v.3h-.3z",
  green: "M0-.21.2.14h-.4z",
};

const CROWN = "M-.2.14-.24-.13-.11-.01 0-.2.11-.01.24-.13.2.14z";

/**
 * @param {string} look
 * @param {string} kind
 * @param {string} colour
 */
function parts(look, kind, colour) {
  const path = (/** @type {string} */ role, /** @type {string} */ d) => svg("path", { class: role, d });
  if (look === "chess" && Object.hasOwn(CHESSMEN, kind)) {
    const { parts, lines = "" } = CHESSMEN[kind];
    const drawn = [...[...parts, FOOT].map((d) => path("body", d)), path("lines", `${lines}M32 76h36`)];
    return [svg("g.chessman", { transform: "translate(-.5 -.5) scale(.01)" }, drawn)];
  }
  if (kind === "mark") return [path("pen", colour === "red" ? "M-.25-.25l.5.5m0-.5l-.5.5" : circle(0, 0, 0.27))];
  const radius = { checker: 0.47, disc: 0.42, peg: 0.39 }[kind] ?? 0.37;
  const body = [svg("circle.shadow", { r: radius, cy: 0.04 }), svg("circle.body", { r: radius })];
  if (kind.length === 1) return [...body, svg("text.letter", kind)];
  if (kind === "king") return [...body, path("crown", CROWN)];
  if (Object.hasOwn(EMBLEMS, colour)) return [...body, path("emblem", EMBLEMS[colour])];
  return kind === "disc" ? body : [...body, path("lines", circle(0, 0, radius - 0.12) + circle(0, 0, radius - 0.24))];
}

/**
 * @param {string} look
 * @param {string} kind
 * @param {string} colour
 */
export function picture(look, kind, colour) {
  return svg("g", { class: `piece ${colour}` }, svg("g", parts(look, kind, colour)));
}

/**
 * A piece on its own, beside text.
 * @param {import("../types.js").Scene} scene
 * @param {number} seat
 * @param {string} kind
 */
export function badge({ look, kinds, colours }, seat, kind = kinds[0] ?? "disc") {
  return svg("svg.badge", { viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, picture(look, kind, colours[seat]));
}

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face Nothing shows on a die that has not been rolled. */
export function die(face) {
  const pip = (/** @type {number} */ place) =>
    svg("circle", { cx: 0.23 * ((place % 3) - 1), cy: 0.23 * (Math.floor(place / 3) - 1), r: 0.075 });
  const body = svg("rect", { x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.16 });
  return svg("g", body, PIPS[face - 1]?.map(pip));
}
