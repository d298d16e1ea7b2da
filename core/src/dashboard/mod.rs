//! What the dashboard's page asks of its worker, and the answers. The page holds only what is on screen, so every
//! answer is bounded, however large the review.

mod graph;
mod protocol;
mod rows;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use self::protocol::*;
use crate::report::{Change, Severity, Shared};
pub use crate::review::ItemId;
use crate::{Review, checks, share};

/// Steps shown on the way from a change back to its roots.
const MOST_PATH_STEPS: usize = 40;

/// A review, with the indexes that browsing it needs.
pub struct Session<'a> {
    review: Review<'a>,
    rows: rows::Rows,
    /// For each plan, the position of each current change by its address.
    positions: Vec<OnceCell<FxHashMap<Shared, usize>>>,
}

fn page<T>(total: usize, items: impl Iterator<Item = T>, window: Window) -> Page<T> {
    Page {
        total,
        from: window.from,
        items: items.skip(window.from).take(window.count).collect(),
    }
}

/// JSON in which no string holds a character that could reorder or hide the text around it.
pub fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    let mut safe = String::with_capacity(json.len());
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => safe.extend(chars.next().map(|next| {
                if next == 'u' {
                    r"\\u".into()
                } else {
                    format!("\\{next}")
                }
            })),
            c if crate::text::is_hidden(c) => safe.push_str(&format!(r"\\u{:04x}", c as u32)),
            c => safe.push(c),
        }
    }
    safe
}

impl<'a> Session<'a> {
    pub fn new(review: Review<'a>) -> Self {
        let positions = review.report.plans.iter().map(|_| OnceCell::new()).collect();
        Self {
            review,
            rows: rows::Rows::default(),
            positions,
        }
    }

    pub fn report_file(&self) -> Vec<u8> {
        self.review.report_file()
    }

    /// The answer as JSON, of the type that the request's documentation names.
    pub fn answer(&mut self, request: &Request) -> String {
        let report = &self.review.report;
        match request {
            Request::Summary => to_json(&self.summary()),
            Request::Causes(plan, window) => to_json(&page(report.causes(*plan).len(), report.causes(*plan), *window)),
            Request::Cause(plan, at) => to_json(&self.cause(*plan, *at)),
            Request::Rows(filter, window) => {
                let members = filter
                    .cause
                    .zip(filter.node)
                    .map(|((plan, cause), node)| self.graph(plan, cause).1.into_iter().nth(node).unwrap_or_default());
                to_json(&self.rows.window(&self.review, filter, members, *window))
            }
            Request::Neighbour(from, forward) => to_json(&self.rows.neighbour(*from, *forward)),
            Request::Position(id) => to_json(&self.rows.position(*id)),
            Request::Item(id, reveal) => to_json(&self.item(*id, *reveal)),
            Request::Find(address) => to_json(&self.review.find(address)),
            Request::FindCause(number) => to_json(
                &report
                    .causes(None)
                    .nth(number.saturating_sub(1))
                    .map(|listed| listed.id),
            ),
            Request::Findings(group, window) => {
                let findings = report
                    .finding_groups()
                    .into_iter()
                    .nth(*group)
                    .map(|group| group.findings)
                    .unwrap_or_default();
                let mut found = page(
                    findings.len(),
                    findings.into_iter().map(|finding| (finding, None)),
                    *window,
                );
                for (finding, item) in &mut found.items {
                    let plan = report
                        .plans
                        .iter()
                        .position(|plan| finding.plan.as_deref() == Some(&plan.name));
                    *item = plan
                        .zip(finding.address.as_ref())
                        .and_then(|(plan, address)| self.locate(plan, address));
                }
                to_json(&found)
            }
            Request::Drift(window) => {
                let all = || {
                    report
                        .plans
                        .iter()
                        .flat_map(|plan| plan.drift.iter().map(move |drift| (drift, &plan.name)))
                };
                to_json(&page(all().count(), all(), *window))
            }
            Request::Operations(timeline, window) => {
                let operations = report
                    .timelines
                    .get(*timeline)
                    .map_or(&[][..], |timeline| &timeline.operations);
                to_json(&page(operations.len(), operations.iter(), *window))
            }
            Request::Differences(window) => {
                let differences = report
                    .comparison
                    .as_ref()
                    .map_or(&[][..], |comparison| &comparison.differences);
                to_json(&page(differences.len(), differences.iter(), *window))
            }
            Request::Link {
                site,
                full,
                cause,
                item,
            } => {
                let mut target = String::from("#");
                if let Some(at) = cause.and_then(|id| report.causes(None).position(|listed| listed.id == id)) {
                    target = share::with_parameter(&target, "cause", &(at + 1).to_string());
                } else if let Some(item) = item.and_then(|id| self.review.item(id)) {
                    target = share::with_parameter(&target, "resource", &item.address);
                }
                let (url, omitted) = share::link(
                    &self.review,
                    site,
                    if *full { share::FULL_LINK } else { share::COMMENT_LINK }.saturating_sub(target.len()),
                );
                to_json(&Link {
                    url: url + &target[1..],
                    omitted,
                })
            }
        }
    }

    fn summary(&self) -> Summary {
        let report = &self.review.report;
        let explanations = checks::explanations();
        let plans = report.plans.iter().map(|plan| PlanSummary {
            name: plan.name.clone(),
            verdict: plan.verdict(),
            counts: plan.counts,
            notices: plan.notices.clone(),
            quiet: plan.is_quiet(),
        });
        let groups = report.finding_groups().into_iter().take(100).map(|group| GroupSummary {
            severity: group.severity,
            title: group.title,
            count: group.findings.len(),
            example: group.findings[0].address.clone(),
            explanations: explanations
                .iter()
                .filter(|each| group.codes.contains(&&*each.code))
                .cloned()
                .collect(),
        });
        let remarks = report.across.transfers.iter().chain(&report.across.outliers).take(100);
        Summary {
            verdict: report.verdict(),
            counts: report.counts(),
            unchanged: report
                .plans
                .iter()
                .fold(0, |sum, plan| sum.saturating_add(plan.unchanged)),
            plans: plans.collect(),
            causes: report.causes(None).len(),
            items: (0..report.plans.len() + report.states.len())
                .map(|owner| self.review.items(owner).size_hint().0)
                .sum(),
            groups: groups.collect(),
            serious: report
                .findings
                .iter()
                .filter(|finding| finding.severity != Severity::Note)
                .count(),
            drift: report.plans.iter().map(|plan| plan.drift.len()).sum(),
            drift_noise: report
                .plans
                .iter()
                .fold(0, |sum, plan| sum.saturating_add(plan.drift_noise)),
            timelines: report
                .timelines
                .iter()
                .map(|timeline| (timeline.name.clone(), timeline.seconds))
                .collect(),
            comparison: report
                .comparison
                .as_ref()
                .map(|it| (it.verdict(), it.old.clone(), it.new.clone())),
            remarks: remarks
                .map(|remark| (remark.clone(), self.locate(remark.plan, &remark.address)))
                .collect(),
            files: report.files.clone(),
            problems: report.problems.clone(),
            hints: report.hints.clone(),
            omitted: report.omitted.clone(),
            live: self.review.is_live(),
        }
    }

    fn positions(&self, plan: usize) -> Option<&FxHashMap<Shared, usize>> {
        let changes = self.review.report.plans.get(plan)?.changes.iter().enumerate().rev();
        let current = changes.filter(|(_, change)| change.deposed.is_none());
        Some(self.positions[plan].get_or_init(|| current.map(|(at, change)| (change.address.clone(), at)).collect()))
    }

    fn locate(&self, plan: usize, address: &str) -> Option<ItemId> {
        Some((plan, *self.positions(plan)?.get(address)?))
    }

    /// The graph of a cause, and the changes in each of its nodes.
    fn graph(&self, plan: usize, cause: usize) -> (Graph, Vec<Vec<usize>>) {
        let built = self.review.report.plans.get(plan).zip(self.positions(plan));
        built
            .map(|(whole, positions)| graph::build(plan, &whole.changes, positions, cause))
            .unwrap_or_default()
    }

    fn cause(&self, plan: usize, at: usize) -> Option<CauseView> {
        let report = &self.review.report;
        let cause = report.plans.get(plan)?.causes.get(at)?.clone();
        let shared = report
            .across
            .causes
            .iter()
            .find(|shared| shared.members.contains(&(plan, at)));
        let members = shared.into_iter().flat_map(|shared| &shared.members).take(200);
        let plans = members
            .filter_map(|&id| Some((report.plans.get(id.0)?.name.clone(), id)))
            .collect();
        Some(CauseView {
            cause,
            graph: self.graph(plan, at).0,
            plans,
        })
    }

    fn item(&self, id: ItemId, reveal: bool) -> Option<ItemView> {
        let change = self.review.item(id)?;
        let plan = self.review.report.plans.get(id.0);
        let causes = change
            .causes
            .iter()
            .take(10)
            .filter_map(|&at| Some((at, plan?.causes.get(at)?.clone())));
        let about = |finding: &&crate::report::Finding| {
            finding.address.as_ref() == Some(&change.address) && finding.plan.as_deref() == plan.map(|plan| &*plan.name)
        };
        Some(ItemView {
            change: Change {
                hops: Vec::new(),
                detail: None,
                roots: Vec::new(),
                ..change.clone()
            },
            stored: plan.is_none(),
            detail: self.review.detail(id, reveal).map(|detail| detail.into_owned()),
            path: self.path(id, change),
            causes: causes.collect(),
            findings: self
                .review
                .report
                .findings
                .iter()
                .filter(about)
                .take(10)
                .cloned()
                .collect(),
        })
    }

    /// The hops from a change back to its roots, nearest first.
    fn path(&self, id: ItemId, change: &Change) -> Vec<PathStep> {
        let (mut steps, mut seen, mut queue) = (
            Vec::new(),
            FxHashSet::from_iter([id]),
            std::collections::VecDeque::from([change]),
        );
        while let Some(reader) = queue.pop_front() {
            let on_the_way = reader.hops.iter().filter(|hop| {
                std::ptr::eq(reader, change) || hop.causes.iter().any(|cause| change.causes.contains(cause))
            });
            for hop in on_the_way.take(MOST_PATH_STEPS - steps.len()) {
                let from = self.locate(id.0, &hop.from);
                queue.extend(
                    from.filter(|from| seen.insert(*from))
                        .and_then(|from| self.review.item(from)),
                );
                steps.push(PathStep {
                    reader: reader.address.clone(),
                    hop: hop.clone(),
                    from,
                });
            }
        }
        steps
    }
}
