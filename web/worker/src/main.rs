//! The Web Worker that owns one review. To open anything else the page starts a new worker and ends this one, which is
//! also the only way to give WebAssembly memory back.
//!
//! A message in is `[id, verb, json, files]`; a message out is `[id, outcome, payload]`.

use js_sys::{Array, Uint8Array, WebAssembly};
use tfcause_core::internal::dashboard::{FileInfo, Open, Session, to_json};
use tfcause_core::{Error, ErrorKind, Input, Review};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

/// Bytes read at a time. The file is never held outside WebAssembly memory, and never as a JavaScript string.
const CHUNK: usize = 4_000_000;

fn post(id: &JsValue, outcome: &str, payload: impl Into<JsValue>) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&Array::of3(id, &outcome.into(), &payload.into())).unwrap_throw();
}

fn main() {
    let mut session: Option<Session<'static>> = None;
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let message: Array = event.data().unchecked_into();
        let (id, json) = (message.get(0), message.get(2).as_string().unwrap_or_default());
        match (message.get(1).as_string().as_deref(), &mut session) {
            (Some("open"), _) => {
                match open(serde_json::from_str(&json).unwrap_throw(), &message.get(3).unchecked_into()) {
                    Ok(review) => {
                        session = Some(Session::new(review));
                        let memory: WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
                        post(&id, "ok", memory.buffer().unchecked_into::<js_sys::ArrayBuffer>().byte_length());
                    }
                    Err(problem) => post(&id, "error", to_json(&problem)),
                }
            }
            (Some("ask"), Some(session)) => {
                post(&id, "ok", session.answer(&serde_json::from_str(&json).unwrap_throw()))
            }
            (Some("report"), Some(session)) => post(&id, "ok", Uint8Array::from(&session.report_file()[..])),
            _ => wasm_bindgen::throw_str("unexpected message"),
        }
    });
    js_sys::global()
        .unchecked_into::<DedicatedWorkerGlobalScope>()
        .set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&0.into(), "ok", env!("BUILD_ID"));
}

fn open(what: Open, blobs: &Array) -> Result<Review<'static>, Error> {
    let files = match what {
        Open::Link(link) => return Review::from_link(&link),
        Open::Files(files) => files,
    };
    let blobs: Vec<Blob> = blobs.iter().map(JsCast::unchecked_into).collect();
    let (total, mut done) = (blobs.iter().map(Blob::size).sum::<f64>(), 0.0);
    let mut advance = |bytes: f64| {
        done += bytes;
        post(&JsValue::NULL, "progress", done / total);
    };
    let input = |(info, blob): (FileInfo, &Blob)| {
        let mut input =
            read(&info.name, blob, &mut advance).map_or_else(Input::failed, |bytes| Input::new(&info.name, bytes));
        input = info.role.into_iter().fold(input, Input::with_role);
        input = info.key.into_iter().fold(input, Input::with_key);
        if info.in_folder { input.in_folder() } else { input }
    };
    Review::new(files.into_iter().zip(&blobs).map(input).collect::<Vec<_>>().leak())
}

fn read(name: &str, blob: &Blob, advance: &mut impl FnMut(f64)) -> Result<Vec<u8>, Error> {
    let unreadable = |_| {
        Error::new(
            ErrorKind::Unreadable,
            name,
            "it cannot be read, or has changed since it was chosen",
            "Choose it again.",
        )
    };
    let (reader, mut bytes) = (FileReaderSync::new().map_err(unreadable)?, vec![0; blob.size() as usize]);
    for (at, part) in bytes.chunks_mut(CHUNK).enumerate() {
        let slice = blob.slice_with_f64_and_f64((at * CHUNK) as f64, (at * CHUNK + part.len()) as f64);
        Uint8Array::new(&slice.and_then(|slice| reader.read_as_array_buffer(&slice)).map_err(unreadable)?.into())
            .copy_to(part);
        advance(part.len() as f64);
    }
    Ok(bytes)
}
