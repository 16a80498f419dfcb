/** What is said of the whole game: its players, its result and its tags. */

/** @import { Study } from "./study.js" */

import { VERBATIM, button, field, fill, html, select, setValue } from "../dom.js";

/** The tags that stand for the game's other fields, and so cannot be added. */
const RESERVED = /^(game|position|payoffs|name\d|result|fen|setup|gametype)$/i;

export class Tags {
  #rows = html("div.tag-rows");
  #name = html("input", { placeholder: "New tag, such as Event", "aria-label": "New tag", ...VERBATIM });
  #problem = html("p.problem", { role: "alert" });
  #adder = html("form.buttons.adder", { onsubmit: () => this.#add() }, this.#name, html("button", "Add"));
  element = html("div.stack.tight", this.#rows, this.#adder, this.#problem);
  /** The boxes, with what each shows. @type {[HTMLInputElement | HTMLSelectElement, (study: Study) => string][]} */
  #boxes = [];
  /** What the rows were made for. */
  #shape = "";
  /** A format may name its players' tags after these. @type {string[]} */
  #seats = [];

  /** @param {(change: (study: Study) => void) => void} edit */
  constructor(edit) {
    this.edit = edit;
  }

  /**
   * @param {Study} study
   * @param {string[]} seats
   */
  show(study, seats) {
    const { id, tags, payoffs } = study.entry;
    const shape = JSON.stringify([id, seats, tags.map(([name]) => name), payoffs]);
    if (shape !== this.#shape) this.#draw(study, seats);
    [this.#shape, this.#seats] = [shape, seats];
    for (const [box, text] of this.#boxes) setValue(box, text(study));
  }

  /**
   * @param {Study} study
   * @param {string[]} seats
   */
  #draw({ entry }, seats) {
    this.#boxes = [];
    /** @type {(label: string, text: (study: Study) => string, change: (study: Study, typed: string) => void) => HTMLElement} */
    const typed = (label, text, change) => {
      const box = html("input", { oninput: () => this.edit((study) => change(study, box.value)) });
      this.#boxes.push([box, text]);
      return field(label, box);
    };
    const players = seats.map((side, seat) =>
      typed(
        side,
        (study) => study.entry.players[seat] ?? "",
        (study, name) => {
          const names = seats.map((_, other) => (other === seat ? name : (study.entry.players[other] ?? "")));
          study.describe({ players: names }, `seat ${seat}`);
        },
      ),
    );
    const tags = entry.tags.map(([name], index) => {
      const row = typed(
        name,
        (study) => study.entry.tags[index][1],
        (study, value) => study.describe({ tags: study.entry.tags.with(index, [name, value]) }, `tag ${index}`),
      );
      const remove = (/** @type {MouseEvent} */ event) =>
        event.detail <= 1 && this.edit((study) => study.describe({ tags: study.entry.tags.toSpliced(index, 1) }));
      return html("div.tag-row", row, button("✕", remove, { class: "plain", "aria-label": `Remove ${name}` }));
    });
    fill(this.#rows, players, this.#result(entry.payoffs, seats), tags);
  }

  /**
   * @param {number[] | null} recorded
   * @param {string[]} seats
   */
  #result(recorded, seats) {
    const usual =
      seats.length === 2
        ? [
            ["1,-1", `${seats[0]} won`],
            ["0,0", "Draw"],
            ["-1,1", `${seats[1]} won`],
          ]
        : [];
    const isOther = recorded && !usual.some(([payoffs]) => payoffs === String(recorded));
    const options = [["", "None"], ...usual, ...(isOther ? [[String(recorded), recorded.join(", ")]] : [])];
    const onchange = () =>
      this.edit((study) => {
        // A score or a `*` that the file gave would contradict the new result.
        const tags = study.entry.tags.filter(([name]) => name !== "Result" && name !== "Score");
        study.describe({ tags, payoffs: list.value ? list.value.split(",").map(Number) : null });
      });
    const list = select(options, String(recorded ?? ""), { onchange });
    return field("Result", list);
  }

  #add() {
    const name = this.#name.value.trim();
    const problem = !/^\w+$/.test(name)
      ? "A tag's name is one word, such as Event."
      : RESERVED.test(name) || this.#seats.some((side) => side.toLowerCase() === name.toLowerCase())
        ? `The tag ${name} is written for you.`
        : "";
    this.#problem.textContent = problem;
    if (problem) return;
    this.#name.value = "";
    this.edit((study) => {
      const { tags } = study.entry;
      if (!tags.some(([old]) => old.toLowerCase() === name.toLowerCase()))
        study.describe({ tags: [...tags, [name, ""]] });
    });
  }
}
