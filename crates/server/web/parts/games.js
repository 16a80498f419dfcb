/** A list of games, a page at a time. */

/** @import { Catalogue, StudyGame } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import { button, html, refill } from "../dom.js";
import { movesOf, tagOf } from "../store/library.js";
import { count, gameTitle, plural } from "../words.js";

export const PAGE = 25;

/** Who played, or else what the game is called. */
export function gameName(/** @type {Entry} */ entry) {
  return entry.players.some((name) => name && name !== "?")
    ? entry.players.map((name) => name || "?").join(" – ")
    : `${entry.source}${entry.number && entry.number > 1 ? `, game ${count(entry.number)}` : ""}`;
}

/** @param {StudyGame} game */
export function resultOf(game) {
  const { payoffs, players } = game;
  if (!payoffs) return "*";
  const [first, second] = payoffs;
  if (payoffs.length === 2)
    return tagOf(game, "Score") || (first === second ? "½–½" : `${Math.max(0, first)}–${Math.max(0, second)}`);
  const winner = payoffs.indexOf(Math.max(...payoffs));
  return `${players[winner] || `Seat ${winner + 1}`} won`;
}

export class GameList {
  #items = html("ul.game-list");
  #place = html("span.quiet");
  #earlier = button("Earlier", () => this.turn(this.#page - 1));
  #later = button("Later", () => this.turn(this.#page + 1));
  #paging = html("div.buttons.end", this.#place, this.#earlier, this.#later);
  element = html("div.listing", this.#items, this.#paging);
  #page = 0;

  /**
   * @param {Catalogue} catalogue
   * @param {(page: number) => void} turn
   */
  constructor(catalogue, turn) {
    this.catalogue = catalogue;
    this.turn = turn;
  }

  /**
   * @param {Entry[]} entries
   * @param {number} page From 0.
   * @param {object} options
   * @param {(entry: Entry) => string} options.linkOf
   * @param {string} [options.current] The id of the game that is open.
   * @param {(entry: Entry) => HTMLElement} [options.extra] What ends a game's row.
   * @param {(entry: Entry) => void} [options.onOpen] Is called before a game's link is followed.
   */
  show(entries, page, { linkOf, current, extra, onOpen }) {
    this.#page = Math.max(0, Math.min(page, Math.ceil(entries.length / PAGE) - 1));
    const [first, shown] = [this.#page * PAGE, entries.slice(this.#page * PAGE, (this.#page + 1) * PAGE)];
    const item = (/** @type {Entry} */ entry) => {
      const date = tagOf(entry, "Date") || tagOf(entry, "UTCDate");
      const kind = gameTitle(this.catalogue, entry.game);
      const facts = [tagOf(entry, "Event"), date, kind, plural(movesOf(entry).length, "ply", "plies")];
      const details = html("small", facts.filter(Boolean).join(" · "), entry.error && html("b.problem", " · damaged"));
      const attributes = { href: linkOf(entry), "data-key": entry.id, "aria-current": entry.id === current && "true" };
      const opening = {
        onclick: () => onOpen?.(entry),
        onauxclick: () => onOpen?.(entry),
        oncontextmenu: () => onOpen?.(entry),
      };
      const title = html("span.title", gameName(entry));
      return html(
        "li",
        html("a", { ...attributes, ...opening }, title, html("b.result", resultOf(entry)), details),
        extra?.(entry),
      );
    };
    refill(this.#items, shown.map(item));
    this.#place.textContent = `${count(first + 1)}–${count(first + shown.length)} of ${count(entries.length)}`;
    this.#earlier.disabled = first === 0;
    this.#later.disabled = first + PAGE >= entries.length;
    this.#paging.hidden = entries.length <= PAGE;
  }
}
