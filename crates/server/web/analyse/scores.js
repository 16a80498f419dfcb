/** Every move's score as it deepens, in a table and on the board, with what the book says. */

/** @import { Analysis, BookPage, Move, PositionRequest, Position, ScoredMove } from "../types.js" */
/** @import { BoardUi } from "../board/ui.js" */

import * as api from "../api.js";
import { lookOf } from "../board/looks.js";
import { button, fill, html, refill, row, table, toggle } from "../dom.js";
import { prefer } from "../memory.js";
import { brief, count, percent, score, signed } from "../words.js";

const USUAL_SECONDS = 15;

export class Scores {
  #summary = html("span.quiet");
  #deeper = button("Go deeper", () => this.#search(this.mostSeconds), { hidden: true });
  #line = html("p.line");
  #chances = html("p.chances");
  #rows = html("div.scores");
  #opening = html("p.opening");
  #switch = toggle("Engine", prefer().engine, (engine) => prefer({ engine }) && this.#search());
  #heading = html("div.heading", this.#switch, this.#summary, this.#deeper);
  element = html("div.engine", this.#heading, this.#line, this.#chances, this.#rows, this.#opening);
  #searching = new api.Aborter();
  /** @type {{ request: PositionRequest, position: Position, analysis?: Analysis, book?: BookPage } | undefined} */
  #subject;
  /** The move under the pointer. */
  #pointed = "";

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
   */
  async study(request, position) {
    /** @type {{ request: PositionRequest, position: Position, book?: BookPage }} */
    const subject = { request, position };
    [this.#subject, this.#pointed] = [subject, ""];
    this.#search();
    subject.book = await api.call("book", request);
    this.#show();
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
    if (!prefer().engine || subject.position.to_move === null) return;
    // Somebody who steps through a game has no use for a search of each position on the way.
    await api.wait(80, signal);
    try {
      for await (subject.analysis of api.stream("analyse", { ...subject.request, time: seconds }, signal)) this.#show();
    } catch (error) {
      this.#summary.textContent = api.message(error);
    }
  }

  #show() {
    if (!this.#subject) return;
    const { position, analysis, book } = this.#subject;
    const isExact = analysis?.moves.every((move) => move.exact);
    const depth = analysis && (analysis.source === "solver" ? "solved" : `depth ${analysis.depth}`);
    this.#summary.textContent = analysis ? `${depth} · ${brief(analysis.nodes)} nodes${analysis.done ? "" : " …"}` : "";
    this.#deeper.hidden = !analysis?.done || Boolean(isExact);
    const line = analysis?.pv_labels.join(position.scene?.dice.length ? ", " : " ");
    fill(this.#line, analysis && [html("b", scoreText(analysis, analysis)), " ", line]);
    const chances = analysis?.chances?.map((chance, seat) => `${position.seats[seat]} ${percent(chance)}`);
    fill(this.#chances, chances && `Chance of winning: ${chances.join(", ")}`);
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
      const cells = [name, html("span", isRoll ? percent(probability ?? 0) : value)];
      const events = { onclick: () => this.ui.make(move), onpointerenter: point(move), onpointerleave: point("") };
      return row(hasBook ? [...cells, inBook && bookText(inBook, book?.origin)] : cells, events);
    };
    const rows = position.moves.toSorted((a, b) => rank(a) - rank(b)).map(moveRow);
    const measure = `${analysis?.chances ? "Chance" : "Score"} for ${position.seats[position.viewpoint]}`;
    const headings = isRoll ? ["Roll", "Chance"] : ["Move", measure];
    if (hasBook) headings.push("Book");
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
    const path = picks.length > 0 ? [] : pathOf(this.#pointed || analysis?.move);
    board.annotate([...notes.values()], path.length > 1 || this.#pointed ? path : []);

    const lead = position.payoffs
      ? Math.sign(position.payoffs[0])
      : analysis?.lead && (position.viewpoint === 0 ? analysis.lead : -analysis.lead);
    if (!prefer().engine || position.seats.length !== 2) this.ui.showLead(null);
    else this.ui.showLead(lead ?? this.ui.lead ?? 0);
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
  return [games !== null && `${count(games)} games`, value, name].filter(Boolean).join(" · ");
}
