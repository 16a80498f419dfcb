/** Learn: two real searches of one position, side by side. The address holds the settings. */

/** @import { Catalogue } from "../types.js" */
/** @import { Run, Subject } from "./searches.js" */

import * as api from "../api.js";
import { VERBATIM, button, field, html, select, setValue } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { GamePicker } from "../parts/pickers.js";
import { count } from "../words.js";
import { Pane } from "./pane.js";
import { SEARCHES, comparison, objection, runSearch } from "./searches.js";

/** @typedef {Record<"game" | "position" | "bounds" | "search" | "versus" | "depth" | "sims", string>} Settings */

const TITLES = Object.entries(SEARCHES).map(([name, { title }]) => [name, title]);
const NONE = "none";
const MOST = { depth: 20, sims: 20_000 };

const TREE = "[[3,12,8],[2,4,6],[14,5,2]]";
const COINS = '[{"chance":[[0.5,[2,2]],[0.5,[1,2]]]},{"chance":[[0.5,[0,2]],[0.5,[-1,0]]]}]';

/** @type {Record<string, Record<string, string>>} */
const EXAMPLES = {
  "Alpha-beta": { game: "tree", position: TREE, search: "alphabeta" },
  "A real game": { game: "tictactoe", position: "x.o.o.x..", search: "alphabeta", depth: "9" },
  "Move ordering": { game: "connect4", position: "44", search: "ordered", depth: "5" },
  Chance: { game: "tree:bounds=-2..2", position: COINS, search: "star1" },
  "Monte Carlo": { game: "tictactoe", position: "x.o.o.x..", search: "mcts", sims: "30" },
};

export default class Learn {
  /** @type {Settings} */
  #settings = { game: "", position: "", bounds: "", search: "alphabeta", versus: NONE, depth: "2", sims: "30" };
  /** What was typed for the other games. @type {Map<string, string>} */
  #positions = new Map();
  #loading = new api.Aborter();
  #isLoaded = false;

  #boxes = {
    position: html("input", VERBATIM),
    bounds: html("input", { placeholder: "-2..2", size: 6 }),
    search: select(TITLES, ""),
    versus: select([[NONE, "No other"], ...TITLES], ""),
    depth: html("input", { type: "number", min: 1, max: MOST.depth }),
    sims: html("input", { type: "number", min: 1, max: MOST.sims }),
  };
  #fields = {
    bounds: field("Leaves lie within", this.#boxes.bounds),
    depth: field("Depth", this.#boxes.depth),
    sims: field("Simulations", this.#boxes.sims),
  };
  #problem = html("p.problem", { role: "alert" });
  #saving = html("p.card.saving", { role: "status", hidden: true });
  #panes = [0, 1].map(() => new Pane(() => this.#showAddress()));
  /** The pane that the keys go to. */
  #active = this.#panes[0];
  #lesson = html(
    "div.lesson",
    this.#panes.map(({ element }) => element),
  );

  keys = Object.fromEntries(Object.keys(this.#active.keys).map((key) => [key, () => this.#active.keys[key]()]));

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.game = new GamePicker(catalogue.games, (game) => {
      this.#positions.set(this.#settings.game, this.#settings.position);
      this.#run({ game, position: this.#positions.get(game) ?? (this.#isTyped ? TREE : "") });
    });
    for (const [name, box] of Object.entries(this.#boxes)) {
      box.addEventListener("input", () => this.#set({ [name]: box.value }));
      if (box.type !== "text") box.addEventListener("change", () => this.#run({ [name]: box.value }));
    }
    for (const pane of this.#panes) pane.element.addEventListener("pointerdown", () => (this.#active = pane));
    const examples = Object.entries(EXAMPLES).map(([title, query]) =>
      button(title, () => this.enter(new URLSearchParams(query))),
    );
    const position = field("Position", this.#boxes.position);
    position.classList.add("wide");
    const { bounds, depth, sims } = this.#fields;
    const searches = [field("Search", this.#boxes.search), field("Beside it", this.#boxes.versus)];
    const fields = [this.game.element, position, bounds, ...searches, depth, sims, html("button", "Search")];
    // The browser's own checks would refuse the form for a field that is hidden.
    const form = html("form.fields", { novalidate: true, onsubmit: () => this.#run() }, fields);
    const heading = html("div.buttons", html("h1", "Watch a search"), examples);
    this.element = html("section.learn", html("div.card", heading, form, this.#problem), this.#saving, this.#lesson);
  }

  /** @param {URLSearchParams} params */
  async enter(params) {
    if (params.size === 0 && this.#settings.game) return this.#isLoaded ? this.#showAddress() : this.#run();
    const query = params.size > 0 ? params : new URLSearchParams(EXAMPLES["Alpha-beta"]);
    const [named, bounds = ""] = (query.get("game") ?? "tree").split(":bounds=");
    const start = await api.position({ game: named, position: "", moves: [] }, this.#loading.restart());
    const known = (/** @type {string} */ key) =>
      [...Object.keys(SEARCHES), ...(key === "versus" ? [NONE] : [])].find((it) => it === query.get(key));
    const position = query.get("position") ?? "";
    const hasChance = start.has_chance || position.includes("chance");
    const search = known("search") ?? (start.seats.length > 2 ? "expectimax" : hasChance ? "star1" : "alphabeta");
    const [depth, sims] = [query.get("depth") ?? "2", query.get("sims") ?? "30"];
    const steps = ["step", "step2"].map((key) => parseInt(query.get(key) ?? "") || 0);
    await this.#run(
      { game: start.game, position, bounds, search, versus: known("versus") ?? SEARCHES[search].rival, depth, sims },
      steps,
    );
  }

  leave() {
    this.#loading.restart();
    for (const pane of this.#panes) pane.animate(false);
  }

  get #isTyped() {
    return this.game.about.name === "tree";
  }

  get #searches() {
    return [this.#settings.search, this.#settings.versus].filter((name) => name !== NONE);
  }

  /** The optional fields that count. The others are hidden, and have no effect. */
  get #counts() {
    const [searches, isTyped] = [this.#searches, this.#isTyped];
    return {
      bounds: isTyped && searches.some((name) => SEARCHES[name].prunes && SEARCHES[name].takesChance),
      depth: !isTyped && searches.some((name) => name !== "mcts"),
      sims: searches.includes("mcts"),
    };
  }

  get #spec() {
    const { game, bounds } = this.#settings;
    return this.#counts.bounds && bounds.trim() ? `${game}:bounds=${bounds.trim()}` : game;
  }

  /** Changes the settings, and shows them. */
  #set(/** @type {Partial<Settings>} */ changes) {
    const settings = Object.assign(this.#settings, changes);
    if (changes.game !== undefined && (this.game.value !== settings.game || !this.#isLoaded))
      this.game.value = settings.game;
    for (const [name, box] of Object.entries(this.#boxes))
      setValue(box, settings[/** @type {keyof Settings} */ (name)]);
    const [{ bounds, depth, sims }, counts] = [this.#fields, this.#counts];
    [bounds.hidden, depth.hidden, sims.hidden] = [!counts.bounds, !counts.depth, !counts.sims];
    this.#boxes.position.placeholder = `The start, or ${this.game.about.position}`;
    this.#showAddress();
  }

  #showAddress() {
    const [{ position, search, versus, depth, sims }, counts] = [this.#settings, this.#counts];
    const [step, step2] = this.#panes.map((pane) => pane.step || null);
    const limits = { depth: counts.depth ? depth : null, sims: counts.sims ? sims : null };
    if (this.element.isConnected)
      showAddress(link("learn", { game: this.#spec, position, search, versus, ...limits, step, step2 }));
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Subject>}
   */
  async #subject(signal) {
    for (const [name, title] of /** @type {const} */ ([
      ["depth", "depth"],
      ["sims", "number of simulations"],
    ])) {
      const typed = this.#settings[name];
      if (this.#counts[name] && !(/^[1-9]\d*$/.test(typed) && Number(typed) <= MOST[name]))
        throw new api.ApiError(`The ${title} is a whole number from 1 to ${count(MOST[name])}.`);
    }
    const [request, isTyped] = [
      { game: this.#spec, position: this.#settings.position, moves: /** @type {string[]} */ ([]) },
      this.#isTyped,
    ];
    const position = await api.position(request, signal);
    if (position.over) throw new api.ApiError("The game is over in this position, so there is nothing to search.");
    const isRolling = position.to_move === null;
    // A search begins at a choice. A typed tree gets one above it, and a game gets the last of its rolls.
    if (isRolling && isTyped)
      request.position = `${position.viewpoint === 0 ? "min " : ""}[${position.position.replace(/^min /, "")}]`;
    else if (isRolling) request.moves = [position.moves[position.moves.length - 1].move];
    return { request, position, isTyped, isWrapped: isRolling && isTyped };
  }

  /** @param {Partial<Settings>} changes */
  async #run(changes = {}, steps = [0, 0]) {
    const signal = this.#loading.restart();
    this.#set(changes);
    [this.#isLoaded, this.#saving.hidden, this.#active] = [false, true, this.#panes[0]];
    const subject = await this.#subject(signal).catch((error) => void (this.#problem.textContent = api.message(error)));
    this.#lesson.hidden = !subject;
    if (!subject) return;
    this.#problem.textContent = "";
    this.#panes[1].element.hidden = this.#searches.length < 2;
    const [first, second] = await Promise.all(
      this.#searches.map((name, index) => this.#search(name, index, subject, steps[index], signal)),
    );
    const roll = subject.request.moves.length > 0 && `The roll is ${subject.request.moves[0]}.`;
    this.#saving.textContent = [first && second && comparison(first, second), roll].filter(Boolean).join(" ");
    [this.#isLoaded, this.#saving.hidden] = [true, !this.#saving.textContent];
  }

  /**
   * @param {string} name
   * @param {number} index Its pane's.
   * @param {Subject} subject
   * @param {number} step
   * @param {AbortSignal} signal
   * @returns {Promise<Run | void>}
   */
  async #search(name, index, subject, step, signal) {
    const [pane, { title }] = [this.#panes[index], SEARCHES[name]];
    const reason = objection(name, subject.position);
    if (reason) {
      const other = (subject.position.seats.length > 2 ? ["expectimax", "mcts"] : ["star1", "expectimax"])[index];
      const use = button(`Use ${SEARCHES[other].title}`, () => this.#run({ [index ? "versus" : "search"]: other }));
      return pane.explain(title, html("p.problem", { role: "alert" }, reason), use);
    }
    pane.explain(title, html("p.quiet", "Searching…"));
    try {
      const run = await runSearch(name, subject, this.#settings, signal);
      pane.show(run, subject, step);
      return run;
    } catch (error) {
      pane.explain(title, html("p.problem", { role: "alert" }, api.message(error)));
    }
  }
}
