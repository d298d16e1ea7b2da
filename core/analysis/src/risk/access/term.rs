//! One principal, action, resource, network or range of ports, and whether one such term covers another.

use tfcause_model::cidr::Cidr;
use tfcause_model::wildcard;

use crate::providers::{self, IncludedRoles};

/// A longer pattern is compared as plain text, since matching takes the product of two lengths. No ARN is longer.
const MAX_PATTERN_LEN: usize = 2048;
/// A network with this many leading bits or fewer is most of the internet, or a large part of it.
const WORLD_BITS: u32 = 7;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub shape: TermShape,
    /// The term as a finding names it. It may contain the user's text.
    pub written: String,
    pub reach: Reach,
}

/// How far a grant goes, the furthest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Reach {
    World,
    /// Every customer of an identity provider that many share, such as every repository on GitHub.
    SharedIssuer,
    OtherAccount,
    Wildcard,
    /// An account, in a plan that does not show which is its own.
    UnplacedAccount,
    Ordinary,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum TermShape {
    Any,
    Unknown,
    Name(String),
    /// A pattern with the wildcards `*` and `?`.
    Pattern(String),
    /// A path, and all below it.
    Scope(String),
    /// Every principal of an AWS account.
    Account(String),
    /// A role's name, and the roles that it includes.
    Role(String, IncludedRoles),
    /// Addresses of one family, or ports of one protocol. The scale `*` is every protocol.
    Span(String, u128, u128),
    Except(Box<Term>, Vec<Term>),
}

impl Term {
    pub fn new(shape: TermShape, written: impl Into<String>) -> Self {
        let reach = Reach::Ordinary;
        Self {
            shape,
            written: written.into(),
            reach,
        }
    }

    pub fn any() -> Self {
        Self::new(TermShape::Any, "")
    }

    /// Whether the term is written as a plain wildcard, which would tell a reader nothing.
    pub fn is_a_bare_wildcard(&self) -> bool {
        ["", "*", "any"]
            .iter()
            .any(|bare| self.written.eq_ignore_ascii_case(bare))
    }

    pub fn unknown() -> Self {
        Self::new(TermShape::Unknown, "")
    }

    pub fn name(text: &str) -> Self {
        Self::new(TermShape::Name(text.into()), text)
    }

    /// Builds a term that is compared by `key` and shown as `written`.
    pub fn pattern(key: &str, written: &str) -> Self {
        let shape = if key == "*" {
            TermShape::Any
        } else if key.contains(['*', '?']) && key.len() <= MAX_PATTERN_LEN {
            TermShape::Pattern(key.into())
        } else {
            TermShape::Name(key.into())
        };
        Self::new(shape, written)
    }

    pub fn action(text: &str) -> Self {
        let key = if text == "*:*" {
            "*".into()
        } else {
            text.to_ascii_lowercase()
        };
        Self::pattern(&key, text).reaching_if(text.contains('*'), Reach::Wildcard)
    }

    pub fn role(name: &str) -> Self {
        let risks = &providers::facts().risks;
        // AWS's managed policies are the same in every partition, such as aws-us-gov.
        let key = match name.strip_prefix("arn:aws-").and_then(|rest| rest.split_once(':')) {
            Some((_, rest)) => format!("arn:aws:{rest}"),
            None => name.into(),
        };
        let (included, is_sweeping) = (risks.included_in(&key), risks.is_sweeping(&key));
        Self::new(TermShape::Role(key, included), name).reaching_if(is_sweeping, Reach::Wildcard)
    }

    /// Whether the term is a role that includes every other, or an action that lets its holder grant anything.
    pub fn makes_an_administrator(&self) -> bool {
        match &self.shape {
            TermShape::Role(_, included) => included.patterns.iter().any(|pattern| pattern == "*"),
            _ => self.covers(&Term::action("iam:AttachUserPolicy")),
        }
    }

    pub fn principal(text: &str) -> Self {
        let is_account = |account: &&str| text == *account || text.ends_with(":root");
        match account_in(text).filter(is_account) {
            Some(account) => Self::new(TermShape::Account(account.into()), account),
            None if providers::facts().risks.is_everyone(text) => {
                Self::pattern(text, text).reaching_if(true, Reach::World)
            }
            None => Self::pattern(text, text).reaching_if(text.contains('*'), Reach::Wildcard),
        }
    }

    /// An address, or a network in CIDR notation.
    pub fn network(text: &str) -> Option<Self> {
        let network = match text.split_once('/') {
            Some((address, length)) => Cidr::around(address.parse().ok()?, length.parse().ok()?)?,
            None => Cidr::of_address(text.parse().ok()?),
        };
        Some(Self::addresses(network.first, network.last(), network.width, text))
    }

    pub fn address_range(first: &str, last: &str) -> Option<Self> {
        let (from, to) = (
            Cidr::of_address(first.parse().ok()?),
            Cidr::of_address(last.parse().ok()?),
        );
        let written = if first == last {
            first.into()
        } else {
            format!("{first} to {last}")
        };
        Some(Self::addresses(from.first, to.first, from.width, &written))
    }

    /// `width` is how many bits an address has.
    fn addresses(from: u128, to: u128, width: u32, written: &str) -> Self {
        let family = if width == 32 { "v4" } else { "v6" };
        let is_private = width == 128 && from >> 121 == 0xfc >> 1;
        let is_vast = to.saturating_sub(from) >= (1 << (width - WORLD_BITS)) - 1;
        Self::new(TermShape::Span(family.into(), from, to), written).reaching_if(is_vast && !is_private, Reach::World)
    }

    /// Subtracts `excepted` from the term. Returns `None` if nothing is left.
    pub fn except(self, mut excepted: Vec<Term>) -> Option<Self> {
        if excepted.iter().any(|each| each.covers(&self)) {
            return None;
        }
        excepted.retain(|each| each.may_overlap(&self));
        if excepted.is_empty() {
            return Some(self);
        }
        let reach = self.reach;
        Some(Self {
            shape: TermShape::Except(Box::new(self), excepted),
            written: String::new(),
            reach,
        })
    }

    pub fn reaching_if(mut self, does: bool, reach: Reach) -> Self {
        if does {
            self.reach = reach;
        }
        self
    }

    pub fn is_known(&self) -> bool {
        match &self.shape {
            TermShape::Unknown => false,
            TermShape::Except(base, excepted) => base.is_known() && excepted.iter().all(Term::is_known),
            _ => true,
        }
    }

    /// Returns the cost of a comparison with this term.
    pub fn weight(&self) -> usize {
        match &self.shape {
            TermShape::Except(_, excepted) => 1 + excepted.iter().map(Term::weight).sum::<usize>(),
            TermShape::Pattern(pattern) => 1 + pattern.len() / 16,
            _ => 1,
        }
    }

    /// Whether all that `other` stands for is surely within this.
    pub fn covers(&self, other: &Term) -> bool {
        match (&self.shape, &other.shape) {
            (TermShape::Any, _) => true,
            (TermShape::Unknown, _) | (_, TermShape::Unknown) => false,
            (TermShape::Except(base, excepted), _) => {
                base.covers(other) && excepted.iter().all(|each| other.avoids(each))
            }
            (_, TermShape::Except(base, _)) => self.covers(base),
            (TermShape::Pattern(pattern), TermShape::Name(text) | TermShape::Pattern(text)) => matches(pattern, text),
            (TermShape::Scope(outer), TermShape::Scope(inner)) => inner
                .strip_prefix(outer)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            (TermShape::Account(account), TermShape::Name(arn)) => {
                account_in(arn) == Some(account) && !arn.contains("-provider/")
            }
            (TermShape::Role(own, included), TermShape::Role(role, _)) => {
                let fits = |patterns: &[String]| patterns.iter().any(|pattern| matches(pattern, role));
                own == role || (fits(&included.patterns) && !fits(&included.except))
            }
            (TermShape::Span(scale, from, to), TermShape::Span(other_scale, first, last)) => {
                (scale == other_scale || scale == "*") && from <= first && last <= to
            }
            (own, other) => own == other,
        }
    }

    fn avoids(&self, other: &Term) -> bool {
        match &self.shape {
            TermShape::Except(base, excepted) => base.avoids(other) || excepted.iter().any(|each| each.covers(other)),
            _ => !self.may_overlap(other),
        }
    }

    /// Two patterns are taken to overlap unless their fixed starts or ends differ.
    pub fn may_overlap(&self, other: &Term) -> bool {
        match (&self.shape, &other.shape) {
            (TermShape::Unknown, _) | (_, TermShape::Unknown) => true,
            (TermShape::Except(..), _) => !self.avoids(other),
            (_, TermShape::Except(..)) => !other.avoids(self),
            (TermShape::Pattern(a), TermShape::Pattern(b)) => {
                let is_fixed = |pair: &(u8, u8)| !b"*?".contains(&pair.0) && !b"*?".contains(&pair.1);
                let starts = a.bytes().zip(b.bytes()).take_while(is_fixed);
                let ends = a.bytes().rev().zip(b.bytes().rev()).take_while(is_fixed);
                starts.chain(ends).all(|(a, b)| a == b)
            }
            (TermShape::Span(scale, from, to), TermShape::Span(other_scale, first, last)) if scale == other_scale => {
                from <= last && first <= to
            }
            _ => self.covers(other) || other.covers(self),
        }
    }
}

/// The AWS account that an ARN or a bare number names.
pub(super) fn account_in(text: &str) -> Option<&str> {
    let account = if text.starts_with("arn:") {
        text.split(':').nth(4)?
    } else {
        text
    };
    (account.len() == 12 && account.bytes().all(|byte| byte.is_ascii_digit())).then_some(account)
}

/// Matches a pattern of IAM's, with `*` and `?`. The text may be a pattern too, and only a `*` matches a `*`.
fn matches(pattern: &str, text: &str) -> bool {
    let fits = |wanted: &u8, byte: &u8| wanted == byte || (*wanted == b'?' && *byte != b'*');
    text.len() <= MAX_PATTERN_LEN
        && wildcard::matches_with(pattern.as_bytes(), text.as_bytes(), |byte| *byte == b'*', fits)
}
