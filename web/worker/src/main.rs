//! The Web Worker that owns one review. To open anything else the page starts a new worker and ends this one, which is
//! also the only way to give WebAssembly memory back.
//!
//! A message in is `[id, verb, json, files]`; a message out is `[id, outcome, payload]`.

mod blob;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Uint8Array, WebAssembly};
use tfcause_core::internal::dashboard::{Open, Session, to_json};
use tfcause_core::{Error, ErrorKind, Input, Review};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

fn post(id: &JsValue, outcome: &str, payload: impl Into<JsValue>) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope
        .post_message(&Array::of3(id, &outcome.into(), &payload.into()))
        .unwrap_throw();
}

fn main() {
    let session = Rc::new(RefCell::new(None));
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        spawn_local(handle(event.data().unchecked_into(), session.clone()))
    });
    js_sys::global()
        .unchecked_into::<DedicatedWorkerGlobalScope>()
        .set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&0.into(), "ok", env!("BUILD_ID"));
}

async fn handle(message: Array, session: Rc<RefCell<Option<Session<'static>>>>) {
    let (id, verb, json) = (
        message.get(0),
        message.get(1),
        message.get(2).as_string().unwrap_or_default(),
    );
    if verb == "open" {
        return match open(
            serde_json::from_str(&json).unwrap_throw(),
            &message.get(3).unchecked_into(),
        )
        .await
        {
            Ok(review) => {
                session.replace(Some(Session::new(review)));
                let memory: WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
                post(
                    &id,
                    "ok",
                    memory.buffer().unchecked_into::<js_sys::ArrayBuffer>().byte_length(),
                )
            }
            Err(problem) => post(&id, "error", to_json(&problem)),
        };
    }
    match (verb.as_string().as_deref(), &mut *session.borrow_mut()) {
        (Some("ask"), Some(session)) => post(&id, "ok", session.answer(&serde_json::from_str(&json).unwrap_throw())),
        (Some("report"), Some(session)) => post(&id, "ok", Uint8Array::from(&session.report_file()[..])),
        _ => wasm_bindgen::throw_str("unexpected message"),
    }
}

async fn open(what: Open, blobs: &Array) -> Result<Review<'static>, Error> {
    let files = match what {
        Open::Link(link) => return Review::from_link(&link),
        Open::Files(files) => files,
    };
    let blobs: Vec<Blob> = blobs.iter().map(JsCast::unchecked_into).collect();
    let (total, mut done, mut told) = (blobs.iter().map(Blob::size).sum::<f64>(), 0.0, 0.0);
    let mut advance = |bytes: f64| {
        done += bytes;
        if done == total || done - told >= total / 50.0 {
            told = done;
            post(&JsValue::NULL, "progress", done / total);
        }
    };
    let mut inputs = Vec::new();
    for (info, blob) in files.into_iter().zip(&blobs) {
        let mut input = match blob::read(blob, &mut advance).await {
            Some(bytes) => Input::new(info.name, bytes),
            None => Input::failed(Error::new(
                ErrorKind::Unreadable,
                &info.name,
                "it cannot be read, or has changed since it was chosen",
                "Choose it again.",
            )),
        };
        input = info.role.into_iter().fold(input, Input::with_role);
        input = info.key.into_iter().fold(input, Input::with_key);
        inputs.push(if info.in_folder { input.in_folder() } else { input });
    }
    Review::new(inputs.leak())
}
