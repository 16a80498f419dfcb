/** Every move's score as it deepens, in a table and on the board, with what the book says. */

/** @import { Analysis, BookPage, Place, Position, ScoredMove } from "../types.js" */
/** @import { Table } from "../board/table.js" */

import * as api from "../api.js";
import { lookOf } from "../board/looks.js";
import { button, fill, html, refill, row, table, toggle } from "../dom.js";
import { prefer } from "../memory.js";
import { brief, count, percent, score, signed } from "../words.js";

const USUAL_SECONDS = 15;

export class Scores {
  #summary = html("span", { class: "quiet" });
  #deeper = button("Go deeper", () => this.#search(this.mostSeconds), { hidden: true });
  #line = html("p", { class: "line" });
  #chances = html("p", { class: "chances" });
  #rows = html("div", { class: "scores" });
  #opening = html("p", { class: "opening" });
  element = html(
    "div",
    { class: "engine" },
    html(
      "div",
      { class: "heading" },
      toggle("Engine", prefer().engine, (engine) => prefer({ engine }) && this.#search()),
      this.#summary,
      this.#deeper,
    ),
    this.#line,
    this.#chances,
    this.#rows,
    this.#opening,
  );
  #searching = new api.Latest();
  /** @type {{ place: Place, position: Position, analysis?: Analysis, book?: BookPage } | undefined} */
  #subject;
  /** The move under the pointer. */
  #pointed = "";

  /**
   * @param {Table} table
   * @param {number} mostSeconds
   */
  constructor(table, mostSeconds) {
    this.table = table;
    this.mostSeconds = mostSeconds;
    table.onPicks = () => this.#annotate();
  }

  /**
   * @param {Place} place
   * @param {Position} position
   */
  async study(place, position) {
    /** @type {{ place: Place, position: Position, book?: BookPage }} */
    const subject = { place, position };
    [this.#subject, this.#pointed] = [subject, ""];
    this.#search();
    subject.book = await api.ask("book", place);
    this.#show();
  }

  stop() {
    this.#searching.restart();
    this.#subject = undefined;
    this.table.board.annotate([]);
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
      for await (subject.analysis of api.follow("analyse", { ...subject.place, time: seconds }, signal)) this.#show();
    } catch (error) {
      this.#summary.textContent = api.reason(error);
    }
  }

  #show() {
    if (!this.#subject) return;
    const { position, analysis, book } = this.#subject;
    const isExact = analysis?.moves.every((move) => move.exact);
    const depth = analysis && (analysis.source === "solver" ? "solved" : `depth ${analysis.depth}`);
    this.#summary.textContent = analysis ? `${depth} · ${brief(analysis.nodes)} nodes${analysis.done ? "" : " …"}` : "";
    this.#deeper.hidden = !analysis?.done || Boolean(isExact);
    fill(
      this.#line,
      analysis && [
        html("b", {}, scoreText(analysis, analysis)),
        " ",
        analysis.pv_labels.join(position.scene?.dice.length ? ", " : " "),
      ],
    );
    const chances = analysis?.chances?.map((chance, seat) => `${position.seats[seat]} ${percent(chance)}`);
    fill(this.#chances, chances && `Chance of winning: ${chances.join(", ")}`);
    fill(this.#opening, book?.name && `Opening: ${book.name}`);

    const isRoll = position.to_move === null;
    const hasBook = Boolean(book?.moves.length);
    const rank = (/** @type {{ move: string }} */ { move }) =>
      (analysis?.moves ?? book?.moves ?? []).findIndex((it) => it.move === move) + 1 || position.moves.length + 1;
    const rows = position.moves
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ move, label, probability }) => {
        const [scored, known] = [
          analysis?.moves.find((it) => it.move === move),
          book?.moves.find((it) => it.move === move),
        ];
        const value = isRoll
          ? percent(probability ?? 0)
          : analysis && scored && [scoreText(scored, analysis), certainty(scored)];
        const point = (/** @type {string} */ pointed) => () => {
          this.#pointed = pointed;
          this.#annotate();
        };
        const cells = [
          button(label, () => {}, { class: "plain", "data-key": move }),
          html("span", {}, value),
          ...(hasBook ? [known && bookText(known, book?.origin)] : []),
        ];
        return row(cells, {
          onclick: () => this.table.make(move),
          onpointerenter: point(move),
          onpointerleave: point(""),
        });
      });
    const headings = [
      isRoll ? "Roll" : "Move",
      isRoll ? "Chance" : `${analysis?.chances ? "Chance" : "Score"} for ${position.seats[position.viewpoint]}`,
      ...(hasBook ? ["Book"] : []),
    ];
    refill(this.#rows, rows.length > 0 && table(headings, rows));
    this.#annotate();
  }

  /** Each spot that can be picked next shows the best score that it leads to. */
  #annotate() {
    if (!this.#subject) return;
    const { position, analysis } = this.#subject;
    const { picks, board } = this.table;
    const pathOf = (/** @type {string | undefined} */ name) =>
      position.moves.find(({ move }) => move === name)?.path ?? [];
    /** @type {Map<number, import("../board/board.js").Note>} */
    const notes = new Map();
    const stacks = position.scene && lookOf(position.scene).stacks;
    for (const scored of analysis?.moves ?? []) {
      const path = pathOf(scored.move);
      const follows = picks.every((spot, index) => path[index] === spot);
      // Checkers can be moved in any order, so each one that a play moves is a way to begin it.
      const spots = stacks
        ? path.filter((spot, index) => picks.length === 0 && index % 2 === 0 && spot !== path[index - 1])
        : follows
          ? path.slice(picks.length, picks.length + 1)
          : [];
      const isBest = scored.score === analysis?.moves[0].score && scored.outcome === analysis.moves[0].outcome;
      const kind = `${scored.exact ? "exact" : ""} ${isBest ? "best" : ""}`;
      for (const spot of spots)
        if (analysis && !notes.has(spot) && scored.score !== null)
          notes.set(spot, { spot, text: (scored.exact ? "= " : "") + scoreText(scored, analysis), kind });
    }
    const path = picks.length > 0 ? [] : pathOf(this.#pointed || analysis?.move);
    board.annotate([...notes.values()], path.length > 1 || this.#pointed ? path : []);

    const lead = position.payoffs
      ? Math.sign(position.payoffs[0])
      : analysis?.lead && (position.viewpoint === 0 ? analysis.lead : -analysis.lead);
    if (!prefer().engine || position.seats.length !== 2) this.table.showLead(null);
    else this.table.showLead(lead ?? this.table.lead ?? 0);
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
  const words = [
    exact && "exact",
    !exact && outcome && "proven",
    exact && outcome,
    outcome !== "draw" && plies && `in ${plies}`,
  ].filter(Boolean);
  return words.length > 0 && html("small", { class: "tag" }, words.join(" "));
}

/**
 * @param {import("../types.js").BookMove} known
 * @param {string | null | undefined} origin
 */
function bookText({ games, score, name }, origin) {
  const value = score !== null && (origin === "records" ? percent(score) : signed(score, origin === "solver" ? 0 : 2));
  return [games !== null && `${count(games)} games`, value, name].filter(Boolean).join(" · ");
}
