use crate::providers::{self, Effect};
use super::statement::statement;
use super::{Check, Context, Fact, Finding};

pub(super) const CHECK: Check = Check {
    code: "data-loss",
    title: "Stored data is destroyed",
    meaning: "The plan destroys or replaces an object of a type that holds data or keys. A replacement starts empty.",
    operator: "Confirm that the data is backed up or no longer needed. Otherwise undo the edit that forces this, add a moved block if it is only a rename, or use a removed block with destroy = false. Guard such objects with prevent_destroy.",
    author: None,
    run,
};

fn run<'e>(cx: &Context<'_, 'e>, findings: &mut Vec<Finding<'e>>) {
    let facts = providers::facts();
    for entry in cx.changes() {
        let Some(holds) = facts.data_lost_by(entry) else { continue };
        let effects = facts.destroy_effects(entry.change.before);
        let remark = match effects.iter().map(|(effect, _)| effect).min() {
            Some(Effect::NoFinalSnapshot) => " No final snapshot is taken.",
            Some(Effect::FinalSnapshot) => " A final snapshot is taken first.",
            Some(Effect::EmptiedFirst) => " force_destroy is set, so this succeeds even if it is not empty.",
            Some(Effect::RefusedUnlessEmpty) => " force_destroy is off, so the apply fails here unless it is empty.",
            _ => "",
        };
        let statement = statement!(
            "It is {action}, and {holds} will be lost.{remark}",
            action = Fact::Action(entry.action()),
            holds = Fact::Words(holds),
            remark = Fact::Words(remark),
        );
        findings.push(Finding::warning(statement).on(entry.key()));
    }
}
