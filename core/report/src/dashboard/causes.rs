//! Answers requests for the list of causes, of one plan or of all, and for the details of one cause.

use tfcause_order::Order;

use super::index::ReportIndex;
use super::{CauseRow, CauseView, FindingLink, ItemRow, Page, Window, graph, rows, stacks};
use crate::{
    CauseId, CauseSection, Code, Finding, FindingCode, ItemId, ItemKind, Origin, Report, Severity, Shown, View,
};

/// Plans named beside a cause that they share.
const MAX_PLANS: usize = 200;
const MAX_FINDINGS: usize = 8;
/// Causes named beside one finding.
const MAX_CAUSES_PER_FINDING: usize = 3;

pub(super) struct CauseQueries<'c> {
    pub report: &'c Report,
    index: &'c ReportIndex,
    /// `None` if the causes of several plans are listed together.
    pub plan: Option<usize>,
}

impl<'c> CauseQueries<'c> {
    pub fn new(report: &'c Report, index: &'c ReportIndex, plan: Option<usize>) -> Self {
        let plan = plan.or((report.plans.len() == 1).then_some(0));
        Self { report, index, plan }
    }

    pub fn count(&self) -> usize {
        self.report.causes(self.plan).len()
    }

    /// Returns the ids of a listed cause in each plan that shares it. The first id represents the rest.
    pub fn members(&self, position: usize) -> Vec<CauseId> {
        match self.plan {
            Some(plan) => Vec::from_iter((position < self.count()).then_some(CauseId { plan, position })),
            None => self
                .report
                .across
                .causes
                .get(position)
                .map_or(Vec::new(), |shared| shared.members.clone()),
        }
    }

    pub fn position(&self, id: CauseId) -> Option<usize> {
        match self.plan {
            Some(plan) => (plan == id.plan && self.report.cause(id).is_some()).then_some(id.position),
            None => self.index.shared_position(id),
        }
    }

    /// Returns the cause `step` places away from `from`, or the first cause if `from` is not in the list.
    pub fn beside(&self, from: Option<CauseId>, step: isize) -> Option<(usize, CauseId)> {
        let position = from
            .and_then(|id| self.position(id))
            .map_or(Some(0), |at| at.checked_add_signed(step))?;
        Some((position, *self.members(position).first()?))
    }

    pub fn page(&self, window: Window) -> Page<CauseRow> {
        window.over(0..self.count()).map(|position| self.row(position))
    }

    pub fn row(&self, position: usize) -> CauseRow {
        let members = self.members(position);
        let section = |at| Some(self.report.cause(*self.members(at).first()?)?.section());
        let opens_a_section = |own: &CauseSection| position.checked_sub(1).and_then(section) != Some(*own);
        let listed = self.report.listed_cause(self.plan, position);
        CauseRow {
            number: position + 1,
            risks: self.risks(&members, listed.cause.data_loss > 0),
            listed,
            heading: section(position)
                .filter(opens_a_section)
                .map(|own| own.heading().into()),
            members,
        }
    }

    /// Yields a cause's findings, except `UnexplainedChange`, which the heading of its section already conveys.
    fn findings(&self, id: CauseId) -> impl Iterator<Item = &'c Finding> {
        let all = self.index.findings_of(id).iter().map(|&at| &self.report.findings[at]);
        all.filter(|finding| finding.code != FindingCode::UnexplainedChange)
    }

    fn risks(&self, members: &[CauseId], is_marked_for_data_loss: bool) -> Vec<(Severity, Shown)> {
        let mut risks = Vec::new();
        let findings = members.iter().flat_map(|id| self.findings(*id));
        for finding in findings.filter(|finding| !(is_marked_for_data_loss && finding.code == FindingCode::DataLoss)) {
            if finding.severity != Severity::Note && risks.iter().all(|(_, code)| *code != finding.code) {
                risks.push((finding.severity, finding.code.clone()));
            }
        }
        risks
            .into_iter()
            .map(|(severity, code)| (severity, code.into()))
            .collect()
    }

    pub fn view(&self, view: View<'_>, id: CauseId) -> Option<CauseView> {
        let row = self.row(self.position(id)?);
        let name = |member: &CauseId| Some((self.report.plans.get(member.plan)?.name.clone(), *member));
        let findings = Window {
            from: 0,
            count: MAX_FINDINGS,
        }
        .over(self.findings(id).collect::<Vec<_>>());
        let cause = self.report.cause(id)?;
        let edits = Vec::from_iter(
            cause
                .origins
                .iter()
                .filter(|it| it.edited)
                .map(|origin| (id.plan, origin)),
        );
        // The lines around one edit may be those of another.
        let is_alone = |origin: &Origin| {
            let plan = &self.report.plans[id.plan];
            let acting = plan.causes.iter().flat_map(|it| &it.origins).filter(|it| it.edited);
            let mut others = acting.chain(plan.idle_edits.iter().map(|it| &it.origin));
            others.all(|other| {
                other.key() == origin.key()
                    || other.file != origin.file
                    || other.line > origin.last_line + Code::CONTEXT_LINES
                    || other.last_line + Code::CONTEXT_LINES < origin.line
            })
        };
        let mut code = view.details.map_or(Vec::new(), |details| details.code(&edits, false));
        for (code, (_, origin)) in code.iter_mut().zip(&edits) {
            if let Some(code) = code.as_mut().filter(|_| !is_alone(origin)) {
                (code.above, code.below) = (None, None);
            }
        }
        Some(CauseView {
            downstream: stacks::started_by(self.report, &row.members),
            code,
            cause: cause.clone(),
            graph: graph::build(self.report, self.index, id).graph,
            plans: row.members.iter().take(MAX_PLANS).filter_map(name).collect(),
            findings: findings.map(|finding| self.finding_link(finding)),
            row,
        })
    }

    /// Returns a cause with its source line or its number.
    pub fn titled(&self, id: CauseId) -> Option<(CauseId, String)> {
        match self.report.cause(id)? {
            cause if cause.is_from_edits() => Some((id, cause.title())),
            _ => Some((id, format!("cause {}", self.position(id)? + 1))),
        }
    }

    pub fn finding_link(&self, finding: &Finding) -> FindingLink {
        let causes = self.index.causes_of(self.report, finding).into_iter();
        let causes = causes.filter_map(|id| self.titled(id));
        FindingLink {
            finding: Finding {
                diff: Vec::new(),
                ..finding.clone()
            },
            item: self.index.get(finding.change),
            causes: causes.take(MAX_CAUSES_PER_FINDING).collect(),
        }
    }

    /// Returns a page of a cause's changes, the most dangerous first. Among equally dangerous changes, roots come
    /// first.
    pub fn effects(&self, id: CauseId, node: Option<usize>, window: Window) -> Page<ItemRow> {
        let in_node = node.map(|node| {
            graph::build(self.report, self.index, id)
                .members
                .into_iter()
                .nth(node)
                .unwrap_or_default()
        });
        let is_wanted = |at: ItemId, causes: &[usize]| match &in_node {
            Some(positions) => positions.binary_search(&at.position).is_ok(),
            None => causes.contains(&id.position),
        };
        let mut items: Vec<_> = self
            .report
            .items_of(id.plan)
            .filter(|(at, _, item)| is_wanted(*at, &item.causes))
            .collect();
        items.order_by_key(|(_, kind, item)| {
            (
                *kind != ItemKind::Resource,
                !item.data_loss,
                item.action,
                !item.hops.is_empty(),
            )
        });
        window
            .over(items)
            .map(|(at, _, item)| rows::item_row(self.report, at, item, 0))
    }
}
