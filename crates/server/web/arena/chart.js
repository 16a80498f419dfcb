/** A line chart with a band of uncertainty around each line. */

import { html, svg } from "../dom.js";
import { brief } from "../words.js";

/** @typedef {{ name: string, points: { x: number, y: number, low?: number, high?: number }[] }} Series */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [560, 250, 46, 14, 10, 26];
/** So many lines have a colour and a dash of their own. */
export const MOST_SERIES = 8;

/**
 * An axis over some numbers, with ticks at round ones.
 * @param {number[]} numbers
 * @param {number} from
 * @param {number} to
 */
function axis(numbers, from, to) {
  const low = numbers.reduce((a, b) => Math.min(a, b));
  const span = numbers.reduce((a, b) => Math.max(a, b)) - low || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = unit * ([1, 2, 5].find((size) => span / (size * unit) <= 6) ?? 10);
  const first = Math.ceil(low / step);
  const ticks = Array.from(
    { length: Math.floor((low + span) / step) - first + 1 },
    (_, index) => (first + index) * step + 0,
  );
  return { ticks, place: (/** @type {number} */ number) => from + ((to - from) * (number - low)) / span };
}

/**
 * @param {string} title
 * @param {Series[]} all
 * @param {(number: number) => string} label How the numbers up the side are written.
 */
export function chart(title, all, label = brief) {
  const series = all.filter(({ points }) => points.length > 0).slice(0, MOST_SERIES);
  const points = series.flatMap((one) => one.points);
  if (points.length === 0) return null;
  const across = axis([0, ...points.map(({ x }) => x)], LEFT, WIDTH - RIGHT);
  const up = axis(
    points.flatMap(({ y, low = y, high = y }) => [low, high]),
    HEIGHT - BOTTOM,
    TOP,
  );
  const at = (/** @type {number} */ x, /** @type {number} */ y) =>
    `${across.place(x).toFixed(1)},${up.place(y).toFixed(1)}`;
  const draw = (/** @type {Series} */ { points }, /** @type {number} */ index) => {
    const band = [
      ...points.map(({ x, y, high = y }) => at(x, high)),
      ...points.map(({ x, y, low = y }) => at(x, low)).reverse(),
    ];
    const last = points[points.length - 1];
    return [
      svg("polygon", { class: `band s${index}`, points: band.join(" ") }),
      svg("polyline", { class: `series s${index}`, points: points.map(({ x, y }) => at(x, y)).join(" ") }),
      svg("circle", { class: `s${index}`, cx: across.place(last.x), cy: up.place(last.y), r: 3 }),
    ];
  };
  const picture = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    up.ticks.map((tick) => svg("path", { class: "axis", d: `M${LEFT} ${up.place(tick)}H${WIDTH - RIGHT}` })),
    up.ticks.map((tick) => svg("text", { x: LEFT - 6, y: up.place(tick) + 4, "text-anchor": "end" }, label(tick))),
    across.ticks
      .filter(Number.isInteger)
      .map((tick) => svg("text", { x: across.place(tick), y: HEIGHT - 8, "text-anchor": "middle" }, brief(tick))),
    series.flatMap(draw),
  );
  const sample = (/** @type {number} */ index) =>
    svg("svg", { class: "chart", viewBox: "0 0 28 8" }, svg("path", { class: `series s${index}`, d: "M0 4H28" }));
  const legend = html(
    "ul",
    { class: "legend" },
    series.map(({ name }, index) => html("li", {}, sample(index), name)),
  );
  return html("figure", { class: "card" }, html("h2", {}, title), picture, legend);
}
