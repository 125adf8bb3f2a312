/** What the start-up scripts use of wasm-bindgen's output, which the build puts before them. */
declare const wasm_bindgen: {
  (options: { module_or_path: Promise<ArrayBuffer> }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  mount(workerModule: WebAssembly.Module, workerScriptUrl: string, example: File): void;
};
