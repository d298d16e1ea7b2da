use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Check, Context, Findings};
use crate::model::plan::Entry;
use crate::report::Severity;

pub(super) const CHECK: Check = Check {
    code: "data-loss",
    title: "Stored data is destroyed",
    meaning: "The plan destroys or replaces an object of a type that holds data or keys. A replacement starts empty.",
    operator: "Confirm that the data is backed up or no longer needed. Otherwise undo the edit that forces this, add a moved block if it is only a rename, or use a removed block with destroy = false. Guard such objects with prevent_destroy.",
    author: None,
    run,
};

/// What each stateful type holds.
static HOLDS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let rows = include_str!("stateful_types.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "));
    rows.flat_map(|(holds, types)| types.split(' ').map(move |name| (name, holds)))
        .collect()
});

/// What is lost, if the change destroys something that holds data.
pub(crate) fn loses_data(entry: &Entry<'_>) -> Option<&'static str> {
    let holds = entry.destroys().then(|| HOLDS.get(entry.parts().resource_type()))??;
    // With these set, the provider only drops the object from the state.
    let before = entry.change.before;
    let is_spared =
        before.get("skip_destroy").text() == "true" || before.get("deletion_policy").text() == "\"ABANDON\"";
    (!is_spared).then_some(holds)
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    for (entry, holds) in cx.changes().filter_map(|entry| Some((entry, loses_data(entry)?))) {
        let setting = |name: &str| entry.change.before.get(name).text();
        let remark = match (setting("skip_final_snapshot"), setting("force_destroy")) {
            ("true", _) => " No final snapshot is taken.",
            ("false", _) => " A final snapshot is taken first.",
            (_, "true") => " force_destroy is set, so this succeeds even if it is not empty.",
            (_, "false") => " force_destroy is off, so the apply fails here unless it is empty.",
            _ => "",
        };
        findings.add(
            Severity::Warning,
            Some(&entry.address),
            format!("It is {}, and {holds} will be lost.{remark}", entry.action().past()),
        );
    }
}
