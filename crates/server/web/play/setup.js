/** The form for a new game. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Terms } from "./game.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { button, field, fill, html, select } from "../dom.js";
import { GamePicker, PlayerPicker } from "../parts/pickers.js";

const CLOCKS = [
  [1, 0],
  [3, 2],
  [5, 0],
  [10, 5],
  [30, 0],
].map(([minutes, more]) => [`${60 * minutes}+${more}`, more ? `${minutes} min + ${more} s` : `${minutes} min`]);

export class Setup {
  #seats = html("div", { class: "seating" });
  #origin = html("p", { class: "quiet" });
  #clock = select([["0+0", "None"], ...CLOCKS], "0+0");
  #start = html("button", { class: "primary" }, "Start");
  /** @type {PlayerPicker[]} */
  #players = [];
  #position = "";
  #loading = new api.Latest();

  /**
   * @param {Catalogue} catalogue
   * @param {(terms: Terms) => void} begin
   */
  constructor(catalogue, begin) {
    this.catalogue = catalogue;
    const games = catalogue.games.filter((about) => about.board);
    this.game = new GamePicker(games, () =>
      this.#seat(
        "",
        this.#players.map((player) => player.value),
      ),
    );
    this.tiles = games.map(({ name, title }) => {
      const tile = button(html("span", {}, title), () => this.game.choose(name), {
        class: "tile",
        "data-game": name,
        "aria-label": title,
      });
      api.position({ game: name, position: "", moves: [] }).then(({ scene }) => {
        const board = new Board();
        board.hasCoordinates = false;
        if (scene) board.show(scene);
        tile.prepend(html("div", { inert: true }, board.element));
      });
      return tile;
    });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      const [seconds, increment] = this.#clock.value.split("+").map(Number);
      this.element.close();
      begin({
        game: this.game.value,
        position: this.#position,
        seats: this.#players.map((player) => player.value),
        seconds,
        increment,
      });
    };
    const form = html(
      "form",
      { onsubmit: submit },
      html("h2", {}, "New game"),
      html("div", { class: "tiles" }, this.tiles),
      html("div", { class: "fields" }, this.game.options, field("Clock", this.#clock)),
      this.#origin,
      this.#seats,
      html(
        "div",
        { class: "buttons end" },
        button("Cancel", () => this.element.close()),
        this.#start,
      ),
    );
    this.element = html("dialog", { "aria-label": "New game" }, form);
  }

  /** @param {Terms} terms */
  async open({ game, position, seats, seconds, increment }) {
    [this.game.value, this.#clock.value] = [game, `${seconds}+${increment}`];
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
    this.#draw(
      start,
      start.seats.map((_, seat) => (specs[seat] && !isForeign(specs[seat]) ? specs[seat] : "best:level=5")),
    );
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
    const rotate = () =>
      this.#draw(
        start,
        seats.map((_, seat) => this.#players.at(seat - 1)?.value ?? ""),
      );
    const rows = seats.flatMap((side, seat) => [
      html("span", { class: "side" }, scene && badge(scene, seat), side),
      this.#players[seat].element,
    ]);
    fill(this.#seats, rows, button("Change seats", rotate));
  }
}
