/** The steps of a depth-first search, read off its trace: down to a node, a cut, and back up with a value. */

/** @import { Trace, TraceScore } from "../types.js" */
/** @import { Drawn, Lesson } from "./lesson.js" */

import { plural } from "../words.js";
import { MOST_LEAVES, leaves } from "./lesson.js";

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
  table: "The table already knows enough about this position:",
};

/** @param {TraceScore | undefined} score */
function short(score) {
  const text =
    typeof score === "number" ? String(Number(score.toFixed(Math.abs(score) >= 100 ? 0 : 2))) : (score ?? "");
  return text
    .replace("+inf", "∞")
    .replace("inf", "∞")
    .replace("-", "−")
    .replace(/^(win|loss).*/, "$1");
}

const long = (/** @type {TraceScore | undefined} */ score) =>
  /^(win|loss)/.test(String(score)) ? `a ${score}` : short(score);

const interval = (/** @type {TraceScore[]} */ ends) => `[${ends.map(short).join(", ")}]`;

/** What is known of a value, as briefly as it can be put. */
function bounds(/** @type {TraceScore[]} */ [low, high]) {
  if (low === high) return short(low);
  if (high === "+inf") return low === "-inf" ? "" : `≥${short(low)}`;
  return low === "-inf" ? `≤${short(high)}` : interval([low, high]);
}

/** @implements {Lesson} */
export class DepthLesson {
  phases = ["Down", "Value", "Cut", "Back up"];
  /** @type {Event[]} */
  #events = [];

  /**
   * @param {Trace} trace
   * @param {{ prunes: boolean, probes: boolean, isDuel: boolean }} search With more than two players it is max-n.
   */
  constructor(trace, search) {
    this.search = search;
    this.root = this.#walk(trace);
    this.length = this.#events.length;
    this.isWhole = leaves(trace) <= MOST_LEAVES;
    const nodes = this.#events.filter(({ phase }) => phase <= VALUE).map(({ node }) => node);
    const cuts = this.#events.filter(({ node, phase }) => phase === CUT && !this.#isProbe(node));
    const cut = cuts.flatMap(({ node }) => node.children.filter(isCut)).length;
    this.summary = `${plural(nodes.length, "node")} visited, ${plural(cut, "branch", "branches")} cut`;
    if (!this.search.isDuel)
      this.summary += `. With more than two players the search is max-n, and the numbers are Max's own`;
    const omitted = nodes.reduce((sum, { trace }) => sum + (trace.omitted ?? 0), 0);
    if (omitted > 0) this.summary += `; ${plural(omitted, "more node")} did not fit in the trace`;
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
    if (isLeaf) return node;
    node.children = trace.children.map((child) => this.#walk(child, node));
    if (node.children.some(isCut)) this.#events.push({ node, phase: CUT });
    node.left = this.#events.push({ node, phase: UP }) - 1;
    return node;
  }

  /** @param {number} step */
  at(step) {
    const { node: current, phase } = this.#events[step];
    /** @type {Node[]} */
    const path = [];
    for (let node = /** @type {Node | undefined} */ (current); node; node = node.parent) path.unshift(node);
    /** @type {(node: Node) => Drawn} */
    const draw = (node) => {
      const { trace, parent } = node;
      const state = step < node.entered ? "waiting" : isCut(node) ? "cut" : step < node.left ? "open" : "done";
      const range = rangeAt(node, step);
      const known = range ? bounds(range) : "";
      const isOpen = this.isWhole || path.includes(node);
      const window = this.search.prunes && isOpen && state !== "waiting" && node.children.length > 0 && trace.window;
      const isExact = state === "done" && (!range || range[0] === range[1] || node.children.length === 0);
      // An interval does not fit inside a node, so it is written under it.
      const isInterval = known.startsWith("[") && !isExact;
      const isValued = isExact || (isInterval && state === "done");
      return {
        move: trace.move ?? "",
        kind: trace.kind,
        state,
        value: isValued ? short(trace.value) : isInterval ? "" : known,
        notes: [...(isInterval ? [`in ${known}`] : []), ...(window ? [`αβ ${interval(window)}`] : [])],
        isBest: Boolean(parent && step >= parent.left && bestChild(parent) === node),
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
    const { trace, parent, children } = node;
    const chooser = trace.kind === "min" && !this.search.isDuel ? "other" : trace.kind;
    const [who, aim] = CHOOSERS[chooser] ?? CHOOSERS.chance;
    if (phase === DOWN) {
      return `${parent ? `After ${trace.move}, ` : "At the root, "}${who} ${aim}. ${this.search.prunes ? explainWindow(trace) : ""}`;
    }
    const range = rangeAt(node, step);
    if (phase === CUT && range && this.#isProbe(node)) {
      return `This was a probe. Star2 first tries one move after each roll, which here shows that the value is ${words(range)}. It comes back for the other moves only if such bounds do not settle the average.`;
    }
    if (phase === CUT) {
      const cut = children.filter(isCut).map((child) => child.trace.move);
      const window = trace.window && this.search.prunes && ` With the window ${interval(trace.window)}, nothing`;
      const names = cut.length > 6 ? plural(cut.length, "move") : cut.join(", ");
      return `${range && bounds(range) ? `The value here is already known to be ${words(range)}.` : ""}${window || " Nothing"} that is left here could change the choice above, so the search cuts ${names}.`;
    }
    const above = parent && rangeAt(parent, step);
    const news = above && bounds(above) && step + 1 < parent.left ? ` The node above is now ${words(above)}.` : "";
    if (trace.omitted && phase === VALUE)
      return `After ${trace.move} come ${plural(trace.omitted, "node")} that did not fit in the trace. They give ${long(trace.value)}.`;
    if (phase === VALUE)
      return `${parent ? `After ${trace.move}: ` : ""}${LEAVES[trace.kind] ?? "The value is"} ${long(trace.value)}.${news}`;
    const isBound = range && range[0] !== range[1];
    const best = bestChild(node)?.trace.move;
    if (!parent)
      return `The search is over. ${who} ${best ? `plays ${best}, which is worth` : "expects"} ${long(trace.value)}.`;
    return `${who} passes ${long(trace.value)} up${isBound ? `. That is only a bound: the true value is ${words(range)}` : best ? `, by ${best}` : ""}.${news}`;
  }
}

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

function words(/** @type {TraceScore[]} */ [low, high]) {
  if (low === high) return long(low);
  if (high === "+inf") return `at least ${long(low)}`;
  return low === "-inf" ? `at most ${long(high)}` : `between ${long(low)} and ${long(high)}`;
}

/** @param {Trace} trace */
function explainWindow({ window }) {
  if (!window) return "";
  const [alpha, beta] = window;
  if (alpha === beta)
    return `The window ${interval(window)} is a null one: it asks only which side of ${long(alpha)} the value is on.`;
  const sure = [
    alpha !== "-inf" && `a value of ${long(alpha)} or less is no use to Max`,
    beta !== "+inf" && `one of ${long(beta)} or more is no use to Min`,
  ].filter(Boolean);
  return sure.length > 0
    ? `Its window is ${interval(window)}: ${sure.join(", and ").replace(/^one/, "a value")}.`
    : "Its window is still wide open.";
}
