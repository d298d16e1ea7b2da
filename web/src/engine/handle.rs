//! The page's handle on one worker.

use std::cell::Cell;
use std::rc::Rc;

use futures_channel::oneshot::Receiver;
use gloo_events::EventListener;
use gloo_file::{Blob, ObjectUrl};
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use tfcause_wire::{BUILD_ID, CommandResult, WorkerCommand, WorkerMessage};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker};

use super::content::ReviewSource;
use super::failure::WorkerError;
use super::mailbox::Mailbox;
use super::spawn::{WorkerKind, spawn};
use crate::report::{Error, ErrorKind, Request};

/// A notification from a worker, as opposed to a reply.
pub enum Event {
    /// The fraction of the bytes read so far.
    Progress(f64),
    Died,
}

/// A handle on a running worker. Dropping it terminates the worker.
pub struct Engine {
    worker: Worker,
    mailbox: Rc<Mailbox>,
    greeting: Cell<Option<Receiver<CommandResult>>>,
    listeners: Cell<Option<[EventListener; 2]>>,
    _boot_script: ObjectUrl,
}

impl Engine {
    pub fn start(worker_kind: WorkerKind, notify: impl Fn(Event) + Clone + 'static) -> Result<Rc<Self>, WorkerError> {
        let (worker, boot_script) = spawn(worker_kind).ok_or(WorkerError::Unavailable)?;
        let mailbox = Rc::new(Mailbox::new());
        let (_, greeting) = mailbox.expect();
        let listeners = [
            listen_for_messages(&worker, mailbox.clone(), notify.clone()),
            listen_for_death(&worker, mailbox.clone(), notify),
        ];
        Ok(Rc::new(Self {
            worker,
            mailbox,
            greeting: Cell::new(Some(greeting)),
            listeners: Cell::new(Some(listeners)),
            _boot_script: boot_script,
        }))
    }

    pub fn stop(&self) {
        self.listeners.take();
        self.worker.terminate();
        self.mailbox.end(WorkerError::Stopped);
    }

    pub fn has_ended(&self) -> bool {
        self.mailbox.has_ended()
    }

    /// Has the worker review `content`, and returns the size of its memory in bytes. Call this before any other
    /// request.
    pub async fn open(&self, content: &ReviewSource) -> Result<u64, WorkerError> {
        self.check_greeting().await?;
        let files = content.files().iter();
        let command = WorkerCommand::Open {
            json: serde_json::to_string(&content.description()).unwrap_or_default(),
            blobs: files.map(|file| JsValue::from(file.blob.clone())).collect(),
        };
        let memory = self.call(command).await?;
        Ok(memory.as_f64().unwrap_or_default() as u64)
    }

    /// Sends a request, and returns the answer as JSON for [`read_answer`].
    pub async fn ask(&self, request: &Request) -> Result<String, WorkerError> {
        let json = serde_json::to_string(request).unwrap_or_default();
        let answer = self.call(WorkerCommand::Ask { json }).await?;
        answer.as_string().ok_or(WorkerError::Died)
    }

    pub async fn report_file(&self) -> Result<Blob, WorkerError> {
        let bytes: Uint8Array = self.call(WorkerCommand::ReportFile).await?.unchecked_into();
        Ok(Blob::new(bytes.buffer()))
    }

    /// Waits for the worker to start, and fails if it is from a different build than the page.
    async fn check_greeting(&self) -> Result<(), WorkerError> {
        let Some(greeting) = self.greeting.take() else {
            return Ok(());
        };
        match self.mailbox.receive(greeting).await {
            Ok(build) if build == BUILD_ID => return Ok(()),
            Ok(_) => {}
            Err(WorkerError::Died) => return Err(WorkerError::Unavailable),
            Err(failure) => return Err(failure),
        }
        Err(WorkerError::from(Error::new(
            ErrorKind::NewerFormat,
            "This site",
            "it was upgraded after the page was loaded",
            "Reload the page; if that does not help, the host is serving files from two releases.",
        )))
    }

    async fn call(&self, command: WorkerCommand) -> Result<JsValue, WorkerError> {
        let (id, reply) = self.mailbox.expect();
        let message = command.encode(id);
        self.worker.post_message(&message).map_err(|_| WorkerError::Died)?;
        self.mailbox.receive(reply).await
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The browser parses the JSON, which spares the page a parser for each type of answer.
pub fn read_answer<T: DeserializeOwned>(json: &str) -> Result<T, WorkerError> {
    let parsed = js_sys::JSON::parse(json).map_err(|_| WorkerError::Died)?;
    serde_wasm_bindgen::from_value(parsed).map_err(|_| WorkerError::Died)
}

fn listen_for_messages(worker: &Worker, mailbox: Rc<Mailbox>, notify: impl Fn(Event) + 'static) -> EventListener {
    EventListener::new(worker, "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        match WorkerMessage::decode(message) {
            Some(WorkerMessage::Reply(id, outcome)) => mailbox.deliver(id, outcome),
            Some(WorkerMessage::Progress(share)) => notify(Event::Progress(share)),
            None => {}
        }
    })
}

fn listen_for_death(worker: &Worker, mailbox: Rc<Mailbox>, notify: impl Fn(Event) + 'static) -> EventListener {
    EventListener::new(worker, "error", move |_| {
        mailbox.end(WorkerError::Died);
        notify(Event::Died);
    })
}
