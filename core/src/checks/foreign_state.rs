use rustc_hash::FxHashMap;

use super::stale_state::{Expected, expected};
use super::{Check, Context, Findings};
use crate::model::log::Topic;
use crate::model::plan::ObjectKey;
use crate::model::state::{Object, State};
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "foreign-state",
    title: "The state belongs to another workspace",
    meaning: "The state has another lineage than the one the plan was made from, or shares no object with it.",
    operator: "Check the workspace, the backend key and the account. Do not apply this plan against this state.",
    author: None,
    run,
};

/// The evidence that a state is not a version of the plan's own. Lineage settles it; without the saved plan, objects do.
pub(super) fn is_foreign(
    expected: &FxHashMap<ObjectKey<'_>, Expected<'_>>,
    saved: Option<&State<'_>>,
    state: &State<'_>,
) -> Option<&'static str> {
    let lineage = |state: &State<'_>| state.lineage.clone().filter(|lineage| !lineage.is_empty());
    if let Some((planned, given)) = saved.and_then(lineage).zip(lineage(state)) {
        return (planned != given).then_some("has another lineage than the state in the saved plan");
    }
    let is_shared = |object: &Object<'_>| {
        let id = object.attributes.get("id");
        let migrated = |known: &Expected<'_>| {
            known
                .schema_version()
                .is_some_and(|version| Some(version) != object.schema_version)
        };
        expected.get(&object.key()).is_some_and(|known| {
            migrated(known)
                || known
                    .values
                    .iter()
                    .any(|values| values.get("id").scalar() == id.scalar())
        })
    };
    let both_hold_objects = !expected.is_empty() && state.managed().next().is_some();
    (both_hold_objects && !state.managed().any(is_shared))
        .then_some("shares no object with the state the plan was made from")
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    if cx.messages(Topic::OtherLineage).next().is_some() {
        findings.add(
            Severity::Error,
            None,
            "Terraform refused the saved plan, because it was made from a state with another lineage.",
        );
    }
    for (plan, state) in cx.workspace.states.iter().filter_map(|state| Some((cx.plan()?, state))) {
        if let Some(evidence) = is_foreign(&expected(plan), cx.workspace.saved_state.as_ref(), state) {
            findings.add(Severity::Error, None, format!("{} {evidence}.", state.name));
        }
    }
}
