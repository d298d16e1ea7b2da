//! Draws a diff. Unchanged runs are folded, and nothing is drawn until it is opened.

use leptos::prelude::*;
use tfcause_core::internal::report::{Line, Mark, runs};
use tfcause_core::internal::text::count;

/// Lines drawn in one go, which keeps each task on the main thread short.
const BATCH: usize = 150;

pub fn diff(lines: Vec<Line>) -> AnyView {
    let folds = lines.iter().any(|line| !line.is_unchanged());
    (!lines.is_empty())
        .then(|| view! { <div class="diff">{batch(&lines, folds)}</div> })
        .into_any()
}

fn batch(lines: &[Line], folds: bool) -> AnyView {
    let (mut views, mut done) = (Vec::new(), 0);
    for run in runs(lines) {
        let room = BATCH.saturating_sub(views.len());
        if folds && run.len() > 2 && run[0].is_unchanged() {
            views.push(later(count(run.len(), "unchanged line"), run.to_vec(), false));
        } else if run.len() > room {
            views.extend(run[..room].iter().map(line));
            views.push(later(
                count(lines.len() - done - room, "more line"),
                lines[done + room..].to_vec(),
                folds,
            ));
            break;
        } else {
            views.extend(run.iter().map(line));
        }
        done += run.len();
    }
    views.into_any()
}

fn later(label: String, lines: Vec<Line>, folds: bool) -> AnyView {
    let open = RwSignal::new(false);
    (move || match open.get() {
        true => batch(&lines, folds),
        false => view! { <button class="fold" on:click=move |_| open.set(true)>{format!("Show {label}")}</button> }
            .into_any(),
    })
    .into_any()
}

fn line(line: &Line) -> AnyView {
    let run = |(mark, text): &(Mark, String)| match mark {
        Mark::Add => view! { <ins>{text.clone()}</ins> }.into_any(),
        Mark::Remove => view! { <del>{text.clone()}</del> }.into_any(),
        _ => text.clone().into_any(),
    };
    let key = format!(
        "{}{}",
        line.key,
        if line.key.is_empty() || line.text.is_empty() {
            ""
        } else {
            " = "
        }
    );
    view! {
        <div class=format!("line {}{}", line.mark.name(), if line.forces { " forcing" } else { "" })>
            <span class="sign">{line.mark.sign()}</span>
            <span style:padding-left=format!("{}ch", 2 * u32::from(line.depth.min(16)))>
                <span class="key">{key}</span>
                {line.text.iter().map(run).collect::<Vec<_>>()}
                {line.forces.then(|| view! { <span class="forces">"forces replacement"</span> })}
                {line.note.clone().map(|note| view! { <span class="remark">{note}</span> })}
            </span>
        </div>
    }
    .into_any()
}
