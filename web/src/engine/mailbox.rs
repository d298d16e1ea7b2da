//! Routes each of a worker's replies to the call that waits for it.

use std::cell::{Cell, RefCell};

use futures_channel::oneshot::{Receiver, Sender, channel};
use tfcause_wire::{CallId, CommandResult, GREETING};
use wasm_bindgen::JsValue;

use super::failure::WorkerError;

pub struct Mailbox {
    waiting: RefCell<Vec<(CallId, Sender<CommandResult>)>>,
    next_id: Cell<CallId>,
    /// Why no more replies will come.
    ended: RefCell<Option<WorkerError>>,
}

impl Mailbox {
    /// The first reply expected is the greeting.
    pub fn new() -> Self {
        Self {
            waiting: RefCell::default(),
            next_id: Cell::new(GREETING),
            ended: RefCell::default(),
        }
    }

    /// Registers a new call. Returns its id, and the channel on which its reply will arrive.
    pub fn expect(&self) -> (CallId, Receiver<CommandResult>) {
        let id = self.next_id.replace(self.next_id.get() + 1);
        let (sender, receiver) = channel();
        if !self.has_ended() {
            self.waiting.borrow_mut().push((id, sender));
        }
        (id, receiver)
    }

    pub fn deliver(&self, id: CallId, outcome: CommandResult) {
        let mut waiting = self.waiting.borrow_mut();
        if let Some(at) = waiting.iter().position(|(expected, _)| *expected == id) {
            let (_, sender) = waiting.swap_remove(at);
            let _ = sender.send(outcome);
        }
    }

    /// Waits for a reply. Fails if the worker has ended, even if the reply arrived first.
    pub async fn receive(&self, receiver: Receiver<CommandResult>) -> Result<JsValue, WorkerError> {
        let reply = receiver.await;
        if let Some(failure) = self.ended.borrow().clone() {
            return Err(failure);
        }
        match reply {
            Ok(Ok(payload)) => Ok(payload),
            Ok(Err(json)) => Err(super::read_answer(&json).map_or(WorkerError::Died, WorkerError::Refused)),
            Err(_) => Err(WorkerError::Died),
        }
    }

    /// Fails all pending calls. If this is called more than once, the first error is kept.
    pub fn end(&self, why: WorkerError) {
        self.ended.borrow_mut().get_or_insert(why);
        self.waiting.take();
    }

    pub fn has_ended(&self) -> bool {
        self.ended.borrow().is_some()
    }
}
