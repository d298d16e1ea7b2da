//! A change, a provider action or a finding, as a gate tests it.

use tfcause_model::policy::Allowance;

use super::terms::{Terms, known};
use super::{ChangeRecord, Condition, FindingRecord, Hit, Ledger, covers};

pub(super) struct Suspect<'l> {
    pub hit: Hit,
    pub plan: Option<usize>,
    record: Record<'l>,
}

#[derive(Clone, Copy)]
enum Record<'l> {
    Change(&'l ChangeRecord),
    Invocation(&'l str),
    Finding(&'l FindingRecord),
}

impl<'l> Suspect<'l> {
    pub fn all(ledger: &'l Ledger) -> impl Iterator<Item = Self> {
        let of_plans = ledger.plans.iter().enumerate().flat_map(|(plan, own)| {
            let changes = own.changes.iter().enumerate();
            let changes = changes.map(move |(change, record)| (Hit::Change { plan, change }, Record::Change(record)));
            let invocations = own
                .invocations
                .iter()
                .enumerate()
                .filter_map(move |(invocation, address)| {
                    Some((
                        Hit::Invocation { plan, invocation },
                        Record::Invocation(address.as_deref()?),
                    ))
                });
            changes
                .chain(invocations)
                .map(move |(hit, record)| (hit, Some(plan), record))
        });
        let findings = ledger.findings.iter().enumerate();
        let findings = findings.map(|(at, record)| (Hit::Finding(at), record.plan, Record::Finding(record)));
        of_plans
            .chain(findings)
            .map(|(hit, plan, record)| Self { hit, plan, record })
    }

    pub fn meets(&self, condition: Condition, terms: &Terms<'_>) -> bool {
        terms.conditions.contains(&condition)
            && match self.record {
                Record::Change(change) => condition.is_met_by_change(change, |address| terms.protects(address)),
                Record::Invocation(_) => condition.is_met_by_invocations(),
                Record::Finding(finding) => condition.is_met_by_finding(finding),
            }
    }

    pub fn lies_in(&self, pattern: &str) -> bool {
        let address = match self.record {
            Record::Change(change) => Some(&*change.address),
            Record::Invocation(address) => Some(address),
            Record::Finding(finding) => finding.address.as_deref(),
        };
        address.is_some_and(|address| covers(pattern, address))
    }

    /// Whether an allowance is for it, where it meets a condition. Protection yields only to one that names it.
    pub fn fits(&self, allowance: &Allowance, met: Condition) -> bool {
        self.lies_in(&allowance.address)
            && match &allowance.conditions {
                None => met != Condition::Protected,
                Some(names) => known(names).any(|allowed| allowed == met || self.is_also(allowed, met)),
            }
    }

    /// To allow `replace` excuses a replacement from `destroy` too, and to allow a code excuses it from its severity.
    fn is_also(&self, allowed: Condition, met: Condition) -> bool {
        match (self.record, allowed, met) {
            (Record::Finding(finding), Condition::Finding(_), _) => allowed.is_met_by_finding(finding),
            (
                Record::Change(change),
                Condition::Destroy | Condition::Action(_),
                Condition::Destroy | Condition::Action(_),
            ) => allowed.excuses_change(change),
            _ => false,
        }
    }
}
