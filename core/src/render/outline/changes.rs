//! The lists of changes, and their diffs.

use super::{Outline, code, diff, more, plain};
use crate::address::Address;
use crate::order::Order;
use crate::render::budget::ALL;
use crate::render::{Block, Span, Text};
use crate::report::{self, Action, Change};
use crate::review::ItemId;
use crate::text::clip;

impl Outline<'_> {
    fn title(&self, (owner, _): ItemId, change: &Change) -> Text {
        let mut title = vec![
            Span::Action(change.action, format!("{} {}", change.action.sign(), change.label())),
            plain(" "),
            code(&change.title()),
        ];
        title.extend(
            change
                .previous_address
                .iter()
                .flat_map(|from| [Span::Faint(" moved from ".into()), code(from)]),
        );
        title.extend(self.report.plans.get(owner).and_then(|plan| self.in_plan(&plan.name)));
        title.extend(
            change
                .data_loss
                .then(|| Span::Action(Action::Delete, " (data loss)".into())),
        );
        title
    }

    pub(super) fn changes(&mut self) {
        let (mut destructive, mut others) = (Vec::new(), Vec::new());
        for (owner, plan) in self.report.plans.iter().enumerate() {
            for (at, change) in plan.items().enumerate() {
                let destroys = change.action.is_destructive() && at < plan.changes.len();
                if destroys { &mut destructive } else { &mut others }.push(((owner, at), change));
            }
        }
        destructive.order_by_key(|(_, change)| (!change.data_loss, change.action));
        others.order_by_key(|((owner, at), change)| (*at >= self.report.plans[*owner].changes.len(), change.action));
        // A long list would bury the causes, which already count every replacement. Plain destroys are still named.
        let (mut most_destructive, mut most_others) = (self.budget.destructive, self.budget.others);
        if self.budget.brief && destructive.len() > most_destructive {
            most_destructive = destructive
                .iter()
                .take(most_destructive)
                .take_while(|(_, it)| it.data_loss || it.action == Action::Delete)
                .count();
        }
        if self.budget.brief && others.len() > most_others {
            most_others = 0;
        }
        // Where every change gets a diff, a list of them first would only push the diffs down.
        if self.budget.diffs == ALL {
            (most_destructive, most_others) = (most_destructive.min(50), 0);
        }
        let lists = [
            (
                "Destroyed or replaced",
                "destructive change",
                &destructive,
                most_destructive,
            ),
            (
                if destructive.is_empty() {
                    "Changes"
                } else {
                    "Other changes"
                },
                "other change",
                &others,
                most_others,
            ),
        ];
        for (heading, noun, list, most) in lists.into_iter().filter(|(_, _, list, most)| {
            !list.is_empty() && (*most > 0 || self.budget.diffs != ALL && !self.budget.brief)
        }) {
            self.blocks.push(Block::Heading(heading.into()));
            for (id, change) in list.iter().take(most) {
                self.blocks.push(Block::Item(None, self.title(*id, change), Vec::new()));
            }
            let rest = list
                .iter()
                .skip(most)
                .map(|(_, change)| (Address::split(&change.address).resource_type(), 1));
            self.blocks.extend(more(list.len(), most, noun).map(|mut block| {
                if let Block::Paragraph(text) = &mut block {
                    text.push(Span::Faint(format!(
                        " By type: {}.",
                        clip(&report::by_type(rest, 12), 400)
                    )));
                }
                block
            }));
        }
        let states = self
            .report
            .states
            .iter()
            .enumerate()
            .filter(|_| self.budget.diffs == ALL);
        let objects = states.flat_map(|(at, state)| {
            state
                .objects
                .iter()
                .enumerate()
                .map(move |(index, object)| ((at, index), object))
        });
        let objects = objects.map(|((at, index), object)| ((self.report.plans.len() + at, index), object));
        let all: Vec<_> = destructive.into_iter().chain(others).chain(objects).collect();
        self.blocks
            .extend((!all.is_empty() && !self.budget.brief).then(|| Block::Heading("Diffs".into())));
        all.iter()
            .take(self.budget.diffs)
            .for_each(|(id, change)| self.detail(*id, change));
        self.blocks
            .extend(more(all.len(), self.budget.diffs, "diff").filter(|_| !self.budget.brief));
    }

    fn detail(&mut self, id: ItemId, change: &Change) {
        let Some(detail) = self.review.detail(id, false) else {
            return;
        };
        let remark = |note: String| report::Line {
            mark: report::Mark::Same,
            note: Some(note),
            ..report::Line::default()
        };
        let mut lines = vec![remark(change.why.to_string())];
        for hop in change.hops.iter().take(5) {
            let place = hop
                .sources
                .first()
                .map(|source| format!(", {}:{}", source.file, source.line))
                .unwrap_or_default();
            lines.push(remark(format!(
                "{} follows {} ({}{place})",
                hop.attribute,
                hop.source_name(),
                hop.evidence.name()
            )));
        }
        let steps: Vec<_> = detail
            .steps
            .iter()
            .map(|step| {
                step.timeout
                    .as_ref()
                    .map_or(step.name.clone(), |it| format!("{} (timeout {it})", step.name))
            })
            .collect();
        lines.extend(
            (!steps.is_empty() && self.budget.diffs == ALL).then(|| remark(format!("Steps: {}", steps.join(", ")))),
        );
        lines.extend(detail.import_id.iter().map(|id| remark(format!("Import id: {id}"))));
        // An object in a state has nothing but unchanged values, which must not be folded away.
        let is_stored = id.0 >= self.report.plans.len();
        let title = if is_stored {
            vec![code(&change.title())]
        } else {
            self.title(id, change)
        };
        lines.extend_from_slice(&detail.diff);
        self.blocks.extend(if is_stored || change.action == Action::Other {
            Some(Block::Diff(
                title,
                lines.into_iter().take(self.budget.diff_lines).collect(),
            ))
        } else {
            diff(title, &lines, self.budget)
        });
        self.blocks
            .extend(detail.generated_config.clone().map(|text| Block::Snippet("hcl", text)));
    }
}
