export default new URL("./pkg/tfcause_js_bg.wasm", import.meta.url);
