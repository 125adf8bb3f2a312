// Unpacks what `cargo xtask dist` inlined, and starts the page's wasm.

/**
 * @param {string} id An element whose text is a gzipped asset in base64.
 * @returns {Promise<ArrayBuffer>}
 */
function unpack(id) {
  const packed = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const [workerModule, workerScript, example] = await Promise.all([
  unpack("worker-wasm").then((bytes) => WebAssembly.compile(bytes)),
  unpack("worker-script"),
  unpack("example"),
  wasm_bindgen({ module_or_path: unpack("page-wasm") }),
]);
wasm_bindgen.mount(
  workerModule,
  URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" })),
  new File([example], "libdemo.so"),
);
