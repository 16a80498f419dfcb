/** The whole tree of a game, as a book prints it: the moves run on, and each variation is set in under its move. */

/** @import { Choice } from "../types.js" */
/** @import { GameTree, MoveNode } from "../study/tree.js" */

import { html, refill, scrollWithin } from "../dom.js";
import { isJudgement, markOf, sign } from "../study/marks.js";

/** A comment without commands such as `[%clk 0:03:00]`, which the box for comments still shows. */
const prose = (/** @type {string} */ comment) => comment.replace(/\[%[^\]]*\]/g, "").trim();

const comments = (/** @type {string[]} */ texts = []) =>
  texts.map(prose).flatMap((text) => (text ? [html("span.remark", text), " "] : []));

export class Variations {
  element = html("div.moves.variations", { role: "group", "aria-label": "Moves" });
  /** @type {Map<MoveNode, HTMLElement>} */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;
  /** What it was last drawn from. @type {unknown[]} */
  #drawn = [];

  /** @param {(node: MoveNode) => void} go */
  constructor(go) {
    this.go = go;
    new ResizeObserver(() => scrollWithin(this.element, this.#current)).observe(this.element);
  }

  /**
   * Stepping only moves the highlight. The tree is drawn again if any of `versions` is new.
   * @param {GameTree} tree
   * @param {MoveNode} current
   * @param {{ choices: Choice[], decimals: number }} review
   * @param {unknown[]} versions
   */
  show(tree, current, review, versions) {
    if (versions.some((version, index) => version !== this.#drawn[index])) {
      const main = tree.root.end.path;
      const losses = new Map(review.choices.filter((it) => it.judgement).map((it) => [main[it.ply - 1], it]));
      [this.#drawn, this.#buttons] = [versions, new Map()];
      const draw = (/** @type {MoveNode} */ node, /** @type {boolean} */ isResumed) =>
        this.#move(node, isResumed, losses.get(node), review.decimals);
      refill(this.element, comments(tree.root.notes.comments), this.#after(tree.root, true, draw));
    }
    this.#current?.removeAttribute("aria-current");
    this.#current = this.#buttons.get(current);
    this.#current?.setAttribute("aria-current", "step");
    scrollWithin(this.element, this.#current);
  }

  /**
   * The line that follows a node, with its variations.
   * @param {MoveNode} first
   * @param {boolean} isResumed Whether the next move follows something else than a move, and so needs its number.
   * @param {(node: MoveNode, isResumed: boolean) => (HTMLElement | string)[]} draw
   * @returns {(HTMLElement | string)[]}
   */
  #after(first, isResumed, draw) {
    const parts = [];
    const isInterrupted = (/** @type {MoveNode} */ { notes }) => comments(notes.comments).length > 0;
    for (let [node, ...others] = first.children; node; [node, ...others] = node.children) {
      parts.push(...draw(node, isResumed), ...comments(node.notes.after));
      for (const other of others) {
        const rest = this.#after(other, isInterrupted(other), draw);
        parts.push(html("div.variation", draw(other, true), rest, comments(other.notes.after)));
      }
      isResumed = others.length > 0 || isInterrupted(node);
    }
    return parts;
  }

  /**
   * @param {MoveNode} node
   * @param {boolean} isResumed
   * @param {Choice | undefined} choice What a review says against it.
   * @param {number} decimals
   */
  #move(node, isResumed, choice, decimals) {
    const { played, notes, parent } = node;
    const marks = notes.marks ?? [];
    const judged = choice?.judgement && !marks.some(isJudgement) ? [markOf(choice.judgement)] : [];
    const signs = [...judged, ...marks].map((mark) => (isJudgement(mark) ? "" : " ") + sign(mark)).join("");
    const text = (played?.label ?? node.move) + signs;
    const around = (/** @type {HTMLElement} */ move) => [
      ...comments(notes.before),
      move,
      " ",
      ...comments(notes.comments),
    ];
    if (notes.unplayable) return around(html("span.unplayable", { title: "This move cannot be played" }, text));
    const kind = `plain ${played?.roll ? "roll" : (choice?.judgement ?? "")}`;
    const move = html("button", { type: "button", class: kind, tabindex: -1, onclick: () => this.go(node) }, text);
    this.#buttons.set(node, move);
    const isNumbered = played && (isResumed || played.number !== parent?.played?.number);
    const number = isNumbered && html("span.number", `${played.number}${played.reply ? "…" : "."}`);
    const loss = choice && html("small.loss", `−${choice.shown_loss.toFixed(decimals)}`);
    return around(html("span.ply", number, move, loss));
  }
}
