/** Play loses nothing by a slip of the hand, a second tab or a server that goes away. */

import { expect } from "@playwright/test";

import { begin, beginAt } from "./playing.js";
import {
  PHONE,
  clickTwice,
  control,
  cutOff,
  listed,
  moves,
  pick,
  pieces,
  press,
  spot,
  status,
  tap,
  test,
  type,
  view,
} from "./served.js";

const places = (page) =>
  page.locator(".actions > *").evaluateAll((all) => all.map((it) => JSON.stringify(it.getBoundingClientRect())));
const focused = (page) => page.locator(".targets :focus");
const lead = (page) => page.locator(".lead:not(.pending)");

/** Holds back the programs' moves, until the function that this gives is called. */
async function holdMoves(page) {
  let resolve;
  const promise = new Promise((release) => (resolve = release));
  await page.route("**/api/v1/move", (route) => promise.then(() => route.continue().catch(() => {})));
  return resolve;
}

test("a double click on Roll rolls once, as no button moves, and Undo has a redo", async ({ page }) => {
  await beginAt(page, "backgammon", "4HPwATDgc/ABMA 31");
  await type(page, "8/5 6/5");
  await expect(control(page, "Roll")).toBeEnabled();
  const before = await places(page);
  await clickTwice(page, control(page, "Roll"));
  await expect(moves(page)).toHaveCount(2);
  expect(await places(page)).toEqual(before);
  const played = await moves(page).allTextContents();
  await press(page, "Undo");
  await expect(moves(page)).toHaveCount(0);
  await page.reload();
  await press(page, "Redo");
  await expect(moves(page)).toHaveText(played);
});

test("a finished game is kept, with the moves that were undone", async ({ page }) => {
  await beginAt(page, "tictactoe", "");
  const before = await places(page);
  await pick(page, "a1", "c3");
  await expect(moves(page)).toHaveCount(2);
  await press(page, "Undo");
  await pick(page, "b1", "a2", "b2", "a3");
  await expect(status(page)).toContainText("X wins");
  expect(await places(page)).toEqual(before);
  await press(page, "Play again");
  await expect(moves(page)).toHaveCount(0);
  await view(page, "My games");
  await expect(listed(page)).toHaveText([/Person – Person1–0/]);
  await listed(page).click();
  await expect(moves(page)).toHaveText(["a1", "b1", "c3", "a2", "b2", "a3"]);
  await expect(page.locator(".variation")).toContainText("c3");
});

test("Resign asks, also of a double click, and taking it back takes back nothing else", async ({ page }) => {
  await page.goto("/");
  await pick(page, "column 4");
  await expect(moves(page)).toHaveCount(2);
  await clickTwice(page, control(page, "Resign"));
  await expect(status(page)).toHaveText("Red to move.");
  await press(page, "Red resigns");
  await expect(page.locator(".seat:is(.winner, .mover)")).toHaveText(/Yellow/);
  await press(page, "Undo");
  await expect(status(page)).toHaveText("Red to move.");
  await expect(moves(page)).toHaveCount(2);
});

test("with two people at the table, Resign asks who", async ({ page }) => {
  await begin(page, "Kimble", { Red: "human", Blue: 1, Yellow: "human", Green: 1 });
  for (const name of ["Resign", "Yellow resigns"]) await press(page, name);
  await expect(status(page)).toHaveText("Yellow resigned.");
  await expect(page.locator(".seat.mover")).toHaveCount(0);
});

test("two tabs follow one another, and a program moves only once", async ({ page, context }) => {
  await page.goto("/");
  await pick(page, "column 4");
  await expect(moves(page)).toHaveCount(2);
  const second = await context.newPage();
  await second.goto("/");
  await pick(second, "column 1");
  for (const one of [page, second]) await expect(moves(one)).toHaveCount(4);
  await page.reload();
  await pick(page, "column 7");
  for (const one of [page, second]) await expect(moves(one)).toHaveCount(6);
  expect(await moves(second).allTextContents()).toEqual(await moves(page).allTextContents());

  await holdMoves(page);
  await pick(page, "column 2");
  await expect(moves(second)).toHaveCount(7);
  await view(page, "Learn");
  await expect(moves(second)).toHaveCount(8);
});

test("the game that 0.1.0 stored goes on, and joins My games", async ({ page }) => {
  const terms = { game: "othello", position: "", seats: ["human", "human"], seconds: 60, increment: 0 };
  const game = {
    terms,
    seed: 7,
    moves: ["f5", "d6"],
    clocks: [
      [60, 60],
      [60, 60],
      [60, 51],
    ],
    ending: null,
    isPaused: true,
  };
  await page.goto("/#/learn");
  await page.evaluate((text) => localStorage.setItem("plyforge.game", text), JSON.stringify(game));
  await page.goto("/");
  await expect(page.locator(".seat .clock")).toHaveText(["1:00", "0:51"]);
  await press(page, "Resume");
  await pick(page, "c3");
  await expect(moves(page)).toHaveText(["f5", "d6", "c3"]);
  await view(page, "My games");
  await expect(listed(page)).toContainText(["3 plies"]);
});

test("the arrow keys visit every column, also while the program thinks", async ({ page }) => {
  await beginAt(page, "connect4", "4444");
  await expect(focused(page)).toHaveAttribute("aria-label", /^column 1,/);
  for (const column of [2, 3, 4, 5, 6, 7]) {
    await page.keyboard.press("ArrowRight");
    await expect(focused(page)).toHaveAttribute("aria-label", new RegExp(`^column ${column},`));
  }
  await holdMoves(page);
  await begin(page, "Connect Four", { Red: "human", Yellow: 1 });
  await spot(page, "column 4").focus();
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Yellow is thinking…");
  await expect(page.locator(".seat.thinking")).toHaveText(/Yellow/);
  const column = Number(await moves(page).textContent());
  await page.keyboard.press(column > 1 ? "ArrowLeft" : "ArrowRight");
  await expect(focused(page)).toHaveAttribute("aria-label", new RegExp(`^column ${column > 1 ? column - 1 : 2},`));
  await expect(pieces(page)).toHaveCount(1);
});

test("who is ahead is the value of the position on the board", async ({ page }) => {
  await beginAt(page, "tictactoe", "");
  await page.getByLabel("Who is ahead").check();
  await pick(page, "b2", "b1");
  await expect(lead(page)).toHaveAttribute("aria-valuenow", "1");
  await page.reload();
  await expect(lead(page)).toHaveAttribute("aria-valuenow", "1");
  await press(page, "Undo");
  await expect(lead(page)).toHaveAttribute("aria-valuenow", "0");
});

test("Undo and Hint heed a backgammon move that is half made", async ({ page }) => {
  await beginAt(page, "backgammon", "4HPwATDgc/ABMA 31");
  await pick(page, "point 24", "point 23");
  await expect(control(page, "Take back")).toBeVisible();
  await press(page, "Hint");
  await expect(status(page)).toHaveText(/^Hint: .*24\/2[03]/);
  await expect(page.locator(".arrow")).toHaveCount(1);
  await press(page, "Undo");
  await expect(control(page, "Take back")).toBeHidden();
  await pick(page, "point 8", "point 5", "point 6", "point 5");
  await expect(moves(page)).toHaveText(["8/5 6/5"]);
});

test("a player that cannot play is refused in the form", async ({ page }) => {
  await page.goto("/");
  await pick(page, "column 4");
  await expect(moves(page)).toHaveCount(2);
  for (const [title, side, spec, reason] of [
    ["Connect Four", "Yellow", "mcts:sim=100", "did you mean 'sims'"],
    ["Connect Four", "Yellow", "mcts:sims=0", "from 1 up"],
    ["Backgammon", "Black", "minimax", "needs two players and no chance"],
  ]) {
    for (const name of ["New game", title]) await press(page, name);
    await expect(control(page, "Start")).toBeEnabled();
    await page.getByLabel(side, { exact: true }).selectOption("");
    await page.getByLabel(`Spec of ${side}`).fill(spec);
    await press(page, "Start");
    await expect(page.locator("dialog .problem")).toContainText(reason);
    await press(page, "Cancel");
  }
  await expect(moves(page)).toHaveCount(2);
});

test("a game's other name, a forced capture, a capital and a flipped board are all heeded", async ({ page }) => {
  await beginAt(page, "checkers", "B:W18,32:B14,1");
  await expect(page.locator("section h1")).toHaveText("Draughts (english)");
  await expect(status(page)).toHaveText("Black to move. You must capture.");
  const height = async () => (await spot(page, "14").boundingBox()).y;
  const before = await height();
  await page.keyboard.press("Shift+F");
  await expect.poll(height).toBeGreaterThan(before);
  await page.reload();
  await expect.poll(height).toBeGreaterThan(before);
});

test.describe("when the server fails", () => {
  test.use({ outages: true });

  test("a hint or a move can be asked for again", async ({ page }) => {
    await page.goto("/");
    let mend = await cutOff(page, "move");
    await press(page, "Hint");
    await expect(status(page)).toContainText("does not answer");
    await mend();
    for (const code of [200, 502]) {
      await page.route("**/api/v1/move", (route) => route.fulfill({ status: code, body: "<h1>A proxy</h1>" }));
      const played = await moves(page).count();
      await pick(page, "column 4");
      await expect(status(page)).toContainText("cannot be read");
      await mend();
      await press(page, "Try again");
      await expect(moves(page)).toHaveCount(played + 2);
    }
    mend = await cutOff(page, "position");
    await page.reload();
    await expect(status(page)).toContainText("does not answer");
    await mend();
    await press(page, "Try again");
    await expect(moves(page)).toHaveCount(4);
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a finger drags a piece, and the page stays where it is", async ({ page, context, browserName }) => {
    test.skip(browserName === "firefox", "Playwright has no fingers in Firefox");
    await beginAt(page, "chess", "");
    await page.setViewportSize({ width: 360, height: 560 });
    const { x, y, width } = await spot(page, "e2").boundingBox();
    const touches = await context.newCDPSession(page);
    const touch = (type, squares) => {
      const touchPoints = type === "touchEnd" ? [] : [{ x: x + width / 2, y: y + width / 2 - squares * width }];
      return touches.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await touch("touchStart", 0);
    for (const squares of [0.5, 1, 1.5, 2]) await touch("touchMove", squares);
    await touch("touchEnd");
    await expect(moves(page)).toHaveText(["e4"]);
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  test("the program's last roll and move are in sight, however long the game", async ({ page }) => {
    await begin(page, "Backgammon", { White: "human", Black: 1 });
    const turn = async () => {
      if ((await page.locator(".moves li").count()) > 5 && (await control(page, "Roll").isEnabled())) return true;
      await page.evaluate(() => document.querySelector(".actions button").click());
      const open = await page.locator(".table .open").all();
      if (open.length > 0) await tap(open.at(-1), { timeout: 1000 }).catch(() => {});
      return false;
    };
    await expect.poll(turn, { intervals: [150], timeout: 200_000 }).toBe(true);
    await page.evaluate(() => scrollTo(0, 0));
    await expect(page.locator(".caption")).toHaveText(/^Black: rolled \d\d, /);
    await expect(page.locator(".caption")).toBeInViewport();
    await expect(moves(page).last()).toBeInViewport();
  });

  test("at 320 pixels no label is cut off, and Take back covers nothing", async ({ page }) => {
    await page.setViewportSize({ width: 320, height: 640 });
    const cutLabels = () =>
      page
        .locator("button:visible, nav a")
        .evaluateAll((all) =>
          all
            .filter((it) => it.scrollWidth > it.clientWidth + 1 || it.getBoundingClientRect().right > innerWidth)
            .map((it) => it.textContent),
        );
    await beginAt(page, "draughts:rules=brazilian", "W:Wc3:Bd4,d6,h8");
    await pick(page, "c3", "e5");
    await expect(control(page, "Take back")).toBeVisible();
    const board = await page.locator(".stage").boundingBox();
    expect((await control(page, "Take back").boundingBox()).y).toBeGreaterThanOrEqual(board.y + board.height);
    await press(page, "New game");
    await expect(control(page, "Backgammon")).toBeVisible();
    expect(await cutLabels()).toEqual([]);
  });
});
