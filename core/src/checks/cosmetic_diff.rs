use super::agreement::cosmetic;
use super::{Check, Context, Findings};
use crate::diff;
use crate::model::plan::Entry;
use crate::path::{Step, overlap};
use crate::report::{Action, Severity};

pub(super) const CHECK: Check = Check {
    code: "cosmetic-diff",
    title: "A change may be only cosmetic",
    meaning: "The old and new values differ only in case, JSON layout, order, surrounding whitespace, or null against empty. Often the API normalises the value and the change never settles; but case and order can matter.",
    operator: "If the two mean the same, write the value in the form that comes back. Use jsonencode for JSON.",
    author: Some([
        "Add a DiffSuppressFunc, or a StateFunc that normalises. Use TypeSet where order means nothing.",
        "Use a custom type with semantic equality, such as jsontypes.Normalized. Use a set where order means nothing, and have Read keep null and empty as they were configured.",
    ]),
    run,
};

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let next = cx.workspace.replan.iter().flat_map(|replan| &replan.changes);
    cx.changes()
        .chain(next)
        .filter(|entry| matches!(entry.action(), Action::Update | Action::Replace))
        .for_each(|entry| inspect(entry, findings));
}

fn inspect(entry: &Entry<'_>, findings: &mut Findings<'_>) {
    let (change, replaced) = (&entry.change, entry.action() == Action::Replace);
    let forcing = change.replace_paths();
    // An unknown is never cosmetic, and most replacements are forced by one: this spares parsing them.
    if replaced
        && forcing
            .iter()
            .filter_map(|path| path.first()?.name())
            .all(|name| change.after_unknown.get(name).text() == "true")
    {
        return;
    }
    let known: Vec<_> = change
        .deltas()
        .into_iter()
        .filter(|delta| !delta.has_unknown())
        .map(|delta| (delta.name, delta.before.parse(), delta.after.parse()))
        .collect();
    let mut leaves: Vec<_> = known
        .iter()
        .flat_map(|(name, before, after)| diff::leaves(&[Step::from(&**name)], before, after))
        .collect();
    leaves.retain(|leaf| !replaced || forcing.iter().any(|path| overlap(path, &leaf.path)));
    // Null against empty rides along with real edits all the time. It matters only when nothing real changes.
    let has_real_edit = leaves.iter().any(|leaf| cosmetic(leaf).is_none());
    for (leaf, how) in leaves
        .iter()
        .filter(|leaf| !(has_real_edit && leaf.is_noise()))
        .filter_map(|leaf| Some((leaf, cosmetic(leaf)?)))
    {
        let (severity, effect) = if replaced {
            (Severity::Warning, ", yet it forces a replacement")
        } else {
            (Severity::Note, "")
        };
        let say = |old: &str, new: &str| {
            format!("From {old} to {new} may be cosmetic: the only difference is {how}{effect}.")
        };
        findings.about(severity, &entry.address, leaf, &change.sides(), say);
    }
}
