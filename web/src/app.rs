//! The state that the whole page shares.

use std::sync::Arc;

use leptos::prelude::*;

use crate::engine::Workers;
use crate::intake::Chosen;
use crate::navigator::Navigator;
use crate::report::Summary;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Share,
    Keys,
}

#[derive(Clone, Copy)]
pub struct App {
    pub workers: Workers,
    pub navigator: Navigator,
    /// The summary of the review that is open.
    pub summary: RwSignal<Option<Arc<Summary>>>,
    /// While something is opening, the share of it that has been read.
    pub progress: RwSignal<Option<f64>>,
    pub problem: RwSignal<Option<String>>,
    /// The files that the open plan replaced, while they are on offer. They are handles, and hold no memory.
    pub replaced: RwSignal<Vec<Chosen>, LocalStorage>,
    pub search: RwSignal<String>,
    pub dialog: RwSignal<Option<Dialog>>,
}

impl App {
    /// Makes the state, for every component below the caller to [`get`](Self::get).
    pub fn provide() -> Self {
        let app = Self {
            workers: Workers::new(),
            navigator: Navigator::default(),
            summary: RwSignal::new(None),
            progress: RwSignal::new(None),
            problem: RwSignal::new(None),
            replaced: RwSignal::new_local(Vec::new()),
            search: RwSignal::new(String::new()),
            dialog: RwSignal::new(None),
        };
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }
}
