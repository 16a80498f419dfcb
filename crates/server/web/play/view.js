/** Play: people and programs at one board. */

/** @import { Analysis, Catalogue, Position } from "../types.js" */
/** @import { Terms } from "./game.js" */

import * as api from "../api.js";
import { BoardUi, drawRoll } from "../board/ui.js";
import { button, field, html, refill, toggle } from "../dom.js";
import { analysisLink, prefer, showAddress } from "../memory.js";
import { MoveList, stepper } from "../parts/moves.js";
import { gameTitle, playerTitle } from "../words.js";
import { Game } from "./game.js";
import { Setup } from "./setup.js";

/** The least time between two moves at each speed, in milliseconds. */
const PAUSES = [2000, 1000, 450, 150, 0];
const ADVISER = "best:time=700ms";

/** @param {number} seconds */
function clockFace(seconds) {
  const whole = Math.floor(seconds);
  return seconds < 10
    ? `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`
    : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export default class Play {
  #game = new Game();
  /** The game that the board has been turned for. @type {Game | undefined} */
  #seated;
  /** The position after the last move, once the server has given it. @type {Position | undefined} */
  #now;
  /** The number of moves before an earlier position that is being looked at. @type {number | undefined} */
  #viewing;
  /** For the first seat, by the program that last moved. */
  #lead = 0;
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
  #actions = html("div.buttons");
  #roller = toggle("Roll for me", prefer().rollsItself, (rollsItself) => prefer({ rollsItself }) && this.#advance());

  keys = {
    ...this.#steps.keys,
    " ": () => (this.#game.hasPeople ? this.#ui.roll() : this.#pause()),
    Escape: () => this.#ui.cancel(),
    f: () => this.#ui.flip(),
    h: () => this.#hint(),
    u: () => this.#undo(),
    n: () => this.#configure({ ...this.#game.state.terms, position: "" }),
  };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.#ui.onPicks = () => this.#showLead();
    const range = { type: "range", min: 0, max: PAUSES.length - 1, value: prefer().speed };
    const speed = html("input", { ...range, oninput: () => prefer({ speed: speed.valueAsNumber }) });
    const options = html(
      "div.preferences",
      field("Speed", speed),
      toggle("Coordinates", prefer().coordinates, (coordinates) => prefer({ coordinates }) && this.#ui.draw()),
      toggle("Who is ahead", prefer().evaluation, (evaluation) => prefer({ evaluation }) && this.#showLead()),
      this.#roller,
    );
    const heading = html("div.heading", this.#title, button("New game", this.keys.n, { class: "primary", title: "N" }));
    const moves = [this.#list.element, this.#steps.element, this.#ui.moveInput()];
    const panel = html("aside.panel", heading, this.#status, this.#actions, moves, options);
    this.element = html("section.at-table", this.#ui.element, panel);
    addEventListener("pagehide", () => this.element.isConnected && this.#game.runClock());
    addEventListener("pageshow", ({ persisted }) => persisted && this.element.isConnected && this.#advance());
  }

  /** @param {URLSearchParams} query With a game, it offers to play that. */
  async enter(query) {
    this.#ticker = setInterval(() => this.#tick(), 100);
    await api.position(this.#game.request(), this.#turn.restart()).catch((error) => {
      // A stored game that the rules refuse is no use, but one that the server cannot be asked about is kept.
      if (error?.status !== 400) throw error;
      this.#game = Game.first();
    });
    const game = query.get("game");
    if (game) {
      showAddress("#/play");
      this.#configure({ ...this.#game.state.terms, game, position: query.get("position") ?? "" });
    }
    await this.#advance();
  }

  leave() {
    clearInterval(this.#ticker);
    this.#setup?.element.close();
    for (const work of [this.#turn, this.#looking, this.#hinting]) work.restart();
    this.#game.runClock();
  }

  /** @param {Terms} terms */
  #configure(terms) {
    this.#setup ??= new Setup(this.catalogue, (chosen) => this.#begin(chosen));
    this.element.append(this.#setup.element);
    return this.#setup.open(terms);
  }

  /** @param {Terms} terms */
  #begin(terms) {
    this.#game = new Game(terms);
    this.#viewing = undefined;
    this.#lead = 0;
    // The form gives the focus back to its button, which would take the space bar.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    return this.#advance();
  }

  /**
   * @param {string} move
   * @param {boolean} isStepping
   */
  #play(move, isStepping = false) {
    if (this.#now) this.#game.play(move, this.#now);
    return this.#advance(isStepping);
  }

  /**
   * Shows the game as it stands, and makes the next move unless that is up to a person.
   * @param {boolean} isStepping Whether to go on, though paused, until somebody has chosen a move.
   * @returns {Promise<void>}
   */
  async #advance(isStepping = false) {
    const [game, signal] = [this.#game, this.#turn.restart()];
    this.#hinting.restart();
    this.#looking.restart();
    this.#now = undefined;
    const now = await api.position(game.request(), signal).catch((error) => this.#stall(api.message(error)));
    if (!now) return;
    // The only person at the table sits at the bottom.
    const people = now.seats.map((_, seat) => seat).filter((seat) => game.isPerson(seat));
    if (this.#seated !== game)
      this.#ui.board.isFlipped = people.length === 1 && (now.scene?.near ?? people[0]) !== people[0];
    this.#now = now;
    this.#remark = "";
    this.#seated = game;
    const goesOn = !now.over && !game.state.ending && (!game.state.isPaused || isStepping);
    game.runClock(goesOn && !now.must_pass ? now.viewpoint : undefined);
    // Looking at other moves may cut this short, and must not stop the game.
    this.#show();
    if (!goesOn || this.#awaitsPerson(now)) return;

    const [pause, started] = [isStepping ? 0 : PAUSES[prefer().speed], performance.now()];
    const isRoll = now.to_move === null;
    const move = isRoll ? drawRoll(now) : now.must_pass ? now.moves[0].move : await this.#think(now, signal);
    signal.throwIfAborted();
    game.runClock();
    if (move === undefined) return this.#show();
    await api.wait((now.must_pass ? 1.5 : 1) * pause - (performance.now() - started), signal);
    this.#play(move, isStepping && isRoll);
  }

  /** The game is stored, but cannot go on until the server answers. */
  #stall(/** @type {string} */ reason) {
    this.#game.runClock();
    this.#status.textContent = reason;
    const retry = button("Try again", () => this.#advance(), { class: "primary" });
    refill(this.#actions, retry);
  }

  /** @param {Position} now */
  #awaitsPerson(now) {
    const isAutomatic = now.must_pass || (now.to_move === null && prefer().rollsItself);
    const { ending, isPaused } = this.#game.state;
    return this.#game.isPerson(now.viewpoint) && !isAutomatic && !now.over && !ending && !isPaused;
  }

  /**
   * A program's move. If it has none, the game is paused with the reason.
   * @param {Position} now
   * @param {AbortSignal} signal
   */
  async #think({ viewpoint }, signal) {
    const { terms, seed } = this.#game.state;
    const left = Math.max(0.01, this.#game.clocks[viewpoint] - 0.3);
    const clock = terms.seconds > 0 ? { left, increment: terms.increment } : null;
    const body = { ...this.#game.request(), player: terms.seats[viewpoint], seed, clock };
    try {
      /** @type {Analysis} */
      const { move, lead } = await api.call("move", body, signal);
      if (lead !== null) this.#lead = viewpoint === 0 ? lead : -lead;
      return move;
    } catch (error) {
      [this.#remark, this.#game.state.isPaused] = [api.message(error), true];
      return undefined;
    }
  }

  /** @param {number} ply */
  #look(ply) {
    this.#viewing = ply < this.#game.state.moves.length ? Math.max(0, ply) : undefined;
    return this.#show();
  }

  async #show() {
    const game = this.#game;
    const now = this.#now;
    const signal = this.#looking.restart();
    if (!now) return;
    const request = game.request(this.#viewing ?? now.played.length);
    const seen = this.#viewing === undefined ? now : await api.position(request, signal);
    this.#ui.board.duration = Math.min(190, PAUSES[prefer().speed]);
    this.#ui.show(request, seen, seen === now && this.#awaitsPerson(now), game.state.terms.seats.map(playerTitle));
    this.#ui.board.annotate([]);
    this.#list.show(now.played, now.seats.length, request.moves.length);
    this.#title.textContent = gameTitle(this.catalogue, now.game);
    this.#status.textContent = this.#remark || this.#describe(now);
    this.#roller.hidden = !now.has_chance;
    this.#showLead();
    this.#showActions(now);
    this.#showClocks();
  }

  /** @param {Position} now */
  #describe({ seats, status, over, must_pass, viewpoint }) {
    const { ending, isPaused } = this.#game.state;
    if (ending)
      return `${seats[ending.seat]} ${ending.cause}${seats.length === 2 ? `: ${seats[1 - ending.seat]} wins` : ""}.`;
    if (this.#viewing !== undefined) return "This is an earlier position.";
    if (over) return status;
    return isPaused ? `Paused. ${status}` : must_pass ? `${seats[viewpoint]} cannot move.` : status;
  }

  /** @param {Position} now */
  #showActions(now) {
    const game = this.#game;
    const { terms, moves, ending, isPaused } = game.state;
    const isOver = now.over || Boolean(ending);
    const isAsked = this.#awaitsPerson(now) && this.#viewing === undefined;
    const isPlayed = !isOver && game.hasPeople;
    const isWatched = !isOver && !game.hasPeople;
    const canPause = isWatched || (isPlayed && isPaused);
    const action = (/** @type {string} */ label, /** @type {() => void} */ act, attributes = {}) =>
      button(label, act, { "data-key": label, ...attributes });
    const players = terms.seats.map(playerTitle);
    const analysis = analysisLink({ game: terms.game, start: terms.position, moves, players, payoffs: game.payoffs });
    refill(this.#actions, [
      isAsked && now.to_move === null && action("Roll", () => this.#ui.roll(), { class: "primary", title: "Space" }),
      isOver && action("Play again", () => this.#begin(terms), { class: "primary" }),
      canPause && action(isPaused ? "Resume" : "Pause", () => this.#pause(), { "data-key": "pause" }),
      isWatched && action("Step", () => this.#advance(true), { disabled: !isPaused }),
      action("Undo", () => this.#undo(), { disabled: game.lastChoice(now) < 0, title: "U" }),
      isPlayed && action("Hint", () => this.#hint(), { disabled: !isAsked || now.to_move === null, title: "H" }),
      isPlayed && action("Resign", () => this.#resign(now)),
      action("Flip", this.keys.f, { title: "F" }),
      html("a.button", { href: analysis, "data-key": "analyse" }, "Analyse"),
    ]);
  }

  #showLead() {
    const payoffs = this.#now?.payoffs;
    const isShown = prefer().evaluation && this.#now?.seats.length === 2;
    this.#ui.showLead(isShown ? (payoffs ? Math.sign(payoffs[0]) : this.#lead) : null);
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
    if (seat !== undefined) this.#end(seat, "ran out of time");
    else if (this.#game.state.terms.seconds > 0) this.#showClocks();
  }

  /**
   * @param {number} seat
   * @param {string} cause
   */
  #end(seat, cause) {
    this.#game.state.ending = { seat, cause };
    this.#game.runClock();
    return this.#advance();
  }

  /** @param {Position} now */
  #resign({ viewpoint }) {
    const seat = this.#game.isPerson(viewpoint) ? viewpoint : this.#game.state.terms.seats.indexOf("human");
    return this.#end(seat, "resigned");
  }

  #pause() {
    this.#game.state.isPaused = !this.#game.state.isPaused;
    return this.#advance();
  }

  #undo() {
    const ply = this.#now ? this.#game.lastChoice(this.#now) : -1;
    if (ply < 0 || ply >= this.#game.state.moves.length) return undefined;
    [this.#game.state.isPaused, this.#viewing] = [!this.#game.hasPeople, undefined];
    this.#game.goBackTo(ply);
    return this.#advance();
  }

  async #hint() {
    const now = this.#now;
    if (!now || !this.#awaitsPerson(now) || now.to_move === null || this.#viewing !== undefined) return;
    this.#status.textContent = "Looking for a hint…";
    /** @type {Analysis} */
    const { move } = await api.call("move", { ...this.#game.request(), player: ADVISER }, this.#hinting.restart());
    const best = now.moves.find((legal) => legal.move === move);
    if (this.#viewing !== undefined) return;
    this.#ui.board.annotate([], best?.path);
    this.#status.textContent = `Hint: ${best?.label}`;
  }
}
