//! Builds the flow diagram of a whole plan. However large the plan is, each side has a few ends, and the rest are
//! summed up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tfcause_order::Order;

use super::causes::CauseQueries;
use super::{Band, Flow, FlowEnd, FlowTarget, Grouping};
use crate::share::TextFilters;
use crate::text::{count, named_of, number};
use crate::{Action, AddressParts, CauseId, CauseSection, Facet, Word};

/// Individually named ends on each side. One more end sums up the rest.
const MAX_SOURCES: usize = 7;
const MAX_TARGETS: usize = 9;

/// The changes that flow into one type or module.
#[derive(Default)]
struct Inflow {
    /// Change counts by source and facet.
    bands: BTreeMap<(usize, Facet), usize>,
    /// Change counts by facet. A change with several sources is counted once.
    changes: BTreeMap<Facet, usize>,
}

pub(super) fn of(causes: &CauseQueries<'_>, grouping: Grouping) -> Flow {
    let named = named_of(causes.count(), MAX_SOURCES);
    let mut inflows: Vec<_> = inflows(causes, grouping, named).into_iter().collect();
    // Destructive targets sort first, so they are never summed up merely for being small.
    inflows.order_by_key(|(name, inflow)| (!inflow.worst().is_destructive(), Reverse(inflow.total()), name.clone()));
    let rest = inflows.split_off(named_of(inflows.len(), MAX_TARGETS));
    inflows.order_by_key(|(_, inflow)| {
        (
            inflow.bands.keys().next().map(|(source, _)| *source),
            inflow.mean_source(),
        )
    });

    let mut flow = Flow::default();
    flow.sources.extend((0..named).map(|position| source(causes, position)));
    for (name, inflow) in inflows {
        let (title, words) = target(grouping, name);
        flow.add_target(title, FlowTarget::Changes(words), &inflow);
    }
    let noun = if grouping == Grouping::Types {
        "more type"
    } else {
        "more module"
    };
    flow.add_target(
        count(rest.len(), noun),
        FlowTarget::Changes(TextFilters::default()),
        &Inflow::sum(rest),
    );
    flow.add_target(
        "Left out of this link".into(),
        FlowTarget::Nowhere,
        &left_out(causes, named, &flow),
    );
    if named < causes.count() {
        let others = other_sources(&flow, named, causes.count() - named);
        flow.sources.push(others);
    }
    flow
}

/// The title of a type or module, and the filter that lists its changes.
fn target(grouping: Grouping, name: String) -> (String, TextFilters) {
    let is_the_root = grouping == Grouping::Modules && name.is_empty();
    let title = if is_the_root {
        "Root module".into()
    } else {
        name.clone()
    };
    let mut words = TextFilters::default();
    match grouping {
        Grouping::Types => words.resource_type = Some(name),
        Grouping::Modules => words.module = Some(name),
    }
    (title, words)
}

/// The end that stands for the causes after the `named` ones.
fn other_sources(flow: &Flow, named: usize, others: usize) -> FlowEnd {
    let bands = flow.bands.iter().filter(|band| band.source == named);
    FlowEnd {
        title: count(others, "more cause"),
        subtitle: String::new(),
        worst: bands.map(|band| band.facet.action()).min().unwrap_or_default(),
        leads_to: FlowTarget::Nowhere,
    }
}

fn inflows(causes: &CauseQueries<'_>, grouping: Grouping, named: usize) -> FxHashMap<String, Inflow> {
    let mut inflows = FxHashMap::<String, Inflow>::default();
    let plans = (0..causes.report.plans.len()).filter(|plan| causes.plan.is_none_or(|only| only == *plan));
    for (id, _, item) in plans.flat_map(|plan| causes.report.items_of(plan)) {
        let source = |&position: &usize| {
            let listed = causes.position(CauseId {
                plan: id.owner,
                position,
            })?;
            Some((listed.min(named), item.facet_through(position)))
        };
        let mut sources: Vec<_> = item.causes.iter().filter_map(source).collect();
        sources.order();
        sources.dedup_by_key(|(source, _)| *source);
        if sources.is_empty() {
            continue;
        }
        let parts = AddressParts::of(&item.address);
        let name = if grouping == Grouping::Types {
            parts.resource_type().into()
        } else {
            parts.module_path()
        };
        let inflow = inflows.entry(name).or_default();
        *inflow.changes.entry(item.facet()).or_default() += 1;
        for source in sources {
            *inflow.bands.entry(source).or_default() += 1;
        }
    }
    inflows
}

/// Returns the changes that the causes count but that an abridged link does not list.
fn left_out(causes: &CauseQueries<'_>, named: usize, flow: &Flow) -> Inflow {
    let mut inflow = Inflow::default();
    if !causes.report.is_abridged {
        return inflow;
    }
    for source in 0..named {
        for tally in causes.report.listed_cause(causes.plan, source).cause.counts.tallies() {
            let drawn = flow
                .bands
                .iter()
                .filter(|band| (band.source, band.facet) == (source, tally.facet));
            let missing = tally.count.saturating_sub(drawn.map(|band| band.count).sum());
            if missing > 0 && matches!(tally.facet, Facet::Action(_)) {
                inflow.bands.insert((source, tally.facet), missing);
            }
        }
    }
    inflow
}

fn source(causes: &CauseQueries<'_>, position: usize) -> FlowEnd {
    let listed = causes.report.listed_cause(causes.plan, position);
    let cause = &listed.cause;
    let mut edit = cause.origins.first().and_then(|origin| origin.edit.as_ref());
    if edit.is_none() && (cause.is_plain_edit || cause.edits.len() == 1) {
        edit = cause.edits.first();
    }
    let description = edit.map(|edit| edit.words().iter().map(Word::text).collect::<Vec<_>>().join(" "));
    FlowEnd {
        title: cause.title().replace("module.", ""),
        subtitle: match cause.section() {
            CauseSection::Unexplained => "not from these edits".into(),
            _ => description.unwrap_or_else(|| cause.summary.to_string()),
        },
        worst: cause.counts.worst(),
        leads_to: FlowTarget::Cause(listed.id),
    }
}

impl Inflow {
    fn sum(all: Vec<(String, Inflow)>) -> Self {
        let mut sum = Self::default();
        for (_, inflow) in all {
            inflow
                .bands
                .into_iter()
                .for_each(|(key, count)| *sum.bands.entry(key).or_default() += count);
            inflow
                .changes
                .into_iter()
                .for_each(|(key, count)| *sum.changes.entry(key).or_default() += count);
        }
        sum
    }

    fn worst(&self) -> Action {
        self.bands
            .keys()
            .map(|(_, facet)| facet.action())
            .min()
            .unwrap_or_default()
    }

    fn total(&self) -> usize {
        self.changes.values().sum()
    }

    /// The weighted mean position of this target's sources. Sorting targets by it makes few bands cross.
    fn mean_source(&self) -> usize {
        let weighted: usize = self.bands.iter().map(|((source, _), count)| source * count).sum();
        100 * weighted / self.bands.values().sum::<usize>().max(1)
    }
}

impl Flow {
    fn add_target(&mut self, title: String, leads_to: FlowTarget, inflow: &Inflow) {
        if inflow.bands.is_empty() {
            return;
        }
        let target = self.targets.len();
        self.bands
            .extend(inflow.bands.iter().map(|(&(source, facet), &count)| Band {
                source,
                target,
                facet,
                count,
            }));
        let tallies: Vec<_> = inflow
            .changes
            .iter()
            .map(|(facet, count)| format!("{} {}", number(*count), facet.planned()))
            .collect();
        self.targets.push(FlowEnd {
            title,
            subtitle: tallies.join(", "),
            worst: inflow.worst(),
            leads_to,
        });
    }
}
