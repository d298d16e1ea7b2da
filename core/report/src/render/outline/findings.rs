//! The section on findings.

use super::Outline;
use crate::render::blocks::{Block, Inline, RichText, aside, bullet, code, diff, faint, more, plain};
use crate::text::{count, named_of, number, some_of};
use crate::{Finding, FindingCode, FindingGroup, Severity};

const MAX_GROUPS: usize = 50;
const MAX_IN_SUMMARY: usize = 5;
const MAX_NAMED_NOTES: usize = 3;
/// More snippets than findings are printed, since a snippet is shorter and is only useful together with the others.
const SNIPPETS_PER_FINDING: usize = 4;
/// The longest fix that the short form prints, in lines.
const MAX_BRIEF_FIX_LEN: usize = 100;

/// Notes whose title alone would not say what is at risk, or which root module lacks a plan.
const NOTES_TO_NAME: [FindingCode; 5] = [
    FindingCode::AccessWidened,
    FindingCode::Outage,
    FindingCode::SafeguardRemoved,
    FindingCode::PartRemoved,
    FindingCode::UnplannedRoot,
];

impl<'o> Outline<'o> {
    pub(super) fn groups_to_list(&self) -> Vec<FindingGroup<'o>> {
        let mut groups = self.report.finding_groups();
        // The section on drift says the same, and more.
        if self.report.plans.iter().any(|plan| !plan.drift.is_empty()) {
            groups.retain(|group| !group.is_of(FindingCode::RefreshDrift));
        }
        groups
    }

    /// Whether the group holds only changes that no edit causes, which have their own section among the causes.
    pub(super) fn is_listed_under_causes(&self, group: &FindingGroup<'_>) -> bool {
        group
            .findings
            .iter()
            .all(|finding| finding.code == FindingCode::UnexplainedChange || finding.code == FindingCode::BranchBehind)
    }

    pub(super) fn findings_summary(&self) -> String {
        let groups = self.groups_to_list();
        let listed = groups.iter().filter(|group| !self.is_listed_under_causes(group));
        let mut titles: Vec<_> = listed.map(|group| group.title.to_lowercase()).collect();
        titles.dedup();
        format!(
            "Findings, and what to do about them: {}",
            some_of(&titles, MAX_IN_SUMMARY).replace(", ", "; ")
        )
    }

    pub(super) fn findings(&mut self, is_wanted: impl Fn(&Finding) -> bool) {
        let mut groups = self.groups_to_list();
        groups
            .iter_mut()
            .for_each(|group| group.findings.retain(|finding| is_wanted(finding)));
        groups.retain(|group| {
            !group.findings.is_empty() && !self.is_listed_under_causes(group) && self.has_more_to_say(group)
        });
        if !groups.is_empty() {
            self.heading("Findings");
        }
        for group in groups.iter().take(MAX_GROUPS) {
            self.finding_group(group);
        }
        self.blocks.extend(more(groups.len(), MAX_GROUPS, "group"));
    }

    fn is_already_shown(&self, finding: &Finding) -> bool {
        !has_a_diff(finding) && self.shown_findings.iter().any(|shown| std::ptr::eq(*shown, finding))
    }

    /// In the short form, a group that appeared under "Check first" is repeated only if it has a fix.
    fn has_more_to_say(&self, group: &FindingGroup<'_>) -> bool {
        !self.is_covered_by_check_first(group) || group.findings.iter().any(|finding| finding.fix.is_some())
    }

    fn is_covered_by_check_first(&self, group: &FindingGroup<'_>) -> bool {
        let needs_more = group.severity == Severity::Error || group.findings.iter().any(|finding| has_a_diff(finding));
        self.budget.brief
            && !needs_more
            && self
                .shown_findings
                .iter()
                .any(|shown| std::ptr::eq(*shown, group.findings[0]))
    }

    fn finding_group(&mut self, group: &FindingGroup<'_>) {
        let above = group.findings.iter().filter(|it| self.is_already_shown(it)).count();
        let total = count(group.findings.len(), "finding");
        let label = match above {
            0 => format!(" ({}, {total})", group.codes.join(", ")),
            _ => format!(" ({}, {total}, {} named above)", group.codes.join(", "), number(above)),
        };
        let title = vec![
            Inline::Severity(group.severity),
            plain(" "),
            Inline::Strong(group.title.clone()),
            faint(label),
        ];
        self.blocks.push(Block::Paragraph(title));

        let max = named_of(group.findings.len(), self.room_for(group)).min(self.room_for(group).saturating_mul(2));
        let is_covered = self.is_covered_by_check_first(group);
        let not_shown: Vec<_> = group
            .findings
            .iter()
            .filter(|finding| !is_covered && !self.is_already_shown(finding))
            .collect();
        for finding in not_shown.iter().take(max) {
            self.finding(finding);
        }
        if max > 0 {
            self.blocks.extend(more(not_shown.len(), max, "finding"));
            if let [code] = group.codes[..] {
                self.blocks.extend(
                    self.report
                        .explanation(code)
                        .map(|explanation| aside(&*explanation.operator)),
                );
            }
            self.fixes(group, max.saturating_mul(SNIPPETS_PER_FINDING));
        }
    }

    /// Returns how many of a group's findings to list. With no plan, notes other than routine warnings are all there is
    /// to read, so they get as much room as warnings.
    fn room_for(&self, group: &FindingGroup<'_>) -> usize {
        let is_main_content = self.report.plans.is_empty() && group.findings[0].tolerated_from.is_none();
        let is_all = |code| group.findings.iter().all(|finding| finding.code == code);
        if group.severity == Severity::Note && NOTES_TO_NAME.into_iter().any(is_all) {
            self.budget.notes.max(self.budget.findings.min(MAX_NAMED_NOTES))
        } else if group.severity == Severity::Note && !is_main_content {
            self.budget.notes
        } else {
            self.budget.findings
        }
    }

    /// Writes the addresses of findings that have the same sentence, the count of `more` like them, and that sentence.
    pub(super) fn findings_text(&self, findings: &[&Finding], more: usize) -> RichText {
        let subject = |finding: &&Finding| {
            let mut text: RichText = finding.address.iter().map(|address| code(address)).collect();
            text.extend(finding.plan.as_deref().and_then(|plan| self.in_plan(plan)));
            text
        };
        let mut text = Vec::from_iter(findings.iter().map(subject)).join(&plain(", "));
        text.extend((more > 0).then(|| plain(format!(" and {} more", number(more)))));
        if let Some(path) = findings[0].unnamed_path() {
            text.extend([plain(if text.is_empty() { "" } else { ", in " }), code(path)]);
        }
        let separator = match (text.is_empty(), findings.len() + more) {
            (true, _) => "",
            (false, 1) => ": ",
            (false, _) => ". For each: ",
        };
        text.push(plain(format!("{separator}{}", findings[0].message)));
        text
    }

    fn finding(&mut self, finding: &Finding) {
        self.blocks.push(bullet(self.findings_text(&[finding], 0)));
        if has_a_diff(finding) {
            self.blocks.extend(diff(Vec::new(), &finding.diff, self.budget));
        }
    }

    fn fixes(&mut self, group: &FindingGroup<'_>, max: usize) {
        let fixes = group.fixes(self.report);
        if fixes.is_empty() {
            return;
        }
        let language = if group.is_of(FindingCode::MissingMoved) {
            "hcl"
        } else {
            "sh"
        };
        let snippet = fixes[..max.min(fixes.len())].join("\n\n");
        let lines = snippet.lines().count();
        // Half of a script would do harm, so a long one is left out whole.
        self.blocks.push(if self.budget.brief && lines > MAX_BRIEF_FIX_LEN {
            aside(format!(
                "Add --diffs to see the fix, which has {} lines.",
                number(lines)
            ))
        } else {
            Block::Snippet(language, snippet)
        });
        self.blocks.extend(more(fixes.len(), max, "snippet"));
    }
}

/// Whether a finding's diff is worth printing. A one-line diff at a path only repeats the message.
fn has_a_diff(finding: &Finding) -> bool {
    finding.diff.len() > usize::from(finding.path.is_some())
}
