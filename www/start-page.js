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
  const nextMessage = () =>
    new Promise((resolve, reject) => {
      unpacker.onmessage = (event) => resolve(event.data);
      unpacker.onerror = (event) => reject(new Error(event.message));
    });
  // A worker starts only while this thread is free.
  const started = nextMessage();
  /** @type {Promise<{ wasm: ArrayBuffer, readsBlobs: boolean }>} */
  const result = started.then(nextMessage);
  await Promise.allSettled([started]);
  return { result };
}

// LZMA takes longest, so it is begun first. The page is drawn and the workers are started beside it.
const unpacking = await startUnpacking("worker-wasm");
const [workerScript, example] = await Promise.all([
  gunzip("worker-script").then(scriptUrl),
  gunzip("example"),
  gunzip("page-wasm").then((wasm) => wasm_bindgen({ module_or_path: wasm })),
]);
const compiled = unpacking.result.then(async ({ wasm, readsBlobs }) => ({ module: await WebAssembly.compile(wasm), readsBlobs }));

/** Each worker holds a copy. */
const MOST_COPIED_BYTES = 2 ** 30;

/**
 * In WebKit, the workers of a page that was opened from disk cannot read a blob, and this thread can.
 * @param {Blob[]} blobs
 */
function copies(blobs) {
  if (blobs.reduce((bytes, blob) => bytes + blob.size, 0) > MOST_COPIED_BYTES) {
    throw new Error("From a saved page, this browser reads up to 1 GiB. Use a hosted page, or `fatlens open`.");
  }
  return Promise.all(blobs.map((blob) => blob.arrayBuffer()));
}

/** What is posted to it waits for its wasm, and keeps its order. */
function startWorker() {
  const worker = new Worker(workerScript);
  /** @type {(message: unknown, transfer?: Transferable[]) => void} */
  const post = (message, transfer) => Worker.prototype.postMessage.call(worker, message, { transfer });
  let sent = compiled.then(({ module, readsBlobs }) => {
    post(module);
    return readsBlobs;
  });
  /** @type {(envelope: [unknown, Blob[]], ports?: Transferable[]) => void} */
  const postInTurn = ([message, blobs], ports = []) => {
    sent = sent.then(async (readsBlobs) => {
      const buffers = readsBlobs ? null : await copies(blobs);
      post([message, buffers ?? blobs], [...ports, ...(buffers ?? [])]);
      return readsBlobs;
    });
    sent.catch((error) => worker.dispatchEvent(new ErrorEvent("error", { message: error.message })));
  };
  return Object.assign(worker, { postMessage: postInTurn });
}

wasm_bindgen.mount(startWorker, new File([example], "libdemo.so"), blankPage);
