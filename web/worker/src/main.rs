//! The Web Worker that owns one review. To open anything else the page starts a new worker and ends this one, which is
//! also the only way to give WebAssembly memory back.

mod blob;
mod open;
mod progress;

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{ArrayBuffer, Uint8Array, WebAssembly};
use tfcause_core::internal::Session;
use tfcause_core::internal::report::dashboard::to_json;
use tfcause_wire::{BUILD_ID, Command, GREETING, Message, Outcome};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// Empty until something has been opened.
type Slot = RefCell<Option<Session<'static>>>;

fn main() {
    let slot = Rc::new(Slot::default());
    let listener = EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        spawn_local(reply_to(message, slot.clone()));
    });
    listener.forget();
    post(Message::Reply(GREETING, Ok(BUILD_ID.into())));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: Message) {
    scope().post_message(&message.encode()).unwrap_throw();
}

/// A message that makes no sense throws, which the page sees as the worker's death.
async fn reply_to(message: JsValue, slot: Rc<Slot>) {
    let (id, command) = Command::decode(message).expect_throw("unexpected message");
    let outcome = run(command, &slot).await;
    post(Message::Reply(id, outcome));
}

async fn run(command: Command, slot: &Slot) -> Outcome {
    match command {
        Command::Open { json, blobs } => {
            let what = serde_json::from_str(&json).unwrap_throw();
            let on_progress = |share| post(Message::Progress(share));
            let review = open::review(what, &blobs, on_progress).await;
            let review = review.map_err(|problems| to_json(&problems))?;
            slot.replace(Some(Session::new(review)));
            Ok(memory_bytes().into())
        }
        Command::Ask { json } => {
            let request = serde_json::from_str(&json).unwrap_throw();
            let answer = slot.borrow_mut().as_mut().unwrap_throw().answer(&request);
            Ok(answer.into())
        }
        Command::ReportFile => {
            let bytes = slot.borrow().as_ref().unwrap_throw().report_file();
            Ok(Uint8Array::from(&bytes[..]).into())
        }
    }
}

fn memory_bytes() -> u32 {
    let memory: WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
    memory.buffer().unchecked_into::<ArrayBuffer>().byte_length()
}
