// Decodes the workers' wasm away from the UI thread, finds out whether a worker may read blobs, and ends.

self.postMessage("started");

/** @param {MessageEvent<{ module: ArrayBuffer, base64: string, size: number }>} event */
self.onmessage = async ({ data: { module, base64, size } }) => {
  const probe = new Blob(["?"]).arrayBuffer().then(Boolean, () => false);
  wasm_bindgen.initSync({ module });
  const { buffer } = wasm_bindgen.unpack(fromBase64(base64), size);
  self.postMessage({ wasm: buffer, readsBlobs: await probe }, { transfer: [buffer] });
  self.close();
};
