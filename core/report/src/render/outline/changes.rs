//! The lists of changes, and their diffs.

use super::Outline;
use super::alike::{Alike, Groups, Pattern};
use crate::render::blocks::{Block, Span, Text, bullet, code, diff, faint, left_out, more, plain};
use crate::render::budget::ALL;
use crate::text::number;
use crate::{Action, AddressParts, Change, Detail, Hop, ItemId, ItemKind, LifecycleStep, Line, Shown, by_type, say};

/// Destructive changes listed above the diffs, where each has a diff of its own further down.
const MOST_ABOVE_DIFFS: usize = 50;
const MOST_HOPS: usize = 5;
/// Changes compared for each diff that there is room for. Those with a diff in common need no room of their own.
const COMPARED_PER_DIFF: usize = 5;

type Item<'r> = (ItemId, ItemKind, &'r Change);

impl Outline<'_> {
    pub(super) fn changes(&mut self) {
        let (stored, planned): (Vec<_>, Vec<_>) =
            self.report.items().partition(|(_, kind, _)| *kind == ItemKind::Stored);
        let is_destructive = |(_, kind, item): &Item<'_>| *kind == ItemKind::Resource && item.action.is_destructive();
        let (mut destructive, mut others): (Vec<_>, Vec<_>) = planned.into_iter().partition(is_destructive);
        let invoked: Vec<_> = others.extract_if(.., |(.., item)| item.invoked).collect();
        destructive.sort_by_key(|(.., change)| (!change.data_loss, change.action));
        others.sort_by_key(|(_, kind, change)| (*kind != ItemKind::Resource, change.action));

        self.change_list(
            "Destroyed or replaced",
            "destructive change",
            &destructive,
            self.budget.destructive.min(self.most_above_diffs()),
        );
        self.change_list(
            "Provider actions",
            "provider action",
            &invoked,
            self.budget.destructive.min(self.most_above_diffs()),
        );
        let heading = if destructive.is_empty() && invoked.is_empty() {
            "Changes"
        } else {
            "Other changes"
        };
        self.change_list(heading, "other change", &others, self.room_for_others(&others));

        let mut all = [destructive, invoked, others].concat();
        if self.budget.diffs == ALL {
            all.extend(stored);
        }
        self.diffs(&all);
    }

    fn most_above_diffs(&self) -> usize {
        if self.budget.diffs == ALL {
            MOST_ABOVE_DIFFS
        } else {
            ALL
        }
    }

    /// Where every change gets a diff, a list of them first would only push the diffs down.
    fn room_for_others(&self, list: &[Item<'_>]) -> usize {
        let is_too_long = self.budget.brief && list.len() > self.budget.others;
        if self.budget.diffs == ALL || is_too_long {
            0
        } else {
            self.budget.others
        }
    }

    fn change_list(&mut self, heading: &str, noun: &str, list: &[Item<'_>], most: usize) {
        let is_told_elsewhere = most == 0 && self.budget.diffs == ALL;
        if list.is_empty() || is_told_elsewhere {
            return;
        }
        self.heading(heading);
        for (id, _, change) in list.iter().take(most) {
            self.blocks.push(bullet(self.title(*id, change)));
        }
        if let Some(sentence) = left_out(list.len(), most, noun) {
            let types = list[most..]
                .iter()
                .map(|(.., change)| (change.address.part(|it| AddressParts::of(it).resource_type()), 1));
            let types = format!(" By type: {}.", by_type(types, 12).clip(400));
            self.blocks.push(Block::Paragraph(vec![faint(sentence), faint(types)]));
        }
    }

    fn title(&self, id: ItemId, change: &Change) -> Text {
        let badge = format!("{} {}", change.sign(), change.label());
        let mut title = vec![Span::Action(change.action, badge), plain(" "), code(&change.title())];
        if let Some(from) = &change.previous_address {
            title.extend([faint(" moved from "), code(from)]);
        }
        title.extend(
            self.report
                .plans
                .get(id.owner)
                .and_then(|plan| self.in_plan(&plan.name)),
        );
        if change.forgets {
            title.push(faint(" (the old object is kept)"));
        }
        if change.imported && change.action != Action::NoOp {
            title.push(faint(" (imported first)"));
        }
        if change.data_loss {
            title.push(Span::Action(Action::Delete, " (data loss)".into()));
        }
        title
    }

    fn diffs(&mut self, items: &[Item<'_>]) {
        if items.is_empty() || self.budget.brief {
            return;
        }
        self.heading("Diffs");
        let mut groups = Groups::new(self.budget.diffs);
        for &item in items.iter().take(self.budget.diffs.saturating_mul(COMPARED_PER_DIFF)) {
            let (id, _, change) = item;
            let Some(detail) = self.view.detail(id, false) else {
                continue;
            };
            let mut lines: Vec<_> = self.remarks(change, &detail).into_iter().map(Line::remark).collect();
            lines.extend_from_slice(&detail.diff);
            let generated = detail.generated_config.clone();
            let pattern = Pattern::of(heading_of(item), &lines)
                .filter(|_| generated.is_none() && change.previous_address.is_none());
            groups.add(change, pattern, (item, lines, generated));
        }
        let mut shown = 0;
        for group in groups.all {
            shown += 1 + group.others.len();
            let others = same_diff(&group);
            let (item, lines, generated) = group.first;
            self.detail(item, lines, group.others.len());
            self.blocks
                .extend(generated.map(|text| Block::Snippet("hcl", text.into())));
            self.blocks.extend(others);
        }
        if items.len() > self.budget.diffs {
            self.blocks.extend(more(items.len(), shown, "diff"));
        }
    }

    /// `others` is how many more changes have this diff.
    fn detail(&mut self, (id, kind, change): Item<'_>, mut lines: Vec<Line>, others: usize) {
        let mut title = if kind == ItemKind::Stored {
            vec![code(&change.title())]
        } else {
            self.title(id, change)
        };
        if others > 0 {
            title.push(plain(format!(" and {} more", number(others))));
        }
        // These have nothing but unchanged values, which must not be folded away.
        if kind == ItemKind::Stored || change.action == Action::Other {
            lines.truncate(self.budget.diff_lines);
            self.blocks.push(Block::Diff(title, lines));
        } else {
            self.blocks.extend(diff(title, &lines, self.budget));
        }
    }

    fn remarks(&self, change: &Change, detail: &Detail) -> Vec<Shown> {
        let mut remarks = vec![change.why.clone()];
        remarks.extend(change.hops.iter().take(MOST_HOPS).map(hop));
        if !detail.steps.is_empty() && self.budget.diffs == ALL {
            remarks.push(say!(
                "Steps: {steps}",
                steps = Shown::join(detail.steps.iter().map(step), ", ")
            ));
        }
        remarks.extend(detail.import_id.iter().map(|id| say!("Import id: {id}", id)));
        remarks.extend(
            detail
                .import_identity
                .iter()
                .map(|identity| say!("Import identity: {identity}", identity)),
        );
        remarks
    }
}

/// All that the title of a diff says, apart from the address.
fn heading_of((id, kind, change): Item<'_>) -> String {
    format!("{} {kind:?} {} {}", id.owner, change.label(), change.data_loss)
}

fn same_diff<T>(group: &Alike<'_, T>) -> Option<Block> {
    let lead = if group.differs_by_key {
        "The same changes, each with its own key: "
    } else {
        "The same changes: "
    };
    let mut text = vec![faint(lead)];
    for (at, other) in group.others.iter().enumerate() {
        text.extend((at > 0).then(|| plain(", ")));
        text.push(code(&other.title()));
    }
    (!group.others.is_empty()).then_some(Block::Paragraph(text))
}

fn hop(hop: &Hop) -> Shown {
    let place = hop
        .sources
        .first()
        .map(|it| say!(", {file}:{line}", file = &it.file, line = Shown::digits(it.line as u64)));
    say!(
        "{attribute} follows {source} ({evidence}{place})",
        attribute = &hop.attribute,
        source = hop.source_name(),
        evidence = hop.evidence.name(),
        place = place.unwrap_or_default(),
    )
}

fn step(step: &LifecycleStep) -> Shown {
    match &step.timeout {
        Some(timeout) => say!("{name} (timeout {timeout})", name = &step.name, timeout),
        None => step.name.clone(),
    }
}
