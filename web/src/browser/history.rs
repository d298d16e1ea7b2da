//! The fragment in the address bar, and the browser's history of it.

use gloo_history::{BrowserHistory, History};
use js_sys::Function;
use leptos::ev;
use leptos::prelude::{window, window_event_listener};
use wasm_bindgen::prelude::*;

/// Where in the history a fragment is written.
#[derive(Clone, Copy)]
pub enum Entry {
    New,
    Current,
}

/// Without its `#`.
pub fn fragment() -> String {
    let hash = window().location().hash().unwrap_or_default();
    hash.trim_start_matches('#').into()
}

pub fn write(fragment: &str, entry: Entry) {
    let url = format!("#{fragment}");
    // Browsers refuse history changes that come too fast, and gloo then throws. The page itself must still move.
    ignoring_exceptions(move || match entry {
        Entry::New => BrowserHistory::new().push(url),
        Entry::Current => BrowserHistory::new().replace(url),
    });
}

/// Runs `callback` after back, forward or an edit of the address. gloo's listener would also run it after [`write`].
pub fn on_change(callback: impl Fn() + 'static) {
    window_event_listener(ev::popstate, move |_| callback());
}

/// Rust can catch an exception only where it calls JavaScript.
fn ignoring_exceptions(action: impl FnOnce() + 'static) {
    let function: Function = Closure::once_into_js(action).unchecked_into();
    let _ = function.call0(&JsValue::NULL);
}
