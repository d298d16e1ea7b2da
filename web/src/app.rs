//! The state that the whole page shares, and the way components ask the worker for data.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use tfcause_core::internal::dashboard::{Request, Summary};

use crate::engine::Engine;
use crate::intake::Chosen;
use crate::opening::Source;
use crate::route::Route;

/// The workers, and what they were given.
#[derive(Default)]
pub struct Workers {
    pub current: Option<(Rc<Engine>, Source)>,
    pub loading: Option<Rc<Engine>>,
    /// Started ahead of need, so that opening a file does not wait for WebAssembly to compile.
    pub spare: Option<Rc<Engine>>,
    /// The files of the review that the current one replaced. They are handles, and hold no memory.
    pub replaced: Vec<Chosen>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Share,
    Keys,
}

#[derive(Clone, Copy)]
pub struct App {
    pub workers: StoredValue<Workers, LocalStorage>,
    pub summary: RwSignal<Option<Arc<Summary>>>,
    /// While something is opening, the share of it that has been read.
    pub progress: RwSignal<Option<f64>>,
    pub problem: RwSignal<Option<String>>,
    /// Whether to offer to bring the replaced review back in.
    pub has_replaced: RwSignal<bool>,
    pub route: RwSignal<Route>,
    pub search: RwSignal<String>,
    pub dialog: RwSignal<Option<Dialog>>,
}

impl App {
    pub fn provide() -> Self {
        let app = Self {
            workers: StoredValue::new_local(Workers::default()),
            summary: RwSignal::new(None),
            progress: RwSignal::new(None),
            problem: RwSignal::new(None),
            has_replaced: RwSignal::new(false),
            route: RwSignal::new(Route::default()),
            search: RwSignal::new(String::new()),
            dialog: RwSignal::new(None),
        };
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn engine(self) -> Option<Rc<Engine>> {
        self.workers
            .with_value(|workers| workers.current.as_ref().map(|(engine, _)| engine.clone()))
    }

    /// Nothing if the answer is null, or the worker died; its death is reported elsewhere.
    pub async fn ask<T: DeserializeOwned>(self, request: Request) -> Option<T> {
        self.engine()?.ask(&request).await.ok()
    }

    /// The answer to a request, asked again whenever the request changes. Only one is in flight at a time, so fast
    /// typing or scrolling does not queue up work whose answers nobody will see.
    pub fn watch<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        request: impl Fn() -> Request + Send + Sync + 'static,
    ) -> ReadSignal<Option<T>> {
        let (answer, set_answer) = signal(None);
        let (request, busy) = (Memo::new(move |_| request()), StoredValue::new(false));
        Effect::new(move || {
            request.track();
            if busy.try_update_value(|busy| std::mem::replace(busy, true)) != Some(false) {
                return;
            }
            spawn_local(async move {
                let mut asked = None;
                while let Some(next) = request.try_get_untracked().filter(|next| Some(next) != asked.as_ref()) {
                    set_answer.try_set(self.ask(next.clone()).await);
                    asked = Some(next);
                }
                busy.try_set_value(false);
            });
        });
        answer
    }
}
