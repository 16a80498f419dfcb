/** Analyse: a position or a game, with scores, side lines and a review. */

/** @import { Catalogue, GameRecord, Position } from "../types.js" */

import * as api from "../api.js";
import { BoardUi } from "../board/ui.js";
import { button, html } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { MoveList, stepper } from "../parts/moves.js";
import { leaders } from "../words.js";
import { Editor } from "./editor.js";
import { Line, newRecord } from "./line.js";
import { Reviewer } from "./review.js";
import { Scores } from "./scores.js";
import { Source, download } from "./source.js";

export default class Analyse {
  #line = new Line(newRecord("connect4"));
  /** @type {Position | undefined} */
  #position;
  #showing = new api.Aborter();
  /** @type {Editor | undefined} */
  #editor;

  #ui = new BoardUi((move) => this.#change(() => this.#line.play(move)));
  #list = new MoveList((ply) => this.#go(ply));
  #steps = stepper((offset) => this.#go(this.#line.ply + offset));
  #status = html("p.status", { role: "status" });
  #back = button("Back to the game", () => this.#change(() => this.#line.goBack()), { class: "primary", hidden: true });
  #setUp = button("Set up", () => this.#edit());
  #playOn = html("a.button", "Play from here");
  #learn = html("a.button", "Watch a search");
  #reviewer = new Reviewer(
    (ply) => this.#change(() => this.#line.goBack(ply)),
    () => this.#change(() => (this.#line.isClosed = true)),
  );

  keys = { ...this.#steps.keys, " ": () => this.#ui.roll(), Escape: () => this.#ui.cancel(), f: () => this.#ui.flip() };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.scores = new Scores(this.#ui, catalogue.limits.analysis_seconds);
    const actions = [this.#setUp, button("Download", () => this.#download()), this.#playOn, this.#learn];
    const games = catalogue.games.filter((about) => about.board);
    this.source = new Source(games, (record) => this.#open(record), actions);
    this.#steps.element.append(button("Flip", this.keys.f, { title: "F" }));
    this.panel = html(
      "aside.panel",
      this.#status,
      this.scores.element,
      this.#list.element,
      this.#back,
      this.#reviewer.overview,
      this.#steps.element,
      this.#ui.moveInput(),
    );
    this.below = html("div.below", this.#reviewer.report, this.source.element);
    this.element = html("section.at-table.studying", this.#ui.element, this.panel, this.below);
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    if (query.size === 0) return this.#show();
    const line = Line.read(query);
    this.source.clear();
    try {
      // A position may be given as moves, and moves in any of their spellings.
      const { game, start, played } = await api.position(line.request(line.record.moves), this.#showing.restart());
      const earlier = played.length - line.record.moves.length;
      const moves = played.map(({ move }) => move);
      Object.assign(line.record, { game, start: earlier > 0 ? "" : line.record.start && start, moves });
      line.ply += earlier;
      if (line.side) line.side.from += earlier;
      await api.position(line.request(line.moves));
      this.#line = line;
    } finally {
      if (this.element.isConnected) this.#show();
    }
  }

  leave() {
    this.#showing.restart();
    this.scores.stop();
    this.#stopEditing();
  }

  /** @param {GameRecord} record */
  async #open(record) {
    const start = record.start === (await api.start(record.game)).start ? "" : record.start;
    this.#line = new Line({ ...record, moves: [...record.moves], start });
    if (!this.element.isConnected) return;
    scrollTo({ top: 0 });
    await this.#show();
  }

  /** @param {number} ply */
  #go(ply) {
    if (!this.#editor) this.#change(() => this.#line.go(ply));
  }

  /** Makes a change to the line, and shows the result. @param {() => void} change */
  #change(change) {
    change();
    if (this.element.isConnected && !this.#editor) this.#show();
  }

  async #show() {
    const line = this.#line;
    const signal = this.#showing.restart();
    this.#ui.close();
    const request = line.request();
    const { players, payoffs, moves, game, opening_plies } = line.record;
    const endRequest = line.request(line.moves);
    const [position, end] = await Promise.all([api.position(request, signal), api.position(endRequest, signal)]);
    this.#position = position;
    this.#ui.show(request, position, true, players);
    const wholeGame = { ...line.request([...moves]), opening_plies };
    this.#reviewer.show(wholeGame, players, line.isInGame() ? line.ply : undefined);
    const kindOf = (/** @type {number} */ ply) => (line.isInGame(ply) ? this.#reviewer.choice(ply)?.judgement : "side");
    this.#list.show(end.played, end.seats.length, line.ply, kindOf);
    const isAtEnd = !line.side && line.ply === moves.length;
    const hasOtherResult = isAtEnd && payoffs && String(payoffs) !== String(position.payoffs);
    const winners = leaders(position.seats, payoffs ?? []);
    const result = winners.length === 1 ? `${winners[0]} won` : "it was drawn";
    const ending = position.over ? `By the record, ${result}.` : `The game ended here: ${result}.`;
    this.#status.textContent = hasOtherResult ? `${position.status} ${ending}` : position.status;
    this.#back.hidden = !line.side;
    this.#setUp.disabled = !position.scene?.kinds.length;
    if (this.source.game.value !== game || !this.source.text.value) this.source.game.value = game;
    this.source.text.value = position.position;
    this.source.text.placeholder = this.source.game.about.position;
    this.#playOn.href = link("play", { game, position: position.position });
    this.#learn.href = link("learn", { game, position: position.position });
    showAddress(line.address);
    await this.scores.study(request, position);
  }

  #download() {
    const { record } = this.#line;
    const comments = record.moves.map((_, index) => this.#reviewer.choice(index + 1)?.comment ?? null);
    return download(record, comments);
  }

  #edit() {
    const position = this.#position;
    if (!position?.scene) return;
    this.scores.stop();
    this.#ui.showLead(null);
    this.#editor = new Editor(this.#ui, position, position.scene, (start) => {
      this.#stopEditing();
      return start ? this.#open(newRecord(position.game, start)) : this.#show();
    });
    this.panel.replaceWith(this.#editor.element);
    this.below.hidden = true;
    scrollTo({ top: 0 });
  }

  #stopEditing() {
    this.#editor?.element.replaceWith(this.panel);
    this.#editor = undefined;
    this.#ui.editor = undefined;
    this.below.hidden = false;
  }
}
