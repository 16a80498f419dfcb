/** Where a position or a game comes from, and where it goes: pasted text, a file, a download. */

/** @import { About, GameRecord } from "../types.js" */

import * as api from "../api.js";
import { VERBATIM, button, field, fill, html, select } from "../dom.js";
import { GamePicker } from "../parts/pickers.js";
import { count, plural } from "../words.js";
import { newRecord } from "./line.js";

export class Source {
  text = html("textarea", { rows: 2, ...VERBATIM, onfocus: () => this.text.select() });
  #games = html("div");
  #problem = html("p.problem", { role: "alert" });
  #file = html("input", { type: "file", hidden: true, onchange: () => this.#openFile() });

  /**
   * @param {About[]} games
   * @param {(record: GameRecord) => void} open
   * @param {Node[]} actions
   */
  constructor(games, open, actions) {
    this.open = open;
    this.game = new GamePicker(games, (game) => {
      this.clear();
      open(newRecord(game));
    });
    this.text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.#read();
    });
    const own = [button("Load", () => this.#read()), button("Open a file…", () => this.#file.click())];
    const buttons = html("div.buttons", own, actions, this.#file);
    const box = field("Position, or a game to paste", this.text);
    this.element = html("div.card", this.game.element, box, buttons, this.#problem, this.#games);
  }

  /** Clears the last file's games and the error message. */
  clear() {
    fill(this.#games);
    fill(this.#problem);
  }

  /** @param {unknown} error */
  showError(error) {
    this.#problem.textContent = api.message(error);
  }

  /** Reads the text as a position or else as a record. If both fail, the error is that of the likelier. */
  async #read() {
    const [game, text] = [this.game.value, this.text.value.trim()];
    const isRecord = /^(\[\w+ +"|\(;)/.test(text) && !/^\[FEN [^\n]*$/i.test(text);
    const asPosition = async () => {
      const { start, played } = await api.start(game, text);
      this.clear();
      this.open({ ...newRecord(game, start), moves: played.map(({ move }) => move) });
    };
    const asRecord = (/** @type {unknown} */ error) => this.#import(new Blob([text]), error);
    await (isRecord ? asRecord(undefined) : asPosition().catch(asRecord)).catch((error) => this.showError(error));
  }

  async #openFile() {
    const [file] = this.#file.files ?? [];
    if (file) await this.#import(file, undefined).catch((error) => this.showError(error));
    this.#file.value = "";
  }

  /**
   * @param {Blob} file
   * @param {unknown} earlier What to throw if not even one move can be read.
   */
  async #import(file, earlier) {
    /** @type {{ count: number, games: GameRecord[] }} */
    const { count: all, games } = await api.call(`import?game=${encodeURIComponent(this.game.value)}`, file);
    if (games.every((game) => game.error && game.moves.length === 0))
      throw earlier ?? new api.ApiError(games[0].error ?? "");
    const choose = (/** @type {number} */ index) => {
      const { error, warnings = [] } = games[index];
      this.#problem.textContent = [error && `The game breaks off at ${error}`, ...warnings].filter(Boolean).join("; ");
      this.open(games[index]);
    };
    const title = (/** @type {GameRecord} */ { players, moves, error }, /** @type {number} */ index) => [
      String(index),
      `${index + 1}. ${[players.join(" – "), plural(moves.length, "move"), error && "broken"].filter(Boolean).join(", ")}`,
    ];
    const list = select(games.map(title), "0", { onchange: () => choose(list.selectedIndex) });
    const part = all > games.length ? `The first ${count(games.length)} of its` : "Its";
    fill(this.#games, all > 1 && field(`${part} ${count(all)} games`, list));
    choose(0);
  }
}

/**
 * Saves a game in its usual format.
 * @param {GameRecord} record
 * @param {(string | null)[]} comments One for each move.
 */
export async function download({ game, start, moves, players, payoffs, unclaimed, opening_plies }, comments) {
  const request = { game, position: start, moves, players, payoffs, unclaimed, opening_plies, comments };
  const { format, text } = await api.call("export", request);
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: `${game.split(":")[0]}.${format === "record" ? "txt" : format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
