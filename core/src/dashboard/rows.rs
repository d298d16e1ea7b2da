//! The list of changes: grouped by module, the most dangerous first, filtered, and handed out a window at a time.

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::{Filter, ItemId, Page, Row, Window};
use crate::Review;
use crate::address::Address;
use crate::order::Order;
use crate::report::{Action, Change};

/// Items whose masked values a search reads. Building a diff takes some 0.2 ms.
const MOST_CONFIRMED: usize = 100;

enum Slot {
    /// A section, and how many of its items pass the filter.
    Heading(usize, usize),
    Item(ItemId),
}

#[derive(Default)]
pub(super) struct Rows {
    /// The title and items of each section, unfiltered.
    sections: Option<Vec<(String, Vec<ItemId>)>>,
    filter: Option<Filter>,
    slots: Vec<Slot>,
}

/// The heading of an item that is no resource change, by its position in its plan.
fn other_kind(review: &Review<'_>, (owner, at): ItemId) -> Option<&'static str> {
    let plan = review.report.plans.get(owner)?;
    let past = at.checked_sub(plan.changes.len())?;
    Some(match past.checked_sub(plan.outputs.len()) {
        None => "Outputs",
        Some(past) if past < plan.deferred.len() => "Deferred to a later plan",
        Some(_) => "Actions invoked",
    })
}

fn sections(review: &Review<'_>) -> Vec<(String, Vec<ItemId>)> {
    let report = &review.report;
    let names: Vec<_> = report
        .plans
        .iter()
        .map(|plan| &plan.name)
        .chain(report.states.iter().map(|state| &state.name))
        .collect();
    let several = (0..names.len())
        .filter(|&owner| review.items(owner).next().is_some())
        .count()
        > 1;
    let mut all = Vec::new();
    for (owner, name) in names.iter().enumerate() {
        let (mut own, mut position) = (Vec::<(bool, &str, Vec<(Action, usize)>)>::new(), FxHashMap::default());
        for (at, item) in review.items(owner).enumerate() {
            let kind = other_kind(review, (owner, at));
            let title = kind.unwrap_or_else(|| {
                Some(Address::split(&item.address).module)
                    .filter(|it| !it.is_empty())
                    .unwrap_or("Root module")
            });
            let section = *position.entry(title).or_insert(own.len());
            own.extend((section == own.len()).then(|| (kind.is_some(), title, Vec::new())));
            own[section].2.push((item.action, at));
        }
        own.iter_mut().for_each(|(_, _, items)| items.order());
        own.order_by_key(|(is_other, _, items)| (*is_other, items[0].0));
        all.extend(own.into_iter().map(|(_, title, items)| {
            (
                if several {
                    format!("{name} · {title}")
                } else {
                    title.into()
                },
                items.into_iter().map(|(_, at)| (owner, at)).collect(),
            )
        }));
    }
    all
}

/// Matches addresses in any case, and values exactly. Values are matched only as they are shown, masked.
struct Search<'s> {
    review: &'s Review<'s>,
    text: &'s str,
    words: Vec<Finder<'s>>,
    finder: Finder<'s>,
    confirmed: usize,
}

impl Search<'_> {
    fn matches(&mut self, id: ItemId, item: &Change) -> bool {
        let address = item.address.to_ascii_lowercase();
        if self.words.iter().all(|word| word.find(address.as_bytes()).is_some()) {
            return true;
        }
        let raw = self.review.raw_values(id);
        if self.text.len() < 3
            || raw.is_some_and(|sides| sides.iter().all(|side| self.finder.find(side.as_bytes()).is_none()))
        {
            return false;
        }
        // Text found in so many objects is no fragment of one secret; a whole secret is refused outright.
        if raw.is_some() && self.confirmed >= MOST_CONFIRMED {
            return !self.review.is_secret(self.text);
        }
        self.confirmed += 1;
        let holds = |line: &crate::report::Line| {
            line.key.contains(self.text) || line.text.iter().any(|(_, run)| run.contains(self.text))
        };
        self.review
            .detail(id, false)
            .is_some_and(|detail| detail.diff.iter().any(holds))
    }
}

impl Rows {
    /// `members` are the changes in the graph node that the filter names, in order.
    pub fn window(
        &mut self,
        review: &Review<'_>,
        filter: &Filter,
        members: Option<Vec<usize>>,
        window: Window,
    ) -> Page<Row> {
        let sections = self.sections.get_or_insert_with(|| sections(review));
        if self.filter.as_ref() != Some(filter) {
            let text = filter.search.trim();
            let lowercase = text.to_ascii_lowercase();
            let words = lowercase.split_whitespace().map(Finder::new).collect();
            let mut search = Search {
                review,
                text,
                words,
                finder: Finder::new(text),
                confirmed: 0,
            };
            let mut passes = |id: ItemId, item: &Change| {
                let in_cause = |(plan, cause)| {
                    id.0 == plan
                        && members
                            .as_ref()
                            .map_or(item.causes.contains(&cause), |it| it.binary_search(&id.1).is_ok())
                };
                filter.plan.is_none_or(|plan| plan == id.0)
                    && filter
                        .action
                        .as_ref()
                        .is_none_or(|action| item.is(action) && other_kind(review, id).is_none())
                    && filter.cause.is_none_or(in_cause)
                    && (text.is_empty() || search.matches(id, item))
            };
            self.slots.clear();
            for (section, (_, items)) in sections.iter().enumerate() {
                let kept: Vec<_> = items
                    .iter()
                    .filter(|&&id| review.item(id).is_some_and(|item| passes(id, item)))
                    .collect();
                self.slots
                    .extend((!kept.is_empty()).then_some(Slot::Heading(section, kept.len())));
                self.slots.extend(kept.into_iter().map(|&id| Slot::Item(id)));
            }
            self.filter = Some(filter.clone());
        }
        let row = |slot: &Slot| match *slot {
            Slot::Heading(section, count) => Some(Row::Heading {
                title: sections[section].0.clone(),
                count,
            }),
            Slot::Item(id) => review.item(id).map(|item| {
                let (title, kind) = (item.title(), other_kind(review, id));
                let module = Address::split(&item.address).module.len();
                let name = if module == 0 || kind.is_some() {
                    title
                } else {
                    title[module + 1..].into()
                };
                let label = if id.0 < review.report.plans.len() {
                    item.label()
                } else {
                    ""
                };
                Row::Item {
                    id,
                    name,
                    action: item.action,
                    label: label.into(),
                    data_loss: item.data_loss,
                }
            }),
        };
        let items = self
            .slots
            .iter()
            .skip(window.from)
            .take(window.count)
            .filter_map(row)
            .collect();
        Page {
            total: self.slots.len(),
            from: window.from,
            items,
        }
    }

    fn item(&self, at: usize) -> Option<ItemId> {
        if let Slot::Item(id) = self.slots[at] {
            Some(id)
        } else {
            None
        }
    }

    pub fn position(&self, id: Option<ItemId>) -> Option<usize> {
        (0..self.slots.len()).find(|&at| id.is_some() && self.item(at) == id)
    }

    pub fn neighbour(&self, from: Option<ItemId>, forward: bool) -> Option<ItemId> {
        match self.position(from) {
            Some(at) if !forward => (0..at).rev().find_map(|at| self.item(at)),
            at => (at.map_or(0, |at| at + 1)..self.slots.len()).find_map(|at| self.item(at)),
        }
    }
}
