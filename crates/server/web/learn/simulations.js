/** The steps of Monte Carlo tree search: four phases for each simulation of its trace. */

/** @import { Simulation, Trace } from "../types.js" */
/** @import { Drawn, Lesson } from "./lesson.js" */
/** @import { Numbers } from "./numbers.js" */

import { count, leaders, plural } from "../words.js";
import { fitsWhole } from "./lesson.js";

/** @typedef {{ trace: Trace, visits: number, wins: number, addedAt: number, isRolled: boolean, children: Node[] }} Node */

const [SELECT, EXPAND, SIMULATE, BACK_UP] = [0, 1, 2, 3];

const tally = (/** @type {Node} */ { wins, visits, isRolled }) =>
  isRolled ? String(visits) : `${Number(wins.toFixed(1))}/${visits}`;

/**
 * The search makes all of a node's children at once, and then counts an untried one as selected. A textbook adds them
 * one at a time, so here a selection ends where the moves that have been tried do.
 * @param {Simulation[]} simulations
 */
function asTextbook(simulations) {
  const tried = new Set();
  return simulations.map((simulation) => {
    const lines = simulation.moves.map((_, index) => simulation.moves.slice(0, index + 1).join());
    const selected = lines.filter((line) => tried.has(line)).length;
    lines.forEach((line) => tried.add(line));
    return { ...simulation, selected };
  });
}

/** @implements {Lesson} */
export class SimulationLesson {
  phases = ["Select", "Expand", "Simulate", "Back up"];

  /**
   * @param {Trace} trace
   * @param {string[]} seats There are none for a typed tree, whose games end in numbers.
   * @param {string} move The one that the search chose.
   * @param {number} total The simulations that it ran, of which a trace has only the first.
   * @param {Numbers} numbers
   */
  constructor(trace, seats, move, total, numbers) {
    const simulations = asTextbook(trace.simulations ?? []);
    this.total = total;
    this.numbers = numbers;
    this.move = move;
    this.trace = trace;
    this.simulations = simulations;
    this.seats = seats;
    this.length = 4 * simulations.length;
    this.isWhole = fitsWhole(trace, numbers.decimals === undefined);
    this.summary = `${plural(total, "simulation")}${total > simulations.length ? `, of which the first ${count(simulations.length)} can be stepped through` : ""}. A node shows wins/visits, for the side that moved into it.`;
  }

  /** The tree as it is at a step, and the path of that step's simulation. */
  #grow(/** @type {number} */ step) {
    /** @type {(trace: Trace, addedAt: number, isRolled: boolean) => Node} */
    const newNode = (trace, addedAt, isRolled) => ({ trace, visits: 0, wins: 0, addedAt, isRolled, children: [] });
    const root = newNode(this.trace, 0, true);
    let path = [root];
    this.simulations.slice(0, Math.floor(step / 4) + 1).forEach(({ moves, wins, selected }, index) => {
      const phase = step - 4 * index;
      path = [root];
      for (const move of moves.slice(0, phase === SELECT ? selected : undefined)) {
        const { trace, children } = path[path.length - 1];
        const below = () => trace.children.find((child) => child.move === move) ?? { move, kind: "max", children: [] };
        const known = children.find((child) => child.trace.move === move);
        path.push(known ?? children[children.push(newNode(below(), 4 * index, trace.kind === "chance")) - 1]);
      }
      if (phase < BACK_UP) return;
      path.forEach((node, level) => ([node.visits, node.wins] = [node.visits + 1, node.wins + (wins[level - 1] ?? 0)]));
    });
    return { root, path };
  }

  /** @param {number} step */
  at(step) {
    const { root, path } = this.#grow(step);
    const phase = step % 4;
    const simulation = this.simulations[Math.floor(step / 4)];
    const current = path[path.length - 1];
    /** @type {(node: Node) => Drawn} */
    const draw = (node) => {
      const [level, isOpen] = [path.indexOf(node), this.isWhole || path.includes(node)];
      const credit =
        phase === BACK_UP && level > 0 && !node.isRolled && `+${Number(simulation.wins[level - 1].toFixed(2))}`;
      return {
        move: node.trace.label ?? node.trace.move ?? "",
        odds: this.numbers.odds(node.trace.probability),
        room: [],
        kind: node.trace.kind,
        state: level >= 0 ? "open" : "done",
        value: tally(node),
        notes: credit ? [credit] : phase === SIMULATE && node === current ? [this.#result(simulation)] : [],
        isBest: false,
        isCurrent: node === current,
        isOnPath: level >= 0,
        isFolded: !isOpen && node.children.length > 0,
        step: node.addedAt,
        children: isOpen ? node.children.map(draw) : [],
      };
    };
    const moves = path.slice(1).map((node) => node.trace.move ?? "");
    const text = `Simulation ${Math.floor(step / 4) + 1}. ${this.#explain(phase, simulation, path, step)}`;
    return { root: draw(root), moves, phase, text };
  }

  /** @param {Simulation} simulation */
  #result({ payoffs }) {
    if (this.seats.length === 0) return `Max gets ${payoffs[0]}`;
    const first = leaders(this.seats, payoffs);
    return first.length === 1 ? `${first[0]} wins` : "a draw";
  }

  /**
   * @param {number} phase
   * @param {Simulation} simulation
   * @param {Node[]} path
   * @param {number} step
   */
  #explain(phase, simulation, path, step) {
    const [{ moves, selected }, current] = [simulation, path[path.length - 1]];
    const isOver = current.trace.kind === "end";
    const labels = path.slice(1).map(({ trace }) => trace.label ?? trace.move);
    if (phase === SELECT && selected === 0)
      return "The root has a move that has not been tried, so the selection stops there.";
    if (phase === SELECT) {
      const rolls = path.slice(1).some((node) => node.isRolled) ? " Chance's moves are drawn by their odds." : "";
      return `From the root it follows ${labels.join(", ")}: at each node the move with the best win rate plus a bonus for few visits.${rolls}`;
    }
    if (phase === EXPAND && moves.length > selected)
      return `${labels.slice(selected).join(", ")} has not been tried here, so it is added to the tree.`;
    if (phase === EXPAND && isOver) return "The game is over here, so there is nothing to add.";
    if (phase === EXPAND) return "The search does not expand this node yet, and plays on from it once more.";
    if (phase === SIMULATE)
      return `${isOver ? "No random moves are needed" : "Random moves are played from here to the end of the game"}: ${this.#result(simulation)}.`;
    const backUp = "Every node on the path gets a visit, and the result as the side that moved into it sees it.";
    if (step < this.length - 1) return backUp;
    if (this.total > this.simulations.length)
      return `${backUp} The search goes on to ${plural(this.total, "simulation")}, and then plays ${this.move}, which has the most visits by then.`;
    return `${backUp} That was the last simulation. The search plays ${this.move}, as no move has more visits.`;
  }
}
