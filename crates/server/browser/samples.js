/** Small files of games. */

import { MARKUP } from "./served.js";

export const PGN = `[Event "Club night"]
[Date "2024.03.01"]
[White "${MARKUP}"]
[Black "Müller, Jürgen"]
[Result "1-0"]
[Annotator "Cy"]

{Before all.} 1. e4! {[%clk 0:03:00] ${MARKUP}} e5 $2 ({Or} 1... c5 2. Nf3 (2. c3 $14) 2... d6) {Back.}
(1... e6 2. -- d5) 2. Nf3 Nc6 1-0
`;

export const PDN = `[Event "Open"]
[White "Al"]
[Black "Bo"]
[Result "2-0"]
[GameType "20"]

1. 32-28! {Central.} 19-23 (1... 18-23 2. 33-29 (2. 38-32?) {Sharp.}) 2. 28x19 14x23 2-0
`;

export const BRAZILIAN = '[GameType "26"]\n\n1. c3-d4 f6-e5 *\n';

export const MAT =
  " 1 point match\n\n Game 1\n Al : 0                          Bo : 0\n  1) 31: 8/5 6/5                 65: 24/13\n";

/** Three games of tic-tac-toe. Ann's b1 loses the first, and so does her a2 the second. */
export const NOUGHTS = [
  ["Bo", "Ann", "b2 b1 a1 c3 a3 a2 c1"],
  ["Bo", "Ann", "a1 a2 b2 c3 b1 b3 c1"],
  ["Ann", "Cy", "b2 a1 c3"],
]
  .map(([first, second, moves]) => `[Game "tictactoe"]\n[Name1 "${first}"]\n[Name2 "${second}"]\n\n${moves}\n`)
  .join("\n");

/** A WTHOR file of two short games, and the names of its players. */
export function wthor() {
  const header = [20, 24, 1, 1, 2, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
  const game = (black, squares) => Buffer.concat([Buffer.from([0, 0, black, 0, 1 - black, 0, 40, 40, ...squares])], 68);
  const names = [Buffer.alloc(16), ...["Al", "Bo"].map((name) => Buffer.concat([Buffer.from(name)], 20))];
  return {
    "2024.wtb": Buffer.concat([Buffer.from(header), game(0, [56, 64]), game(1, [56, 66])]),
    "WTHOR.JOU": Buffer.concat(names),
  };
}
