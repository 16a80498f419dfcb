/** The game that is being played, with its clocks. It is stored after every change. */

/** @import { PositionRequest, Position } from "../types.js" */

import { load, store } from "../memory.js";

/**
 * @typedef {object} Terms
 * @property {string} game
 * @property {string} position The first, or nothing for the start.
 * @property {string[]} seats Each one's player, or `human`.
 * @property {number} seconds On each clock at first. With none, there are no clocks.
 * @property {number} increment
 */

/** @type {Terms} */
const FIRST_GAME = { game: "connect4", position: "", seats: ["human", "best:level=5"], seconds: 0, increment: 0 };

/** @param {Terms} terms */
function fresh(terms) {
  return {
    terms,
    seed: Math.floor(Math.random() * 2 ** 32),
    moves: /** @type {string[]} */ ([]),
    /** The clocks at the start, and after each move. */
    clocks: [terms.seats.map(() => terms.seconds)],
    /** How it ended, if not by the rules. */
    ending: /** @type {{ seat: number, cause: string } | null} */ (null),
    isPaused: false,
  };
}

export class Game {
  /** @type {{ seat: number, since: number } | undefined} */
  #running;
  /** What was last stored. A tab that has changed nothing leaves the game of another alone. */
  #stored = "";

  /** @param {Terms} [terms] Without any, it is the stored game. */
  constructor(terms) {
    this.state = terms ? fresh(terms) : load("game", fresh(FIRST_GAME));
    if (!terms) this.#stored = JSON.stringify(this.state);
  }

  static first() {
    return new Game(FIRST_GAME);
  }

  /** @returns {PositionRequest} */
  request(ply = this.state.moves.length) {
    return { game: this.state.terms.game, position: this.state.terms.position, moves: this.state.moves.slice(0, ply) };
  }

  isPerson(/** @type {number} */ seat) {
    return this.state.terms.seats[seat] === "human";
  }

  get hasPeople() {
    return this.state.terms.seats.includes("human");
  }

  /** The seconds that each seat has left. */
  get clocks() {
    const spent = (/** @type {number} */ seat) =>
      this.#running?.seat === seat ? (performance.now() - this.#running.since) / 1000 : 0;
    return this.state.clocks[this.state.moves.length].map((left, seat) => Math.max(0, left - spent(seat)));
  }

  /** Stops the clock that runs, starts this seat's if one is given, and stores the game. */
  runClock(/** @type {number | undefined} */ seat = undefined) {
    this.state.clocks[this.state.moves.length] = this.clocks;
    const runs = seat !== undefined && this.state.terms.seconds > 0 && this.state.moves.length > 0;
    this.#running = runs ? { seat, since: performance.now() } : undefined;
    if (this.#stored !== JSON.stringify(this.state)) store("game", this.state);
    this.#stored = JSON.stringify(this.state);
  }

  /** The seat whose time has run out, if any. */
  get flagged() {
    return this.#running && this.clocks[this.#running.seat] === 0 ? this.#running.seat : undefined;
  }

  /**
   * @param {string} move
   * @param {Position} position The one that it is made in.
   */
  play(move, position) {
    this.runClock();
    const earns = (/** @type {number} */ seat) => seat === position.to_move && !position.must_pass;
    this.state.clocks.push(this.clocks.map((left, seat) => left + (earns(seat) ? this.state.terms.increment : 0)));
    this.state.moves.push(move);
    this.runClock();
  }

  /**
   * The number of moves before the last choice that a person made or, among programs, anybody. It is -1 if there was none.
   * @param {Position} position
   */
  lastChoice({ played }) {
    return played.findLastIndex(({ seat, roll, pass }) => !roll && !pass && (this.isPerson(seat) || !this.hasPeople));
  }

  /** @param {number} ply */
  goBackTo(ply) {
    this.runClock();
    this.state.moves.length = ply;
    this.state.clocks.length = ply + 1;
    this.state.ending = null;
    this.runClock();
  }

  /** The payoffs of a game of two that was given up. */
  get payoffs() {
    const { ending, terms } = this.state;
    return ending && terms.seats.length === 2 ? terms.seats.map((_, seat) => (seat === ending.seat ? -1 : 1)) : null;
  }
}
