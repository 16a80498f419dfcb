/** Messages that belong to no view. */

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

let fading = 0;

/** Shows a message for a few seconds. */
export function tell(/** @type {string} */ text) {
  const line = find("#trouble");
  [line.textContent, line.hidden] = [text, false];
  clearTimeout(fading);
  fading = setTimeout(() => (line.hidden = true), 8000);
}

/**
 * Says, for as long as the tab is open, that the browser did not store something.
 * @param {unknown} error
 */
export function warnOfStorage(error) {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "The browser's storage is full" : "The browser does not let this page store anything";
  const cure = isFull ? "then delete some" : "or allow this site to store data";
  const line = find("#storage");
  line.textContent = `${cause}, so your latest games and changes last only until this tab closes. Export them from My games, ${cure}.`;
  line.hidden = false;
}
