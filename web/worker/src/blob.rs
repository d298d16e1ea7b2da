//! Reads a file into WebAssembly memory. It is never held whole outside it, and never as a JavaScript string.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

/// Bytes read at a time.
const CHUNK: u32 = 500_000;

#[wasm_bindgen]
extern "C" {
    type Stream;
    /// `web_sys` has this too, but lets its exception through.
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn reader(this: &Stream, options: &JsValue) -> Result<ReadableStreamByobReader, JsValue>;
}

/// A stream lets the browser fetch the next chunk while this one is copied. `advance` is told the size of each.
pub async fn read(blob: &Blob, advance: &mut impl FnMut(f64)) -> Option<Vec<u8>> {
    let stream: Stream = blob.stream().unchecked_into();
    // A reader that refills one buffer is faster. Where a browser has none, the plain reader ignores the buffer.
    let refilling = js_sys::JSON::parse(r#"{"mode": "byob"}"#).and_then(|options| stream.reader(&options));
    let reader = refilling.or_else(|_| stream.reader(&JsValue::UNDEFINED)).ok()?;
    let (mut bytes, mut buffer) = (
        Vec::with_capacity(blob.size() as usize),
        Uint8Array::new_with_length(CHUNK),
    );
    loop {
        let next: ReadableStreamReadResult = JsFuture::from(reader.read_with_array_buffer_view(&buffer))
            .await
            .ok()?
            .unchecked_into();
        if next.get_done() == Some(true) {
            return (bytes.len() == blob.size() as usize).then_some(bytes);
        }
        let chunk: Uint8Array = next.get_value().unchecked_into();
        // Copying straight into `bytes` would mean filling it with zeros first.
        bytes.append(&mut chunk.to_vec());
        advance(chunk.length().into());
        buffer = Uint8Array::new(&chunk.buffer());
    }
}
