//! What the dashboard's page asks of its worker, and the answers. The page holds only what is on screen, so every
//! answer is bounded, however large the review.

mod graph;
mod item;
mod places;
mod protocol;
mod rows;
mod search;
mod summary;

use serde::Serialize;

use self::places::Places;
pub use self::protocol::*;
use self::rows::Rows;
use crate::text::is_hidden;
use crate::{CauseId, Finding, ItemId, Report, View, share};

/// Plans named beside a cause that they share.
const MOST_PLANS: usize = 200;

/// The indexes that browsing one report needs. It must be given that same report with every request.
pub struct Browser {
    places: Places,
    rows: Rows,
}

impl Browser {
    pub fn new(report: &Report) -> Self {
        Self {
            places: Places::of(report),
            rows: Rows::default(),
        }
    }

    /// The answer as JSON, of the type that the request's documentation names.
    pub fn answer(&mut self, view: View<'_>, request: &Request) -> String {
        let report = view.report;
        match request {
            Request::Summary => to_json(&summary::of(view, &self.places)),
            Request::Causes(plan, window) => to_json(&window.over(report.causes(*plan))),
            Request::Cause(id) => to_json(&self.cause(report, *id)),
            Request::Rows(filter, window) => to_json(&self.rows.window(view, &self.places, filter, *window)),
            Request::Neighbour(from, forward) => to_json(&self.rows.neighbour(*from, *forward)),
            Request::Position(id) => to_json(&id.and_then(|id| self.rows.position(id))),
            Request::Item(id, reveal) => to_json(&item::of(view, &self.places, *id, *reveal)),
            Request::Find(name) => to_json(&report.find(name)),
            Request::FindCause(number) => to_json(
                &report
                    .causes(None)
                    .nth(number.saturating_sub(1))
                    .map(|listed| listed.id),
            ),
            Request::Findings(group, window) => to_json(&self.findings(report, *group, *window)),
            Request::Drift(window) => {
                let drift = report
                    .plans
                    .iter()
                    .flat_map(|plan| plan.drift.iter().map(|drift| (drift, &plan.name)));
                to_json(&window.over(drift.collect::<Vec<_>>()))
            }
            Request::Operations(timeline, window) => to_json(
                &window.over(
                    report
                        .timelines
                        .get(*timeline)
                        .map_or(&[][..], |timeline| &timeline.operations),
                ),
            ),
            Request::Differences(window) => to_json(
                &window.over(
                    report
                        .comparison
                        .as_ref()
                        .map_or(&[][..], |comparison| &comparison.differences),
                ),
            ),
            Request::Predictions(window) => {
                let all = report.preview.as_ref().map(|preview| preview.predictions.as_slice());
                to_json(&window.over(all.unwrap_or_default()))
            }
            Request::Link { site, full, target } => {
                let most = if *full { share::FULL_LINK } else { share::COMMENT_LINK };
                to_json(&share::link(view, site, most, *target))
            }
        }
    }

    fn cause(&self, report: &Report, id: CauseId) -> Option<CauseView> {
        let shared = report.across.causes.iter().find(|shared| shared.members.contains(&id));
        let members = shared.into_iter().flat_map(|shared| &shared.members).take(MOST_PLANS);
        Some(CauseView {
            cause: report.cause(id)?.clone(),
            graph: graph::build(report, &self.places, id).graph,
            plans: members
                .filter_map(|&member| Some((report.plans.get(member.plan)?.name.clone(), member)))
                .collect(),
        })
    }

    fn findings<'r>(&self, report: &'r Report, group: usize, window: Window) -> Page<(&'r Finding, Option<ItemId>)> {
        let findings = report
            .finding_groups()
            .into_iter()
            .nth(group)
            .map(|group| group.findings);
        window.over(
            findings
                .unwrap_or_default()
                .into_iter()
                .map(|finding| (finding, self.places.get(finding.change))),
        )
    }
}

impl Window {
    fn over<T>(self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Page<T> {
        let items = items.into_iter();
        Page {
            total: items.len(),
            from: self.from,
            items: items.skip(self.from).take(self.count).collect(),
        }
    }
}

/// JSON in which no string holds a character that could reorder or hide the text around it. Each such character, and
/// each that JSON itself would write as `\uXXXX`, arrives spelled out in that way.
pub fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    let mut safe = String::with_capacity(json.len());
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('u') => safe.push_str(r"\\u"),
                escaped => safe.extend([c].into_iter().chain(escaped)),
            },
            c if is_hidden(c) => safe.push_str(&format!(r"\\u{:04x}", c as u32)),
            c => safe.push(c),
        }
    }
    safe
}
