// Starts the page. Trunk writes the hashed file names into this script's tag.

/** @type {HTMLScriptElement | null} */
const tag = document.querySelector("script[data-wasm]");
/** @param {string | undefined} name */
const locate = (name) => new URL(name ?? "", document.baseURI).href;

try {
  const { default: start } = await import(locate(tag?.dataset.module));
  await start({ module_or_path: locate(tag?.dataset.wasm) });
} catch (error) {
  document.body.textContent = "tfcause could not start. Reload the page; it needs a browser from 2024 or later.";
  throw error;
}

export {};
