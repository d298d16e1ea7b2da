//! An open review: its head, and the screen of the chosen tab.

mod apply;
mod causes;
mod changes;
mod compare;
mod context;
mod drift;
mod files;
mod findings;
mod head;
mod hints;
mod preview;
mod step;

use std::sync::Arc;

use leptos::prelude::*;

use self::apply::Apply;
use self::causes::{CausePage, Overview};
use self::changes::Changes;
pub use self::changes::{focus_search, leave_search};
use self::compare::Compare;
use self::drift::DriftList;
use self::files::Files;
use self::findings::Findings;
use self::head::{Head, current_tab};
use self::preview::PreviewPage;
pub use self::step::{Direction, step};
use crate::app::App;
use crate::report::{CauseId, Summary};
use crate::route::Tab;

#[component]
pub fn ReviewPage(summary: Arc<Summary>) -> impl IntoView {
    let navigator = App::get().navigator;
    context::provide_summary(summary);
    let tab = current_tab();
    let cause = Memo::new(move |_| navigator.route().cause);
    view! {
        <div class="review" class:filling=move || tab.get() == Tab::Changes>
            <Head tab />
            {move || screen(tab.get(), cause)}
        </div>
    }
}

/// Only Causes reads `cause`, so the other screens are not drawn again when it changes.
fn screen(tab: Tab, cause: Memo<Option<CauseId>>) -> AnyView {
    match tab {
        Tab::Causes => match cause.get() {
            Some(id) => view! { <CausePage id /> }.into_any(),
            None => view! { <Overview /> }.into_any(),
        },
        Tab::Changes => view! { <Changes /> }.into_any(),
        Tab::Findings => view! { <Findings /> }.into_any(),
        Tab::Drift => view! { <DriftList /> }.into_any(),
        Tab::Apply => view! { <Apply /> }.into_any(),
        Tab::Compare => view! { <Compare /> }.into_any(),
        Tab::Preview => view! { <PreviewPage /> }.into_any(),
        Tab::Files => view! { <Files /> }.into_any(),
    }
}
