/** Every move's score as it deepens and the best lines, in a table and on the board, with what the book says. */

/** @import { Analysis, BookPage, Choice, Move, PositionRequest, Position, ScoredMove } from "../types.js" */
/** @import { BoardUi } from "../board/ui.js" */

/** @import { Arrow } from "../board/arrows.js" */

import * as api from "../api.js";
import { lookOf } from "../board/looks.js";
import { button, fill, html, refill, row, select, table, toggle } from "../dom.js";
import { prefer } from "../memory.js";
import { brief, percent, plural, score, signed } from "../words.js";

const USUAL_SECONDS = 15;
/** Somebody who steps through a game has no use for a search of each position on the way. In milliseconds. */
const SETTLING = 80;
const ARROWS = [0, 1, 2, 3, 4, 5].map((arrows) => [String(arrows), plural(arrows, "arrow")]);

export class Scores {
  #summary = html("span.quiet");
  #deeper = button("Deeper", () => this.#search(this.mostSeconds), { hidden: true });
  #arrows = select(ARROWS, String(prefer().lines), {
    "aria-label": "Best lines on the board",
    onchange: () => this.#chooseArrows(),
  });
  #chances = html("p.chances");
  #rows = html("div.scores");
  #opening = html("p.opening");
  #switch = toggle("Engine", prefer().engine, (engine) => prefer({ engine }) && this.#search());
  #heading = html("div.heading", this.#switch, this.#summary, this.#deeper, this.#arrows);
  element = html("div.engine", this.#heading, this.#chances, this.#rows, this.#opening);
  #searching = new api.Aborter();
  /** @type {{ request: PositionRequest, position: Position, analysis?: Analysis, book?: BookPage } | undefined} */
  #subject;
  /** The move under the pointer. */
  #pointed = "";
  /** The mistake that a review found in this position. @type {Choice | undefined} */
  #mistake;

  /**
   * @param {BoardUi} ui
   * @param {number} mostSeconds
   */
  constructor(ui, mostSeconds) {
    this.ui = ui;
    this.mostSeconds = mostSeconds;
    ui.onPicks = () => this.#annotate();
  }

  /**
   * @param {PositionRequest} request
   * @param {Position} position
   * @param {Choice | undefined} mistake
   */
  async show(request, position, mistake) {
    this.#mistake = mistake;
    if (this.#subject?.position === position) return this.#annotate();
    /** @type {{ request: PositionRequest, position: Position, book?: BookPage }} */
    const subject = { request, position };
    [this.#subject, this.#pointed] = [subject, ""];
    this.#search();
    await new Promise((resolve) => setTimeout(resolve, SETTLING));
    if (subject !== this.#subject) return;
    subject.book = await api.call("book", request).catch((error) => void api.message(error));
    if (subject === this.#subject && (subject.book?.name || subject.book?.moves.length)) this.#show();
  }

  #chooseArrows() {
    prefer({ lines: Number(this.#arrows.value) });
    this.#annotate();
  }

  stop() {
    this.#searching.restart();
    this.#subject = undefined;
    this.ui.board.annotate([]);
  }

  async #search(seconds = USUAL_SECONDS) {
    const [subject, signal] = [this.#subject, this.#searching.restart()];
    if (!subject) return;
    subject.analysis = undefined;
    this.#show();
    if (!prefer().engine || subject.position.over) return;
    await api.wait(SETTLING, signal);
    if (subject.position.to_move === null)
      return subject.position.seats.length === 2 ? this.ui.findLead(subject.request, signal) : undefined;
    try {
      for await (subject.analysis of api.stream("analyse", { ...subject.request, time: seconds }, signal)) this.#show();
    } catch (error) {
      this.#summary.title = this.#summary.textContent = api.message(error);
    }
  }

  #show() {
    if (!this.#subject) return;
    const { position, analysis, book } = this.#subject;
    const isExact = analysis?.moves.every((move) => move.exact);
    const depth = analysis && (analysis.source === "solver" ? "solved" : `depth ${analysis.depth}`);
    this.#summary.textContent = analysis ? `${depth} · ${brief(analysis.nodes)} nodes${analysis.done ? "" : " …"}` : "";
    this.#deeper.hidden = !analysis?.done || Boolean(isExact);
    const chances = analysis?.chances?.map((chance, seat) => `${position.seats[seat]} ${percent(chance)}`);
    fill(this.#chances, chances ? `Chance of winning: ${chances.join(", ")}` : analysis?.remarks?.join("\n"));
    fill(this.#opening, book?.name && `Opening: ${book.name}`);

    const isRoll = position.to_move === null;
    const hasBook = Boolean(book?.moves.length);
    const rank = (/** @type {{ move: string }} */ { move }) =>
      (analysis?.moves ?? book?.moves ?? []).findIndex((it) => it.move === move) + 1 || position.moves.length + 1;
    const point = (/** @type {string} */ move) => () => {
      this.#pointed = move;
      this.#annotate();
    };
    const moveRow = (/** @type {Move} */ { move, label, probability }) => {
      const scored = analysis?.moves.find((it) => it.move === move);
      const inBook = book?.moves.find((it) => it.move === move);
      const value = analysis && scored && [scoreText(scored, analysis), certainty(scored)];
      const name = button(label, () => {}, { class: "plain", "data-key": move });
      const line = analysis?.lines[rank({ move }) - 1]?.slice(1).join(position.has_chance ? ", " : " ");
      const more = [inBook && html("span.book", bookText(inBook, book?.origin)), line];
      const cells = [
        name,
        html("span", isRoll ? percent(probability ?? 0) : value),
        html("span", { title: line }, more),
      ];
      const events = { onclick: () => this.ui.make(move), onpointerenter: point(move), onpointerleave: point("") };
      return row(cells, events);
    };
    const rows = position.moves.toSorted((a, b) => rank(a) - rank(b)).map(moveRow);
    const measure = `${analysis?.chances ? "Chance" : "Score"} for ${position.seats[position.viewpoint]}`;
    const headings = isRoll ? ["Roll", "Chance"] : ["Move", measure];
    headings.push(isRoll ? "" : hasBook ? "Book and line" : "Line");
    refill(this.#rows, rows.length > 0 && table(headings, rows));
    this.#annotate();
  }

  /** Each spot that can be picked next shows the best score that it leads to. */
  #annotate() {
    if (!this.#subject) return;
    const { position, analysis } = this.#subject;
    const { picks, board } = this.ui;
    const pathOf = (/** @type {string | undefined} */ name) =>
      position.moves.find(({ move }) => move === name)?.path ?? [];
    /** @type {Map<number, import("../board/board.js").Note>} */
    const notes = new Map();
    const stacks = position.scene && lookOf(position.scene).stacks;
    for (const scored of analysis?.moves ?? []) {
      const path = pathOf(scored.move);
      const follows = picks.every((spot, index) => path[index] === spot);
      // Checkers can be moved in any order, so each one that a play moves is a way to begin it.
      const sources = path.filter((spot, index) => picks.length === 0 && index % 2 === 0 && spot !== path[index - 1]);
      const next = follows ? path.slice(picks.length, picks.length + 1) : [];
      const isBest = scored.score === analysis?.moves[0].score && scored.outcome === analysis.moves[0].outcome;
      const kind = `${scored.exact ? "exact" : ""} ${isBest ? "best" : ""}`;
      for (const spot of stacks ? sources : next)
        if (analysis && !notes.has(spot) && scored.score !== null)
          notes.set(spot, { spot, text: (scored.exact ? "= " : "") + scoreText(scored, analysis), kind });
    }
    // A move to a single spot has its score there, and needs no arrow. Where a move is many arrows, one move is enough.
    const best = (analysis?.moves ?? []).slice(0, stacks ? Math.min(1, prefer().lines) : prefer().lines);
    const paths = best.map(({ move }) => pathOf(move)).filter((path) => path.length > 1);
    /** @type {Arrow[]} */
    const arrows = paths.map((path, rank) => ({ path, kind: rank ? "other" : "best", weight: 0.6 ** rank }));
    if (this.#mistake) arrows.push({ path: pathOf(this.#mistake.move), kind: "bad", weight: 0.6 });
    if (this.#mistake && !analysis) arrows.unshift({ path: pathOf(this.#mistake.best), kind: "good" });
    /** @type {Arrow[]} */
    const pointed = [{ path: pathOf(this.#pointed), kind: "best" }];
    board.annotate([...notes.values()], picks.length > 0 ? [] : this.#pointed ? pointed : arrows);

    const lead = position.payoffs
      ? Math.sign(position.payoffs[0])
      : analysis?.lead && (position.viewpoint === 0 ? analysis.lead : -analysis.lead);
    if (!prefer().engine || position.seats.length !== 2) this.ui.showLead(null);
    else this.ui.showLead(lead ?? this.ui.lead ?? 0, typeof lead !== "number" && position.to_move !== null);
  }
}

/**
 * A move's score in the unit of its table. Estimates keep the evaluation's unit, so a proof in another one is a word.
 * @param {ScoredMove} scored
 * @param {Analysis} analysis
 */
function scoreText(scored, { moves, chances }) {
  if (chances && scored.score !== null) return percent((1 + scored.score) / 2);
  const hasTwoUnits = moves.some(({ score, estimate }) => (estimate ?? score) !== score);
  return (hasTwoUnits && scored.outcome) || score({ ...scored, score: scored.estimate ?? scored.score });
}

/** @param {ScoredMove} scored */
function certainty({ exact, outcome, plies }) {
  const proof = exact ? ["exact", outcome] : [outcome && "proven"];
  const words = [...proof, outcome !== "draw" && plies && `in ${plies}`].filter(Boolean);
  return words.length > 0 && html("small.tag", words.join(" "));
}

/**
 * @param {import("../types.js").BookMove} known
 * @param {string | null | undefined} origin
 */
function bookText({ games, score, name }, origin) {
  const value = score !== null && (origin === "records" ? percent(score) : signed(score, origin === "solver" ? 0 : 2));
  return [games !== null && plural(games, "game"), value, name].filter(Boolean).join(" · ");
}
