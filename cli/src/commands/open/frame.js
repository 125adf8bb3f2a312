// Fetches the file and chooses it in the page, which is framed unchanged and so still may connect nowhere.

const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const note = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @param {string} name */
async function fetchFile(name) {
  const response = await fetch("file");
  if (!response.ok || !response.body) throw new Error(await response.text());
  const total = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, next) {
      received += chunk.length;
      note.textContent = `Fetching ${name}: ${Math.floor((100 * received) / total)}%`;
      next.enqueue(chunk);
    },
  });
  return new File([await new Response(response.body.pipeThrough(counter)).blob()], name);
}

/** @returns {Promise<HTMLInputElement>} */
async function picker() {
  const input = /** @type {HTMLInputElement | null} */ (frame.contentDocument?.querySelector("input[type=file]"));
  return input ?? new Promise((resolve) => setTimeout(() => resolve(picker()), 20));
}

try {
  const name = await (await fetch("name")).text();
  const [input, file] = await Promise.all([picker(), name ? fetchFile(name) : null]);
  if (file) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    input.files = chosen.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    document.title = `${name} · fatlens`;
  }
  note.textContent = "";
  frame.focus();
} catch (error) {
  note.textContent = `The file could not be fetched (${error}). Is \`fatlens open\` still running?`;
}
