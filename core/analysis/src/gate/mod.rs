//! Decides whether a review may pass.

mod allowance;
mod condition;
mod ledger;

pub use self::allowance::covers;
pub use self::condition::{ACTION_NAMES, Condition};
pub use self::ledger::{ChangeRecord, FindingRecord, Ledger, PlanRecord};

pub struct Gate {
    pub fail_on: Vec<Condition>,
    /// Addresses to exempt, with `*` for any text. An address covers all that lies in it.
    pub allow: Vec<String>,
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

pub enum Hit {
    Change { plan: usize, change: usize },
    Invocation { plan: usize, invocation: usize },
    Finding(usize),
}

impl Gate {
    /// None if the review passes.
    pub fn trips(&self, ledger: &Ledger) -> Vec<Trip> {
        let mut trips = Vec::new();
        if self.fail_on.is_empty() {
            return trips;
        }
        for (plan, record) in ledger.plans.iter().enumerate() {
            if record.errored {
                trips.push(Trip::PlanningFailed { plan });
            }
            if !record.is_attributed && self.fail_on.iter().any(|condition| condition.needs_a_base()) {
                trips.push(Trip::Unattributed { plan });
            }
        }
        trips.extend(self.doubts(ledger));
        for &condition in &self.fail_on {
            let hits = self.hits(condition, ledger);
            if !hits.is_empty() {
                trips.push(Trip::Met(condition, hits));
            }
        }
        trips
    }

    /// No condition may pass for want of anything to test.
    fn doubts(&self, ledger: &Ledger) -> Vec<Trip> {
        let mut trips = Vec::new();
        if ledger.plans.is_empty() {
            trips.push(Trip::MissingPlan);
        }
        if ledger.is_abridged {
            trips.push(Trip::Abridged);
        }
        for (at, &hidden) in ledger.doubts.iter().enumerate() {
            if self.fail_on.iter().any(|condition| condition.could_be_met_by(hidden)) {
                trips.push(Trip::Doubt(at));
            }
        }
        trips
    }

    fn hits(&self, condition: Condition, ledger: &Ledger) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (plan, record) in ledger.plans.iter().enumerate() {
            for (change, record) in record.changes.iter().enumerate() {
                if condition.is_met_by_change(record) && !self.allows(&record.address) {
                    hits.push(Hit::Change { plan, change });
                }
            }
            for (invocation, address) in record.invocations.iter().enumerate() {
                if condition.is_met_by_invocations() && address.as_ref().is_some_and(|address| !self.allows(address)) {
                    hits.push(Hit::Invocation { plan, invocation });
                }
            }
        }
        for (at, record) in ledger.findings.iter().enumerate() {
            let is_allowed = || record.address.as_ref().is_some_and(|address| self.allows(address));
            if condition.is_met_by_finding(record) && !is_allowed() {
                hits.push(Hit::Finding(at));
            }
        }
        hits
    }

    fn allows(&self, address: &str) -> bool {
        self.allow.iter().any(|pattern| allowance::covers(pattern, address))
    }
}
