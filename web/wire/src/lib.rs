//! The envelopes that page and worker exchange over `postMessage`. What they carry is JSON text, except for files.
//!
//! A call is `[id, verb, json, files]`, and a message back is `[id, outcome, payload]`. The worker's greeting must keep
//! that shape in every release, because it is how a tab that was left open learns that the site has been upgraded.

use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};

/// A hash of the sources that decide what the worker says.
pub const BUILD_ID: &str = env!("BUILD_ID");

/// Pairs a reply with its call.
pub type CallId = u32;

/// The id of the reply that a worker sends unasked once it has started. It holds the worker's [`BUILD_ID`].
pub const GREETING: CallId = 0;

/// What the page wants of the worker.
pub enum Command {
    /// Review what the JSON `Open` describes. The reply is the size of the worker's memory, in bytes.
    Open { json: String, blobs: Array },
    /// Answer the JSON `Request`, in JSON.
    Ask { json: String },
    /// Reply with the report file, as a `Uint8Array`.
    ReportFile,
}

impl Command {
    pub fn encode(self, id: CallId) -> JsValue {
        let id = id.into();
        let message = match self {
            Command::Open { json, blobs } => Array::of4(&id, &"open".into(), &json.into(), &blobs),
            Command::Ask { json } => Array::of3(&id, &"ask".into(), &json.into()),
            Command::ReportFile => Array::of2(&id, &"report".into()),
        };
        message.into()
    }

    pub fn decode(message: JsValue) -> Option<(CallId, Self)> {
        let message: Array = message.unchecked_into();
        let id = message.get(0).as_f64()? as CallId;
        let json = message.get(2).as_string();
        let command = match message.get(1).as_string()?.as_str() {
            "open" => Command::Open {
                json: json?,
                blobs: message.get(3).unchecked_into(),
            },
            "ask" => Command::Ask { json: json? },
            "report" => Command::ReportFile,
            _ => return None,
        };
        Some((id, command))
    }
}

/// What a command gave, or else the JSON of a list of `Error`.
pub type Outcome = Result<JsValue, String>;

/// What the worker tells the page.
pub enum Message {
    Reply(CallId, Outcome),
    /// The share of the bytes read so far.
    Progress(f64),
}

impl Message {
    pub fn encode(self) -> JsValue {
        let (id, outcome, payload) = match self {
            Message::Reply(id, Ok(payload)) => (id.into(), "ok", payload),
            Message::Reply(id, Err(json)) => (id.into(), "error", json.into()),
            Message::Progress(share) => (JsValue::NULL, "progress", share.into()),
        };
        Array::of3(&id, &outcome.into(), &payload).into()
    }

    pub fn decode(message: JsValue) -> Option<Self> {
        let message: Array = message.unchecked_into();
        let id = message.get(0).as_f64().map(|id| id as CallId);
        let payload = message.get(2);
        match message.get(1).as_string()?.as_str() {
            "ok" => Some(Message::Reply(id?, Ok(payload))),
            "error" => Some(Message::Reply(id?, Err(payload.as_string()?))),
            "progress" => Some(Message::Progress(payload.as_f64()?)),
            _ => None,
        }
    }
}
