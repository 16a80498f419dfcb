/** A game's moves, a row for each round, and the buttons that step through them. */

/** @import { Played } from "../types.js" */

import { button, html, refill, scrollWithin } from "../dom.js";

export class MoveList {
  element = html("ol.moves", { "aria-label": "Moves" });

  /** @param {(ply: number) => void} go */
  constructor(go) {
    this.go = go;
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /**
   * @param {Played[]} played
   * @param {number} seats
   * @param {number} ply The number of moves before the position that is shown.
   */
  show(played, seats, ply) {
    /** @type {HTMLElement[][][]} */
    const rounds = [];
    played.forEach(({ label, seat, roll }, index) => {
      if (index === 0 || seat < played[index - 1].seat) rounds.push(Array.from({ length: seats }, () => []));
      const attributes = {
        class: `plain ${roll ? "roll" : ""}`,
        "data-key": index,
        "aria-current": index + 1 === ply && "step",
        tabindex: -1,
      };
      rounds[rounds.length - 1][seat].push(button(label, () => this.go(index + 1), attributes));
    });
    this.element.style.setProperty("--seats", String(seats));
    const cells = (/** @type {HTMLElement[][]} */ round) => round.map((turn) => html("span", turn));
    const items = rounds.map((round) => html("li", cells(round)));
    refill(this.element, items);
    this.#reveal();
  }

  #reveal() {
    scrollWithin(this.element, this.element.querySelector("[aria-current]"));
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
