/** Talking to the server or, on the static site, to the workers that take its place. */

/** @import { PositionRequest, Position } from "./types.js" */

/** An error from the server, or the failure to reach it, in words for the user. */
export class ApiError extends Error {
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

export const hasServer = !("site" in document.documentElement.dataset);

/**
 * @param {string} route
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 */
function askServer(route, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  return fetch(`api/v1/${route}`, { ...sent, signal }).catch(unreachable);
}

const site = hasServer ? undefined : await import("./site/answers.js");
const ask = site?.answer ?? askServer;

/** Waits until no search of this game would have to wait for a download. */
export const prepare = async (/** @type {string} */ game) => site?.prepare(game);

/**
 * @param {string} route
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 */
async function send(route, body, signal) {
  const response = await ask(route, body, signal);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => undefined);
  signal?.throwIfAborted();
  throw typeof refusal?.error === "string" ? new ApiError(refusal.error, response.status) : garbled();
}

/** The error for an answer that plyforge cannot have sent, such as a proxy's page. */
const garbled = () => new ApiError("The server's answer cannot be read. Is plyforge still running?", 0);

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw garbled();
  }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function unreachable(error) {
  if (!(error instanceof TypeError)) throw error;
  throw new ApiError("The server does not answer. Is plyforge still running?", 0);
}

/**
 * @param {string} route
 * @param {object} [body] Without one, the request is a GET.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(route, body, signal) {
  const text = await (await send(route, body, signal)).text().catch(unreachable);
  signal?.throwIfAborted();
  return parse(text);
}

/** Gets a file. */
export const file = async (/** @type {string} */ route) =>
  (await send(route, undefined, undefined)).blob().catch(unreachable);

/**
 * Posts a request that is answered in JSON Lines, and yields each line as it arrives, up to the one that is `done`.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) throw garbled();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map(parse)) {
      signal.throwIfAborted();
      if (line.error) throw new ApiError(line.error, line.status);
      yield line;
      if (line.done) return;
    }
  }
}

/** @type {Map<string, Position>} */
const positions = new Map();

/**
 * @param {PositionRequest} request
 * @param {AbortSignal} [signal]
 * @param {number[]} picks
 * @returns {Promise<Position>}
 */
export async function position(request, signal, picks = []) {
  const body = { game: request.game, position: request.position, moves: request.moves, picks };
  const key = JSON.stringify(body);
  const found = await (positions.get(key) ?? call("position", body, signal));
  signal?.throwIfAborted();
  positions.set(key, found);
  if (positions.size > KEPT_POSITIONS) positions.delete(positions.keys().next().value ?? key);
  return found;
}

/**
 * The position after those of the moves that are legal. Its `problem` says what is wrong with the next one.
 * @param {PositionRequest} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Position>}
 */
export const positionWhileLegal = (request, signal) => call("position", { ...request, while_legal: true }, signal);

/** The position that a game starts in, or the one that a text gives. */
export const start = (/** @type {string} */ game, text = "") => position({ game, position: text, moves: [] });

/** Aborts a request when the next one of its kind begins. */
export class Aborter {
  #controller = new AbortController();

  /** That of the request that is under way. */
  get signal() {
    return this.#controller.signal;
  }

  /** Aborts the request that is under way, and returns the signal for the next one. */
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
 * The message of an `ApiError`. Any other error is thrown again.
 * @param {unknown} error
 */
export function message(error) {
  if (error instanceof ApiError) return error.message;
  throw error;
}
