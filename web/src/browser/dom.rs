//! Finds elements, and moves the focus among them.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

/// Does nothing if there is no element.
pub fn focus(element: Option<Element>) {
    if let Some(element) = element {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

pub fn is_typing() -> bool {
    let Some(focused) = document().active_element() else {
        return false;
    };
    focused.matches("input[type=search], input[type=text], textarea") == Ok(true)
}

/// Asks the document, because a dialog's `close` event can arrive after the next key.
pub fn is_dialog_open() -> bool {
    find("dialog[open]").is_some()
}
