/** The form for a tournament. */

/** @import { Catalogue } from "../types.js" */

import { button, field, fill, html, select } from "../dom.js";
import { recall, remember } from "../memory.js";
import { GamePicker, PlayerPicker } from "../parts/pickers.js";

const USUAL = {
  game: "connect4",
  players: ["best:level=5", "best:level=3", "mcts:sims=300", "greedy", "random"],
  games: 2000,
  time: /** @type {number | null} */ (null),
};

const TIMES = [
  ["", "Each player's own"],
  ["0.01", "10 ms"],
  ["0.1", "100 ms"],
  ["1", "1 s"],
  ["10", "10 s"],
];

export class Form {
  /** @type {PlayerPicker[]} */
  #players = [];
  #list = html("div", { class: "entrants" });
  problem = html("p", { class: "problem", role: "alert" });
  start = html("button", { class: "primary" }, "Start");

  /**
   * @param {Catalogue} catalogue
   * @param {(plan: typeof USUAL) => void} run
   */
  constructor(catalogue, run) {
    const last = recall("tournament", USUAL);
    this.catalogue = catalogue;
    this.game = new GamePicker(
      catalogue.games.filter((about) => about.board),
      () => this.#enter(this.#specs),
    );
    this.game.value = last.game;
    const games = html("input", {
      type: "number",
      min: 1,
      max: catalogue.limits.tournament_games,
      value: last.games,
      required: true,
    });
    const time = select(TIMES, String(last.time ?? ""));
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      const plan = {
        game: this.game.value,
        players: this.#specs,
        games: games.valueAsNumber,
        time: Number(time.value) || null,
      };
      remember("tournament", plan);
      run(plan);
    };
    const everybody = () => this.#enter([...new Set([...this.#specs, ...catalogue.players])]);
    this.element = html(
      "form",
      { class: "card", onsubmit: submit },
      html("h1", {}, "A round robin"),
      this.game.element,
      this.#list,
      html(
        "div",
        { class: "buttons" },
        button("Add a player", () => this.#enter([...this.#specs, "best:level=1"])),
        catalogue.players.length > 1 && button("Add all of yours", everybody),
      ),
      html("div", { class: "fields" }, field("Games in all", games), field("Most time for a move", time)),
      this.problem,
      this.start,
    );
    this.#enter(last.players);
  }

  get #specs() {
    return this.#players.map((player) => player.value);
  }

  /** @param {string[]} specs */
  #enter(specs) {
    this.#players = specs.map(
      (spec, index) => new PlayerPicker(this.catalogue, this.game.about, spec, `player ${index + 1}`, false),
    );
    const remove = (/** @type {number} */ index) =>
      button("✕", () => this.#enter(this.#specs.toSpliced(index, 1)), {
        class: "plain",
        "aria-label": `Remove player ${index + 1}`,
      });
    fill(
      this.#list,
      this.#players.flatMap((player, index) => [player.element, remove(index)]),
    );
  }
}
