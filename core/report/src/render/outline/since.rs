//! The section on what has changed since the review of the last push.

use tfcause_codes::FindingCode;

use super::Outline;
use crate::render::blocks::{Block, Inline, aside, bullet, code, more, plain};
use crate::render::comment::{CauseStatus, GateChange, SinceLastPush};
use crate::text::{number, some_of};

/// Numbers of unchanged causes that are listed.
const MAX_UNCHANGED: usize = 12;

impl Outline<'_> {
    pub(super) fn since_last_push(&mut self) {
        let Some(since) = self.options.since else { return };
        let commit = since
            .commit
            .as_ref()
            .map(|commit| format!(" ({commit})"))
            .unwrap_or_default();
        self.heading(format!("Since the last push{commit}"));
        if since.is_same {
            return self
                .blocks
                .push(aside("Nothing shown here has changed. Masked values are not compared."));
        }
        let items = self.differences(since);
        let (total, max) = (items.len(), self.budget.causes);
        self.blocks
            .extend(items.into_iter().take(max).chain(more(total, max, "difference")));
        let numbered = (1..).zip(&since.cause_statuses);
        let same: Vec<_> = numbered
            .filter(|(_, status)| **status == CauseStatus::Same)
            .map(|(at, _)| number(at))
            .collect();
        let mut sentences = vec![format!("The last review said: {}.", since.verdict)];
        sentences.extend((!same.is_empty()).then(|| {
            format!(
                "The same as before, apart from any masked values: number {}.",
                some_of(&same, MAX_UNCHANGED)
            )
        }));
        sentences.extend(since.is_partial.then(|| "Only the first causes were compared.".into()));
        sentences.extend(since.findings_differ.then(|| "The findings differ.".into()));
        sentences.extend((since.gate == GateChange::Differs).then(|| "The gate differs.".into()));
        self.blocks.push(aside(sentences.join(" ")));
    }

    /// Whether an earlier cause may be missing only because its plan failed, could not be read or was not given.
    fn lacks_a_plan(&self) -> bool {
        let report = self.report;
        !report.problems.is_empty()
            || report.plans.iter().any(|plan| plan.errored)
            || report
                .findings
                .iter()
                .any(|finding| finding.code == FindingCode::UnplannedRoot)
    }

    fn differences(&self, since: &SinceLastPush) -> Vec<Block> {
        let gate_change = match since.gate {
            GateChange::NowFails => Some("The gate now fails"),
            GateChange::NowPasses => Some("The gate now passes"),
            GateChange::Same | GateChange::Differs => None,
        };
        let mut items = Vec::from_iter(gate_change.map(|words| bullet(vec![Inline::Strong(words.into())])));
        for ((at, listed), status) in (1..).zip(self.report.causes(None)).zip(&since.cause_statuses) {
            let word = match status {
                CauseStatus::New => "New",
                CauseStatus::Changed => "Changed",
                CauseStatus::Same | CauseStatus::Unknown => continue,
            };
            let mut text = vec![Inline::Strong(word.into()), plain(format!(", number {at}: "))];
            text.extend(self.title_of(&listed).0);
            items.push(bullet(text));
        }
        let word = if self.lacks_a_plan() {
            "Gone, or in a plan that is missing or failed"
        } else {
            "Gone"
        };
        let gone = since.gone.iter();
        items.extend(gone.map(|title| bullet(vec![Inline::Strong(word.into()), plain(": "), code(title)])));
        items
    }
}
