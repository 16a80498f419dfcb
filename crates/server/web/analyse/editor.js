/** Setting up a position, piece by piece. The server says whether it is a possible one. */

/** @import { Piece, Position, Scene } from "../types.js" */
/** @import { BoardUi } from "../board/ui.js" */

import * as api from "../api.js";
import { lookOf } from "../board/looks.js";
import { badge } from "../board/pieces.js";
import { button, field, html, select, toggle } from "../dom.js";
import { load, store } from "../memory.js";
import { plural } from "../words.js";

/** @typedef {{ pieces: Piece[], to_move: number, without: string[] }} Draft `without` names the rights that are off. */

/** No spot of any board holds more. */
const TALLEST = 15;

/** The set-up that this tab has under way, and the study that it began from. */
const storedDraft = () => load("set-up", { id: "", draft: /** @type {Draft | null} */ (null) }, "sessionStorage");

/** Whether a set-up from this study was cut short, as by a reload. */
export const hasDraft = (/** @type {string} */ id) => storedDraft().id === id;

export class Editor {
  /** What a click puts down; with nothing, it takes away. @type {Omit<Piece, "spot"> | undefined} */
  #brush;

  /**
   * @param {BoardUi} ui
   * @param {string} id The study's.
   * @param {Position} position
   * @param {Scene} scene
   * @param {(position?: string) => void} done Is given nothing if the user cancels or changes nothing.
   */
  constructor(ui, id, { game, position: earlier, seats, viewpoint, rights }, scene, done) {
    this.ui = ui;
    this.id = id;
    this.seats = seats;
    this.scene = { ...scene, dice: [], alerts: [] };
    const without = rights.filter(({ stands }) => !stands).map(({ name }) => name);
    const first = { pieces: scene.pieces.filter(({ spot }) => this.#isOpen(spot)), to_move: viewpoint, without };
    /** @type {Draft} */
    this.draft = (hasDraft(id) && storedDraft().draft) || first;
    ui.editor = (spot) => this.#put(spot);
    const brushes = [...seats.flatMap((_, seat) => scene.kinds.map((kind) => ({ seat, kind }))), undefined];
    const palette = brushes.map((brush, index) => {
      const label = brush ? `${seats[brush.seat]}'s ${brush.kind}` : "Remove";
      const picture = brush ? badge(scene, brush.seat, brush.kind) : "✕";
      return button(picture, () => pick(index), { "aria-label": label, title: label });
    });
    const pick = (/** @type {number} */ chosen) => {
      this.#brush = brushes[chosen];
      palette.forEach((choice, index) => (choice.ariaPressed = String(index === chosen)));
    };
    const onchange = () => this.#change({ to_move: Number(mover.value) });
    const mover = select(Object.entries(seats), String(this.draft.to_move), { onchange });
    const switches = rights.map(({ name }) =>
      toggle(name, !this.draft.without.includes(name), (stands) => {
        const others = this.draft.without.filter((other) => other !== name);
        this.#change({ without: stands ? others : [...others, name] });
      }),
    );
    const end = (/** @type {string | undefined} */ position) => {
      store("set-up", {}, "sessionStorage");
      done(position);
    };
    const problem = html("p.problem", { role: "alert" });
    const finish = () =>
      JSON.stringify(this.draft) === JSON.stringify(first)
        ? end(undefined)
        : api.call("arrange", { game, position: earlier, ...this.draft }).then(
            ({ position }) => end(position),
            (error) => (problem.textContent = api.message(error)),
          );
    const empty = () => this.#draw([]);
    const reset = async () => this.#draw((await api.start(game)).scene?.pieces ?? []);
    const cancel = () => end(undefined);
    this.element = html(
      "aside.panel",
      html("h1", "Set up a position"),
      html("p.quiet", "Choose a piece, and then where it goes."),
      html("div.palette", palette),
      field("To move", mover),
      rights.length > 0 &&
        html("div.preferences", { title: "A right counts only if its pieces are on their first squares" }, switches),
      html("div.buttons", button("Empty the board", empty), button("Starting position", reset)),
      problem,
      html("div.buttons.end", button("Cancel", cancel), button("Done", finish, { class: "primary" })),
    );
    pick(0);
    this.#draw(this.draft.pieces);
  }

  #isOpen(/** @type {number} */ index) {
    const spot = this.scene.spots[index];
    return Boolean(spot?.name) && spot.kind !== "button" && !lookOf(this.scene).reserves?.includes(spot.kind);
  }

  /** @param {Partial<Draft>} changes */
  #change(changes) {
    this.draft = { ...this.draft, ...changes };
    store("set-up", { id: this.id, draft: this.draft }, "sessionStorage");
  }

  /** @param {Piece[]} all */
  #draw(all) {
    const pieces = all.filter(({ spot }) => this.#isOpen(spot));
    this.#change({ pieces });
    this.ui.showTallies(this.seats.map((_, own) => plural(pieces.filter(({ seat }) => seat === own).length, "piece")));
    const open = [...this.scene.spots.keys()].filter((spot) => this.#isOpen(spot));
    this.ui.board.show({ ...this.scene, pieces }, { open, isStill: true });
  }

  /** The same piece again is taken away, unless pieces stack. */
  #put(/** @type {number} */ spot) {
    const brush = this.#brush;
    const here = this.draft.pieces.filter((piece) => piece.spot === spot);
    const others = this.draft.pieces.filter((piece) => piece.spot !== spot);
    const same = here.filter(({ seat, kind }) => seat === brush?.seat && kind === brush.kind);
    if (!brush) this.#draw([...others, ...here.slice(1)]);
    else if (same.length > 0 && !lookOf(this.scene).stacks) this.#draw(others);
    else this.#draw([...others, ...[...same, { ...brush, spot }].slice(0, TALLEST)]);
  }
}
