//! Banners about opening: how far it is, why it failed, and what it replaced.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::{App, Loss};
use crate::opening::{self, Reunion};
use crate::widgets::Prose;

#[component]
pub fn Status() -> impl IntoView {
    let app = App::get();
    let is_loading = Memo::new(move |_| app.progress.get().is_some());
    let loss = Memo::new(move |_| app.earlier.with(|earlier| earlier.as_ref().map(|it| it.loss)));
    let loading = move || is_loading.get().then(|| view! { <Loading /> });
    let problems = move || {
        Some(app.problems.get())
            .filter(|all| !all.is_empty())
            .map(|all| view! { <Problems all /> })
    };
    let undo = move || loss.get().map(|loss| view! { <UndoOffer loss /> });
    let tick_news = move || app.tick_news.get().map(|text| view! { <TickNews text /> });
    view! {
        {loading}
        <div class="banners">{problems} {undo} {tick_news}</div>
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
fn Problems(all: Vec<String>) -> impl IntoView {
    let app = App::get();
    let line = |text| {
        view! {
            <p>
                <Prose text />
            </p>
        }
    };
    view! {
        <div class="alert error banner" role="alert">
            <div tabindex="0">{all.into_iter().map(line).collect_view()}</div>
            {button("Dismiss", move || app.problems.set(Vec::new()))}
        </div>
    }
}

#[component]
fn UndoOffer(loss: Loss) -> impl IntoView {
    let app = App::get();
    let text = match loss {
        Loss::Plan => "This plan replaced the one that was open.",
        Loss::Review => "The review that was open has been closed.",
        Loss::File => "A file has been taken out of the review.",
    };
    let offer = move |(label, reunion)| button(label, move || spawn_local(opening::reunite(app, reunion)));
    let reunions = [
        ("Compare them", Reunion::Compare),
        ("Review both", Reunion::Both),
        ("It is the plan after apply", Reunion::Replan),
    ];
    let reunions = (loss == Loss::Plan).then(|| reunions.map(offer));
    view! {
        <div class="alert note banner" role="status">
            <div>{text}</div>
            {button("Undo", move || spawn_local(opening::undo(app)))}
            {reunions}
            {button("Dismiss", move || app.earlier.set(None))}
        </div>
    }
}

#[component]
fn TickNews(text: String) -> impl IntoView {
    let app = App::get();
    view! {
        <div class="alert note banner" role="status">
            <div>{text}</div>
            {button("Dismiss", move || app.tick_news.set(None))}
        </div>
    }
}

/// Each of these takes its banner away, and the focus with it.
fn button(label: &'static str, act: impl Fn() + 'static) -> AnyView {
    let navigator = App::get().navigator;
    let press = move |_| {
        act();
        navigator.go(navigator.route_now());
    };
    view! {
        <button class="button" on:click=press>
            {label}
        </button>
    }
    .into_any()
}
