//! The sections on findings, drift and the apply.

use super::{Outline, code, diff, more, plain};
use crate::checks;
use crate::order::Order;
use crate::render::{Block, Span, Text};
use crate::report::{self, FindingGroup, Severity};
use crate::text::{count, number};

impl Outline<'_> {
    pub(super) fn findings(&mut self) {
        let groups = self.report.finding_groups();
        let has_drift = self.report.plans.iter().any(|plan| !plan.drift.is_empty());
        // The section on drift says the same, and more.
        let groups: Vec<_> = groups
            .iter()
            .filter(|group| !(has_drift && group.codes == ["refresh-drift"]))
            .collect();
        self.blocks
            .extend((!groups.is_empty()).then(|| Block::Heading("Findings".into())));
        groups.iter().take(50).for_each(|group| self.finding_group(group));
    }

    fn finding_group(&mut self, group: &FindingGroup<'_>) {
        let most = match group.severity {
            Severity::Note if self.report.plans.is_empty() && group.findings[0].tolerated_from.is_none() => {
                self.budget.findings
            }
            Severity::Note => self.budget.notes,
            _ => self.budget.findings,
        };
        let label = format!(" ({}, {})", group.codes.join(", "), number(group.findings.len()));
        self.blocks.push(Block::Paragraph(vec![
            Span::Severity(group.severity),
            plain(" "),
            Span::Strong(group.title.clone()),
            Span::Faint(label),
        ]));
        let listed = &group.findings[..most.min(group.findings.len())];
        for finding in listed {
            let mut text: Text = finding.address.iter().map(|address| code(address)).collect();
            text.extend(finding.path.iter().flat_map(|path| [plain(" "), code(path)]));
            text.extend(finding.plan.as_deref().and_then(|plan| self.in_plan(plan)));
            text.push(plain(format!(
                "{}{}",
                if text.is_empty() { "" } else { ": " },
                finding.message
            )));
            self.blocks.push(Block::Item(None, text, Vec::new()));
            self.blocks.extend(
                diff(Vec::new(), &finding.diff, self.budget)
                    .filter(|_| finding.diff.len() > 1 || finding.path.is_none()),
            );
        }
        self.blocks
            .extend(more(group.findings.len(), most, "finding").filter(|_| most > 0));
        let advice = checks::explanations()
            .into_iter()
            .find(|each| group.codes == [&*each.code])
            .filter(|_| most > 0);
        self.blocks
            .extend(advice.map(|advice| Block::Paragraph(vec![Span::Faint(advice.operator.into())])));
        let fixes: Vec<_> = group
            .findings
            .iter()
            .filter_map(|finding| finding.fix.as_deref())
            .take(most.saturating_mul(4))
            .collect();
        if let Some(first) = fixes.first() {
            let language = if first.starts_with("moved") { "hcl" } else { "sh" };
            let total = group.findings.iter().filter(|finding| finding.fix.is_some()).count();
            self.blocks.push(Block::Snippet(language, fixes.join("\n\n")));
            self.blocks.extend(more(total, fixes.len(), "snippet"));
        }
    }

    pub(super) fn drift(&mut self) {
        let all: Vec<_> = self
            .report
            .plans
            .iter()
            .flat_map(|plan| plan.drift.iter().map(move |drift| (plan, drift)))
            .collect();
        // In the short form, drift that the plan leaves alone is only counted, unless there is nothing else to say.
        let matters = |drift: &report::Drift| drift.gone || drift.outcome == report::Outcome::Reverted;
        let is_all = !self.budget.brief || self.report.counts() == report::Counts::default();
        let listed: Vec<_> = all
            .iter()
            .filter(|(_, drift)| is_all || matters(drift))
            .take(self.budget.findings)
            .collect();
        match (all.len(), listed.len()) {
            (0, _) => return,
            (total, 0) => {
                return self.blocks.push(Block::Alert(
                    Severity::Note,
                    format!(
                        "The refresh found {} changed since the last apply. The plan reverts none of it.",
                        count(total, "object")
                    ),
                ));
            }
            _ => self.blocks.push(Block::Heading("Changed outside Terraform".into())),
        }
        for (plan, drift) in &listed {
            let mut title = vec![code(&drift.address)];
            title.extend(self.in_plan(&plan.name));
            title.push(plain(format!(": {}", drift.sentence())));
            let value = |it: &report::DriftedValue| {
                vec![
                    code(&it.path),
                    Span::Faint(" last applied ".into()),
                    code(&it.applied),
                    Span::Faint(", found ".into()),
                    code(&it.found),
                    Span::Faint(", planned ".into()),
                    code(&it.planned),
                ]
            };
            self.blocks.push(Block::Item(
                None,
                title,
                drift.values.iter().take(self.budget.findings).map(value).collect(),
            ));
        }
        self.blocks.extend(more(all.len(), listed.len(), "outside change"));
    }

    pub(super) fn timelines(&mut self) {
        for timeline in self.report.timelines.iter().take(self.budget.plans) {
            self.blocks.push(Block::Heading(format!(
                "Apply in {}: {}",
                timeline.name,
                crate::text::duration(timeline.seconds)
            )));
            let mut operations: Vec<_> = timeline.operations.iter().collect();
            if operations.len() > self.budget.others {
                operations.order_by(|a, b| {
                    (a.status == report::Status::Complete)
                        .cmp(&(b.status == report::Status::Complete))
                        .then(b.seconds.total_cmp(&a.seconds))
                });
            }
            for operation in operations.iter().take(self.budget.others) {
                self.blocks.push(Block::Item(
                    None,
                    vec![
                        code(&operation.address),
                        plain(format!(" {}: {}", operation.action, operation.outcome())),
                    ],
                    Vec::new(),
                ));
            }
            self.blocks
                .extend(more(operations.len(), self.budget.others, "operation"));
        }
    }
}
