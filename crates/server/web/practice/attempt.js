/** One try at a card: how far it has come, and what is said of it. */

/** @import { Choice, Position, PositionRequest } from "../types.js" */
/** @import { Card } from "./cards.js" */

import * as api from "../api.js";
import { prefer } from "../memory.js";
import { GameTree } from "../study/tree.js";
import { record } from "./schedule.js";

export class Attempt {
  /** Whether the user has made a wrong move, or asked for the answer. */
  isMissed = false;
  /** Whether the move that is asked for is pointed out. */
  isRevealed = false;
  /** @type {{ text: string, kind: "good" | "bad" | "" }} */
  remark = { text: "", kind: "" };

  /** @param {Card} card */
  constructor(card) {
    this.card = card;
    this.moves = card.line.slice(0, card.from);
  }

  /** @returns {PositionRequest} */
  get request() {
    return { game: this.card.entry.game, position: this.card.entry.start, moves: [...this.moves] };
  }

  /** The line's next move, unless it is over. @returns {string | undefined} */
  get expected() {
    return this.card.line[this.moves.length];
  }

  /** Whether the next move is the user's to find. */
  isAsked(/** @type {Position} */ { to_move, moves }) {
    return this.expected !== undefined && to_move === this.card.seat && moves.length > 1;
  }

  /** Makes a move, by default the line's own. At the end of the line, an attempt without a miss counts as right. */
  advance(move = this.expected ?? "") {
    this.moves.push(move);
    this.isRevealed = false;
    if (this.expected === undefined && !this.isMissed) record(this.card.id, true);
  }

  reveal() {
    this.#miss("");
    this.isRevealed = true;
  }

  /**
   * Takes the user's move.
   * @param {string} move
   * @param {Position} position
   * @param {AbortSignal} signal
   */
  async answer(move, position, signal) {
    const { mistake, entry } = this.card;
    const label = position.moves.find((legal) => legal.move === move)?.label ?? move;
    if (move === this.expected)
      return this.#accept(move, mistake ? `${label} is the best move.` : `${label} is right.`);
    if (move === mistake?.move) return this.#miss(`${label} is the move that you played in the game. Try another.`);
    if (mistake) {
      const { judgement, best_label, lost } = await this.#judge(move, signal);
      if (judgement) return this.#miss(`${label} is a ${judgement} too. Try another.`);
      return this.#accept(
        move,
        lost > 0
          ? `${label} is good enough. The best move is ${best_label}.`
          : `${label} is as good as ${mistake.best_label}.`,
      );
    }
    if (!new GameTree(entry).find(this.moves).child(move))
      return this.#miss(`${label} is not in your lines. Try another.`);
    this.remark = { text: `${label} is in your lines too, but this line has another move.`, kind: "" };
  }

  /**
   * What a review makes of a move here.
   * @param {string} move
   * @param {AbortSignal} signal
   * @returns {Promise<Choice>}
   */
  async #judge(move, signal) {
    const request = { ...this.request, moves: [...this.moves, move], opening_plies: this.moves.length };
    let choices = [];
    for await (const line of api.stream("review", { ...request, time: Math.max(0.5, prefer().reviewSeconds) }, signal))
      choices = line.moves;
    return choices[0];
  }

  /** @type {(move: string, text: string) => void} */
  #accept(move, text) {
    this.remark = { text, kind: "good" };
    this.advance(move);
  }

  #miss(/** @type {string} */ text) {
    if (!this.isMissed) record(this.card.id, false);
    [this.isMissed, this.remark] = [true, { text, kind: "bad" }];
  }
}
