//! Relates the plans of one review to each other.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{ItemId, Review};
use crate::causes::renames::cloud_name;
use crate::order::Order;
use crate::report::{Across, Action, Plan, Remark, SharedCause};
use crate::text::{count, some_of};

pub(super) fn relate(review: &Review<'_>) -> Across {
    let plans = &review.report.plans;
    if plans.len() < 2 {
        return Across::default();
    }
    Across {
        causes: shared_causes(plans),
        outliers: outliers(plans),
        transfers: transfers(review),
    }
}

fn shared_causes(plans: &[Plan]) -> Vec<SharedCause> {
    let (mut shared, mut position) = (Vec::<SharedCause>::new(), FxHashMap::default());
    for (at, plan) in plans.iter().enumerate() {
        for (index, cause) in plan.causes.iter().enumerate() {
            // The same edit is one cause even where it reaches a different number of resources; but a plan in which
            // it destroys is kept apart from those in which it does not.
            let subject = Some(&cause.subject).filter(|_| cause.edits.is_empty() || cause.counts.destructive() > 0);
            let summary = Some(&cause.summary).filter(|_| cause.edits.is_empty());
            let known = *position
                .entry((cause.kind, subject, summary, &cause.edits, cause.counts.worst()))
                .or_insert(shared.len());
            shared.resize(shared.len().max(known + 1), SharedCause::default());
            shared[known].members.push((at, index));
            shared[known].counts = shared[known].counts.plus(&cause.counts);
            shared[known].data_loss += cause.data_loss;
        }
    }
    shared.order_by_key(|cause| {
        (
            cause.data_loss == 0,
            Reverse(cause.counts.destructive()),
            cause.counts.worst(),
            Reverse(cause.members.len()),
        )
    });
    shared
}

/// Addresses that most plans treat one way, and a few another.
fn outliers(plans: &[Plan]) -> Vec<Remark> {
    let mut by_address = FxHashMap::<_, Vec<(Action, usize)>>::default();
    for (at, plan) in plans.iter().enumerate() {
        let current = plan.changes.iter().filter(|change| change.deposed.is_none());
        current.for_each(|change| by_address.entry(&change.address).or_default().push((change.action, at)));
    }
    let mut found = Vec::new();
    for (address, mut actions) in by_address {
        actions.order();
        let camps = || actions.chunk_by(|a, b| a.0 == b.0);
        let Some(usual) = camps().max_by_key(|camp| camp.len()) else {
            continue;
        };
        for camp in camps().filter(|camp| camp.len() * 2 <= usual.len()) {
            let names: Vec<_> = camp.iter().map(|(_, at)| &plans[*at].name).collect();
            let text = format!(
                "is {} in {}, but {} in {}",
                usual[0].0.past(),
                count(usual.len(), "plan"),
                camp[0].0.past(),
                some_of(&names, 3)
            );
            found.push((
                camp[0].0,
                Remark {
                    plan: camp[0].1,
                    address: address.clone(),
                    text,
                },
            ));
        }
    }
    found.order_by(|(a, first), (b, second)| (a, first.plan, &first.address).cmp(&(b, second.plan, &second.address)));
    found.into_iter().map(|(_, remark)| remark).collect()
}

type GoneAndNew = (Vec<ItemId>, Vec<ItemId>);

/// Objects with the same type and cloud name, destroyed in just one plan and created in just one other.
fn transfers(review: &Review<'_>) -> Vec<Remark> {
    let plans = &review.report.plans;
    if plans.iter().all(|plan| plan.counts.delete == 0) {
        return Vec::new();
    }
    let mut by_name = FxHashMap::<_, GoneAndNew>::default();
    for id in plans
        .iter()
        .enumerate()
        .flat_map(|(at, plan)| (0..plan.changes.len()).map(move |index| (at, index)))
    {
        let Some(entry) = review.entry(id) else { continue };
        let key = |values| Some((entry.parts().resource_type(), cloud_name(values)?));
        match entry.action() {
            Action::Delete => key(entry.change.before)
                .into_iter()
                .for_each(|key| by_name.entry(key).or_default().0.push(id)),
            Action::Create => key(entry.change.after)
                .into_iter()
                .for_each(|key| by_name.entry(key).or_default().1.push(id)),
            _ => {}
        }
    }
    let remark = |((_, (attribute, _)), (gone, new)): ((&str, (&str, String)), GoneAndNew)| {
        let (&[(from, old)], &[(to, created)]) = (&gone[..], &new[..]) else {
            return None;
        };
        let text = format!(
            "is destroyed in {}, and one with the same {attribute} is created in {} as {}. To hand it over instead, use a removed block with destroy = false, and an import block.",
            plans[from].name, plans[to].name, plans[to].changes[created].address
        );
        (from != to).then(|| Remark {
            plan: from,
            address: plans[from].changes[old].address.clone(),
            text,
        })
    };
    let mut found: Vec<_> = by_name.into_iter().filter_map(remark).collect();
    found.order_by(|a, b| (a.plan, &a.address).cmp(&(b.plan, &b.address)));
    found
}
