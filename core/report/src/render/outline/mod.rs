//! What a printed review says, and in what order: verdict, warnings about the plan, causes, findings, changes, diffs.

mod alike;
mod apply;
mod causes;
mod changes;
mod drift;
mod findings;
mod plans;
mod preview;

use super::blocks::{Block, Span, aside, faint, more, problems};
use super::budget::Budget;
use crate::{Notice, Plan, Report, Role, Severity, View, share};

struct Outline<'o> {
    view: View<'o>,
    report: &'o Report,
    budget: &'o Budget,
    blocks: Vec<Block>,
}

pub(super) fn blocks(view: View<'_>, budget: &Budget, link: Option<&str>) -> Vec<Block> {
    let mut outline = Outline {
        view,
        report: view.report,
        budget,
        blocks: Vec::new(),
    };
    if let Some(preview) = &view.report.preview {
        outline.preview(preview);
        return outline.blocks;
    }
    outline.head();
    outline
        .blocks
        .extend(link.map(|link| Block::Link(share::safe_url(link))));
    outline.plans();
    outline.causes();
    outline.findings();
    outline.drift();
    outline.timelines();
    outline.changes();
    outline.foot();
    outline.blocks
}

impl<'o> Outline<'o> {
    fn has_several_plans(&self) -> bool {
        self.report.plans.len() > 1
    }

    fn in_plan(&self, name: &str) -> Option<Span> {
        // With no plan, it names the Terragrunt unit of a log.
        (self.report.plans.len() != 1).then(|| faint(format!(" in {name}")))
    }

    fn heading(&mut self, heading: impl Into<String>) {
        self.blocks.push(Block::Heading(heading.into()));
    }

    /// The first `most` of a list, and a count of the rest.
    fn list<T>(&mut self, items: &[T], most: usize, noun: &str, block: impl Fn(&Self, &T) -> Block) {
        for item in items.iter().take(most) {
            self.blocks.push(block(self, item));
        }
        self.blocks.extend(more(items.len(), most, noun));
    }

    fn notices(&self) -> impl Iterator<Item = (&'o Plan, &'o Notice)> + use<'o> {
        self.report
            .plans
            .iter()
            .flat_map(|plan| plan.notices.iter().map(move |notice| (plan, notice)))
    }

    fn head(&mut self) {
        let warnings: Vec<_> = self
            .notices()
            .filter(|(_, notice)| notice.severity != Severity::Note)
            .collect();
        self.list(
            &warnings,
            self.budget.plans.max(1),
            "warning",
            |outline, (plan, notice)| {
                let lead = if outline.has_several_plans() {
                    format!("{}: ", plan.name)
                } else {
                    String::new()
                };
                Block::Alert(notice.severity, lead + &notice.text)
            },
        );
        self.blocks.extend(problems(self.report, self.budget));
        self.blocks.push(Block::Title(self.report.verdict()));
    }

    fn foot(&mut self) {
        let report = self.report;
        let files = report.files.iter().filter(|file| file.role != Role::Sources);
        let about_files = files.filter_map(|file| Some((&file.name, file.note.as_ref()?)));
        let notes = self.notices().filter(|(_, notice)| notice.severity == Severity::Note);
        let about_plans = notes.map(|(plan, notice)| (&plan.name, &notice.text));
        let notes: Vec<_> = about_files.chain(about_plans).collect();
        self.list(&notes, self.budget.findings, "note", |_, (name, note)| {
            aside(format!("{name}: {note}"))
        });
        if !report.omitted.is_empty() {
            let omitted = crate::Shown::join(&report.omitted, ", ");
            self.blocks
                .push(aside(format!("Left out when it was shared: {omitted}.")));
        }
        let has_more = report.items().next().is_some() || !report.findings.is_empty();
        if self.budget.brief && has_more {
            self.blocks.push(aside(
                "Add --diffs to see every change, with its diff and its path from the root.",
            ));
        }
    }
}
