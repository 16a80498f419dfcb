/** Analyse: a study board, with a game's whole tree, the engine, a review and the opening explorer. */

/** @import { Catalogue, Position } from "../types.js" */
/** @import { Entry } from "../store/library.js" */
/** @import { MoveNode } from "../study/tree.js" */

import * as api from "../api.js";
import { BoardUi } from "../board/ui.js";
import { button, html } from "../dom.js";
import { follow, isOwnAddress, link, load, showAddress, store } from "../memory.js";
import { GameList, PAGE } from "../parts/games.js";
import { stepper } from "../parts/moves.js";
import { fileOf, library } from "../store/library.js";
import { choicesOf, reviews } from "../store/reviews.js";
import { leaders } from "../words.js";
import { addressOf, blank, studyAt } from "./address.js";
import { Editor, hasDraft } from "./editor.js";
import { Explorer } from "./explorer.js";
import { Notes } from "./notes.js";
import { ReviewPanel } from "./review.js";
import { Saving } from "./saving.js";
import { Scores } from "./scores.js";
import { Source } from "./source.js";
import { Study } from "./study.js";
import { Tabs } from "./tabs.js";
import { Tags } from "./tags.js";
import { Variations } from "./variations.js";

export default class Analyse {
  #study = new Study(blank("connect4"));
  /** How the board was last left. */
  #layout = load("analysis", { address: "", tab: "Review", isFlipped: false });
  /** The games of the study's file, and the page of them that is listed. */
  #file = { games: /** @type {Entry[]} */ ([]), page: 0 };
  /** What is on the board. @type {{ study: Study, node: MoveNode, position: Position } | undefined} */
  #shown;
  /** What has to be said about the game that is being opened. @type {string[]} */
  #problems = [];
  /** An address with a slip stays as it was typed, until the user does something. */
  #keepsAddress = false;
  /** When the board last went to another move. */
  #steppedAt = -Infinity;
  #opening = new api.Aborter();
  #showing = new api.Aborter();
  /** @type {Editor | undefined} */
  #editor;

  /** Makes a change to the study, and shows the result. @type {(change: (study: Study) => unknown) => void} */
  #change = (change) => {
    if (this.#editor) return;
    this.#keepsAddress = false;
    change(this.#study);
    this.#show();
  };

  #ui = new BoardUi((move) => this.#change((study) => study.play(move)));
  #moves = new Variations((node) => this.#change((study) => (study.node = node)));
  #steps = stepper((offset) => this.#change((study) => study.step(offset)));
  #notes = new Notes(this.#change);
  #tags = new Tags(this.#change);
  #setUp = button("Set up", () => this.#edit());
  #status = html("span.status", { role: "status" });
  #review = new ReviewPanel((ply) => {
    this.#change((study) => study.goTo(ply));
    this.#ui.element.scrollIntoView({ block: "nearest" });
  });

  keys = {
    ...this.#steps.keys,
    ArrowUp: () => this.#change((study) => study.switchLine(-1)),
    ArrowDown: () => this.#change((study) => study.switchLine(1)),
    Delete: () => this.#change((study) => study.remove()),
    " ": () => this.#ui.roll(),
    Escape: () => this.#ui.cancel(),
    f: () => this.#arrange({ isFlipped: !this.#layout.isFlipped }),
    ...Object.fromEntries(["u", "ctrl+z"].map((key) => [key, () => this.#change((study) => study.undo())])),
    ...Object.fromEntries(
      ["r", "ctrl+y", "ctrl+shift+z"].map((key) => [key, () => this.#change((study) => study.redo())]),
    ),
  };

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.scores = new Scores(this.#ui, catalogue.limits.analysis_seconds);
    this.source = new Source(catalogue, (id, games, problems) => this.#openRead(id, games, problems), this.#setUp);
    this.explorer = new Explorer(catalogue, (move) => this.#ui.make(move));
    this.saving = new Saving(catalogue, this.#change);
    this.games = new GameList(catalogue, (page) => this.#change(() => (this.#file.page = page)));
    const panels = {
      Review: this.#review,
      Explorer: this.explorer,
      File: this.games,
      Tags: this.#tags,
      Save: this.saving,
    };
    const elements = Object.fromEntries(Object.entries(panels).map(([title, { element }]) => [title, element]));
    this.tabs = new Tabs(elements, (tab) => this.#arrange({ tab }));
    this.#ui.caption.append(this.#status);
    this.#steps.element.append(button("Flip", this.keys.f, { title: "F" }), this.#ui.moveInput());
    this.panel = html(
      "aside.panel",
      this.scores.element,
      this.#moves.element,
      this.#steps.element,
      this.#notes.element,
    );
    this.side = html("div.side-panel", this.source.element, this.tabs.element);
    this.element = html("section.at-table.studying", this.#ui.element, this.panel, this.side);
    library.watch(() => this.element.isConnected && !this.#editor && this.#study.follow() && this.#show());
    reviews.watch(() => this.element.isConnected && !this.#editor && this.#show());
  }

  /** @param {URLSearchParams} params */
  async enter(params) {
    const signal = this.#opening.restart();
    const query = params.size > 0 || this.#shown ? params : new URLSearchParams(this.#layout.address.split("?")[1]);
    const problems = this.#problems.splice(0);
    this.#keepsAddress = false;
    try {
      const isNew = params.size > 0 && !isOwnAddress();
      const { study, problem, remark } =
        query.size > 0 ? await studyAt(query, this.#study, isNew, signal) : { study: this.#study };
      const { error, warnings = [] } = study === this.#study ? {} : study.entry;
      study.follow();
      problems.push(
        ...[problem, remark, error && `The game breaks off at ${error}`].flatMap((text) => text || []),
        ...warnings,
      );
      [this.#study, this.#keepsAddress] = [study, Boolean(problem)];
    } catch (error) {
      problems.push(api.message(error));
      this.#keepsAddress = true;
    }
    const { entry } = this.#study;
    const [games] = await Promise.all([fileOf(entry), reviews.all()]);
    signal.throwIfAborted();
    this.#file = { games, page: Math.floor(games.findIndex(({ id }) => id === entry.id) / PAGE) };
    this.source.say(problems.join("\n"), this.#keepsAddress);
    if (this.#shown && this.#shown.study !== this.#study && problems.length === 0) scrollTo({ top: 0 });
    await this.#show();
    if (hasDraft(entry.id)) this.#edit();
  }

  leave() {
    for (const work of [this.#opening, this.#showing]) work.restart();
    this.scores.stop();
    this.explorer.stop();
    this.#stopEditing();
  }

  /** @param {File[]} files */
  openFiles(files) {
    return this.source.openFiles(files);
  }

  /**
   * Opens the first game of a file or a paste, and lists the others.
   * @param {string} id
   * @param {number} games
   * @param {string[]} problems
   */
  #openRead(id, games, problems) {
    this.#problems = problems;
    if (games > 1) this.#layout.tab = "File";
    if (this.element.isConnected) follow(link("analyse", { id }));
  }

  /** @param {Partial<{ tab: string, isFlipped: boolean }>} changes */
  #arrange(changes) {
    if (this.#editor) return;
    store("analysis", Object.assign(this.#layout, changes));
    this.#show();
  }

  async #show() {
    const [study, signal] = [this.#study, this.#showing.restart()];
    // Neither the boxes nor the tabs wait for the server.
    this.#notes.show(study);
    this.tabs.show(this.#layout.tab);
    const isStep = study.node !== this.#shown?.node;
    if (isStep) this.#ui.close();
    let problem = "";
    try {
      const [position] = await Promise.all([api.position(study.request, signal), study.label(signal)]);
      this.#shown = { study, node: study.node, position };
    } catch (error) {
      problem = api.message(error);
      // The place in the game goes back to what the board shows, so that the two stay in step.
      if (this.#shown?.study === study && study.tree.nodes.includes(this.#shown.node)) study.node = this.#shown.node;
      this.#notes.show(study);
    }
    const { entry, tree, node } = study;
    const review = reviews.peek(entry.id);
    const hasLabels = !problem || tree.nodes.every((it) => !it.parent || it.played !== undefined);
    this.#moves.show(tree, node, { choices: choicesOf(entry), decimals: review?.decimals ?? 2 }, [
      tree,
      entry,
      review,
      hasLabels,
    ]);
    this.source.show(entry.game);
    const { board } = this.#ui;
    board.isHurried = isStep && performance.now() - this.#steppedAt < board.duration;
    if (isStep) this.#steppedAt = performance.now();
    if (this.#shown?.node === node) this.#showPosition(study, this.#shown.position);
    board.isHurried = false;
    // The next step then needs no request. If this one fails, that step reports it.
    if (isStep && !problem && node.next) api.position({ ...study.request, moves: node.next.moves }).catch(() => {});
    if (problem) this.#status.textContent = problem;
    this.#status.classList.toggle("problem", Boolean(problem));
    const address = addressOf(study);
    if (!this.#keepsAddress) showAddress(address);
    store("analysis", Object.assign(this.#layout, { address }));
  }

  /**
   * @param {Study} study
   * @param {Position} position
   */
  #showPosition(study, position) {
    const [{ entry, node, request }, { tab, isFlipped }] = [study, this.#layout];
    const result = node === study.tree.root.end ? entry.payoffs : null;
    this.#ui.board.isFlipped = isFlipped;
    this.#ui.show(request, position, true, { names: entry.players, payoffs: result ?? position.payoffs });
    const winners = leaders(position.seats, result ?? []);
    const outcome = winners.length === 1 ? `${winners[0]} won` : "it was drawn";
    const ending = position.over ? `By the record, ${outcome}.` : `The game ended here: ${outcome}.`;
    const hasOtherResult = result && String(result) !== String(position.payoffs);
    this.#status.textContent = [position.status, hasOtherResult ? ending : position.obligation]
      .filter(Boolean)
      .join(" ");
    this.#setUp.disabled = !position.scene?.kinds.length;
    const mistake = node.branch
      ? undefined
      : choicesOf(entry).find(({ ply, judgement }) => judgement && ply === node.ply + 1);
    this.scores.show(request, position, mistake);
    if (tab === "Explorer") this.explorer.show(request, position);
    else this.explorer.stop();
    if (tab === "Review") this.#review.show(study, this.#file.games);
    if (tab === "Tags") this.#tags.show(study, position.seats);
    if (tab === "Save") this.saving.show(study, position);
    if (tab === "File") this.#listFile(entry);
  }

  /** @param {Entry} open */
  #listFile(open) {
    const games = this.#file.games.map((game) => (game.id === open.id ? open : game));
    const linkOf = (/** @type {Entry} */ { id }) => (id === open.id ? addressOf(this.#study) : link("analyse", { id }));
    this.games.show(games, this.#file.page, { current: open.id, linkOf });
  }

  #edit() {
    const position = this.#shown?.position;
    if (!position?.scene || this.#editor) return;
    this.#showing.restart();
    this.scores.stop();
    this.#ui.showLead(null);
    this.#status.textContent = "";
    this.#editor = new Editor(this.#ui, this.#study.entry.id, position, position.scene, (start) => {
      this.#stopEditing();
      return start ? follow(link("analyse", { game: position.game, position: start })) : this.#show();
    });
    this.panel.replaceWith(this.#editor.element);
    this.side.inert = true;
    scrollTo({ top: 0 });
  }

  #stopEditing() {
    this.#editor?.element.replaceWith(this.panel);
    this.#editor = undefined;
    this.#ui.editor = undefined;
    this.side.inert = false;
    this.#study.follow();
  }
}
