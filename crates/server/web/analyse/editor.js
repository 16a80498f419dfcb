/** Setting up a position, piece by piece. The server says whether it is a possible one. */

/** @import { Piece, Position, Scene } from "../types.js" */
/** @import { Table } from "../board/table.js" */

import * as api from "../api.js";
import { lookOf } from "../board/looks.js";
import { badge } from "../board/pieces.js";
import { button, field, html, select } from "../dom.js";

/** No spot of any board holds more. */
const TALLEST = 15;

export class Editor {
  /** @type {Piece[]} */
  #pieces = [];
  /** What a click puts down; with nothing, it takes away. @type {Omit<Piece, "spot"> | undefined} */
  #brush;

  /**
   * @param {Table} table
   * @param {Position} position
   * @param {Scene} scene
   * @param {(position?: string) => void} done Is given nothing if the user cancels.
   */
  constructor(table, { game, seats, viewpoint }, scene, done) {
    this.table = table;
    this.scene = { ...scene, dice: [], alerts: [] };
    table.editor = (spot) => this.#put(spot);
    const brushes = [...seats.flatMap((_, seat) => scene.kinds.map((kind) => ({ seat, kind }))), undefined];
    const palette = brushes.map((brush) => {
      const pick = () => {
        this.#brush = brush;
        for (const other of palette) other.ariaPressed = String(other === own);
      };
      const label = brush ? `${seats[brush.seat]}'s ${brush.kind}` : "Remove";
      /** @type {HTMLButtonElement} */
      const own = button(brush ? badge(scene, brush.seat, brush.kind) : "✕", pick, {
        "aria-label": label,
        title: label,
      });
      return own;
    });
    const mover = select(
      seats.map((name, seat) => [String(seat), name]),
      String(viewpoint),
    );
    const problem = html("p", { class: "problem", role: "alert" });
    const finish = () =>
      api.ask("arrange", { game, pieces: this.#pieces, to_move: Number(mover.value) }).then(
        ({ position }) => done(position),
        (error) => (problem.textContent = api.reason(error)),
      );
    const reset = async () => this.#draw((await api.position({ game, position: "", moves: [] })).scene?.pieces ?? []);
    this.element = html(
      "aside",
      { class: "panel" },
      html("h1", {}, "Set up a position"),
      html("p", { class: "quiet" }, "Choose a piece, and then where it goes."),
      html("div", { class: "palette" }, palette),
      field("To move", mover),
      html(
        "div",
        { class: "buttons" },
        button("Empty the board", () => this.#draw([])),
        button("Starting position", reset),
      ),
      problem,
      html(
        "div",
        { class: "buttons end" },
        button("Cancel", () => done()),
        button("Done", finish, { class: "primary" }),
      ),
    );
    palette[0].click();
    this.#draw(scene.pieces);
  }

  #isOpen(/** @type {number} */ index) {
    const spot = this.scene.spots[index];
    return Boolean(spot?.name) && !lookOf(this.scene).reserves?.includes(spot.kind);
  }

  /** @param {Piece[]} pieces */
  #draw(pieces) {
    this.#pieces = pieces.filter(({ spot }) => this.#isOpen(spot));
    const open = [...this.scene.spots.keys()].filter((spot) => this.#isOpen(spot));
    this.table.board.show({ ...this.scene, pieces: this.#pieces }, { open, isStill: true });
  }

  /** The same piece again is taken away, unless pieces stack. */
  #put(/** @type {number} */ spot) {
    const [brush, { stacks }] = [this.#brush, lookOf(this.scene)];
    const [here, others] = [true, false].map((wanted) =>
      this.#pieces.filter((piece) => (piece.spot === spot) === wanted),
    );
    const same = here.filter(({ seat, kind }) => seat === brush?.seat && kind === brush.kind);
    const now = !brush
      ? here.slice(1)
      : same.length > 0 && !stacks
        ? []
        : [...same, { ...brush, spot }].slice(0, TALLEST);
    this.#draw([...others, ...now]);
  }
}
