//! The parts of a cause that are shown wherever it is.

use leptos::prelude::*;

use crate::report::{Cause, CauseKind, Edit, Shown};
use crate::widgets::{DataLossBadge, Faint, Tallies};

/// What happened at the root: the edits, or a sentence.
pub fn origin(cause: &Cause) -> AnyView {
    let sentence = (!cause.is_plain_edit()).then(|| sentence(&cause.summary));
    let edits = cause.edits.iter().map(edit).collect_view();
    let more = cause.further_edits().map(|text| view! { <Faint text /> });
    let fed_by = (!cause.fed_by.is_empty()).then(|| fed_by(&cause.fed_by));
    let set_at = cause.set_at().map(set_at);
    view! { <div class="origin">{sentence} {edits} {more} {set_at} {fed_by}</div> }.into_any()
}

fn sentence(summary: &str) -> AnyView {
    view! { <p class="summary">{summary.to_owned()}</p> }.into_any()
}

fn edit(edit: &Edit) -> AnyView {
    let verb = edit.verb.map(|verb| format!("{} ", verb.name()));
    let [before, after] = edit.sides().map(|side| side.map(Shown::to_string));
    let arrow = (before.is_some() && after.is_some()).then_some(" → ");
    let before = before.map(|text| view! { <del>{text}</del> });
    let after = after.map(|text| view! { <ins>{text}</ins> });
    let note = edit.note.as_ref().map(|note| format!(" ({note})"));
    view! { <code class="edit">{verb} {edit.place().to_string()} " " {before} {arrow} {after} {note}</code> }.into_any()
}

fn set_at(places: String) -> AnyView {
    view! { <p class="faint">"set at " <code>{places}</code></p> }.into_any()
}

fn fed_by(names: &[Shown]) -> AnyView {
    view! { <p class="faint">"fed by " <code>{Shown::join(names, ", ").to_string()}</code></p> }.into_any()
}

/// What the cause does in all, and how we know.
pub fn weight(cause: &Cause) -> AnyView {
    let data_loss = (cause.data_loss > 0).then(|| view! { <DataLossBadge /> });
    let is_traced = cause.kind != CauseKind::Untraced;
    let evidence = is_traced.then(|| view! { <Faint text=cause.evidence_summary().into() /> });
    view! { <div class="badges">{data_loss} <Tallies counts=cause.counts /> {evidence}</div> }.into_any()
}
