/** The form for a tournament. */

/** @import { Catalogue } from "../types.js" */

import * as api from "../api.js";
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
    this.plan = () => ({
      game: this.game.value,
      players: this.#specs,
      games: games.valueAsNumber || USUAL.games,
      time: Number(times.value) || null,
    });
    // A double click starts one tournament.
    this.start.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    const addOne = button("Add a player", () => this.#setPlayers([...this.#specs, "best:level=1"]));
    this.element = html(
      "form.card",
      { onsubmit: () => run(this.plan()), oninput: () => this.#store(), onchange: () => this.#store() },
      html("h1", "A round robin"),
      this.game.element,
      this.#list,
      html("div.buttons", addOne, catalogue.players.length > 1 && button("Add all of yours", () => this.#addOwn())),
      html("div.fields", field("Games in all", games), field("Most time for a move", times)),
      this.problem,
      this.start,
    );
    this.#draw(last.players);
  }

  get #specs() {
    return this.#players.map((player) => player.value);
  }

  #store() {
    store("tournament", this.plan());
  }

  /** Adds those of the server's players that can play the game. */
  async #addOwn() {
    const { players } = this.catalogue;
    const { problems } = await api.call("check", { game: this.game.value, players });
    const fitting = players.filter((_, index) => !problems[index]);
    this.problem.textContent = fitting.length === 0 ? "None of your players can play this game." : "";
    this.#setPlayers([...this.#specs, ...fitting.filter((name) => !this.#specs.includes(name))]);
  }

  /** @param {string[]} specs */
  #setPlayers(specs) {
    this.#draw(specs);
    this.#store();
  }

  /** @param {string[]} specs */
  #draw(specs) {
    this.#players = specs.map(
      (spec, index) => new PlayerPicker(this.catalogue, this.game.about, spec, `player ${index + 1}`, false),
    );
    const rows = this.#players.flatMap((player, index) => {
      const remove = (/** @type {MouseEvent} */ event) =>
        event.detail <= 1 && this.#setPlayers(this.#specs.toSpliced(index, 1));
      return [player.element, button("✕", remove, { class: "plain", "aria-label": `Remove player ${index + 1}` })];
    });
    fill(this.#list, rows);
  }
}
