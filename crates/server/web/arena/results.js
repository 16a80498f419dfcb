/** A tournament's ratings as they settle, who beat whom, and its games. */

/** @import { Catalogue, Standing, Standings, StoredGame } from "../types.js" */
/** @import { Series } from "./chart.js" */

import * as api from "../api.js";
import { button, fill, html, refill, row, svg, table } from "../dom.js";
import { link } from "../memory.js";
import { count, gameTitle, percent, plural, signed } from "../words.js";
import { chart } from "./chart.js";

/** The chart keeps about so many moments of a run. */
const MOMENTS = 200;

export class Results {
  #heading = html("div", { class: "heading" });
  #progress = html("progress", { "aria-label": "Games played" });
  #standings = html("div", { class: "scrolls standings" });
  #remarks = html("div", { class: "quiet" });
  #chart = html("div");
  #cross = html("div", { class: "card" });
  #games = html("div", { class: "card games" });
  element = html(
    "div",
    { class: "stack" },
    html("div", { class: "card" }, this.#heading, this.#progress, this.#standings, this.#remarks),
    this.#chart,
    this.#cross,
    this.#games,
  );
  /** @type {Standings[]} */
  #history = [];
  #listing = new api.Latest();
  /** Whose games are listed, and whether that list has room for more. */
  #listed = { names: /** @type {string[]} */ ([]), skip: 0, isShort: true };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
  }

  /**
   * @param {Standings} standings
   * @param {(() => void) | undefined} stop Is given while games are being played.
   */
  show(standings, stop) {
    const { name, game, games, planned, players } = standings;
    if (this.#history.length > MOMENTS) this.#history = this.#history.filter((_, index) => index % 2 === 0);
    this.#history.push(standings);
    const progress =
      planned && games < planned ? `${count(games)} of ${plural(planned, "game")}` : plural(games, "game");
    refill(
      this.#heading,
      html("h1", {}, `${name}: ${gameTitle(this.catalogue, game)}`),
      html("span", { class: "quiet", role: "status" }, progress),
      stop && button("Stop", stop, { "data-key": "stop" }),
    );
    [this.#progress.hidden, this.#progress.max, this.#progress.value] = [!stop, planned ?? 1, games];

    const ranked = players.toSorted((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1));
    const remarks = [...(standings.notes ?? []), ...(stop ? [] : [...standings.conclusions, ...standings.warnings])];
    const faults = ranked.flatMap(({ name, faults }) =>
      faults.map((it) => `${name} forfeited ${plural(it.count, "game")} (${it.cause})${it.detail && `: ${it.detail}`}`),
    );
    fill(
      this.#remarks,
      [...remarks, ...faults].map((text) => html("p", {}, text)),
    );
    this.#showStandings(ranked);
    this.#showCross(players, ranked);
    // The first few games give intervals so wide that they would squash the rest.
    const settled = this.#history.filter((moment) => moment.games >= Math.max(1, games / 50));
    /** @type {Series[]} */
    const series = ranked.map(({ name }) => ({
      name,
      points: settled.flatMap(({ games, players }) =>
        players
          .filter((it) => it.name === name)
          .map((it) => ({ x: games, y: it.rating, low: it.rating_low, high: it.rating_high })),
      ),
    }));
    fill(this.#chart, settled.length > 1 && chart("Ratings as the games come in", series));
    if (this.#listed.isShort) this.#list(this.#listed.names, this.#listed.skip);
  }

  /** @param {Standing[]} ranked */
  #showStandings(ranked) {
    const [low, high] = [
      Math.min(...ranked.map((it) => it.rating_low)),
      Math.max(...ranked.map((it) => it.rating_high)),
    ];
    const across = (/** @type {number} */ rating) => 5 + (190 * (rating - low)) / (high - low || 1);
    const rows = ranked.map(({ name, rank, games, score, rating, rating_low, rating_high }) => {
      const whisker = svg("path", {
        class: "whisker",
        d: `M${across(rating_low)} 3v10m0-5H${across(rating_high)}m0-5v10`,
      });
      const bar = svg(
        "svg",
        { class: "interval", viewBox: "0 0 200 16", "aria-hidden": "true" },
        whisker,
        svg("circle", { cx: across(rating), cy: 8, r: 3.5 }),
      );
      const who = button(name, () => this.#list([name], 0, true), { class: "link", "data-key": name });
      return row([
        rank,
        who,
        signed(rating, 0),
        `${signed(rating_low, 0)} to ${signed(rating_high, 0)}`,
        bar,
        percent(score),
        count(games),
      ]);
    });
    refill(
      this.#standings,
      table(["", "Player", "Rating", "95% interval", "", "Score", "Games"], rows, { class: "figures" }),
    );
  }

  /**
   * @param {Standing[]} players
   * @param {Standing[]} ranked
   */
  #showCross(players, ranked) {
    const cell = (/** @type {Standing} */ own, /** @type {Standing} */ other) => {
      const [ahead, level, behind] = own.against[players.indexOf(other)];
      if (own === other || ahead + level + behind === 0) return "";
      const share = (ahead + level / 2) / (ahead + level + behind);
      const attributes = {
        class: "plain",
        title: `+${ahead} =${level} −${behind}`,
        "data-key": `${own.name}\n${other.name}`,
      };
      const result = button(
        `${Math.round(100 * share)}%`,
        () => this.#list([own.name, other.name], 0, true),
        attributes,
      );
      result.style.setProperty("--share", `${Math.round(45 * share)}%`);
      return result;
    };
    const rows = ranked.map((own) => row([`${own.rank}. ${own.name}`, ...ranked.map((other) => cell(own, other))]));
    const heading = (/** @type {Standing} */ own) =>
      ranked.some((other) => other !== own && other.rank === own.rank) ? `${own.rank} ${own.name}` : own.rank;
    const grid = table(["", ...ranked.map(heading)], rows, { class: "figures cross" });
    const scrolled = this.#cross.querySelector(".scrolls")?.scrollLeft ?? 0;
    const scroller = html("div", { class: "scrolls" }, grid);
    refill(this.#cross, html("h2", {}, "How often each finished ahead of each"), scroller);
    scroller.scrollLeft = scrolled;
  }

  /**
   * @param {string[]} names
   * @param {number} skip
   * @param {boolean} reveals
   */
  async #list(names, skip, reveals = false) {
    const { id, seats } = this.#history[this.#history.length - 1];
    const query = new URLSearchParams([
      ["skip", String(skip)],
      ...names.map((name, index) => [index ? "opponent" : "player", name]),
    ]);
    this.#listed = { names, skip, isShort: true };
    /** @type {{ game: string, games: StoredGame[], more: boolean }} */
    const { game, games, more } = await api.ask(`results/${id}/games?${query}`, undefined, this.#listing.restart());
    this.#listed.isShort = !more;
    const line = (/** @type {StoredGame} */ { number, players, payoffs, start, moves, opening_plies, forfeit }) => {
      const first = players.filter((_, seat) => payoffs[seat] === Math.max(...payoffs));
      const result = `${first.length === players.length ? "Draw" : first.join(", ")}${forfeit ? `, by forfeit (${forfeit.cause})` : ""}`;
      const opening = opening_plies || null;
      const href = link("analyse", {
        game,
        position: start,
        moves,
        opening,
        payoffs,
        players: JSON.stringify(players),
      });
      return row([html("a", { href, "data-key": number }, `Game ${count(number)}`), ...players, result]);
    };
    const turn = (/** @type {string} */ label, /** @type {number} */ to, /** @type {boolean} */ isPossible) =>
      button(label, () => this.#list(names, to), { disabled: !isPossible, "data-key": label });
    refill(
      this.#games,
      html(
        "div",
        { class: "heading" },
        html("h2", {}, names.length ? `Games of ${names.join(" and ")}` : "Games"),
        names.length > 0 && button("All games", () => this.#list([], 0)),
      ),
      html("div", { class: "scrolls" }, table(["", ...seats.map(({ name }) => name), "Winner"], games.map(line))),
      html(
        "div",
        { class: "buttons end" },
        turn("Earlier", Math.max(0, skip - 25), skip > 0),
        turn("Later", skip + games.length, more),
      ),
    );
    if (reveals) this.#games.scrollIntoView({ behavior: "smooth" });
  }
}
