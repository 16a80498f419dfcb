/** The site's programs, weights and tables, which are downloaded when they are needed and then kept by the browser. */

/** @import { Manifest, Pack } from "./types.js" */

export const ROOT = new URL("..", import.meta.url);

/** @type {Manifest} */
export const manifest = await (await fetch(new URL("site.json", ROOT))).json();

/** The packs that are ready for use. @type {Map<string, Blob>} */
export const unpacked = new Map();

/** A page that is not served securely has no cache, and works only online. The service worker prunes it. */
const cache = await self.caches?.open(`plyforge ${ROOT} packs`).catch(() => undefined);

export const canKeep = cache !== undefined;

/**
 * Has those who ask for the same pack at the same time share the work.
 * @param {(pack: string) => Promise<Blob>} work
 * @returns {(pack: string) => Promise<Blob>}
 */
function shared(work) {
  /** @type {Map<string, Promise<Blob>>} */
  const underWay = new Map();
  return (pack) => {
    const started = underWay.get(pack) ?? work(pack).finally(() => underWay.delete(pack));
    underWay.set(pack, started);
    return started;
  };
}

export const isKept = async (/** @type {string} */ pack) => (await cache?.match(new URL(pack, ROOT))) !== undefined;

/** The packs of a game under the rules that a spec gives. `all` has the program that reads and writes files. */
export function packsOf(/** @type {string} */ spec) {
  const name = spec.split(":")[0];
  const options = manifest.catalogue.games.find((about) => about.name === name)?.options;
  const rules = /rules=(\w+)/.exec(spec)?.[1] ?? options?.find((option) => option.name === "rules")?.values[0];
  const fits = (/** @type {Pack} */ pack) => pack.game === name && [rules, null].includes(pack.rules);
  return Object.keys(manifest.packs).filter((path) => fits(manifest.packs[path]));
}

/** Gives a pack, still compressed. */
const download = shared(async (pack) => {
  const address = new URL(pack, ROOT);
  const kept = await cache?.match(address);
  // The hash rejects a host's page of apology, and a download that was cut short.
  const compressed = await (kept ?? (await fetch(address, { integrity: manifest.packs[pack].integrity }))).blob();
  if (!kept) await cache?.put(address, new Response(compressed)).catch(() => {});
  return compressed;
});

const unzip = (/** @type {Blob} */ compressed) =>
  new Response(compressed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();

/** Makes a pack ready for use. */
export const load = shared(async (pack) => {
  const blob = unpacked.get(pack) ?? (await unzip(await download(pack)));
  unpacked.set(pack, blob);
  return blob;
});

/** Has the browser keep a pack, for use offline. */
export async function keep(/** @type {string} */ pack) {
  if (!(await isKept(pack))) await download(pack);
}
