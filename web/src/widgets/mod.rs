//! Small pieces used on several screens.

mod diff;
mod paged;

use leptos::prelude::*;
use tfcause_core::internal::report::{Action, Counts, Severity, Source};
use tfcause_core::internal::text::number;

pub use self::diff::diff;
pub use self::paged::paged;
use crate::app::App;
use crate::route::Route;

/// An action as a sign and a word, so that colour is never the only cue.
pub fn badge(action: Action, label: String) -> AnyView {
    view! { <span class=format!("badge {}", action.name())><span aria-hidden="true">{action.sign()}</span>{label}</span> }.into_any()
}

pub fn tallies(counts: &Counts) -> AnyView {
    let each = counts
        .tallies()
        .into_iter()
        .map(|tally| badge(tally.action, format!("{} {}", number(tally.count), tally.word)));
    each.collect::<Vec<_>>().into_any()
}

pub fn severity(severity: Severity) -> AnyView {
    view! { <span class=format!("badge {}", severity.name())>{severity.name()}</span> }.into_any()
}

pub fn data_loss() -> AnyView {
    view! { <span class="badge loss">"data loss"</span> }.into_any()
}

/// An address that leads to its change, if it has one.
pub fn address(text: String, route: Option<Route>) -> AnyView {
    let app = App::get();
    match route {
        Some(route) => {
            view! { <button class="link" on:click=move |_| app.go(route.clone())><code>{text}</code></button> }
                .into_any()
        }
        None => view! { <code>{text}</code> }.into_any(),
    }
}

/// A sentence in which backticks mark commands.
pub fn prose(text: &str) -> AnyView {
    let part = |(at, part): (usize, &str)| {
        if at % 2 == 1 {
            view! { <code>{part.to_owned()}</code> }.into_any()
        } else {
            part.to_owned().into_any()
        }
    };
    text.split('`').enumerate().map(part).collect::<Vec<_>>().into_any()
}

pub fn source(source: &Source) -> AnyView {
    view! { <div class="source"><span>{format!("{}:{}", source.file, source.line)}</span><code>{source.expression.clone()}</code></div> }.into_any()
}

pub fn copy_button(text: String, label: &'static str, class: &'static str) -> AnyView {
    let shown = RwSignal::new(label);
    let copy = move |_| {
        // The clipboard exists only on https and on localhost.
        let written = window()
            .is_secure_context()
            .then(|| window().navigator().clipboard().write_text(&text));
        leptos::task::spawn_local(async move {
            let copied = match written {
                Some(promise) => wasm_bindgen_futures::JsFuture::from(promise).await.is_ok(),
                None => false,
            };
            shown.try_set(if copied { "Copied" } else { "Select it to copy" });
        });
    };
    view! { <button class=class aria-live="polite" on:click=copy>{shown}</button> }.into_any()
}

pub fn snippet(text: String) -> AnyView {
    view! { <div class="snippet"><pre>{text.clone()}</pre>{copy_button(text, "Copy", "button")}</div> }.into_any()
}
