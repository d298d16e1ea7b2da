//! What one more file would let the review check.

use crate::model::Estate;

pub(super) fn for_estate(estate: &Estate<'_>) -> Vec<String> {
    let [workspace] = &estate.workspaces[..] else {
        return Vec::new();
    };
    let has_plan = workspace.plan.is_some();
    let hints = [
        (!has_plan, "The plan JSON would show what changes, and why."),
        (
            has_plan && workspace.sources.is_none(),
            "The folder of .tf sources, or the saved plan, would trace through locals and dynamic blocks, with file and line.",
        ),
        (
            has_plan && workspace.states.is_empty(),
            "The current state would show whether the plan is stale, or from another workspace.",
        ),
        (
            has_plan && workspace.applied.is_none(),
            "The state after apply would show what was not applied, or came out differently.",
        ),
        (
            has_plan && workspace.replan.is_none(),
            "The next plan would show changes that never settle.",
        ),
        (
            estate.schemas.is_empty(),
            "Provider schemas (terraform providers schema -json) would show state migrations, and planned values that contradict the configuration.",
        ),
        (
            workspace.logs.is_empty(),
            "The output of apply -json would give a timeline; a TF_LOG file, the provider's tolerated faults.",
        ),
    ];
    hints
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, hint)| hint.into())
        .collect()
}
