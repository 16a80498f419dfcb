/** Analyse: a position or a game, with scores, side lines and a review. */

/** @import { Catalogue, GameRecord, Position } from "../types.js" */

import * as api from "../api.js";
import { Table } from "../board/table.js";
import { button, html } from "../dom.js";
import { link, showAddress } from "../memory.js";
import { MoveList, stepper } from "../parts/moves.js";
import { Editor } from "./editor.js";
import { Line } from "./line.js";
import { Reviewer } from "./review.js";
import { Scores } from "./scores.js";
import { Source, download } from "./source.js";

export default class Analyse {
  #line = Line.from("connect4");
  /** @type {Position | undefined} */
  #position;
  #showing = new api.Latest();
  /** @type {Editor | undefined} */
  #editor;

  #table = new Table((move) => this.#change(() => this.#line.play(move)));
  #list = new MoveList((ply) => this.#go(ply));
  #steps = stepper(
    () => this.#line.ply,
    (ply) => this.#go(ply),
  );
  #status = html("p", { class: "status", role: "status" });
  #back = button("Back to the game", () => this.#change(() => this.#line.goBack()), { class: "primary", hidden: true });
  #setUp = button("Set up", () => this.#edit());
  #playOn = html("a", { class: "button" }, "Play from here");
  #learn = html("a", { class: "button" }, "Watch a search");
  #reviewer = new Reviewer(
    (ply) => this.#change(() => this.#line.goBack(ply)),
    () => this.#change(() => (this.#line.isClosed = true)),
  );

  keys = {
    ...this.#steps.keys,
    " ": () => this.#table.roll(),
    Escape: () => this.#table.cancel(),
    f: () => this.#table.flip(),
  };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.scores = new Scores(this.#table, catalogue.limits.analysis_seconds);
    const actions = [this.#setUp, button("Download", () => this.#download()), this.#playOn, this.#learn];
    this.source = new Source(
      catalogue.games.filter((about) => about.board),
      (record) => this.#open(record),
      actions,
    );
    this.#steps.element.append(button("Flip", this.keys.f, { title: "F" }));
    this.panel = html(
      "aside",
      { class: "panel" },
      this.#status,
      this.scores.element,
      this.#list.element,
      this.#back,
      this.#reviewer.glance,
      this.#steps.element,
      this.#table.typist(),
    );
    this.below = html("div", { class: "below" }, this.#reviewer.report, this.source.element);
    this.element = html("section", { class: "at-table studying" }, this.#table.element, this.panel, this.below);
  }

  /** @param {URLSearchParams} query */
  async enter(query) {
    if (query.size > 0) {
      const line = Line.read(query);
      this.source.clear();
      try {
        // A position may be given as moves, and moves in any of their spellings.
        const { game, start, played } = await api.position(line.place(line.record.moves), this.#showing.restart());
        const earlier = played.length - line.record.moves.length;
        Object.assign(line.record, {
          game,
          start: earlier > 0 ? "" : line.record.start && start,
          moves: played.map(({ move }) => move),
        });
        line.ply += earlier;
        if (line.side) line.side.from += earlier;
        await api.position(line.place(line.moves));
        this.#line = line;
      } finally {
        if (this.element.isConnected) this.#show();
      }
    } else {
      await this.#show();
    }
  }

  leave() {
    this.#showing.restart();
    this.scores.stop();
    this.#stopEditing();
  }

  /** @param {GameRecord} record */
  async #open(record) {
    const usual = await api.position({ game: record.game, position: "", moves: [] });
    this.#line = new Line({
      ...record,
      moves: [...record.moves],
      start: record.start === usual.start ? "" : record.start,
    });
    if (!this.element.isConnected) return;
    scrollTo({ top: 0 });
    await this.#show();
  }

  /** @param {number} ply */
  #go(ply) {
    if (!this.#editor) this.#change(() => this.#line.go(ply));
  }

  /** @param {() => void} change */
  #change(change) {
    change();
    if (this.element.isConnected && !this.#editor) this.#show();
  }

  async #show() {
    const [line, signal] = [this.#line, this.#showing.restart()];
    this.#table.close();
    const [place, { players, payoffs, moves, game, opening_plies }] = [line.place(), line.record];
    const [position, end] = await Promise.all(
      [place, line.place(line.moves)].map((some) => api.position(some, signal)),
    );
    this.#position = position;
    this.#table.show(place, position, true, players);
    this.#reviewer.show({ ...line.place([...moves]), opening_plies }, players, line.isInGame() ? line.ply : undefined);
    const judgement = (/** @type {number} */ ply) =>
      this.#reviewer.review?.moves.find((choice) => choice.ply === ply)?.judgement;
    this.#list.show(end.played, end.seats.length, line.ply, (ply) => (line.isInGame(ply) ? judgement(ply) : "side"));
    const isAtEnd = !line.side && line.ply === moves.length;
    const hasOtherResult = isAtEnd && payoffs && String(payoffs) !== String(position.payoffs);
    const winners = position.seats.filter((_, seat) => payoffs?.[seat] === Math.max(...(payoffs ?? [])));
    const result = winners.length === 1 ? `${winners[0]} won` : "it was drawn";
    const ending = position.over ? `By the record, ${result}.` : `The game ended here: ${result}.`;
    this.#status.textContent = hasOtherResult ? `${position.status} ${ending}` : position.status;
    [this.#back.hidden, this.#setUp.disabled] = [!line.side, !position.scene?.kinds.length];
    if (this.source.game.value !== game || !this.source.text.value) this.source.game.value = game;
    [this.source.text.value, this.source.text.placeholder] = [position.position, this.source.game.about.position];
    this.#playOn.href = link("play", { game, position: position.position });
    this.#learn.href = link("learn", { game, position: position.position });
    showAddress(line.address);
    await this.scores.study(place, position);
  }

  #download() {
    const choices = this.#reviewer.review?.moves ?? [];
    const { record } = this.#line;
    return download(
      record,
      record.moves.map((_, index) => choices.find(({ ply }) => ply === index + 1)?.comment ?? null),
    );
  }

  #edit() {
    const position = this.#position;
    if (!position?.scene) return;
    this.scores.stop();
    this.#table.showLead(null);
    this.#editor = new Editor(this.#table, position, position.scene, (start) => {
      this.#stopEditing();
      return start ? this.#open(Line.from(position.game, start).record) : this.#show();
    });
    this.panel.replaceWith(this.#editor.element);
    this.below.hidden = true;
    scrollTo({ top: 0 });
  }

  #stopEditing() {
    this.#editor?.element.replaceWith(this.panel);
    [this.#editor, this.#table.editor, this.below.hidden] = [undefined, undefined, false];
  }
}
