/** Choosing among games by their players, their kind, their source and a position that they reach. */

/** @import { Finds, StudyGame } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import * as api from "../api.js";
import { bare, fingerprint, library, movesOf } from "../store/library.js";

/**
 * @typedef {object} Filter
 * @property {string} player
 * @property {string} game
 * @property {string} source A game's `source`, or `SERVER`.
 * @property {string} position
 * @property {string[]} moves Those that follow the position.
 * @typedef {{ entries: Entry[], count: number, plies: Map<Entry, number> }} Matches
 *   Some games, how many there are in all, and where each reaches the position.
 */

/** The source that stands for the files which the server was given. */
export const SERVER = "server";

/** The game to prefer where none is chosen, for a text that could be of several. */
export const USUAL_GAME = "connect4";

const collator = new Intl.Collator("en", { sensitivity: "base" });
const wordsOf = (/** @type {string} */ name) =>
  name
    .normalize()
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean);

/** Tests whether a name has a word that begins with each word of a text, whatever their case and accents. */
function nameTest(/** @type {string} */ text) {
  const wanted = wordsOf(text);
  /** @type {Map<string, boolean>} */
  const known = new Map();
  return (/** @type {string} */ name) => {
    const has = (/** @type {string} */ part) =>
      wordsOf(name).some((word) => collator.compare(word.slice(0, part.length), part) === 0);
    if (!known.has(name)) known.set(name, wanted.every(has));
    return known.get(name);
  };
}

/**
 * A position may be typed as anything that Analyse takes as a paste, and then also says which game it is of.
 * @param {Filter} filter
 * @param {AbortSignal} signal
 * @returns {Promise<Filter>}
 */
async function withPositionRead(filter, signal) {
  if (!filter.position) return filter;
  const request = { game: filter.game || USUAL_GAME, text: filter.position };
  /** @type {StudyGame} */
  const read = (await api.call("study/paste", request, signal)).games[0];
  if (filter.game && read.game !== filter.game) throw new api.ApiError(`That is a position of ${read.game}.`);
  return { ...filter, game: read.game, position: read.start, moves: [...movesOf(read), ...filter.moves] };
}

/**
 * The games that pass a filter, the newest first.
 * @param {Filter} typed
 * @param {AbortSignal} signal
 * @returns {Promise<Matches>}
 */
export async function search(typed, signal) {
  const filter = await withPositionRead(typed, signal);
  const { player, game, source, position, moves } = filter;
  const hasPosition = position !== "" || moves.length > 0;
  if ((hasPosition || source === SERVER) && !game) throw new api.ApiError("Choose a game to search.");
  if (source === SERVER) return searchServer(filter, signal);
  const isWanted = nameTest(player);
  const entries = (await library.all()).filter(
    (entry) =>
      (!game || entry.game === game) &&
      (!source || entry.source === source) &&
      (!player || entry.players.some(isWanted)),
  );
  entries.sort((a, b) => b.added - a.added || (a.number ?? 0) - (b.number ?? 0));
  signal.throwIfAborted();
  if (!hasPosition) return { entries, count: entries.length, plies: new Map() };
  /** @type {Finds} */
  const { found, count } = await api.call("study/find", { game, position, moves, games: entries.map(bare) }, signal);
  const plies = new Map(found.map(({ index, ply }) => [entries[index], ply]));
  return { entries: [...plies.keys()], count, plies };
}

/**
 * @param {Filter} filter
 * @param {AbortSignal} signal
 */
async function searchServer({ player, game, position, moves }, signal) {
  /** @type {Finds} */
  const { found, count } = await api.call("study/find", { game, position, moves, name: player || null }, signal);
  /** @type {Map<Entry, number>} */
  const plies = new Map();
  for (const { game: stored, ply } of found)
    if (stored)
      plies.set(
        { ...stored, id: fingerprint(JSON.stringify(stored)), added: Date.now(), source: "From the server" },
        ply,
      );
  return { entries: [...plies.keys()], count, plies };
}
