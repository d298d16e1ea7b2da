//! What a printed review says, and in what order: verdict, warnings about the plan, causes, findings, changes, diffs.

mod changes;
mod findings;

use super::budget::Budget;
use super::{Block, Span, Text};
use crate::report::{self, Action, ListedCause, Plan, Remark, Report, Severity};
use crate::text::{clip, count, number, some_of};
use crate::{Error, Review};

fn plain(text: impl Into<String>) -> Span {
    Span::Plain(text.into())
}

pub(super) fn code(text: &str) -> Span {
    Span::Code(clip(text, 300).into())
}

/// A line that counts what a limit kept out, if it kept anything out.
pub(super) fn more(total: usize, shown: usize, noun: &str) -> Option<Block> {
    let left = total.checked_sub(shown).filter(|left| *left > 0)?;
    let noun = if shown == 0 {
        noun.into()
    } else {
        format!("more {noun}")
    };
    Some(Block::Paragraph(vec![Span::Faint(format!(
        "{} not shown.",
        count(left, &noun)
    ))]))
}

pub(super) fn problems(problems: &[Error], budget: &Budget) -> impl Iterator<Item = Block> {
    let listed = problems.iter().take(budget.plans.max(1)).map(|problem| {
        Block::Alert(
            Severity::Error,
            format!("Not reviewed: {}", clip(&problem.to_string(), 500)),
        )
    });
    listed.chain(more(problems.len(), budget.plans.max(1), "unreadable file"))
}

pub(super) fn diff(title: Text, lines: &[report::Line], budget: &Budget) -> Option<Block> {
    let mut lines = report::folded(lines);
    if lines.len() > budget.diff_lines {
        let note = Some(format!(
            "{} not shown",
            count(lines.len() - budget.diff_lines, "more line")
        ));
        lines.truncate(budget.diff_lines);
        lines.push(report::Line {
            note,
            ..report::Line::default()
        });
    }
    (budget.diff_lines > 0 && !lines.is_empty()).then_some(Block::Diff(title, lines))
}

struct Outline<'o> {
    review: &'o Review<'o>,
    report: &'o Report,
    budget: &'o Budget,
    blocks: Vec<Block>,
}

pub(super) fn blocks(review: &Review<'_>, budget: &Budget, link: Option<&str>) -> Vec<Block> {
    let mut outline = Outline {
        review,
        report: &review.report,
        budget,
        blocks: Vec::new(),
    };
    outline.head();
    outline
        .blocks
        .extend(link.map(|link| Block::Link(crate::share::safe_url(link))));
    outline.plans();
    outline.causes();
    outline.findings();
    outline.drift();
    outline.timelines();
    outline.changes();
    outline.foot();
    outline.blocks
}

impl Outline<'_> {
    fn in_plan(&self, name: &str) -> Option<Span> {
        (self.report.plans.len() > 1).then(|| Span::Faint(format!(" in {name}")))
    }

    fn head(&mut self) {
        let several = self.report.plans.len() > 1;
        let notices = self
            .report
            .plans
            .iter()
            .flat_map(|plan| plan.notices.iter().map(move |notice| (plan, notice)));
        let notices: Vec<_> = notices
            .filter(|(_, notice)| notice.severity != Severity::Note)
            .collect();
        for (plan, notice) in notices.iter().take(self.budget.plans.max(1)) {
            self.blocks.push(Block::Alert(
                notice.severity,
                if several {
                    format!("{}: {}", plan.name, notice.text)
                } else {
                    notice.text.clone()
                },
            ));
        }
        self.blocks
            .extend(more(notices.len(), self.budget.plans.max(1), "warning"));
        self.blocks.extend(problems(&self.report.problems, self.budget));
        self.blocks.push(Block::Title(self.report.verdict()));
    }

    fn plans(&mut self) {
        if self.report.plans.len() < 2 {
            return;
        }
        let (quiet, changing): (Vec<&Plan>, Vec<&Plan>) = self.report.plans.iter().partition(|plan| plan.is_quiet());
        self.blocks.push(Block::Heading("Plans".into()));
        for plan in changing.iter().take(self.budget.plans) {
            self.blocks.push(Block::Item(
                None,
                vec![
                    code(&plan.name),
                    plain(": "),
                    Span::Action(plan.counts.worst(), plan.verdict()),
                ],
                Vec::new(),
            ));
        }
        self.blocks.extend(more(changing.len(), self.budget.plans, "plan"));
        if !quiet.is_empty() {
            let names: Vec<_> = quiet.iter().map(|plan| &plan.name).collect();
            self.blocks.push(Block::Paragraph(vec![Span::Faint(format!(
                "Unchanged: {}.",
                some_of(&names, self.budget.plans.max(1))
            ))]));
        }
        let remarks: Vec<&Remark> = self
            .report
            .across
            .transfers
            .iter()
            .chain(&self.report.across.outliers)
            .collect();
        self.blocks
            .extend((!remarks.is_empty()).then(|| Block::Heading("Across plans".into())));
        for remark in remarks.iter().take(self.budget.findings) {
            self.blocks.push(Block::Item(
                None,
                vec![code(&remark.address), plain(format!(" {}", remark.text))],
                Vec::new(),
            ));
        }
        self.blocks.extend(more(remarks.len(), self.budget.findings, "remark"));
    }

    fn causes(&mut self) {
        let causes = self.report.causes(None);
        let total = causes.len();
        self.blocks.extend(
            (total > 0 && (!self.budget.brief || self.report.plans.len() > 1)).then(|| Block::Heading("Causes".into())),
        );
        for (at, ListedCause { cause, plans, .. }) in causes.take(self.budget.causes).enumerate() {
            let edit = |edit: &report::Edit| {
                vec![
                    code(&edit.path),
                    plain(" "),
                    code(&edit.before),
                    plain(" → "),
                    code(&edit.after),
                ]
            };
            let mut title = vec![code(&cause.subject), plain(": ")];
            let mut lines: Vec<Text> = Vec::new();
            match &cause.edits[..] {
                [only] if cause.summary == "edited" => title.extend(edit(only)),
                edits => {
                    title.push(plain(&cause.summary));
                    lines.extend(edits.iter().map(edit));
                }
            }
            let mut facts = vec![Span::Action(
                cause.counts.worst(),
                cause.counts.sentence().unwrap_or_default(),
            )];
            facts.extend(
                (cause.data_loss > 0)
                    .then(|| Span::Action(Action::Delete, format!(", {} with data loss", number(cause.data_loss)))),
            );
            facts.extend((!plans.is_empty()).then(|| plain(format!(" in {}", some_of(&plans, 3)))));
            facts.extend((!cause.fed_by.is_empty()).then(|| plain(format!("; fed by {}", cause.fed_by.join(", ")))));
            facts.extend(
                cause
                    .sources
                    .last()
                    .map(|source| plain(format!("; used at {}:{}", source.file, source.line))),
            );
            facts.extend(
                (cause.kind != report::CauseKind::Untraced)
                    .then(|| Span::Faint(format!(" ({})", cause.evidence_summary()))),
            );
            lines.push(facts);
            let shown = if self.budget.brief { 4 } else { 8 };
            for step in cause.consequences.iter().take(shown) {
                lines.push(vec![
                    Span::Faint("through ".into()),
                    code(&step.attribute),
                    Span::Faint(format!(": {}", step.sentence())),
                ]);
            }
            lines.extend(
                cause
                    .further_on(shown)
                    .map(|rest| vec![Span::Faint(format!("further on: {rest}"))]),
            );
            self.blocks.push(Block::Item(Some(at + 1), title, lines));
        }
        self.blocks.extend(more(total, self.budget.causes, "cause"));
        let overlap = self
            .report
            .plans
            .iter()
            .flat_map(|plan| &plan.changes)
            .any(|change| change.causes.len() > 1);
        self.blocks.extend(overlap.then(|| {
            Block::Paragraph(vec![Span::Faint(
                "A change with several causes is counted under each.".into(),
            )])
        }));
    }

    fn foot(&mut self) {
        let notes = self
            .report
            .files
            .iter()
            .filter(|file| file.role != crate::Role::Sources)
            .filter_map(|file| Some(format!("{}: {}", file.name, file.note.as_ref()?)));
        let plans = self
            .report
            .plans
            .iter()
            .flat_map(|plan| plan.notices.iter().map(move |notice| (plan, notice)));
        let notices = plans
            .filter(|(_, notice)| notice.severity == Severity::Note)
            .map(|(plan, notice)| format!("{}: {}", plan.name, notice.text));
        let mut lines: Vec<_> = notes.chain(notices).take(self.budget.findings).collect();
        lines.extend(
            (!self.report.omitted.is_empty())
                .then(|| format!("Left out when it was shared: {}.", self.report.omitted.join(", "))),
        );
        let has_more = self.report.plans.iter().any(|plan| plan.items().next().is_some())
            || !self.report.findings.is_empty()
            || self.report.states.iter().any(|state| !state.objects.is_empty());
        lines.extend(
            (self.budget.brief && has_more)
                .then(|| "Add --diffs to see every change, with its diff and its path from the root.".into()),
        );
        self.blocks
            .extend(lines.into_iter().map(|line| Block::Paragraph(vec![Span::Faint(line)])));
    }
}
