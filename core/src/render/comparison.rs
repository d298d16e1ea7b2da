//! What a printed comparison says.

use super::budget::Budget;
use super::outline::{code, diff, more, problems};
use super::{Block, Span};
use crate::Error;
use crate::report::{Action, Comparison, Difference};

/// Differences listed in the terminal's short form.
const BRIEF: usize = 40;

pub(super) fn blocks(comparison: &Comparison, unreadable: &[Error], budget: &Budget) -> Vec<Block> {
    let mut blocks: Vec<_> = problems(unreadable, budget).collect();
    blocks.push(Block::Title(comparison.verdict()));
    let (destructive, others): (Vec<&Difference>, Vec<&Difference>) =
        comparison.differences.iter().partition(|each| each.newly_destructive);
    let mut diffs = if budget.brief { BRIEF } else { budget.diffs };
    let lists = [
        (
            if comparison.of_states {
                "Destroyed"
            } else {
                "New destruction"
            },
            destructive,
            budget.destructive,
        ),
        ("Other differences", others, budget.others),
    ];
    for (heading, list, most) in lists.into_iter().filter(|(_, list, _)| !list.is_empty()) {
        let most = if budget.brief { BRIEF } else { most };
        blocks.push(Block::Heading(heading.into()));
        for each in list.iter().take(most) {
            let tone = if each.newly_destructive {
                Action::Delete
            } else {
                Action::NoOp
            };
            let mut title = vec![
                code(&each.address),
                Span::Plain(" ".into()),
                Span::Action(tone, each.summary.clone()),
            ];
            title.extend(each.plan.as_ref().map(|plan| Span::Faint(format!(" in {plan}"))));
            blocks.push(Block::Item(None, title, Vec::new()));
            blocks.extend(diff(Vec::new(), &each.diff, budget).filter(|_| diffs > 0));
            diffs = diffs.saturating_sub(1);
        }
        blocks.extend(more(list.len(), most, "difference"));
    }
    blocks
}
