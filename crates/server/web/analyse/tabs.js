/** Several panels in one place, of which the chosen one is shown. */

import { button, html } from "../dom.js";

export class Tabs {
  /**
   * @param {Record<string, HTMLElement>} panels By their titles.
   * @param {(title: string) => void} choose
   */
  constructor(panels, choose) {
    this.panels = panels;
    this.tabs = Object.keys(panels).map((title) => button(title, () => choose(title), { class: "plain", role: "tab" }));
    const body = html("div.tab-body", { role: "tabpanel" }, Object.values(panels));
    this.element = html("div.card.tabbed", html("div.tabs", { role: "tablist" }, this.tabs), body);
  }

  /** @param {string} chosen */
  show(chosen) {
    Object.entries(this.panels).forEach(([title, panel], index) => {
      panel.hidden = title !== chosen;
      this.tabs[index].ariaSelected = String(title === chosen);
    });
  }
}
