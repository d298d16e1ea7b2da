//! The open files, the role each was given, and what one more would allow.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tfcause_core::Role;
use tfcause_core::internal::dashboard::Summary;
use tfcause_core::internal::report::File;

use super::summary;
use crate::app::App;
use crate::intake::Chosen;
use crate::route::{Route, Tab};
use crate::shell::Pickers;
use crate::widgets::prose;

fn label(role: Role) -> &'static str {
    match role {
        Role::Plan => "Plan",
        Role::State => "State",
        Role::Applied => "State after apply",
        Role::Replan => "Next plan",
        Role::Baseline => "Earlier version",
        Role::Schemas => "Provider schemas",
        Role::Log => "Log",
        Role::SavedPlan => "Saved plan",
        Role::Sources => "Sources",
        _ => "Report",
    }
}

#[component]
pub fn Files() -> impl IntoView {
    let (app, summary) = (App::get(), summary());
    let editable = summary.live && !app.files().is_empty();
    let problem = |problem: &tfcause_core::Error| {
        view! { <li><span><span class="badge error">"not reviewed"</span>" "{prose(&problem.to_string())}</span>{editable.then(|| remove(app, problem.file()))}</li> }
    };
    view! {
        <div class="page">
            <ul class="card files" hidden=summary.files.is_empty() && summary.problems.is_empty()>
                {summary.problems.iter().map(problem).collect::<Vec<_>>()}
                {summary.files.iter().take(500).map(|file| row(app, file, editable, summary.files.len() > 1)).collect::<Vec<_>>()}
            </ul>
            {hints(&summary)}
        </div>
    }
}

/// Reviews the files again, altered, and comes back to this tab.
fn reopen(app: App, alter: impl FnOnce(&mut Vec<Chosen>)) {
    let mut files = app.files();
    alter(&mut files);
    spawn_local(async move {
        if !files.is_empty() && app.open(files).await {
            app.go(Route::to(Tab::Files));
        }
    });
}

fn remove(app: App, name: &str) -> AnyView {
    let name = name.to_owned();
    let label = format!("Remove {name}");
    view! { <button class="button" aria-label=label on:click=move |_| reopen(app, |files| files.retain(|file| file.info.name != name))>"Remove"</button> }.into_any()
}

fn row(app: App, file: &File, editable: bool, removable: bool) -> AnyView {
    let choice = |&role: &Role| {
        let name = file.name.clone();
        let assign = move |files: &mut Vec<Chosen>, name: &str| {
            for chosen in files.iter_mut().filter(|chosen| chosen.info.name == name) {
                (chosen.info.role, chosen.info.in_folder) = (Some(role), false);
            }
        };
        view! { <button aria-pressed=(role == file.role).to_string() on:click=move |_| reopen(app, |files| assign(files, &name))>{label(role)}</button> }
    };
    let roles = match editable && !file.choices.is_empty() {
        true => view! { <div class="segments" role="group" aria-label=format!("Role of {}", file.name)>{file.choices.iter().map(choice).collect::<Vec<_>>()}</div> }.into_any(),
        false => view! { <span class="badge note">{label(file.role)}</span> }.into_any(),
    };
    view! {
        <li>
            <span><code>{file.name.clone()}</code>{file.note.clone().map(|note| view! { " "<span class="faint">{note}</span> })}</span>
            {roles}
            {(editable && removable && file.role != Role::Sources).then(|| remove(app, &file.name))}
        </li>
    }
    .into_any()
}

pub fn hints(summary: &Summary) -> AnyView {
    let section = || {
        view! {
            <section class="hints">
                <h2>"With one more file"</h2>
                <ul>{summary.hints.iter().map(|hint| view! { <li>{hint.clone()}</li> }).collect::<Vec<_>>()}</ul>
                <div class="buttons">{Pickers::buttons("Add files", "button", "Add a folder")}</div>
            </section>
        }
    };
    (!summary.hints.is_empty()).then(section).into_any()
}
