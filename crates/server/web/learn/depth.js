/** The steps of a depth-first search, read off its trace: down to a node, a cut, and back up with a value. */

/** @import { Trace } from "../types.js" */
/** @import { Drawn, Lesson } from "./lesson.js" */
/** @import { Numbers } from "./numbers.js" */

import { plural } from "../words.js";
import { fitsWhole } from "./lesson.js";

/**
 * @typedef {{ trace: Trace, parent?: Node, children: Node[], entered: number, left: number }} Node
 * @typedef {{ node: Node, phase: number }} Event
 */

const [DOWN, VALUE, CUT, UP] = [0, 1, 2, 3];

/** @type {Record<string, string[]>} */
const CHOOSERS = {
  max: ["Max", "will take the largest value below"],
  min: ["Min", "will take the smallest value below"],
  other: ["Another player", "will take what is best for itself, which need not be what is worst for Max"],
  chance: ["Chance", "will average the values below by their odds"],
};

/** @type {Record<string, string>} */
const LEAVES = {
  end: "The game ends here, and is worth",
  horizon: "The depth has run out, so the evaluation guesses",
  repetition: "This position has occurred before, which counts as a draw:",
  estimate: "The value seems so far outside the window that no move is searched:",
  table: "The table already knows enough about this position:",
};

/** @implements {Lesson} */
export class DepthLesson {
  phases = ["Down", "Value", "Cut", "Back up"];
  /** @type {Event[]} */
  #events = [];

  /**
   * @param {Trace} trace
   * @param {{ prunes: boolean, probes: boolean, isDuel: boolean }} search With more than two players it is max-n.
   * @param {Numbers} numbers
   */
  constructor(trace, search, numbers) {
    this.numbers = numbers;
    this.search = search;
    this.root = this.#walk(trace);
    this.length = this.#events.length;
    this.isWhole = fitsWhole(trace, numbers.decimals === undefined);
    const nodes = this.#events.filter(({ phase }) => phase <= VALUE).map(({ node }) => node);
    const cuts = this.#events.filter(({ node, phase }) => phase === CUT && !this.#isProbe(node));
    const cut = cuts.flatMap(({ node }) => node.children.filter(isCut)).length;
    const isCutShort = nodes.some(({ trace }) => trace.omitted);
    /** It follows the count of the nodes. */
    this.summary = isCutShort
      ? `, of which the first ${plural(levels(trace), "level")} can be stepped through.`
      : `, ${plural(cut, "branch", "branches")} cut.`;
    if (!this.search.isDuel)
      this.summary += " With more than two players the search is max-n, and the numbers are Max's own.";
  }

  /** Star2 first comes to each roll only to try one move after it. */
  #isProbe(/** @type {Node} */ node) {
    const { trace, parent, children } = node;
    const isFirst =
      parent?.trace.kind === "chance" && parent.children.find((other) => other.trace.move === trace.move) === node;
    const isUnsettled = new Set(trace.ranges?.at(-1)).size > 1;
    return this.search.probes && isFirst && isUnsettled && children.filter((child) => !isCut(child)).length === 1;
  }

  /**
   * @param {Trace} trace
   * @param {Node} [parent]
   */
  #walk(trace, parent) {
    /** @type {Node} */
    const node = { trace, parent, children: [], entered: this.#events.length, left: this.#events.length };
    const isLeaf = trace.children.length === 0;
    if (!isCut(node)) this.#events.push({ node, phase: isLeaf ? VALUE : DOWN });
    node.children = trace.children.map((child) => this.#walk(child, node));
    if (isLeaf || isCut(node)) return node;
    if (node.children.some(isCut)) this.#events.push({ node, phase: CUT });
    node.left = this.#events.push({ node, phase: UP }) - 1;
    return node;
  }

  /** @param {number} step */
  at(step) {
    const [{ node: current, phase }, { numbers }] = [this.#events[step], this];
    /** @type {Node[]} */
    const path = [];
    for (let node = /** @type {Node | undefined} */ (current); node; node = node.parent) path.unshift(node);
    /** @type {(node: Node) => Drawn} */
    const draw = (node) => {
      const { trace, parent } = node;
      const state = step < node.entered ? "waiting" : isCut(node) ? "cut" : step < node.left ? "open" : "done";
      const range = rangeAt(node, step);
      const known = range ? numbers.bounds(range) : "";
      const isOpen = this.isWhole || path.includes(node);
      const window = this.search.prunes && isOpen && node.children.length > 0 && trace.window;
      const windows = window ? [`αβ ${numbers.interval(window)}`] : [];
      const ranges = (trace.ranges ?? []).map((ends) => numbers.bounds(ends));
      const isExact = state === "done" && (!range || range[0] === range[1] || node.children.length === 0);
      // An interval does not fit inside a node, so it is written under it.
      const isInterval = known.startsWith("[") && !isExact;
      const isValued = isExact || state === "cut" || (isInterval && state === "done");
      return {
        move: trace.label ?? "",
        odds: numbers.odds(trace.probability),
        kind: trace.unvisited ?? trace.kind,
        room: [
          numbers.short(trace.value),
          ...windows,
          ...ranges.map((text) => (text.startsWith("[") ? `in ${text}` : text)),
        ],
        state,
        value: isValued ? numbers.short(trace.value) : isInterval ? "" : known,
        notes: [...(isInterval ? [`in ${known}`] : []), ...(state === "waiting" ? [] : windows)],
        isBest: Boolean(parent && !isCut(node) && step >= parent.left && bestChild(parent) === node),
        isCurrent: node === current,
        isOnPath: path.includes(node),
        isFolded: !isOpen && node.children.length > 0,
        step: node.entered,
        children: isOpen ? node.children.map(draw) : [],
      };
    };
    const moves = path.slice(1).map((node) => node.trace.move ?? "");
    return { root: draw(this.root), moves, phase, text: this.#explain(current, phase, step) };
  }

  /**
   * @param {Node} node
   * @param {number} phase
   * @param {number} step
   */
  #explain(node, phase, step) {
    const [{ trace, parent, children }, { numbers }] = [node, this];
    const chooser = trace.kind === "min" && !this.search.isDuel ? "other" : trace.kind;
    const [who, aim] = CHOOSERS[chooser] ?? CHOOSERS.chance;
    if (phase === DOWN) {
      return `${parent ? `After ${trace.label}, ` : "At the root, "}${who} ${aim}. ${this.search.prunes ? explainWindow(trace, numbers) : ""}`;
    }
    const range = rangeAt(node, step);
    if (phase === CUT && range && this.#isProbe(node)) {
      return `This was a probe. Star2 first tries one move after each roll, which here shows that the value is ${numbers.words(range)}. It comes back for the other moves only if such bounds do not settle the average.`;
    }
    if (phase === CUT) {
      const cut = children.filter(isCut).map((child) => child.trace.label);
      const window =
        trace.window && this.search.prunes && ` With the window ${numbers.interval(trace.window)}, nothing`;
      const names = cut.length > 6 ? plural(cut.length, "move") : cut.join(", ");
      return `${range && numbers.bounds(range) ? `The value here is already known to be ${numbers.words(range)}.` : ""}${window || " Nothing"} that is left here could change the choice above, so the search cuts ${names}.`;
    }
    const above = parent && rangeAt(parent, step);
    const news =
      above && numbers.bounds(above) && step + 1 < parent.left ? ` The node above is now ${numbers.words(above)}.` : "";
    if (trace.omitted && phase === VALUE)
      return `After ${trace.label} come ${plural(trace.omitted, "node")} that are too many to draw. They give ${numbers.long(trace.value)}.`;
    if (phase === VALUE)
      return `${parent ? `After ${trace.label}: ` : ""}${LEAVES[trace.kind] ?? "The value is"} ${numbers.long(trace.value)}.${news}`;
    const isBound = range && range[0] !== range[1];
    const best = bestChild(node)?.trace.label;
    const sum = trace.kind === "chance" && !isBound && this.#sum(node);
    if (sum)
      return `${parent ? "Chance passes up" : "The search is over. The tree is worth"} ${sum} = ${numbers.short(trace.value)}.${news}`;
    if (!parent)
      return `The search is over. ${who} ${best ? `plays ${best}, which is worth` : "expects"} ${numbers.long(trace.value)}.`;
    return `${who} passes ${numbers.long(trace.value)} up${isBound ? `. That is only a bound: the true value is ${numbers.words(range)}` : best ? `, by ${best}` : ""}.${news}`;
  }

  /** A chance node's average, written out. Where a roll was searched twice, the second value counts. */
  #sum(/** @type {Node} */ { children }) {
    const last = [...new Map(children.map(({ trace }) => [trace.move, trace])).values()];
    const term = (/** @type {Trace} */ { probability, value }) =>
      `${this.numbers.odds(probability)} × ${this.numbers.short(value).replace(/^−.*/, "($&)")}`;
    return !children.some(isCut) && last.map(term).join(" + ");
  }
}

/** @type {(trace: Trace) => number} */
const levels = ({ children }) => children.reduce((most, child) => Math.max(most, 1 + levels(child)), 0);

/** @param {Node} node */
function isCut({ trace }) {
  return trace.kind === "cut";
}

/**
 * @param {Node} node
 * @param {number} step
 */
function rangeAt({ trace, children }, step) {
  const answered = children.filter((child) => !isCut(child) && child.left <= step).length;
  return answered > 0 ? trace.ranges?.[answered - 1] : undefined;
}

/** @param {Node} node */
function bestChild({ trace, children }) {
  const equal = trace.kind === "chance" ? [] : children.filter((child) => child.trace.value === trace.value);
  // A bound may equal the value of the move that is really best.
  return equal.find(({ trace: { ranges } }) => new Set(ranges?.at(-1)).size <= 1) ?? equal[0];
}

/**
 * @param {Trace} trace
 * @param {Numbers} numbers
 */
function explainWindow({ window }, numbers) {
  if (!window) return "";
  const [alpha, beta] = window;
  if (alpha === beta)
    return `The window ${numbers.interval(window)} is a null one: it asks only which side of ${numbers.long(alpha)} the value is on.`;
  const sure = [
    alpha !== "-inf" && `a value of ${numbers.long(alpha)} or less is no use to Max`,
    beta !== "+inf" && `one of ${numbers.long(beta)} or more is no use to Min`,
  ].filter(Boolean);
  return sure.length > 0
    ? `Its window is ${numbers.interval(window)}: ${sure.join(", and ").replace(/^one/, "a value")}.`
    : "Its window is still wide open.";
}
