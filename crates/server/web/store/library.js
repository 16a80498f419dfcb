/** My games: every game that was played, opened or annotated. */

/** @import { Catalogue, StudyGame } from "../types.js" */

import { Table } from "./table.js";

/**
 * @typedef {object} Shelving
 * @property {string} id
 * @property {number} added When it came, in milliseconds.
 * @property {string} source Its file's name, or one of `SOURCES`.
 * @property {string} [file] What the games of one file or one paste share.
 * @property {number} [number] Its place among those, from 1.
 * @property {number[]} [mine] The seats that people had, if it was played here.
 * @property {number | null} [drill] The seat whose moves Practice asks for.
 * @typedef {StudyGame & Shelving} Entry
 */

export const SOURCES = { played: "Played here", pasted: "Pasted", board: "Analysis" };

/** @type {Table<Entry>} */
export const library = new Table("games");

/** A hash of 64 bits, by which the same text gets the same id. */
export function fingerprint(/** @type {string} */ text) {
  let [first, second] = [0x811c9dc5, 0x1b873593];
  for (let index = 0; index < text.length; index += 1) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = Math.imul(second + text.charCodeAt(index), 0x9e3779b1) ^ (second >>> 15);
  }
  return [first, second].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join("");
}

/**
 * Adds the games of a file or a paste. One that came from there before stays as the user has left it. If a pasted one
 * has other moves by now, it is added again, since a paste asks for that very position.
 * @param {StudyGame[]} games
 * @param {string} source
 */
export async function addGames(games, source) {
  /** How often each game has occurred, for a file that has one twice. @type {Map<string, number>} */
  const seen = new Map();
  const ids = games.map(({ game, start, moves, nodes, players, payoffs, tags }) => {
    const print = fingerprint(JSON.stringify([source, game, start, nodes ?? moves, players, payoffs, tags]));
    const earlier = seen.get(print) ?? 0;
    seen.set(print, earlier + 1);
    return print + (earlier || "");
  });
  await (ids.length === 1 && source !== SOURCES.pasted ? library.get(ids[0]) : library.all());
  if (source === SOURCES.pasted)
    for (const [index, { moves }] of games.entries())
      while ((library.peek(ids[index]) ?? { moves }).moves !== moves) ids[index] = fingerprint(ids[index]);
  const [file, added] = [fingerprint(ids.join()), Date.now()];
  /** @type {Entry[]} */
  const entries = games.map((game, index) => {
    const id = ids[index];
    return { ...(library.peek(id) ?? game), id, source, file, number: index + 1, added };
  });
  library.put(entries);
  return entries;
}

/** The games of the file that a game came from, in its order. */
export async function fileOf(/** @type {Entry} */ entry) {
  const games = entry.file ? (await library.all()).filter(({ file }) => file === entry.file) : [];
  return games.length > 0 ? games.sort((a, b) => (a.number ?? 0) - (b.number ?? 0)) : [entry];
}

/** The moves of a game's main line. */
export const movesOf = (/** @type {{ moves: string }} */ { moves }) => (moves ? moves.split(",") : []);

/**
 * The value of a tag, unless it says that it is not known.
 * @param {StudyGame} game
 * @param {string} name
 */
export function tagOf({ tags }, name) {
  const value = tags.find((tag) => tag[0].toLowerCase() === name.toLowerCase())?.[1] ?? "";
  return value.replace(/(\.\?\?)+$/, "").replace(/^[?.*-]*$/, "");
}

/** What a review and the move numbers need to know of a game's tags. */
export function beginningOf(/** @type {StudyGame} */ game) {
  const number = (/** @type {string} */ name) => Math.min(9999, Math.max(0, parseInt(tagOf(game, name)) || 0));
  return { opening_plies: number("OpeningPlies"), earlier_moves: Math.max(0, number("FirstMove") - 1) };
}

/** What a search for a position needs of a game. */
export const bare = (/** @type {StudyGame} */ { game, start, moves, players, payoffs }) => ({
  game,
  start,
  moves,
  players,
  payoffs,
});

/**
 * Whether this server can play a kept game. One that is written in Python is there only if the server was given its file.
 * @param {Catalogue} catalogue
 * @param {string} game
 */
export const hasRules = ({ games }, game) => games.some(({ name }) => name === game.split(":")[0]);
