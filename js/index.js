import wasm from "#wasm";
import start, * as engine from "./pkg/tfcause_js.js";

await start({ module_or_path: wasm });

export class TfcauseError extends Error {
  /** @param {import("tfcause").Problem} problem */
  constructor({ kind, file, cause, next }) {
    super(`${file}: ${cause}. ${next}`);
    this.name = "TfcauseError";
    this.kind = kind;
    this.file = file;
  }
}

/**
 * @param {Uint8Array | readonly import("tfcause").InputFile[]} input
 * @param {{ diffs?: boolean }} options
 * @returns {import("tfcause").Report}
 */
export function review(input, options = {}) {
  const files = input instanceof Uint8Array ? [{ name: "plan.json", bytes: input }] : input;
  if (
    !Array.isArray(files) ||
    !files.every((file) => typeof file?.name === "string" && file.bytes instanceof Uint8Array)
  ) {
    throw new TypeError("review() takes a Uint8Array, or an array of { name, bytes }");
  }
  try {
    return engine.review(files, options.diffs === true);
  } catch (thrown) {
    throw thrown instanceof Error ? thrown : new TfcauseError(/** @type {import("tfcause").Problem} */ (thrown));
  }
}
