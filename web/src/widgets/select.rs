//! A choice of one among many, or of none.

use leptos::prelude::*;

/// What the value of a real option begins with, since one may be empty.
const REAL: &str = "=";

#[component]
pub fn Select(
    label: &'static str,
    /// The option that stands for no choice.
    any: &'static str,
    /// Each value with its text.
    options: Vec<(String, String)>,
    chosen: Signal<Option<String>>,
    choose: Callback<Option<String>>,
) -> impl IntoView {
    let values: Vec<_> = options.iter().map(|(value, _)| value.clone()).collect();
    // A link or the picture can choose one that is too rare to be offered.
    let unlisted = move || {
        chosen
            .get()
            .filter(|value| !values.contains(value))
            .map(|value| option(value.clone(), value, chosen))
    };
    let on_change = move |event| choose.run(event_target_value(&event).strip_prefix(REAL).map(String::from));
    view! {
        <select aria-label=label class:chosen=move || chosen.with(Option::is_some) on:change=on_change>
            <option value="" prop:selected=move || chosen.with(Option::is_none)>
                {any}
            </option>
            {options.into_iter().map(|(value, text)| option(value, text, chosen)).collect_view()}
            {unlisted}
        </select>
    }
}

fn option(value: String, text: String, chosen: Signal<Option<String>>) -> AnyView {
    let written = format!("{REAL}{value}");
    let is_chosen = move || chosen.with(|chosen| chosen.as_ref() == Some(&value));
    view! {
        <option value=written prop:selected=is_chosen>
            {text}
        </option>
    }
    .into_any()
}
