/** Practice: the user's own mistakes and opening lines, which come back until they are learned. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Entry } from "../store/library.js" */
/** @import { Card } from "./cards.js" */

import * as api from "../api.js";
import { BoardUi } from "../board/ui.js";
import { button, field, fill, html, refill, select } from "../dom.js";
import { link, prefer } from "../memory.js";
import { gameName } from "../parts/games.js";
import { ReviewControls } from "../parts/mistakes.js";
import { SOURCES, hasRules, library } from "../store/library.js";
import { needsReview, reviewer, reviews } from "../store/reviews.js";
import { count, gameTitle, plural } from "../words.js";
import { Attempt } from "./attempt.js";
import { cardsOf, isNamed, isOwn } from "./cards.js";
import { inOrder, isDue, isLearned, progress, untilDue } from "./schedule.js";

const WELCOME =
  "Review your games, and your mistakes come back here as puzzles. To drill an opening, enter its lines in Analyse and choose your side under Save.";
const KINDS = Object.entries({ all: "Mistakes and lines", mistakes: "Mistakes", lines: "Opening lines" });
/** Before the other side's move in a line, in milliseconds. */
const PAUSE = 350;
/** Between two looks at whether a card has fallen due, in milliseconds. */
const LOOK_AGAIN = 20_000;
/** The most frequent names are offered. */
const MOST_NAMES = 200;

export default class Practice {
  /** @type {Card[]} */
  #cards = [];
  /** The user's games that have no review yet. @type {Entry[]} */
  #unreviewed = [];
  /** @type {Attempt | undefined} */
  #attempt;
  /** @type {Position | undefined} */
  #position;
  #timer = 0;
  #working = new api.Aborter();

  #ui = new BoardUi((move) => this.#answer(move));
  #counts = html("p.counts");
  #task = html("p.task");
  #origin = html("p.quiet");
  #status = html("p.status", { role: "status" });
  #reveal = button("Show answer", () => this.#showAnswer(), { title: "H" });
  #next = button("Next", () => this.#deal(true), { title: "N" });
  #analyse = html("a.button", "Analyse");
  #typist = this.#ui.moveInput();
  #kind = select(KINDS, "all", { onchange: () => this.#refresh(true) });
  #names = html("div.buttons");
  #controls = new ReviewControls(() => reviewer.add(this.#unreviewed));

  keys = {
    h: () => this.#reveal.click(),
    n: () => this.#next.click(),
    " ": () => this.#next.click(),
    Escape: () => this.#ui.cancel(),
  };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    const actions = html("div.tools", this.#reveal, this.#next, this.#analyse);
    const settings = html(
      "div.stack.tight.settings",
      field("Practise", this.#kind),
      this.#names,
      this.#controls.element,
    );
    const heading = html("div.heading", html("h1", "Practice"), this.#counts);
    const panel = html("aside.panel", heading, this.#task, this.#origin, this.#status, actions, this.#typist, settings);
    this.element = html("section.at-table.practising", this.#ui.element, panel);
    for (const table of [library, reviews, progress])
      table.watch(() => this.element.isConnected && this.#refresh(false));
  }

  async enter() {
    this.#timer = setInterval(() => this.#attempt || this.#refresh(false), LOOK_AGAIN);
    await this.#refresh(false);
    await this.#show();
  }

  leave() {
    clearInterval(this.#timer);
    this.#working.restart();
  }

  /** Gathers the cards anew. The one on the board stays, unless it is gone or the user has chosen others. */
  async #refresh(/** @type {boolean} */ deals) {
    const [entries] = await Promise.all([library.all(), reviews.all(), progress.all()]);
    const playable = entries.filter(({ game }) => hasRules(this.catalogue, game));
    const isWanted = (/** @type {Card} */ { mistake }) => this.#kind.value !== (mistake ? "lines" : "mistakes");
    this.#cards = cardsOf(playable).filter(isWanted);
    const isMine = (/** @type {Entry} */ entry) =>
      entry.source !== SOURCES.board && [0, 1, 2, 3].some((seat) => isOwn(entry, seat));
    this.#unreviewed = playable.filter((entry) => needsReview(entry) && isMine(entry));
    this.#controls.show(`Review ${plural(this.#unreviewed.length, "new game")}`, this.#unreviewed);
    this.#showNames(entries);
    const [due, learned] = [isDue, isLearned].map((test) => this.#cards.filter(({ id }) => test(id)).length);
    const counts = { due, later: this.#cards.length - due - learned, learned };
    fill(
      this.#counts,
      Object.entries(counts).map(([name, cards]) => html("span", html("b", count(cards)), ` ${name}`)),
    );
    if (deals || !this.#cards.some(({ id }) => id === this.#attempt?.card.id)) await this.#deal(false);
  }

  /** The user says which of the players in files are the user. */
  #showNames(/** @type {Entry[]} */ entries) {
    /** @type {Map<string, number>} */
    const games = new Map();
    for (const name of entries.flatMap(({ mine, players }) => (mine ? [] : players.filter(isNamed))))
      games.set(name, (games.get(name) ?? 0) + 1);
    const chosen = prefer().names;
    const others = [...games].filter(([name]) => !chosen.includes(name)).sort((a, b) => b[1] - a[1]);
    const choose = (/** @type {string[]} */ names) => prefer({ names }) && this.#refresh(false);
    const options = others.slice(0, MOST_NAMES).map(([name, games]) => [name, `${name} (${plural(games, "game")})`]);
    const attributes = { "aria-label": "Your name in files", onchange: () => choose([...chosen, list.value]) };
    const list = select([["", chosen.length > 0 ? "I am also…" : "In my files I am…"], ...options], "", attributes);
    const chip = (/** @type {string} */ name) =>
      button(`${name} ✕`, () => choose(chosen.filter((other) => other !== name)), { "aria-label": `I am not ${name}` });
    refill(this.#names, chosen.map(chip), others.length > 0 && list);
  }

  /**
   * Takes the next card that is due. With none on the board and none due, the user may ask for one that is not.
   * @param {boolean} isAsked
   */
  #deal(isAsked) {
    const last = this.#attempt?.card;
    const waiting = inOrder(this.#cards);
    const due = waiting.filter(({ id }) => isDue(id));
    // A card that is passed over goes to the back of the new ones.
    const after = isAsked && last ? due.findIndex(({ id }) => id === last.id) + 1 : 0;
    const card = due[after] ?? due[0] ?? (isAsked && !last ? waiting[0] : undefined);
    this.#attempt = card && new Attempt(card);
    return this.#show();
  }

  /** @returns {Promise<void>} */
  async #show() {
    const [attempt, signal] = [this.#attempt, this.#working.restart()];
    this.element.classList.toggle("idle", !attempt);
    this.#reveal.disabled = true;
    this.#next.textContent = attempt ? "Next" : "Practise ahead";
    if (!attempt) return this.#showIdle();
    const { card, request, expected, isRevealed } = attempt;
    const { entry, mistake, seat } = card;
    this.#next.disabled = false;
    this.#next.classList.toggle("primary", expected === undefined);
    this.#ui.close();
    const position = await api.position(request, signal).catch((error) => void this.#say(api.message(error), "bad"));
    if (!position) return;
    this.#position = position;
    const isAsked = attempt.isAsked(position);
    this.#ui.board.isFlipped = (position.scene?.near ?? seat) !== seat;
    this.#ui.show(request, position, isAsked, { names: entry.players });
    const legal = (/** @type {string | undefined} */ name) => position.moves.find(({ move }) => move === name);
    const answer = isAsked && isRevealed ? legal(expected) : undefined;
    const played = isAsked ? legal(mistake?.move) : undefined;
    this.#ui.board.annotate(
      [],
      [
        { path: answer?.path ?? [], kind: "good" },
        { path: played?.path ?? [], kind: "bad" },
      ],
    );
    const side = position.seats[seat];
    this.#task.textContent = mistake
      ? `${side} played ${mistake.label} here, a ${mistake.judgement}. Find a better move.`
      : `Play ${side}'s moves in this line.`;
    const place = mistake && `move ${mistake.number_label.replace("...", "")}`;
    this.#origin.textContent = [gameTitle(this.catalogue, entry.game), gameName(entry), place]
      .filter(Boolean)
      .join(" · ");
    this.#analyse.href = link("analyse", {
      id: entry.id,
      ...request,
      moves: mistake ? card.line.slice(0, card.from) : request.moves,
    });
    const future = isLearned(card.id) ? "You have learned it." : `It comes back ${untilDue(card.id)}.`;
    const words = [answer ? `Play ${answer.label}.` : attempt.remark.text, expected === undefined && future];
    this.#say(words.filter(Boolean).join(" "), answer ? "" : attempt.remark.kind);
    this.#reveal.disabled = !isAsked || isRevealed;
    if (isAsked || expected === undefined) return;
    await api.wait(PAUSE, signal);
    attempt.advance();
    await this.#show();
  }

  #showIdle() {
    const [first] = inOrder(this.#cards);
    const isEmpty = this.#cards.length === 0;
    this.#task.textContent = first
      ? `Nothing is due. The next one comes back ${untilDue(first.id)}.`
      : isEmpty
        ? WELCOME
        : "You have learned them all.";
    this.#next.disabled = !first;
    this.#next.classList.remove("primary");
  }

  /** @type {(text: string, kind: string) => void} */
  #say(text, kind) {
    [this.#status.textContent, this.#status.className] = [text, `status ${kind}`];
  }

  #showAnswer() {
    this.#attempt?.reveal();
    return this.#show();
  }

  /** @param {string} move */
  async #answer(move) {
    const [attempt, position] = [this.#attempt, this.#position];
    if (!attempt || !position) return;
    this.#say("Checking…", "");
    try {
      await attempt.answer(move, position, this.#working.restart());
    } catch (error) {
      attempt.remark = { text: api.message(error), kind: "bad" };
    }
    await this.#show();
  }
}
