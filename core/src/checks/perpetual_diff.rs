use rustc_hash::FxHashMap;

use super::not_applied::Outcomes;
use super::{Check, Context, Findings};
use crate::diff;
use crate::path::overlap;
use crate::report::{Action, Severity};

pub(super) const CHECK: Check = Check {
    code: "perpetual-diff",
    title: "An applied change is planned again",
    meaning: "The next plan asks for the same value as the one just applied, so the object does not keep it. Every later plan will show this change, and hide real ones behind it.",
    operator: "Write the value in the form that comes back. If something else manages it, add it to ignore_changes.",
    author: Some([
        "Add a DiffSuppressFunc if the two forms are equivalent, or reject the value in a validator if the API cannot keep it. Check that ReadContext and the importer set what the configuration sets.",
        "Use a custom type with semantic equality, or have Read keep the prior value when the API's is equivalent. Check that Read and ImportState set what the configuration sets.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let Some(replan) = &cx.workspace.replan else { return };
    let applied = cx
        .changes()
        .filter(|entry| matches!(entry.action(), Action::Create | Action::Update | Action::Replace));
    let (applied, outcomes) = (
        applied.map(|entry| (entry.key(), entry)).collect::<FxHashMap<_, _>>(),
        Outcomes::new(cx),
    );
    for again in replan.changes.iter().filter(|entry| {
        matches!(entry.action(), Action::Update | Action::Replace) && entry.reason() != "replace_because_tainted"
    }) {
        let Some(first) = applied
            .get(&again.key())
            .filter(|first| outcomes.failure(first).is_none())
        else {
            continue;
        };
        let (wanted, found, wanted_again) = (
            first.change.planned(),
            again.change.before.parse(),
            again.change.planned(),
        );
        let (forcing, forced) = (again.change.replace_paths(), first.change.replace_paths());
        let doubt = if outcomes.is_confirmed(first) || first.action() == Action::Create {
            ""
        } else {
            " If the apply failed here, that is why."
        };
        for leaf in diff::leaves(&[], &found, &wanted_again) {
            let forces = |paths: &[crate::path::Path]| paths.iter().any(|path| overlap(path, &leaf.path));
            // On a replacement all else is an effect; and an unknown repeats only if it forces both times.
            let counts = if leaf.after.has_unknown() {
                forces(&forcing) && forces(&forced)
            } else {
                forcing.is_empty() || forces(&forcing)
            };
            if counts && !leaf.path.is_empty() && wanted.at(&leaf.path) == wanted_again.at(&leaf.path) {
                let say = |found: &str, wanted: &str| {
                    format!("It was applied as {wanted}, reads back as {found}, and is planned again.{doubt}")
                };
                findings.about(Severity::Warning, &again.address, &leaf, &again.change.sides(), say);
            }
        }
    }
}
