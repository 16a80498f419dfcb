/** The form for a new game. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Terms } from "./game.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { button, field, fill, html, select } from "../dom.js";
import { GamePicker, PlayerPicker } from "../parts/pickers.js";

const OPPONENT = "best:level=5";
const CLOCKS = Object.entries({
  "0+0": "None",
  "60+0": "1 min",
  "180+2": "3 min + 2 s",
  "300+0": "5 min",
  "600+5": "10 min + 5 s",
  "1800+0": "30 min",
});

export class Setup {
  #seats = html("div.seating");
  #origin = html("p.quiet");
  #problem = html("p.problem", { role: "alert" });
  #clock = select(CLOCKS, "0+0");
  #start = html("button.primary", "Start");
  /** @type {PlayerPicker[]} */
  #players = [];
  #position = "";
  #loading = new api.Aborter();
  #checking = new api.Aborter();

  /**
   * @param {Catalogue} catalogue
   * @param {(terms: Terms) => void} begin
   */
  constructor(catalogue, begin) {
    this.catalogue = catalogue;
    const games = catalogue.games.filter((about) => about.board);
    this.game = new GamePicker(games, () => this.#seat("", this.#specs));
    this.tiles = games.map(({ name, title }) => {
      const attributes = { class: "tile", "data-game": name, "aria-label": title };
      const tile = button(html("span", title), () => this.game.choose(name), attributes);
      api.start(name).then(({ scene }) => {
        const board = new Board();
        board.hasCoordinates = false;
        if (scene) board.show(scene);
        tile.prepend(html("div", { inert: true }, board.element));
      });
      return tile;
    });
    const submit = async () => {
      const [seconds, increment] = this.#clock.value.split("+").map(Number);
      const terms = { game: this.game.value, position: this.#position, seats: this.#specs, seconds, increment };
      this.#problem.textContent = await this.#objection(terms);
      if (this.#problem.textContent || !this.element.open) return;
      this.element.close();
      begin(terms);
    };
    const cancel = button("Cancel", () => this.element.close());
    const form = html(
      "form",
      { onsubmit: submit },
      html("h2", "New game"),
      html("div.tiles", this.tiles),
      html("div.fields", this.game.options, field("Clock", this.#clock)),
      this.#origin,
      this.#seats,
      this.#problem,
      html("div.buttons.end", cancel, this.#start),
    );
    this.element = html("dialog", { "aria-label": "New game" }, form);
  }

  get #specs() {
    return this.#players.map((player) => player.value);
  }

  /**
   * Why the game cannot be played on these terms, if it cannot.
   * @param {Terms} terms
   */
  async #objection({ game, seats }) {
    const players = seats.filter((spec) => spec !== "human");
    try {
      /** @type {{ problems: (string | null)[] }} */
      const { problems } = await api.call("check", { game, players }, this.#checking.restart());
      return players.flatMap((spec, index) => (problems[index] ? `${spec}: ${problems[index]}` : [])).join("\n");
    } catch (error) {
      return api.message(error);
    }
  }

  /** @param {Terms} terms */
  async open({ game, position, seats, seconds, increment }) {
    // The game may be named in any way that the server knows, as `checkers` is.
    this.game.value = (await api.start(game)).game;
    [this.#clock.value, this.#problem.textContent] = [`${seconds}+${increment}`, ""];
    await this.#seat(position, seats);
    this.element.showModal();
    this.#start.focus();
  }

  /**
   * @param {string} position
   * @param {string[]} specs
   */
  async #seat(position, specs) {
    this.#start.disabled = true;
    for (const tile of this.tiles) tile.ariaPressed = String(tile.dataset.game === this.game.about.name);
    const start = await api.position({ game: this.game.value, position, moves: [] }, this.#loading.restart());
    const isForeign = (/** @type {string} */ spec) =>
      this.catalogue.games.some((about) => about !== this.game.about && about.players.includes(spec));
    this.#position = position && start.position;
    [this.#origin.hidden, this.#origin.textContent] = [!position, `From the position ${start.position}`];
    const suitable = start.seats.map((_, seat) => (specs[seat] && !isForeign(specs[seat]) ? specs[seat] : OPPONENT));
    this.#draw(start, suitable);
    this.#start.disabled = false;
  }

  /**
   * @param {Position} start
   * @param {string[]} specs
   */
  #draw(start, specs) {
    const { scene, seats } = start;
    this.#players = seats.map(
      (side, seat) => new PlayerPicker(this.catalogue, this.game.about, specs[seat], side, true),
    );
    const rotate = () => this.#draw(start, [...this.#specs.slice(-1), ...this.#specs.slice(0, -1)]);
    const rows = seats.flatMap((side, seat) => [
      html("span.side", scene && badge(scene, seat), side),
      this.#players[seat].element,
    ]);
    fill(this.#seats, rows, button("Change seats", rotate));
  }
}
