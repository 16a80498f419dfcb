/** The page's types are written by hand. The type checker holds them against what the server really answers. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { expect } from "@playwright/test";
import ts from "typescript";

import { test } from "./served.js";

const TYPES = resolve(import.meta.dirname, "../web/types.js");

/** What the type checker says against each answer as a value of the type that it is listed with. */
function complaints(answers) {
  const declare = ([type, answer], index) => `
    const answer${index} = ${JSON.stringify(answer)};
    /** @type {import(${JSON.stringify(TYPES)}).${type}} */
    export const typed${index} = { ...answer${index}${type === "Review" ? ", done: true" : ""} };`;
  const folder = mkdtempSync(join(tmpdir(), "plyforge-types-"));
  const file = join(folder, "answers.js");
  writeFileSync(file, answers.map(declare).join("\n"));
  const options = {
    allowJs: true,
    checkJs: true,
    noEmit: true,
    strict: true,
    target: ts.ScriptTarget.ES2023,
    types: [],
  };
  const found = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
  rmSync(folder, { recursive: true });
  return found.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

test("every route answers with the type that the page expects of it", async ({ request }) => {
  const ask = async (route, data) => {
    const response = await (data ? request.post(`/api/v1/${route}`, { data }) : request.get(`/api/v1/${route}`));
    expect(response.ok(), route).toBe(true);
    return JSON.parse((await response.text()).trim().split("\n").at(-1));
  };
  const catalogue = await ask("catalogue");
  const [results, run] = [catalogue.results[0].id, catalogue.runs[0].id];
  const place = { game: "tictactoe", moves: ["b2", "b1", "a1"] };
  const analysis = await ask("analyse", { ...place, time: 0.1 });
  const answers = [
    ["Catalogue", catalogue],
    ["Position", await ask("position", place)],
    ["Position", await ask("position", { game: "backgammon", moves: ["31"] })],
    ["Analysis", analysis],
    ["Analysis", await ask("move", { game: "kimble", moves: ["6"], player: "best:level=5" })],
    ["Trace", (await ask("trace", { ...place, player: "alphabeta:depth=2" })).trace],
    ["Trace", (await ask("trace", { ...place, player: "mcts:sims=5" })).trace],
    ["BookPage", await ask("book", { game: "othello" })],
    ["Review", await ask("review", { ...place, time: 0.01 })],
    ["GameRecord", (await ask("import?game=othello", "f5d6c3")).games[0]],
    ["StudyGame", (await ask("study/read", "1. e4! {a} e5 (1... c5) 1-0")).games[0]],
    ["Played", (await ask("study/labels", { game: "chess", nodes: [{}, { move: "e2e4" }] })).labels[1]],
    ["Exploration", await ask("study/explore", { game: "othello" })],
    ["Finds", await ask("study/find", { game: "othello" })],
    ["TracedSearch", await ask("lesson", { game: "kimble", moves: ["6"], player: "expectimax:depth=2" })],
    ["Standings", await ask(`results/${results}`)],
    ["StoredGame", (await ask(`results/${results}/games`)).games[0]],
    ["Run", await ask(`runs/${run}`)],
  ];
  expect(complaints(answers)).toEqual([]);
  expect(complaints([["Analysis", { ...analysis, depth: undefined }]])).toEqual([expect.stringContaining("depth")]);
});
