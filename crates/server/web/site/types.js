/** What the parts of the static site pass to each other. */

/**
 * `site.json`, which `scripts/assemble_site.py` writes.
 * @typedef {object} Manifest
 * @property {import("../types.js").Catalogue} catalogue
 * @property {Record<string, [pack: string, start: number, end: number]>} files The programs, weights and tables.
 * @property {Record<string, Pack>} packs What is downloaded, by its path: one or more files, compressed together.
 */

/** @typedef {{ bytes: number, integrity: string, game: string, rules: string | null }} Pack */

/**
 * A request, as a worker gets it.
 * @typedef {object} Task
 * @property {WebAssembly.Module} module
 * @property {Record<string, string | Blob>} request Its `route`, `query` and `body`.
 * @property {Manifest["files"]} files
 * @property {Map<string, Blob>} packs Those that have been downloaded.
 * @property {string} wanted The address of a blob that lasts for as long as the answer is wanted.
 */

/**
 * How a task ends: with the size of the program's memory, with a pack that it needs, or with a failure.
 * @typedef {{ bytes: number } | { missing: string } | { failure: string }} Ending
 * @typedef {{ status: number, json: string } | Ending} Message
 */

export {};
