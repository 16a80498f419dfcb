/** The marks that annotators put beside a move. Files may spell them as numbers, such as `$1` for `!`. */

/** The marks that judge a move, with their meanings. */
export const JUDGEMENTS = Object.entries({
  "!!": "Brilliant move",
  "!": "Good move",
  "!?": "Interesting move",
  "?!": "Dubious move",
  "?": "Mistake",
  "??": "Blunder",
});

/** The marks that assess a position, as every program reads them. */
export const ASSESSMENTS = ["$18", "$16", "$14", "$10", "$13", "$15", "$17", "$19"];

/** @type {Record<string, string>} */
const SIGNS = {
  ...{ $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!", $7: "□", $10: "=", $13: "∞" },
  ...{ $14: "+=", $15: "=+", $16: "±", $17: "∓", $18: "+−", $19: "−+", $146: "N" },
  ...{ "+-": "+−", "-+": "−+", "+/-": "±", "-/+": "∓", "⩲": "+=", "⩱": "=+", "+/=": "+=", "=/+": "=+" },
};

/** A mark as people read it. */
export const sign = (/** @type {string} */ mark) => SIGNS[mark] ?? mark;

export const isJudgement = (/** @type {string} */ mark) => /[!?]/.test(sign(mark));

export const isAssessment = (/** @type {string} */ mark) => ASSESSMENTS.some((known) => sign(known) === sign(mark));

/** The mark for a review's `mistake` or `blunder`. */
export const markOf = (/** @type {string} */ judgement) => (judgement === "blunder" ? "??" : "?");
