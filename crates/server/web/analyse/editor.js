/** Setting up a position, piece by piece. The server says whether it is a possible one. */

/** @import { Piece, Position, Scene } from "../types.js" */
/** @import { BoardUi } from "../board/ui.js" */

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
   * @param {BoardUi} ui
   * @param {Position} position
   * @param {Scene} scene
   * @param {(position?: string) => void} done Is given nothing if the user cancels.
   */
  constructor(ui, { game, seats, viewpoint }, scene, done) {
    this.ui = ui;
    this.scene = { ...scene, dice: [], alerts: [] };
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
    const mover = select(Object.entries(seats), String(viewpoint));
    const problem = html("p.problem", { role: "alert" });
    const finish = () =>
      api.call("arrange", { game, pieces: this.#pieces, to_move: Number(mover.value) }).then(
        ({ position }) => done(position),
        (error) => (problem.textContent = api.message(error)),
      );
    const empty = () => this.#draw([]);
    const reset = async () => this.#draw((await api.start(game)).scene?.pieces ?? []);
    const cancel = () => done();
    this.element = html(
      "aside.panel",
      html("h1", "Set up a position"),
      html("p.quiet", "Choose a piece, and then where it goes."),
      html("div.palette", palette),
      field("To move", mover),
      html("div.buttons", button("Empty the board", empty), button("Starting position", reset)),
      problem,
      html("div.buttons.end", button("Cancel", cancel), button("Done", finish, { class: "primary" })),
    );
    pick(0);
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
    this.ui.board.show({ ...this.scene, pieces: this.#pieces }, { open, isStill: true });
  }

  /** The same piece again is taken away, unless pieces stack. */
  #put(/** @type {number} */ spot) {
    const brush = this.#brush;
    const here = this.#pieces.filter((piece) => piece.spot === spot);
    const others = this.#pieces.filter((piece) => piece.spot !== spot);
    const same = here.filter(({ seat, kind }) => seat === brush?.seat && kind === brush.kind);
    if (!brush) this.#draw([...others, ...here.slice(1)]);
    else if (same.length > 0 && !lookOf(this.scene).stacks) this.#draw(others);
    else this.#draw([...others, ...[...same, { ...brush, spot }].slice(0, TALLEST)]);
  }
}
