/** The plainest of static hosts: it has files, and no headers of ours. */

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

export const SITE = process.env.PLYFORGE_SITE ?? resolve(import.meta.dirname, "../../../target/site");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves the site at a path. `sent` gets the path and the bytes of each file that it has given, after any `edit`. */
export async function host(root = "/", edit = (path, bytes) => bytes) {
  const sent = [];
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, "http://127.0.0.1");
    const path = pathname.slice(root.length) || "index.html";
    const bytes = pathname.startsWith(root) && edit(path, await readFile(join(SITE, path)).catch(() => false));
    if (!bytes) return response.writeHead(404).end();
    sent.push({ path, bytes });
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${root}`, sent, stop };
}

/** Makes a request as the page in this tab would. */
export const ask = (page, route, body) =>
  page.evaluate(async ([route, body]) => (await import("./api.js")).call(route, body), [route, body]);
