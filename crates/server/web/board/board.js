/** A board that knows no rules: it draws the scene that it is given, and says which spot was picked. */

/** @import { Scene } from "../types.js" */
/** @import { Arrow } from "./arrows.js" */

import { fill, svg } from "../dom.js";
import { drawArrow } from "./arrows.js";
import { coordinates, flipped, lookOf } from "./looks.js";
import { Pieces } from "./motion.js";
import { die } from "./pieces.js";
import { Targets } from "./targets.js";

/**
 * @typedef {object} Marks
 * @property {number[]} [last] The path of the last move.
 * @property {number[]} [open] The spots that may be picked.
 * @property {number} [held] The spot whose piece has been picked up.
 * @property {number} [mover] Whose pieces may be moved.
 * @property {number} [dropped] The spot that a piece was dragged to.
 * @property {boolean} [rolls] Whether the dice wait for a click.
 * @property {string} [roll] Tells one roll from the next.
 * @property {boolean} [isStill] Whether the pieces are just there, and do not move from the last scene.
 * @typedef {{ spot: number, text: string, kind: string }} Note
 */

const MARGIN = 0.5;
const TUMBLE = { transform: ["rotate(-200deg) scale(.4)", "none"] };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  isFlipped = false;
  hasCoordinates = true;
  /** Whether scenes follow one another too quickly for the pieces to slide. */
  isHurried = false;
  /** Of a slide, in milliseconds. */
  duration = 190;
  #ground = svg("g.ground");
  #under = svg("g.under");
  #labels = svg("g.coordinates", { "aria-hidden": "true" });
  #pieces = new Pieces();
  #front = svg("g.ground");
  #over = svg("g.over");
  #notes = svg("g.notes");
  #dice = svg("g.dice");
  element = svg("svg", { role: "group", "aria-label": "Board" });
  /** @type {Scene | undefined} */
  #scene;
  #shape = "";
  #roll = "";
  /** What is written on it, to be written again if it is flipped. @type {[Note[], Arrow[]]} */
  #written = [[], []];

  /**
   * @param {(spot: number, isDropped: boolean) => void} pick
   * @param {() => void} roll
   */
  constructor(pick = () => {}, roll = () => {}) {
    this.targets = new Targets(this.element, this.#pieces, pick);
    this.#dice.addEventListener("pointerup", (event) => event.button === 0 && roll());
    const layers = [this.#ground, this.#under, this.#labels, this.#pieces.element, this.#front, this.#over];
    this.element.append(...layers, this.targets.element, this.#notes, this.#dice);
  }

  /**
   * @param {Scene} unflipped
   * @param {Marks} marks
   */
  show(unflipped, marks = {}) {
    const { last = [], open = [], held = -1, mover = -1, dropped = -1, rolls = false, roll = "", isStill } = marks;
    const spotsBefore = this.#scene?.spots.length;
    const scene = (this.#scene = this.isFlipped ? flipped(unflipped) : unflipped);
    const look = lookOf(scene);
    const shape = [scene.look, scene.width, scene.height, scene.colours, this.isFlipped].join();
    const isNew = shape !== this.#shape;
    if (scene.spots.length !== spotsBefore) this.#written = [[], []];
    if (isNew) {
      const [width, height] = [scene.width + 2 * MARGIN, scene.height + 2 * MARGIN];
      this.element.setAttribute("viewBox", [-MARGIN, -MARGIN, width, height].join(" "));
      this.element.setAttribute("class", `board ${scene.look}`);
      fill(this.#ground, look.ground(scene));
      fill(this.#front, look.front(scene));
      this.#pieces.show({ ...scene, pieces: [] }, [], 0, -1);
    }
    this.#shape = shape;
    const duration = isNew || isStill || this.isHurried || reducedMotion.matches ? 0 : this.duration;
    this.#pieces.show(scene, last, duration, dropped);
    // Text is slow to lay out, and seldom changes.
    const labels = svg("g", this.hasCoordinates || look.showsText ? coordinates(scene) : []);
    if (!labels.isEqualNode(this.#labels.firstChild)) fill(this.#labels, labels);

    const shade = (/** @type {string} */ kind) => (/** @type {number} */ index) => {
      const spot = scene.spots[index];
      return look.isRound
        ? svg("circle", { class: kind, cx: spot.x, cy: spot.y, r: 0.45 })
        : svg("rect", { class: kind, ...look.box(spot, scene) });
    };
    const shades = [...[...new Set(last)].map(shade("last")), ...[...new Set(scene.alerts)].map(shade("alert"))];
    if (held >= 0) shades.push(shade("held")(held));
    fill(this.#under, look.isRound ? [] : shades);
    fill(this.#over, look.isRound ? shades : []);
    this.targets.show(scene, open, held, mover);
    this.#showDice(scene, rolls, roll === this.#roll ? 0 : duration);
    this.#roll = roll;
    if (isNew) this.annotate(...this.#written);
  }

  /**
   * @param {Scene} scene
   * @param {boolean} rolls
   * @param {number} duration
   */
  #showDice(scene, rolls, duration) {
    const [x, y] = lookOf(scene).dice(scene);
    const dice = rolls && scene.dice.length === 0 ? [{ face: 0, played: false }] : scene.dice;
    const draw = (/** @type {import("../types.js").Die} */ { face, played }, /** @type {number} */ index) => {
      const picture = die(face);
      if (!played) picture.animate(TUMBLE, { duration: 1.5 * duration, easing: "ease-out" });
      const transform = `translate(${x + 1.1 * (index - (dice.length - 1) / 2)} ${y})`;
      return svg("g.die", { class: played && !rolls && "played", transform }, picture, face === 0 && svg("text", "?"));
    };
    this.#dice.classList.toggle("waiting", rolls);
    fill(this.#dice, dice.map(draw));
  }

  /**
   * Writes on the board, until this is called again.
   * @param {Note[]} notes
   * @param {Arrow[]} arrows The moves to point out, of which the first lies on top.
   */
  annotate(notes, arrows = []) {
    const scene = this.#scene;
    this.#written = [notes, arrows];
    if (!scene) return;
    const { stacks } = lookOf(scene);
    const centre = (/** @type {number} */ spot) => (stacks && this.#pieces.top(spot)) || scene.spots[spot];
    // Text has to be legible on a board of thirteen squares, and not huge on one of three.
    const size = Math.min(1.25, Math.max(0.55, scene.width / 8));
    const write = (/** @type {Note} */ { spot, text, kind }) => {
      const [{ x, y }, width] = [centre(spot), 0.2 + 0.125 * Math.max(2, text.length)];
      const transform = `translate(${x} ${y + (this.#pieces.top(spot) && !stacks ? 0.3 : 0)}) scale(${size})`;
      const rx = kind.includes("exact") ? 0.03 : 0.17;
      const plate = svg("rect", { x: -width / 2, y: -0.17, width, height: 0.34, rx });
      return svg("g", { class: `note ${kind}`, transform }, plate, svg("text", text));
    };
    const drawn = arrows.toReversed().map((arrow) => drawArrow(arrow, centre, Boolean(stacks)));
    fill(this.#notes, drawn, notes.map(write));
  }
}
