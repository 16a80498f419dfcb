import { expect } from "@playwright/test";

import { begin, beginAt } from "./playing.js";
import { MARKUP, moves, pick, press, spot, status, tap, test } from "./served.js";

/** Clicks whatever the board offers, until the game is over. */
async function clickToTheEnd(page) {
  const next = () => {
    if (/game is over/.test(document.querySelector(".status").textContent)) return "over";
    const offered = document.querySelectorAll(".choice:not([hidden]) button");
    const open = [
      ...(offered.length
        ? offered
        : document.querySelectorAll(".table .open:not([data-seen]), .waiting .die:not([data-seen])")),
    ];
    if (open.length === 0) return false;
    // The board is drawn afresh after each click, so what is marked here is out of date.
    for (const target of open) target.dataset.seen = "";
    const { x, y, width, height } = open[Math.floor(Math.random() * open.length)].getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  for (let clicks = 0; ; clicks += 1) {
    const target = await (await page.waitForFunction(next)).jsonValue();
    if (target === "over") return clicks;
    await page.mouse.click(...target);
  }
}

for (const [title, seats, options] of [
  ["Tic-tac-toe", { X: "human", O: 10 }],
  ["Connect Four", { Red: 5, Yellow: "human" }],
  ["Othello", { Black: "human", White: 3 }],
  ["Draughts", { White: "human", Black: 6 }],
  ["Draughts", { Black: "human", White: 6 }, { Rules: "english" }],
  ["Chess", { White: "human", Black: 6 }],
  ["Kimble", { Red: "human", Blue: 8, Yellow: "guarded2", Green: "random" }],
  ["Backgammon", { White: "human", Black: 8 }],
]) {
  test(`a game of ${title} ${options?.Rules ?? ""} is finished by clicking`, async ({ page }) => {
    await begin(page, title, seats, options);
    expect(await clickToTheEnd(page)).toBeGreaterThan(1);
    await expect(page.getByRole("button", { name: "Play again" })).toBeEnabled();
  });
}

test("a game survives a reload, and has undo, a hint and resignation @site", async ({ page }) => {
  await page.goto("/");
  await pick(page, "column 4");
  await expect(moves(page)).toHaveCount(2);
  await page.reload();
  await expect(page.locator(".table .pieces .piece")).toHaveCount(2);
  await press(page, "Undo");
  await expect(moves(page)).toHaveCount(0);
  await press(page, "Hint");
  await expect(status(page)).toHaveText("Hint: 4");
  for (const name of ["Resign", "Red resigns"]) await press(page, name);
  await expect(status(page)).toHaveText("Red resigned: Yellow wins.");
  await expect(page.locator(".table .open")).toHaveCount(0);
});

test("a multiple capture is entered square by square", async ({ page }) => {
  await beginAt(page, "draughts", "W:W37:B32,22,1");
  await pick(page, "37", "28");
  await expect(spot(page, "17")).toBeVisible();
  await expect(moves(page)).toHaveCount(0);
  await pick(page, "17");
  await expect(moves(page)).toHaveText(["37x28x17"]);
});

test("a pawn is dragged to the last rank and becomes what is chosen", async ({ page }) => {
  await beginAt(page, "chess", "7k/P6p/8/8/8/8/8/K7 w");
  await spot(page, "a7").hover();
  await page.mouse.down();
  await spot(page, "a8").hover();
  await page.mouse.up();
  await press(page, "rook");
  await expect(moves(page)).toHaveText(["a8=R+"]);
  await expect(page.locator(".targets :focus")).toHaveCount(1);
});

test("a backgammon turn is made a checker at a time, and can be taken back", async ({ page }) => {
  await beginAt(page, "backgammon", "4HPwATDgc/ABMA 31");
  await pick(page, "point 24", "point 21");
  await press(page, "Take back");
  await pick(page, "point 6", "point 5", "point 8", "point 5");
  await expect(moves(page)).toHaveText(["8/5 6/5"]);
});

test("a double is offered and taken with the buttons on the board", async ({ page }) => {
  await beginAt(page, "backgammon", "XGID=-b---BD-B---eE---c-e----B-:1:1:1:00:1:3:0:5:10");
  await expect(page.locator(".table .cube-face")).toHaveText("2");
  await pick(page, "double");
  await pick(page, "take");
  await expect(moves(page)).toContainText(["double", "take"]);
  await expect(page.locator(".table .cube-face")).toHaveText("4");
});

test("moves are made with the arrow keys, and by typing", async ({ page }) => {
  await beginAt(page, "tictactoe", "");
  await spot(page, "a1").focus();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(status(page)).toHaveText("O to move.");
  await page.getByLabel("Type a move").fill("C3");
  await page.keyboard.press("Enter");
  await expect(moves(page)).toHaveText(["b2", "c3"]);
});

test("programs, a bot among them, are paused, stepped and let go", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Speed").fill("0");
  await press(page, "New game");
  await page.getByLabel("Red", { exact: true }).selectOption(MARKUP);
  await press(page, "Start");
  await press(page, "Pause");
  await expect(status(page)).toContainText("Paused");
  const before = await moves(page).count();
  await press(page, "Step");
  await expect(moves(page)).toHaveCount(before + 1);
  await expect(page.locator(".seat b").first()).toHaveText(MARKUP);
  await page.getByLabel("Speed").fill("4");
  await press(page, "Resume");
  await expect(status(page)).toContainText("The game is over");
});

test("a click on Pause counts though moves are made while it is held", async ({ page }) => {
  await begin(page, "Kimble", { Red: 1 }, {}, "0");
  await page.getByRole("button", { name: "Pause" }).hover();
  await page.mouse.down();
  await page.getByLabel("Speed").fill("3");
  await expect(moves(page).nth((await moves(page).count()) + 2)).toBeAttached();
  await page.mouse.up();
  await expect(status(page)).toContainText("Paused");
});

test("a clock that runs out loses the game", async ({ page }) => {
  await page.clock.install();
  await begin(page, "Othello", { Black: "human", White: "human" }, { Clock: "1 min" });
  await pick(page, "f5");
  await expect(status(page)).toHaveText("White to move.");
  await page.clock.fastForward("01:01");
  await expect(status(page)).toHaveText("White ran out of time: Black wins.");
  await expect(page.locator(".seat:is(.winner, .mover)")).toHaveText(/Black/);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" });

  test("a move is made by touch, and no view is wider than the screen", async ({ page }) => {
    await beginAt(page, "chess", "");
    for (const name of ["g1", "f3"]) await tap(spot(page, name));
    await expect(moves(page)).toHaveText(["Nf3"]);
    for (const [address, sign] of [
      ["play", ".moves"],
      ["analyse?game=backgammon&moves=31", ".note"],
      ["games", ".game-list a"],
      ["practice", ".task"],
      ["learn", ".node"],
      ["arena?results=1", ".games a"],
    ]) {
      await page.goto(`/#/${address}`);
      await expect(page.locator(sign).first()).toBeVisible();
      expect(await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth), address).toBe(0);
    }
  });
});

test.describe("where the system is dark", () => {
  test.use({ colorScheme: "dark" });

  test("the page is dark, until the user asks for light", async ({ page, browserName }) => {
    const background = () =>
      page.evaluate(() => {
        const canvas = document.createElement("canvas").getContext("2d");
        canvas.fillStyle = getComputedStyle(document.body).backgroundColor;
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data];
      });
    await page.goto("/");
    await expect(status(page)).toHaveText("Red to move.");
    // Playwright cannot make Firefox's system dark.
    if (browserName === "firefox") await press(page, "Light or dark");
    expect(await background()).toEqual([0x17, 0x18, 0x1b, 0xff]);
    await press(page, "Light or dark");
    expect(await background()).toEqual([0xef, 0xed, 0xe8, 0xff]);
  });
});

test("a tab that has changed nothing leaves a newer game alone", async ({ page, context }) => {
  const idle = await context.newPage();
  await idle.goto("/");
  await expect(status(idle)).toHaveText("Red to move.");
  await page.goto("/");
  await pick(page, "column 4");
  await expect(moves(page)).toHaveCount(2);
  await idle.getByRole("link", { name: "Learn" }).click();
  await expect(idle.locator(".story").first()).not.toBeEmpty();
  await idle.goto("/");
  await expect(moves(idle)).toHaveCount(2);
});
