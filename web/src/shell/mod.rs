//! The frame around a review: the top bar, the ways of giving it files, progress and problems.

mod dialogs;
mod keyboard;
mod welcome;

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use tfcause_core::Role;
use web_sys::HtmlInputElement;

use crate::app::{App, Dialog};
use crate::intake;
use crate::review::ReviewPage;
use crate::widgets::prose;

/// The two file inputs, which buttons anywhere on the page can open.
#[derive(Clone, Copy)]
pub struct Pickers {
    files: NodeRef<html::Input>,
    folder: NodeRef<html::Input>,
}

impl Pickers {
    pub fn buttons(files_label: &'static str, files_class: &'static str, folder_label: &'static str) -> impl IntoView {
        let pickers = expect_context::<Self>();
        let open = |input: NodeRef<html::Input>| move |_| input.get().into_iter().for_each(|input| input.click());
        view! {
            <button class=files_class on:click=open(pickers.files)>{files_label}</button>
            {(!folder_label.is_empty()).then(|| view! { <button class="button" on:click=open(pickers.folder)>{folder_label}</button> })}
        }
    }
}

#[component]
pub fn Shell() -> impl IntoView {
    let app = App::provide();
    let pickers = Pickers {
        files: NodeRef::new(),
        folder: NodeRef::new(),
    };
    provide_context(pickers);
    let dragging = accept_drops_and_pastes(app);
    keyboard::listen(app);
    window_event_listener(ev::popstate, move |_| spawn_local(app.follow_address()));
    request_animation_frame(move || {
        app.warm_up();
        spawn_local(app.follow_address());
    });
    let picked = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        spawn_local(app.choose(intake::listed(input.files())));
        input.set_value("");
    };
    Effect::new(move || {
        pickers
            .folder
            .get()
            .iter()
            .for_each(|input| drop(input.set_attribute("webkitdirectory", "")))
    });
    let is_open = Memo::new(move |_| app.summary.with(Option::is_some));

    view! {
        <header class="bar">
            <a class="brand" href="./">"tfcause"</a>
            <input type="file" multiple hidden aria-label="Files" node_ref=pickers.files on:change=picked />
            <input type="file" hidden aria-label="Folder" node_ref=pickers.folder on:change=picked />
            <Show when=move || is_open.get()>
                {Pickers::buttons("Open or add files", "button", "")}
                <button class="button primary" on:click=move |_| app.dialog.set(Some(Dialog::Share))>"Share"</button>
            </Show>
            <button class="button keys" aria-label="Keyboard shortcuts" on:click=move |_| app.dialog.set(Some(Dialog::Keys))>"?"</button>
        </header>
        <main>
            <Status />
            {move || match app.summary.get() {
                Some(summary) => view! { <ReviewPage summary /> }.into_any(),
                None => view! { <welcome::Welcome /> }.into_any(),
            }}
        </main>
        <dialogs::Dialogs />
        <div class="drop-veil" hidden=move || dragging.get() == 0>"Drop to open"</div>
    }
}

/// Returns how many elements the drag is inside; zero when there is no drag.
fn accept_drops_and_pastes(app: App) -> RwSignal<u32> {
    let depth = RwSignal::new(0u32);
    window_event_listener(ev::dragenter, move |_| depth.update(|depth| *depth += 1));
    window_event_listener(ev::dragleave, move |_| {
        depth.update(|depth| *depth = depth.saturating_sub(1))
    });
    window_event_listener(ev::dragover, |event| event.prevent_default());
    let take = move |transfer: Option<web_sys::DataTransfer>| {
        if let Some(files) = transfer.as_ref().map(intake::dropped) {
            spawn_local(async move { app.choose(files.await).await });
        }
    };
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        depth.set(0);
        take(event.data_transfer());
    });
    window_event_listener(ev::paste, move |event| {
        if !keyboard::is_typing() {
            take(event.clipboard_data());
        }
    });
    depth
}

#[component]
fn Status() -> impl IntoView {
    let app = App::get();
    let share = move || app.progress.get().unwrap_or_default();
    let restore = move |old, new| move |_| spawn_local(app.restore(old, new));
    view! {
        <Show when=move || app.progress.with(Option::is_some)>
            <div class="loading" role="status">
                <span>{move || if share() < 1.0 { "Reading" } else { "Tracing causes" }}</span>
                <progress aria-label="Progress" value=move || (share() < 1.0).then(share)></progress>
                <button class="button" on:click=move |_| app.cancel()>"Cancel"</button>
            </div>
        </Show>
        {move || app.problem.get().map(|problem| view! {
            <div class="alert error pinned" role="alert">
                <p>{prose(&problem)}</p>
                <button class="button" on:click=move |_| app.problem.set(None)>"Dismiss"</button>
            </div>
        })}
        <Show when=move || app.has_replaced.get()>
            <div class="alert note pinned" role="status">
                <p>"This plan replaced the one that was open."</p>
                <button class="button" on:click=restore(Some(Role::Baseline), None)>"Compare them"</button>
                <button class="button" on:click=restore(None, None)>"Review both"</button>
                <button class="button" on:click=restore(None, Some(Role::Replan))>"It is the plan after apply"</button>
                <button class="button" on:click=move |_| app.has_replaced.set(false)>"Dismiss"</button>
            </div>
        </Show>
    }
}
