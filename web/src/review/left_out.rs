//! Says what a short link lacks, wherever that would otherwise pass for all there is.

use leptos::prelude::*;

use super::context::summary;
use crate::report::Shown;

#[component]
pub fn LeftOut() -> impl IntoView {
    let omitted = &summary().omitted;
    let text = format!(
        "To stay short, this link leaves out {}. The counts are complete. ",
        Shown::join(omitted, ", ")
    );
    (!omitted.is_empty()).then(|| {
        view! {
            <p class="left-out">
                {text} "To see it all, drop the plan on this page, or ask the link's sender for a report file ("
                <code>"tfcause review --format report"</code> ")."
            </p>
        }
    })
}
