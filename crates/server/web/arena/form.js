/** The form for a tournament. */

/** @import { Catalogue } from "../types.js" */

import { button, field, fill, html, select } from "../dom.js";
import { load, store } from "../memory.js";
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
  #list = html("div.entrants");
  problem = html("p.problem", { role: "alert" });
  start = html("button.primary", "Start");

  /**
   * @param {Catalogue} catalogue
   * @param {(plan: typeof USUAL) => void} run
   */
  constructor(catalogue, run) {
    const last = load("tournament", USUAL);
    this.catalogue = catalogue;
    const playable = catalogue.games.filter((about) => about.board);
    this.game = new GamePicker(playable, () => this.#setPlayers(this.#specs));
    this.game.value = last.game;
    const max = catalogue.limits.tournament_games;
    const games = html("input", { type: "number", min: 1, max, value: last.games, required: true });
    const times = select(TIMES, String(last.time ?? ""));
    const submit = () => {
      const time = Number(times.value) || null;
      const plan = { game: this.game.value, players: this.#specs, games: games.valueAsNumber, time };
      store("tournament", plan);
      run(plan);
    };
    const everybody = () => this.#setPlayers([...new Set([...this.#specs, ...catalogue.players])]);
    const addOne = button("Add a player", () => this.#setPlayers([...this.#specs, "best:level=1"]));
    this.element = html(
      "form.card",
      { onsubmit: submit },
      html("h1", "A round robin"),
      this.game.element,
      this.#list,
      html("div.buttons", addOne, catalogue.players.length > 1 && button("Add all of yours", everybody)),
      html("div.fields", field("Games in all", games), field("Most time for a move", times)),
      this.problem,
      this.start,
    );
    this.#setPlayers(last.players);
  }

  get #specs() {
    return this.#players.map((player) => player.value);
  }

  /** @param {string[]} specs */
  #setPlayers(specs) {
    this.#players = specs.map(
      (spec, index) => new PlayerPicker(this.catalogue, this.game.about, spec, `player ${index + 1}`, false),
    );
    const rows = this.#players.flatMap((player, index) => {
      const remove = () => this.#setPlayers(this.#specs.toSpliced(index, 1));
      return [player.element, button("✕", remove, { class: "plain", "aria-label": `Remove player ${index + 1}` })];
    });
    fill(this.#list, rows);
  }
}
