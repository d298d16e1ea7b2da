//! The parts of a cause that are shown wherever it is.

use leptos::prelude::*;

use crate::report::{Cause, CauseKind, Edit, Shown, Word};
use crate::widgets::{DataLossBadge, Faint, Tallies};

/// What happened at the root: the edits, or a sentence.
pub fn origin(cause: &Cause) -> AnyView {
    if cause.is_from_edits() {
        let edits = cause.origins.iter().flat_map(|origin| &origin.edit).map(edit);
        return view! { <div class="origin">{edits.collect_view()}</div> }.into_any();
    }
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
    let word = |word| match word {
        Word::Old(text) => view! { <del>{text.to_string()}</del> " " }.into_any(),
        Word::New(text) => view! { <ins>{text.to_string()}</ins> " " }.into_any(),
        Word::Plain(text) | Word::Place(text) | Word::Note(text) => format!("{text} ").into_any(),
    };
    view! { <code class="edit">{edit.words().into_iter().map(word).collect_view()}</code> }.into_any()
}

/// The line that it comes from, or else where it starts.
pub fn title(cause: &Cause) -> String {
    match cause.origins.first() {
        Some(origin) if origin.edited => origin.place(),
        _ => cause.subject.to_string(),
    }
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
    let standing = match (cause.unexplained, cause.undecided) {
        (true, _) => Some("not from these edits"),
        (_, true) => Some("may not be from these edits"),
        _ => None,
    };
    let standing = standing.map(|text| view! { <span class="badge warning">{text}</span> });
    view! { <div class="badges">{standing} {data_loss} <Tallies counts=cause.counts /> {evidence}</div> }.into_any()
}
