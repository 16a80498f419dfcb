/** The review of the game on the board or of its whole file: the graph, the turning point and the mistakes. */

/** @import { Entry } from "../store/library.js" */
/** @import { Study } from "./study.js" */

import { button, fill, html, select } from "../dom.js";
import { follow, link } from "../memory.js";
import { Mistakes, ReviewControls } from "../parts/mistakes.js";
import { movesOf } from "../store/library.js";
import { choicesOf, reviewer, reviews } from "../store/reviews.js";
import { count } from "../words.js";
import { Graph } from "./graph.js";

const SCOPES = Object.entries({ game: "This game", file: "Every game of its file" });

export class ReviewPanel {
  #scope = select(SCOPES, "game", { "aria-label": "What to review", onchange: () => this.#draw() });
  #controls = new ReviewControls(() => this.#start());
  #overview = html("div.stack.tight");
  #comment = html("p.comment", { role: "status" });
  #mistakes = new Mistakes((entry, { ply }) =>
    entry.id === this.#study?.entry.id ? this.go(ply - 1) : follow(link("analyse", { id: entry.id, ply: ply - 1 })),
  );
  element = html("div.stack.tight", this.#scope, this.#controls.element, this.#overview, this.#mistakes.element);
  /** @type {Study | undefined} */
  #study;
  /** @type {Entry[]} */
  #file = [];
  /** @type {Graph | undefined} */
  #graph;
  /** What it was last drawn from. @type {unknown[]} */
  #drawn = [];

  /** @param {(ply: number) => void} go Shows the position after that many moves of the main line. */
  constructor(go) {
    this.go = go;
    reviews.watch(() => this.element.isConnected && this.#draw());
  }

  /**
   * @param {Study} study
   * @param {Entry[]} file The games of its file.
   */
  show(study, file) {
    const versions = [study, study.entry, file, reviews.peek(study.entry.id)];
    [this.#study, this.#file] = [study, file];
    if (versions.some((version, index) => version !== this.#drawn[index])) this.#draw();
    else this.#point(study);
    this.#drawn = versions;
  }

  get #games() {
    const entry = this.#study?.entry;
    const isFile = this.#scope.value === "file" && this.#file.length > 1;
    return isFile ? this.#file.map((game) => (game.id === entry?.id ? entry : game)) : entry ? [entry] : [];
  }

  #start() {
    this.#study?.keep();
    return reviewer.add(this.#games);
  }

  #draw() {
    if (!this.#study) return;
    const [{ entry }, games] = [this.#study, this.#games];
    const [review, choices] = [reviews.peek(entry.id), choicesOf(entry)];
    this.#scope.hidden = this.#file.length < 2;
    this.#controls.show(games.length > 1 ? `Review ${count(games.length)} games` : "Review the game", games);
    this.#graph = review && new Graph(review, choices, movesOf(entry).length, this.go);
    const turn = review?.turning_point;
    const summary = review?.line === entry.moves ? review.summary : "The main line has changed since this review.";
    const showIt = turn && review.line === entry.moves && button("Show it", () => this.go(turn - 1), { class: "link" });
    fill(this.#overview, review && [this.#graph?.element, this.#comment, html("p.turn", summary, " ", showIt || null)]);
    this.#mistakes.show(games);
    this.#point(this.#study);
  }

  /** @param {Study} study */
  #point({ node, entry }) {
    const ply = node.branch ? undefined : node.ply;
    const choices = ply === undefined ? [] : choicesOf(entry);
    const choice =
      choices.find((it) => it.ply === node.ply + 1 && it.judgement) ?? choices.find((it) => it.ply === ply);
    this.#graph?.point(ply);
    this.#comment.textContent = choice?.comment ? `Move ${choice.number_label}: ${choice.comment}.` : "";
  }
}
