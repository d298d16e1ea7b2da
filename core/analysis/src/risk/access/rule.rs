//! The common form of policies, role bindings and firewall rules: who may do what, on what, under which conditions.

use tfcause_model::plan::ResourceChangeId;
use tfcause_model::value::UNKNOWN;

use super::term::{Term, TermShape};

pub(super) const WHO: usize = 0;
pub(super) const WHAT: usize = 1;
pub(super) const ON: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RuleKind {
    /// Actions, for whoever holds the policy or the role.
    Held,
    /// Actions, for the principals that it names.
    Actions,
    /// A role, for the principals that it names.
    Role,
    /// A policy, for the parent that it is attached to.
    Attachment,
    Traffic,
}

#[derive(Clone)]
pub(super) struct Rule {
    pub kind: RuleKind,
    pub denies: bool,
    /// Who, what and on what. The rule applies to every combination.
    pub terms: [Vec<Term>; 3],
    /// The rule applies only if all the conditions hold.
    pub conditions: Vec<RuleCondition>,
    /// The lowest number wins. Without priorities, a denial always wins.
    pub priority: Option<u64>,
    /// The resource changes and attributes that the rule was read from.
    pub read_from: Vec<(ResourceChangeId, &'static str)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RuleCondition {
    /// The key as written. Empty if the condition is one expression.
    pub key: String,
    /// The operator that compares the key with the values, without any "not".
    pub test: String,
    pub is_negated: bool,
    pub values: Vec<Term>,
}

/// All that a rule says, apart from where it was read.
pub(super) type Meaning<'r> = (RuleKind, bool, &'r [Vec<Term>; 3], &'r [RuleCondition], Option<u64>);

impl Rule {
    /// An empty list of principals or resources means any.
    pub fn new(kind: RuleKind, who: Vec<Term>, what: Vec<Term>, on: Vec<Term>) -> Self {
        let or_any = |terms: Vec<Term>| if terms.is_empty() { vec![Term::any()] } else { terms };
        let who = if matches!(kind, RuleKind::Held | RuleKind::Attachment) {
            or_any(who)
        } else {
            who
        };
        Self {
            kind,
            denies: false,
            terms: [who, what, or_any(on)],
            conditions: Vec::new(),
            priority: None,
            read_from: Vec::new(),
        }
    }

    /// Returns `None` if the rule has an unknown part, since two rules that read the same may then differ.
    pub fn meaning(&self) -> Option<Meaning<'_>> {
        let values = self.conditions.iter().flat_map(|condition| &condition.values);
        let is_known = self.terms.iter().flatten().chain(values).all(Term::is_known)
            && !self.conditions.iter().any(RuleCondition::is_unknown);
        is_known.then_some((self.kind, self.denies, &self.terms, &self.conditions, self.priority))
    }

    pub fn weight(&self) -> usize {
        let values = self.conditions.iter().flat_map(|condition| &condition.values);
        self.terms.iter().flatten().chain(values).map(Term::weight).sum()
    }

    pub fn covers(&self, axis: usize, term: &Term) -> bool {
        self.terms[axis].iter().any(|own| own.covers(term))
    }

    pub fn is_unknown_attachment(&self) -> bool {
        self.kind == RuleKind::Attachment && self.terms[WHAT].iter().any(|term| term.shape == TermShape::Unknown)
    }

    /// Whether the rule is a statement of which not even the actions are known until apply.
    pub fn has_unknown_actions(&self) -> bool {
        matches!(self.kind, RuleKind::Held | RuleKind::Actions)
            && self.terms[WHAT].iter().any(|term| term.shape == TermShape::Unknown)
    }

    /// What a role may do says nothing of who may assume it, and a policy says nothing of a firewall.
    pub fn is_comparable_to(&self, other: &Rule) -> bool {
        let family = |kind| match kind {
            RuleKind::Held | RuleKind::Attachment => RuleKind::Held,
            RuleKind::Actions | RuleKind::Role => RuleKind::Actions,
            RuleKind::Traffic => RuleKind::Traffic,
        };
        family(self.kind) == family(other.kind)
    }

    pub fn outranks(&self, allowing: &Rule) -> bool {
        self.denies && self.is_comparable_to(allowing) && self.priority <= allowing.priority
    }

    /// Returns a condition of this rule that may fail when all of `other`'s conditions hold.
    pub fn condition_beyond(&self, other: &Rule) -> Option<&RuleCondition> {
        self.conditions
            .iter()
            .find(|own| !other.conditions.iter().any(|each| each.implies(own)))
    }
}

impl RuleCondition {
    /// Builds a condition whose operator is not interpreted, so that only its key and values are compared.
    pub fn opaque(key: &str, values: Vec<Term>) -> Self {
        Self {
            key: key.into(),
            test: String::new(),
            is_negated: false,
            values,
        }
    }

    /// Builds a condition of which not even the key is known until apply.
    pub fn unknown() -> Self {
        Self::opaque(UNKNOWN, vec![Term::unknown()])
    }

    pub fn is_unknown(&self) -> bool {
        self.key.contains(UNKNOWN)
    }

    pub fn has_key_of(&self, other: &RuleCondition) -> bool {
        self.key.eq_ignore_ascii_case(&other.key)
    }

    fn implies(&self, other: &RuleCondition) -> bool {
        // A test that also passes without the key is the looser one.
        let is_same_test = self.test == other.test || other.test.strip_suffix("ifexists") == Some(&self.test);
        if !self.has_key_of(other) || !is_same_test || self.is_negated != other.is_negated {
            return false;
        }
        let (narrow, wide) = if self.is_negated { (other, self) } else { (self, other) };
        narrow
            .values
            .iter()
            .all(|value| wide.values.iter().any(|each| each.covers(value)))
    }
}
