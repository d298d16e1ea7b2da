//! What a printed review says, and in what order: verdict, warnings about the plan, causes, findings, changes, diffs.

use super::{Block, Span, Text};
use crate::order::Order;
use crate::report::{self, Action, Change, FindingGroup, ListedCause, Plan, Remark, Report, Severity};
use crate::review::ItemId;
use crate::text::{clip, count, number, some_of};
use crate::{Error, Review, checks};

const ALL: usize = usize::MAX;

/// How many of each thing to list. Whatever passes a limit is counted in its place.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub diffs: usize,
    pub diff_lines: usize,
    pub others: usize,
    /// Findings of each kind, and remarks, outside changes and unreadable files.
    pub findings: usize,
    /// Findings of each kind that are only notes.
    pub notes: usize,
    pub causes: usize,
    pub plans: usize,
    pub destructive: usize,
    /// Whether this is the terminal's short form.
    pub brief: bool,
}

impl Budget {
    pub const ALL: Self = Self {
        diffs: ALL,
        diff_lines: ALL,
        others: ALL,
        findings: ALL,
        notes: ALL,
        causes: ALL,
        plans: ALL,
        destructive: ALL,
        brief: false,
    };
    pub const SUMMARY: Self = Self {
        diffs: 0,
        diff_lines: 12,
        others: 6,
        findings: 5,
        notes: 0,
        causes: 10,
        plans: 20,
        destructive: 12,
        brief: true,
    };

    /// Budgets to try for a comment, each smaller than the last. Destructive changes are cut last.
    pub fn shrinking(limit: usize) -> impl Iterator<Item = Self> {
        let roomy = Self {
            diffs: limit / 200,
            diff_lines: 80,
            others: limit / 100,
            findings: 30,
            notes: 3,
            causes: 50,
            plans: 100,
            destructive: limit / 20,
            brief: false,
        };
        std::iter::successors(Some(roomy), |last| {
            let mut next = *last;
            let floors = [
                (&mut next.diffs, 0),
                (&mut next.others, 0),
                (&mut next.notes, 0),
                (&mut next.findings, 5),
                (&mut next.causes, 10),
                (&mut next.plans, 10),
                (&mut next.destructive, 20),
            ];
            let above_floor = floors.into_iter().find(|(value, floor)| **value > *floor).map(|(value, _)| value);
            if let Some(value) = above_floor {
                *value = *value * 3 / 4;
                return Some(next);
            }
            let value = [&mut next.findings, &mut next.plans, &mut next.causes, &mut next.destructive]
                .into_iter()
                .find(|value| **value > 0)?;
            *value /= 2;
            next.diff_lines = 0;
            Some(next)
        })
    }
}

fn plain(text: impl Into<String>) -> Span {
    Span::Plain(text.into())
}

pub(super) fn code(text: &str) -> Span {
    Span::Code(clip(text, 300).into())
}

/// A line that counts what a limit kept out, if it kept anything out.
pub(super) fn more(total: usize, shown: usize, noun: &str) -> Option<Block> {
    let left = total.checked_sub(shown).filter(|left| *left > 0)?;
    let noun = if shown == 0 { noun.into() } else { format!("more {noun}") };
    Some(Block::Paragraph(vec![Span::Faint(format!("{} not shown.", count(left, &noun)))]))
}

pub(super) fn problems(problems: &[Error], budget: &Budget) -> impl Iterator<Item = Block> {
    let listed = problems
        .iter()
        .take(budget.plans.max(1))
        .map(|problem| Block::Alert(Severity::Error, format!("Not reviewed: {}", clip(&problem.to_string(), 500))));
    listed.chain(more(problems.len(), budget.plans.max(1), "unreadable file"))
}

pub(super) fn diff(title: Text, lines: &[report::Line], budget: &Budget) -> Option<Block> {
    let mut lines = report::folded(lines);
    if lines.len() > budget.diff_lines {
        let note = Some(format!("{} not shown", count(lines.len() - budget.diff_lines, "more line")));
        lines.truncate(budget.diff_lines);
        lines.push(report::Line { note, ..report::Line::default() });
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
    let mut outline = Outline { review, report: &review.report, budget, blocks: Vec::new() };
    outline.head();
    outline.blocks.extend(link.map(|link| Block::Link(crate::share::safe_url(link))));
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
        let notices = self.report.plans.iter().flat_map(|plan| plan.notices.iter().map(move |notice| (plan, notice)));
        let notices: Vec<_> = notices.filter(|(_, notice)| notice.severity != Severity::Note).collect();
        for (plan, notice) in notices.iter().take(self.budget.plans.max(1)) {
            self.blocks.push(Block::Alert(
                notice.severity,
                if several { format!("{}: {}", plan.name, notice.text) } else { notice.text.clone() },
            ));
        }
        self.blocks.extend(more(notices.len(), self.budget.plans.max(1), "warning"));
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
                vec![code(&plan.name), plain("  "), Span::Action(plan.counts.worst(), plan.verdict())],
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
        let remarks: Vec<&Remark> = self.report.across.transfers.iter().chain(&self.report.across.outliers).collect();
        self.blocks.extend((!remarks.is_empty()).then(|| Block::Heading("Across plans".into())));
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
                vec![code(&edit.path), plain(" "), code(&edit.before), plain(" → "), code(&edit.after)]
            };
            let mut title = vec![code(&cause.subject), plain("  ")];
            let mut lines: Vec<Text> = Vec::new();
            match &cause.edits[..] {
                [only] if cause.summary == "edited" => title.extend(edit(only)),
                edits => {
                    title.push(plain(&cause.summary));
                    lines.extend(edits.iter().map(edit));
                }
            }
            let mut facts = vec![Span::Action(cause.counts.worst(), cause.counts.sentence().unwrap_or_default())];
            facts.extend(
                (cause.data_loss > 0)
                    .then(|| Span::Action(Action::Delete, format!(", {} with data loss", number(cause.data_loss)))),
            );
            facts.extend((!plans.is_empty()).then(|| plain(format!(" in {}", some_of(&plans, 3)))));
            facts.extend((!cause.fed_by.is_empty()).then(|| plain(format!("; fed by {}", cause.fed_by.join(", ")))));
            facts.extend(cause.sources.last().map(|source| plain(format!("; {}:{}", source.file, source.line))));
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
                    Span::Faint(format!(": {} {}", step.list(4), step.action.past())),
                ]);
            }
            let rest: usize = cause
                .consequences
                .iter()
                .skip(shown)
                .flat_map(|step| &step.types)
                .fold(0, |sum, (_, n)| sum.saturating_add(*n));
            lines.extend((rest > 0).then(|| vec![Span::Faint(format!("and {} more further on", number(rest)))]));
            self.blocks.push(Block::Item(Some(at + 1), title, lines));
        }
        self.blocks.extend(more(total, self.budget.causes, "cause"));
    }

    fn findings(&mut self) {
        let groups = self.report.finding_groups();
        let has_drift = self.report.plans.iter().any(|plan| !plan.drift.is_empty());
        // The section on drift says the same, and more.
        let groups: Vec<_> = groups.iter().filter(|group| !(has_drift && group.codes == ["refresh-drift"])).collect();
        self.blocks.extend((!groups.is_empty()).then(|| Block::Heading("Findings".into())));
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
            text.push(plain(format!("{}{}", if text.is_empty() { "" } else { ": " }, finding.message)));
            self.blocks.push(Block::Item(None, text, Vec::new()));
            self.blocks.extend(
                diff(Vec::new(), &finding.diff, self.budget)
                    .filter(|_| finding.diff.len() > 1 || finding.path.is_none()),
            );
        }
        self.blocks.extend(more(group.findings.len(), most, "finding").filter(|_| most > 0));
        let advice = checks::explanations().into_iter().find(|each| group.codes == [&*each.code]).filter(|_| most > 0);
        self.blocks.extend(advice.map(|advice| Block::Paragraph(vec![Span::Faint(advice.operator.into())])));
        let fixes: Vec<_> =
            group.findings.iter().filter_map(|finding| finding.fix.as_deref()).take(most.saturating_mul(4)).collect();
        if let Some(first) = fixes.first() {
            let language = if first.starts_with("moved") { "hcl" } else { "sh" };
            let total = group.findings.iter().filter(|finding| finding.fix.is_some()).count();
            self.blocks.push(Block::Snippet(language, fixes.join("\n\n")));
            self.blocks.extend(more(total, fixes.len(), "snippet"));
        }
    }

    fn drift(&mut self) {
        let all: Vec<_> =
            self.report.plans.iter().flat_map(|plan| plan.drift.iter().map(move |drift| (plan, drift))).collect();
        // In the short form, drift that the plan leaves alone is only counted, unless there is nothing else to say.
        let matters = |drift: &report::Drift| drift.gone || drift.outcome == report::Outcome::Reverted;
        let is_all = !self.budget.brief || self.report.counts() == report::Counts::default();
        let listed: Vec<_> =
            all.iter().filter(|(_, drift)| is_all || matters(drift)).take(self.budget.findings).collect();
        match (all.len(), listed.len()) {
            (0, _) => return,
            (total, 0) => {
                return self.blocks.push(Block::Paragraph(vec![Span::Faint(format!(
                    "{} changed outside Terraform.",
                    count(total, "object")
                ))]));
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
                    Span::Faint(" applied ".into()),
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

    fn timelines(&mut self) {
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
                    vec![code(&operation.address), plain(format!(" {}: {}", operation.action, operation.outcome()))],
                    Vec::new(),
                ));
            }
            self.blocks.extend(more(operations.len(), self.budget.others, "operation"));
        }
    }

    fn title(&self, (owner, _): ItemId, change: &Change) -> Text {
        let mut title = vec![
            Span::Action(change.action, format!("{} {}", change.action.sign(), change.label())),
            plain(" "),
            code(&change.title()),
        ];
        title.extend(change.previous_address.iter().flat_map(|from| [Span::Faint(" moved from ".into()), code(from)]));
        title.extend(self.report.plans.get(owner).and_then(|plan| self.in_plan(&plan.name)));
        title.extend(change.data_loss.then(|| Span::Action(Action::Delete, " (data loss)".into())));
        title
    }

    fn changes(&mut self) {
        let (mut destructive, mut others) = (Vec::new(), Vec::new());
        for (owner, plan) in self.report.plans.iter().enumerate() {
            for (at, change) in plan.items().enumerate() {
                let destroys = change.action.is_destructive() && at < plan.changes.len();
                if destroys { &mut destructive } else { &mut others }.push(((owner, at), change));
            }
        }
        destructive.order_by_key(|(_, change)| (!change.data_loss, change.action));
        others.order_by_key(|((owner, at), change)| (*at >= self.report.plans[*owner].changes.len(), change.action));
        // A long list would bury the causes, which already count every replacement. Plain destroys are still named.
        let (mut most_destructive, mut most_others) = (self.budget.destructive, self.budget.others);
        if self.budget.brief && destructive.len() > most_destructive {
            most_destructive = destructive
                .iter()
                .take(most_destructive)
                .take_while(|(_, it)| it.data_loss || it.action == Action::Delete)
                .count();
        }
        if self.budget.brief && others.len() > most_others {
            most_others = 0;
        }
        let lists = [
            ("Destroyed or replaced", "destructive change", &destructive, most_destructive),
            (if destructive.is_empty() { "Changes" } else { "Other changes" }, "other change", &others, most_others),
        ];
        for (heading, noun, list, most) in
            lists.into_iter().filter(|(_, _, list, most)| !list.is_empty() && (*most > 0 || !self.budget.brief))
        {
            self.blocks.push(Block::Heading(heading.into()));
            for (id, change) in list.iter().take(most) {
                self.blocks.push(Block::Item(None, self.title(*id, change), Vec::new()));
            }
            self.blocks.extend(more(list.len(), most, noun));
        }
        let states = self.report.states.iter().enumerate().filter(|_| self.budget.diffs == ALL);
        let objects = states
            .flat_map(|(at, state)| state.objects.iter().enumerate().map(move |(index, object)| ((at, index), object)));
        let objects = objects.map(|((at, index), object)| ((self.report.plans.len() + at, index), object));
        let all: Vec<_> = destructive.into_iter().chain(others).chain(objects).collect();
        self.blocks.extend((!all.is_empty() && !self.budget.brief).then(|| Block::Heading("Diffs".into())));
        all.iter().take(self.budget.diffs).for_each(|(id, change)| self.detail(*id, change));
        self.blocks.extend(more(all.len(), self.budget.diffs, "diff").filter(|_| !self.budget.brief));
    }

    fn detail(&mut self, id: ItemId, change: &Change) {
        let Some(detail) = self.review.detail(id, false) else { return };
        let remark =
            |note: String| report::Line { mark: report::Mark::Same, note: Some(note), ..report::Line::default() };
        let mut lines = vec![remark(change.why.to_string())];
        for hop in change.hops.iter().take(5) {
            let place =
                hop.sources.first().map(|source| format!(", {}:{}", source.file, source.line)).unwrap_or_default();
            lines.push(remark(format!(
                "{} follows {} ({}{place})",
                hop.attribute,
                hop.source_name(),
                hop.evidence.name()
            )));
        }
        let steps: Vec<_> = detail
            .steps
            .iter()
            .map(|step| step.timeout.as_ref().map_or(step.name.clone(), |it| format!("{} (timeout {it})", step.name)))
            .collect();
        lines.extend(
            (!steps.is_empty() && self.budget.diffs == ALL).then(|| remark(format!("Steps: {}", steps.join(", ")))),
        );
        lines.extend(detail.import_id.iter().map(|id| remark(format!("Import id: {id}"))));
        // An object in a state has nothing but unchanged values, which must not be folded away.
        let is_stored = id.0 >= self.report.plans.len();
        let title = if is_stored { vec![code(&change.title())] } else { self.title(id, change) };
        lines.extend_from_slice(&detail.diff);
        self.blocks.extend(if is_stored || change.action == Action::Other {
            Some(Block::Diff(title, lines.into_iter().take(self.budget.diff_lines).collect()))
        } else {
            diff(title, &lines, self.budget)
        });
        self.blocks.extend(detail.generated_config.clone().map(|text| Block::Snippet("hcl", text)));
    }

    fn foot(&mut self) {
        let notes = self
            .report
            .files
            .iter()
            .filter(|file| file.role != crate::Role::Sources)
            .filter_map(|file| Some(format!("{}: {}", file.name, file.note.as_ref()?)));
        let plans = self.report.plans.iter().flat_map(|plan| plan.notices.iter().map(move |notice| (plan, notice)));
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
        self.blocks.extend(lines.into_iter().map(|line| Block::Paragraph(vec![Span::Faint(line)])));
    }
}
