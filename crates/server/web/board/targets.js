/** Pointing at spots: by clicking, by dragging a piece, and with the arrow keys. */

/** @import { Scene } from "../types.js" */
/** @import { Pieces } from "./motion.js" */

import { fill, svg } from "../dom.js";
import { lookOf } from "./looks.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The spot at a pointer, or -1. */
function spotAt(/** @type {PointerEvent} */ event) {
  const target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-spot]");
  return Number(target?.getAttribute("data-spot") ?? -1);
}

export class Targets {
  element = svg("g.targets", { onkeydown: (event) => this.#press(event) });
  /** @type {Scene | undefined} */
  #scene;
  /** @type {number[]} */
  #open = [];
  /** The spots that the cursor can go to. @type {number[]} */
  #stops = [];
  #held = -1;
  #mover = -1;
  #cursor = -1;
  /** @type {{ spot: number, x: number, y: number, isPicked: boolean, canDrag: boolean, isDragged: boolean } | undefined} */
  #grip;

  /**
   * @param {SVGSVGElement} board
   * @param {Pieces} pieces
   * @param {(spot: number, isDropped: boolean) => void} pick Is given -1 for a click beside the spots.
   */
  constructor(board, pieces, pick) {
    this.board = board;
    this.pieces = pieces;
    this.pick = pick;
    board.addEventListener("pointerdown", (event) => this.#down(event));
    board.addEventListener("pointermove", (event) => this.#drag(event));
    board.addEventListener("pointerup", (event) => this.#up(event));
    board.addEventListener("pointercancel", () => this.#letGo());
    // A click leaves the arrow keys to the list of moves.
    board.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
  }

  /**
   * @param {Scene} scene
   * @param {number[]} open The spots that may be picked.
   * @param {number} held The spot whose piece has been picked up, or -1.
   * @param {number} mover The seat whose pieces may be dragged, or -1 while a position is set up.
   */
  show(scene, open, held, mover) {
    const [look, hadFocus] = [lookOf(scene), this.element.contains(document.activeElement)];
    this.#scene = scene;
    this.#open = open;
    this.#held = held;
    this.#mover = mover;
    // Browsers heed `touch-action` only on the whole picture, so a finger scrolls unless there is a piece to drag.
    this.board.classList.toggle("draggable", held >= 0 || open.some((spot) => this.pieces.top(spot)?.seat === mover));
    const target = (/** @type {number} */ index) => {
      const [spot, piece] = [scene.spots[index], this.pieces.top(index)];
      const box = (mover >= 0 && look.reach?.(spot, scene)) || look.box(spot, scene);
      const label = piece ? `${spot.name}, ${scene.colours[piece.seat]} ${piece.kind}` : spot.name;
      const isOpen = open.includes(index);
      const kind = `${isOpen ? "open" : ""} ${piece?.seat === mover && open.length > 0 ? "own" : ""}`;
      const attributes = { class: kind, "data-spot": index, "aria-label": label, role: "button", tabindex: -1 };
      const isSource = piece?.seat === mover && held < 0;
      const y = look.stacks ? (piece ?? spot).y : spot.y;
      const role = piece ? (isSource ? "source" : "prey") : "dot";
      const mark = svg("circle", { class: role, cx: spot.x, cy: y, r: piece ? 0.46 : 0.14 });
      return svg("g", attributes, svg("rect", box), isOpen && mover >= 0 && mark);
    };
    const named = [...scene.spots.keys()].filter((index) => scene.spots[index].name);
    // Spots that are reached alike, such as those of a column, need only one target.
    const distinct = [...new Map([...named, ...open].map((it) => [String(this.#centre(it)), it])).values()];
    const spots = look.reach && mover >= 0 && open.length > 0 ? open : distinct;
    // With nothing to pick, the cursor goes anywhere while it waits for the next turn.
    this.#stops = open.length > 0 ? open : spots;
    fill(this.element, spots.map(target));
    this.#point(this.#nearest([0, 0]), hadFocus);
  }

  /** Gives the board the keyboard's focus. */
  focus() {
    this.#point(this.#cursor, true);
  }

  /** Where a spot is pointed at. */
  #centre(/** @type {number} */ index) {
    const [scene, spot] = [this.#scene, this.#scene?.spots[index]];
    if (!scene || !spot) return [0, 0];
    const box = this.#mover >= 0 && lookOf(scene).reach?.(spot, scene);
    return box ? [box.x + box.width / 2, box.y + box.height / 2] : [spot.x, spot.y];
  }

  /**
   * The stop that lies that way from the cursor.
   * @param {number[]} way
   */
  #nearest([across, down]) {
    const from = this.#centre(this.#cursor);
    const cost = (/** @type {number} */ index) => {
      const [x, y] = this.#centre(index).map((to, axis) => to - from[axis]);
      const isBehind = (across || down) && x * across + y * down < 0.01;
      return isBehind ? Infinity : Math.hypot(x, y) + 2 * Math.abs(x * down - y * across);
    };
    return this.#stops.filter((index) => cost(index) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
  }

  /**
   * @param {number | undefined} spot
   * @param {boolean} focuses
   */
  #point(spot, focuses) {
    const target = this.element.querySelector(`[data-spot="${spot}"]`);
    if (spot === undefined || !(target instanceof SVGElement)) return;
    this.element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    [this.#cursor, target.tabIndex] = [spot, 0];
    if (focuses) target.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isPick = (event.key === "Enter" || event.key === " ") && this.#open.length > 0;
    if (Object.hasOwn(ARROWS, event.key)) this.#point(this.#nearest(ARROWS[event.key]), true);
    else if (isPick) this.pick(this.#cursor, false);
    else return;
    event.preventDefault();
  }

  /** A piece is picked as it is pressed, so that it can be dragged. Anything else waits for the release. */
  #down(/** @type {PointerEvent} */ event) {
    if (event.button !== 0) return;
    const spot = spotAt(event);
    const canDrag = this.pieces.top(spot)?.seat === this.#mover && this.#open.length > 0;
    const isPicked = canDrag && spot !== this.#held;
    this.#grip = { spot, x: event.clientX, y: event.clientY, isPicked, canDrag, isDragged: false };
    if (canDrag) this.board.setPointerCapture(event.pointerId);
    if (isPicked) this.pick(spot, false);
  }

  #drag(/** @type {PointerEvent} */ event) {
    const grip = this.#grip;
    if (!grip?.canDrag) return;
    grip.isDragged ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > 6;
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.board.getScreenCTM()?.inverse());
    if (grip.isDragged && grip.spot === this.#held) this.pieces.hold(grip.spot, pointer);
  }

  #up(/** @type {PointerEvent} */ event) {
    const [grip, spot] = [this.#grip, spotAt(event)];
    this.#letGo();
    if (grip?.isDragged && spot !== grip.spot) this.pick(spot, true);
    else if (grip?.spot === spot && !grip.isPicked && !grip.isDragged) this.pick(spot, false);
  }

  #letGo() {
    if (this.#grip?.isDragged) this.pieces.hold(this.#grip.spot);
    this.#grip = undefined;
  }
}
