// A worker waits for its compiled wasm, whose `main` takes over this handler, and gets what came earlier.

/** @type {MessageEvent[]} */
const early = [];

self.onmessage = (event) => {
  if (!(event.data instanceof WebAssembly.Module)) return early.push(event);
  wasm_bindgen.initSync({ module: event.data });
  return early.splice(0).forEach((message) => self.onmessage?.(message));
};
