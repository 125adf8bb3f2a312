// A worker's first message is its compiled wasm, whose `main` takes over this handler.

/** @param {MessageEvent<WebAssembly.Module>} event */
self.onmessage = (event) => wasm_bindgen.initSync({ module: event.data });
