/** A tournament's ratings as they settle, who beat whom, and its games. */

/** @import { Catalogue, Standing, Standings, StoredGame } from "../types.js" */
/** @import { Series } from "./chart.js" */

import * as api from "../api.js";
import { ask, button, fill, html, refill, row, saveFile, svg, table } from "../dom.js";
import { analysisLink } from "../memory.js";
import { count, gameTitle, leaders, percent, plural, signed } from "../words.js";
import { chart } from "./chart.js";

/** The chart keeps about so many moments of a run. */
const MOMENTS = 200;

export class Results {
  #heading = html("div.heading");
  #problem = html("p.problem", { role: "alert" });
  #progress = html("progress", { "aria-label": "Games played" });
  #standings = html("div.scrolls.standings");
  #remarks = html("div.quiet");
  #chart = html("div");
  #cross = html("div.card");
  #games = html("div.card.games");
  #overview = html("div.card", this.#heading, this.#problem, this.#progress, this.#standings, this.#remarks);
  element = html("div.stack", this.#overview, this.#chart, this.#cross, this.#games);
  /** @type {Standings[]} */
  #history = [];
  #listing = new api.Aborter();
  /** Whose games are listed, and from which one on. */
  #listed = { names: /** @type {string[]} */ ([]), skip: 0 };
  /** The number of games that there were when that list was asked for. A game that ends late takes an early number. */
  #listedAt = -1;
  #isListing = false;

  /**
   * @param {Catalogue} catalogue
   * @param {(query: Record<string, string | number | null>) => void} moved Is told which games the user has chosen to list.
   * @param {() => void} deleted
   */
  constructor(catalogue, moved, deleted) {
    this.catalogue = catalogue;
    this.moved = moved;
    this.deleted = deleted;
  }

  /** Takes the list of games that an address names. */
  place(/** @type {URLSearchParams} */ query) {
    const names = ["player", "opponent"].flatMap((key) => query.get(key) ?? []);
    const listed = { names, skip: Math.max(0, parseInt(query.get("skip") ?? "") || 0) };
    if (JSON.stringify(listed) !== JSON.stringify(this.#listed)) [this.#listed, this.#listedAt] = [listed, -1];
  }

  /** @param {string} problem */
  say(problem) {
    this.#problem.textContent = problem;
  }

  /** @param {Standings} standings */
  show(standings) {
    const { game, games, planned, players, running } = standings;
    this.say("");
    if (this.#history.length > MOMENTS) this.#history = this.#history.filter((_, index) => index % 2 === 0);
    if (this.#history.at(-1)?.games === games) this.#history.pop();
    this.#history.push(standings);
    const title = html("h1", `${standings.name}: ${gameTitle(this.catalogue, game)}`);
    const isUnfinished = planned && games < planned;
    const played = isUnfinished ? `${count(games)} of ${plural(planned, "game")}` : plural(games, "game");
    const state = running ? "Running: " : isUnfinished && !standings.given ? "Stopped: " : "";
    refill(this.#heading, title, html("span.quiet", { role: "status" }, state + played), this.#actions(standings));
    this.#progress.hidden = !running;
    this.#progress.max = planned ?? 1;
    this.#progress.value = games;

    const ranked = players.toSorted((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1));
    const remarks = [...standings.notes, ...(running ? [] : [...standings.conclusions, ...standings.warnings])];
    const faults = ranked.flatMap(({ name, faults }) =>
      faults.map((it) => `${name} forfeited ${plural(it.count, "game")} (${it.cause})${it.detail && `: ${it.detail}`}`),
    );
    const paragraphs = [...remarks, ...faults].map((text) => html("p", text));
    fill(this.#remarks, paragraphs);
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
    if (games !== this.#listedAt && !(running && this.#isListing)) this.#list(false);
  }

  /** @param {Standings} standings */
  #actions({ id, name, running, given, can_save }) {
    const save = async () =>
      saveFile(given ? name : `${name.toLowerCase().replace(" ", "-")}.db`, await api.file(`results/${id}/file`));
    const remove = async () => {
      if ((await ask(`Delete ${name} and its games?`, ["Delete"])) !== 0) return;
      await api.call(`results/${id}/delete`, {});
      this.deleted();
    };
    const buttons = [
      !given && button("Stop", () => api.call(`results/${id}/stop`, {}), { "data-key": "stop", disabled: !running }),
      can_save && button("Save", save, { "data-key": "save", title: "Save it as a results file" }),
      !given && button("Delete", remove, { "data-key": "delete", disabled: running }),
    ];
    return html("div.buttons", buttons);
  }

  /** @param {Standing[]} ranked */
  #showStandings(ranked) {
    const low = Math.min(...ranked.map((it) => it.rating_low));
    const high = Math.max(...ranked.map((it) => it.rating_high));
    const across = (/** @type {number} */ rating) => 5 + (190 * (rating - low)) / (high - low || 1);
    const rows = ranked.map(({ name, rank, games, score, rating, rating_low, rating_high }) => {
      const whisker = svg("path.whisker", { d: `M${across(rating_low)} 3v10m0-5H${across(rating_high)}m0-5v10` });
      const dot = svg("circle", { cx: across(rating), cy: 8, r: 3.5 });
      const bar = svg("svg.interval", { viewBox: "0 0 200 16", "aria-hidden": "true" }, whisker, dot);
      const who = button(name, () => this.#choose([name], 0, true), { class: "link", "data-key": name });
      const interval = `${signed(rating_low, 0)} to ${signed(rating_high, 0)}`;
      return row([rank, who, signed(rating, 0), interval, bar, percent(score), count(games)]);
    });
    const headings = ["", "Player", "Rating", "95% interval", "", "Score", "Games"];
    refill(this.#standings, table(headings, rows, { class: "figures" }));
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
      const attributes = { title: `+${ahead} =${level} −${behind}`, "data-key": `${own.name}\n${other.name}` };
      const listGames = () => this.#choose([own.name, other.name], 0, true);
      const result = button(`${Math.round(100 * share)}%`, listGames, { class: "plain", ...attributes });
      result.style.setProperty("--share", `${Math.round(45 * share)}%`);
      return result;
    };
    const rows = ranked.map((own) => row([`${own.rank}. ${own.name}`, ...ranked.map((other) => cell(own, other))]));
    const heading = (/** @type {Standing} */ own) =>
      ranked.some((other) => other !== own && other.rank === own.rank) ? `${own.rank} ${own.name}` : own.rank;
    const grid = table(["", ...ranked.map(heading)], rows, { class: "figures cross" });
    const scrolled = this.#cross.querySelector(".scrolls")?.scrollLeft ?? 0;
    const scroller = html("div.scrolls", grid);
    refill(this.#cross, html("h2", "How often each finished ahead of each"), scroller);
    scroller.scrollLeft = scrolled;
  }

  /**
   * @param {string[]} names
   * @param {number} skip
   * @param {boolean} reveals
   */
  #choose(names, skip, reveals = false) {
    this.#listed = { names, skip };
    this.moved({ player: names[0] ?? null, opponent: names[1] ?? null, skip: skip || null });
    return this.#list(reveals);
  }

  /** @param {boolean} reveals */
  async #list(reveals) {
    const [{ id, seats, games: total }, { names, skip }] = [this.#history[this.#history.length - 1], this.#listed];
    const signal = this.#listing.restart();
    const query = new URLSearchParams({ skip: String(skip) });
    names.forEach((name, index) => query.set(index ? "opponent" : "player", name));
    this.#isListing = true;
    /** @type {{ game: string, games: StoredGame[], more: boolean }} */
    const { game, games, more } = await api
      .call(`results/${id}/games?${query}`, undefined, signal)
      .finally(() => (this.#isListing &&= signal.aborted));
    this.#listedAt = total;
    const line = (/** @type {StoredGame} */ { number, forfeit, adjudicated, ...record }) => {
      const winners = leaders(record.players, record.payoffs);
      const result = winners.length === record.players.length ? "Draw" : winners.join(", ");
      const open = html("a", { href: analysisLink({ ...record, game }), "data-key": number }, `Game ${count(number)}`);
      const cause = forfeit ? `, by forfeit (${forfeit.cause})` : adjudicated ? ", by adjudication" : "";
      return row([open, ...record.players, result + cause]);
    };
    const turn = (/** @type {string} */ label, /** @type {number} */ to, /** @type {boolean} */ isPossible) =>
      button(label, () => this.#choose(names, to), { disabled: !isPossible, "data-key": label });
    const title = html("h2", names.length ? `Games of ${names.join(" and ")}` : "Games");
    const heading = html("div.heading", title, names.length > 0 && button("All games", () => this.#choose([], 0)));
    const list = html("div.scrolls", table(["", ...seats.map(({ name }) => name), "Winner"], games.map(line)));
    const paging = [turn("Earlier", Math.max(0, skip - 25), skip > 0), turn("Later", skip + games.length, more)];
    refill(this.#games, heading, list, html("div.buttons.end", paging));
    if (reveals) this.#games.scrollIntoView({ behavior: "smooth" });
  }
}
