/** The controls that edit the current move: its marks, its comments, and its place in the tree. */

/** @import { Study } from "./study.js" */

import { button, html, select, setValue } from "../dom.js";
import { ASSESSMENTS, JUDGEMENTS, isAssessment, isJudgement, sign } from "../study/marks.js";

/** The comments that a move can have. The last two are shown only where a file has them. */
const BOXES = /** @type {const} */ ([
  ["comments", "Comment"],
  ["before", "Comment before this variation"],
  ["after", "Comment after this variation"],
]);

export class Notes {
  /** @param {(change: (study: Study) => void) => void} edit */
  constructor(edit) {
    /** Puts a mark in place of any of its kind. @type {(isAlike: (mark: string) => boolean, mark: string) => void} */
    const setMark = (isAlike, mark) =>
      edit((study) => {
        const marks = study.node.notes.marks ?? [];
        const isNew = mark && !marks.some((old) => sign(old) === sign(mark));
        const changed = [...marks.filter((old) => !isAlike(old)), ...(isNew ? [mark] : [])];
        study.annotate("marks", [...changed.filter(isJudgement), ...changed.filter((it) => !isJudgement(it))]);
      });
    this.judgements = JUDGEMENTS.map(([mark, meaning]) =>
      button(mark, () => setMark(isJudgement, mark), { "aria-label": meaning, title: meaning }),
    );
    const options = [["", "…"], ...ASSESSMENTS.map((mark) => [mark, sign(mark)])];
    const onchange = () => setMark(isAssessment, this.assessment.value);
    /** @type {HTMLSelectElement} */
    this.assessment = select(options, "", { "aria-label": "Who stands better", title: "Who stands better", onchange });
    this.boxes = BOXES.map(([kind, label]) => {
      const oninput = () => edit((study) => study.annotate(kind, box.value ? [box.value] : []));
      const box = html("textarea", {
        rows: kind === "comments" ? 2 : 1,
        placeholder: label,
        "aria-label": label,
        oninput,
      });
      return box;
    });
    // A double click acts once: its second half would reach the next move.
    /** @type {(label: string, title: string, change: (study: Study) => void) => HTMLButtonElement} */
    const action = (label, title, change) => button(label, (event) => event.detail <= 1 && edit(change), { title });
    this.actions = {
      promote: action("Promote", "Move this variation up one level", (study) => study.promote()),
      main: action("Main line", "Make this line the main line", (study) => study.makeMainLine()),
      remove: action("Delete", "Delete this move and all after it", (study) => study.remove()),
      undo: button("Undo", () => edit((study) => study.undo()), { title: "U" }),
      redo: button("Redo", () => edit((study) => study.redo()), { title: "R" }),
    };
    const marks = html("div.tools", this.judgements, this.assessment);
    this.element = html("div.stack.tight", marks, this.boxes, html("div.tools", Object.values(this.actions)));
  }

  /** @param {Study} study */
  show({ node, canUndo, canRedo }) {
    const [{ promote, main, remove, undo, redo }, marks] = [this.actions, (node.notes.marks ?? []).map(sign)];
    this.judgements.forEach((mark, index) => {
      mark.ariaPressed = String(marks.includes(JUDGEMENTS[index][0]));
      mark.disabled = !node.parent;
    });
    setValue(this.assessment, ASSESSMENTS.find((mark) => marks.includes(sign(mark))) ?? "");
    this.assessment.disabled = remove.disabled = !node.parent;
    promote.disabled = main.disabled = !node.branch;
    [undo.disabled, redo.disabled] = [!canUndo, !canRedo];
    BOXES.forEach(([kind], index) => {
      const box = this.boxes[index];
      setValue(box, (node.notes[kind] ?? []).join("\n"));
      box.hidden = kind !== "comments" && !node.notes[kind] && box !== document.activeElement;
    });
  }
}
