//! Compares who may do what before and after a plan, by the meaning of the rules rather than their text.
//!
//! `read` turns each cloud's policies, bindings and firewalls into rules. All the rules of one parent are pooled,
//! whichever resources set them. `compare` finds what the pool newly allows or no longer denies, `reach` says how far
//! that goes, and `gains` gathers it into clauses.

mod compare;
mod gains;
mod pools;
mod reach;
mod read;
mod rule;
mod term;

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use tfcause_model::change::deltas_among;
use tfcause_model::config::Sources;
use tfcause_model::plan::{ResourceChange, ResourceChangeId};

use self::compare::{ComparisonBudget, OverBudget};
pub(crate) use self::gains::{Gain, Nuance};
use self::pools::{PoolMember, RulePool};
use self::reach::{Accounts, OwnAccounts};
pub(crate) use self::read::aws_auth::node_roles;
use self::read::{Interval, MissingRules, RuleReader};
pub(crate) use self::rule::RuleKind;
use self::rule::{Meaning, Rule};
pub(crate) use self::term::{Reach, Term, TermShape};
use super::kept_drift::KeptDrift;
use super::parents::{Parent, Parents, Side};
use crate::plan::PlanAnalysis;
use crate::providers;

/// The comparisons allowed for one plan, about half a second's worth, and more for each term so that time stays linear.
const BUDGET: usize = 50_000_000;
const BUDGET_FOR_A_TERM: usize = 1_000;

pub(crate) struct Widening {
    pub resource_change: ResourceChangeId,
    pub attribute: &'static str,
    /// The object that the rules belong to, if that is another one in the plan.
    pub parent: Option<ResourceChangeId>,
    pub outcome: WideningResult,
}

pub(crate) enum WideningResult {
    /// The gains, never empty and the most serious first, and whether the parent also gets rules that are not known
    /// yet.
    Gains(Vec<Gain>, bool),
    UnknownUntilApply,
    Unreadable,
    TooLarge,
}

/// Returns what the apply widens. `trusted` are the AWS accounts that a grant may name without a warning.
pub(crate) fn widenings<'e>(
    analysis: &PlanAnalysis<'e>,
    sources: Option<&'e Sources>,
    trusted: &[String],
) -> Vec<Widening> {
    let parents = Parents::new(analysis);
    widenings_read_by(&RuleReader::new(analysis, &parents, sources, Interval::Apply), trusted)
}

/// Returns what was widened outside Terraform, and stays so after the apply.
pub(crate) fn kept_widenings(analysis: &PlanAnalysis<'_>, trusted: &[String]) -> Vec<Widening> {
    let kept = KeptDrift::of(analysis);
    if kept.is_empty() {
        return Vec::new();
    }
    let parents = Parents::new(analysis);
    widenings_read_by(
        &RuleReader::new(analysis, &parents, None, Interval::Outside(&kept)),
        trusted,
    )
}

fn widenings_read_by(reader: &RuleReader<'_, '_>, trusted: &[String]) -> Vec<Widening> {
    let (analysis, parents) = (reader.analysis, reader.parents);
    let of_plan = LazyCell::new(|| OwnAccounts::of(analysis.plan));
    let mut budget = ComparisonBudget(BUDGET);
    let mut found = Vec::new();
    for pool in pools::of(reader) {
        budget.0 = budget.0.saturating_add(pool.weight().saturating_mul(BUDGET_FOR_A_TERM));
        let parent = if let Parent::InPlan(id) = pool.parent {
            Some(id)
        } else {
            None
        };
        let of_parent = parent.and_then(|id| OwnAccounts::of_object(analysis.resource_change(id).change.before));
        let own = of_parent.as_ref().unwrap_or_else(|| &of_plan);
        let accounts = Accounts { own, trusted };
        let (is_new, is_destroyed) = (parents.is_new(&pool.parent), parents.is_destroyed(&pool.parent));
        let unchanged = pool.unchanged();
        for member in &pool.changing {
            // A rule that is destroyed with its parent protects nothing, and a new object that starts open can only be
            // narrowed.
            if (is_destroyed && !member.access.applies_itself) || (is_new && member.access.starts_open) {
                continue;
            }
            let Some(outcome) = outcome_of(member, &pool, &unchanged, is_new, accounts, &mut budget) else {
                continue;
            };
            let parent = parent.filter(|id| *id != parents.earlier(member.resource_change) && !parents.is_renamed(*id));
            found.push(Widening {
                resource_change: member.resource_change,
                attribute: member.attribute,
                parent,
                outcome,
            });
        }
    }
    found
}

/// Whether a change may bear on access in a way that the plan's text does not show.
///
/// Text gives a new object whole, unless a part is sensitive. For any other object it leaves out the unchanged values,
/// which may be the rest of the same rule, the parent that the rule is for, or a Deny that a destroy lifts.
pub(crate) fn may_change_unseen(resource_change: &ResourceChange<'_>) -> bool {
    let places = providers::facts()
        .risks
        .access_of(resource_change.parts().resource_type());
    let mut attributes: Vec<_> = places
        .iter()
        .flat_map(|access| access.attributes())
        .map(String::from)
        .collect();
    if attributes.is_empty() || !resource_change.parts().is_managed() {
        return false;
    }
    attributes.extend(Parents::naming_attributes(resource_change));
    let deltas = deltas_among(resource_change.change.before, resource_change.change.after, |name| {
        attributes.iter().any(|own| own == name)
    });
    deltas.iter().any(|delta| {
        resource_change.action().is_update_or_replace()
            || delta.before.load().has_withheld()
            || delta.after.load().has_withheld()
    })
}

fn outcome_of(
    member: &PoolMember,
    pool: &RulePool,
    unchanged: &FxHashSet<Meaning<'_>>,
    is_new: bool,
    accounts: Accounts<'_>,
    budget: &mut ComparisonBudget,
) -> Option<WideningResult> {
    match member.missing {
        Some(MissingRules::Unknown) => return Some(WideningResult::UnknownUntilApply),
        Some(MissingRules::Unreadable) => return Some(WideningResult::Unreadable),
        None => {}
    }
    let Ok(mut gains) = gains_of(member, pool, unchanged, accounts, budget) else {
        return Some(WideningResult::TooLarge);
    };
    // All the access of a new parent is new, so only the gains that stand out are reported.
    gains.retain(|gain| !is_new || gain.stands_out());
    (!gains.is_empty()).then(|| WideningResult::Gains(gains::merged(gains), pool.has_unknown))
}

fn gains_of(
    member: &PoolMember,
    pool: &RulePool,
    unchanged: &FxHashSet<Meaning<'_>>,
    accounts: Accounts<'_>,
    budget: &mut ComparisonBudget,
) -> Result<Vec<Gain>, OverBudget> {
    let mut gains = Vec::new();
    let is_changed = |rule: &&Rule| rule.meaning().is_none_or(|meaning| !unchanged.contains(&meaning));
    let changed = |side| member.rules(pool, side).iter().filter(is_changed);
    for rule in changed(Side::After).filter(|rule| !rule.denies) {
        for excess in compare::excess(rule, &pool.before, &pool.denials, budget)? {
            gains.push(Gain::new(rule, &excess, reach::of(rule, &excess, accounts)));
        }
    }
    for rule in changed(Side::Before).filter(|rule| rule.denies) {
        for excess in compare::excess(rule, &pool.after, &[], budget)? {
            gains.push(Gain::new(rule, &excess, Reach::Ordinary));
        }
    }
    Ok(gains)
}
