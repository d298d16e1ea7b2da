//! The Share and keyboard dialogs.

use js_sys::Array;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tfcause_core::internal::dashboard::{Link, Request};
use tfcause_core::internal::text::count;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::keyboard::{SHORTCUTS, is_dialog_open};
use crate::app::{App, Dialog};
use crate::widgets::copy_button;

#[component]
pub fn Dialogs() -> impl IntoView {
    let app = App::get();
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (element.get(), app.dialog.get()) {
        (Some(element), Some(_)) => drop(element.show_modal()),
        (Some(element), None) => element.close(),
        _ => {}
    });
    view! {
        <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_| if !is_dialog_open() { app.dialog.set(None) }>
            <button class="button close" on:click=move |_| app.dialog.set(None)>"Close"</button>
            {move || app.dialog.get().map(|dialog| match dialog {
                Dialog::Share => view! { <Share /> }.into_any(),
                Dialog::Keys => view! {
                    <h2 id="dialog-title">"Keyboard"</h2>
                    <dl>{SHORTCUTS.map(|(key, does)| view! { <dt><kbd>{key}</kbd></dt><dd>{does}</dd> })}</dl>
                }.into_any(),
            })}
        </dialog>
    }
}

#[component]
fn Share() -> impl IntoView {
    let app = App::get();
    let (full, route) = (RwSignal::new(false), app.route.get_untracked());
    let site = window()
        .location()
        .href()
        .unwrap_or_default()
        .split('#')
        .next()
        .unwrap_or_default()
        .to_owned();
    let is_local = ["//localhost", "//127.0.0.1", "//[::1]"]
        .iter()
        .any(|host| site.contains(host));
    let cause = route.cause.filter(|_| route.item.is_none());
    let link = app.watch::<Link>(move || Request::Link {
        site: site.clone(),
        full: full.get(),
        cause,
        item: route.item,
    });
    let choice = move |label: &'static str, value: bool| {
        view! { <button aria-pressed=move || (full.get() == value).to_string() on:click=move |_| full.set(value)>{label}</button> }
    };
    view! {
        <h2 id="dialog-title">"Share this review"</h2>
        <p>
            "The link itself carries the review, in the part that browsers do not send to a server. "
            "Whoever has it sees the addresses, causes, findings and diffs shown here, with secrets masked. It never holds your files."
        </p>
        <div class="segments" role="group" aria-label="Length">{choice("Short, for a comment", false)}{choice("Full", true)}</div>
        {move || link.get().map(|Link { url, omitted }| view! {
            <div class="link-row">
                <input type="text" readonly aria-label="Link" prop:value=url.clone() />
                {copy_button(url.clone(), "Copy link", "button primary")}
            </div>
            <p class="faint">
                {count(url.len(), "character")}". "
                {if omitted.is_empty() { "Nothing is left out.".into() } else { format!("Left out: {}.", omitted.join(", ")) }}" "
                <a href=url target="_blank" rel="noreferrer">"See what they will see"</a>
            </p>
        })}
        {is_local.then(|| view! { <p class="alert warning">"This page is served from your own machine, so the link opens only here. Send a report file instead."</p> })}
        <h3>"Or send a file"</h3>
        <p>"A report file holds the whole masked review, however large. It opens by drop."</p>
        <button class="button" on:click=move |_| spawn_local(async move { drop(download(app).await) })>"Download report"</button>
    }
}

async fn download(app: App) -> Result<(), JsValue> {
    let bytes = app
        .engine()
        .ok_or("")?
        .call("report", "", &Array::new())
        .await
        .map_err(|_| "")?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&Url::create_object_url_with_blob(&Blob::new_with_u8_array_sequence(
        &Array::of1(&bytes),
    )?)?);
    anchor.set_download("review.tfcause");
    anchor.click();
    Url::revoke_object_url(&anchor.href())
}
