/** Arena: tournaments, and the results files and training runs that the server was given. */

/** @import { Catalogue, Standings } from "../types.js" */

import * as api from "../api.js";
import { fill, html } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { gameTitle } from "../words.js";
import { Form } from "./form.js";
import { Results } from "./results.js";
import { runReport } from "./run.js";

const WELCOME = "Choose the players and press Start, to watch their ratings settle. Every game can then be opened.";

export default class Arena {
  /** @type {Record<string, () => void>} */
  keys = {};
  #files = html("div.card.shelf");
  #report = html("div.report", html("p.card.quiet", WELCOME));
  /** This page's own tournaments, which go on while other things are shown. @type {Map<number, Results>} */
  #own = new Map();
  #loading = new api.Aborter();
  #address = "#/arena";
  /** Whether what that address names has been read. */
  #isShown = true;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.form = new Form(catalogue, (plan) => this.#run(plan));
    this.element = html("section.arena", html("div.stack", this.form.element, this.#files), this.#report);
  }

  /** @param {URLSearchParams} params */
  async enter(params) {
    const query = params.size === 0 && !this.#isShown ? new URLSearchParams(this.#address.split("?")[1]) : params;
    if (query.size > 0) this.#isShown = false;
    const results = query.get("results");
    const run = query.get("run");
    const signal = this.#loading.restart();
    if (query.size > 0) this.#address = link("arena", { results, run });
    showAddress(this.#address);
    this.#listFiles();
    try {
      if (run) this.#reveal(runReport(await api.call(`runs/${encodeURIComponent(run)}`, undefined, signal)));
      else if (results) this.#reveal((this.#own.get(Number(results)) ?? (await this.#read(results, signal))).element);
    } catch (error) {
      this.#reveal(html("p.card.problem", api.message(error)));
    }
  }

  leave() {
    this.#loading.restart();
  }

  /** @param {HTMLElement} report */
  #reveal(report) {
    this.#isShown = true;
    fill(this.#report, report);
    if (this.#report.offsetTop > innerHeight / 2) this.#report.scrollIntoView();
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async #read(id, signal) {
    const results = new Results(this.catalogue);
    fill(this.#report, html("p.card.quiet", "Reading the games…"));
    results.show(await api.call(`results/${encodeURIComponent(id)}`, undefined, signal), undefined);
    return results;
  }

  async #listFiles() {
    /** @type {Catalogue} */
    const { results, runs } = await api.call("catalogue");
    /** @type {(query: Record<string, number>, name: string, note: string) => HTMLElement} */
    const item = (query, name, note) => {
      const href = link("arena", query);
      const anchor = html("a", { href, "aria-current": href === this.#address && "true" }, name);
      return html("li", anchor, " ", html("small.quiet", note));
    };
    const items = [
      ...results.map(({ id, name, game }) => item({ results: id }, name, gameTitle(this.catalogue, game))),
      ...runs.map(({ id, name }) => item({ run: id }, name, "training run")),
    ];
    const help = "The server's options db and run add your own. Tournaments from this page last until it ends.";
    fill(this.#files, html("h2", "Results and training runs"), html("ul", items), html("small.quiet", help));
  }

  /** @param {object} plan */
  async #run(plan) {
    const [results, running] = [new Results(this.catalogue), new AbortController()];
    /** @type {Standings | undefined} */
    let latest;
    [this.form.problem.textContent, this.form.start.disabled] = ["", true];
    try {
      for await (const standings of api.stream("tournament", plan, running.signal)) {
        results.show(standings, standings.done ? undefined : () => running.abort());
        if (!latest) {
          this.#own.set(standings.id, results);
          if (this.element.isConnected) location.hash = link("arena", { results: standings.id });
        }
        latest = standings;
      }
    } catch (error) {
      if (latest) results.show(latest, undefined);
      this.form.problem.textContent = api.message(error);
    } finally {
      this.form.start.disabled = false;
    }
  }
}
