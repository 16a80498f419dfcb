/** The reviews of My games, and the queue of games that are still to be reviewed, which outlasts a reload. */

/** @import { Choice, Review } from "../types.js" */
/** @import { Entry } from "./library.js" */

import * as api from "../api.js";
import { load, prefer, store } from "../memory.js";
import { beginningOf, library, movesOf } from "./library.js";
import { Table } from "./table.js";

/** @typedef {Review & { id: string, line: string, seconds: number }} KeptReview Its `line` is the main line that it saw. */

/** @type {Table<KeptReview>} */
export const reviews = new Table("reviews");

/**
 * The reviewed moves that a game's main line still has.
 * @param {Entry} entry
 * @returns {Choice[]}
 */
export function choicesOf(entry) {
  const review = reviews.peek(entry.id);
  if (!review || review.line === entry.moves) return review?.moves ?? [];
  const [then, now] = [movesOf({ moves: review.line }), movesOf(entry)];
  const differs = then.findIndex((move, index) => move !== now[index]);
  return review.moves.filter(({ ply }) => differs < 0 || ply <= differs);
}

/**
 * Whether a game has moves, and no review of them all that took so long for each.
 * @param {Entry} entry
 */
export function needsReview(entry, seconds = 0) {
  const review = reviews.peek(entry.id);
  return entry.moves !== "" && !(review?.line === entry.moves && review.seconds >= seconds);
}

class Reviewer {
  #queue = load("reviewing", { ids: /** @type {string[]} */ ([]), total: 0, seconds: 0 }, "sessionStorage");
  /** How much of the game in hand is done, from 0 to 1. */
  #share = 0;
  #isRunning = false;
  #running = new api.Aborter();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  problem = "";

  /** Calls back as the work goes on. */
  watch(/** @type {() => void} */ listener) {
    this.#listeners.add(listener);
  }

  get progress() {
    const { ids, total } = this.#queue;
    return {
      left: ids.length,
      total,
      share: (total - ids.length + this.#share) / (total || 1),
      isRunning: this.#isRunning,
    };
  }

  /**
   * Queues those of the games that need it. They have to be in My games.
   * @param {Entry[]} entries
   */
  async add(entries) {
    const seconds = prefer().reviewSeconds;
    await reviews.all();
    const { ids: before, total } = this.#queue;
    const ids = [...new Set([...before, ...entries.filter((it) => needsReview(it, seconds)).map(({ id }) => id)])];
    this.#queue = { ids, seconds, total: (before.length > 0 ? total : 0) + ids.length - before.length };
    await this.resume();
  }

  stop() {
    this.#running.restart();
    [this.#queue.ids, this.#isRunning, this.problem] = [[], false, ""];
    this.#report(true);
  }

  /** Works through the queue. If the server is away or busy, the queue waits. */
  async resume() {
    if (this.#isRunning) return this.#report(true);
    const signal = this.#running.restart();
    [this.#isRunning, this.problem] = [true, ""];
    while (this.#queue.ids.length > 0) {
      this.#share = 0;
      this.#report(true);
      const entry = await library.get(this.#queue.ids[0]);
      signal.throwIfAborted();
      try {
        if (entry) await this.#review(entry, signal);
      } catch (error) {
        this.problem = api.message(error);
        if (error instanceof api.ApiError && error.status !== 400) break;
      }
      this.#queue.ids.shift();
    }
    this.#isRunning = false;
    this.#report(true);
  }

  /**
   * @param {Entry} entry
   * @param {AbortSignal} signal
   */
  async #review(entry, signal) {
    const [moves, { seconds }] = [movesOf(entry), this.#queue];
    const request = { game: entry.game, position: entry.start, moves, time: seconds, ...beginningOf(entry) };
    for await (const line of api.stream("review", request, signal)) {
      if (line.done) reviews.put([{ ...line, id: entry.id, line: entry.moves, seconds }]);
      this.#share = 1 - (line.left ?? 0) / moves.length;
      this.#report(false);
    }
  }

  /** @param {boolean} stores */
  #report(stores) {
    if (stores) store("reviewing", this.#queue, "sessionStorage");
    for (const listener of this.#listeners) listener();
  }
}

export const reviewer = new Reviewer();
if (reviewer.progress.left > 0) reviewer.resume();
