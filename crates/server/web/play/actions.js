/** Play's buttons. Each keeps its place throughout a game, so that a second click never lands on another. */

/** @import { Position } from "../types.js" */
/** @import { Game } from "./game.js" */

import { button, html } from "../dom.js";
import { analysisLink } from "../memory.js";
import { playerTitle } from "../words.js";

export class Actions {
  /** @param {Record<string, () => unknown>} actions What a button does, by the label that it has at the time. */
  constructor(actions) {
    const action = (/** @type {string} */ label, key = "") => {
      const control = button(label, () => actions[control.textContent ?? ""](), { title: key || null });
      return control;
    };
    /** It rolls, pauses, resumes or tries again. */
    this.main = action("Pause", "Space");
    this.others = {
      hint: action("Hint"),
      undo: action("Undo", "U"),
      redo: action("Redo", "R"),
      resign: action("Resign"),
      flip: action("Flip", "F"),
      analyse: html("a.button", "Analyse"),
      again: action("Play again"),
    };
    this.element = html("div.actions", this.main, Object.values(this.others));
  }

  /**
   * @param {Game} game
   * @param {Position | undefined} now The position after the last move, once the server has given it.
   * @param {{ isAsked: boolean, isStalled: boolean, isHalfMade: boolean }} turn Whether a person may move or roll,
   *   whether the server has failed, and whether a part of a move has been made.
   */
  show(game, now, { isAsked, isStalled, isHalfMade }) {
    const [{ main }, { hint, undo, redo, resign, analyse, again }] = [this, this.others];
    const { id, terms, moves, ending, isPaused, undone } = game.state;
    const [isOver, hasPeople] = [Boolean(now?.over || ending), game.people.length > 0];
    const rolls = hasPeople && now?.has_chance;
    const label = isStalled ? "Try again" : isPaused ? "Resume" : rolls ? "Roll" : "Pause";
    if (main.textContent !== label) main.textContent = label;
    main.disabled = label === "Roll" ? !isAsked || now?.to_move !== null : isOver && !isStalled;
    main.classList.toggle("primary", label !== "Pause" && !main.disabled);
    hint.textContent = hasPeople ? "Hint" : "Step";
    hint.disabled = hasPeople ? !isAsked || now?.to_move === null : !isPaused || isOver;
    undo.disabled = !now || (game.undoPoint(now) < 0 && !isHalfMade);
    redo.disabled = undone.length === 0;
    resign.disabled = !now || isOver || !hasPeople;
    again.disabled = !isOver;
    again.classList.toggle("primary", isOver);
    const record = { game: terms.game, start: terms.position, moves, players: terms.seats.map(playerTitle) };
    analyse.href = analysisLink({ ...record, payoffs: game.payoffs }, { id });
  }
}
