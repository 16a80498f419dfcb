/** Each player's mistakes in some reviewed games, worst first, and the controls that start a review. */

/** @import { Choice } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import { button, html, refill, select, setValue } from "../dom.js";
import { prefer } from "../memory.js";
import { choicesOf, needsReview, reviewer, reviews } from "../store/reviews.js";
import { count, plural } from "../words.js";
import { gameName } from "./games.js";

/** @typedef {{ name: string, unit: string, decimals: number, moves: { entry: Entry, choice: Choice }[] }} Player */

/** The choices of seconds for each move. */
const TIMES = Object.entries({ 0.05: "Quick", 0.25: "Normal", 1.5: "Thorough" });
/** So many of a player's mistakes, and so many players, are shown before the user asks for more. */
const FIRST = 6;

/**
 * The players of some games with their reviewed moves, those with the most first. Losses in different units stay apart.
 * @param {Entry[]} entries
 */
function playersOf(entries) {
  /** @type {Map<string, Player>} */
  const players = new Map();
  for (const entry of entries) {
    const review = reviews.peek(entry.id);
    const choices = choicesOf(entry);
    review?.players.forEach((side, seat) => {
      const own = entry.players[seat];
      const isDistinct = own && own !== "?" && entry.players.filter((other) => other === own).length === 1;
      const name = isDistinct ? own : side.name;
      const key = `${name}\n${review.loss_unit}`;
      const player = players.get(key) ?? { name, unit: review.loss_unit, decimals: review.decimals, moves: [] };
      player.moves.push(...choices.filter((choice) => choice.seat === seat).map((choice) => ({ entry, choice })));
      players.set(key, player);
    });
  }
  const all = [...players.values()];
  return entries.length > 1 ? all.sort((a, b) => b.moves.length - a.moves.length) : all;
}

export class Mistakes {
  element = html("div.mistakes");
  /** How many are shown, where the user has asked for more. @type {Map<string, number>} */
  #shown = new Map();

  /** @param {(entry: Entry, choice: Choice) => void} open */
  constructor(open) {
    this.open = open;
  }

  /** @param {Entry[]} entries */
  show(entries) {
    /** @type {<T>(key: string, items: T[], draw: (item: T) => HTMLElement) => [HTMLElement[], HTMLElement | false]} */
    const some = (key, items, draw) => {
      const shown = this.#shown.get(key) ?? FIRST;
      const more = () => {
        this.#shown.set(key, 4 * shown);
        this.show(entries);
      };
      const label = `${count(items.length - shown)} more`;
      return [items.slice(0, shown).map(draw), items.length > shown && button(label, more, { class: "link" })];
    };
    const section = (/** @type {Player} */ { name, unit, decimals, moves }) => {
      const losses = moves.filter(({ choice }) => choice.judgement || choice.shown_loss > 0);
      losses.sort((a, b) => b.choice.shown_loss - a.choice.shown_loss || b.choice.lost - a.choice.lost);
      const judged = losses.filter(({ choice }) => choice.judgement);
      const blunders = judged.filter(({ choice }) => choice.judgement === "blunder").length;
      const lost = moves.reduce((sum, { choice }) => sum + choice.shown_loss, 0).toFixed(decimals);
      const best = moves.filter(({ choice }) => choice.move === choice.best).length;
      const errors = `${plural(judged.length - blunders, "mistake")}, ${plural(blunders, "blunder")}`;
      const totals = `${plural(moves.length, "choice")}, ${count(best)} best, ${errors}. Lost ${lost} in ${unit}.`;
      const item = (/** @type {Player["moves"][number]} */ { entry, choice }) => {
        const { number_label, label, best_label, judgement, shown_loss } = choice;
        const move = html("b", { class: judgement }, `${number_label.replace(/\d$/, "$&.")} ${label}`);
        const parts = [
          move,
          html("span.quiet", `better ${best_label}`),
          html("span.loss", `−${shown_loss.toFixed(decimals)}`),
        ];
        if (entries.length > 1) parts.push(html("small.quiet", gameName(entry)));
        const attributes = {
          type: "button",
          "data-key": `${entry.id} ${choice.ply}`,
          onclick: () => this.open(entry, choice),
        };
        return html("li", html("button.plain", attributes, parts));
      };
      // A player who made no mistake still has a worst move.
      const [items, more] = some(`${name}\n${unit}`, judged.length > 0 ? judged : losses.slice(0, 1), item);
      return html("section", html("h3", name), html("p.quiet", totals), html("ol", items), more);
    };
    refill(this.element, ...some("", playersOf(entries), section));
  }
}

export class ReviewControls {
  #start = button("", () => this.start(), { class: "primary" });
  #time = select(TIMES, "", { "aria-label": "Time for each move", onchange: () => this.#chooseTime() });
  #progress = html("progress", { max: 1, "aria-label": "Reviewed" });
  #place = html("span.quiet");
  #retry = button("Try again", () => reviewer.resume());
  #busy = html(
    "div.buttons.reviewing",
    this.#progress,
    this.#place,
    this.#retry,
    button("Stop", () => reviewer.stop()),
  );
  #problem = html("p.problem", { role: "alert" });
  element = html(
    "div.stack.tight",
    html("div.buttons.review-start", this.#start, this.#time),
    this.#busy,
    this.#problem,
  );
  /** @type {Entry[]} */
  #entries = [];

  /** @param {() => void} start */
  constructor(start) {
    this.start = start;
    reviewer.watch(() => this.#showProgress());
  }

  /**
   * @param {string} label
   * @param {Entry[]} entries The games that the button is for.
   */
  show(label, entries) {
    this.#entries = entries;
    this.#start.textContent = label;
    this.#start.disabled = !entries.some((entry) => needsReview(entry, prefer().reviewSeconds));
    setValue(this.#time, String(prefer().reviewSeconds));
    this.#showProgress();
  }

  #chooseTime() {
    prefer({ reviewSeconds: Number(this.#time.value) });
    this.show(this.#start.textContent ?? "", this.#entries);
  }

  #showProgress() {
    const { left, total, share, isRunning } = reviewer.progress;
    [this.#busy.hidden, this.#retry.hidden, this.#progress.value] = [left === 0, isRunning, share];
    this.#place.textContent = total > 1 ? `Game ${count(total - left + 1)} of ${count(total)}` : "";
    this.#problem.textContent = reviewer.problem;
  }
}
