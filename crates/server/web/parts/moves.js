/** A game's moves, a row for each round, and the buttons that step through them. */

/** @import { Played } from "../types.js" */

import { button, html, refill } from "../dom.js";

/** @type {Record<string, string>} */
const SIGNS = { mistake: "?", blunder: "??" };

export class MoveList {
  element = html("ol.moves", { "aria-label": "Moves" });

  /** @param {(ply: number) => void} go */
  constructor(go) {
    this.go = go;
  }

  /**
   * @param {Played[]} played
   * @param {number} seats
   * @param {number} ply The number of moves before the position that is shown.
   * @param {(ply: number) => string | null | undefined} kindOf `mistake`, `blunder` or `side`.
   */
  show(played, seats, ply, kindOf = () => null) {
    /** @type {HTMLElement[][][]} */
    const rounds = [];
    played.forEach(({ label, seat, roll }, index) => {
      if (index === 0 || seat < played[index - 1].seat) rounds.push(Array.from({ length: seats }, () => []));
      const kind = kindOf(index + 1) ?? "";
      const attributes = {
        class: `plain ${roll ? "roll" : kind}`,
        "data-key": index,
        "aria-current": index + 1 === ply && "step",
        tabindex: -1,
      };
      rounds[rounds.length - 1][seat].push(button(label + (SIGNS[kind] ?? ""), () => this.go(index + 1), attributes));
    });
    this.element.style.setProperty("--seats", String(seats));
    const cells = (/** @type {HTMLElement[][]} */ round) => round.map((turn) => html("span", turn));
    const items = rounds.map((round) => html("li", cells(round)));
    refill(this.element, items);
    const current = this.element.querySelector("[aria-current]");
    const top = current instanceof HTMLElement ? current.offsetTop : 0;
    this.element.scrollTop = top - this.element.clientHeight / 2;
  }
}

/**
 * Buttons and keys for the first, previous, next and last of some steps.
 * @param {(offset: number) => void} move Goes that many steps forward, or as far as there are steps.
 */
export function stepper(move) {
  /** @type {[string, string, string, () => void][]} */
  const steps = [
    ["Home", "First", "«", () => move(-Infinity)],
    ["ArrowLeft", "Back", "‹", () => move(-1)],
    ["ArrowRight", "Forward", "›", () => move(1)],
    ["End", "Last", "»", () => move(Infinity)],
  ];
  const buttons = steps.map(([, name, sign, action]) => button(sign, action, { "aria-label": name, title: name }));
  return {
    element: html("div.stepper", buttons),
    keys: Object.fromEntries(steps.map(([key, , , action]) => [key, action])),
  };
}
