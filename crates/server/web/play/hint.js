/** The move that Play suggests. */

/** @import { Analysis, PositionRequest, Position } from "../types.js" */

import * as api from "../api.js";

const SECONDS = 0.7;

/**
 * @param {PositionRequest} request
 * @param {Position} entered The position with the move in hand, as far as that has been made.
 * @param {boolean} isBegun Whether a part has been made, so that the hint is the best way to complete it.
 * @param {AbortSignal} signal
 */
export async function findHint(request, entered, isBegun, signal) {
  /** The best first. @type {string[]} */
  let ranked = [];
  if (isBegun) {
    for await (const line of api.stream("analyse", { ...request, time: SECONDS }, signal))
      ranked = /** @type {Analysis} */ (line).moves.map(({ move }) => move);
  } else {
    ranked = [(await api.call("move", { ...request, player: `best:time=${1000 * SECONDS}ms` }, signal)).move];
  }
  const possible = entered.moves.filter(({ rest }) => !isBegun || rest);
  return ranked.flatMap((name) => possible.filter(({ move }) => move === name))[0] ?? possible[0];
}
