//! The numbered list of causes.

use super::Outline;
use crate::render::blocks::{Block, Span, Text, aside, code, faint, left_out, more, plain};
use crate::text::{number, some_of};
use crate::{Action, Cause, CauseKind, Edit, ListedCause, Shown};

impl Outline<'_> {
    pub(super) fn causes(&mut self) {
        let causes = self.report.causes(None);
        let total = causes.len();
        if total > 0 && (!self.budget.brief || self.has_several_plans()) {
            self.heading("Causes");
        }
        let most_consequences = if self.budget.brief { 4 } else { 8 };
        for (at, listed) in causes.take(self.budget.causes).enumerate() {
            self.blocks.push(item(at + 1, &listed, most_consequences));
        }
        self.blocks.extend(more(total, self.budget.causes, "cause"));
        if self
            .report
            .plans
            .iter()
            .flat_map(|plan| &plan.changes)
            .any(|change| change.causes.len() > 1)
        {
            self.blocks
                .push(aside("A change with several causes is counted under each."));
        }
    }
}

fn item(number: usize, listed: &ListedCause, most_consequences: usize) -> Block {
    let cause = &listed.cause;
    let mut title = vec![code(&cause.subject), plain(": ")];
    let mut lines = Vec::new();
    if let Some(only) = cause.lone_edit() {
        title.extend(edit(only));
    } else {
        title.push(plain(&cause.summary));
        lines.extend(cause.edits.iter().map(edit));
        lines.extend(cause.further_edits().map(|rest| vec![faint(rest)]));
    }
    lines.push(facts(
        cause,
        if listed.variants.is_empty() { &listed.plans } else { &[] },
    ));
    for variant in listed.variants.iter().take(most_consequences) {
        lines.push(vec![code(&variant.subject), faint(format!(": {}", variant.sentence()))]);
    }
    lines.extend(left_out(listed.variants.len(), most_consequences, "variant").map(|rest| vec![faint(rest)]));
    for step in cause.consequences.iter().take(most_consequences) {
        lines.push(vec![
            faint("through "),
            code(&step.attribute),
            faint(format!(": {}", step.sentence())),
        ]);
    }
    if let Some(rest) = cause.further_on(most_consequences) {
        lines.push(vec![faint(format!("further on: {rest}"))]);
    }
    Block::Item(Some(number), title, lines)
}

fn edit(edit: &Edit) -> Text {
    let mut text = Text::from_iter(edit.verb.map(|verb| plain(format!("{} ", verb.name()))));
    text.push(code(&edit.place()));
    match edit.sides() {
        [Some(before), Some(after)] => text.extend([plain(" "), code(before), plain(" → "), code(after)]),
        [Some(only), None] | [None, Some(only)] => text.extend([plain(" "), code(only)]),
        [None, None] => {}
    }
    text.extend(edit.note.as_ref().map(|note| faint(format!(" ({note})"))));
    text
}

fn facts(cause: &Cause, plans: &[Shown]) -> Text {
    let mut facts = vec![Span::Action(
        cause.counts.worst(),
        cause.counts.sentence().unwrap_or_default(),
    )];
    if cause.data_loss > 0 {
        facts.push(Span::Action(
            Action::Delete,
            format!(", {} with data loss", number(cause.data_loss)),
        ));
    }
    if !plans.is_empty() {
        facts.push(plain(format!(" in {}", some_of(plans, 3))));
    }
    if !cause.fed_by.is_empty() {
        facts.push(plain(format!("; fed by {}", Shown::join(&cause.fed_by, ", "))));
    }
    if let Some(places) = cause.set_at() {
        facts.push(plain(format!("; set at {places}")));
    }
    if let Some(source) = cause.sources.last() {
        facts.push(plain(format!("; used at {}:{}", source.file, source.line)));
    }
    if cause.kind != CauseKind::Untraced {
        facts.push(faint(format!(" ({})", cause.evidence_summary())));
    }
    facts
}
