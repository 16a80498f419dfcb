/** Things that the browser's database keeps. A tab holds what it has read of them, and all tabs follow one another. */

import { warnOfStorage } from "../trouble.js";

const NAMES = /** @type {const} */ (["games", "reviews", "practice"]);
/** More changes than this are written a batch at a time, so that the page is drawn meanwhile. */
const BATCH = 500;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("plyforge", 1);
  request.onupgradeneeded = () => NAMES.forEach((name) => request.result.createObjectStore(name, { keyPath: "id" }));
  return settled(request);
}

/** @type {IDBDatabase | undefined} */
let database;
/** Without a database, the tables last as long as the tab. */
const opening = openDatabase().then((opened) => void (database = opened), warnOfStorage);

/**
 * Items are never changed in place: a changed one is put in its place.
 * @template {{ id: string }} T
 */
export class Table {
  /** What is known of each id. One that has been removed has nothing. @type {Map<string, T | undefined>} */
  #items = new Map();
  /** The ids whose changes the database does not have yet. @type {Set<string>} */
  #unwritten = new Set();
  /** @type {Promise<void> | undefined} */
  #reading;
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {(typeof NAMES)[number]} name */
  constructor(name) {
    this.name = name;
    this.channel = new BroadcastChannel(`plyforge.${name}`);
    this.channel.onmessage = ({ data }) => this.#take(data);
    addEventListener("beforeunload", (event) => this.#unwritten.size > 0 && event.preventDefault());
  }

  /** Calls back after each change, in this tab or another. */
  watch(/** @type {() => void} */ listener) {
    this.#listeners.add(listener);
  }

  /** An item that has been read already. */
  peek(/** @type {string} */ id) {
    return this.#items.get(id);
  }

  /** @param {string} id */
  async get(id) {
    if (!this.#items.has(id)) await this.#read(id);
    return this.peek(id);
  }

  async all() {
    await (this.#reading ??= this.#read(undefined));
    return /** @type {T[]} */ ([...this.#items.values()].filter(Boolean));
  }

  /** @param {T[]} items */
  put(items) {
    this.#change(items.map((item) => [item.id, item]));
  }

  /** @param {string[]} ids */
  remove(ids) {
    this.#change(ids.map((id) => [id, undefined]));
  }

  /** Reads one item, or else all. What the tab knows already is newer. */
  async #read(/** @type {string | undefined} */ id) {
    await opening;
    try {
      const stored = database ? await settled(database.transaction(this.name).objectStore(this.name).getAll(id)) : [];
      for (const item of stored) if (!this.#items.has(item.id)) this.#items.set(item.id, item);
    } catch (error) {
      warnOfStorage(error);
    }
  }

  /** @param {[string, T | undefined][]} changes */
  #take(changes) {
    for (const [id, item] of changes) this.#items.set(id, item);
    for (const listener of this.#listeners) listener();
  }

  /** @param {[string, T | undefined][]} changes */
  #change(changes) {
    for (const [id] of changes) this.#unwritten.add(id);
    this.#take(changes);
    const publish = () => {
      this.channel.postMessage(changes.map(([id]) => [id, this.peek(id)]));
      this.#write();
    };
    if (changes.length > BATCH) setTimeout(() => opening.then(publish), 200);
    else if (database) publish();
    else opening.then(publish);
  }

  /** What cannot be written is tried again with the next change. */
  #write() {
    if (!database) return;
    // Removals go first, since they make room.
    const waiting = [...this.#unwritten];
    const removed = waiting.filter((id) => !this.peek(id));
    const ids = removed.length > 0 ? removed : waiting.slice(-BATCH);
    if (ids.length === 0) return;
    const fail = (/** @type {unknown} */ error) => {
      for (const id of ids) this.#unwritten.add(id);
      warnOfStorage(error);
    };
    try {
      const transaction = database.transaction(this.name, "readwrite");
      const store = transaction.objectStore(this.name);
      for (const id of ids) {
        if (this.peek(id)) store.put(this.peek(id));
        else store.delete(id);
        this.#unwritten.delete(id);
      }
      transaction.oncomplete = () => this.#write();
      transaction.onabort = () => fail(transaction.error);
      // Once it is committed, a reload no longer undoes it.
      transaction.commit();
    } catch (error) {
      fail(error);
    }
  }
}
