/**
 * The game that is being played, with its clocks. It is stored after every change, and every tab shows the same one.
 * The tab that acted last is the driver, which alone has the programs move and the flags fall.
 */

/** @import { PositionRequest, Position } from "../types.js" */

import { load, newId, store, storedText } from "../memory.js";

/**
 * @typedef {object} Terms
 * @property {string} game
 * @property {string} position The first, or nothing for the start.
 * @property {string[]} seats Each one's player, or `human`.
 * @property {number} seconds On each clock at first. With none, there are no clocks.
 * @property {number} increment
 * @typedef {{ seat: number, cause: string }} Ending
 * @typedef {{ moves: string[], clocks: number[][], ending: Ending | null }} Undone What one Undo took off the end.
 * @typedef {ReturnType<typeof fresh>} State
 */

/** @type {Terms} */
export const FIRST_GAME = {
  game: "connect4",
  position: "",
  seats: ["human", "best:level=5"],
  seconds: 0,
  increment: 0,
};
const THIS_TAB = newId();

/** @param {Terms} terms */
function fresh(terms) {
  return {
    /** Its id in My games. */
    id: newId(),
    terms,
    seed: Math.floor(Math.random() * 2 ** 32),
    moves: /** @type {string[]} */ ([]),
    /** The clocks at the start, and after each move. */
    clocks: [terms.seats.map(() => terms.seconds)],
    /** The clock that runs, and since when. */
    running: /** @type {{ seat: number, since: number } | null} */ (null),
    /** How it ended, if not by the rules. */
    ending: /** @type {Ending | null} */ (null),
    undone: /** @type {Undone[]} */ ([]),
    isPaused: false,
    /** Whether the board has been turned from the way that suits the seats. */
    isTurned: false,
    driver: "",
    /** Whether My games has it as it stands. */
    isArchived: false,
  };
}

export class Game {
  state = load("game", fresh(FIRST_GAME));
  /** What was stored when this tab last looked. */
  #seen = storedText("game");

  /** Takes over what another tab has stored, and says whether there was anything new. */
  follow() {
    const text = storedText("game");
    if (text === null || text === this.#seen) return false;
    [this.state, this.#seen] = [load("game", fresh(FIRST_GAME)), text];
    return true;
  }

  /** Changes the game, stores it, and makes this tab the driver. */
  change(/** @type {(state: State) => void} */ change = () => {}) {
    this.state.driver = THIS_TAB;
    change(this.state);
    store("game", this.state);
    this.#seen = storedText("game");
  }

  get isDriver() {
    return this.state.driver === THIS_TAB;
  }

  /** Takes over from any other tab. If that was closed abruptly, nobody loses by the time that has passed since. */
  claim() {
    this.follow();
    this.change((state) => this.flagged !== undefined && (state.running = null));
  }

  /** Stops the clock, and leaves the game to any other tab. */
  release() {
    this.follow();
    if (!this.isDriver) return;
    this.runClock();
    this.change((state) => (state.driver = ""));
  }

  /** @param {Terms} terms */
  begin(terms) {
    this.state = fresh(terms);
    this.change();
  }

  /** @returns {PositionRequest} */
  request(ply = this.state.moves.length) {
    return { game: this.state.terms.game, position: this.state.terms.position, moves: this.state.moves.slice(0, ply) };
  }

  /** The seats that people have. */
  get people() {
    return [...this.state.terms.seats.keys()].filter((seat) => this.state.terms.seats[seat] === "human");
  }

  /** The seconds that each seat has left. */
  get clocks() {
    const { running, clocks, moves } = this.state;
    const spent = (/** @type {number} */ seat) => (running?.seat === seat ? (Date.now() - running.since) / 1000 : 0);
    return clocks[moves.length].map((left, seat) => Math.max(0, left - Math.max(0, spent(seat))));
  }

  /** Stops the clock that runs, and starts this seat's if one is given. */
  runClock(/** @type {number | undefined} */ seat = undefined) {
    const { terms, moves, running } = this.state;
    const runs = seat !== undefined && terms.seconds > 0 && moves.length > 0;
    if (running?.seat === (runs ? seat : undefined)) return;
    this.change((state) => {
      state.clocks[moves.length] = this.clocks;
      state.running = runs ? { seat, since: Date.now() } : null;
    });
  }

  /** The seat whose time has run out, if any. */
  get flagged() {
    const seat = this.state.running?.seat;
    return seat !== undefined && this.clocks[seat] === 0 ? seat : undefined;
  }

  /** Stops the clock, and changes the course of the game. */
  #edit(/** @type {(state: State) => void} */ change) {
    this.runClock();
    this.change((state) => {
      change(state);
      state.isArchived = false;
    });
  }

  /**
   * @param {string} move
   * @param {Position} position The one that it is made in.
   */
  play(move, position) {
    const earns = (/** @type {number} */ seat) => seat === position.to_move && !position.must_pass;
    this.#edit((state) => {
      state.clocks.push(this.clocks.map((left, seat) => left + (earns(seat) ? state.terms.increment : 0)));
      state.moves.push(move);
      state.undone = [];
    });
  }

  /** @param {Ending} ending */
  end(ending) {
    this.#edit((state) => Object.assign(state, { ending, undone: [] }));
  }

  /**
   * The number of moves that Undo leaves, or -1 if there is nothing to undo. It takes back a resignation, and
   * otherwise the last choice that a person made or, among programs, anybody.
   * @param {Position} position
   */
  undoPoint({ played }) {
    const [people, { ending, moves }] = [this.people, this.state];
    if (ending?.cause === "resigned") return moves.length;
    return played.findLastIndex(
      ({ seat, roll, pass }) => !roll && !pass && (people.length === 0 || people.includes(seat)),
    );
  }

  /** @param {number} ply */
  undoTo(ply) {
    this.#edit((state) => {
      state.undone.push({ moves: state.moves.splice(ply), clocks: state.clocks.splice(ply + 1), ending: state.ending });
      [state.ending, state.isPaused] = [null, this.people.length === 0];
    });
  }

  redo() {
    this.#edit((state) => {
      const { moves = [], clocks = [], ending = state.ending } = state.undone.pop() ?? {};
      Object.assign(state, { moves: [...state.moves, ...moves], clocks: [...state.clocks, ...clocks], ending });
    });
  }

  /** The payoffs of a game of two that was given up. */
  get payoffs() {
    const { ending, terms } = this.state;
    return ending && terms.seats.length === 2 ? terms.seats.map((_, seat) => (seat === ending.seat ? -1 : 1)) : null;
  }
}
