/** The opening explorer: what was played in this position, in My games or in the server's files, and how it scored. */

/** @import { Catalogue, Exploration, Outcomes, Position, PositionRequest } from "../types.js" */

import * as api from "../api.js";
import { button, field, fill, html, refill, row, select, table } from "../dom.js";
import { link, load, store } from "../memory.js";
import { SOURCES, bare, library } from "../store/library.js";
import { count, percent, plural } from "../words.js";

/** The shares of wins, draws and losses, as one bar. */
function outcomeBar(/** @type {Outcomes} */ { wins, draws, losses }) {
  const part = (/** @type {number} */ games) => {
    const span = html("span");
    span.style.flexGrow = String(games);
    return span;
  };
  const words = `${count(wins)} won, ${count(draws)} drawn, ${count(losses)} lost`;
  return html("span.outcomes", { role: "img", "aria-label": words, title: words }, [wins, draws, losses].map(part));
}

export class Explorer {
  #choices = load("explorer", { source: "", name: "", side: "" });
  #name = html("input", { placeholder: "Anybody", value: this.#choices.name, onchange: () => this.#choose() });
  #side = select([], "", { onchange: () => this.#choose() });
  #summary = html("p", { role: "status" });
  #rows = html("div.explored");
  #searching = new api.Aborter();
  /** @type {{ request: PositionRequest, position: Position } | undefined} */
  #subject;

  /**
   * @param {Catalogue} catalogue
   * @param {(move: string) => void} play
   */
  constructor(catalogue, play) {
    this.play = play;
    const hasFiles = catalogue.game_files.length > 0;
    const sources = [...(hasFiles ? [["server", "The server's files"]] : []), ["mine", "My games"]];
    this.source = select(sources, this.#choices.source, { onchange: () => this.#choose() });
    const fields = [hasFiles && field("Games", this.source), field("Player", this.#name), field("Side", this.#side)];
    this.element = html("div.stack.tight", html("div.fields.halves", fields), this.#summary, this.#rows);
  }

  /**
   * @param {PositionRequest} request
   * @param {Position} position
   */
  show(request, position) {
    if (this.#subject?.position === position) return;
    this.#subject = { request, position };
    const sides = position.seats.map((side) => html("option", { selected: side === this.#choices.side }, side));
    fill(this.#side, html("option", { value: "" }, "To move"), sides);
    this.#search();
  }

  stop() {
    this.#searching.restart();
    this.#subject = undefined;
  }

  #choose() {
    this.#choices = { source: this.source.value, name: this.#name.value.trim(), side: this.#side.value };
    store("explorer", this.#choices);
    this.#search();
  }

  async #search() {
    const [subject, signal] = [this.#subject, this.#searching.restart()];
    if (!subject) return;
    const { request, position } = subject;
    const [{ name }, isMine] = [this.#choices, this.source.value === "mine"];
    this.#side.disabled = !name;
    this.#rows.ariaBusy = "true";
    // Until the answer comes, the link would list the games of the position before.
    this.#summary.querySelector("a")?.removeAttribute("href");
    // Somebody who steps through a game has no use for a search of each position on the way.
    await api.wait(100, signal);
    const own =
      isMine && (await library.all()).filter(({ game, source }) => game === position.game && source !== SOURCES.board);
    const body = {
      ...request,
      games: own ? own.map(bare) : null,
      name: name || null,
      side: (name && this.#side.value) || null,
    };
    try {
      /** @type {Exploration} */
      const found = await api.call("study/explore", body, signal);
      const list = link("games", { ...request, source: isMine ? null : "server", player: name });
      const games = html("a", { href: list }, plural(found.games, "game"));
      const scoring =
        found.score === null ? "." : `, and ${position.seats[position.viewpoint]} scores ${percent(found.score)}.`;
      const reach =
        found.games > 0
          ? [games, ` reach${found.games === 1 ? "es" : ""} this position${scoring}`]
          : "No game reaches this position.";
      fill(this.#summary, found.name && html("b", `${found.name}. `), reach);
      const rows = found.moves.filter((move) => move.games > 0).map((move) => this.#row(move));
      refill(
        this.#rows,
        rows.length > 0 && table(["Move", "Games", "Won, drawn, lost", "Score"], rows, { class: "figures" }),
      );
    } catch (error) {
      fill(this.#summary, html("span.problem", api.message(error)));
      fill(this.#rows);
    }
    this.#rows.ariaBusy = null;
  }

  /** @param {Exploration["moves"][number]} explored */
  #row(explored) {
    const { move, label, name, games, score } = explored;
    const play = () => this.#rows.ariaBusy || this.play(move);
    const title = [button(label, () => {}, { class: "plain", "data-key": move }), name && html("small.quiet", name)];
    return row(
      [html("span", title), count(games), outcomeBar(explored), score === null ? "" : `${Math.round(100 * score)}%`],
      { onclick: play },
    );
  }
}
