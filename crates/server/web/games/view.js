/** My games: the games that were played or opened, to search, review and export. The address holds the search. */

/** @import { Catalogue } from "../types.js" */
/** @import { Entry } from "../store/library.js" */
/** @import { KeptReview } from "../store/reviews.js" */
/** @import { Filter, Matches } from "./search.js" */

import * as api from "../api.js";
import { VERBATIM, ask, button, field, fill, html, select, setValue } from "../dom.js";
import { follow, link, listParameter, showAddress } from "../memory.js";
import { GameList, gameName } from "../parts/games.js";
import { Mistakes, ReviewControls } from "../parts/mistakes.js";
import { library } from "../store/library.js";
import { reviewer, reviews } from "../store/reviews.js";
import { download, readFiles } from "../study/files.js";
import { count, gameTitle, plural } from "../words.js";
import { SERVER, USUAL_GAME, search } from "./search.js";

const WELCOME =
  "The games that you play, open or annotate are kept here, in this browser. Drop a file on the page to add its games.";
/** @type {Filter} */
const EVERYTHING = { player: "", game: "", source: "", position: "", moves: [] };

export default class Games {
  #filter = EVERYTHING;
  #page = 0;
  /** @type {Matches} */
  #matches = { entries: [], count: 0, plies: new Map() };
  /** What each deletion took, so that it can be undone. @type {{ entries: Entry[], reviewed: KeptReview[] }[]} */
  #deleted = [];
  #searching = new api.Aborter();

  #player = html("input", { type: "search", oninput: () => this.#narrow({ player: this.#player.value }) });
  #game = select([], "", { onchange: () => this.#narrow({ game: this.#game.value, position: "", moves: [] }) });
  #source = select([], "", { onchange: () => this.#narrow({ source: this.#source.value }) });
  #position = html("input", { type: "search", placeholder: "A position, or the moves to it", ...VERBATIM });
  #file = html("input", { type: "file", multiple: true, hidden: true, onchange: () => this.#openChosen() });
  #count = html("span.quiet", { role: "status" });
  #problem = html("p.problem", { role: "alert" });
  #notice = html("p.problem", { role: "alert" });
  #welcome = html("p.quiet", WELCOME);
  #export = button("Export", () => this.#download());
  #delete = button("Delete", () => this.#deleteAll());
  #restore = button("Undo", () => this.#undo());
  #controls = new ReviewControls(() => reviewer.add(this.#keep(this.#matches.entries)));
  #mistakes = new Mistakes(({ id }, { ply }) => follow(link("analyse", { id, ply: ply - 1 })));

  keys = { u: () => this.#undo(), "ctrl+z": () => this.#undo() };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.list = new GameList(catalogue, (page) => this.#narrow({}, page));
    const position = field("Position", this.#position);
    position.classList.add("wide");
    this.#position.addEventListener("change", () => this.#narrow({ position: this.#position.value.trim(), moves: [] }));
    const fields = [field("Player", this.#player), field("Game", this.#game), field("From", this.#source), position];
    const open = button("Open a file…", () => this.#file.click(), { class: "primary" });
    const games = html(
      "div.card",
      html("div.heading", html("h1", "My games"), this.#count),
      html("div.fields", fields),
      html("div.buttons", open, this.#export, this.#delete, this.#restore, this.#file),
      [this.#notice, this.#problem, this.#welcome, this.list.element],
    );
    const reviewed = html(
      "div.card",
      html("h2", "Mistakes in these games"),
      this.#controls.element,
      this.#mistakes.element,
    );
    this.element = html("section.library", games, reviewed);
    library.watch(() => this.element.isConnected && this.#search());
    reviews.watch(() => this.element.isConnected && this.#showReviews());
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    if (query.size > 0) {
      const [player, game, source, position] = ["player", "game", "source", "position"].map(
        (key) => query.get(key) ?? "",
      );
      this.#filter = { player, game, source, position, moves: listParameter(query, "moves") };
      this.#page = (parseInt(query.get("page") ?? "") || 1) - 1;
    }
    await this.#search();
  }

  leave() {
    this.#searching.restart();
  }

  /** @param {File[]} files */
  async openFiles(files) {
    [this.#notice.textContent, this.#count.textContent] = ["", "Reading…"];
    const { entries, problems } = await readFiles(files, this.#filter.game || USUAL_GAME, this.catalogue);
    this.#notice.textContent = problems.join("\n");
    await this.#narrow(entries.length > 0 ? EVERYTHING : {});
  }

  async #openChosen() {
    const files = [...(this.#file.files ?? [])];
    this.#file.value = "";
    await this.openFiles(files);
  }

  /** @param {Partial<Filter>} changes */
  #narrow(changes, page = 0) {
    [this.#filter, this.#page] = [{ ...this.#filter, ...changes }, page];
    return this.element.isConnected ? this.#search() : undefined;
  }

  async #search() {
    const [filter, signal] = [this.#filter, this.#searching.restart()];
    showAddress(link("games", { ...filter, page: this.#page ? this.#page + 1 : null }));
    const [all] = await Promise.all([library.all(), reviews.all()]);
    signal.throwIfAborted();
    this.#showFilter(all);
    try {
      if (filter.source === SERVER) await api.wait(200, signal);
      this.#matches = await search(filter, signal);
      this.#problem.textContent = "";
    } catch (error) {
      this.#problem.textContent = api.message(error);
      this.#matches = { entries: [], count: 0, plies: new Map() };
    }
    this.#welcome.hidden = all.length > 0 || filter.source === SERVER;
    this.#showGames(all.length);
    this.#showReviews();
  }

  /** @param {Entry[]} all */
  #showFilter(all) {
    const { player, game, source, position, moves } = this.#filter;
    /** @type {(list: HTMLSelectElement, options: string[][], value: string) => void} */
    const offer = (list, options, value) => {
      const isSame = String(options.map(([own]) => own)) === String([...list.options].map((it) => it.value));
      if (!isSame || list.length === 0)
        fill(
          list,
          options.map(([own, label]) => html("option", { value: own }, label)),
        );
      list.value = value;
    };
    const distinct = (/** @type {string[]} */ texts) => [...new Set(texts)].filter((it) => it && it !== SERVER).sort();
    const files = this.catalogue.game_files;
    const specs = distinct([game, ...[...all, ...files].map((entry) => entry.game)]);
    offer(this.#game, [["", "Any"], ...specs.map((spec) => [spec, gameTitle(this.catalogue, spec)])], game);
    const sources = distinct([source, ...all.map((entry) => entry.source)]).map((name) => [name, name]);
    offer(
      this.#source,
      [["", "All of mine"], ...sources, ...(files.length > 0 ? [[SERVER, "The server's files"]] : [])],
      source,
    );
    setValue(this.#player, player);
    if (this.#position !== document.activeElement)
      setValue(this.#position, [position, moves.join(", ")].filter(Boolean).join(" "));
  }

  /** @param {number} total */
  #showGames(total) {
    const [{ entries, count: found, plies }, isServed] = [this.#matches, this.#filter.source === SERVER];
    const whole = isServed ? found : total;
    const part = entries.length < whole ? `${isServed ? "The first " : ""}${count(entries.length)} of ` : "";
    this.#count.textContent = part + plural(whole, "game");
    this.#export.textContent = part || isServed ? "Export these" : "Export all";
    this.#delete.textContent = part || isServed ? "Delete these" : "Delete all";
    this.#export.disabled = entries.length === 0;
    this.#delete.disabled = entries.length === 0 || isServed;
    this.#restore.disabled = this.#deleted.length === 0;
    const linkOf = (/** @type {Entry} */ entry) => link("analyse", { id: entry.id, ply: plies.get(entry) || null });
    const remove = (/** @type {Entry} */ entry) =>
      button("✕", (event) => event.detail <= 1 && this.#remove([entry]), {
        class: "plain",
        "aria-label": `Delete ${gameName(entry)}`,
      });
    const keep = (/** @type {Entry} */ entry) => this.#keep([entry]);
    this.list.show(entries, this.#page, { linkOf, extra: isServed ? undefined : remove, onOpen: keep });
  }

  #showReviews() {
    const { entries } = this.#matches;
    this.#controls.show(`Review ${plural(entries.length, "game")}`, entries);
    this.#mistakes.show(entries);
  }

  /** The server's games become the user's own when they are opened or reviewed. */
  #keep(/** @type {Entry[]} */ entries) {
    const missing = entries.filter(({ id }) => !library.peek(id));
    if (missing.length > 0) library.put(missing);
    return entries;
  }

  async #download() {
    this.#notice.textContent = await download(this.#matches.entries, this.catalogue, "my-games").catch(api.message);
  }

  async #deleteAll() {
    const { entries } = this.#matches;
    const question = `Delete ${plural(entries.length, "game")} from this browser?`;
    if ((await ask(question, ["Delete"])) === 0) this.#remove(entries);
  }

  /** @param {Entry[]} entries */
  #remove(entries) {
    const ids = entries.map(({ id }) => id);
    this.#deleted.push({ entries, reviewed: ids.flatMap((id) => reviews.peek(id) ?? []) });
    library.remove(ids);
    reviews.remove(ids);
  }

  #undo() {
    const deleted = this.#deleted.pop();
    if (!deleted) return;
    // What has been kept again since then is newer.
    reviews.put(deleted.reviewed.filter(({ id }) => !reviews.peek(id)));
    library.put(deleted.entries.filter(({ id }) => !library.peek(id)));
  }
}
