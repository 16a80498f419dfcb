/** A training run: its strength and its losses against the games that it has played. */

/** @import { Run } from "../types.js" */

import { html, row, table } from "../dom.js";
import { plural } from "../words.js";
import { chart } from "./chart.js";

/** @param {Run} run */
export function runReport({ name, settings, log }) {
  const opponents = new Set(log.flatMap(({ trials = [] }) => trials.map((trial) => trial.opponent)));
  const strength = [...opponents].map((opponent) => ({
    name: `against ${opponent}`,
    points: log.flatMap(({ games, trials = [] }) =>
      trials
        .filter((it) => it.opponent === opponent)
        .map((it) => ({ x: games, y: it.score, low: it.score_low, high: it.score_high })),
    ),
  }));
  const kinds = new Set(log.flatMap((line) => Object.keys(line).filter((key) => key.endsWith("_loss"))));
  const losses = [...kinds].map((kind) => ({
    name: kind.replaceAll("_", " "),
    points: log.flatMap((line) => (typeof line[kind] === "number" ? [{ x: line.games, y: line[kind] }] : [])),
  }));
  const rows = Object.entries(settings).map(([key, value]) =>
    row([key, typeof value === "object" ? JSON.stringify(value) : String(value)]),
  );
  const length = `${plural(log.at(-1)?.games ?? 0, "game")}, ${plural(log.length, "checkpoint")}`;
  return html(
    "div.stack",
    html("div.card.heading", html("h1", name), html("span.quiet", length)),
    chart("Score, by games played", strength, (share) => `${Math.round(100 * share)}%`),
    chart("Losses, by games played", losses),
    html("div.card.scrolls", table(["Setting", "Value"], rows)),
  );
}
