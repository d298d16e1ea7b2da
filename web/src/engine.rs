//! The page's handle on one worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use leptos::prelude::document;
use serde::de::DeserializeOwned;
use tfcause_core::internal::dashboard::Request;
use tfcause_core::{Error, ErrorKind};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, MessageEvent, Url, Worker};

const BUILD_ID: &str = env!("BUILD_ID");

#[derive(Clone)]
pub enum Failure {
    /// The input cannot be used.
    Refused(Error),
    /// The worker crashed, or never started.
    Died,
    /// We ended the worker ourselves.
    Stopped,
}

pub enum Event {
    /// The share of the bytes read so far.
    Progress(f64),
    Died,
}

#[derive(Default)]
struct Mailbox {
    /// Who waits for each reply, by id.
    waiting: RefCell<Vec<(u32, Function)>>,
    last_id: Cell<u32>,
    ended: RefCell<Option<Failure>>,
}

impl Mailbox {
    fn expect(&self, id: u32) -> Promise {
        Promise::new(&mut |resolve, _| self.waiting.borrow_mut().push((id, resolve)))
    }

    fn deliver(&self, is_for: impl Fn(u32) -> bool, message: &JsValue) {
        let ready: Vec<_> = self
            .waiting
            .borrow_mut()
            .extract_if(.., |(id, _)| is_for(*id))
            .collect();
        ready
            .into_iter()
            .for_each(|(_, resolve)| drop(resolve.call1(&JsValue::NULL, message)));
    }

    fn end(&self, why: Failure) {
        self.ended.borrow_mut().get_or_insert(why);
        self.deliver(|_| true, &JsValue::NULL);
    }
}

pub struct Engine {
    worker: Worker,
    mailbox: Rc<Mailbox>,
    started: Promise,
    _listeners: [Closure<dyn FnMut(JsValue)>; 2],
}

/// A worker made from a blob inherits the page's Content-Security-Policy; one loaded by address would not.
fn spawn() -> Result<Worker, JsValue> {
    let base = document().base_uri()?.unwrap_or_default();
    let locate = |file: &str| {
        Url::new_with_base(&format!("{file}?v={BUILD_ID}"), &base).map(|url| serde_json::Value::from(url.href()))
    };
    let (script, wasm) = (locate("tfcause-worker.js")?, locate("tfcause-worker_bg.wasm")?);
    let boot = format!("importScripts({script}); wasm_bindgen({{ module_or_path: {wasm} }}).catch(reportError);");
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    Worker::new(&Url::create_object_url_with_blob(
        &Blob::new_with_str_sequence_and_options(&Array::of1(&boot.into()), &options)?,
    )?)
}

impl Engine {
    pub fn start(notify: impl Fn(Event) + Clone + 'static) -> Result<Rc<Self>, Failure> {
        let (worker, mailbox) = (spawn().map_err(|_| Failure::Died)?, Rc::new(Mailbox::default()));
        let on_message = Closure::<dyn FnMut(JsValue)>::new({
            let (mailbox, notify) = (mailbox.clone(), notify.clone());
            move |event: JsValue| {
                let message: Array = event.unchecked_into::<MessageEvent>().data().unchecked_into();
                match message.get(0).as_f64() {
                    Some(id) => mailbox.deliver(|waiting| f64::from(waiting) == id, &message),
                    None => notify(Event::Progress(message.get(2).as_f64().unwrap_or_default())),
                }
            }
        });
        let on_error = Closure::<dyn FnMut(JsValue)>::new({
            let mailbox = mailbox.clone();
            move |_| {
                mailbox.end(Failure::Died);
                notify(Event::Died);
            }
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Ok(Rc::new(Self {
            worker,
            started: mailbox.expect(0),
            mailbox,
            _listeners: [on_message, on_error],
        }))
    }

    pub fn stop(&self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        self.mailbox.end(Failure::Stopped);
    }

    pub fn has_ended(&self) -> bool {
        self.mailbox.ended.borrow().is_some()
    }

    async fn reply(&self, promise: Promise) -> Result<JsValue, Failure> {
        let message = JsFuture::from(promise).await.unwrap_or_default();
        self.mailbox.ended.borrow().clone().map_or(Ok(()), Err)?;
        let (outcome, payload) = (Array::from(&message).get(1), Array::from(&message).get(2));
        match outcome == "ok" {
            true => Ok(payload),
            false => {
                Err(serde_json::from_str(&payload.as_string().unwrap_or_default())
                    .map_or(Failure::Died, Failure::Refused))
            }
        }
    }

    pub async fn call(&self, verb: &str, json: &str, files: &Array) -> Result<JsValue, Failure> {
        if self.reply(self.started.clone()).await? != BUILD_ID {
            let next = "Reload the page; if that does not help, the host is serving files from two releases.";
            return Err(Failure::Refused(Error::new(
                ErrorKind::NewerFormat,
                "This site",
                "it was upgraded after the page was loaded",
                next,
            )));
        }
        let id = self.mailbox.last_id.get() + 1;
        self.mailbox.last_id.set(id);
        let promise = self.mailbox.expect(id);
        self.worker
            .post_message(&Array::of4(&id.into(), &verb.into(), &json.into(), files))
            .map_err(|_| Failure::Died)?;
        self.reply(promise).await
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Failure> {
        let answer = self
            .call(
                "ask",
                &serde_json::to_string(request).unwrap_or_default(),
                &Array::new(),
            )
            .await?;
        serde_json::from_str(&answer.as_string().unwrap_or_default()).map_err(|_| Failure::Died)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}
