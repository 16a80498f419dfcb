/** When each card comes back. A right answer moves it up a ladder of ever longer waits, and a miss to the bottom. */

import { Table } from "../store/table.js";

/** @typedef {{ id: string, step: number, due: number }} Progress */

const [MINUTE, DAY] = [60_000, 86_400_000];
/** The wait on each step. A card that is answered on the last one is learned. */
const WAITS = [MINUTE, 10 * MINUTE, DAY, 3 * DAY, 7 * DAY];
/** Where a new card stands, so that one which is never missed takes three answers. */
const FIRST_STEP = 2;

/** @type {Table<Progress>} */
export const progress = new Table("practice");

/** @returns {Progress} */
export const progressOf = (/** @type {string} */ id) => progress.peek(id) ?? { id, step: FIRST_STEP, due: 0 };

export const isLearned = (/** @type {string} */ id) => progressOf(id).step >= WAITS.length;

export const isDue = (/** @type {string} */ id) => !isLearned(id) && progressOf(id).due <= Date.now();

/**
 * Notes an answer. A right one before the card is due changes nothing.
 * @param {string} id
 * @param {boolean} isRight
 */
export function record(id, isRight) {
  if (isRight && !isDue(id)) return;
  const step = isRight ? progressOf(id).step + 1 : 0;
  progress.put([{ id, step, due: Date.now() + (WAITS[step] ?? 0) }]);
}

/**
 * The cards that are not yet learned, in the order to ask them: those that have come back, the missed ones first, then
 * the new ones, and then the rest as they fall due.
 * @template {{ id: string }} Card
 * @param {Card[]} cards
 */
export function inOrder(cards) {
  const rank = (/** @type {Card} */ { id }) => {
    const { step, due } = progressOf(id);
    return !isDue(id) ? due : due > 0 ? step : WAITS.length;
  };
  return cards.filter(({ id }) => !isLearned(id)).sort((a, b) => rank(a) - rank(b));
}

/** How long it is until a card comes back, such as `in 3 days`. */
export function untilDue(/** @type {string} */ id) {
  const minutes = Math.max(1, Math.round((progressOf(id).due - Date.now()) / MINUTE));
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < 90) return words.format(minutes, "minute");
  return minutes < 23 * 60
    ? words.format(Math.round(minutes / 60), "hour")
    : words.format(Math.round(minutes / 1440), "day");
}
