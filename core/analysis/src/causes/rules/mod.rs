//! The rules of tracing. Each has a file that states its evidence, and tests a case where it holds and a near miss.
//! To add one, write its file and list it here.

mod action {
    pub mod forcing_attribute;
    pub mod moved_or_imported;
    pub mod printed_replacement;
    pub mod recomputed;
    pub mod renamed;
    pub mod replace_triggered_by;
    pub mod stated_reason;
    pub mod tainted;
    pub mod unstated_forcing;
    pub mod updated_argument;
    pub mod waiting_read;
}

mod value {
    pub mod blurring_unknown;
    pub mod edited_here;
    pub mod hidden_source;
    pub mod matching_value;
    pub mod named_reference;
    pub mod only_possible_source;
    pub mod printed_value;
    pub mod reverted_drift;
    pub mod unexplained_unknown;
}

pub(super) use self::value::matching_value::compare_siblings;
use super::explain::{Answer, Inquiry, Lead, Siblings, Subject, Verdict};

type ActionRule = for<'p> fn(Subject<'_, 'p>, &mut Answer<'p>);

/// Why an instance has its action. The rules of one tier add up, and the first tier that answers is the last asked.
pub(super) const FOR_ACTIONS: &[&[ActionRule]] = &[
    &[action::renamed::apply],
    &[action::tainted::apply],
    &[
        action::stated_reason::apply,
        action::replace_triggered_by::apply,
        action::forcing_attribute::apply,
        action::unstated_forcing::apply,
        action::printed_replacement::apply,
        action::updated_argument::apply,
        action::waiting_read::apply,
    ],
    &[action::moved_or_imported::apply],
    &[action::recomputed::apply],
];

enum ValueRule {
    /// Adds to the upstream values that the leaf follows, given those found so far.
    Finds(fn(&Inquiry<'_, '_>, &Siblings, &[Lead]) -> Vec<Lead>),
    /// May settle the matter. It is asked only while nothing upstream has been found.
    Decides(fn(&Inquiry<'_, '_>, &Siblings) -> Option<Verdict>),
}

/// Why one leaf differs, in the order that they are asked.
const FOR_VALUES: &[ValueRule] = &[
    ValueRule::Decides(value::reverted_drift::decide),
    ValueRule::Decides(value::printed_value::decide),
    ValueRule::Finds(value::matching_value::find),
    ValueRule::Finds(value::named_reference::find),
    ValueRule::Finds(value::only_possible_source::find),
    ValueRule::Decides(value::blurring_unknown::decide),
    ValueRule::Decides(value::unexplained_unknown::decide),
    ValueRule::Decides(value::hidden_source::decide),
    ValueRule::Decides(value::edited_here::decide),
];

pub(super) fn judge_value(inquiry: &Inquiry<'_, '_>, siblings: &Siblings) -> Verdict {
    let mut leads = Vec::new();
    for rule in FOR_VALUES {
        match rule {
            ValueRule::Finds(find) => {
                let more = find(inquiry, siblings, &leads);
                leads.extend(more);
            }
            ValueRule::Decides(decide) if leads.is_empty() => {
                if let Some(verdict) = decide(inquiry, siblings) {
                    return verdict;
                }
            }
            ValueRule::Decides(_) => {}
        }
    }
    Verdict::Follows(leads)
}
