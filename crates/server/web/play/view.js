/** Play: people and programs at one board. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Terms } from "./game.js" */

import * as api from "../api.js";
import { BoardUi, drawRoll } from "../board/ui.js";
import { ask, button, field, html, toggle } from "../dom.js";
import { prefer, showAddress, watchStored } from "../memory.js";
import { MoveList, stepper } from "../parts/moves.js";
import { tell } from "../trouble.js";
import { gameTitle, playerTitle } from "../words.js";
import { Actions } from "./actions.js";
import { archive } from "./archive.js";
import { FIRST_GAME, Game } from "./game.js";
import { findHint } from "./hint.js";
import { Setup } from "./setup.js";
import { clockFace, lastTurns, standing } from "./words.js";

/** The least time between two moves at each speed, in milliseconds. */
const PAUSES = [2000, 1000, 450, 150, 0];

export default class Play {
  #game = new Game();
  /** The position after the last move, once the server has given it. @type {Position | undefined} */
  #now;
  /** The number of moves before an earlier position that is being looked at. @type {number | undefined} */
  #viewing;
  /** Whether the game cannot go on until the server answers. */
  #isStalled = false;
  /** What is said in place of how the game stands. */
  #remark = "";
  #turn = new api.Aborter();
  #looking = new api.Aborter();
  #hinting = new api.Aborter();
  #ticker = 0;
  /** @type {Setup | undefined} */
  #setup;

  #ui = new BoardUi((move) => this.#play(move));
  #list = new MoveList((ply) => this.#look(ply));
  #steps = stepper((offset) => this.#look((this.#viewing ?? this.#game.state.moves.length) + offset));
  #title = html("h1");
  #status = html("p.status", { role: "status" });
  #roller = toggle("Roll for me", prefer().rollsItself, (rollsItself) => prefer({ rollsItself }) && this.#act());
  #actions = new Actions({
    "Try again": () => this.#act(),
    Roll: () => this.#ui.roll(),
    Pause: () => this.#act((game) => game.change((state) => (state.isPaused = true))),
    Resume: () => this.#act((game) => game.change((state) => (state.isPaused = false))),
    Hint: () => this.#hint(),
    Step: () => this.#act(undefined, true),
    Undo: () => this.#undo(),
    Redo: () => this.#redo(),
    Resign: () => this.#resign(),
    Flip: () => this.#flip(),
    "Play again": () => this.#begin(this.#game.state.terms),
  });

  keys = {
    ...this.#steps.keys,
    " ": () => this.#actions.main.click(),
    Escape: () => this.#ui.cancel(),
    f: () => this.#flip(),
    h: () => this.#hint(),
    u: () => this.#undo(),
    r: () => this.#redo(),
    n: () => this.#configure({ ...this.#game.state.terms, position: "" }),
  };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.#ui.onPicks = () => {
      this.#hinting.restart();
      this.#ui.board.annotate([]);
      this.#say("");
    };
    const range = { type: "range", min: 0, max: PAUSES.length - 1, value: prefer().speed };
    const speed = html("input", { ...range, oninput: () => prefer({ speed: speed.valueAsNumber }) });
    const options = html(
      "div.preferences",
      field("Speed", speed),
      toggle("Coordinates", prefer().coordinates, (coordinates) => prefer({ coordinates }) && this.#ui.draw()),
      toggle("Who is ahead", prefer().evaluation, (evaluation) => prefer({ evaluation }) && this.#show()),
      this.#roller,
    );
    const heading = html("div.heading", this.#title, button("New game", this.keys.n, { class: "primary", title: "N" }));
    const moves = [this.#list.element, this.#steps.element, this.#ui.moveInput()];
    const panel = html("aside.panel.playing", heading, this.#status, this.#actions.element, moves, options);
    this.element = html("section.at-table", this.#ui.element, panel);
    const whileShown = (/** @type {() => unknown} */ act) => () => this.element.isConnected && act();
    addEventListener(
      "pagehide",
      whileShown(() => this.#game.release()),
    );
    addEventListener("pageshow", (event) => event.persisted && whileShown(() => this.#takeOver())());
    addEventListener(
      "focus",
      whileShown(() => this.#game.isDriver || this.#takeOver()),
    );
    watchStored(
      "game",
      whileShown(() => this.#game.follow() && this.#catchUp()),
    );
  }

  /** @param {URLSearchParams} query With a game, it offers to play that. */
  async enter(query) {
    this.#ticker = setInterval(() => this.#tick(), 100);
    const game = query.get("game");
    if (game) {
      showAddress("#/play");
      this.#configure({ ...this.#game.state.terms, game, position: query.get("position") ?? "" });
    }
    await this.#takeOver();
  }

  leave() {
    clearInterval(this.#ticker);
    this.#setup?.element.close();
    for (const work of [this.#turn, this.#looking, this.#hinting]) work.restart();
    this.#game.release();
  }

  #takeOver() {
    this.#game.claim();
    return this.#advance();
  }

  /** Shows what another tab has done, and drives the game if that tab has left it. */
  #catchUp() {
    if ((this.#viewing ?? 0) >= this.#game.state.moves.length) this.#viewing = undefined;
    return this.#game.state.driver ? this.#advance() : this.#takeOver();
  }

  /**
   * Changes the game and goes on with it. If another tab has played meanwhile, the change no longer fits and is dropped.
   * @param {(game: Game) => void} change
   */
  #act(change = (game) => game.change(), isStepping = false) {
    const course = () => JSON.stringify([this.#game.state.id, this.#game.state.moves, this.#game.state.ending]);
    const before = course();
    if (this.#game.follow() && course() !== before) return this.#catchUp();
    change(this.#game);
    return this.#advance(isStepping);
  }

  /** @param {Terms} terms */
  #configure(terms) {
    this.#setup ??= new Setup(this.catalogue, (chosen) => this.#begin(chosen));
    this.element.append(this.#setup.element);
    return this.#setup.open(terms);
  }

  /** @param {Terms} terms */
  async #begin(terms) {
    this.#game.begin(terms);
    this.#viewing = undefined;
    const going = this.#advance();
    await api.position(this.#game.request());
    // The board is drawn by now. The form has given the focus back to its button, which would take the space bar.
    setTimeout(() => (this.#game.people.length > 0 ? this.#ui.board.targets : this.#actions.main).focus());
    await going;
  }

  /** @param {string} move */
  #play(move, isStepping = false) {
    const now = this.#now;
    return this.#act((game) => now && game.play(move, now), isStepping);
  }

  /**
   * Shows the game as it stands, and makes the next move unless that is up to a person or to another tab.
   * @param {boolean} isStepping Whether to go on, though paused, until somebody has chosen a move.
   * @returns {Promise<void>}
   */
  async #advance(isStepping = false) {
    const [game, signal] = [this.#game, this.#turn.restart()];
    this.#hinting.restart();
    this.#looking.restart();
    this.#now = undefined;
    try {
      const now = await api.position(game.request(), signal);
      // No clock runs during a download.
      if (game.state.terms.seconds > 0) await api.prepare(now.game).then(() => signal.throwIfAborted());
      [this.#now, this.#remark, this.#isStalled] = [now, "", false];
      const goesOn = !now.over && !game.state.ending && (!game.state.isPaused || isStepping);
      if (game.isDriver) game.runClock(goesOn && !now.must_pass ? now.viewpoint : undefined);
      if (game.isDriver && !game.state.isArchived) this.#archive(now);
      // Looking at other moves may cut this short, and must not stop the game.
      this.#show();
      if (!goesOn || this.#awaitsPerson(now) || !game.isDriver) return;

      const [pause, started] = [isStepping ? 0 : PAUSES[prefer().speed], performance.now()];
      const isRoll = now.to_move === null;
      const move = isRoll ? drawRoll(now) : now.must_pass ? now.moves[0].move : await this.#think(now, signal);
      game.runClock();
      await api.wait((now.must_pass ? 1.5 : 1) * pause - (performance.now() - started), signal);
      this.#play(move, isStepping && isRoll);
    } catch (error) {
      this.#stall(error);
    }
  }

  /** @param {Position} now */
  async #archive(now) {
    const signal = this.#turn.signal;
    await archive(this.#game, now);
    if (!signal.aborted && this.#game.isDriver) this.#game.change((state) => (state.isArchived = true));
  }

  /** The game is stored, and waits for the user to try again. One that the rules refuse is of no more use here. */
  #stall(/** @type {unknown} */ error) {
    const reason = api.message(error);
    if (this.#game.isDriver) this.#game.runClock();
    const isRefused = !this.#now && error instanceof api.ApiError && error.status === 400;
    if (isRefused && this.#game.state.terms !== FIRST_GAME) {
      tell(`The stored game cannot go on here: ${reason}`);
      return void this.#begin(FIRST_GAME);
    }
    this.#isStalled = true;
    this.#say(reason);
  }

  /** @param {Position} now */
  #awaitsPerson(now) {
    const isAutomatic = now.must_pass || (now.to_move === null && prefer().rollsItself);
    const { ending, isPaused } = this.#game.state;
    return this.#game.people.includes(now.viewpoint) && !isAutomatic && !now.over && !ending && !isPaused;
  }

  /** @param {Position} now */
  #isThinking({ to_move, must_pass }) {
    const { ending, isPaused } = this.#game.state;
    return (
      to_move !== null && !this.#game.people.includes(to_move) && !must_pass && !ending && !isPaused && !this.#isStalled
    );
  }

  /**
   * A program's move.
   * @param {Position} now
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  async #think({ viewpoint }, signal) {
    const { terms, seed } = this.#game.state;
    const left = Math.max(0.01, this.#game.clocks[viewpoint] - 0.3);
    const clock = terms.seconds > 0 ? { left, increment: terms.increment } : null;
    const body = { ...this.#game.request(), player: terms.seats[viewpoint], seed, clock };
    return (await api.call("move", body, signal)).move;
  }

  /** If the position cannot be had, the one that is shown stays the current one. */
  async #look(/** @type {number} */ ply) {
    this.#viewing = ply < this.#game.state.moves.length ? Math.max(0, ply) : undefined;
    await this.#show().catch((error) => {
      const shown = this.#ui.entered?.played.length ?? Infinity;
      if (error instanceof api.ApiError) this.#viewing = shown < this.#game.state.moves.length ? shown : undefined;
      throw error;
    });
  }

  async #show() {
    const [game, now, signal] = [this.#game, this.#now, this.#looking.restart()];
    if (!now) return;
    const request = game.request(this.#viewing ?? now.played.length);
    const seen = this.#viewing === undefined ? now : await api.position(request, signal);
    const { terms, ending, isTurned } = game.state;
    // The only person at the table sits at the bottom.
    const [person, other] = game.people;
    const isFar = person !== undefined && other === undefined && (now.scene?.near ?? person) !== person;
    this.#ui.board.isFlipped = isFar !== isTurned;
    this.#ui.board.duration = Math.min(190, PAUSES[prefer().speed]);
    const payoffs = seen === now && ending ? (game.payoffs ?? []) : seen.payoffs;
    const seating = { names: terms.seats.map(playerTitle), payoffs, isThinking: seen === now && this.#isThinking(now) };
    this.#ui.show(request, seen, seen === now && this.#awaitsPerson(now), seating);
    this.#ui.board.annotate([]);
    this.#ui.caption.textContent = lastTurns(seen);
    this.#list.show(now.played, now.seats.length, request.moves.length);
    this.#title.textContent = gameTitle(this.catalogue, now.game);
    this.#roller.hidden = !now.has_chance;
    this.#say(this.#remark);
    this.#showClocks();
    if (prefer().evaluation && now.seats.length === 2) this.#ui.findLead(request, signal);
    else this.#ui.showLead(null);
  }

  /** Shows the actions, and a remark or else how the game stands. */
  #say(/** @type {string} */ remark) {
    const now = this.#now;
    if (remark || !this.#isStalled) this.#remark = remark;
    const usual =
      this.#viewing !== undefined
        ? "This is an earlier position."
        : now && standing(this.#game, now, this.#isThinking(now));
    this.#status.textContent = this.#remark || usual || "";
    const isAsked = now !== undefined && this.#awaitsPerson(now) && this.#viewing === undefined;
    this.#actions.show(this.#game, now, { isAsked, isStalled: this.#isStalled, isHalfMade: this.#ui.picks.length > 1 });
  }

  #showClocks() {
    const [clocks, hasClocks] = [this.#game.clocks, this.#game.state.terms.seconds > 0];
    clocks.forEach((left, seat) => {
      this.#ui.clocks[seat].textContent = hasClocks ? clockFace(left) : "";
      this.#ui.clocks[seat].classList.toggle("low", hasClocks && left < 10);
    });
  }

  #tick() {
    const seat = this.#game.flagged;
    if (seat !== undefined && this.#game.isDriver) this.#act((game) => game.end({ seat, cause: "ran out of time" }));
    else if (this.#game.state.terms.seconds > 0) this.#showClocks();
  }

  async #resign() {
    const [{ people, state }, seats] = [this.#game, this.#now?.seats ?? []];
    const answers = people.map((seat) => `${seats[seat]} resigns`);
    const answer = await ask(people.length > 1 ? "Who resigns?" : "Do you want to resign?", answers);
    if (answer === undefined || state.id !== this.#game.state.id || this.#game.state.ending || this.#now?.over) return;
    await this.#act((game) => game.end({ seat: people[answer], cause: "resigned" }));
  }

  #flip() {
    this.#game.follow();
    const wasDriver = this.#game.isDriver;
    this.#game.change((state) => (state.isTurned = !state.isTurned));
    return wasDriver ? this.#show() : this.#advance();
  }

  #undo() {
    const ply = this.#now ? this.#game.undoPoint(this.#now) : -1;
    if (this.#ui.takeBackStep() || ply < 0) return;
    this.#viewing = undefined;
    this.#act((game) => game.undoTo(ply));
  }

  #redo() {
    this.#viewing = undefined;
    if (this.#game.state.undone.length > 0) this.#act((game) => game.redo());
  }

  async #hint() {
    const [now, entered] = [this.#now, this.#ui.entered];
    if (!now || !entered || !this.#awaitsPerson(now) || now.to_move === null || this.#viewing !== undefined) return;
    // A piece that is only picked up rules nothing out.
    const picks = this.#ui.picks;
    if (picks.length === 1) this.#ui.cancel();
    this.#say("Looking for a hint…");
    try {
      const isBegun = picks.length > 1;
      const { label, rest } = await findHint(
        this.#game.request(),
        isBegun ? entered : now,
        isBegun,
        this.#hinting.restart(),
      );
      if (this.#viewing !== undefined) return this.#say("");
      const held = isBegun && this.#ui.isHolding ? picks.slice(-1) : [];
      this.#ui.board.annotate([], [{ path: [...held, ...(rest ?? [])], kind: "best" }]);
      this.#say(`Hint: ${label}`);
    } catch (error) {
      this.#say(api.message(error));
    }
  }
}
