/** Answering the page's requests without a server, as `fetch` would with one. */

import { load, manifest, packsOf, unpacked } from "./downloads.js";
import { keepGame } from "./offline.js";
import { WorkerPool } from "./pool.js";

/** A board never waits for a search. A review may go on in the background while a player and a hint both think. */
const [quickPool, searchPool] = [new WorkerPool(1), new WorkerPool(3)];
const QUICK = ["position", "arrange", "book", "export", "study/labels", "study/paste"];
/** These may meet any game. */
const OF_ANY_GAME = ["import", "study/read", "study/paste", "study/write"];
/** The rest of a game's files are downloaded after its first search, or after this many milliseconds. */
const KEEP_DELAY = 20_000;
/** A phone has the memory to read a file of this size. */
const FILE_BYTES = 8 << 20;

const UNREACHABLE =
  "This needs a file that has not been downloaded yet, and the site does not give it. Go online, or update plyforge at the foot of the page.";
const TOO_OLD = "This browser is too old to run plyforge, which needs Safari 16.4, Chrome 111, Firefox 121 or later.";

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

const loadPack = (/** @type {string} */ pack) => load(pack).catch(() => Promise.reject(new Error(UNREACHABLE)));

/** Loads all that a game's searches may need. What cannot be had is reported if it is needed. */
export const prepare = (/** @type {string} */ spec) => Promise.allSettled(packsOf(spec).map(load));

/** @param {string} program */
function compiled(program) {
  const compile = async () => {
    if (!("DecompressionStream" in self)) throw new Error(TOO_OLD);
    const bytes = await (await loadPack(manifest.files[program][0])).arrayBuffer();
    return WebAssembly.compile(bytes).catch((error) => {
      throw new Error(`${TOO_OLD} ${error.message}`);
    });
  };
  const module = modules.get(program) ?? compile();
  modules.set(program, module);
  module.catch(() => modules.delete(program));
  return module;
}

/**
 * @param {string} address
 * @param {object | undefined} body
 * @param {(status: number, json: string) => void} onLine
 * @param {AbortSignal | undefined} signal
 */
async function run(address, body, onLine, signal) {
  const [route, query = ""] = address.split("?");
  const spec = body && "game" in body ? String(body.game) : "";
  const own = `${spec.split(":")[0]}.wasm`;
  const hasOwn = Object.hasOwn(manifest.files, own);
  const module = await compiled(hasOwn && !OF_ANY_GAME.includes(route) ? own : "all.wasm");
  const request = { route, query, body: body instanceof Blob ? body : JSON.stringify(body ?? {}) };
  const pool = QUICK.includes(route) ? quickPool : searchPool;
  for (;;) {
    const ending = await pool.run({ module, request, files: manifest.files, packs: unpacked }, onLine, signal);
    if ("failure" in ending) throw new Error(`plyforge failed, perhaps for lack of memory: ${ending.failure}`);
    if ("bytes" in ending) break;
    await loadPack(ending.missing);
  }
  if (hasOwn) setTimeout(keepGame, ["move", "analyse", "review", "lesson"].includes(route) ? 0 : KEEP_DELAY, spec);
}

/**
 * @param {string} route With any query.
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<Response>}
 */
export function answer(route, body, signal) {
  if (route === "catalogue") {
    const limits = { ...manifest.catalogue.limits, games_bytes: FILE_BYTES };
    return Promise.resolve(new Response(JSON.stringify({ ...manifest.catalogue, limits })));
  }
  return new Promise((resolve, reject) => {
    const ended = new AbortController();
    /** @type {ReadableStreamDefaultController<Uint8Array>} */
    let lines;
    const stream = new ReadableStream({ start: (it) => void (lines = it), cancel: () => ended.abort() });
    let hasBegun = false;
    /** @type {(status: number, json: string) => void} */
    const onLine = (status, json) => {
      if (ended.signal.aborted) return;
      lines.enqueue(new TextEncoder().encode(`${json}\n`));
      if (!hasBegun) resolve(new Response(stream, { status: status || 200 }));
      hasBegun = true;
      if (status === 0) return;
      lines.close();
      ended.abort();
    };
    const abort = () => {
      reject(signal?.reason);
      lines.error(signal?.reason);
      ended.abort();
    };
    if (signal?.aborted) return abort();
    signal?.addEventListener("abort", abort, { signal: ended.signal });
    run(route, body, onLine, signal).catch((error) =>
      onLine(503, JSON.stringify({ error: error.message, status: 503 })),
    );
  });
}
