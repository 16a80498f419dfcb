/** The game on the study board, and the place in it. Every edit is stored in My games, and can be undone. */

/** @import { Notes, PositionRequest } from "../types.js" */
/** @import { Entry } from "../store/library.js" */
/** @import { MoveNode } from "../study/tree.js" */

import * as api from "../api.js";
import { beginningOf, library } from "../store/library.js";
import { GameTree } from "../study/tree.js";

/** @typedef {{ entry: Entry, route: number[] }} Snapshot */

const MOST_UNDONE = 200;

export class Study {
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** What was last typed in. The letters of one text are undone together. @type {unknown[]} */
  #typing = [];

  /** @param {Entry} entry It need not be in My games yet. */
  constructor(entry) {
    this.entry = entry;
    this.tree = new GameTree(entry);
    /** The move after which the board stands. @type {MoveNode} */
    this.node = this.tree.root.end;
  }

  /** @returns {PositionRequest} */
  get request() {
    return { game: this.entry.game, position: this.entry.start, moves: this.node.moves };
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Has the server say how the moves are shown, if any is new. */
  async label(/** @type {AbortSignal} */ signal) {
    const nodes = this.tree.nodes;
    if (nodes.every((node) => !node.parent || node.played !== undefined)) return;
    const flat = this.tree.flat.map(({ parent, move, unplayable }) => ({ parent, move, unplayable }));
    const request = { game: this.entry.game, position: this.entry.start, nodes: flat, ...beginningOf(this.entry) };
    const { labels } = await api.call("study/labels", request, signal);
    nodes.forEach((node, index) => (node.played = labels[index]));
  }

  /** Puts it in My games as it is. */
  keep() {
    if (library.peek(this.entry.id) !== this.entry) library.put([this.entry]);
  }

  /** Takes over a change that was made elsewhere, and says whether there was one. */
  follow() {
    const entry = library.peek(this.entry.id);
    if (!entry || entry === this.entry) return false;
    const moves = this.node.moves;
    [this.#past, this.#future] = [[], []];
    this.#restore({ entry, route: [] });
    this.node = this.tree.find(moves);
    return true;
  }

  /** Goes forward or back along the line, as far as it has moves. */
  step(/** @type {number} */ offset) {
    for (let left = offset; left > 0 && this.node.next; left -= 1) this.node = this.node.next;
    for (let left = offset; left < 0 && this.node.parent; left += 1) this.node = this.node.parent;
  }

  /** Goes to the next or the previous alternative at the nearest move that has any. */
  switchLine(/** @type {number} */ offset) {
    const fork = this.node.path.findLast((node) => (node.parent?.options.length ?? 0) > 1);
    const options = fork?.parent?.options ?? [];
    if (fork) this.node = options[(options.indexOf(fork) + offset + options.length) % options.length];
  }

  /** Goes to the position after so many moves of the main line. */
  goTo(/** @type {number} */ ply) {
    this.node = this.tree.root;
    this.step(ply);
  }

  /** Makes a move. After the end of a game that has a result, it begins a variation. */
  play(/** @type {string} */ move) {
    const isPastEnd = this.#isRecordedEnd(this.node);
    const from = () => (isPastEnd ? this.node.twin() : this.node);
    const sameMove = this.node.parent?.options.filter((node) => node.move === this.node.move) ?? [];
    const known = (isPastEnd ? sameMove : [this.node]).map((node) => node.child(move)).find(Boolean);
    if (known) this.node = known;
    else this.#edit(() => (this.node = from().play(move)));
  }

  /** Adds what the tree lacks of some lines from the start, as one edit. */
  addLines(/** @type {string[][]} */ lines) {
    if (lines.every((moves) => this.tree.find(moves).ply === moves.length)) return;
    this.#edit(() => {
      for (const moves of lines) {
        const known = this.tree.find(moves);
        if (known.ply === moves.length) continue;
        const from = this.#isRecordedEnd(known) ? known.twin() : known;
        moves.slice(known.ply).reduce((node, move) => node.play(move), from);
      }
    });
  }

  /** @param {MoveNode} node */
  #isRecordedEnd(node) {
    return this.entry.payoffs !== null && node === this.tree.root.end && node.parent !== undefined;
  }

  /** Moves the variation up one level. */
  promote() {
    this.#edit(() => this.node.branch?.promote());
  }

  makeMainLine() {
    this.#edit(() => this.node.path.forEach((node) => node.promote()));
  }

  /** Deletes the move and all that follows it. */
  remove() {
    const { node } = this;
    if (!node.parent) return;
    this.#edit(() => {
      node.remove();
      this.node = node.parent ?? node;
    });
  }

  /**
   * @param {"marks" | "comments" | "before" | "after"} kind
   * @param {string[]} texts
   */
  annotate(kind, texts) {
    /** @type {Notes} */
    const notes = { ...this.node.notes, [kind]: texts };
    if (texts.length === 0) delete notes[kind];
    this.#edit(() => (this.node.notes = notes), kind === "marks" ? [] : [this.node, kind]);
  }

  /**
   * Changes what is said of the whole game.
   * @param {Partial<Entry>} fields
   * @param {string} [box] The box that they are typed in.
   */
  describe(fields, box) {
    this.#edit(() => (this.entry = { ...this.entry, ...fields }), box ? [box] : []);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /**
   * @param {() => unknown} change
   * @param {unknown[]} typing
   */
  #edit(change, typing = []) {
    const goesOn = typing.length > 0 && typing.every((part, index) => part === this.#typing[index]);
    if (!goesOn) this.#past = [...this.#past.slice(-MOST_UNDONE), { entry: this.entry, route: this.node.route }];
    [this.#typing, this.#future] = [typing, []];
    change();
    this.entry = { ...this.entry, ...this.tree.stored };
    this.keep();
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #travel(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push({ entry: this.entry, route: this.node.route });
    this.#restore(snapshot);
    this.keep();
  }

  /** @param {Snapshot} snapshot */
  #restore({ entry, route }) {
    const tree = new GameTree(entry);
    tree.labelLike(this.tree);
    [this.entry, this.tree, this.node, this.#typing] = [entry, tree, tree.at(route), []];
  }
}
