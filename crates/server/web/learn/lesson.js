/** What the two kinds of lesson share: a search is a list of steps, and each step has a picture and a sentence. */

/**
 * A node as it looks at some step.
 * @typedef {object} Drawn
 * @property {string} move
 * @property {string} odds Those of its move, if that is chance's.
 * @property {string} kind
 * @property {string[]} room The texts that it has to have room for, so that the tree keeps its shape from step to step.
 * @property {string} state `waiting`, `open`, `done` or `cut`.
 * @property {string} value Written inside it.
 * @property {string[]} notes Written under it.
 * @property {boolean} isBest Whether its value is the one that its parent took.
 * @property {boolean} isCurrent
 * @property {boolean} isOnPath Whether it is the current node or above it.
 * @property {boolean} isFolded Whether it has children that are not drawn.
 * @property {number} step The step that a click on it goes to.
 * @property {Drawn[]} children
 */

/**
 * @typedef {object} Step
 * @property {Drawn} root
 * @property {string[]} moves Those that lead to the current node.
 * @property {number} phase An index into the lesson's `phases`.
 * @property {string} text
 */

/**
 * @typedef {object} Lesson
 * @property {number} length
 * @property {string[]} phases
 * @property {boolean} isWhole Whether the whole tree is small enough to draw, or only the children along one path.
 * @property {string} summary
 * @property {(step: number) => Step} at
 */

/** A tree with more leaves than this is not drawn whole, unless the user has typed it and so knows its shape. */
const [MOST_LEAVES, MOST_TYPED_LEAVES] = [12, 64];

/** @type {(trace: { children: any[] }, isTyped: boolean) => boolean} */
export const fitsWhole = (trace, isTyped) => leaves(trace) <= (isTyped ? MOST_TYPED_LEAVES : MOST_LEAVES);

/**
 * @param {{ children: any[] }} node
 * @returns {number}
 */
function leaves({ children }) {
  return children.reduce((sum, child) => sum + leaves(child), 0) || 1;
}
