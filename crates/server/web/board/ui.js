/** A board at which moves are made, with the seats above it. It asks the server what each pick leads to. */

/** @import { PositionRequest, Position } from "../types.js" */

import * as api from "../api.js";
import { VERBATIM, button, fill, html, refill } from "../dom.js";
import { prefer } from "../memory.js";
import { capital } from "../words.js";
import { Board } from "./board.js";
import { lookOf } from "./looks.js";
import { badge } from "./pieces.js";

/**
 * @typedef {object} Seating
 * @property {string[]} [names]
 * @property {number[] | null} [payoffs] How the game ended, if not as the position says. It is empty if nobody is ranked.
 * @property {boolean} [isThinking] Whether a program is choosing the move.
 */

const LEAD_METER = { role: "meter", "aria-label": "The first side's lead", "aria-valuemin": -1, "aria-valuemax": 1 };
/** Any further moves that cannot be pointed at are typed. */
const MOST_DECISIONS = 12;

export class BoardUi {
  board = new Board(
    (spot, isDropped) => this.#queue(() => this.#pick(spot, isDropped)),
    () => this.roll(),
  );
  /** The spots of the move that is being made. @type {number[]} */
  picks = [];
  /** Called when they change. */
  onPicks = () => {};
  /** Takes every pick while a position is being set up. @type {((spot: number) => void) | undefined} */
  editor;
  /** Each seat's clock goes here. */
  clocks = [0, 1, 2, 3].map(() => html("span.clock", { role: "timer" }));
  #seats = html("div.seats");
  #lead = html("div.lead", { ...LEAD_METER, hidden: true }, html("div"));
  #choice = html("div.choice", { role: "group", "aria-label": "Choose a piece", hidden: true });
  #text = html("pre.boardless", { hidden: true });
  #undoPicks = button("Take back", () => this.cancel(), { hidden: true });
  /** The moves that cannot be pointed at, such as a double. */
  #decisions = html("span.decisions");
  /** A line of text under the board. */
  caption = html("span.caption");
  #stage = html("div.stage", this.#lead, this.board.element, this.#choice);
  #footer = html("div.under-board", this.caption, this.#decisions, this.#undoPicks);
  element = html("div.table", this.#seats, this.#stage, this.#text, this.#footer);
  /** @type {PositionRequest | undefined} */
  #request;
  /** The position before the first pick, and after each. @type {Position[]} */
  #answers = [];
  #isOpen = false;
  #dropped = -1;
  /** What the bar shows. @type {number | null} */
  lead = null;
  #leadFound = { key: "", lead: 0 };
  #work = Promise.resolve();

  /** @param {(move: string) => void} play */
  constructor(play) {
    this.play = play;
  }

  /**
   * @param {PositionRequest} request
   * @param {Position} position
   * @param {boolean} isOpen Whether the user may move or roll.
   * @param {Seating} seating
   */
  show(request, position, isOpen, { names = [], payoffs = position.payoffs, isThinking = false } = {}) {
    const { scene, seats } = position;
    if (position !== this.#answers[0] || !isOpen) [this.picks, this.#answers] = [[], [position]];
    [this.#request, this.#isOpen] = [request, isOpen && !position.over];
    const best = Math.max(...(payoffs ?? []));
    const card = (/** @type {string} */ side, /** @type {number} */ seat) => {
      const hasWon = payoffs?.[seat] === best && payoffs.some((payoff) => payoff < best);
      const state = hasWon
        ? "winner"
        : !payoffs && seat === position.viewpoint
          ? `mover ${isThinking ? "thinking" : ""}`
          : "";
      const details = [names[seat] && side, scene?.tallies[seat]].filter(Boolean).join(" · ");
      const who = html("span.who", html("b", { title: names[seat] }, names[seat] || side), html("small", details));
      return html("div", { class: `seat ${state}` }, scene && badge(scene, seat), who, this.clocks[seat]);
    };
    fill(this.#seats, seats.map(card));
    this.#stage.hidden = !scene;
    this.#text.hidden = Boolean(scene);
    this.#text.textContent = position.position;
    if (scene) {
      this.element.style.setProperty("--shape", String((scene.width + 1) / (scene.height + 1)));
      this.#lead.dataset.colours = scene.colours.join(" ");
    }
    const isDecision = this.#isOpen && position.to_move !== null;
    const decisions = position.moves.filter(({ path }) => isDecision && path.length === 0).slice(0, MOST_DECISIONS);
    // The second half of a double click must not answer the next question.
    const decide = (/** @type {string} */ move) => (/** @type {MouseEvent} */ event) =>
      event.detail <= 1 && this.make(move);
    refill(
      this.#decisions,
      decisions.map(({ move, label }) => button(capital(label), decide(move), { "data-key": move })),
    );
    this.draw();
    this.#dropped = -1;
  }

  /** The position as far as the move in hand has been entered. */
  get entered() {
    return this.#answers.at(-1);
  }

  /** Whether a piece has been picked up, and not yet put down for good. */
  get isHolding() {
    const scene = this.entered?.scene;
    return scene && lookOf(scene).stacks ? this.picks.length % 2 === 1 : this.picks.length > 0;
  }

  /**
   * Writes under each seat's name, until the next position is shown.
   * @param {string[]} tallies
   */
  showTallies(tallies) {
    this.#seats.querySelectorAll("small").forEach((line, seat) => (line.textContent = tallies[seat]));
  }

  /** Takes back the last step of the move in hand, and says whether there was one. */
  takeBackStep() {
    const [scene, count] = [this.entered?.scene, this.picks.length];
    if (!scene || count < 2) return false;
    this.cancel(lookOf(scene).stacks ? count - 2 - (count % 2) : 0);
    return true;
  }

  /** Draws the board again, as after a change of preferences. */
  draw() {
    const [first, latest] = [this.#answers[0], this.#answers.at(-1)];
    if (!latest?.scene || this.editor) return;
    this.board.hasCoordinates = prefer().coordinates;
    this.board.show(latest.scene, {
      last: this.picks.length > 1 ? this.picks : first.last,
      open: this.#isOpen ? latest.next : [],
      held: this.isHolding ? this.picks.at(-1) : -1,
      mover: first.viewpoint,
      dropped: this.#dropped,
      rolls: this.#isOpen && first.to_move === null,
      roll: String(first.played.findLastIndex((played) => played.roll)),
    });
    [this.#choice.hidden, this.#undoPicks.hidden] = [true, this.picks.length < 2];
    if (this.#isOpen && latest.made.length > 1) this.#offer(latest);
  }

  /** Takes no move until the next position is shown. */
  close() {
    this.#isOpen = false;
  }

  /**
   * @param {number | null} lead For the first seat, from -1 to 1. With none, the bar is hidden.
   * @param {boolean} isPending Whether it is still that of an earlier position, and so is dim.
   */
  showLead(lead, isPending = false) {
    this.lead = lead;
    this.#lead.classList.toggle("pending", isPending);
    const near = this.#answers[0]?.scene?.near ?? 0;
    [this.#lead.hidden, this.#lead.ariaValueNow] = [lead === null, String(lead ?? 0)];
    this.#lead.classList.toggle("upside-down", this.board.isFlipped !== (near === 1));
    this.#lead.style.setProperty("--share", `${50 + 50 * (lead ?? 0)}%`);
  }

  /**
   * Asks who is ahead in a position. The bar is dim until the answer comes.
   * @param {PositionRequest} request
   * @param {AbortSignal} signal
   */
  async findLead(request, signal) {
    const key = JSON.stringify(request);
    if (key !== this.#leadFound.key) {
      this.showLead(this.lead ?? 0, true);
      const answer = await api.call("lead", request, signal).catch((error) => void api.message(error));
      if (!answer) return;
      this.#leadFound = { key, lead: answer.lead };
    }
    this.showLead(this.#leadFound.lead);
  }

  /** Rolls, if the dice are waiting. */
  roll() {
    if (this.#answers[0]?.to_move === null && !this.#answers[0].over && !this.editor)
      this.make(drawRoll(this.#answers[0]));
  }

  /** Takes back all but the first `kept` picks. */
  cancel(kept = 0) {
    [this.picks, this.#answers] = [this.picks.slice(0, kept), this.#answers.slice(0, kept + 1)];
    this.draw();
    this.onPicks();
  }

  /** Each pick waits for the answer to the one before. */
  #queue(/** @type {() => Promise<void>} */ task) {
    const done = this.#work.then(task);
    this.#work = done.catch(() => {});
    return done.then(() => {});
  }

  /**
   * @param {number} spot
   * @param {boolean} isDropped
   */
  async #pick(spot, isDropped) {
    if (this.editor) return this.editor(spot);
    const first = this.#answers[0];
    const request = this.#request;
    const held = this.picks.at(-1);
    if (!this.#isOpen || !first.scene || !request || (isDropped && held === undefined)) return;
    const { stacks, isQuick } = lookOf(first.scene);
    const isOffered = () => this.#answers.at(-1)?.next.includes(spot);
    if (!isOffered()) {
      // The piece in hand is put down, and another may be picked up.
      this.cancel(stacks ? this.picks.length - (this.picks.length % 2) : 0);
      if (!isOffered() || spot === held || isDropped) return;
    }
    const [before, picks] = [this.#answers, [...this.picks, spot]];
    const answer = await api.position(request, undefined, picks);
    if (before !== this.#answers) return;
    this.#dropped = isDropped ? spot : -1;
    if (answer.made.length === 1) return this.make(answer.made[0].move);
    [this.picks, this.#answers] = [picks, [...before, answer]];
    this.draw();
    this.onPicks();
    if (isQuick && answer.next.length === 1) await this.#pick(answer.next[0], false);
  }

  /** @param {Position} answer */
  #offer({ made, scene, viewpoint }) {
    const rank = (/** @type {string | null} */ piece) => scene?.kinds.indexOf(piece ?? "") ?? 0;
    const option = (/** @type {Position["made"][number]} */ { move, piece }) => {
      const picture = scene && piece ? badge(scene, viewpoint, piece) : move;
      const choose = () => {
        this.board.targets.focus();
        this.make(move);
      };
      return button(picture, choose, { "aria-label": piece ?? move });
    };
    const options = made.toSorted((a, b) => rank(a.piece) - rank(b.piece)).map(option);
    fill(this.#choice, options);
    this.#choice.hidden = false;
    options[0].focus();
  }

  /** Makes a move, if the user may. */
  make(/** @type {string} */ move) {
    if (!this.#isOpen || !this.#answers[0].moves.some((legal) => legal.move === move)) return;
    this.#isOpen = false;
    this.#choice.hidden = true;
    this.picks = [];
    this.#answers = [this.#answers[0]];
    this.play(move);
  }

  /** A box to type a move in. */
  moveInput() {
    const label = "Type a move";
    const box = html("input", { placeholder: label, "aria-label": label, autocomplete: "off", ...VERBATIM });
    const submit = async () => {
      const request = this.#request;
      if (!request || !this.#isOpen || !box.value.trim()) return;
      const typed = box.value;
      const { played, problem } = await api.positionWhileLegal({ ...request, moves: [...request.moves, typed] });
      if (problem) throw new api.ApiError(problem.replace(/^move \d+: /, ""));
      if (JSON.stringify(request) !== JSON.stringify(this.#request)) return;
      if (box.value === typed) box.value = "";
      this.make(played[this.#answers[0].played.length].move);
    };
    return html("form.typist", { onsubmit: submit }, box);
  }
}

/**
 * Draws a roll by the odds that the server gives.
 * @param {Position} position
 */
export function drawRoll({ moves }) {
  let left = Math.random();
  return (moves.find(({ probability }) => (left -= probability ?? 0) < 0) ?? moves[0]).move;
}
