//! The list of changes: grouped by module, the most dangerous first, filtered, and handed out a window at a time.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use tfcause_order::Order;

use super::{Choices, Filter, ItemRow, Page, Row, Rows, Window};
use crate::filter::{Search, SearchIndex, is_listed_by_module};
use crate::{Action, AddressParts, Change, ItemId, ItemKind, Report, View};

/// The work of one round of a search, in items looked at. It takes a few hundredths of a second.
const WORK_PER_ROUND: usize = 60_000;
/// Modules, and types, that are offered as filters.
const MAX_CHOICES: usize = 300;

#[derive(Default)]
pub(super) struct ItemList {
    /// The unfiltered sections, built on the first request.
    sections: Option<Vec<Section>>,
    index: SearchIndex,
    filtered: Option<FilteredRows>,
}

struct Section {
    title: String,
    kind: ItemKind,
    /// The section's items, the most dangerous first.
    items: Vec<(Action, ItemId)>,
}

#[derive(Clone, Copy)]
enum RowSlot {
    Heading { section: usize, count: usize },
    Item { section: usize, id: ItemId },
}

impl ItemList {
    pub fn window(&mut self, view: View<'_>, filter: &Filter, window: Window) -> Rows {
        let sections = self.sections.get_or_insert_with(|| sections(view.report));
        self.filtered.take_if(|filtered| filtered.filter != *filter);
        let filtered = self.filtered.get_or_insert_with(|| FilteredRows::new(filter, sections));
        filtered.advance(view, sections, &mut self.index);
        let slots = filtered.slots.iter().skip(window.from).take(window.count);
        Rows {
            page: Page {
                total: filtered.slots.len(),
                from: window.from,
                items: slots.filter_map(|&slot| row(view.report, sections, slot)).collect(),
            },
            matches: filtered.matches,
            unsearched: filtered.unsearched,
        }
    }

    fn slots(&self) -> &[RowSlot] {
        self.filtered.as_ref().map_or(&[], |filtered| &filtered.slots)
    }

    fn item(&self, at: usize) -> Option<ItemId> {
        match self.slots()[at] {
            RowSlot::Item { id, .. } => Some(id),
            RowSlot::Heading { .. } => None,
        }
    }

    pub fn position(&self, id: ItemId) -> Option<usize> {
        (0..self.slots().len()).find(|&at| self.item(at) == Some(id))
    }

    /// Returns the next or previous item, or the first item if `from` is not in the list.
    pub fn neighbour(&self, from: Option<ItemId>, forward: bool) -> Option<ItemId> {
        match from.and_then(|id| self.position(id)) {
            Some(at) if forward => (at + 1..self.slots().len()).find_map(|at| self.item(at)),
            Some(at) => (0..at).rev().find_map(|at| self.item(at)),
            None => (0..self.slots().len()).find_map(|at| self.item(at)),
        }
    }
}

fn sections(report: &Report) -> Vec<Section> {
    let names = report
        .plans
        .iter()
        .map(|plan| &plan.name)
        .chain(report.states.iter().map(|state| &state.name));
    let mut by_owner: Vec<_> = names
        .enumerate()
        .map(|(owner, name)| (name, sections_of(report, owner)))
        .collect();
    by_owner.retain(|(_, sections)| !sections.is_empty());
    if by_owner.len() > 1 {
        for (name, sections) in &mut by_owner {
            for section in sections {
                section.title = format!("{name} · {}", section.title);
            }
        }
    }
    by_owner.into_iter().flat_map(|(_, sections)| sections).collect()
}

fn sections_of(report: &Report, owner: usize) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut positions = FxHashMap::default();
    for (id, kind, item) in report.items_of(owner) {
        let title = heading(kind, item);
        let at = *positions.entry((kind, title)).or_insert(sections.len());
        if at == sections.len() {
            let (title, items) = (title.into(), Vec::new());
            sections.push(Section { title, kind, items });
        }
        sections[at].items.push((item.action, id));
    }
    for section in &mut sections {
        section.items.order_by_key(|(action, id)| (*action, id.position));
    }
    sections.order_by_key(|section| (!is_listed_by_module(section.kind), section.items[0].0));
    sections
}

fn heading(kind: ItemKind, item: &Change) -> &str {
    match (kind, AddressParts::of(&item.address).module) {
        (ItemKind::Output, _) => "Outputs",
        (ItemKind::Deferred, _) => "Deferred to a later plan",
        (ItemKind::Invocation, _) => "Actions invoked",
        (_, "") => "Root module",
        (_, module) => module,
    }
}

fn row(report: &Report, sections: &[Section], slot: RowSlot) -> Option<Row> {
    let (kind, id) = match slot {
        RowSlot::Item { section, id } => (sections[section].kind, id),
        RowSlot::Heading { section, count } => {
            let title = sections[section].title.clone();
            return Some(Row::Heading { title, count });
        }
    };
    let item = report.item(id)?;
    let module = AddressParts::of(&item.address).module;
    let module_prefix_len = if is_listed_by_module(kind) && !module.is_empty() {
        module.len() + 1
    } else {
        0
    };
    Some(Row::Item(item_row(report, id, item, module_prefix_len)))
}

/// Builds an item's row, leaving the first `skipped` bytes out of its name.
pub(super) fn item_row(report: &Report, id: ItemId, item: &Change, skipped: usize) -> ItemRow {
    ItemRow {
        id,
        name: item.title()[skipped..].into(),
        action: item.action,
        label: if id.owner < report.plans.len() {
            item.label()
        } else {
            ""
        }
        .into(),
        besides: item.extra_labels().into_iter().map(String::from).collect(),
        data_loss: item.data_loss,
    }
}

pub(super) fn choices(report: &Report) -> Choices {
    let (mut instances, mut types) = (FxHashMap::default(), FxHashMap::default());
    for (.., item) in report.items().filter(|(_, kind, _)| is_listed_by_module(*kind)) {
        let parts = AddressParts::of(&item.address);
        *types.entry(parts.resource_type()).or_default() += 1;
        instances.entry(parts.module).or_insert((parts, 0)).1 += 1;
    }
    let mut modules = FxHashMap::<String, usize>::default();
    for (parts, count) in instances.into_values() {
        *modules.entry(parts.module_path()).or_default() += count;
    }
    Choices {
        modules: commonest(modules),
        types: commonest(types),
    }
}

/// Returns the `MAX_CHOICES` commonest names with their counts, sorted by name.
fn commonest(counts: FxHashMap<impl Into<String>, usize>) -> Vec<(String, usize)> {
    let mut all: Vec<(String, usize)> = counts.into_iter().map(|(name, count)| (name.into(), count)).collect();
    all.order_by_key(|(_, count)| Reverse(*count));
    all.truncate(MAX_CHOICES);
    all.order();
    all
}

/// A filter, and the rows that have passed it so far.
struct FilteredRows {
    filter: Filter,
    search: Search,
    slots: Vec<RowSlot>,
    /// The position of the last heading in `slots`.
    heading: usize,
    /// The positions of the next section to test, and of the next item in that section.
    next: (usize, usize),
    matches: usize,
    unsearched: usize,
}

impl FilteredRows {
    fn new(filter: &Filter, sections: &[Section]) -> Self {
        Self {
            filter: filter.clone(),
            search: Search::new(&filter.words.search),
            slots: Vec::new(),
            heading: 0,
            next: (0, 0),
            matches: 0,
            unsearched: sections.iter().map(|section| section.items.len()).sum(),
        }
    }

    /// Does one round of work.
    fn advance(&mut self, view: View<'_>, sections: &[Section], index: &mut SearchIndex) {
        self.search.spent = 0;
        while self.search.spent < WORK_PER_ROUND
            && let Some(section) = sections.get(self.next.0)
        {
            let Some(&(_, id)) = section.items.get(self.next.1) else {
                self.next = (self.next.0 + 1, 0);
                continue;
            };
            let item = view
                .report
                .item(id)
                .filter(|item| self.filter.admits(id, section.kind, item));
            if item.is_some_and(|item| self.search.matches(view, index, id, item)) {
                self.add(self.next.0, id);
            }
            self.next.1 += 1;
            self.unsearched -= 1;
        }
    }

    fn add(&mut self, section: usize, id: ItemId) {
        match self.slots.get_mut(self.heading) {
            Some(RowSlot::Heading { section: last, count }) if *last == section => *count += 1,
            _ => {
                self.heading = self.slots.len();
                self.slots.push(RowSlot::Heading { section, count: 1 });
            }
        }
        self.slots.push(RowSlot::Item { section, id });
        self.matches += 1;
    }
}
