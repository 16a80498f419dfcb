/** The picture of a search tree. Max's nodes point up, Min's point down, and chance's are round. */

/** @import { Drawn } from "./lesson.js" */

import { fill, html, svg } from "../dom.js";
import { leaves } from "./lesson.js";

/** @typedef {{ node: Drawn, x: number, y: number, children: Laid[] }} Laid */

const [COLUMN, ROW, TOP, REMARK] = [58, 104, 40, 90];

/** @type {Record<string, string>} */
const SHAPES = {
  max: "M-24 15V-10L0-23 24-10V15z",
  min: "M-24-15V10L0 23 24 10V-15z",
  chance: "M-22 0a22 22 0 1 0 44 0a22 22 0 1 0-44 0z",
};
const LEAF = "M-23-14h46v28h-46z";

/**
 * The whole tree: its leaves side by side, and each node over the middle of its children.
 * @param {Drawn} root
 * @param {number} column
 */
function layWhole(root, column) {
  let placed = 0;
  /** @type {(node: Drawn, y: number) => Laid} */
  const lay = (node, y) => {
    const children = node.children.map((child) => lay(child, y + ROW));
    const x = children.length ? (children[0].x + children[children.length - 1].x) / 2 : column * placed++;
    return { node, x, y, children };
  };
  return lay(root, TOP);
}

/**
 * One path and its siblings, a row for each level.
 * @param {Drawn} node
 * @param {number} column
 * @returns {Laid}
 */
function layRows(node, column, x = 0, y = TOP) {
  // The node whose children are shown has its remarks beside it.
  const widths = node.children.map(({ children, notes }) => column + (children.length && notes.length ? REMARK : 0));
  let right = (column - widths.reduce((sum, width) => sum + width, 0)) / 2;
  const children = node.children.map((child, index) =>
    layRows(child, column, (right += widths[index]) - widths[index], y + ROW),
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
  element = html("div.card.canopy", this.#picture);

  /** @param {(step: number) => void} go */
  constructor(go) {
    this.go = go;
  }

  /**
   * @param {Drawn} root
   * @param {boolean} isWhole
   */
  show(root, isWhole) {
    const roomy = isWhole ? Math.min(COLUMN + REMARK / 2, (0.9 * this.element.clientWidth) / leaves(root)) : 0;
    const column = Math.max(COLUMN, roomy, ...everyNode(root).map(({ move }) => 7.5 * move.length));
    const nodes = everyNode(isWhole ? layWhole(root, column) : layRows(root, column));
    const xs = nodes.map(({ x }) => x);
    const [first, last] = [Math.min(...xs), Math.max(...xs)];
    const width = Math.max(Math.min(620, this.element.clientWidth), last - first + 2.6 * column);
    const height = Math.max(2 * ROW, ...nodes.map(({ y }) => y)) + 66;
    this.#picture.setAttribute("viewBox", `${(first + last - width) / 2} 0 ${width} ${height}`);
    // It shrinks to fit, until its text would be too small; then it scrolls.
    Object.assign(this.#picture.style, { minWidth: `${0.62 * width}px`, maxWidth: `${1.45 * width}px` });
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
    const shape = svg("path.shape", { d: SHAPES[node.kind] ?? LEAF });
    const kind = `node ${node.state === "waiting" ? "" : node.kind} ${node.state} ${node.isCurrent ? "current" : ""}`;
    const spot = node.children.length > 0 ? { class: "beside", x: 30, y: -6 } : { x: 0, y: 36 };
    const notes = node.notes.map((note, index) => svg("text.remark", { ...spot, y: spot.y + 14 * index }, note));
    const label = node.state === "cut" ? "✂" : node.value;
    const value = svg("text.value", { class: node.value.length > 5 && "long" }, label);
    const ellipsis = node.isFolded && notes.length === 0 && svg("text.remark", { y: 32 }, "⋯");
    const attributes = { class: kind, transform: `translate(${x} ${y})`, onclick: () => this.go(node.step) };
    return svg("g", attributes, shape, value, svg("text.move", { y: -33 }, node.move), notes, ellipsis);
  }
}

/**
 * @param {Laid} from
 * @param {Laid} to
 */
function edge(from, { node, x, y }) {
  const kind = `edge ${node.state} ${node.isOnPath ? "path" : ""} ${node.isBest ? "best" : ""}`;
  return svg("path", {
    class: kind,
    d: `M${from.x} ${from.y + 15}C${from.x} ${from.y + 45} ${x} ${y - 72} ${x} ${y - 43}`,
  });
}
