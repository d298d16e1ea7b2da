//! The page before anything is open.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Pickers;
use crate::app::App;
use crate::intake;
use crate::widgets::snippet;

const COMMANDS: &str = "terraform plan -out tfplan\nterraform show -json tfplan > plan.json";

#[component]
pub fn Welcome() -> impl IntoView {
    let app = App::get();
    let typed = RwSignal::new(String::new());
    view! {
        <div class="welcome">
            <h1>"See why, before you approve."</h1>
            <p class="lead">"tfcause groups a Terraform or OpenTofu plan by cause: what is destroyed, which edit started it, and whether the plan can be trusted."</p>
            <section class="drop-zone" aria-label="Open a plan">
                <h2>"Drop a plan anywhere on this page"</h2>
                <p class="faint">"It is read here in your browser. Nothing is uploaded or stored."</p>
                <div class="buttons">
                    {Pickers::buttons("Choose files", "button primary", "Choose a folder")}
                    <button class="button" on:click=move |_| spawn_local(app.open_example())>"Try an example"</button>
                </div>
                <details>
                    <summary>"Or paste it"</summary>
                    <textarea aria-label="Plan JSON, state or log" rows="4" spellcheck="false" autocomplete="off" on:input=move |event| typed.set(event_target_value(&event))></textarea>
                    <button class="button" on:click=move |_| spawn_local(app.choose(intake::pasted(&typed.get())))>"Review the text"</button>
                </details>
            </section>
            <div class="columns">
                <section>
                    <h2>"Make a plan"</h2>
                    {snippet(COMMANDS.into())}
                    <p class="faint">"With OpenTofu, write "<code>"tofu"</code>" for "<code>"terraform"</code>"."</p>
                </section>
                <section>
                    <h2>"Add more, learn more"</h2>
                    <dl>
                        <dt>"Saved plan or sources"</dt><dd>"exact causes, with file and line"</dd>
                        <dt>"State"</dt><dd>"is the plan stale?"</dd>
                        <dt>"Apply log"</dt><dd>"a timeline, and provider faults"</dd>
                    </dl>
                </section>
            </div>
        </div>
    }
}
