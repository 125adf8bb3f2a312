// Decodes the front of the workers' wasm away from the UI thread, and ends.

/** @param {MessageEvent<{ module: ArrayBuffer, base64: string, size: number }>} event */
self.onmessage = ({ data: { module, base64, size } }) => {
  wasm_bindgen.initSync({ module });
  const { buffer } = wasm_bindgen.unpack(fromBase64(base64), size);
  self.postMessage(buffer, { transfer: [buffer] });
  self.close();
};
