//! Builds the map of the root modules that an apply reaches through outputs.

use tfcause_order::Order;

use super::causes::CauseQueries;
use super::graph::layers;
use super::{Edge, Graph, Node, StackMap};
use crate::text::{count, some_of};
use crate::{Action, CauseId, DownstreamStack, Evidence, Report, Severity, Shown, say};

/// Stacks on the map, and beside one cause.
const MAX_STACKS: usize = 60;
const MAX_BESIDE_A_CAUSE: usize = 6;
/// Predictions that are listed for one stack on the map.
const MAX_PREDICTIONS: usize = 200;
const MAX_NAMED: usize = 3;

pub(super) fn map(causes: &CauseQueries<'_>) -> StackMap {
    let report = causes.report;
    let stacks = &report.downstream[..report.downstream.len().min(MAX_STACKS)];
    let mut map = StackMap {
        gaps: report.downstream_gaps.iter().take(MAX_STACKS).cloned().collect(),
        ..StackMap::default()
    };
    let mut nodes = Vec::from_iter(stacks.iter().map(reader));
    let mut arrows = Vec::new();
    for (to, stack) in stacks.iter().enumerate() {
        for read in stack.reads.iter().take(MAX_STACKS) {
            let from = nodes
                .iter()
                .position(|node| *node.title == *read.stack)
                .unwrap_or_else(|| {
                    nodes.push(start(report, &read.stack));
                    map.starts.push(read.causes.first().copied());
                    nodes.len() - 1
                });
            arrows.extend((!arrows.contains(&(from, to))).then_some((from, to)));
        }
        let mut titles = Vec::from_iter(
            stack
                .reads
                .iter()
                .flat_map(|read| &read.causes)
                .filter_map(|&id| causes.titled(id)),
        );
        titles.order_by(|a, b| a.1.cmp(&b.1));
        titles.dedup_by(|a, b| a.1 == b.1);
        titles.truncate(MAX_NAMED);
        let mut listed = stack.clone();
        if stack.predictions.len() > MAX_PREDICTIONS {
            listed.predictions.truncate(MAX_PREDICTIONS);
            let rest = Shown::count(stack.predictions.len() - MAX_PREDICTIONS, "more prediction");
            map.gaps.push(say!(
                "{name} has {rest}. `tfcause review --diffs` lists them all.",
                name = &stack.name,
                rest
            ));
        }
        map.stacks.push((listed, titles));
    }
    if report.downstream.len() > MAX_STACKS {
        let rest = Shown::count(report.downstream.len() - MAX_STACKS, "more root module");
        map.gaps.push(say!(
            "The map has no room for {rest}. `tfcause review --diffs` lists them all.",
            rest
        ));
    }
    for (node, column) in layers::columns(nodes.len(), &arrows).into_iter().enumerate() {
        nodes[node].column = column;
    }
    let edge = |(from, to)| Edge {
        evidence: Evidence::Referenced,
        from,
        to,
    };
    map.graph = Graph {
        edges: arrows.into_iter().map(edge).collect(),
        nodes,
    };
    layers::assign_rows(&mut map.graph);
    map
}

fn node(name: &Shown, action: Action, tally: String, through: String) -> Node {
    Node {
        title: name.to_string(),
        module: String::new(),
        count: 1,
        within: 0,
        column: 0,
        row: 0,
        action,
        tally,
        through,
    }
}

fn start(report: &Report, name: &Shown) -> Node {
    let counts = report
        .plans
        .iter()
        .find(|plan| plan.name == *name)
        .map(|plan| plan.counts);
    let counts = counts.unwrap_or_default();
    let tally = counts.sentence().unwrap_or("only outputs change".into());
    node(name, counts.worst(), tally, "it starts here, in this apply".into())
}

fn reader(stack: &DownstreamStack) -> Node {
    let worst = stack
        .predictions
        .iter()
        .min_by_key(|it| (it.looks_like(), !it.surely_destroys()));
    let (action, tally) = match worst {
        _ if stack.fails => (Action::Delete, "its next plan will fail".into()),
        Some(worst) => {
            let alike = stack.predictions.iter().filter(|it| it.fate() == worst.fate());
            (
                worst.looks_like(),
                format!("{} {}", count(alike.count(), "resource"), worst.fate()),
            )
        }
        None if stack.lacks_state => (Action::NoOp, "affected, but not planned".into()),
        None => (Action::NoOp, "only its outputs change".into()),
    };
    let outputs = Vec::from_iter(stack.reads.iter().map(|read| &read.name));
    node(
        &stack.name,
        action,
        tally,
        format!("reads {}", some_of(&outputs, MAX_NAMED)),
    )
}

/// Returns the parts of the stacks downstream that these causes start, shortened.
pub(super) fn started_by(report: &Report, causes: &[CauseId]) -> Vec<DownstreamStack> {
    let is_wanted = |own: &[CauseId]| own.iter().any(|id| causes.contains(id));
    let parts = report.downstream.iter().filter_map(|stack| stack.started_by(is_wanted));
    let shortened = |mut stack: DownstreamStack| {
        stack.predictions.truncate(MAX_PREDICTIONS);
        stack
    };
    parts.take(MAX_BESIDE_A_CAUSE).map(shortened).collect()
}

pub(super) fn sentence(report: &Report) -> Option<(Severity, String)> {
    if let Some(destruction) = report.downstream_destruction() {
        return Some((Severity::Warning, destruction));
    }
    let names = Vec::from_iter(report.downstream.iter().map(|stack| &stack.name));
    let affected = (!names.is_empty()).then(|| {
        format!(
            "This apply changes outputs that are read by {}.",
            some_of(&names, MAX_NAMED)
        )
    });
    let text = affected.or(report.downstream_gaps.first().map(|gap| gap.to_string()))?;
    Some((Severity::Note, text))
}
