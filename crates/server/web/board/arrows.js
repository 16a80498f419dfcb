/** Moves drawn over a board: arrows along a path, or a ring around a single spot. */

import { svg } from "../dom.js";

/**
 * @typedef {object} Arrow
 * @property {number[]} path
 * @property {"best" | "other" | "bad" | "good"} kind
 * @property {number} [weight] How bold it is, up to 1.
 */

/**
 * @param {Arrow} arrow
 * @param {(spot: number) => { x: number, y: number }} centre
 * @param {boolean} isPairs Whether the path is pairs of from and to, and not one route.
 */
export function drawArrow({ path, kind, weight = 1 }, centre, isPairs) {
  const [shaft, head] = [0.035 + 0.05 * weight, 0.15 + 0.09 * weight];
  const step = (/** @type {number} */ index) => {
    const [from, to] = [centre(path[index]), centre(path[index + 1])];
    const [x, y] = [to.x - from.x, to.y - from.y];
    const neck = Math.max(0, Math.hypot(x, y) - 0.42);
    const transform = `translate(${from.x} ${from.y}) rotate(${(180 / Math.PI) * Math.atan2(y, x)})`;
    return svg("path.arrow", { transform, d: `M0 ${-shaft}H${neck}V${-head}l.38 ${head}-.38 ${head}V${shaft}H0z` });
  };
  const steps = [...path.keys()].slice(0, -1).filter((index) => !isPairs || index % 2 === 0);
  const ring = path.length === 1 && svg("circle.aim", { cx: centre(path[0]).x, cy: centre(path[0]).y, r: 0.42 });
  return svg("g", { class: `pointer ${kind}` }, steps.map(step), ring);
}
