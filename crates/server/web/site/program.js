/** Running one of the WebAssembly programs. `crates/wasm` and `core/src/browser.rs` are the other side. */

/**
 * What a program may ask for while it answers one request.
 * @typedef {object} Surroundings
 * @property {(name: string) => Uint8Array | undefined} file If it throws, the program cannot be used again.
 * @property {(status: number, json: string) => void} send
 * @property {() => boolean} isAbandoned
 */

export class Program {
  /** @type {{ memory: WebAssembly.Memory, answer: () => void }} */
  #exports;
  /** @type {Surroundings} */
  #surroundings = { file: () => undefined, send() {}, isAbandoned: () => false };
  #deadline = Infinity;
  /** The file whose size the program has just asked for. @type {Uint8Array | undefined} */
  #file;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    // An address above 2 GB arrives as a negative number.
    const bytes = (/** @type {number} */ at, /** @type {number} */ length) =>
      new Uint8Array(this.#exports.memory.buffer, at >>> 0, length);
    const text = (/** @type {number} */ at, /** @type {number} */ length) =>
      new TextDecoder().decode(bytes(at, length));
    /** @type {Record<string, (...numbers: number[]) => number | boolean | void>} */
    const plyforge = {
      milliseconds: () => performance.now(),
      random: Math.random,
      file_size: (name, length) => (this.#file = this.#surroundings.file(text(name, length)))?.length ?? -1,
      read_file: (into) => {
        bytes(into, this.#file?.length ?? 0).set(this.#file ?? []);
        this.#file = undefined;
      },
      send_json: (status, json, length) => this.#surroundings.send(status, text(json, length)),
      allow_seconds: (seconds) => void (this.#deadline = performance.now() + 1000 * seconds),
      should_stop: () => performance.now() >= this.#deadline || this.#surroundings.isAbandoned(),
    };
    this.#exports = /** @type {any} */ (new WebAssembly.Instance(module, { plyforge }).exports);
  }

  /** The size of its memory, which never shrinks. */
  get bytes() {
    return this.#exports.memory.buffer.byteLength;
  }

  /** @param {Surroundings} surroundings */
  answer(surroundings) {
    [this.#surroundings, this.#deadline] = [surroundings, Infinity];
    this.#exports.answer();
  }
}
