/** Choosing a game and a player, each as the spec that the server takes. */

/** @import { About, Catalogue } from "../types.js" */

import { VERBATIM, field, fill, html, select } from "../dom.js";
import { capital } from "../words.js";

export class GamePicker {
  /** The options alone, for a form that names the game in another way. */
  options = html("div.options");
  /** @type {HTMLSelectElement[]} */
  #lists = [];
  /** Options that no list offers. @type {string[]} */
  #others = [];

  /**
   * @param {About[]} games
   * @param {(spec: string) => void} changed
   */
  constructor(games, changed) {
    this.games = games;
    this.changed = changed;
    const titles = games.map(({ name, title }) => [name, title]);
    this.name = select(titles, "", { onchange: () => this.choose(this.name.value) });
    this.element = html("div.fields", field("Game", this.name), this.options);
  }

  get about() {
    return this.games.find((about) => about.name === this.name.value) ?? this.games[0];
  }

  get value() {
    const options = this.#lists.filter((list) => list.selectedIndex > 0).map((list) => `${list.name}=${list.value}`);
    return [this.about.name, [...options, ...this.#others].join(",")].filter(Boolean).join(":");
  }

  set value(spec) {
    const [name, rest = ""] = spec.split(":");
    const options = rest.split(",").filter(Boolean);
    const unlisted = new Map(options.map((option) => [option.split("=")[0], option]));
    this.name.value = name;
    this.#lists = this.about.options.map(({ name, values, help }) => {
      const value = unlisted.get(name)?.split("=")[1] ?? values[0];
      unlisted.delete(name);
      return select([...new Set([...values, value])], value, {
        name,
        title: help,
        onchange: () => this.changed(this.value),
      });
    });
    this.#others = [...unlisted.values()];
    const fields = this.#lists.map((list) => field(capital(list.name), list));
    fill(this.options, fields);
  }

  /** @param {string} spec */
  choose(spec) {
    this.value = spec;
    this.changed(this.value);
  }
}

const LEVELLED = /^best:level=(\d+)$/;
const TYPED = "";

export class PlayerPicker {
  /**
   * @param {Catalogue} catalogue
   * @param {About} about
   * @param {string} spec
   * @param {string} label
   * @param {boolean} offersPeople
   */
  constructor(catalogue, about, spec, label, offersPeople) {
    const kinds = [
      ...(offersPeople ? [["human", "Person"]] : []),
      ["best", "plyforge"],
      ...[...catalogue.players, "random", "greedy", ...about.players].map((name) => [name, name]),
      [TYPED, "Type a spec…"],
    ];
    const level = LEVELLED.exec(spec)?.[1];
    const kind = level ? "best" : kinds.some(([name]) => name === spec && name !== "best") ? spec : TYPED;
    const refresh = () => {
      [slider.hidden, this.typed.hidden] = [this.kind.value !== "best", this.kind.value !== TYPED];
      this.typed.required = !this.typed.hidden;
      shown.textContent = `Level ${this.level.value}`;
    };
    this.kind = select(kinds, kind, { "aria-label": label, onchange: refresh });
    const range = { type: "range", min: 1, max: catalogue.levels, value: level ?? 5 };
    this.level = html("input", { ...range, "aria-label": `Level of ${label}`, oninput: refresh });
    const typed = kind === TYPED ? spec : "mcts:sims=1000";
    this.typed = html("input", { value: typed, "aria-label": `Spec of ${label}`, ...VERBATIM });
    const shown = html("output");
    const slider = html("span.slider", this.level, shown);
    this.element = html("div.player", this.kind, slider, this.typed);
    refresh();
  }

  get value() {
    return this.kind.value === "best" ? `best:level=${this.level.value}` : this.kind.value || this.typed.value.trim();
  }
}
