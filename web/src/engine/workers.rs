//! The workers that are alive: the one whose review is open, one that is loading, and a spare.

use std::rc::Rc;

use gloo_file::Blob;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::content::Content;
use super::handle::{Engine, read_answer};
use crate::intake::Chosen;
use crate::report::Request;

struct Current {
    engine: Rc<Engine>,
    content: Content,
}

#[derive(Default)]
struct Slots {
    current: Option<Current>,
    loading: Option<Rc<Engine>>,
    /// Started ahead of need, so that opening a file does not wait for WebAssembly to compile.
    spare: Option<Rc<Engine>>,
}

#[derive(Clone, Copy)]
pub struct Workers(StoredValue<Slots, LocalStorage>);

impl Workers {
    pub fn new() -> Self {
        Self(StoredValue::new_local(Slots::default()))
    }

    pub fn keep_spare(self, engine: Rc<Engine>) {
        self.0.write_value().spare = Some(engine);
    }

    /// Nothing if there is none, or if it died while it waited.
    pub fn take_spare(self) -> Option<Rc<Engine>> {
        let spare = self.0.write_value().spare.take()?;
        (!spare.has_ended()).then_some(spare)
    }

    pub fn set_loading(self, engine: Rc<Engine>) {
        self.0.write_value().loading = Some(engine);
    }

    pub fn stop_loading(self) {
        let loading = self.0.write_value().loading.take();
        if let Some(engine) = loading {
            engine.stop();
        }
    }

    /// Makes a worker that has loaded `content` the current one, and ends the one before.
    pub fn take_over(self, engine: Rc<Engine>, content: Content) {
        let mut slots = self.0.write_value();
        slots.loading = None;
        if let Some(earlier) = slots.current.replace(Current { engine, content }) {
            earlier.engine.stop();
        }
    }

    /// The reader's own files that are open. A link has none.
    pub fn own_files(self) -> Vec<Chosen> {
        match self.content() {
            Some(Content::Files(files)) => files,
            _ => Vec::new(),
        }
    }

    pub fn has_open(self, link: &str) -> bool {
        self.content().is_some_and(|content| content.link() == link)
    }

    /// What the current worker was given, if it has died since.
    pub fn lost_content(self) -> Option<Content> {
        if self.engine()?.has_ended() {
            self.content()
        } else {
            None
        }
    }

    /// Nothing if the answer is null, or the worker died; its death is reported elsewhere.
    pub async fn ask<T: DeserializeOwned>(self, request: &Request) -> Option<T> {
        read_answer(&self.ask_json(request).await?).ok()
    }

    pub async fn ask_json(self, request: &Request) -> Option<String> {
        self.engine()?.ask(request).await.ok()
    }

    pub async fn report_file(self) -> Option<Blob> {
        self.engine()?.report_file().await.ok()
    }

    fn engine(self) -> Option<Rc<Engine>> {
        Some(self.0.read_value().current.as_ref()?.engine.clone())
    }

    fn content(self) -> Option<Content> {
        Some(self.0.read_value().current.as_ref()?.content.clone())
    }
}
