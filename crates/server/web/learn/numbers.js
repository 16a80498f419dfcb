/** How a lesson writes values, ranges and odds. */

/** @import { TraceScore } from "../types.js" */

/** The dice of our games have no more outcomes. */
const MOST_OUTCOMES = 36;

export class Numbers {
  /** @param {number | undefined} decimals Without any, numbers are shown as they were typed. */
  constructor(decimals) {
    this.decimals = decimals;
  }

  /** @param {TraceScore | undefined} score */
  short(score) {
    const round = (/** @type {number} */ number) =>
      this.decimals === undefined
        ? number.toPrecision(12)
        : number.toFixed(Math.abs(number) >= 100 ? 0 : this.decimals);
    const text = typeof score === "number" ? String(Number(round(score))) : (score ?? "");
    return text
      .replace(/\+?inf/, "∞")
      .replace("-", "−")
      .replace(/^(win|loss).*/, "$1");
  }

  /** @param {TraceScore | undefined} score */
  long(score) {
    return /^(win|loss)/.test(String(score)) ? `a ${score}` : this.short(score);
  }

  /** @param {TraceScore[]} ends */
  interval(ends) {
    return `[${ends.map((end) => this.short(end)).join(", ")}]`;
  }

  /** What is known of a value, as briefly as it can be put. */
  bounds(/** @type {TraceScore[]} */ [low, high]) {
    if (low === high) return this.short(low);
    if (high === "+inf") return low === "-inf" ? "" : `≥${this.short(low)}`;
    return low === "-inf" ? `≤${this.short(high)}` : this.interval([low, high]);
  }

  /** The same in words. */
  words(/** @type {TraceScore[]} */ [low, high]) {
    if (low === high) return this.long(low);
    if (high === "+inf") return `at least ${this.long(low)}`;
    return low === "-inf" ? `at most ${this.long(high)}` : `between ${this.long(low)} and ${this.long(high)}`;
  }

  /** A die's odds are a fraction. */
  odds(/** @type {number | undefined} */ probability) {
    if (probability === undefined) return "";
    for (let whole = 2; this.decimals !== undefined && whole <= MOST_OUTCOMES; whole += 1) {
      const part = probability * whole;
      if (Math.abs(part - Math.round(part)) < 1e-9) return `${Math.round(part)}/${whole}`;
    }
    return this.short(probability);
  }
}
