/** Talking to the server. */

/** @import { Place, Position } from "./types.js" */

/** The server's refusal or its absence, in words for the user. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status It is 0 if the server did not answer.
   */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

const KEPT_POSITIONS = 200;

/**
 * @param {string} route
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 */
async function send(route, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/v1/${route}`, { ...sent, signal }).catch(lost);
  if (!response.ok) throw new Refusal((await response.json()).error, response.status);
  return response;
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function lost(error) {
  if (!(error instanceof TypeError)) throw error;
  throw new Refusal("The server does not answer. Is plyforge still running?", 0);
}

/**
 * @param {string} route
 * @param {object} [body] Without one, the request is a GET.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(route, body, signal) {
  const answer = await (await send(route, body, signal)).json().catch(lost);
  signal?.throwIfAborted();
  return answer;
}

/**
 * The lines of an answer, as they come.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* follow(route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      signal.throwIfAborted();
      if (line.error) throw new Refusal(line.error);
      yield line;
    }
  }
}

/** @type {Map<string, Position>} */
const positions = new Map();

/**
 * @param {Place} place
 * @param {AbortSignal} [signal]
 * @param {number[]} picks
 * @returns {Promise<Position>}
 */
export async function position(place, signal, picks = []) {
  const body = { game: place.game, position: place.position, moves: place.moves, picks };
  const key = JSON.stringify(body);
  const found = await (positions.get(key) ?? ask("position", body, signal));
  signal?.throwIfAborted();
  positions.set(key, found);
  if (positions.size > KEPT_POSITIONS) positions.delete(positions.keys().next().value ?? key);
  return found;
}

/** Work of which only the latest matters. */
export class Latest {
  #controller = new AbortController();

  /** Stops what is under way, and gives the signal for what comes next. */
  restart() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function wait(milliseconds, signal) {
  if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * The message of a refusal. Any other error goes on its way.
 * @param {unknown} error
 */
export function reason(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}
