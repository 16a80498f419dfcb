/** Arena: tournaments, and the results files and training runs that the server was given. */

/** @import { Catalogue, ResultsFile } from "../types.js" */

import * as api from "../api.js";
import { fill, html, refill } from "../dom.js";
import { follow, link, showAddress } from "../memory.js";
import { gameTitle } from "../words.js";
import { Form } from "./form.js";
import { Results } from "./results.js";
import { runReport } from "./run.js";

const WELCOME = "Choose the players and press Start, to watch their ratings settle. Every game can then be opened.";
/** Between two looks at the server's list, and the least between two at a running tournament. In milliseconds. */
const [LIST_PAUSE, STANDINGS_PAUSE] = [3000, 400];

export default class Arena {
  /** @type {Record<string, () => void>} */
  keys = {};
  #files = html("div.card.shelf");
  #report = html("div.report", html("p.card.quiet", WELCOME));
  /** The results that have been shown, by their ids. Each keeps its chart and its place in its games. @type {Map<string, Results>} */
  #seen = new Map();
  /** What is shown. */
  #query = new URLSearchParams();
  #watching = new api.Aborter();

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.form = new Form(catalogue, (plan) => this.#start(plan));
    this.element = html("section.arena", html("div.stack", this.form.element, this.#files), this.#report);
  }

  /** @param {URLSearchParams} params */
  async enter(params) {
    const signal = this.#watching.restart();
    if (params.size > 0) this.#query = params;
    else showAddress(link("arena", Object.fromEntries(this.#query)));
    const [id, run] = [this.#query.get("results"), this.#query.get("run")];
    this.#watchFiles(signal);
    try {
      if (run) this.#reveal(runReport(await api.call(`runs/${encodeURIComponent(run)}`, undefined, signal)));
      else if (id) await this.#watch(id, signal);
    } catch (error) {
      this.#reveal(html("p.card.problem", api.message(error)));
    }
  }

  leave() {
    this.#watching.restart();
  }

  /** @param {HTMLElement} report */
  #reveal(report) {
    if (report.parentElement === this.#report) return;
    fill(this.#report, report);
    if (this.#report.offsetTop > innerHeight / 2) this.#report.scrollIntoView();
  }

  /**
   * Shows some results, and follows them for as long as they change. A file that the server was given may be growing.
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async #watch(id, signal) {
    const results =
      this.#seen.get(id) ??
      new Results(
        this.catalogue,
        (query) => this.#moved(id, query),
        () => this.#deleted(id),
      );
    if (!this.#seen.has(id)) fill(this.#report, html("p.card.quiet", "Reading the games…"));
    results.place(this.#query);
    for (let isFinal = false; !isFinal;) {
      const started = performance.now();
      let pause = LIST_PAUSE;
      try {
        const standings = await api.call(`results/${encodeURIComponent(id)}`, undefined, signal);
        results.show(standings);
        this.#seen.set(id, results);
        this.#reveal(results.element);
        isFinal = !standings.running && !(standings.given && standings.games < standings.planned);
        if (standings.running) pause = STANDINGS_PAUSE;
      } catch (error) {
        const isPassing = error instanceof api.ApiError && [0, 503].includes(error.status) && this.#seen.has(id);
        if (!isPassing) throw error;
        results.say(error.message);
      }
      // A long file is read less often, so that reading takes little time from the games.
      if (!isFinal) await api.wait(Math.max(pause, 4 * (performance.now() - started)), signal);
    }
    await this.#listFiles(signal);
  }

  /**
   * @param {string} id
   * @param {Record<string, string | number | null>} query Which of its games are listed.
   */
  #moved(id, query) {
    const address = link("arena", { results: id, ...query });
    this.#query = new URLSearchParams(address.split("?")[1]);
    showAddress(address);
  }

  /** @param {string} id */
  #deleted(id) {
    this.#seen.delete(id);
    this.#query = new URLSearchParams();
    fill(this.#report, html("p.card.quiet", WELCOME));
    follow("#/arena");
  }

  /** Keeps the list up to date, since other browsers start tournaments too. */
  async #watchFiles(/** @type {AbortSignal} */ signal) {
    for (;;) {
      await this.#listFiles(signal);
      await api.wait(LIST_PAUSE, signal);
    }
  }

  /** @param {AbortSignal} signal */
  async #listFiles(signal) {
    /** @type {Catalogue | void} */
    const catalogue = await api.call("catalogue", undefined, signal).catch((error) => void api.message(error));
    if (!catalogue) return;
    /** @type {(key: string, id: number, name: string, note: string) => HTMLElement} */
    const item = (key, id, name, note) => {
      const attributes = {
        href: link("arena", { [key]: id }),
        "data-key": key + id,
        "aria-current": this.#query.get(key) === String(id) && "true",
      };
      return html("li", html("a", attributes, name), " ", html("small.quiet", note));
    };
    const note = (/** @type {ResultsFile} */ { game, running }) =>
      gameTitle(catalogue, game) + (running ? ", running" : "");
    const items = [
      ...catalogue.results.toReversed().map((it) => item("results", it.id, it.name, note(it))),
      ...catalogue.runs.map(({ id, name }) => item("run", id, name, "training run")),
    ];
    const help = "The server's options db and run add your own.";
    refill(this.#files, html("h2", "Results and training runs"), html("ul", items), html("small.quiet", help));
  }

  /** @param {object} plan */
  async #start(plan) {
    [this.form.problem.textContent, this.form.start.disabled] = ["", true];
    try {
      const { id } = await api.call("results", plan);
      if (this.element.isConnected) follow(link("arena", { results: id }));
      else this.#query = new URLSearchParams({ results: id });
    } catch (error) {
      this.form.problem.textContent = api.message(error);
    } finally {
      this.form.start.disabled = false;
    }
  }
}
