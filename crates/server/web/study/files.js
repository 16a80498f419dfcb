/** Games that come from files and go into files. The server knows the formats. */

/** @import { Catalogue, StudyGame } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import * as api from "../api.js";
import { saveFile } from "../dom.js";
import { addGames, hasRules } from "../store/library.js";
import { choicesOf, reviews } from "../store/reviews.js";
import { capital, plural } from "../words.js";
import { isJudgement, markOf } from "./marks.js";
import { GameTree } from "./tree.js";

/** The files that hold the names of a WTHOR file's players and tournaments. */
const NAMES = /\.(jou|trn)$/i;

/**
 * Adds the games of some files to My games. A file that cannot be read spoils only itself.
 * @param {File[]} files
 * @param {string} game The game to prefer, where a file could be of several.
 * @param {Catalogue} catalogue
 */
export async function readFiles(files, game, { limits }) {
  const beside = files.filter(({ name }) => NAMES.test(name));
  const sizes = beside.map(({ name, size }) => `${name.slice(-3)}:${size}`).join();
  const route = `study/read?${new URLSearchParams({ game, beside: sizes })}`;
  /** @type {{ entries: Entry[], problems: string[] }} */
  const read = { entries: [], problems: [] };
  if (beside.length === files.length)
    read.problems.push("A file of names has no games. Open it together with a .wtb file.");
  for (const file of files.filter((it) => !beside.includes(it))) {
    try {
      const body = new Blob([file, ...beside]);
      if (body.size > limits.games_bytes)
        throw new api.ApiError(`it is over ${limits.games_bytes >> 20} MB; give it to plyforge serve --games`);
      await file.slice(0, 1).arrayBuffer().catch(unreadable);
      const entries = await addGames((await api.call(route, body)).games, file.name);
      const damaged = entries.length > 1 ? entries.filter(({ error }) => error).length : 0;
      if (damaged)
        read.problems.push(`${file.name} has ${plural(damaged, "damaged game")}, kept as far as the moves are legal.`);
      read.entries = read.entries.concat(entries);
    } catch (error) {
      read.problems.push(`${file.name}: ${api.message(error)}`);
    }
  }
  return read;
}

function unreadable() {
  throw new api.ApiError("it cannot be read; if it is a folder, open the files in it");
}

/**
 * A game with its review's comments and marks beside its author's own.
 * @param {Entry} entry
 * @returns {StudyGame}
 */
function withReview(entry) {
  const { game, start, players, payoffs, tags, moves, nodes } = entry;
  const choices = choicesOf(entry).filter(({ comment, lost }) => comment && lost > 0);
  if (choices.length === 0) return { game, start, players, payoffs, tags, moves, nodes };
  const tree = new GameTree(entry);
  const main = tree.root.end.path;
  for (const { ply, comment, judgement } of choices) {
    const { marks = [], comments = [] } = main[ply - 1].notes;
    const mark = judgement && !marks.some(isJudgement) ? [markOf(judgement)] : [];
    const notes = { marks: [...mark, ...marks], comments: [...new Set([...comments, comment ?? ""])] };
    main[ply - 1].notes = { ...main[ply - 1].notes, ...notes };
  }
  return { game, start, players, payoffs, tags, ...tree.stored };
}

/**
 * Saves games as one file.
 * @param {Entry[]} entries
 * @param {Catalogue} catalogue
 * @param {string} name The file's, without its ending.
 * @param {string} [format] By default it is the usual one, unless that would leave something out.
 * @returns {Promise<string>} What the file lacks, if anything.
 */
export async function download(entries, catalogue, name, format) {
  const known = entries.filter(({ game }) => hasRules(catalogue, game));
  const absent = new Set(entries.map(({ game }) => game).filter((game) => !hasRules(catalogue, game)));
  const damaged = known.filter(({ error }) => error).length;
  const lacks = [
    absent.size > 0 &&
      `This server lacks the rules of ${[...absent].join(", ")}, so the file lacks ${plural(entries.length - known.length, "game")}. Give plyforge serve the rules' file.`,
    damaged > 0 &&
      `The file has ${plural(damaged, "damaged game")} only as far as the moves are legal, so keep the original.`,
  ];
  if (known.length === 0) throw new api.ApiError(lacks[0] || "There is no game to save.");
  await reviews.all();
  const file = await api.call("study/write", { games: known.map(withReview), format: format || null });
  saveFile(`${name}.${file.format === "record" ? "txt" : file.format}`, new Blob([file.text], { type: "text/plain" }));
  return [...lacks, capital(file.warning ?? "")].filter(Boolean).join(" ");
}
