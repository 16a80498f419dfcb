/** The searches that Learn offers, and running one of them. */

/** @import { Position, PositionRequest, TracedSearch } from "../types.js" */
/** @import { Lesson } from "./lesson.js" */

import * as api from "../api.js";
import { count, plural } from "../words.js";
import { DepthLesson } from "./depth.js";
import { Numbers } from "./numbers.js";
import { SimulationLesson } from "./simulations.js";

const TUNED = "alphabeta:quiesce=no,reduce=no,hash=0";
/** A typed tree is searched to its leaves. */
const WHOLE_TREE = 127;

/**
 * Each has the `rival` that it is usually set beside.
 * @type {Record<string, { title: string, spec: string, rival: string, prunes?: boolean, takesChance?: boolean }>}
 */
export const SEARCHES = {
  minimax: { title: "Minimax", spec: "minimax:", rival: "alphabeta" },
  alphabeta: { title: "Alpha-beta", spec: "alphabeta:plain=yes", rival: "minimax", prunes: true },
  unordered: { title: "Tuned, ordering off", spec: `${TUNED},order=no`, rival: "ordered", prunes: true },
  ordered: { title: "Tuned, ordering on", spec: `${TUNED},order=yes`, rival: "unordered", prunes: true },
  expectimax: { title: "Expectiminimax", spec: "expectimax:prune=none", rival: "none", takesChance: true },
  star1: {
    title: "Star1",
    spec: "expectimax:prune=star1",
    rival: "expectimax",
    prunes: true,
    takesChance: true,
  },
  star2: {
    title: "Star2",
    spec: "expectimax:prune=star2",
    rival: "expectimax",
    prunes: true,
    takesChance: true,
  },
  mcts: { title: "Monte Carlo tree search", spec: "mcts:solver=no", rival: "none", takesChance: true },
};

/**
 * @typedef {object} Subject What is searched.
 * @property {PositionRequest} request
 * @property {Position} position
 * @property {boolean} isTyped
 * @property {boolean} isWrapped Whether a typed tree begins with chance, and so has been given a choice above it.
 * @typedef {{ title: string, lesson: Lesson, summary: string, choice: string, nodes?: number, value?: string }} Run
 */

/**
 * Why a search cannot run in a position, if it cannot.
 * @param {string} name
 * @param {Position} position
 */
export function objection(name, { has_chance, seats }) {
  const { title, takesChance, prunes } = SEARCHES[name];
  if (has_chance && !takesChance) return `${title} has no way to value a chance node, and this position leads to some.`;
  return seats.length > 2 && (prunes || !takesChance)
    ? `${title} needs two players, of whom one loses what the other gains.`
    : "";
}

/**
 * @param {string} name
 * @param {Subject} subject
 * @param {{ depth: string, sims: string }} limits
 * @param {AbortSignal} signal
 * @returns {Promise<Run>}
 */
export async function runSearch(name, { request, position, isTyped, isWrapped }, { depth, sims }, signal) {
  const { title, spec, prunes = false } = SEARCHES[name];
  const limit = name === "mcts" ? `sims=${sims}` : `depth=${isTyped ? WHOLE_TREE : depth}`;
  /** @type {TracedSearch} */
  const found = await api.call("lesson", { ...request, player: `${spec},${limit}` }, signal);
  const numbers = new Numbers(isTyped ? undefined : position.has_chance ? 3 : 2);
  const choice = found.trace.children.find(({ move }) => move === found.move)?.label ?? found.move;
  if (found.trace.simulations) {
    const lesson = new SimulationLesson(found.trace, isTyped ? [] : position.seats, choice, Number(sims), numbers);
    return { title, lesson, choice, summary: lesson.summary };
  }
  const trace = isWrapped ? { ...found.trace.children[0], move: null, label: null } : found.trace;
  const nodes = found.nodes - Number(isWrapped);
  const lesson = new DepthLesson(
    trace,
    { prunes, probes: name === "star2", isDuel: position.seats.length === 2 },
    numbers,
  );
  const remarks = [
    `${plural(nodes, "node")} visited${lesson.summary}`,
    found.last_depth_nodes < found.nodes &&
      `It deepens from depth 1, and the tree is that of its last depth, which took ${count(found.last_depth_nodes)}.`,
    !isTyped && found.depth < Number(depth) && `It stopped at depth ${found.depth}, where the result was certain.`,
  ];
  const summary = remarks.filter(Boolean).join(" ");
  return { title, lesson, summary, nodes, choice: isWrapped ? "" : choice, value: numbers.long(trace.value) };
}

/**
 * What one search saved against the other, and whether they agree.
 * @param {Run} first
 * @param {Run} second
 */
export function comparison(first, second) {
  const [fewer, more] = [first, second].sort((a, b) => (a.nodes ?? 0) - (b.nodes ?? 0));
  const own = (/** @type {Run} */ { title, choice, value }) =>
    `${title} ${choice ? `plays ${choice}` : "finds"}${choice && value ? ", worth" : ""}${value ? ` ${value}` : ""}.`;
  const isSame = first.choice === second.choice && first.value === second.value;
  const both = first.choice
    ? `Both play ${first.choice}${first.value ? `, worth ${first.value}` : ""}.`
    : `Both find ${first.value}.`;
  const results = isSame ? both : `${own(first)} ${own(second)}`;
  if (fewer.nodes === undefined || more.nodes === undefined) return results;
  if (fewer.nodes === more.nodes)
    return `Both visit ${plural(more.nodes, "node")}, so nothing is saved here. ${results}`;
  const saved = more.nodes - fewer.nodes;
  const share = Math.floor((1000 * saved) / more.nodes) / 10;
  return `${fewer.title} visits ${plural(fewer.nodes, "node")} and ${more.title} ${count(more.nodes)}, which saves ${count(saved)}, or ${share}%. ${results}`;
}
