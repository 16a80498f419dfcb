/** Where a game goes from the study board: into a file, to Play or Learn, or into Practice. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Study } from "./study.js" */

import * as api from "../api.js";
import { button, field, fill, html, select, setValue } from "../dom.js";
import { link } from "../memory.js";
import { download } from "../study/files.js";
import { capital } from "../words.js";

/** @type {(value: string, label: string) => HTMLElement} */
const option = (value, label) => html("option", { value }, label);

export class Saving {
  #format = select([], "", { "aria-label": "Format" });
  #note = html("p.problem", { role: "alert" });
  #position = html("textarea", { rows: 2, readonly: true, onfocus: () => this.#position.select() });
  #drill = select([], "", { onchange: () => this.#chooseDrill() });
  #playOn = html("a.button", "Play from here");
  #learn = html("a.button", "Watch a search");
  /** @type {Study | undefined} */
  #study;
  #game = "";

  /**
   * @param {Catalogue} catalogue
   * @param {(change: (study: Study) => void) => void} edit
   */
  constructor(catalogue, edit) {
    this.catalogue = catalogue;
    this.edit = edit;
    this.element = html(
      "div.stack.tight",
      html(
        "div.buttons",
        button("Download", () => this.#download(), { class: "primary" }),
        this.#format,
      ),
      this.#note,
      field("This position", this.#position),
      html("div.tools", this.#playOn, this.#learn),
      field("Drill these lines in Practice", this.#drill),
    );
  }

  /**
   * @param {Study} study
   * @param {Position} position
   */
  show(study, { game, position, seats }) {
    if (game !== this.#game) {
      const formats = this.catalogue.games.find(({ name }) => name === game.split(":")[0])?.formats ?? [];
      const named = formats.map((name) => option(name, name === "record" ? "plyforge record" : name.toUpperCase()));
      fill(this.#format, option("", "Best format"), named);
      fill(
        this.#drill,
        option("", "No"),
        seats.map((side, seat) => option(String(seat), `As ${side}`)),
      );
    }
    if (study !== this.#study) this.#note.textContent = "";
    [this.#study, this.#game] = [study, game];
    setValue(this.#drill, String(study.entry.drill ?? ""));
    setValue(this.#position, position);
    this.#playOn.href = link("play", { game, position });
    this.#learn.href = link("learn", { game, position });
  }

  #chooseDrill() {
    this.edit((study) => study.describe({ drill: this.#drill.value ? Number(this.#drill.value) : null }));
  }

  async #download() {
    const entries = this.#study ? [this.#study.entry] : [];
    this.#note.textContent = capital(
      await download(entries, this.catalogue, this.#game.split(":")[0], this.#format.value).catch(api.message),
    );
  }
}
