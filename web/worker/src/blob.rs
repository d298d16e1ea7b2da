//! Reads a file into WebAssembly memory. It is never held whole outside it, and never as a JavaScript string.
//!
//! That rules out gloo-file's readers, which fill a whole `ArrayBuffer` first and tell of no progress.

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

/// A stream lets the browser fetch the next chunk while this one is copied. `on_chunk` is told the size of each.
pub async fn read(blob: &Blob, on_chunk: &mut impl FnMut(f64)) -> Option<Vec<u8>> {
    let size = blob.size() as usize;
    let reader = reader_of(blob).ok()?;
    let mut bytes = Vec::with_capacity(size);
    let mut buffer = Uint8Array::new_with_length(CHUNK);
    loop {
        let next = JsFuture::from(reader.read_with_array_buffer_view(&buffer));
        let next: ReadableStreamReadResult = next.await.ok()?.unchecked_into();
        if next.get_done() == Some(true) {
            return (bytes.len() == size).then_some(bytes);
        }
        let chunk: Uint8Array = next.get_value().unchecked_into();
        // Copying straight into `bytes` would mean filling it with zeros first.
        bytes.append(&mut chunk.to_vec());
        on_chunk(chunk.length().into());
        buffer = Uint8Array::new(&chunk.buffer());
    }
}

/// A reader that refills one buffer is faster. Where a browser has none, the plain reader ignores the buffer.
fn reader_of(blob: &Blob) -> Result<ReadableStreamByobReader, JsValue> {
    let stream: Stream = blob.stream().unchecked_into();
    let refilling = js_sys::JSON::parse(r#"{"mode": "byob"}"#)?;
    stream
        .reader(&refilling)
        .or_else(|_| stream.reader(&JsValue::UNDEFINED))
}
