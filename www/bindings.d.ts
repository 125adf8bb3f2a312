/** What the start-up scripts use of wasm-bindgen's output, which the build puts before them. */
declare const wasm_bindgen: {
  (options: { module_or_path: BufferSource }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module | BufferSource }): unknown;
  mount(startWorker: () => Worker, example: File, blankPage: () => Blob): void;
  unpack(packed: Uint8Array, size: number): Uint8Array<ArrayBuffer>;
};

/** From `base64.js`, which the build puts before them too. */
declare var fromBase64: (base64: string) => Uint8Array<ArrayBuffer>;

interface Uint8ArrayConstructor {
  /** Only in browsers from 2025 on. */
  fromBase64?(base64: string): Uint8Array<ArrayBuffer>;
}
