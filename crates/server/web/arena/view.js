/** Arena: tournaments, and the results files and training runs that the server was given. */

/** @import { Catalogue, Standings } from "../types.js" */

import * as api from "../api.js";
import { fill, html } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { gameTitle } from "../words.js";
import { Form } from "./form.js";
import { Results } from "./results.js";
import { runReport } from "./run.js";

export default class Arena {
  /** @type {Record<string, () => void>} */
  keys = {};
  #shelf = html("div", { class: "card shelf" });
  #report = html(
    "div",
    { class: "report" },
    html(
      "p",
      { class: "card quiet" },
      "Choose the players and press Start, to watch their ratings settle. Every game can then be opened.",
    ),
  );
  /** This page's own tournaments, which go on while other things are shown. @type {Map<number, Results>} */
  #own = new Map();
  #loading = new api.Latest();
  #address = "#/arena";
  /** Whether what that address names has been read. */
  #isShown = true;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.form = new Form(catalogue, (plan) => this.#run(plan));
    this.element = html(
      "section",
      { class: "arena" },
      html("div", { class: "stack" }, this.form.element, this.#shelf),
      this.#report,
    );
  }

  /** @param {URLSearchParams} given */
  async enter(given) {
    const query = given.size === 0 && !this.#isShown ? new URLSearchParams(this.#address.split("?")[1]) : given;
    if (query.size > 0) this.#isShown = false;
    const [results, run, signal] = [query.get("results"), query.get("run"), this.#loading.restart()];
    if (query.size > 0) this.#address = link("arena", { results, run });
    showAddress(this.#address);
    this.#showShelf();
    try {
      if (run) this.#reveal(runReport(await api.ask(`runs/${encodeURIComponent(run)}`, undefined, signal)));
      else if (results) this.#reveal((this.#own.get(Number(results)) ?? (await this.#read(results, signal))).element);
    } catch (error) {
      this.#reveal(html("p", { class: "card problem" }, api.reason(error)));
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
    fill(this.#report, html("p", { class: "card quiet" }, "Reading the games…"));
    results.show(await api.ask(`results/${encodeURIComponent(id)}`, undefined, signal), undefined);
    return results;
  }

  async #showShelf() {
    /** @type {Catalogue} */
    const { results, runs } = await api.ask("catalogue");
    const item = (/** @type {string} */ href, /** @type {string} */ name, /** @type {string} */ note) =>
      html(
        "li",
        {},
        html("a", { href, "aria-current": href === this.#address && "true" }, name),
        " ",
        html("small", { class: "quiet" }, note),
      );
    const items = [
      ...results.map(({ id, name, game }) =>
        item(link("arena", { results: id }), name, gameTitle(this.catalogue, game)),
      ),
      ...runs.map(({ id, name }) => item(link("arena", { run: id }), name, "training run")),
    ];
    const help = "The server's options db and run add your own. Tournaments from this page last until it ends.";
    fill(
      this.#shelf,
      html("h2", {}, "Results and training runs"),
      html("ul", {}, items),
      html("small", { class: "quiet" }, help),
    );
  }

  /** @param {object} plan */
  async #run(plan) {
    const [results, running] = [new Results(this.catalogue), new AbortController()];
    /** @type {Standings | undefined} */
    let latest;
    [this.form.problem.textContent, this.form.start.disabled] = ["", true];
    try {
      for await (const standings of api.follow("tournament", plan, running.signal)) {
        results.show(standings, standings.done ? undefined : () => running.abort());
        if (!latest) {
          this.#own.set(standings.id, results);
          if (this.element.isConnected) location.hash = link("arena", { results: standings.id });
        }
        latest = standings;
      }
    } catch (error) {
      if (latest) results.show(latest, undefined);
      this.form.problem.textContent = api.reason(error);
    } finally {
      this.form.start.disabled = false;
    }
  }
}
