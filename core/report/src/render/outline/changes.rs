//! The lists of changes.

use tfcause_order::Order;

use super::Outline;
use super::selection::{SelectedItem, Selection, is_destructive};
use crate::render::blocks::{Block, Inline, RichText, bullet, code, faint, left_out, more, plain};
use crate::text::count;
use crate::{Action, AddressParts, Change, ItemId, ItemKind, by_type};

/// Destructive changes listed above the diffs, where each has a diff of its own further down.
const MAX_ABOVE_DIFFS: usize = 50;

/// Items in the order in which they are listed.
#[derive(Default)]
struct SortedItems<'r> {
    destructive: Vec<SelectedItem<'r>>,
    invoked: Vec<SelectedItem<'r>>,
    others: Vec<SelectedItem<'r>>,
    stored: Vec<SelectedItem<'r>>,
}

impl<'r> SortedItems<'r> {
    /// Beside plans, the outputs of a state count as stored too.
    fn new(items: &[SelectedItem<'r>], plans: usize) -> Self {
        let mut sorted = Self::default();
        for &item in items {
            let (id, kind, change) = item;
            let list = if kind == ItemKind::Stored || (plans > 0 && id.owner >= plans) {
                &mut sorted.stored
            } else if is_destructive(&item) {
                &mut sorted.destructive
            } else if change.invoked {
                &mut sorted.invoked
            } else {
                &mut sorted.others
            };
            list.push(item);
        }
        sorted
            .destructive
            .order_by_key(|(.., change)| (!change.data_loss, change.action));
        sorted
            .others
            .order_by_key(|(_, kind, change)| (*kind != ItemKind::Resource, change.action));
        sorted
    }
}

impl<'o> Outline<'o> {
    /// Writes the changes inside a cause's fold. Each change is named once, with its diff if there is room.
    pub(super) fn changes_of_a_cause(&mut self, items: &[SelectedItem<'o>]) {
        let SortedItems {
            destructive,
            invoked,
            others,
            ..
        } = SortedItems::new(items, self.report.plans.len());
        let without_diffs = self.diffs(&[destructive, invoked].concat());
        self.left.destructive -= self.change_list("destructive change", &without_diffs, self.left.destructive);
        let others = self.diffs(&others);
        self.left.others -= self.change_list("other change", &others, self.left.others);
    }

    /// Writes the changes that are not inside any cause's fold.
    pub(super) fn remaining_changes(&mut self, selection: &Selection<'o>) {
        if !self.options.folds || selection.rows.is_empty() {
            return self.lists_and_diffs(SortedItems::new(&selection.items, self.report.plans.len()));
        }
        let planned = || {
            selection
                .unassigned_items
                .iter()
                .filter(|(_, kind, _)| *kind != ItemKind::Stored)
        };
        let are_outputs = planned().all(|(_, kind, _)| *kind == ItemKind::Output);
        let mut summary = vec![plain(count(
            planned().count(),
            if are_outputs { "changed output" } else { "other change" },
        ))];
        let destructive = planned().filter(|item| is_destructive(item)).count();
        summary.extend(
            (destructive > 0)
                .then(|| Inline::Action(Action::Delete, format!(", with {destructive} to destroy or replace"))),
        );
        let inside = self.capture_blocks(|outline| outline.changes_of_a_cause(&selection.unassigned_items));
        if !inside.is_empty() {
            self.fold(summary, inside);
        }
    }

    fn lists_and_diffs(&mut self, sorted: SortedItems<'o>) {
        let SortedItems {
            destructive,
            invoked,
            others,
            stored,
        } = sorted;
        let has_all_diffs = self.budget.is_full();
        let max_destructive = if has_all_diffs {
            MAX_ABOVE_DIFFS
        } else {
            self.budget.destructive
        };
        self.headed_list(
            "To destroy or replace",
            "destructive change",
            &destructive,
            max_destructive,
        );
        self.headed_list("Provider actions", "provider action", &invoked, max_destructive);
        // Where every change gets a diff, a list of them first would only push the diffs down.
        if !has_all_diffs {
            let heading = if destructive.is_empty() && invoked.is_empty() {
                "Changes"
            } else {
                "Other changes"
            };
            let is_too_long = self.budget.brief && others.len() > self.budget.others;
            let is_covered_by_edits = is_too_long && self.report.plans.iter().all(|plan| plan.has_base);
            let listed = if is_covered_by_edits { &[] } else { &others[..] };
            self.headed_list(
                heading,
                "other change",
                listed,
                if is_too_long { 0 } else { self.budget.others },
            );
        }
        let all = [
            destructive,
            invoked,
            others,
            if has_all_diffs { stored } else { Vec::new() },
        ]
        .concat();
        let mut left = Vec::new();
        let diffs = self.capture_blocks(|outline| left = outline.diffs(&all));
        if !diffs.is_empty() {
            self.heading("Diffs");
            self.blocks.extend(diffs);
            if !has_all_diffs {
                self.blocks.extend(more(all.len(), all.len() - left.len(), "diff"));
            }
        }
    }

    fn headed_list(&mut self, heading: &str, noun: &str, list: &[SelectedItem<'_>], max: usize) {
        if !list.is_empty() {
            self.heading(heading);
            self.change_list(noun, list, max);
        }
    }

    /// Lists up to `max` changes and counts the rest by type. Returns how many were listed.
    fn change_list(&mut self, noun: &str, list: &[SelectedItem<'_>], max: usize) -> usize {
        for (id, _, change) in list.iter().take(max) {
            let mut text = self.title(*id, change);
            text.extend(self.diffed.contains(id).then(|| faint(" (its diff is above)")));
            self.blocks.push(bullet(text));
        }
        if let Some(sentence) = left_out(list.len(), max, noun) {
            let types = list[max..]
                .iter()
                .map(|(.., change)| (change.address.part(|it| AddressParts::of(it).resource_type()), 1));
            let types = format!(" By type: {}.", by_type(types, 12).clip(400));
            self.blocks.push(Block::Paragraph(vec![faint(sentence), faint(types)]));
        }
        max.min(list.len())
    }

    pub(super) fn title(&self, id: ItemId, change: &Change) -> RichText {
        let is_removed_output = change.action == Action::Delete && change.address.starts_with("output.");
        let badge = format!(
            "{} {}",
            change.sign(),
            if is_removed_output { "remove" } else { change.label() }
        );
        let mut title = vec![Inline::Action(change.action, badge), plain(" "), code(&change.title())];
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
            title.push(faint(" (the old object will be kept)"));
        }
        if change.imported && change.action != Action::NoOp {
            title.push(faint(" (imported first)"));
        }
        if change.data_loss {
            title.push(Inline::Action(Action::Delete, " (data loss)".into()));
        }
        title
    }
}
