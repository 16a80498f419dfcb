/** Analyse: how games and positions come onto the board. */

import { expect } from "@playwright/test";

import { BRAZILIAN, MAT, PDN, PGN, wthor } from "./samples.js";
import {
  clickTwice,
  control,
  current,
  cutOff,
  drop,
  listed,
  moves,
  pick,
  pieces,
  press,
  status,
  tab,
  test,
  type,
  view,
} from "./served.js";

const text = (page) => page.getByLabel("Position, or a game to paste");
const problem = (page) => page.locator(".source .problem");
const game = (page) => page.locator(".source").getByRole("combobox", { name: "Game" });

async function paste(page, name, pasted) {
  await page.goto(`/#/analyse?game=${name}`);
  await text(page).fill(pasted);
  await press(page, "Load");
}

async function expectPosition(page, position) {
  await tab(page, "Save");
  await expect(page.getByLabel("This position")).toHaveValue(position);
}

test("a pasted position gets exact scores on the board, and is in the address @site", async ({ page }) => {
  await paste(page, "connect4", "226744515337");
  await expect(page.locator(".note.exact")).toHaveCount(7);
  await expect(page.locator(".note.best").first()).toHaveText("= +7");
  await expect(page).toHaveURL(/moves=2,2,6,7,4,4,5,1,5,3,3,7/);
  await page.reload();
  await expect(page.locator(".table .pieces .piece")).toHaveCount(12);
});

test("the book's moves and names stand beside the scores @site", async ({ page }) => {
  await page.goto("/#/analyse?game=othello&moves=f5");
  await expect(page.locator(".scores tr", { hasText: /^d6/ })).toContainText(/perpendicular/i);
});

test("the board, the moves and the ways to open a game are all in sight", async ({ page }) => {
  for (const name of ["chess", "draughts", "backgammon", "connect4", "kimble"]) {
    await page.goto(`/#/analyse?game=${name}`);
    await expect(game(page)).toHaveValue(name);
    const parts = [
      page.locator(".table .board"),
      page.locator(".moves"),
      game(page),
      text(page),
      control(page, "Open a file…"),
    ];
    for (const part of parts) await expect(part).toBeInViewport({ ratio: 0.99 });
  }
});

test("the best lines are arrows, as many as the user wants", async ({ page }) => {
  await page.goto("/#/analyse?game=chess");
  await expect(page.locator(".arrow")).toHaveCount(3);
  await expect(page.locator(".scores tbody tr").nth(1).locator("td").nth(2)).not.toBeEmpty();
  await page.getByLabel("Best lines on the board").selectOption("5");
  await expect(page.locator(".arrow")).toHaveCount(5);
});

test("a dropped file decides its game and its rules, whatever was chosen @site", async ({ page }) => {
  for (const [files, name, first] of [
    [{ "a.pgn": PGN }, "chess", "e4!"],
    [{ "a.mat": MAT }, "backgammon", "31"],
    [{ "a.pdn": PDN }, "draughts", "32-28!"],
    [wthor(), "othello", "f5"],
  ]) {
    await page.goto("/#/analyse?game=connect4");
    await expect(game(page)).toHaveValue("connect4");
    await drop(page, files);
    await expect(game(page)).toHaveValue(name);
    await expect(moves(page).first()).toHaveText(first);
  }
  await expect(listed(page)).toHaveText([/^Al – Bo40-242024/, /^Bo – Al/]);
  for (const [file, rules] of [
    [BRAZILIAN, "brazilian"],
    [PDN, "international"],
  ]) {
    await view(page, "Learn");
    await expect(page.locator(".learn")).toBeVisible();
    await drop(page, { [`${rules}.pdn`]: file });
    await expect(page.getByLabel("Rules")).toHaveValue(rules);
  }
});

test("a paste outlasts another game, a reload and a second Load", async ({ page }) => {
  await page.goto("/#/analyse?game=connect4");
  await text(page).fill("1. e4 e5 2. Nf3");
  await game(page).selectOption("chess");
  await expect(pieces(page)).toHaveCount(32);
  await page.reload();
  await clickTwice(page, control(page, "Load"));
  await expect(moves(page)).toHaveCount(3);
  await press(page, "Load");
  await expect(text(page)).toHaveValue("1. e4 e5 2. Nf3");
  await view(page, "My games");
  await expect(listed(page)).toHaveCount(1);
});

test("an address is followed as far as its moves are legal, and is left as it was", async ({ page }) => {
  await page.goto("/#/analyse?game=othello&moves=f5,d6,c3,d");
  await expect(moves(page)).toHaveText(["f5", "d6", "c3"]);
  await expect(problem(page)).toContainText("move 4: 'd'");
  await expect(page.locator(".note").first()).toBeVisible();
  await expect(page).toHaveURL(/c3,d$/);
});

test("an address of 0.1.0 opens with its side line, its players and its result", async ({ page }) => {
  await page.goto('/#/analyse?game=tictactoe&moves=b2,a1,c3&side=1,b1,a1&ply=2&payoffs=1,-1&players=["Al","Bo"]');
  await expect(moves(page)).toHaveText(["b2", "a1", "b1", "a1", "c3"]);
  await expect(current(page)).toHaveText("b1");
  await moves(page).last().click();
  await expect(status(page)).toContainText("The game ended here: X won.");
  await expect(page.locator(".seat.winner")).toContainText("Al");
});

test("Set up keeps the castling rights, counts the pieces, and outlasts a reload", async ({ page }) => {
  await paste(page, "chess", "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1");
  await expect(pieces(page)).toHaveCount(6);
  for (const name of ["Set up", "White's pawn"]) await press(page, name);
  await pick(page, "a2");
  await expect(page.locator(".seat small")).toHaveText(["4 pieces", "3 pieces"]);
  await page.reload();
  await press(page, "Done");
  await expectPosition(page, "r3k2r/8/8/8/8/8/P7/R3K2R w Kq - 0 1");
  await press(page, "Set up");
  await page.getByLabel("White O-O", { exact: true }).uncheck();
  await page.getByLabel("Black O-O", { exact: true }).check();
  await press(page, "Done");
  await expectPosition(page, "r3k2r/8/8/8/8/8/P7/R3K2R w kq - 0 1");
});

test("Set up keeps backgammon's cube and score", async ({ page }) => {
  await paste(page, "backgammon", "XGID=-b----E-C---eE---c-e----B-:1:1:1:00:1:3:0:5:10");
  await expectPosition(page, "4HPwATDgc/ABMA:UQmgADAACAAE");
  await press(page, "Set up");
  await page.getByLabel("To move").selectOption("Black");
  await press(page, "Done");
  await expectPosition(page, "4HPwATDgc/ABMA:EQGgADAACAAE");
});

test.describe("when the server is away", () => {
  test.use({ outages: true });

  test("the moves stay in step with the board, and a comment is still kept", async ({ page }) => {
    await page.goto("/#/analyse?game=connect4&moves=1,2,3,4");
    await expect(pieces(page)).toHaveCount(4);
    const mend = await cutOff(page);
    for (const name of ["Back", "Back"]) await press(page, name);
    await expect(status(page)).toContainText("does not answer");
    await page.getByLabel("Comment", { exact: true }).fill("typed in the dark");
    await mend();
    await press(page, "Back");
    await expect(current(page)).toHaveText("3");
    await expect(pieces(page)).toHaveCount(3);
    await page.reload();
    await expect(page.locator(".moves")).toContainText("4 typed in the dark");
  });
});

test.describe("a slip leaves the open game and the paste alone", () => {
  test.use({ refusals: 4 });

  test("and is named beside the box", async ({ page }) => {
    await page.goto("/#/analyse?game=connect4&moves=4,4");
    for (const [pasted, reason] of [
      ["1. e4 e5 2. Nf3 Nc6 3. Bb6 a6", "'Bb6'"],
      ["4458", "'8' is not a legal move"],
      ["", "nothing to load"],
    ]) {
      await text(page).fill(pasted);
      await press(page, "Load");
      await expect(problem(page)).toContainText(reason);
      await expect(problem(page)).toBeInViewport();
      await expect(text(page)).toHaveValue(pasted);
    }
    await drop(page, { "letter.txt": "Dear Ann,\nsee you soon.\n" });
    await expect(problem(page)).toContainText("letter.txt: ");
    await expect(moves(page)).toHaveText(["4", "4"]);
  });
});

test.describe("what is wrong is said", () => {
  test.use({ refusals: 1 });

  test("of a position that is being set up, until it is possible @site", async ({ page }) => {
    await page.goto("/#/analyse?game=chess");
    await expect(pieces(page)).toHaveCount(32);
    for (const name of ["Set up", "Empty the board"]) await press(page, name);
    await pick(page, "g6");
    await press(page, "Done");
    await expect(page.locator(".panel .problem")).toContainText("king");
    await press(page, "Black's king");
    await pick(page, "h8");
    await press(page, "White's rook");
    await pick(page, "a1");
    await press(page, "Done");
    await expectPosition(page, "7k/8/6K1/8/8/8/8/R7 w - - 0 1");
    await expect(page.locator(".scores tbody tr").first()).toContainText("Ra8#");
  });
});

test("a paste gives its own position again after that has been played on", async ({ page }) => {
  await paste(page, "connect4", "4453");
  await expect(moves(page)).toHaveCount(4);
  await type(page, "1");
  await expect(moves(page)).toHaveCount(5);
  await press(page, "Load");
  await expect(moves(page)).toHaveText(["4", "4", "5", "3"]);
  await view(page, "My games");
  await expect(listed(page)).toContainText(["4 plies", "5 plies"]);
});

test("a link to a kept game shows what it says, and an old address brings nothing back", async ({ page }) => {
  await page.goto("/#/analyse?game=othello&moves=f5,d6");
  await expect(moves(page)).toHaveCount(2);
  await page.getByLabel("Comment", { exact: true }).fill("Mine");
  await expect(page).toHaveURL(/id=/);
  const address = page.url();
  await page.goto(address.replace("f5,d6", "f5,d6,C3,d3"));
  await expect(moves(page)).toHaveText(["f5", "d6", "c3", "d3"]);
  await expect(current(page)).toHaveText("d3");
  await expect(page.locator(".moves")).toContainText("Mine");
  await expect(problem(page)).toContainText("They are added");
  await expect(page).toHaveURL(/c3,d3/);

  await page.goto(address.replace("othello", "connect4").replace("f5,d6", "4"));
  await expect(moves(page)).toHaveText(["4"]);
  await page.goto(address);
  await expect(moves(page)).toHaveCount(4);
  await moves(page).nth(2).click();
  await press(page, "Delete");
  await expect(moves(page)).toHaveCount(2);
  await page.goBack();
  await expect(moves(page)).toHaveText(["4"]);
  await page.goBack();
  await expect(moves(page)).toHaveText(["f5", "d6"]);
});
