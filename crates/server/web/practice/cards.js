/** What there is to practise: the user's own mistakes in reviewed games, and the lines that are marked for drilling. */

/** @import { Choice } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import { prefer } from "../memory.js";
import { fingerprint, movesOf } from "../store/library.js";
import { choicesOf } from "../store/reviews.js";
import { GameTree } from "../study/tree.js";

/**
 * A position in which a better move has to be found, or a line in which one side's moves have to be made.
 * @typedef {object} Card
 * @property {string} id It is the same for the same position or line, whichever game that is in.
 * @property {Entry} entry
 * @property {number} seat The user's.
 * @property {string[]} line The moves up to the last one that is asked for.
 * @property {number} from How many of them are on the board at first.
 * @property {Choice} [mistake] What the review says of the move that was played, unless it is a line.
 */

export const isNamed = (/** @type {string | undefined} */ name) => Boolean(name) && name !== "?";

/**
 * Whether a seat's moves are the user's own: a person's in a game that was played here, those under one of the user's
 * names, and all those of a game that names nobody.
 * @param {Entry} entry
 * @param {number} seat
 */
export function isOwn({ mine, players }, seat) {
  return mine ? mine.includes(seat) : !players.some(isNamed) || prefer().names.includes(players[seat]);
}

/** @returns {Card[]} */
function mistakesOf(/** @type {Entry} */ entry) {
  const own = choicesOf(entry).filter(({ judgement, seat }) => judgement && isOwn(entry, seat));
  return own.map((mistake) => ({
    id: fingerprint(`${entry.game} ${mistake.position}`),
    entry,
    seat: mistake.seat,
    line: [...movesOf(entry).slice(0, mistake.ply - 1), mistake.best],
    from: mistake.ply - 1,
    mistake,
  }));
}

/** @returns {Card[]} */
function linesOf(/** @type {Entry} */ entry) {
  const seat = entry.drill;
  if (typeof seat !== "number") return [];
  const ends = new GameTree(entry).nodes.filter((node) => node.parent && !node.next && !node.notes.unplayable);
  return ends.map(({ moves }) => ({
    id: fingerprint(JSON.stringify([entry.game, entry.start, seat, moves])),
    entry,
    seat,
    line: moves,
    from: 0,
  }));
}

/**
 * The mistakes, blunders first, and then the lines.
 * @param {Entry[]} entries
 */
export function cardsOf(entries) {
  const isBlunder = (/** @type {Card} */ card) => Number(card.mistake?.judgement === "blunder");
  const mistakes = entries
    .flatMap(mistakesOf)
    .sort((a, b) => isBlunder(b) - isBlunder(a) || b.entry.added - a.entry.added);
  return [...new Map([...mistakes, ...entries.flatMap(linesOf)].map((card) => [card.id, card])).values()];
}
