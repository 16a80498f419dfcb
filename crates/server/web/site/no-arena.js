/** What the static site has in place of Arena. */

import { html } from "../dom.js";

export default class NoArena {
  /** @type {Record<string, () => void>} */
  keys = {};
  element = html(
    "section",
    html(
      "p.card",
      "Arena plays tournaments between programs, your own bots among them, so it needs plyforge on your computer. ",
      "Install it, and run ",
      html("code", "plyforge serve"),
      ".",
    ),
  );

  async enter() {}

  leave() {}
}
