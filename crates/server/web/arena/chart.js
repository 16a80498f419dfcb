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
  const length = Math.floor((low + span) / step) - first + 1;
  const ticks = Array.from({ length }, (_, index) => (first + index) * step + 0);
  return { ticks, scale: (/** @type {number} */ number) => from + ((to - from) * (number - low)) / span };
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
  const xAxis = axis([0, ...points.map(({ x }) => x)], LEFT, WIDTH - RIGHT);
  const heights = points.flatMap(({ y, low = y, high = y }) => [low, high]);
  const yAxis = axis(heights, HEIGHT - BOTTOM, TOP);
  const pair = (/** @type {number} */ x, /** @type {number} */ y) =>
    `${xAxis.scale(x).toFixed(1)},${yAxis.scale(y).toFixed(1)}`;
  const draw = (/** @type {Series} */ { points }, /** @type {number} */ index) => {
    const upper = points.map(({ x, y, high = y }) => pair(x, high));
    const lower = points.map(({ x, y, low = y }) => pair(x, low));
    const last = points[points.length - 1];
    return [
      svg("polygon", { class: `band s${index}`, points: [...upper, ...lower.reverse()].join(" ") }),
      svg("polyline", { class: `series s${index}`, points: points.map(({ x, y }) => pair(x, y)).join(" ") }),
      svg("circle", { class: `s${index}`, cx: xAxis.scale(last.x), cy: yAxis.scale(last.y), r: 3 }),
    ];
  };
  const gridLine = (/** @type {number} */ y) => svg("path.axis", { d: `M${LEFT} ${y}H${WIDTH - RIGHT}` });
  const yLabel = (/** @type {number} */ tick) =>
    svg("text", { x: LEFT - 6, y: yAxis.scale(tick) + 4, "text-anchor": "end" }, label(tick));
  const xLabel = (/** @type {number} */ tick) =>
    svg("text", { x: xAxis.scale(tick), y: HEIGHT - 8, "text-anchor": "middle" }, brief(tick));
  const labels = [...yAxis.ticks.map(yLabel), ...xAxis.ticks.filter(Number.isInteger).map(xLabel)];
  const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title };
  const picture = svg("svg.chart", attributes, yAxis.ticks.map(yAxis.scale).map(gridLine), labels, ...series.map(draw));
  const sample = (/** @type {number} */ index) =>
    svg("svg.chart", { viewBox: "0 0 28 8" }, svg("path", { class: `series s${index}`, d: "M0 4H28" }));
  const legend = series.map(({ name }, index) => html("li", sample(index), name));
  return html("figure.card", html("h2", title), picture, html("ul.legend", legend));
}
