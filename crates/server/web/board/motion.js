/** The pieces on a board. Two scenes are compared to see what slid, flipped, came and went. */

/** @import { Piece, Scene } from "../types.js" */

import { fill, svg } from "../dom.js";
import { lookOf } from "./looks.js";
import { picture } from "./pieces.js";

/** @typedef {Piece & { level: number, x: number, y: number, node: SVGGElement }} Placed */

const NARROW = { transform: ["scaleX(1)", "scaleX(0)"] };
const WIDEN = { transform: ["scaleX(0)", "scaleX(1)"] };

const translate = (/** @type {{ x: number, y: number }} */ { x, y }) => `translate(${x}px, ${y}px)`;

/**
 * @param {Scene} scene
 * @returns {Placed[]}
 */
function place(scene) {
  return scene.pieces.map((piece, index) => {
    const isAlongside = (/** @type {Piece} */ other) => other.spot === piece.spot;
    const [level, count] = [scene.pieces.slice(0, index), scene.pieces].map((some) => some.filter(isAlongside).length);
    const spot = scene.spots[piece.spot];
    const node = picture(scene.look, piece.kind, scene.colours[piece.seat]);
    const placed = { ...piece, level, node, x: spot.x, y: spot.y + lookOf(scene).lift(spot, level, count, scene) };
    if (count > 5 && level === count - 1) node.append(svg("text.letter", count));
    node.style.transform = translate(placed);
    return placed;
  });
}

/**
 * Removes and returns the item that costs least, unless none can be had.
 * @param {Placed[]} items
 * @param {(item: Placed) => number} cost
 */
function take(items, cost) {
  const costs = items.map(cost);
  const least = Math.min(...costs);
  return least < Infinity ? items.splice(costs.indexOf(least), 1)[0] : undefined;
}

export class Pieces {
  #fittings = svg("g");
  element = svg("g.pieces", this.#fittings);
  /** @type {Placed[]} */
  #placed = [];

  /** The top piece on a spot. */
  top(/** @type {number} */ spot) {
    return this.#placed.findLast((piece) => piece.spot === spot);
  }

  /**
   * Holds a piece under the pointer, or without one puts it back.
   * @param {number} spot
   * @param {{ x: number, y: number }} [pointer]
   */
  hold(spot, pointer) {
    const piece = this.top(spot);
    if (!piece) return;
    piece.node.style.transform = translate(pointer ?? piece);
    if (pointer && piece.node.nextSibling) this.element.append(piece.node);
  }

  /**
   * @param {Scene} scene
   * @param {number[]} path That of the move which led here.
   * @param {number} duration Of a slide, in milliseconds.
   * @param {number} dropped The spot where a piece was put by hand, and so need not slide to.
   */
  show(scene, path, duration, dropped) {
    fill(
      this.#fittings,
      scene.spots.flatMap((spot) => lookOf(scene).fitting?.(spot) ?? []),
    );
    const key = (/** @type {Placed} */ piece) => [piece.spot, piece.seat, piece.kind, piece.level].join();
    const [before, after] = [this.#placed, place(scene)];
    const [old, now] = [before, after].map((pieces) => new Map(pieces.map((piece) => [key(piece), piece])));
    const [gone, come] = [before.filter((it) => !now.has(key(it))), after.filter((it) => !old.has(key(it)))];
    // A piece that stays keeps its element, and so finishes any motion that it has begun.
    for (const piece of after) {
      const same = old.get(key(piece));
      if (same && !lookOf(scene).stacks) piece.node = same.node;
    }
    const [kept, nodes] = [new Set(after.map((piece) => piece.node)), new Set(before.map((piece) => piece.node))];
    for (const node of nodes) if (!kept.has(node)) node.remove();
    for (const node of kept) if (!nodes.has(node)) this.element.append(node);
    this.#placed = after;
    if (duration === 0) return;
    for (const piece of come) this.#animateArrival(piece, gone, scene, path, piece.spot === dropped ? 0 : duration);
    for (const { node } of gone) {
      this.element.prepend(node);
      node.animate({ opacity: [1, 1, 0] }, 1.5 * duration).onfinish = () => node.remove();
    }
  }

  /**
   * @param {Placed} piece
   * @param {Placed[]} gone It takes its source from these.
   * @param {Scene} scene
   * @param {number[]} path
   * @param {number} duration
   */
  #animateArrival(piece, gone, scene, path, duration) {
    const { node } = piece;
    const [look, body] = [lookOf(scene), node.children[0]];
    if (look.falls) {
      const frames = [
        { transform: translate({ ...piece, y: -0.6 }), easing: "cubic-bezier(.4,0,1,.7)" },
        { transform: translate(piece), offset: 0.75, easing: "ease-out" },
        { transform: translate({ ...piece, y: piece.y - 0.15 }), easing: "ease-in" },
        { transform: translate(piece) },
      ];
      node.animate(frames, duration * (1 + piece.y / 4));
      return;
    }
    const source = take(gone, (old) => {
      const isSource = look.turnsOver ? old.spot === piece.spot : old.seat === piece.seat;
      return isSource ? Math.hypot(old.x - piece.x, old.y - piece.y) + (old.kind === piece.kind ? 0 : 100) : Infinity;
    });
    if (!source) {
      body.animate({ transform: ["scale(.5)", "scale(1)"], opacity: [0, 1] }, { duration, easing: "ease-out" });
    } else if (look.turnsOver) {
      this.element.append(source.node);
      const away = source.node.children[0].animate(NARROW, { duration, easing: "ease-in", fill: "forwards" });
      away.onfinish = () => source.node.remove();
      body.animate(WIDEN, { duration, delay: duration, easing: "ease-out", fill: "backwards" });
    } else {
      const isRoute = !look.stacks && path[0] === source.spot && path.at(-1) === piece.spot;
      const stops = [source, ...(isRoute ? path.slice(1, -1).map((spot) => scene.spots[spot]) : []), piece];
      const frames = stops.map((stop) => ({ transform: translate(stop), easing: "ease-in-out" }));
      node.animate(frames, duration * (stops.length - 1));
    }
  }
}
