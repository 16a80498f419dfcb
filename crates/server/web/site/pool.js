/** The workers, and the turns that requests take at them. */

/** @import { Ending, Message, Task } from "./types.js" */

/** A worker that has not stopped this many milliseconds after its request was abandoned is ended by force. */
const GRACE = 1500;
/** The most memory that the idle workers of a pool may keep. */
const IDLE_BYTES = 72 << 20;

export class WorkerPool {
  /** The latest last. @type {{ worker: Worker, module: WebAssembly.Module, bytes: number }[]} */
  #idle = [];
  /** @type {(() => void)[]} */
  #waiting = [];
  #free;

  /** @param {number} size How many requests it works on at once. */
  constructor(size) {
    this.#free = size;
  }

  /**
   * Runs a task when its turn comes.
   * @param {Omit<Task, "wanted">} task
   * @param {(status: number, json: string) => void} onLine
   * @param {AbortSignal} [signal]
   * @returns {Promise<Ending>}
   */
  async run(task, onLine, signal) {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    try {
      signal?.throwIfAborted();
      const worker = this.#take(task.module);
      const ending = await work(worker, task, onLine, signal);
      // A program that was cut short is of no more use, and only ending its worker is sure to free its memory.
      if ("bytes" in ending) this.#keep({ worker, module: task.module, bytes: ending.bytes });
      else worker.terminate();
      return ending;
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
    }
  }

  /** @param {WebAssembly.Module} module */
  #take(module) {
    const at = this.#idle.findLastIndex((idle) => idle.module === module);
    if (at >= 0) return this.#idle.splice(at, 1)[0].worker;
    // Another game has been chosen, which needs the memory.
    this.#idle.shift()?.worker.terminate();
    return new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  }

  /** @param {{ worker: Worker, module: WebAssembly.Module, bytes: number }} idle */
  #keep(idle) {
    this.#idle.push(idle);
    while (this.#idle.reduce((sum, { bytes }) => sum + bytes, 0) > IDLE_BYTES) this.#idle.shift()?.worker.terminate();
  }
}

/**
 * @param {Worker} worker
 * @param {Omit<Task, "wanted">} task
 * @param {(status: number, json: string) => void} onLine
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<Ending>}
 */
async function work(worker, task, onLine, signal) {
  const [wanted, ended] = [URL.createObjectURL(new Blob(["wanted"], { type: "text/plain" })), new AbortController()];
  const until = { signal: ended.signal };
  /** @type {Promise<Ending>} */
  const ending = new Promise((resolve) => {
    const hear = (/** @type {Message} */ message) =>
      "json" in message ? onLine(message.status, message.json) : resolve(message);
    const abandon = () => {
      URL.revokeObjectURL(wanted);
      setTimeout(resolve, GRACE, { failure: "it did not stop" });
    };
    worker.addEventListener("message", ({ data }) => hear(data), until);
    worker.addEventListener("error", () => resolve({ failure: "its worker did not start" }), until);
    signal?.addEventListener("abort", abandon, until);
  });
  worker.postMessage({ ...task, wanted });
  return ending.finally(() => {
    ended.abort();
    URL.revokeObjectURL(wanted);
  });
}
