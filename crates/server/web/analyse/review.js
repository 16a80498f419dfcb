/** A game's review: its graph, its turning point and each player's summary. */

/** @import { PositionRequest, Review } from "../types.js" */

import * as api from "../api.js";
import { button, fill, html, row, select, svg, table } from "../dom.js";

/** The size of the graph, and the margin inside it. */
const [WIDTH, HEIGHT, MARGIN] = [340, 76, 5];

/** The choices of seconds for each move. */
const TIMES = Object.entries({ 0.05: "Quick", 0.25: "Normal", 1.5: "Thorough" });
const HEADINGS = ["Player", "Choices", "Best", "Mistakes", "Blunders", "Lost"];

export class Reviewer {
  /** @type {Review | undefined} */
  review;
  #time = select(TIMES, "0.25", { "aria-label": "Time for each move" });
  #start = button("Review the game", () => this.#run());
  #stop = button("Stop", () => this.stop(), { hidden: true });
  #progress = html("progress", { hidden: true, "aria-label": "Reviewed" });
  #comment = html("p.comment", { role: "status" });
  #cursor = svg("line.cursor", { y2: HEIGHT });
  #controls = html("div.buttons.reviewing", this.#start, this.#time, this.#progress, this.#stop);
  /** This goes beside the board. It holds the controls until there is a review, and then the graph. */
  overview = html("div", this.#controls);
  /** This goes below the board. It holds the review's summary and a row for each player. */
  report = html("div.card", { hidden: true });
  #reviewing = new api.Aborter();
  /** @type {PositionRequest} */
  #game = { game: "", position: "", moves: [] };
  /** @type {string[]} */
  #names = [];

  /**
   * @param {(ply: number) => void} go Shows the position after that many moves.
   * @param {() => void} changed Is called when a review begins, and when it is ready.
   */
  constructor(go, changed) {
    this.go = go;
    this.changed = changed;
  }

  /**
   * @param {PositionRequest & { opening_plies?: number }} game The whole game. A review of any other game is discarded.
   * @param {string[]} names
   * @param {number | undefined} ply The number of moves on the board. There is none in a side line.
   */
  show(game, names, ply) {
    if (JSON.stringify(game) !== JSON.stringify(this.#game)) {
      this.stop();
      this.review = undefined;
      fill(this.overview, this.#controls);
      this.report.hidden = true;
    }
    this.#game = game;
    this.#names = names;
    this.#start.disabled = game.moves.length === 0;
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(ply === undefined ? -MARGIN : this.#x(ply)));
    const comment = this.choice(ply)?.comment;
    this.#comment.textContent = comment ? `Move ${ply}: ${comment}.` : "";
  }

  /** What the review says of a move, counted from 1. */
  choice(/** @type {number | undefined} */ ply) {
    return this.review?.moves.find((choice) => choice.ply === ply);
  }

  stop() {
    this.#reviewing.restart();
    this.#progress.hidden = this.#stop.hidden = true;
  }

  async #run() {
    const signal = this.#reviewing.restart();
    Object.assign(this.#progress, { max: this.#game.moves.length, value: 0 });
    this.#progress.hidden = this.#stop.hidden = false;
    this.changed();
    try {
      for await (const line of api.stream("review", { ...this.#game, time: Number(this.#time.value) }, signal)) {
        if (line.done) this.#draw((this.review = line));
        else this.#progress.value = this.#progress.max - line.left;
      }
    } finally {
      if (!signal.aborted) this.stop();
    }
    this.changed();
  }

  #x(/** @type {number} */ ply) {
    return MARGIN + ((WIDTH - 2 * MARGIN) * ply) / Math.max(1, this.#game.moves.length);
  }

  /** @param {Review} review */
  #draw(review) {
    const rows = review.players.map(({ name, choices, best_moves, mistakes, blunders, lost }, seat) =>
      row([this.#names[seat] || name, choices, best_moves, mistakes, blunders, lost.toFixed(2)]),
    );
    const turn = review.turning_point;
    fill(this.overview, this.#graph(review), this.#comment);
    this.report.hidden = false;
    const summary = html("p", review.summary, " ", turn !== null && button("Show it", () => this.go(turn - 1)));
    const players = html("div.scrolls", table(HEADINGS, rows, { class: "figures" }));
    fill(this.report, html("h2", "Review"), summary, players, this.#controls);
  }

  /** With two players there is one line, for the first, and otherwise a line for each. */
  #graph(/** @type {Review} */ { moves, players, turning_point }) {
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
      const { left, width } = graph.getBoundingClientRect();
      this.go(
        Math.round(((((clientX - left) * WIDTH) / width - MARGIN) * this.#game.moves.length) / (WIDTH - 2 * MARGIN)),
      );
    };
    const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Who led, move by move" };
    const axis = svg("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` });
    const graph = svg("svg.chart.graph", { ...attributes, onclick: pick }, axis, lines, labels, this.#cursor, marks);
    return graph;
  }
}
