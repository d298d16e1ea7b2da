//! Decides whether a review may pass.

mod condition;
mod ledger;
mod pattern;
mod suspect;
mod terms;

use tfcause_model::policy::{Allowance, ConditionName, Date, Policy};

pub use self::condition::{ACTION_NAMES, Condition};
pub use self::ledger::{ChangeRecord, FindingRecord, Ledger, PlanRecord};
pub use self::pattern::covers;
use self::suspect::Suspect;
use self::terms::Terms;

pub struct Gate<'g> {
    /// From the flags. Any here take the place of the policy's.
    pub fail_on: &'g [Condition],
    /// From the flags: addresses to exempt from everything.
    pub allow: &'g [String],
    pub policy: &'g Policy,
    /// With no date, an allowance that can expire is taken to have.
    pub today: Option<Date>,
    /// Its absolute path. It is empty if that is not known.
    pub repository_top: &'g str,
    /// Where the paths of plans start, in the repository.
    pub working_folder: &'g str,
}

#[derive(Default)]
pub struct Ruling<'g> {
    /// Whether there was any condition to hold the review against.
    pub has_conditions: bool,
    /// None if the review passes.
    pub trips: Vec<Trip>,
    /// What each excuse let pass.
    pub excused: Vec<(Excuse<'g>, Vec<Hit>)>,
    /// Those that would have let something pass, had they not expired.
    pub lapsed: Vec<&'g Allowance>,
    /// Each plan that an override fits, with the override's pattern.
    pub overridden: Vec<(usize, &'g str)>,
    /// The plans that no override fits, if the policy has any. One may have been meant for them.
    pub unfitted: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Excuse<'g> {
    Flag(&'g str),
    Policy(&'g Allowance),
}

/// Plans, changes and findings are named by their positions in the ledger.
pub enum Trip {
    PlanningFailed {
        plan: usize,
    },
    /// The gate is on `unexplained-change`, which this plan may have without our knowing.
    Unattributed {
        plan: usize,
    },
    MissingPlan,
    Abridged,
    Doubt(usize),
    Met(Condition, Vec<Hit>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hit {
    Change { plan: usize, change: usize },
    Invocation { plan: usize, invocation: usize },
    Finding(usize),
}

/// The first name in a policy that is no condition.
pub fn unknown_condition(policy: &Policy) -> Option<&ConditionName> {
    let of_gates = policy.all_rules().map(|rules| &rules.fail_on);
    let allowances = policy.all_rules().flat_map(|rules| rules.allow.iter().flatten());
    let lists = of_gates.chain(allowances.map(|allowance| &allowance.conditions));
    lists
        .flatten()
        .flatten()
        .find(|written| Condition::named(&written.name).is_none())
}

impl<'g> Gate<'g> {
    pub fn rule_on(&self, ledger: &Ledger) -> Ruling<'g> {
        let general = Terms::of(self, None);
        let by_plan: Vec<_> = ledger.plans.iter().map(|plan| Terms::of(self, Some(plan))).collect();
        let mut conditions = Vec::new();
        for terms in by_plan.iter().chain([&general]) {
            add_new(&mut conditions, terms.conditions.iter().copied());
        }
        let mut ruling = Ruling {
            has_conditions: !conditions.is_empty(),
            ..Ruling::default()
        };
        for (plan, (record, terms)) in ledger.plans.iter().zip(&by_plan).enumerate() {
            ruling
                .overridden
                .extend(terms.overrides.iter().map(|&pattern| (plan, pattern)));
            if terms.overrides.is_empty() && !self.policy.overrides.is_empty() {
                ruling.unfitted.push(plan);
            }
            ruling.trips.extend(doubts_of_plan(plan, record, &terms.conditions));
        }
        ruling.trips.extend(self.doubts(ledger, &conditions));
        let moves = suspect::moves(ledger);
        for condition in conditions {
            let terms_of = |suspect: &Suspect<'_>| suspect.plan.and_then(|plan| by_plan.get(plan)).unwrap_or(&general);
            let meeting = Suspect::all(ledger, &moves).filter(|suspect| suspect.meets(condition, terms_of(suspect)));
            let left = meeting.filter(|suspect| !self.excuse(suspect, condition, terms_of(suspect), &mut ruling));
            let hits: Vec<_> = left.map(|suspect| suspect.hit).collect();
            ruling
                .trips
                .extend((!hits.is_empty()).then_some(Trip::Met(condition, hits)));
        }
        ruling
    }

    /// No condition may pass for want of anything to test. A plan that is hidden could be one that an override is for.
    fn doubts(&self, ledger: &Ledger, conditions: &[Condition]) -> Vec<Trip> {
        let mut conditions = conditions.to_vec();
        for (_, rules) in &self.policy.overrides {
            conditions.extend(terms::known(rules.fail_on.iter().flatten()).filter(|_| self.fail_on.is_empty()));
            conditions.extend((!rules.protect.is_empty()).then_some(Condition::Protected));
        }
        let mut trips = Vec::new();
        if !conditions.is_empty() {
            trips.extend(ledger.plans.is_empty().then_some(Trip::MissingPlan));
            trips.extend(ledger.is_abridged.then_some(Trip::Abridged));
        }
        for (at, &hidden) in ledger.doubts.iter().enumerate() {
            if conditions.iter().any(|condition| condition.could_be_met_by(hidden)) {
                trips.push(Trip::Doubt(at));
            }
        }
        trips
    }

    /// Whether anything excuses it. If so, that is recorded.
    fn excuse(&self, suspect: &Suspect<'_>, met: Condition, terms: &Terms<'g>, ruling: &mut Ruling<'g>) -> bool {
        let flag = self.allow.iter().find(|pattern| suspect.lies_in(pattern));
        let fitting = || {
            terms
                .allowances
                .iter()
                .copied()
                .filter(|allowance| suspect.fits(allowance, met))
        };
        let in_force = || fitting().find(|allowance| self.is_in_force(allowance));
        let Some(excuse) = flag
            .map(|pattern| Excuse::Flag(pattern))
            .or_else(|| in_force().map(Excuse::Policy))
        else {
            add_new(&mut ruling.lapsed, fitting());
            return false;
        };
        match ruling.excused.iter_mut().find(|(used, _)| *used == excuse) {
            Some((_, hits)) => hits.push(suspect.hit),
            None => ruling.excused.push((excuse, vec![suspect.hit])),
        }
        true
    }

    fn is_in_force(&self, allowance: &Allowance) -> bool {
        allowance
            .expires
            .is_none_or(|last_day| self.today.is_some_and(|today| today <= last_day))
    }
}

fn doubts_of_plan(plan: usize, record: &PlanRecord, conditions: &[Condition]) -> Vec<Trip> {
    let mut trips = Vec::new();
    if record.errored && !conditions.is_empty() {
        trips.push(Trip::PlanningFailed { plan });
    }
    if !record.is_attributed && conditions.iter().any(|condition| condition.needs_a_base()) {
        trips.push(Trip::Unattributed { plan });
    }
    trips
}

/// Adds those that a short list does not have yet.
fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
