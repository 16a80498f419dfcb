/** Learn: the trace of a real search, a step at a time. */

/** @import { Analysis, Catalogue, Place, Trace } from "../types.js" */
/** @import { Lesson } from "./lesson.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { button, field, fill, html, select } from "../dom.js";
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
  /** @type {{ lesson: Lesson, place: Place } | undefined} */
  #shown;
  #step = 0;
  #timer = 0;
  #loading = new api.Latest();
  #drawing = new api.Latest();

  #position = html("input", { spellcheck: "false", autocapitalize: "off" });
  #bounds = html("input", { placeholder: "-2..2", size: 6 });
  #search = select(
    Object.entries(SEARCHES).map(([name, { title }]) => [name, title]),
    "alphabeta",
    { onchange: () => this.#run() },
  );
  #depth = html("input", { type: "number", min: 1, max: 12, value: 2, required: true, onchange: () => this.#run() });
  #sims = html("input", { type: "number", min: 1, max: 1000, value: 30, required: true, onchange: () => this.#run() });
  #fields = {
    bounds: field("Leaves lie within", this.#bounds),
    depth: field("Depth", this.#depth),
    sims: field("Simulations", this.#sims),
  };
  #problem = html("p", { class: "problem", role: "alert" });

  #tree = new Tree((step) => this.#go(step));
  #board = new Board();
  #steps = stepper(
    () => this.#step,
    (step) => this.#go(step),
  );
  #slider = html("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => this.#go(this.#slider.valueAsNumber),
  });
  #play = button("Play", () => this.#animate(!this.#timer), { class: "primary", title: "Space" });
  #counter = html("output", { class: "quiet" });
  #phases = html("ol", { class: "phases" });
  #story = html("p", { class: "story", role: "status" });
  #summary = html("p", { class: "quiet summary" });
  #inset = html("div", { class: "card inset", inert: true }, this.#board.element);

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
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#run();
    };
    const position = field("Position", this.#position);
    position.classList.add("wide");
    const { bounds, depth, sims } = this.#fields;
    const form = html(
      "form",
      { class: "fields", onsubmit: submit },
      this.game.element,
      position,
      bounds,
      field("Search", this.#search),
      depth,
      sims,
      html("button", {}, "Search"),
    );
    this.lesson = html(
      "div",
      { class: "lesson" },
      html(
        "div",
        { class: "card narration" },
        html("div", { class: "buttons" }, this.#play, this.#steps.element, this.#slider, this.#counter),
        this.#phases,
        this.#story,
        this.#summary,
      ),
      this.#inset,
      this.#tree.element,
    );
    this.element = html(
      "section",
      { class: "learn" },
      html(
        "div",
        { class: "card" },
        html("div", { class: "buttons" }, html("h1", {}, "Watch a search"), examples),
        form,
        this.#problem,
      ),
      this.lesson,
    );
  }

  /** @param {URLSearchParams} given */
  async enter(given) {
    if (given.size === 0 && this.#shown) return this.#go(this.#step);
    const query = given.size > 0 ? given : new URLSearchParams(EXAMPLES["Alpha-beta"]);
    const [game, bounds = ""] = (query.get("game") ?? "tree").split(":bounds=");
    [this.game.value, this.#bounds.value, this.#position.value] = [game, bounds, query.get("position") ?? ""];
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
    /** @type {Place} */
    const place = {
      game: this.game.value + (bounds ? `:bounds=${bounds}` : ""),
      // A search begins at a choice, so chance at the root of a tree gets one above it.
      position: isTyped ? this.#position.value.replace(/^\s*\{.*/, "[$&]") : this.#position.value,
      moves: [],
    };
    this.#animate(false);
    this.#position.placeholder = `The start, or ${this.game.about.position}`;
    try {
      const { seats, to_move, over, moves, has_chance } = await api.position(place, signal);
      // A game that is waiting for its dice gets the last of its rolls.
      const isRolling = to_move === null && !over;
      if (isRolling) place.moves = [moves[moves.length - 1].move];
      const chosen = SEARCHES[this.#search.value];
      if ((has_chance && !chosen.takesChance) || (seats.length > 2 && chosen.prunes)) this.#search.value = "expectimax";
      const [search, samples] = [SEARCHES[this.#search.value], this.#search.value === "mcts"];
      [this.#fields.bounds.hidden, this.#fields.depth.hidden, this.#fields.sims.hidden] = [
        !isTyped || !search.takesChance || samples,
        isTyped || samples,
        !samples,
      ];
      const depth = isTyped ? WHOLE_TREE : this.#depth.valueAsNumber;
      const player = `${search.spec},${samples ? `sims=${this.#sims.value}` : `depth=${depth}`}`;
      /** @type {Analysis & { trace: Trace, stopped: boolean }} */
      const { trace, depth: reached, stopped, move } = await api.ask("trace", { ...place, player }, signal);
      const lesson = trace.simulations
        ? new SimulationLesson(trace, trace.simulations, isTyped ? [] : seats, move)
        : new DepthLesson(trace, {
            prunes: Boolean(search.prunes),
            probes: this.#search.value === "star2",
            isDuel: seats.length === 2,
          });
      const remarks = [
        `${lesson.summary}.`,
        isRolling && `The roll was ${place.moves[0]}.`,
        stopped && reached < depth && `This is depth ${reached}: any deeper is too large to trace.`,
      ];
      this.#summary.textContent = remarks.filter(Boolean).join(" ");
      [this.#shown, this.#slider.max, this.lesson.hidden, this.#problem.textContent] = [
        { lesson, place },
        String(lesson.length - 1),
        false,
        "",
      ];
    } catch (error) {
      [this.#problem.textContent, this.lesson.hidden, this.#shown] = [api.reason(error), true, undefined];
    }
    await this.#go(step);
  }

  /** @param {number} wanted */
  async #go(wanted) {
    if (!this.#shown) return;
    const { lesson, place } = this.#shown;
    const step = (this.#step = Math.min(Math.max(0, wanted), lesson.length - 1));
    const { root, moves, phase, text } = lesson.at(step);
    if (step === lesson.length - 1) this.#animate(false);
    [this.#slider.value, this.#counter.textContent, this.#story.textContent] = [
      String(step),
      `${count(step + 1)} of ${count(lesson.length)}`,
      text,
    ];
    fill(
      this.#phases,
      lesson.phases.map((name, index) => html("li", { "aria-current": index === phase && "step" }, name)),
    );
    this.#inset.hidden = !this.game.about.board;
    this.#tree.show(root, lesson.isWhole);
    const [depth, sims] = [this.#depth, this.#sims].map((input) => (input.parentElement?.hidden ? null : input.value));
    showAddress(
      link("learn", {
        game: place.game,
        position: place.position,
        search: this.#search.value,
        depth,
        sims,
        step: step || null,
      }),
    );
    if (this.#inset.hidden) return;
    const { scene, last } = await api.position(
      { ...place, moves: [...place.moves, ...moves] },
      this.#drawing.restart(),
    );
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
