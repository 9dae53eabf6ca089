// Runs the engine as WebAssembly. The other side of these functions is web/engine/src/lib.rs.

/** @typedef {{ memory: WebAssembly.Memory, inbox(length: number): number, answer(): void }} Exports */

/** @type {Exports | null} */
let engine = null;

/** @type {(place: number, length: number) => Uint8Array} */
const bytesAt = (place, length) => new Uint8Array(/** @type {Exports} */ (engine).memory.buffer, place >>> 0, length);
/** @type {(place: number, length: number) => string} */
const read = (place, length) => new TextDecoder().decode(bytesAt(place, length));

/** @param {string} text */
function deliver(text) {
  const bytes = new TextEncoder().encode(text);
  bytesAt(/** @type {Exports} */ (engine).inbox(bytes.length), bytes.length).set(bytes);
}

/** @type {Map<string, string>} */
const models = new Map();

/** The engine waits for the file, as a worker may. @param {string} name */
function fetchModel(name) {
  if (!models.has(name)) {
    const request = new XMLHttpRequest();
    request.open("GET", `models/${name}.json`, false);
    try {
      request.send();
    } catch {
      return "";
    }
    if (request.status === 200) models.set(name, request.responseText);
  }
  return models.get(name) ?? "";
}

/** @type {Record<string, (place: number, length: number) => void>} */
const worker = {
  take_answer: (place, length) => postMessage({ reply: read(place, length) }),
  take_news: (place, length) => postMessage({ news: read(place, length) }),
  fetch_model: (place, length) => deliver(fetchModel(read(place, length))),
};

onmessage = ({ data: { module, message } }) => {
  try {
    engine ??= /** @type {Exports} */ (/** @type {unknown} */ (new WebAssembly.Instance(module, { worker }).exports));
    deliver(message);
    engine.answer();
  } catch {
    // Its memory is no longer sound, so the next message gets a fresh one.
    engine = null;
    postMessage({ reply: null });
  }
};
