/** One search, a step at a time: its controls, its sentence, its board and its tree. */

/** @import { Run, Subject } from "./searches.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { button, fill, html } from "../dom.js";
import { stepper } from "../parts/moves.js";
import { count } from "../words.js";
import { Tree } from "./tree.js";

export class Pane {
  /** @type {{ run: Run, subject: Subject } | undefined} */
  #shown;
  step = 0;
  #timer = 0;
  #drawing = new api.Aborter();

  #tree = new Tree((step) => this.go(step));
  #board = new Board();
  #steps = stepper((offset) => this.go(this.step + offset));
  #slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  #play = button("Play", () => this.animate(!this.#timer), { class: "primary", title: "Space" });
  #title = html("h2");
  #counter = html("output.quiet");
  #phases = html("ol.phases");
  #story = html("p.story", { role: "status" });
  #summary = html("p.quiet.summary");
  #notice = html("div.buttons");
  #inset = html("div.inset", { inert: true }, this.#board.element);
  #body = html(
    "div.stack.tight",
    this.#summary,
    html("div.buttons", this.#play, this.#steps.element, this.#slider, this.#counter),
    html("div.narration", html("div.stack.tight", this.#phases, this.#story), this.#inset),
    this.#tree.element,
  );
  element = html("div.card.pane", this.#title, this.#notice, this.#body);

  /** @type {Record<string, () => void>} */
  keys = { ...this.#steps.keys, " ": () => this.animate(!this.#timer) };

  /** @param {() => void} stepped */
  constructor(stepped) {
    this.stepped = stepped;
    this.#slider.addEventListener("input", () => this.go(this.#slider.valueAsNumber));
  }

  /**
   * Shows something in place of a search.
   * @param {string} title
   * @param {...(HTMLElement | false)} notice
   */
  explain(title, ...notice) {
    this.animate(false);
    [this.#shown, this.#title.textContent, this.#body.hidden] = [undefined, title, true];
    fill(this.#notice, notice);
  }

  /**
   * @param {Run} run
   * @param {Subject} subject
   * @param {number} step
   */
  show(run, subject, step) {
    this.explain(run.title);
    [this.#shown, this.#summary.textContent, this.#body.hidden] = [{ run, subject }, run.summary, false];
    this.#slider.max = String(run.lesson.length - 1);
    return this.go(step);
  }

  /** @param {number} wanted */
  async go(wanted) {
    if (!this.#shown) return;
    const [{ lesson }, { request, position }] = [this.#shown.run, this.#shown.subject];
    const step = (this.step = Math.min(Math.max(0, wanted), lesson.length - 1));
    const { root, moves, phase, text } = lesson.at(step);
    if (step === lesson.length - 1) this.animate(false);
    this.#slider.value = String(step);
    this.#counter.textContent = `${count(step + 1)} of ${count(lesson.length)}`;
    this.#story.textContent = text;
    fill(
      this.#phases,
      lesson.phases.map((name, index) => html("li", { "aria-current": index === phase && "step" }, name)),
    );
    this.#inset.hidden = !position.scene;
    this.#tree.show(root, lesson.isWhole);
    this.stepped();
    if (!position.scene) return;
    const current = { ...request, moves: [...request.moves, ...moves] };
    const { scene, last } = await api.position(current, this.#drawing.restart()).catch((error) => {
      // No board is better than that of another node.
      this.#inset.hidden ||= error instanceof api.ApiError;
      throw error;
    });
    if (scene) this.#board.show(scene, { last: moves.length > 0 ? last : [], isStill: true });
  }

  /** @param {boolean} plays */
  animate(plays) {
    clearInterval(this.#timer);
    if (plays && this.step + 1 === this.#shown?.run.lesson.length) this.go(0);
    this.#timer = plays ? setInterval(() => this.go(this.step + 1), 900) : 0;
    this.#play.textContent = plays ? "Pause" : "Play";
  }
}
