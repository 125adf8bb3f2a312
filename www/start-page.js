// Unpacks what `cargo xtask dist` inlined, and starts the page's wasm.

// Taken first, while nothing has been drawn or opened.
const blank = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const blankPage = () => new Blob(["<!doctype html>\n", blank.outerHTML], { type: "text/html" });

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {BlobPart} script */
const scriptUrl = (script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/** @param {string} id An element whose text is a gzipped asset in base64. */
function gunzip(id) {
  const packed = /** @type {ReadableStream} */ (new Response(fromBase64(element(id).textContent)).body);
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} id An element whose text is an LZMA stream in base64, of an asset with the length in `data-size`. */
async function startUnpacking(id) {
  const [script, module] = await Promise.all([gunzip("unpacker-script"), gunzip("unpacker-wasm")]);
  const unpacker = new Worker(scriptUrl(script));
  unpacker.postMessage({ module, base64: element(id).textContent, size: Number(element(id).dataset.size) });
  /** @type {Promise<ArrayBuffer>} */
  const bytes = new Promise((resolve, reject) => {
    unpacker.onmessage = (event) => resolve(event.data);
    unpacker.onerror = (event) => reject(new Error(event.message));
  });
  return { bytes };
}

// LZMA takes longest, so it is begun first. The page is drawn and the workers are started beside it.
const unpacking = await startUnpacking("worker-wasm");
const [workerScript, example] = await Promise.all([
  gunzip("worker-script").then(scriptUrl),
  gunzip("example"),
  gunzip("page-wasm").then((wasm) => wasm_bindgen({ module_or_path: wasm })),
]);
const workerModule = unpacking.bytes.then((wasm) => WebAssembly.compile(wasm));

function startWorker() {
  const worker = new Worker(workerScript);
  workerModule.then(
    (module) => worker.postMessage(module),
    (error) => worker.dispatchEvent(new ErrorEvent("error", { message: String(error) })),
  );
  return worker;
}

wasm_bindgen.mount(startWorker, new File([example], "libdemo.so"), blankPage);
