/** The graph of who led a reviewed game, move by move. */

/** @import { Choice, Review } from "../types.js" */

import { svg } from "../dom.js";

/** The size of the graph, and the margin inside it. */
const [WIDTH, HEIGHT, MARGIN] = [340, 76, 5];

export class Graph {
  #cursor = svg("line.cursor", { y2: HEIGHT });

  /**
   * With two players there is one line, for the first, and otherwise a line for each.
   * @param {Review} review
   * @param {Choice[]} moves
   * @param {number} plies The length of the game.
   * @param {(ply: number) => void} go
   */
  constructor({ players, turning_point }, moves, plies, go) {
    this.plies = Math.max(1, plies);
    const isDuel = players.length === 2;
    const points = moves.map((choice) => {
      const lead = isDuel && choice.seat === 1 ? -choice.lead : choice.lead;
      return { ...choice, x: this.#x(choice.ply), y: HEIGHT / 2 - (HEIGHT / 2 - MARGIN) * lead };
    });
    const coordinates = (/** @type {typeof points} */ some) => some.map(({ x, y }) => `${x},${y}`).join(" ");
    const line = (/** @type {number} */ seat) => {
      const own = points.filter((point) => isDuel || point.seat === seat);
      return svg(`polyline.series.s${seat}`, { points: coordinates(own) });
    };
    const area = `${MARGIN},${HEIGHT / 2} ${coordinates(points)} ${points.at(-1)?.x ?? MARGIN},${HEIGHT / 2}`;
    const lines = isDuel ? [svg("polygon.area", { points: area }), line(0)] : [...players.keys()].map(line);
    const mark = (/** @type {(typeof points)[number]} */ { x, y, judgement, comment }) =>
      svg("circle", { class: judgement, cx: x, cy: y, r: judgement === "blunder" ? 3.5 : 2.3 }, svg("title", comment));
    const marks = points.filter(({ judgement, ply }) => judgement || ply === turning_point).map(mark);
    const labels = isDuel
      ? players.map(({ name }, seat) => svg("text", { x: MARGIN, y: seat ? HEIGHT - 5 : 12 }, `${name} leads`))
      : players.map(({ name }, seat) => svg("text", { class: `s${seat}`, x: MARGIN + 50 * seat, y: 12 }, name));
    const pick = (/** @type {MouseEvent} */ { clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      go(Math.round(((((clientX - left) * WIDTH) / width - MARGIN) * this.plies) / (WIDTH - 2 * MARGIN)));
    };
    const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Who led, move by move" };
    const axis = svg("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` });
    /** @type {SVGSVGElement} */
    this.element = svg("svg.chart.graph", { ...attributes, onclick: pick }, axis, lines, labels, this.#cursor, marks);
  }

  /** Marks the position after so many moves or, in a variation, none. */
  point(/** @type {number | undefined} */ ply) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(ply === undefined ? -MARGIN : this.#x(ply)));
  }

  #x(/** @type {number} */ ply) {
    return MARGIN + ((WIDTH - 2 * MARGIN) * ply) / this.plies;
  }
}
