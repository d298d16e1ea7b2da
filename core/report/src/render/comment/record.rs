//! A short record of a comment's content, and the comparison of two such records.
//!
//! Anyone who can read the comment can read the record, so it is made from masked text alone: a hash of a secret would
//! let a guess be confirmed.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfcause_order::Order;

use crate::text::clip;
use crate::{Cause, CauseId, CauseNumbers, ItemId, ListedCause, Report, View};

/// Causes that are recorded one by one.
const MAX_CAUSES: usize = 30;
/// Bytes of a title, and of a whole record.
const MAX_TITLE_LEN: usize = 80;
const MAX_RECORD_LEN: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub(super) struct CommentRecord {
    commit: Option<String>,
    verdict: String,
    /// A hash of every change.
    changes: String,
    /// A hash of every finding.
    findings: String,
    /// Whether the gate passed, and a hash of its whole ruling.
    gate: Option<(bool, String)>,
    causes: Vec<RecordedCause>,
    has_more_causes: bool,
}

#[derive(Serialize, Deserialize)]
struct RecordedCause {
    title: String,
    /// A hash of where the cause starts.
    start: String,
    /// A hash of all the cause's changes.
    effects: String,
}

pub(in crate::render) struct SinceLastPush {
    pub commit: Option<String>,
    pub verdict: String,
    pub is_same: bool,
    /// The status of each recorded cause, in listing order.
    pub cause_statuses: Vec<CauseStatus>,
    /// The titles of the earlier causes that are now gone.
    pub gone: Vec<String>,
    pub is_partial: bool,
    pub findings_differ: bool,
    pub gate: GateChange,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum GateChange {
    Same,
    NowFails,
    NowPasses,
    /// The gate was removed, or has the same verdict for other reasons.
    Differs,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum CauseStatus {
    New,
    Changed,
    Same,
    /// The cause may have been among the earlier causes that were not recorded.
    Unknown,
}

/// Computes a hash that is the same in every build, and long enough that nobody can construct a collision.
#[derive(Clone, Default)]
struct RecordHasher(Sha256);

impl RecordHasher {
    fn add(&mut self, value: &impl Serialize) {
        self.0.update(serde_json::to_vec(value).unwrap_or_default());
    }

    fn finish(self) -> String {
        self.0.finalize()[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

fn hash(value: &impl Serialize) -> String {
    let mut hasher = RecordHasher::default();
    hasher.add(value);
    hasher.finish()
}

impl CommentRecord {
    pub fn of(view: View<'_>, commit: Option<&str>) -> Self {
        let report = view.report;
        let (changes, effects) = hash_changes(view);
        let recorded = |(listed, effects): (ListedCause, RecordHasher)| RecordedCause {
            title: title(&listed.cause),
            start: start(&listed),
            effects: effects.finish(),
        };
        Self {
            commit: commit.map(|commit| commit.chars().take(7).collect()),
            verdict: report.verdict(),
            changes: changes.finish(),
            findings: hash_findings(report),
            gate: report.gate.as_ref().map(|gate| (gate.passed, hash(gate))),
            causes: report.causes(None).zip(effects).map(recorded).collect(),
            has_more_causes: report.causes(None).len() > MAX_CAUSES,
        }
    }

    pub fn has_same_commit(&self, other: &CommentRecord) -> bool {
        self.commit == other.commit
    }

    /// Checks the size of a record that was read back, since anyone who can edit the comment can edit its record.
    pub fn is_within_limits(&self) -> bool {
        serde_json::to_vec(self).is_ok_and(|json| json.len() <= MAX_RECORD_LEN)
    }

    pub fn since(&self, earlier: &CommentRecord) -> SinceLastPush {
        let mut unmatched: Vec<_> = earlier.causes.iter().collect();
        let mut take = |fits: &dyn Fn(&RecordedCause) -> bool| {
            let found = unmatched.iter().position(|old| fits(old));
            found.map(|at| unmatched.remove(at)).is_some()
        };
        let is_same = |new: &RecordedCause| take(&|old| old.start == new.start && old.effects == new.effects);
        let sameness: Vec<_> = self.causes.iter().map(is_same).collect();
        let status = |(new, is_same): (&RecordedCause, bool)| {
            if is_same {
                CauseStatus::Same
            } else if take(&|old| old.start == new.start) {
                CauseStatus::Changed
            } else if earlier.has_more_causes {
                CauseStatus::Unknown
            } else {
                CauseStatus::New
            }
        };
        let cause_statuses: Vec<_> = self.causes.iter().zip(sameness).map(status).collect();
        let gone = if self.has_more_causes {
            Vec::new()
        } else {
            unmatched.iter().map(|old| old.title.clone()).collect()
        };
        let findings_differ = self.findings != earlier.findings;
        let has_same_causes = unmatched.is_empty() && cause_statuses.iter().all(|status| *status == CauseStatus::Same);
        let gate = match (&earlier.gate, &self.gate) {
            (old, new) if old == new => GateChange::Same,
            (None | Some((true, _)), Some((false, _))) => GateChange::NowFails,
            (Some((false, _)), Some((true, _))) => GateChange::NowPasses,
            _ => GateChange::Differs,
        };
        SinceLastPush {
            commit: earlier.commit.clone(),
            verdict: earlier.verdict.clone(),
            is_same: has_same_causes && !findings_differ && gate == GateChange::Same && self.changes == earlier.changes,
            gone,
            cause_statuses,
            is_partial: self.has_more_causes || earlier.has_more_causes,
            findings_differ,
            gate,
        }
    }
}

/// Hashes all the changes together, and separately the changes of each of the first `MAX_CAUSES` causes.
fn hash_changes(view: View<'_>) -> (RecordHasher, Vec<RecordHasher>) {
    let report = view.report;
    let numbers = CauseNumbers::of(report);
    let (mut all, mut by_cause) = (RecordHasher::default(), vec![RecordHasher::default(); MAX_CAUSES]);
    let mut items: Vec<_> = report
        .items()
        .map(|(id, _, item)| (report.plans.get(id.owner).map(|plan| &plan.name), item, id))
        .collect();
    items.order_by_key(|(plan, item, _)| (*plan, &item.address, &item.deposed));
    let ids: Vec<ItemId> = items.iter().map(|(.., id)| *id).collect();
    for ((plan, item, id), detail) in items.iter().zip(view.details(&ids)) {
        let diff = detail.as_ref().map(|detail| &detail.diff);
        let shown = hash(&(plan, item.title(), item.action, &item.previous_address, &item.why, diff));
        all.add(&shown);
        let own_numbers = item.causes.iter().filter_map(|&position| {
            numbers.get(CauseId {
                plan: id.owner,
                position,
            })
        });
        for number in own_numbers {
            by_cause
                .get_mut(number - 1)
                .into_iter()
                .for_each(|hasher| hasher.add(&shown));
        }
    }
    (all, by_cause)
}

/// Hashes the findings together with the notices, drift, unreadable files and doubts.
fn hash_findings(report: &Report) -> String {
    let findings = report
        .findings
        .iter()
        .map(|it| (&it.plan, &it.code, it.severity, &it.address, &it.message));
    let plans = report.plans.iter().map(|plan| (&plan.notices, &plan.drift));
    hash(&(
        Vec::from_iter(findings),
        Vec::from_iter(plans),
        &report.problems,
        &report.doubts,
    ))
}

fn title(cause: &Cause) -> String {
    let edit = cause
        .origins
        .first()
        .filter(|origin| origin.edited)
        .and_then(|origin| origin.edit.as_ref());
    let what = edit.map(|edit| edit.place()).unwrap_or_default();
    let title = clip(format!("{} {what}", cause.title()).trim_end(), MAX_TITLE_LEN).into_owned();
    title[..title.floor_char_boundary(MAX_TITLE_LEN + 3)].into()
}

/// Hashes where a cause starts. Line numbers and values are left out: lines move when another is added above them, and
/// a value that is edited again is still the same edit.
fn start(listed: &ListedCause) -> String {
    let cause = &listed.cause;
    let edited = cause.origins.iter().filter(|origin| origin.edited);
    let places: Vec<_> = edited
        .map(|origin| (origin.shown_file(), origin.edit.as_ref().map(|edit| &edit.path)))
        .collect();
    if places.is_empty() {
        hash(&(&cause.subject, cause.kind, cause.section()))
    } else {
        hash(&places)
    }
}
