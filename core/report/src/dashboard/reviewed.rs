//! Tracks the causes that are marked as reviewed, and recognises them again in another plan.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_order::Order;

use super::causes::CauseQueries;
use super::{Bookmark, Place, ReviewProgress, ReviewedCause};
use crate::{CauseId, Change, Fingerprint, ItemId, Report, View};

/// The changes of the open cause by which it is found again.
const MAX_TO_FIND_A_CAUSE: usize = 1_000;

/// Returns, for each listed cause, whether it is marked as reviewed in every plan that shares it.
pub(super) fn by_position(causes: &CauseQueries<'_>, reviewed: &[CauseId]) -> Vec<bool> {
    let reviewed: FxHashSet<_> = reviewed.iter().collect();
    (0..causes.count())
        .map(|position| causes.members(position).iter().all(|id| reviewed.contains(id)))
        .collect()
}

pub(super) fn progress(causes: &CauseQueries<'_>, reviewed: &[CauseId]) -> ReviewProgress {
    let reviewed = by_position(causes, reviewed);
    let next = reviewed.iter().position(|is_reviewed| !is_reviewed);
    ReviewProgress {
        done: reviewed.iter().filter(|is_reviewed| **is_reviewed).count(),
        total: reviewed.len(),
        next: next.and_then(|position| causes.members(position).first().copied()),
    }
}

pub(super) fn stamp(view: View<'_>, ids: &[CauseId]) -> Vec<ReviewedCause> {
    let stamp = |&id| {
        Some(ReviewedCause {
            title: title(view.report, id)?,
            changes: changes(view, id)?,
        })
    };
    ids.iter().filter_map(stamp).collect()
}

pub(super) fn recognise(view: View<'_>, stamps: &[ReviewedCause]) -> Vec<CauseId> {
    let titles: FxHashSet<_> = stamps.iter().map(|stamp| stamp.title).collect();
    let plans = view.report.plans.iter().enumerate();
    let all = plans.flat_map(|(plan, own)| (0..own.causes.len()).map(move |position| CauseId { plan, position }));
    // Fingerprinting changes is costly, so the titles are compared first.
    let alike = all.filter(|id| title(view.report, *id).is_some_and(|title| titles.contains(&title)));
    alike
        .filter(|id| stamp(view, &[*id]).iter().any(|own| stamps.contains(own)))
        .collect()
}

pub(super) fn bookmark(view: View<'_>, place: &Place) -> Bookmark {
    let report = view.report;
    let mut bookmark = Bookmark {
        item: place.item.and_then(|id| Some(identity(view, id, report.item(id)?))),
        ..Bookmark::default()
    };
    if let Some(cause) = place.cause {
        let own = report
            .items_of(cause.plan)
            .filter(|(.., item)| item.causes.contains(&cause.position));
        bookmark.cause = own
            .take(MAX_TO_FIND_A_CAUSE)
            .map(|(id, _, item)| identity(view, id, item))
            .collect();
    }
    if !place.reviewed.is_empty() {
        let reviewed: FxHashSet<_> = place.reviewed.iter().collect();
        // Two plans may have the very same change, which is seen only if it is in both.
        let mut is_seen = FxHashMap::default();
        for (id, _, item) in report.items() {
            let is_marked = |&position: &usize| {
                reviewed.contains(&CauseId {
                    plan: id.owner,
                    position,
                })
            };
            *is_seen.entry(identity(view, id, item)).or_insert(true) &=
                !item.causes.is_empty() && item.causes.iter().all(is_marked);
        }
        bookmark.seen = is_seen
            .into_iter()
            .filter(|(_, is_seen)| *is_seen)
            .map(|(it, _)| it)
            .collect();
    }
    bookmark
}

/// A cause is marked if all its changes were seen. The open cause is the one that is most like the cause that was open.
pub(super) fn resume(view: View<'_>, bookmark: &Bookmark) -> Place {
    let mut place = Place::default();
    if *bookmark == Bookmark::default() {
        return place;
    }
    let (seen, open): (FxHashSet<_>, FxHashSet<_>) = (bookmark.seen.iter().collect(), bookmark.cause.iter().collect());
    // For each cause: whether all its changes were seen, how many the open cause had too, and how many it had not.
    let mut causes = FxHashMap::<CauseId, (bool, usize, usize)>::default();
    for (id, _, item) in view.report.items() {
        let own = identity(view, id, item);
        place.item = place.item.or((bookmark.item == Some(own)).then_some(id));
        for &position in &item.causes {
            let (is_seen, shared, other) = causes
                .entry(CauseId {
                    plan: id.owner,
                    position,
                })
                .or_insert((true, 0, 0));
            *is_seen &= seen.contains(&own);
            *(if open.contains(&own) { shared } else { other }) += 1;
        }
    }
    let alike = causes.iter().filter(|(_, (_, shared, _))| *shared > 0);
    let best = alike.min_by_key(|(id, (_, shared, other))| (Reverse(shared), other, id.plan, id.position));
    place.cause = best.map(|(id, _)| *id);
    place.reviewed = causes
        .into_iter()
        .filter(|(_, (is_seen, ..))| *is_seen)
        .map(|(id, _)| id)
        .collect();
    place
}

/// Fingerprints what a plan itself says of a change, which no other file alters.
fn identity(view: View<'_>, id: ItemId, item: &Change) -> Fingerprint {
    let values = view.details.and_then(|details| details.fingerprint(id));
    let stored = item
        .detail
        .iter()
        .flat_map(|detail| &detail.diff)
        .map(|line| (&line.key, &line.text));
    Fingerprint::of((
        &item.address,
        &item.deposed,
        item.facet(),
        values,
        Vec::from_iter(stored),
    ))
}

/// Fingerprints a cause's title. Line numbers are left out, because lines move when another is added above them.
fn title(report: &Report, id: CauseId) -> Option<Fingerprint> {
    let cause = report.cause(id)?;
    let plan = if report.plans.len() > 1 {
        report.plans.get(id.plan).map(|plan| &plan.name)
    } else {
        None
    };
    let edits: Vec<_> = cause
        .origins
        .iter()
        .filter(|origin| origin.edited)
        .map(|origin| (&origin.file, &origin.edit))
        .collect();
    Some(Fingerprint::of((
        plan,
        &cause.subject,
        &cause.summary,
        cause.counts,
        cause.unexplained,
        edits,
    )))
}

/// Fingerprints a cause's changes. Returns `None` if a link left anything out, since the changes may then differ in
/// ways that the report does not show.
fn changes(view: View<'_>, id: CauseId) -> Option<Fingerprint> {
    if !view.report.omitted.is_empty() {
        return None;
    }
    let items = view
        .report
        .items_of(id.plan)
        .filter(|(.., item)| item.causes.contains(&id.position));
    let mut each: Vec<_> = items.map(|(at, _, item)| change(view, at, item)).collect();
    each.order();
    Some(Fingerprint::of(each))
}

fn change(view: View<'_>, id: ItemId, item: &Change) -> Fingerprint {
    let values = view.details.and_then(|details| details.fingerprint(id));
    let diff = item.detail.iter().flat_map(|detail| &detail.diff);
    let shown: Vec<_> = diff.map(|line| (line.mark, &line.key, &line.text)).collect();
    Fingerprint::of((
        &item.address,
        &item.deposed,
        &item.previous_address,
        item.facet(),
        &item.why,
        values,
        shown,
    ))
}
