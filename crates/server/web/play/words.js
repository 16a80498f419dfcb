/** What Play says of its game. */

/** @import { Played, Position } from "../types.js" */
/** @import { Game } from "./game.js" */

/** @param {number} seconds */
export function clockFace(seconds) {
  const whole = Math.floor(seconds);
  return seconds < 10
    ? `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`
    : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * How the game stands.
 * @param {Game} game
 * @param {Position} now
 * @param {boolean} isThinking
 */
export function standing(
  { state: { ending, isPaused } },
  { seats, status, over, must_pass, viewpoint, obligation },
  isThinking,
) {
  if (ending)
    return `${seats[ending.seat]} ${ending.cause}${seats.length === 2 ? `: ${seats[1 - ending.seat]} wins` : ""}.`;
  if (over) return status;
  if (isPaused) return `Paused. ${status}`;
  if (must_pass) return `${seats[viewpoint]} cannot move.`;
  return isThinking ? `${seats[viewpoint]} is thinking…` : [status, obligation].filter(Boolean).join(" ");
}

/**
 * What the other seats have rolled and played since the last turn of the seat that is to move.
 * @param {Position} position
 */
export function lastTurns({ played, seats, viewpoint }) {
  const others = played.slice(0, played.findLastIndex(({ seat }) => seat !== viewpoint) + 1);
  const recent = others.slice(others.findLastIndex(({ seat }) => seat === viewpoint) + 1);
  const words = (/** @type {Played} */ { seat, label, roll }, /** @type {number} */ index) => {
    const lead = seat === recent[index - 1]?.seat ? ", " : `${index > 0 ? ". " : ""}${seats[seat]}: `;
    return `${lead}${roll ? "rolled " : ""}${label}`;
  };
  return recent.map(words).join("");
}
