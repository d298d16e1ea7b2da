//! Prints source edits, both as the titles of causes and in the lists of edits that are not causes.

use rustc_hash::FxHashSet;
use tfcause_order::Order;

use super::Outline;
use crate::render::blocks::{Block, Inline, RichText, bullet, code, faint, plain};
use crate::text::count;
use crate::{Edit, IdleEdit, Origin, Plan, Severity, Word, share};

/// Edits that change nothing and are named before the rest is folded or counted.
const MAX_IDLE: usize = 3;

pub(super) fn edit(edit: &Edit) -> RichText {
    let span = |word| match word {
        Word::Plain(text) => plain(text),
        Word::Place(text) | Word::Old(text) | Word::New(text) => code(&text),
        Word::Note(text) => faint(text),
    };
    edit.words()
        .into_iter()
        .flat_map(|word| [plain(" "), span(word)])
        .skip(1)
        .collect()
}

impl<'o> Outline<'o> {
    pub(super) fn source_edit(&self, plan: Option<&Plan>, origin: &Origin) -> RichText {
        let mut text = vec![self.place(plan, origin)];
        if let Some(source_edit) = &origin.edit {
            text.push(plain(" "));
            text.extend(edit(source_edit));
        }
        if origin.withheld {
            text.push(faint(format!(" ({})", Origin::WITHHELD_NOTE)));
        }
        text
    }

    /// Prints an origin's file and line, as a link if possible. Deleted lines have no URL in this commit.
    fn place(&self, plan: Option<&Plan>, origin: &Origin) -> Inline {
        let folder = plan.and_then(|plan| plan.repository_folder.as_deref());
        let place = origin.place();
        if !origin.deleted
            && !origin.downloaded
            && let Some((repository, folder)) = self.options.source_url.zip(folder)
            && let Some(url) = share::source_line(repository, folder, &origin.file, origin.line)
        {
            Inline::Link(place, url)
        } else {
            code(&place)
        }
    }

    /// Returns the idle edits of all plans without duplicates, leaving out any that is a cause in another plan.
    fn all_idle(&self) -> Vec<(usize, &'o IdleEdit)> {
        let plans = || self.report.plans.iter().enumerate();
        let mut seen = FxHashSet::default();
        for plan in &self.report.plans {
            let acting = plan
                .causes
                .iter()
                .flat_map(|cause| &cause.origins)
                .filter(|origin| origin.edited);
            seen.extend(acting.map(Origin::key));
        }
        let mut all: Vec<_> = plans()
            .flat_map(|(at, plan)| plan.idle_edits.iter().map(move |idle| (at, idle)))
            .collect();
        all.order_by_key(|(_, idle)| (!idle.supports, !idle.in_doubt, idle.why.is_none()));
        all.retain(|(_, idle)| seen.insert(idle.origin.key()));
        all
    }

    pub(super) fn idle_edits(&mut self) {
        let (supporting, idle): (Vec<_>, Vec<_>) = self.all_idle().into_iter().partition(|(_, idle)| idle.supports);
        let (in_doubt, idle): (Vec<_>, Vec<_>) = idle.into_iter().partition(|(_, idle)| idle.in_doubt);
        let verb = |edits: &[_], one, several| if edits.len() == 1 { one } else { several };
        let summary = format!(
            "{} may be behind the changes whose cause is unknown",
            count(in_doubt.len(), "edit")
        );
        self.edit_list(summary, &in_doubt, in_doubt.len() > MAX_IDLE);
        let summary = format!(
            "{} {} no resource",
            count(idle.len(), "edit"),
            verb(&idle, "changes", "change")
        );
        self.edit_list(summary, &idle, idle.len() > MAX_IDLE);
        let summary = format!(
            "{} resources only together with the edits above",
            count(supporting.len(), "more edit") + " " + verb(&supporting, "changes", "change")
        );
        self.edit_list(summary, &supporting, true);
        let gaps = Vec::from_iter(self.report.not_evaluated().into_iter().chain(self.report.not_checked()));
        self.blocks
            .extend((!gaps.is_empty()).then(|| Block::Alert(Severity::Note, gaps.join(" "))));
    }

    fn edit_list(&mut self, summary: String, edits: &[(usize, &IdleEdit)], is_folded: bool) {
        let max = if self.budget.brief {
            MAX_IDLE
        } else {
            self.budget.findings
        };
        if edits.is_empty() || max == 0 {
            return;
        }
        self.fold_if(is_folded, summary.clone(), |outline| {
            outline.blocks.push(Block::Heading(summary));
            outline.list(edits, max, "edit", |outline, (plan, idle)| {
                let mut text = outline.source_edit(outline.report.plans.get(*plan), &idle.origin);
                let others = outline.report.plans.iter().flat_map(|plan| &plan.idle_edits);
                let mut others = others.filter(|other| other.origin.key() == idle.origin.key());
                let lead = if others.all(|other| other.why == idle.why) {
                    String::new()
                } else {
                    format!("in {}, for one, ", outline.report.plans[*plan].name)
                };
                text.extend(idle.why.as_ref().map(|why| faint(format!(": {lead}{why}"))));
                bullet(text)
            });
        });
    }
}
