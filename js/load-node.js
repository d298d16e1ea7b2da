import { readFile } from "node:fs/promises";

export default await readFile(new URL("./pkg/tfcause_js_bg.wasm", import.meta.url));
