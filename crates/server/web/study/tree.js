/** A game's moves as a tree that can be edited. A node's first child continues its line. */

/** @import { FlatNode, Notes, Played, StudyGame } from "../types.js" */

import { movesOf } from "../store/library.js";

export class MoveNode {
  /** @type {MoveNode[]} */
  children = [];
  /** How its move is shown. It is null if the move cannot be played. @type {Played | null | undefined} */
  played;

  /**
   * @param {MoveNode | undefined} parent
   * @param {string} move
   * @param {Notes} notes
   */
  constructor(parent, move, notes = {}) {
    this.parent = parent;
    this.move = move;
    this.notes = notes;
    /** The number of moves up to it. @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
    parent?.children.push(this);
  }

  /** The children that are moves, and not mere text. */
  get options() {
    return this.children.filter((child) => !child.notes.unplayable);
  }

  /** @returns {MoveNode | undefined} */
  get next() {
    return this.children[0]?.notes.unplayable ? undefined : this.children[0];
  }

  /** The nodes that lead to it, without the root and with itself. */
  get path() {
    /** @type {MoveNode[]} */
    const path = [];
    for (let node = /** @type {MoveNode} */ (this); node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  get moves() {
    return this.path.map(({ move }) => move);
  }

  /** The last node of its line. */
  get end() {
    let node = /** @type {MoveNode} */ (this);
    while (node.next) node = node.next;
    return node;
  }

  /** The first move of the variation that it is in, unless it is in the main line. */
  get branch() {
    return this.path.findLast((node) => node.parent?.next !== node);
  }

  /** Its place in the tree: which child each node of its path is. */
  get route() {
    return this.path.map((node) => node.parent?.children.indexOf(node) ?? 0);
  }

  /** The child that makes this move. */
  child(/** @type {string} */ move) {
    return this.options.find((child) => child.move === move);
  }

  /** The same, which is added if there is none. It comes before any mere text. */
  play(/** @type {string} */ move) {
    const child = this.child(move) ?? new MoveNode(this, move);
    if (this.options.length === 1) child.promote();
    return child;
  }

  /** Makes it its parent's first child. */
  promote() {
    const siblings = this.parent?.children ?? [];
    siblings.unshift(...siblings.splice(siblings.indexOf(this), 1));
  }

  remove() {
    const parent = this.parent;
    parent?.children.splice(parent.children.indexOf(this), 1);
    parent?.options[0]?.promote();
  }

  /** A sibling with the same move, under which a game can go on without changing where it ended. */
  twin() {
    const same = this.parent?.options.find((other) => other !== this && other.move === this.move);
    return same ?? new MoveNode(this.parent, this.move);
  }
}

export class GameTree {
  /** @param {Pick<StudyGame, "moves" | "nodes">} game */
  constructor(game) {
    const flat = game.nodes ?? ["", ...movesOf(game)].map((move, index) => ({ parent: index - 1, move }));
    /** @type {MoveNode[]} */
    const nodes = [];
    for (const { parent, move, ...notes } of flat) nodes.push(new MoveNode(nodes[parent], move, notes));
    this.root = nodes[0];
  }

  /** Every node, each after its parent and its elder siblings. */
  get nodes() {
    const [nodes, waiting] = [/** @type {MoveNode[]} */ ([]), [this.root]];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      nodes.push(node);
      waiting.push(...node.children.toReversed());
    }
    return nodes;
  }

  /** @returns {FlatNode[]} */
  get flat() {
    const nodes = this.nodes;
    /** @type {Map<MoveNode | undefined, number>} */
    const indices = new Map(nodes.map((node, index) => [node, index]));
    return nodes.map(({ parent, move, notes }) => ({ parent: indices.get(parent) ?? 0, move, ...notes }));
  }

  /** The fields of a stored game that hold it. */
  get stored() {
    const [moves, nodes] = [this.root.end.moves, this.flat];
    const isPlain = nodes.length === moves.length + 1 && nodes.every((node) => Object.keys(node).length === 2);
    return { moves: moves.join(","), nodes: isPlain ? null : nodes };
  }

  /**
   * The node that these moves lead to, as far as the tree has them. Of two children with the same move, it takes the
   * one that has the next move too.
   * @param {string[]} moves
   */
  find(moves) {
    let node = this.root;
    for (const [index, move] of moves.entries()) {
      const same = node.options.filter((child) => child.move === move);
      if (same.length === 0) break;
      node = same.find((child) => child.child(moves[index + 1])) ?? same[0];
    }
    return node;
  }

  /** The node at the end of a route, as far as the tree has it. */
  at(/** @type {number[]} */ route) {
    return route.reduce((node, index) => node.options[index] ?? node, this.root);
  }

  /** Takes over the labels of another tree of the same game, as far as the two have the same moves. */
  labelLike(/** @type {GameTree} */ other) {
    /** @type {Map<MoveNode | undefined, MoveNode | undefined>} */
    const counterparts = new Map([[this.root, other.root]]);
    for (const node of this.nodes.slice(1)) {
      const counterpart = node.notes.unplayable ? undefined : counterparts.get(node.parent)?.child(node.move);
      counterparts.set(node, counterpart);
      node.played = counterpart?.played;
    }
  }
}
