/**
 * Keeps the page for use offline. `scripts/assemble_site.py` puts this file at the site's root, and fills in `BUILD`.
 *
 * A new version of the site takes over when the user asks, or when the last tab of the old one has closed, so that a
 * page never has parts of both. The page keeps the packs itself, since it needs some before this worker is running.
 */

/** @type {{ version: string, page: Record<string, string>, packs: Record<string, string> }} Each file has its hash. */
const BUILD = { version: "", page: {}, packs: {} };

const ROOT = new URL(".", location.href);
const PREFIX = `plyforge ${ROOT} `;
const [PAGE, PACKS] = [`${PREFIX}page ${BUILD.version}`, `${PREFIX}packs`];

/** @typedef {{ request: Request, waitUntil(work: Promise<void>): void, respondWith(it: Promise<Response>): void }} Call */

/** @type {(name: string, listener: (event: Call) => void) => void} */
const on = /** @type {any} */ (addEventListener);

async function install() {
  const cache = await caches.open(PAGE);
  const add = async (/** @type {[string, string]} */ [path, integrity]) => {
    const address = new URL(path, ROOT);
    // The browser's own cache has most files already, unless they are an older version's.
    const response = await fetch(address, { integrity }).catch(() =>
      // Some hosts add to a page, but none to its scripts.
      fetch(address, { cache: "reload", integrity: path === "index.html" ? "" : integrity }),
    );
    if (!response.ok) throw new Error(`${path} is missing`);
    // Some hosts redirect index.html, and a page cannot be opened from a response that was redirected.
    await cache.put(address, new Response(response.body, response));
  };
  await Promise.all(Object.entries(BUILD.page).map(add));
}

/** Whatever worked offline with the old version does so with this one. */
async function renewPacks() {
  const cache = await caches.open(PACKS);
  const withoutHash = (/** @type {string} */ address) => address.slice(0, address.lastIndexOf("-"));
  const kept = (await cache.keys()).map(({ url }) => withoutHash(url));
  for (const [path, integrity] of Object.entries(BUILD.packs)) {
    const address = new URL(path, ROOT).href;
    if (kept.includes(withoutHash(address)) && !(await cache.match(address)))
      await cache.add(new Request(address, { integrity }));
  }
}

async function removeOlder() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== PAGE && name !== PACKS) await caches.delete(name);
  const [packs, current] = [await caches.open(PACKS), Object.keys(BUILD.packs).map((path) => new URL(path, ROOT).href)];
  for (const request of await packs.keys()) if (!current.includes(request.url)) await packs.delete(request);
}

on("install", (event) => event.waitUntil(install().then(renewPacks)));
on("message", () => /** @type {any} */ (self).skipWaiting());
on("activate", (event) => event.waitUntil(removeOlder().then(() => /** @type {any} */ (self).clients.claim())));
on("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  const path = address.slice(ROOT.href.length) || "index.html";
  if (!address.startsWith(ROOT.href) || !Object.hasOwn(BUILD.page, path)) return;
  event.respondWith(caches.match(new URL(path, ROOT), { cacheName: PAGE }).then((it) => it ?? fetch(event.request)));
});
