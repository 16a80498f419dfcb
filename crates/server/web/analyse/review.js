/** A game's review: its graph, its turning point and each player's summary. */

/** @import { Place, Review } from "../types.js" */

import * as api from "../api.js";
import { button, fill, html, row, select, svg, table } from "../dom.js";

const [WIDTH, HEIGHT, EDGE] = [340, 76, 5];

export class Reviewer {
  /** @type {Review | undefined} */
  review;
  #effort = select(
    [
      ["0.05", "Quick"],
      ["0.25", "Normal"],
      ["1.5", "Thorough"],
    ],
    "0.25",
    { "aria-label": "Time for each move" },
  );
  #start = button("Review the game", () => this.#run());
  #stop = button("Stop", () => this.stop(), { hidden: true });
  #progress = html("progress", { hidden: true, "aria-label": "Reviewed" });
  #comment = html("p", { class: "comment", role: "status" });
  #cursor = svg("line", { class: "cursor", y2: HEIGHT });
  #controls = html("div", { class: "buttons reviewing" }, this.#start, this.#effort, this.#progress, this.#stop);
  /** For beside the board: the button, and then the graph. */
  glance = html("div", { class: "glance" }, this.#controls);
  /** The rest of the review, once there is one. */
  report = html("div", { class: "card", hidden: true });
  #reviewing = new api.Latest();
  /** @type {Place} */
  #game = { game: "", position: "", moves: [] };
  /** @type {string[]} */
  #names = [];

  /**
   * @param {(ply: number) => void} go
   * @param {() => void} changed Is called when a review begins, and when it is ready.
   */
  constructor(go, changed) {
    this.go = go;
    this.changed = changed;
  }

  /**
   * @param {Place & { opening_plies?: number }} game A review of any other is thrown away.
   * @param {string[]} names
   * @param {number | undefined} ply Where in it the board is.
   */
  show(game, names, ply) {
    if (JSON.stringify(game) !== JSON.stringify(this.#game)) {
      this.stop();
      this.review = undefined;
      fill(this.glance, this.#controls);
      this.report.hidden = true;
    }
    [this.#game, this.#names, this.#start.disabled] = [game, names, game.moves.length === 0];
    for (const end of ["x1", "x2"])
      this.#cursor.setAttribute(end, String(ply === undefined ? -EDGE : this.#across(ply)));
    const comment = this.review?.moves.find((choice) => choice.ply === ply)?.comment;
    this.#comment.textContent = comment ? `Move ${ply}: ${comment}.` : "";
  }

  stop() {
    this.#reviewing.restart();
    [this.#progress.hidden, this.#stop.hidden] = [true, true];
  }

  async #run() {
    const signal = this.#reviewing.restart();
    [this.#progress.max, this.#progress.value, this.#progress.hidden, this.#stop.hidden] = [
      this.#game.moves.length,
      0,
      false,
      false,
    ];
    this.changed();
    try {
      for await (const line of api.follow("review", { ...this.#game, time: Number(this.#effort.value) }, signal)) {
        if (line.done) this.#draw((this.review = line));
        else this.#progress.value = this.#progress.max - line.left;
      }
    } finally {
      if (!signal.aborted) this.stop();
    }
    this.changed();
  }

  #across(/** @type {number} */ ply) {
    return EDGE + ((WIDTH - 2 * EDGE) * ply) / Math.max(1, this.#game.moves.length);
  }

  /** @param {Review} review */
  #draw(review) {
    const cells = review.players.map((it, seat) => [
      this.#names[seat] || it.name,
      it.choices,
      it.best_moves,
      it.mistakes,
      it.blunders,
      it.lost.toFixed(2),
    ]);
    const turn = review.turning_point;
    fill(this.glance, this.#graph(review), this.#comment);
    this.report.hidden = false;
    fill(
      this.report,
      html("h2", {}, "Review"),
      html("p", {}, review.summary, " ", turn !== null && button("Show it", () => this.go(turn - 1))),
      html(
        "div",
        { class: "scrolls" },
        table(
          ["Player", "Choices", "Best", "Mistakes", "Blunders", "Lost"],
          cells.map((some) => row(some)),
          { class: "figures" },
        ),
      ),
      this.#controls,
    );
  }

  /** With two players there is one line, for the first, and otherwise a line for each. */
  #graph(/** @type {Review} */ { moves, players, turning_point }) {
    const isDuel = players.length === 2;
    const points = moves.map((choice) => {
      const lead = isDuel && choice.seat === 1 ? -choice.lead : choice.lead;
      return { ...choice, x: this.#across(choice.ply), y: HEIGHT / 2 - (HEIGHT / 2 - EDGE) * lead };
    });
    const through = (/** @type {typeof points} */ some) => some.map(({ x, y }) => `${x},${y}`).join(" ");
    const lines = isDuel
      ? [
          svg("polygon", {
            class: "area",
            points: `${EDGE},${HEIGHT / 2} ${through(points)} ${points.at(-1)?.x ?? EDGE},${HEIGHT / 2}`,
          }),
          svg("polyline", { class: "series s0", points: through(points) }),
        ]
      : players.map((_, seat) =>
          svg("polyline", { class: `series s${seat}`, points: through(points.filter((point) => point.seat === seat)) }),
        );
    const marks = points
      .filter(({ judgement, ply }) => judgement || ply === turning_point)
      .map(({ x, y, judgement, comment }) =>
        svg(
          "circle",
          { class: judgement, cx: x, cy: y, r: judgement === "blunder" ? 3.5 : 2.3 },
          svg("title", {}, comment),
        ),
      );
    const labels = isDuel
      ? players.map(({ name }, seat) => svg("text", { x: EDGE, y: seat ? HEIGHT - 5 : 12 }, `${name} leads`))
      : players.map(({ name }, seat) => svg("text", { class: `s${seat}`, x: EDGE + 50 * seat, y: 12 }, name));
    const pick = (/** @type {MouseEvent} */ { clientX }) => {
      const { left, width } = graph.getBoundingClientRect();
      this.go(Math.round(((((clientX - left) * WIDTH) / width - EDGE) * this.#game.moves.length) / (WIDTH - 2 * EDGE)));
    };
    const attributes = {
      class: "chart graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Who led, move by move",
      onclick: pick,
    };
    const graph = svg(
      "svg",
      attributes,
      svg("path", { class: "axis", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      lines,
      labels,
      this.#cursor,
      marks,
    );
    return graph;
  }
}
