/** A worker, which answers requests one at a time with one program. */

/** @import { Message, Task } from "./types.js" */

import { Program } from "./program.js";

/** The milliseconds between two looks at whether a request is still wanted. A look takes about four. */
const LOOK_PERIOD = 200;

/** @type {Program | undefined} */
let program;
/** Whether this browser lets a worker read the page's blobs by their addresses. */
let canLook = false;

const post = (/** @type {Message} */ message) => postMessage(message);

/** A file that the page has yet to download. */
class Missing extends Error {}

/** @param {string} address */
function exists(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/**
 * A busy worker gets no messages, and a static host cannot allow shared memory. So the page abandons a request by
 * revoking the address of a blob, which the worker can see at any time.
 * @param {string} wanted
 */
function abandonment(wanted) {
  canLook ||= exists(wanted);
  let [looked, isAbandoned] = [performance.now(), false];
  return () => {
    if (canLook && !isAbandoned && performance.now() - looked > LOOK_PERIOD)
      [isAbandoned, looked] = [!exists(wanted), performance.now()];
    return isAbandoned;
  };
}

/** @param {Task} task */
function answer({ module, request, files, packs, wanted }) {
  const read = (/** @type {Blob | string} */ content) =>
    typeof content === "string"
      ? new TextEncoder().encode(content)
      : new Uint8Array(new /** @type {any} */ (self).FileReaderSync().readAsArrayBuffer(content));
  const file = (/** @type {string} */ name) => {
    if (Object.hasOwn(request, name)) return read(request[name]);
    if (!Object.hasOwn(files, name)) return undefined;
    const [pack, start, end] = files[name];
    const blob = packs.get(pack);
    if (!blob) throw new Missing(pack);
    return read(blob.slice(start, end));
  };
  try {
    program ??= new Program(module);
    program.answer({ file, send: (status, json) => post({ status, json }), isAbandoned: abandonment(wanted) });
    post({ bytes: program.bytes });
  } catch (error) {
    post(error instanceof Missing ? { missing: error.message } : { failure: String(error) });
  }
}

addEventListener("message", ({ data }) => answer(data));
