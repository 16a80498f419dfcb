/** The address of a study. It holds the game and the line on the board, so it also works in another browser. */

/** @import { Position } from "../types.js" */
/** @import { Entry } from "../store/library.js" */

import * as api from "../api.js";
import { analysisLink, listParameter, newId } from "../memory.js";
import { SOURCES, beginningOf, fingerprint, library, movesOf } from "../store/library.js";
import { Study } from "./study.js";

const ADDED = "The address had moves that your copy of this game lacked. They are added, and Undo takes them out.";

/** @param {Study} study */
export function addressOf({ entry, node }) {
  const line = node.end.path;
  const from = line.findIndex((step) => step.parent?.next !== step);
  const side = from < 0 ? undefined : [String(from), ...line.slice(from).map(({ move }) => move)];
  const unclaimed = entry.tags.some(([name, value]) => name === "Result" && value === "*");
  const record = { ...entry, ...beginningOf(entry), moves: movesOf(entry), unclaimed };
  return analysisLink(record, { side, ply: node.next ? node.ply : null, id: entry.id });
}

/** @param {string | null} text */
function namesOf(text) {
  try {
    return [...JSON.parse(text ?? "[]")].map(String);
  } catch {
    return [];
  }
}

/** The whole number that a text is, or else the usual one. @type {(text: string | null | undefined, usual: number) => number} */
const whole = (text, usual) => (/^\d+$/.test(text ?? "") ? Number(text) : usual);

/**
 * The study that an address names. If it has an illegal move, the study has those before it, and there is a problem.
 * @param {URLSearchParams} query
 * @param {Study} open The one that is on the board, which keeps what can be undone if it is named again.
 * @param {boolean} isNew Whether the address was typed or is a link, and so may say more than is stored under its id.
 * @param {AbortSignal} signal
 * @returns {Promise<{ study: Study, problem?: string, remark?: string }>}
 */
export async function studyAt(query, open, isNew, signal) {
  const [main, [from, ...side]] = [listParameter(query, "moves"), listParameter(query, "side")];
  const line = side.length > 0 ? [...main.slice(0, whole(from, 0)), ...side] : main;
  const [players, ply] = [namesOf(query.get("players")), whole(query.get("ply"), Infinity)];
  const place = { game: query.get("game") ?? "connect4", position: query.get("position") ?? "" };
  // A recorded game has the same id whenever its link is followed, and so finds its notes and its review again.
  const named = query.get("id") ?? (players.length > 0 ? fingerprint(JSON.stringify([place, main, players])) : newId());
  const entry = await library.get(named);
  signal.throwIfAborted();
  const mayDiffer = isNew && query.has("id") && query.has("game");
  const isOther = entry && mayDiffer && (entry.game !== place.game || entry.start !== place.position);
  if (entry && !isOther) {
    const study = open.entry.id === named ? open : new Study(entry);
    study.follow();
    const lacked = mayDiffer ? [main, line].filter((moves) => study.tree.find(moves).ply < moves.length) : [];
    const checked = await Promise.all(lacked.map((moves) => api.positionWhileLegal({ ...place, moves }, signal)));
    const lines = checked.map(({ played }) => played.map(({ move }) => move));
    const before = study.entry;
    study.addLines(lines);
    if (query.has("game"))
      study.node = study.tree.find((lacked.includes(line) ? lines[lines.length - 1] : line).slice(0, ply));
    else study.goTo(ply);
    const problem = illegality(checked);
    return { study, problem, remark: study.entry === before ? undefined : ADDED };
  }
  const id = isOther ? newId() : named;
  if (query.has("id") && !query.has("game")) throw new api.ApiError("That game is not in this browser's My games.");

  // A position may be given as moves, and moves in any of their spellings.
  const [first, last, aside] = await Promise.all(
    [[], main, line].map((moves) => api.positionWhileLegal({ ...place, moves }, signal)),
  );
  const payoffs = listParameter(query, "payoffs").map(Number);
  const hasResult = payoffs.length === last.seats.length && payoffs.every(Number.isFinite) && !last.problem;
  const opening = whole(query.get("opening"), 0);
  const study = new Study({
    id,
    added: Date.now(),
    source: players.length > 0 ? "From a link" : SOURCES.board,
    game: last.game,
    start: last.start === (await api.start(last.game)).start ? "" : last.start,
    moves: last.played.map(({ move }) => move).join(","),
    nodes: null,
    players,
    payoffs: hasResult ? payoffs : players.length > 0 && !query.has("unclaimed") ? last.payoffs : null,
    tags: [
      ...(opening ? [["OpeningPlies", String(opening)]] : []),
      ...(query.has("unclaimed") ? [["Result", "*"]] : []),
    ],
  });
  study.node = aside.played.reduce((node, { move }) => node.play(move), study.tree.root);
  study.entry = { ...study.entry, ...study.tree.stored };
  study.step(Math.min(0, ply + first.played.length - study.node.ply));
  return { study, problem: illegality([last, aside]) };
}

/** @param {Position[]} positions Those that an address's lines lead to. */
function illegality(positions) {
  const problem = positions.find((position) => position.problem)?.problem;
  return problem ? `The address is shown as far as its moves are legal: ${problem}` : undefined;
}

/** An empty board. @type {(game: string) => Entry} */
export const blank = (game) => ({
  id: newId(),
  added: Date.now(),
  source: SOURCES.board,
  game,
  start: "",
  moves: "",
  nodes: null,
  players: [],
  payoffs: null,
  tags: [],
});
