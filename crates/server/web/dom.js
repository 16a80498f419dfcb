/** Making elements. Strings always become text, never markup. */

/**
 * @typedef {Node | string | number | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes
 *   A function under `onclick` listens to `click`.
 * @typedef {[(Attributes | Child | Child[])?, ...(Child | Child[])[]]} Content Any attributes, and then the children.
 */

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== null && child !== undefined && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {string[]} classes
 * @param {Content} content
 */
function build(element, classes, content) {
  const hasAttributes = content[0]?.constructor === Object;
  const attributes = /** @type {Attributes} */ (hasAttributes ? content.shift() : {});
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.classList.add(...classes);
  fill(element, .../** @type {(Child | Child[])[]} */ (content));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T | `${T}.${string}`} selector A tag with any classes, as in CSS: `p` or `p.card.quiet`.
 * @param {Content} content
 */
export function html(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(/** @type {T} */ (tag)), classes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T | `${T}.${string}`} selector
 * @param {Content} content
 */
export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", /** @type {T} */ (tag)), classes, content);
}

/** The attributes of a text box for notation, which the browser must not correct. */
export const VERBATIM = { spellcheck: "false", autocapitalize: "off" };

// Every form is handled by its script, and none is ever sent.
addEventListener("submit", (event) => event.preventDefault());

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A control under its label.
 * @param {string} label
 * @param {...Child} controls
 */
export function field(label, ...controls) {
  return html("label.field", html("span", label), ...controls);
}

/**
 * @param {(string | string[])[]} options Each is a value, or a value and its label.
 * @param {string} value
 * @param {Attributes} attributes
 */
export function select(options, value, attributes = {}) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const option = (/** @type {string[]} */ [own, label]) =>
    html("option", { value: own, selected: own === value }, label);
  return html("select", attributes, pairs.map(option));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 */
export function toggle(label, checked, changed) {
  const box = html("input", { type: "checkbox", checked, onchange: () => changed(box.checked) });
  return html("label.toggle", box, label);
}

/**
 * @param {Child[]} headings
 * @param {HTMLTableRowElement[]} rows
 * @param {Attributes} attributes
 */
export function table(headings, rows, attributes = {}) {
  const head = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", attributes, html("thead", html("tr", head)), html("tbody", rows));
}

/**
 * @param {Child[]} cells
 * @param {Attributes} attributes
 */
export function row(cells, attributes = {}) {
  const data = cells.map((cell) => html("td", cell));
  return html("tr", attributes, data);
}

/**
 * Gives a box a text, and leaves its cursor alone if it has that text already.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} box
 * @param {string} text
 */
export function setValue(box, text) {
  if (box.value !== text) box.value = text;
}

/**
 * Scrolls a list, and nothing around it, until an item is in sight.
 * @param {HTMLElement} list It has to be the item's offset parent.
 * @param {Element | null | undefined} item Without one, the list goes to its top.
 */
export function scrollWithin(list, item) {
  const middle = item instanceof HTMLElement ? item.offsetTop + item.offsetHeight / 2 : 0;
  list.scrollTop = middle - list.clientHeight / 2;
}

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Asks a question in a dialog.
 * @param {string} question
 * @param {string[]} answers
 * @returns {Promise<number | undefined>} The index of the answer, unless the user cancels.
 */
export function ask(question, answers) {
  return new Promise((resolve) => {
    // The second half of the double click that opened the dialog is no answer.
    const choose = (/** @type {string} */ value) => (/** @type {MouseEvent} */ event) =>
      event.detail <= 1 && dialog.close(value);
    const choices = answers.map((answer, index) => button(answer, choose(String(index)), { class: "primary" }));
    const buttons = html("div.buttons.end", button("Cancel", choose(""), { autofocus: true }), choices);
    const onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue ? Number(dialog.returnValue) : undefined);
    };
    const dialog = html(
      "dialog.question",
      { "aria-label": question, onclose },
      html("form", html("p", question), buttons),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** What the pointer is held down on. @type {Node | null} */
let pressed = null;
/** The redraws that wait for the pointer to be released. @type {Map<Element, (Child | Child[])[]>} */
const waiting = new Map();

function release() {
  const parts = [...waiting];
  pressed = null;
  waiting.clear();
  for (const [element, children] of parts) refill(element, ...children);
}

addEventListener("pointerdown", ({ target }) => (pressed = target instanceof Node ? target : null));
for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, () => setTimeout(release));

/**
 * Draws a part again, though not in the middle of a click on it, and gives the keyboard's focus back to the
 * control with the same `data-key`.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function refill(element, ...children) {
  if (element.contains(pressed)) {
    waiting.set(element, children);
    return;
  }
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  fill(element, ...children);
  const again = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}
