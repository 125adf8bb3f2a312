/**
 * An older browser gets a plain loop, as `Uint8Array.from` takes ten times as long.
 * @param {string} base64
 */
globalThis.fromBase64 = (base64) => {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
};
