// Unpacks what `cargo xtask dist` inlined, and starts the page's wasm.

// Taken first, while nothing has been drawn or opened.
const blankPage = new Blob(["<!doctype html>\n", document.documentElement.outerHTML], { type: "text/html" });

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {BlobPart} script */
const scriptUrl = (script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/** @param {string} id An element whose text is a gzipped asset in base64. */
function gunzip(id) {
  const packed = new Blob([fromBase64(element(id).textContent)]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {HTMLElement} assets Its text is one LZMA stream in base64, of assets with the lengths in `data-sizes`. */
async function unpack(assets) {
  const sizes = (assets.dataset.sizes ?? "").split(" ").map(Number);
  const [script, module] = await Promise.all([gunzip("unpacker-script"), gunzip("unpacker-wasm")]);
  const unpacker = new Worker(scriptUrl(script));
  unpacker.postMessage({ module, base64: assets.textContent, size: sizes.reduce((a, b) => a + b) });
  /** @type {ArrayBuffer} */
  const all = await new Promise((resolve, reject) => {
    unpacker.onmessage = (event) => resolve(event.data);
    unpacker.onerror = (event) => reject(new Error(event.message));
  });
  let end = 0;
  return sizes.map((size) => new Uint8Array(all, (end += size) - size, size));
}

const [pageWasm, workerWasm, workerScript, example] = await unpack(element("assets"));
const [workerModule] = await Promise.all([WebAssembly.compile(workerWasm), wasm_bindgen({ module_or_path: pageWasm })]);
wasm_bindgen.mount(workerModule, scriptUrl(workerScript), new File([example], "libdemo.so"), blankPage);
