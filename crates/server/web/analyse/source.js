/** Where a game comes from: an empty board, a pasted text, or files. What is pasted stays until the user changes it. */

/** @import { Catalogue, StudyGame } from "../types.js" */

import * as api from "../api.js";
import { VERBATIM, button, html } from "../dom.js";
import { follow, link, load, store } from "../memory.js";
import { GamePicker } from "../parts/pickers.js";
import { SOURCES, addGames } from "../store/library.js";
import { readFiles } from "../study/files.js";

const LABEL = "Position, or a game to paste";

export class Source {
  #text = html("textarea", { rows: 2, "aria-label": LABEL, placeholder: LABEL, ...VERBATIM });
  #problem = html("p.problem", { role: "alert" });
  #file = html("input", { type: "file", multiple: true, hidden: true, onchange: () => this.#openChosen() });
  #reading = new api.Aborter();
  /** The spec of the game on the board. */
  #shown = "";

  /**
   * @param {Catalogue} catalogue
   * @param {(id: string, games: number, problems: string[]) => void} open Is told the first game that was read.
   * @param {HTMLElement} setUp
   */
  constructor(catalogue, open, setUp) {
    this.catalogue = catalogue;
    this.open = open;
    const games = catalogue.games.filter((about) => about.board);
    this.game = new GamePicker(games, (game) => follow(link("analyse", { game })));
    this.#text.value = load("paste", { text: "" }, "sessionStorage").text;
    this.#text.addEventListener("input", () => store("paste", { text: this.#text.value }, "sessionStorage"));
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.#readText();
    });
    const buttons = [
      button("Load", () => this.#readText()),
      button("Open a file…", () => this.#file.click(), { title: "Or drop files anywhere on the page" }),
      setUp,
      button("New", () => follow(link("analyse", { game: this.game.value })), { title: "An empty board" }),
    ];
    this.element = html(
      "div.card.source",
      this.game.element,
      this.#text,
      html("div.tools", buttons),
      this.#file,
      this.#problem,
    );
  }

  /** @param {string} game */
  show(game) {
    if (game !== this.#shown) this.game.value = this.#shown = game;
    this.#text.title = `A position is ${this.game.about.position}`;
  }

  /**
   * Shows a message beside the box, or with none clears it.
   * @param {string} text
   */
  say(text, reveals = false) {
    this.#problem.textContent = text;
    if (text && reveals) this.#problem.scrollIntoView({ block: "nearest" });
  }

  /** @param {File[]} files */
  async openFiles(files) {
    this.say("");
    this.element.ariaBusy = "true";
    const { entries, problems } = await readFiles(files, this.game.value, this.catalogue).finally(
      () => (this.element.ariaBusy = null),
    );
    if (entries.length > 0) this.open(entries[0].id, entries.length, problems);
    else this.say(problems.join("\n"), true);
  }

  async #openChosen() {
    const files = [...(this.#file.files ?? [])];
    this.#file.value = "";
    await this.openFiles(files);
  }

  async #readText() {
    try {
      /** @type {{ games: StudyGame[] }} */
      const { games } = await api.call(
        "study/paste",
        { game: this.game.value, text: this.#text.value },
        this.#reading.restart(),
      );
      const [{ game, start, moves, nodes, tags, players }] = games;
      const isPosition = games.length === 1 && !moves && !nodes && tags.length + players.length === 0;
      if (isPosition) return follow(link("analyse", { game, position: start }));
      this.open((await addGames(games, SOURCES.pasted))[0].id, games.length, []);
    } catch (error) {
      this.say(api.message(error), true);
    }
  }
}
