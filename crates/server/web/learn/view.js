/** Learn: the trace of a real search, a step at a time. */

/** @import { Analysis, Catalogue, PositionRequest, Trace } from "../types.js" */
/** @import { Lesson } from "./lesson.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { VERBATIM, button, field, fill, html, select } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { stepper } from "../parts/moves.js";
import { GamePicker } from "../parts/pickers.js";
import { count } from "../words.js";
import { DepthLesson } from "./depth.js";
import { SimulationLesson } from "./simulations.js";
import { Tree } from "./tree.js";

const TUNED = "alphabeta:quiesce=no,reduce=no,hash=0";

/** @type {Record<string, { title: string, spec: string, prunes?: boolean, takesChance?: boolean }>} */
const SEARCHES = {
  minimax: { title: "Minimax", spec: "minimax:" },
  alphabeta: { title: "Alpha-beta", spec: "alphabeta:plain=yes", prunes: true },
  unordered: { title: "Tuned alpha-beta, ordering off", spec: `${TUNED},order=no`, prunes: true },
  ordered: { title: "Tuned alpha-beta, ordering on", spec: `${TUNED},order=yes`, prunes: true },
  expectimax: { title: "Expectiminimax", spec: "expectimax:prune=none", takesChance: true },
  star1: { title: "Expectiminimax with Star1", spec: "expectimax:prune=star1", prunes: true, takesChance: true },
  star2: { title: "Expectiminimax with Star2", spec: "expectimax:prune=star2", prunes: true, takesChance: true },
  mcts: { title: "Monte Carlo tree search", spec: "mcts:solver=no", takesChance: true },
};
const SEARCH_TITLES = Object.entries(SEARCHES).map(([name, { title }]) => [name, title]);

const TREE = "[[3,12,8],[2,4,6],[14,5,2]]";
const COINS = '[{"chance":[[0.5,[2,2]],[0.5,[1,2]]]},{"chance":[[0.5,[0,2]],[0.5,[-1,0]]]}]';

/** @type {Record<string, Record<string, string>>} */
const EXAMPLES = {
  Minimax: { game: "tree", position: TREE, search: "minimax" },
  "Alpha-beta": { game: "tree", position: TREE, search: "alphabeta" },
  "Move ordering": { game: "connect4", search: "ordered", depth: "3" },
  Chance: { game: "tree:bounds=-2..2", position: COINS, search: "star1" },
  "Monte Carlo": { game: "tictactoe", position: "x.o.o.x..", search: "mcts", sims: "30" },
};

/** A typed tree is searched to its leaves. */
const WHOLE_TREE = 127;

export default class Learn {
  /** @type {{ lesson: Lesson, request: PositionRequest } | undefined} */
  #shown;
  #step = 0;
  #timer = 0;
  #loading = new api.Aborter();
  #drawing = new api.Aborter();

  #position = html("input", VERBATIM);
  #bounds = html("input", { placeholder: "-2..2", size: 6 });
  #search = select(SEARCH_TITLES, "alphabeta", { onchange: () => this.#run() });
  #depth = html("input", { type: "number", min: 1, max: 12, value: 2, required: true, onchange: () => this.#run() });
  #sims = html("input", { type: "number", min: 1, max: 1000, value: 30, required: true, onchange: () => this.#run() });
  #fields = {
    bounds: field("Leaves lie within", this.#bounds),
    depth: field("Depth", this.#depth),
    sims: field("Simulations", this.#sims),
  };
  #problem = html("p.problem", { role: "alert" });

  #tree = new Tree((step) => this.#go(step));
  #board = new Board();
  #steps = stepper((offset) => this.#go(this.#step + offset));
  #slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  #play = button("Play", () => this.#animate(!this.#timer), { class: "primary", title: "Space" });
  #counter = html("output.quiet");
  #phases = html("ol.phases");
  #story = html("p.story", { role: "status" });
  #summary = html("p.quiet.summary");
  #inset = html("div.card.inset", { inert: true }, this.#board.element);

  keys = { ...this.#steps.keys, " ": () => this.#animate(!this.#timer) };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.game = new GamePicker(catalogue.games, () => {
      this.#position.value = this.game.about.board ? "" : TREE;
      this.#run();
    });
    const examples = Object.entries(EXAMPLES).map(([title, query]) =>
      button(title, () => this.enter(new URLSearchParams(query))),
    );
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    const position = field("Position", this.#position);
    position.classList.add("wide");
    const { bounds, depth, sims } = this.#fields;
    const fields = [this.game.element, position, bounds, field("Search", this.#search), depth, sims];
    const form = html("form.fields", { onsubmit: () => this.#run() }, fields, html("button", "Search"));
    const controls = html("div.buttons", this.#play, this.#steps.element, this.#slider, this.#counter);
    const narration = html("div.card.narration", controls, this.#phases, this.#story, this.#summary);
    this.lesson = html("div.lesson", narration, this.#inset, this.#tree.element);
    const heading = html("div.buttons", html("h1", "Watch a search"), examples);
    this.element = html("section.learn", html("div.card", heading, form, this.#problem), this.lesson);
  }

  /** @param {URLSearchParams} params */
  async enter(params) {
    if (params.size === 0 && this.#shown) return this.#go(this.#step);
    const query = params.size > 0 ? params : new URLSearchParams(EXAMPLES["Alpha-beta"]);
    const [game, bounds = ""] = (query.get("game") ?? "tree").split(":bounds=");
    this.game.value = game;
    this.#bounds.value = bounds;
    this.#position.value = query.get("position") ?? "";
    const search = query.get("search") ?? "";
    this.#search.value = Object.hasOwn(SEARCHES, search) ? search : "alphabeta";
    [this.#depth.value, this.#sims.value] = [query.get("depth") ?? "2", query.get("sims") ?? "30"];
    return this.#run(parseInt(query.get("step") ?? "") || 0);
  }

  leave() {
    this.#loading.restart();
    this.#animate(false);
  }

  async #run(step = 0) {
    const [signal, isTyped] = [this.#loading.restart(), !this.game.about.board];
    const bounds = isTyped && this.#bounds.value.trim();
    /** @type {PositionRequest} */
    const request = {
      game: this.game.value + (bounds ? `:bounds=${bounds}` : ""),
      // A search begins at a choice, so chance at the root of a tree gets one above it.
      position: isTyped ? this.#position.value.replace(/^\s*\{.*/, "[$&]") : this.#position.value,
      moves: [],
    };
    this.#animate(false);
    this.#position.placeholder = `The start, or ${this.game.about.position}`;
    try {
      const { seats, to_move, over, moves, has_chance } = await api.position(request, signal);
      // A game that is waiting for its dice gets the last of its rolls.
      const isRolling = to_move === null && !over;
      if (isRolling) request.moves = [moves[moves.length - 1].move];
      const chosen = SEARCHES[this.#search.value];
      if ((has_chance && !chosen.takesChance) || (seats.length > 2 && chosen.prunes)) this.#search.value = "expectimax";
      const [search, samples] = [SEARCHES[this.#search.value], this.#search.value === "mcts"];
      this.#fields.bounds.hidden = !isTyped || !search.takesChance || samples;
      this.#fields.depth.hidden = isTyped || samples;
      this.#fields.sims.hidden = !samples;
      const depth = isTyped ? WHOLE_TREE : this.#depth.valueAsNumber;
      const player = `${search.spec},${samples ? `sims=${this.#sims.value}` : `depth=${depth}`}`;
      /** @type {Analysis & { trace: Trace, stopped: boolean }} */
      const { trace, depth: reached, stopped, move } = await api.call("trace", { ...request, player }, signal);
      const probes = this.#search.value === "star2";
      const lesson = trace.simulations
        ? new SimulationLesson(trace, trace.simulations, isTyped ? [] : seats, move)
        : new DepthLesson(trace, { prunes: Boolean(search.prunes), probes, isDuel: seats.length === 2 });
      const remarks = [
        `${lesson.summary}.`,
        isRolling && `The roll was ${request.moves[0]}.`,
        stopped && reached < depth && `This is depth ${reached}: any deeper is too large to trace.`,
      ];
      this.#summary.textContent = remarks.filter(Boolean).join(" ");
      this.#shown = { lesson, request };
      this.#slider.max = String(lesson.length - 1);
      this.#problem.textContent = "";
    } catch (error) {
      this.#problem.textContent = api.message(error);
      this.#shown = undefined;
    }
    this.lesson.hidden = !this.#shown;
    await this.#go(step);
  }

  /** @param {number} wanted */
  async #go(wanted) {
    if (!this.#shown) return;
    const { lesson, request } = this.#shown;
    const step = (this.#step = Math.min(Math.max(0, wanted), lesson.length - 1));
    const { root, moves, phase, text } = lesson.at(step);
    if (step === lesson.length - 1) this.#animate(false);
    this.#slider.value = String(step);
    this.#counter.textContent = `${count(step + 1)} of ${count(lesson.length)}`;
    this.#story.textContent = text;
    const phases = lesson.phases.map((name, index) => html("li", { "aria-current": index === phase && "step" }, name));
    fill(this.#phases, phases);
    this.#inset.hidden = !this.game.about.board;
    this.#tree.show(root, lesson.isWhole);
    const [depth, sims] = [this.#depth, this.#sims].map((input) => (input.parentElement?.hidden ? null : input.value));
    const { game, position } = request;
    showAddress(link("learn", { game, position, search: this.#search.value, depth, sims, step: step || null }));
    if (this.#inset.hidden) return;
    const current = { ...request, moves: [...request.moves, ...moves] };
    const { scene, last } = await api.position(current, this.#drawing.restart());
    if (scene) this.#board.show(scene, { last: moves.length > 0 ? last : [], isStill: true });
  }

  /** @param {boolean} plays */
  #animate(plays) {
    clearInterval(this.#timer);
    if (plays && this.#step + 1 === this.#shown?.lesson.length) this.#go(0);
    this.#timer = plays ? setInterval(() => this.#go(this.#step + 1), 900) : 0;
    this.#play.textContent = plays ? "Pause" : "Play";
  }
}
