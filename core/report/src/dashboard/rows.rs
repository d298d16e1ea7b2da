//! The list of changes: grouped by module, the most dangerous first, filtered, and handed out a window at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::search::Search;
use super::{Filter, Page, Row, Window, graph};
use crate::{Action, AddressParts, Change, ItemId, ItemKind, Report, View};

#[derive(Default)]
pub(super) struct Rows {
    /// Unfiltered, and built on the first request.
    sections: Option<Vec<Section>>,
    /// The filter that `slots` have passed.
    filter: Option<Filter>,
    slots: Vec<Slot>,
}

struct Section {
    title: String,
    kind: ItemKind,
    /// Each item, the most dangerous first.
    items: Vec<(Action, ItemId)>,
}

#[derive(Clone, Copy)]
enum Slot {
    Heading { section: usize, count: usize },
    Item { section: usize, id: ItemId },
}

impl Rows {
    pub fn window(&mut self, view: View<'_>, places: &Places, filter: &Filter, window: Window) -> Page<Row> {
        let sections = self.sections.get_or_insert_with(|| sections(view.report));
        if self.filter.as_ref() != Some(filter) {
            self.slots = Sieve::new(view, places, filter).slots(sections);
            self.filter = Some(filter.clone());
        }
        let slots = self.slots.iter().skip(window.from).take(window.count);
        Page {
            total: self.slots.len(),
            from: window.from,
            items: slots.filter_map(|&slot| row(view.report, sections, slot)).collect(),
        }
    }

    fn item(&self, at: usize) -> Option<ItemId> {
        match self.slots[at] {
            Slot::Item { id, .. } => Some(id),
            Slot::Heading { .. } => None,
        }
    }

    pub fn position(&self, id: ItemId) -> Option<usize> {
        (0..self.slots.len()).find(|&at| self.item(at) == Some(id))
    }

    /// From nowhere, either way leads to the first.
    pub fn neighbour(&self, from: Option<ItemId>, forward: bool) -> Option<ItemId> {
        match from.and_then(|id| self.position(id)) {
            Some(at) if forward => (at + 1..self.slots.len()).find_map(|at| self.item(at)),
            Some(at) => (0..at).rev().find_map(|at| self.item(at)),
            None => (0..self.slots.len()).find_map(|at| self.item(at)),
        }
    }
}

fn is_listed_by_module(kind: ItemKind) -> bool {
    matches!(kind, ItemKind::Resource | ItemKind::Stored)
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
        section
            .items
            .sort_unstable_by_key(|(action, id)| (*action, id.position));
    }
    sections.sort_by_key(|section| (!is_listed_by_module(section.kind), section.items[0].0));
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

fn row(report: &Report, sections: &[Section], slot: Slot) -> Option<Row> {
    let (kind, id) = match slot {
        Slot::Item { section, id } => (sections[section].kind, id),
        Slot::Heading { section, count } => {
            let title = sections[section].title.clone();
            return Some(Row::Heading { title, count });
        }
    };
    let item = report.item(id)?;
    let module = AddressParts::of(&item.address).module;
    let said_by_heading = if is_listed_by_module(kind) && !module.is_empty() {
        module.len() + 1
    } else {
        0
    };
    Some(Row::Item {
        id,
        name: item.title()[said_by_heading..].into(),
        action: item.action,
        label: if kind == ItemKind::Stored { "" } else { item.label() }.into(),
        data_loss: item.data_loss,
    })
}

/// A filter, ready to test items.
struct Sieve<'s> {
    report: &'s Report,
    filter: &'s Filter,
    /// The positions of the changes in the graph node that the filter names.
    in_node: Option<FxHashSet<usize>>,
    search: Search<'s>,
}

impl<'s> Sieve<'s> {
    fn new(view: View<'s>, places: &Places, filter: &'s Filter) -> Self {
        let in_node = filter.cause.zip(filter.node).map(|(cause, node)| {
            let members = graph::build(view.report, places, cause).members;
            members.into_iter().nth(node).into_iter().flatten().collect()
        });
        Self {
            report: view.report,
            filter,
            in_node,
            search: Search::new(view, &filter.search),
        }
    }

    fn slots(&mut self, sections: &[Section]) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (section, Section { kind, items, .. }) in sections.iter().enumerate() {
            let kept: Vec<_> = items
                .iter()
                .map(|(_, id)| *id)
                .filter(|&id| self.passes(id, *kind))
                .collect();
            if !kept.is_empty() {
                slots.push(Slot::Heading {
                    section,
                    count: kept.len(),
                });
                slots.extend(kept.into_iter().map(|id| Slot::Item { section, id }));
            }
        }
        slots
    }

    fn passes(&mut self, id: ItemId, kind: ItemKind) -> bool {
        let Some(item) = self.report.item(id) else { return false };
        let is_in_cause = self.filter.cause.is_none_or(|cause| match &self.in_node {
            _ if id.owner != cause.plan => false,
            Some(positions) => positions.contains(&id.position),
            None => item.causes.contains(&cause.position),
        });
        is_in_cause
            && self.filter.plan.is_none_or(|plan| plan == id.owner)
            && self
                .filter
                .facet
                .is_none_or(|facet| (kind == ItemKind::Resource || item.invoked) && item.has(facet))
            && self.search.matches(id, item)
    }
}
