//! Banners about opening: how far it is, why it failed, and what it replaced.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::App;
use crate::opening::{self, Reunion};
use crate::widgets::Prose;

#[component]
pub fn Status() -> impl IntoView {
    let app = App::get();
    let is_loading = Memo::new(move |_| app.progress.get().is_some());
    let has_replaced = Memo::new(move |_| app.replaced.with(|files| !files.is_empty()));
    let loading = move || is_loading.get().then(|| view! { <Loading /> });
    let problem = move || app.problem.get().map(|text| view! { <Problem text /> });
    let replaced = move || has_replaced.get().then(|| view! { <Replaced /> });
    view! {
        {loading}
        {problem}
        {replaced}
    }
}

#[component]
fn Loading() -> impl IntoView {
    let app = App::get();
    // Once the files are read, nothing tells how much is left.
    let share_while_reading = move || {
        let share = app.progress.get().unwrap_or_default();
        (share < 1.0).then_some(share)
    };
    let stage = move || match share_while_reading() {
        Some(_) => "Reading",
        None => "Tracing causes",
    };
    let cancel = move |_| opening::cancel(app);
    view! {
        <div class="loading" role="status">
            <span>{stage}</span>
            <progress aria-label="Progress" value=share_while_reading></progress>
            <button class="button" on:click=cancel>
                "Cancel"
            </button>
        </div>
    }
}

#[component]
fn Problem(text: String) -> impl IntoView {
    let app = App::get();
    let dismiss = move |_| app.problem.set(None);
    view! {
        <div class="alert error pinned" role="alert">
            <p>
                <Prose text />
            </p>
            <button class="button" on:click=dismiss>
                "Dismiss"
            </button>
        </div>
    }
}

#[component]
fn Replaced() -> impl IntoView {
    let app = App::get();
    let offer = move |label: &'static str, reunion: Reunion| {
        let accept = move |_| spawn_local(opening::reunite(app, reunion));
        view! {
            <button class="button" on:click=accept>
                {label}
            </button>
        }
    };
    let dismiss = move |_| app.replaced.set(Vec::new());
    view! {
        <div class="alert note pinned" role="status">
            <p>"This plan replaced the one that was open."</p>
            {offer("Compare them", Reunion::Compare)}
            {offer("Review both", Reunion::Both)}
            {offer("It is the plan after apply", Reunion::Replan)}
            <button class="button" on:click=dismiss>
                "Dismiss"
            </button>
        </div>
    }
}
