/** The boards themselves. The server says where the spots are, and a look says how they are drawn. */

/** @import { Scene, Spot } from "../types.js" */

import { svg } from "../dom.js";

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {object} Look
 * @property {(scene: Scene) => SVGElement[]} ground What is under the pieces.
 * @property {(scene: Scene) => SVGElement[]} front What is over them.
 * @property {(spot: Spot) => SVGElement | undefined} [fitting] A spot that is itself a thing, such as a button.
 * @property {(spot: Spot, scene: Scene) => Box} box The spot's own part of the board.
 * @property {(spot: Spot, scene: Scene) => Box} [reach] Where it can be pointed at for a move, if that is more.
 * @property {(spot: Spot, level: number, count: number, scene: Scene) => number} lift How far down a stack puts a piece.
 * @property {(spot: Spot, scene: Scene) => number[]} label Where its number goes.
 * @property {(scene: Scene) => number[]} dice Where they lie.
 * @property {"turn" | "mirror" | "none"} flip
 * @property {boolean} [isRound] Whether spots are marked by circles.
 * @property {boolean} [showsText] Whether the spots' labels are what they hold, and so are always shown.
 * @property {boolean} [falls] Whether a new piece drops from above.
 * @property {boolean} [turnsOver] Whether a piece that changes sides is seen to flip.
 * @property {boolean} [stacks] Whether spots hold many pieces, and a path is pairs of from and to.
 * @property {boolean} [isQuick] Whether picking a piece that has one move makes it.
 * @property {string[]} [reserves] The kinds of spot that hold whatever is not on the board.
 */

const square = (/** @type {Spot} */ { x, y }) => ({ x: x - 0.5, y: y - 0.5, width: 1, height: 1 });

const frame = (/** @type {Scene} */ { width, height }) =>
  svg("rect.frame", { x: -0.45, y: -0.45, width: width + 0.9, height: height + 0.9, rx: 0.2 });

/** The lines between a grid's squares. */
function rules(/** @type {Scene} */ { width, height }, inset = 0) {
  const inner = (/** @type {number} */ size) => Array.from({ length: size - 1 }, (_, index) => index + 1);
  const down = inner(width).map((x) => `M${x} ${inset}V${height - inset}`);
  const across = inner(height).map((y) => `M${inset} ${y}H${width - inset}`);
  return svg("path.rules", { d: [...down, ...across].join("") });
}

/** @type {Look} */
const GRID = {
  ground: (scene) => [frame(scene), ...scene.spots.map((spot) => svg("rect", { class: spot.kind, ...square(spot) }))],
  front: () => [],
  box: square,
  lift: () => 0,
  label: ({ x, y }) => [x - 0.37, y - 0.4],
  dice: ({ width, height }) => [width / 2, height / 2],
  flip: "turn",
};

/** @param {Scene} scene */
function felt(scene) {
  const { width, height } = scene;
  const stars = width === 8 ? [2, 6].flatMap((cx) => [2, 6].map((cy) => svg("circle.star", { cx, cy, r: 0.06 }))) : [];
  return [frame(scene), svg("rect.cloth", { width, height }), rules(scene), ...stars];
}

/** @param {Scene} scene */
function rack({ width, height, spots }) {
  const holes = spots.map(({ x, y }) => `M${x - 0.39} ${y}a.39 .39 0 1 0 .78 0a.39 .39 0 1 0 -.78 0z`).join("");
  return [svg("path.plate", { d: `M-.1-.1H${width + 0.1}V${height + 0.1}H-.1z${holes}` })];
}

/** @param {Scene} scene */
function ring(scene) {
  const [cx, cy] = [scene.width / 2, scene.height / 2];
  const radius = Math.hypot(scene.spots[0].x - cx, scene.spots[0].y - cy);
  const pads = scene.spots
    .filter((spot) => spot.colour)
    .map(({ x, y, colour }) => svg("circle", { class: `pad ${colour}`, cx: x, cy: y, r: 0.6 }));
  const holes = scene.spots.map(({ x, y }) => svg("circle.hole", { cx: x, cy: y, r: 0.36 }));
  const track = svg("circle.track", { cx, cy, r: radius });
  return [frame(scene), track, ...pads, ...holes, svg("circle.dome", { cx, cy, r: 0.92 })];
}

/** 1 for a stack that grows downward, and -1 for one that grows upward. */
const growth = (/** @type {Spot} */ spot, /** @type {Scene} */ scene) =>
  spot.y < scene.height / 2 !== (spot.kind === "bar") ? 1 : -1;

/** @type {Look["box"]} */
function column(spot, scene) {
  const height = spot.kind === "bar" ? 4 : 5;
  return { x: spot.x - 0.5, y: growth(spot, scene) > 0 ? spot.y - 0.5 : spot.y + 0.5 - height, width: 1, height };
}

/** A button's spot is where its label begins. @type {Record<string, (spot: Spot) => Box>} */
const FITTINGS = {
  cube: ({ x, y }) => ({ x: x - 0.4, y: y - 0.4, width: 0.8, height: 0.8 }),
  button: ({ x, y }) => ({ x: x - 0.24, y: y - 0.5, width: 1.84, height: 1 }),
};

/** The doubling cube, or a button. One without a label is not there. @param {Spot} spot */
function fitting(spot) {
  if (!Object.hasOwn(FITTINGS, spot.kind) || !spot.label) return undefined;
  const box = FITTINGS[spot.kind](spot);
  const x = spot.kind === "button" ? box.x + 1.08 : spot.x;
  const label = svg("text", { x, y: spot.y, class: spot.label.length > 2 && "long" }, spot.label);
  return svg("g", { class: `fitting ${spot.kind}-face` }, svg("rect", { ...box, rx: 0.14 }), label);
}

/** @param {Scene} scene */
function points(scene) {
  const halves = [0, 7].map((x) => svg("rect.cloth", { x, width: 6, height: scene.height }));
  const draw = (/** @type {Spot} */ spot, /** @type {number} */ index) => {
    const way = growth(spot, scene);
    if (spot.kind === "off") return [svg("rect.tray", { rx: 0.1, ...column(spot, scene) })];
    const d = `M${spot.x - 0.48} ${spot.y - way / 2}h.96l-.48 ${4.7 * way}z`;
    return spot.kind === "point" ? [svg("path", { class: index % 2 ? "light" : "dark", d })] : [];
  };
  return [frame(scene), ...halves, ...scene.spots.flatMap(draw)];
}

/** @type {Record<string, Look>} */
const LOOKS = {
  marks: { ...GRID, ground: (scene) => [rules(scene, 0.08)], flip: "none" },
  cells: { ...GRID, label: ({ x, y }) => [x, y], showsText: true },
  felt: { ...GRID, ground: felt, turnsOver: true },
  rack: {
    ...GRID,
    ground: ({ width, height }) => [svg("rect.back", { width, height })],
    front: rack,
    reach: ({ x }, { height }) => ({ x: x - 0.5, y: 0, width: 1, height }),
    flip: "none",
    isRound: true,
    falls: true,
  },
  ring: { ...GRID, ground: ring, label: ({ x, y }) => [x, y], isRound: true, isQuick: true, reserves: ["base"] },
  points: {
    ...GRID,
    ground: points,
    fitting,
    box: (spot, scene) => (Object.hasOwn(FITTINGS, spot.kind) ? FITTINGS[spot.kind](spot) : column(spot, scene)),
    lift: (spot, level, count, scene) =>
      growth(spot, scene) *
      level *
      Math.min(spot.kind === "off" ? 0.28 : 0.96, (column(spot, scene).height - 1) / (count - 1)),
    label: (spot, scene) => [spot.x, spot.y - 0.73 * growth(spot, scene)],
    dice: ({ height }) => [10, height / 2],
    flip: "mirror",
    stacks: true,
    reserves: ["off"],
  },
};

/** @param {Scene} scene */
export function lookOf(scene) {
  return Object.hasOwn(LOOKS, scene.look) ? LOOKS[scene.look] : GRID;
}

/**
 * The same scene from the other side of the table.
 * @param {Scene} scene
 * @returns {Scene}
 */
export function flipped(scene) {
  const { flip } = lookOf(scene);
  if (flip === "none") return scene;
  const { width, height } = scene;
  const spots = scene.spots.map((it) => ({ ...it, x: flip === "turn" ? width - it.x : it.x, y: height - it.y }));
  return { ...scene, spots, columns: scene.columns.toReversed(), rows: scene.rows.toReversed() };
}

/**
 * The labels of the columns, the rows and the spots.
 * @param {Scene} scene
 */
export function coordinates(scene) {
  const text = (/** @type {string} */ label, /** @type {number[]} */ [x, y], kind = "edge") =>
    svg("text", { class: kind, x, y }, label);
  const look = lookOf(scene);
  const margin = look.falls ? 0.34 : 0.23;
  return [
    ...scene.columns.map((label, index) => text(label, [index + 0.5, scene.height + margin])),
    ...scene.rows.map((label, index) => text(label, [-margin, index + 0.5])),
    ...scene.spots
      .filter((spot) => spot.label && !look.fitting?.(spot))
      .map((spot) => text(spot.label, look.label(spot, scene), "number")),
  ];
}
