/** Keeping the game that is being played in My games. */

/** @import { Position } from "../types.js" */
/** @import { Game } from "./game.js" */

import { SOURCES, library } from "../store/library.js";
import { GameTree, MoveNode } from "../study/tree.js";
import { playerTitle } from "../words.js";

/**
 * The game's moves become the main line. What was undone, and what the user has added in Analyse, stays beside them.
 * @param {Game} game
 * @param {Position} now
 */
export async function archive(game, now) {
  const { id, terms, ending } = game.state;
  const [moves, mine, payoffs] = [[...game.state.moves], game.people, game.payoffs ?? now.payoffs];
  const kept = await library.get(id).then(() => library.peek(id));
  if (moves.length === 0 && !kept) return;
  const tree = new GameTree(kept ?? { moves: "", nodes: null });
  let last = tree.root;
  for (const [index, move] of moves.entries()) {
    const same = last.options.filter((child) => child.move === move);
    last = same.find((child) => child.child(moves[index + 1])) ?? last.play(move);
    last.promote();
  }
  // Until another move is made, an Undo leaves the kept game as it was, with its result.
  if (!ending && last.next && tree.stored.moves === kept?.moves) return;
  // A game that is given up after an Undo ends there, and not where it had once got to.
  if (ending && last.next && last.parent) new MoveNode(last.parent, last.move).promote();
  const date = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  const tags = (kept?.tags ?? [["Date", date]]).filter(([name]) => name !== "Termination");
  if (ending && ending.cause !== "resigned") tags.push(["Termination", "time forfeit"]);
  const players = terms.seats.map(playerTitle);
  const first = { id, added: Date.now(), source: SOURCES.played, game: now.game, start: terms.position, players, mine };
  const result = ending && moves.length === 0 ? null : payoffs;
  library.put([{ ...first, ...kept, ...tree.stored, payoffs: result, tags }]);
}
