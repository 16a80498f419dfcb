/** The game that is being studied, a side line from it, and the current ply. The address holds all of it. */

/** @import { GameRecord, PositionRequest } from "../types.js" */

import { analysisLink, listParameter } from "../memory.js";

/** @param {string | null} text */
function namesOf(text) {
  try {
    return [...JSON.parse(text ?? "[]")].map(String);
  } catch {
    return [];
  }
}

/** A game without players or a result. @type {(game: string, start?: string) => GameRecord} */
export const newRecord = (game, start = "") => ({ game, start, moves: [], players: [], payoffs: null });

export class Line {
  /** Where a side line leaves the game, and its moves. @type {{ from: number, moves: string[] } | undefined} */
  side;
  /** Whether a move at the end begins a side line, as it does once there is a result or a review. */
  isClosed = false;

  /** @param {GameRecord} record */
  constructor(record) {
    this.record = record;
    this.ply = record.moves.length;
    this.isClosed = record.players.length > 0 || record.payoffs !== null;
  }

  /** @param {URLSearchParams} query */
  static read(query) {
    const payoffs = listParameter(query, "payoffs").map(Number);
    const line = new Line({
      game: query.get("game") ?? "connect4",
      start: query.get("position") ?? "",
      moves: listParameter(query, "moves"),
      players: namesOf(query.get("players")),
      payoffs: payoffs.length > 0 && payoffs.every(Number.isFinite) ? payoffs : null,
      opening_plies: Math.max(0, parseInt(query.get("opening") ?? "") || 0),
      unclaimed: query.has("unclaimed"),
    });
    const [from, ...moves] = listParameter(query, "side");
    if (moves.length > 0) line.side = { from: Math.min(Math.max(0, parseInt(from) || 0), line.ply), moves };
    line.go(query.has("ply") ? parseInt(query.get("ply") ?? "") || 0 : Infinity);
    return line;
  }

  get address() {
    const side = this.side && [String(this.side.from), ...this.side.moves];
    return analysisLink(this.record, { side, ply: this.ply < this.moves.length ? this.ply : null });
  }

  /** The game's moves or, if there is a side line, those that lead to its end. */
  get moves() {
    return this.side ? [...this.record.moves.slice(0, this.side.from), ...this.side.moves] : this.record.moves;
  }

  /** @returns {PositionRequest} The position after these moves, by default the one that is shown. */
  request(moves = this.moves.slice(0, this.ply)) {
    return { game: this.record.game, position: this.record.start, moves };
  }

  /** Whether the position after so many moves is one of the game's own. */
  isInGame(ply = this.ply) {
    return !this.side || ply <= this.side.from;
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.min(Math.max(0, ply), this.moves.length);
  }

  /** Drops the side line and goes to a ply of the game, by default the one where the side line began. */
  goBack(ply = this.side?.from ?? this.ply) {
    this.side = undefined;
    this.go(ply);
  }

  /** @param {string} move */
  play(move) {
    const game = this.record.moves;
    if (move !== this.moves[this.ply]) {
      const from = Math.min(this.side?.from ?? this.ply, this.ply);
      this.side = { from, moves: [...this.moves.slice(from, this.ply), move] };
      if (this.ply === from && move === game[from]) this.side = undefined;
      else if (from === game.length && !this.isClosed) [this.record.moves, this.side] = [this.moves, undefined];
    }
    this.ply += 1;
  }
}
