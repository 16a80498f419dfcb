/** The picture of a search tree. Max's nodes point up, Min's point down, and chance's are round. */

/** @import { Drawn } from "./lesson.js" */

import { fill, html, svg } from "../dom.js";

/** @typedef {{ node: Drawn, x: number, y: number, children: Laid[] }} Laid */

const [COLUMN, ROW, TOP] = [54, 118, 28];
/** The width of a letter inside a node, and around it. */
const [VALUE_LETTER, LETTER] = [9, 7.4];
/** The picture is never shrunk further, so that its text can be read. A wider one scrolls. */
const LEAST_SCALE = 0.9;

/** The outline of a node that is `half` wide on each side. @type {Record<string, (half: number) => string>} */
const SHAPES = {
  max: (half) => `M${-half} 15V-10L0-23 ${half} -10V15z`,
  min: (half) => `M${-half} -15V10L0 23 ${half} 10V-15z`,
  chance: (half) => `M${-half} 0a${half} 21 0 1 0 ${2 * half} 0a${half} 21 0 1 0 ${-2 * half} 0z`,
  leaf: (half) => `M${-half} -14H${half}V14H${-half}z`,
};

const halfWidth = (/** @type {Drawn} */ { value }) => Math.max(22, 6 + (VALUE_LETTER * value.length) / 2);

/** The room that a node needs with all its labels. */
function widthOf(/** @type {Drawn} */ node) {
  const around = [node.move, node.odds, ...node.notes, ...node.room].map((text) => LETTER * text.length + 8);
  const inside = node.room.filter((text) => !text.includes("[")).map((text) => VALUE_LETTER * text.length + 20);
  return Math.max(COLUMN, 2 * halfWidth(node) + 8, ...around, ...inside);
}

/**
 * The whole tree: each node over the middle of its children, in a band that is wide enough for it and for them.
 * @param {Drawn} node
 * @returns {Laid & { width: number }} Its band begins at 0.
 */
function layWhole(node, y = TOP) {
  const children = node.children.map((child) => layWhole(child, y + ROW));
  const below = children.reduce((sum, child) => sum + child.width, 0);
  const width = Math.max(below, widthOf(node));
  let left = (width - below) / 2;
  for (const child of children) {
    for (const laid of everyNode(/** @type {Laid} */ (child))) laid.x += left;
    left += child.width;
  }
  return { node, x: width / 2, y, width, children };
}

/**
 * One path and its siblings, a row for each level.
 * @param {Drawn} node
 * @returns {Laid}
 */
function layRows(node, x = 0, y = TOP) {
  const widths = node.children.map(widthOf);
  let right = -widths.reduce((sum, width) => sum + width, 0) / 2;
  const children = node.children.map((child, index) =>
    layRows(child, (right += widths[index]) - widths[index] / 2, y + ROW),
  );
  return { node, x, y, children };
}

/**
 * @template {{ children: T[] }} T
 * @param {T} tree
 * @returns {T[]}
 */
function everyNode(tree) {
  return [tree, ...tree.children.flatMap(everyNode)];
}

export class Tree {
  #picture = svg("svg.tree", { role: "img", "aria-label": "The search tree" });
  element = html("div.canopy", this.#picture);

  /** @param {(step: number) => void} go */
  constructor(go) {
    this.go = go;
  }

  /**
   * @param {Drawn} root
   * @param {boolean} isWhole
   */
  show(root, isWhole) {
    this.element.classList.toggle("partial", !isWhole);
    const nodes = everyNode(/** @type {Laid} */ (isWhole ? layWhole(root) : layRows(root)));
    const first = nodes.reduce((least, { x, node }) => Math.min(least, x - widthOf(node) / 2), Infinity);
    const last = nodes.reduce((most, { x, node }) => Math.max(most, x + widthOf(node) / 2), -Infinity);
    const [width, height] = [last - first + 8, nodes.reduce((most, { y }) => Math.max(most, y), TOP + ROW) + 54];
    this.#picture.setAttribute("viewBox", `${first - 4} 0 ${width} ${height}`);
    Object.assign(this.#picture.style, { minWidth: `${LEAST_SCALE * width}px`, maxWidth: `${1.15 * width}px` });
    const edges = nodes.flatMap((laid) => laid.children.map((child) => edge(laid, child)));
    fill(this.#picture, edges, ...nodes.map((laid) => this.#node(laid)));

    const current = this.#picture.querySelector(".current")?.getBoundingClientRect();
    const frame = this.element.getBoundingClientRect();
    if (!current) return;
    if (current.left < frame.left || current.right > frame.right)
      this.element.scrollLeft += current.left - frame.left - frame.width / 2;
    if (current.top < frame.top || current.bottom > frame.bottom)
      this.element.scrollTop += current.top - frame.top - frame.height / 2;
  }

  /** @param {Laid} laid */
  #node({ node, x, y }) {
    // What has not been visited does not give away that it will be cut.
    const shape = svg("path.shape", { d: (SHAPES[node.kind] ?? SHAPES.leaf)(halfWidth(node)) });
    const kind = `node ${node.state === "waiting" ? "" : node.kind} ${node.state} ${node.isCurrent ? "current" : ""}`;
    const notes = node.notes.map((note, index) => svg("text.remark", { y: 33 + 14 * index }, note));
    const value = svg("text.value", node.value || (node.state === "cut" ? "✂" : ""));
    const odds = node.odds !== "" && svg("text.odds", { y: -47 }, node.odds);
    const ellipsis = node.isFolded && notes.length === 0 && svg("text.remark", { y: 32 }, "⋯");
    const attributes = { class: kind, transform: `translate(${x} ${y})`, onclick: () => this.go(node.step) };
    return svg("g", attributes, shape, value, svg("text.move", { y: -33 }, node.move), odds, notes, ellipsis);
  }
}

/**
 * @param {Laid} from
 * @param {Laid} to
 */
function edge(from, { node, x, y }) {
  const kind = `edge ${node.state} ${node.isOnPath ? "path" : ""} ${node.isBest ? "best" : ""}`;
  // It runs between the labels of its two ends, and through neither.
  const [top, bottom] = [
    from.y + (from.node.notes.length > 0 ? 28 + 14 * from.node.notes.length : 15),
    y - (node.odds ? 55 : 42),
  ];
  const middle = (top + bottom) / 2;
  return svg("path", { class: kind, d: `M${from.x} ${top}C${from.x} ${middle} ${x} ${middle} ${x} ${bottom}` });
}
