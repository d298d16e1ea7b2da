//! The words that describe a cause. The terminal, comments, annotations and the page all take them from here.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use tfcause_order::Order;

use super::{Action, Cause, CauseKind, Consequence, Effect, Evidence, Origin, ReasonKind};
use crate::text::{capitalised, count, named_of, some_of};
use crate::{Shown, say};

/// Resource types named in one sentence about destruction, and in any other.
const MAX_DESTROYED_TYPES: usize = 6;
const MAX_NAMED: usize = 3;

/// One thing that a cause does, as in "Replaces" and "3 aws_subnet resources".
pub struct CauseOutcome {
    /// The action whose colour the verb has.
    pub action: Action,
    pub verb: String,
    pub objects: String,
    /// The type of the only resource, whose address a renderer may put in place of `objects`.
    pub lone_type: Option<Shown>,
    /// The rest of the sentence, with its full stop.
    pub end: String,
}

impl CauseOutcome {
    fn new(action: Action, verb: &str, objects: String) -> Self {
        Self {
            action,
            verb: verb.into(),
            objects,
            lone_type: None,
            end: ".".into(),
        }
    }

    pub fn sentence(&self, address: Option<&str>) -> String {
        format!("{} {}{}", self.verb, address.unwrap_or(&self.objects), self.end)
            .trim_start()
            .into()
    }
}

impl Cause {
    /// Says what changed, for a cause that does not come from edits.
    pub fn headline(&self) -> String {
        let what = match self.lone_edit() {
            Some(only) => Vec::from_iter(only.words().iter().map(|word| word.text())).join(" "),
            None => self.what_happened(),
        };
        format!("{}: {what}", self.subject)
    }

    /// What happened at the subject, unless the [lone edit](Self::lone_edit) says it.
    pub fn what_happened(&self) -> String {
        match (self.is_plain_edit, self.edits.len().saturating_add(self.more_edits)) {
            (false, _) => self.summary.to_string(),
            (true, 0 | 1) => "a value changes".into(),
            (true, values) => format!("{} change", count(values, "value")),
        }
    }

    /// Returns a sentence for each thing that the cause does.
    pub fn outcomes(&self) -> Vec<CauseOutcome> {
        let mut outcomes = Vec::from_iter(self.effects.iter().map(|effect| self.outcome_of(effect)));
        if outcomes.is_empty()
            && let Some(counts) = self.counts.sentence()
        {
            outcomes.push(CauseOutcome::new(self.counts.worst(), "In all,", counts));
        }
        if outcomes.is_empty() && !self.outputs.is_empty() {
            let noun = if self.outputs.len() == 1 { "output" } else { "outputs" };
            let names = format!("the {noun} {}", some_of(&self.outputs, MAX_NAMED));
            outcomes.push(CauseOutcome::new(Action::NoOp, "Affects only", names));
        }
        if self.data_loss > 0 {
            outcomes.push(CauseOutcome::new(
                Action::Delete,
                "Loses the data",
                format!("in {}", count(self.data_loss, "resource")),
            ));
        }
        outcomes
    }

    fn outcome_of(&self, effect: &Effect) -> CauseOutcome {
        let total = effect.total();
        if effect.only_retags {
            return CauseOutcome::new(
                effect.action,
                "Changes only the tags",
                format!("of {}", count(total, "resource")),
            );
        }
        let verb = match (effect.action, self.counts.moved, self.counts.imported) {
            (Action::NoOp, _, 0) => "moves",
            (Action::NoOp, 0, _) => "imports",
            (action, ..) => verb(action),
        };
        let noun = if effect.action == Action::Read {
            "data source"
        } else {
            "resource"
        };
        let attributes = match (effect.action, effect.attributes.len()) {
            (Action::Read, _) => " until the apply".into(),
            (_, 0) => String::new(),
            _ => format!(" by changing {}", some_of(&effect.attributes, MAX_NAMED)),
        };
        let mut outcome = CauseOutcome::new(effect.action, &capitalised(verb), count(total, noun));
        match effect.types.first() {
            Some((first, _)) if effect.types.iter().all(|(name, _)| name == first) => {
                outcome.objects = count(total, &format!("{first} {noun}"));
                outcome.lone_type = (total == 1).then(|| first.clone());
                outcome.end = format!("{attributes}.");
            }
            _ => {
                let max = if effect.action.is_destructive() {
                    MAX_DESTROYED_TYPES
                } else {
                    MAX_NAMED
                };
                outcome.end = format!(
                    "{attributes}. Their types: {}.",
                    by_type(effect.types.iter().cloned(), max)
                );
            }
        }
        outcome
    }

    /// Says that the cause is not certain. There is nothing to say of one that is, or of one that is unknown.
    pub fn doubt(&self) -> Option<&'static str> {
        (self.evidence == Evidence::Inferred && self.kind != CauseKind::Untraced && !self.lacks_old_module)
            .then_some("This is probably the cause; the plan does not prove every step.")
    }

    /// Says where the changed value comes from and where it is used, for a cause that no edit or commit explains.
    pub fn whereabouts(&self) -> Option<String> {
        let reason = self.reason.as_ref();
        if self.is_from_edits() || reason.is_some_and(|it| it.commit.is_some() || it.kind == ReasonKind::Drift) {
            return None;
        }
        let mut clauses = Vec::new();
        if !self.fed_by.is_empty() && reason.is_none_or(|it| it.kind != ReasonKind::OutsideVariable) {
            clauses.push(format!("reads {}", Shown::join(&self.fed_by, ", ")));
        }
        let places = Vec::from_iter(self.origins.iter().map(Origin::place));
        clauses.extend((!places.is_empty()).then(|| format!("is set at {}", places.join(", "))));
        clauses.extend(
            self.sources
                .last()
                .map(|source| format!("is used at {}", source.place())),
        );
        let mut sentences = Vec::from_iter(clauses.split_last().map(|(last, others)| match others {
            [] => format!("The value {last}."),
            _ => format!("The value {}, and {last}.", others.join(", ")),
        }));
        if !self.unevaluated_files.is_empty() {
            let files = some_of(&self.unevaluated_files, MAX_NAMED);
            sentences.push(format!(
                "The change may come from {files}, which could not be evaluated."
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// For a version bump, says what is not listed of the module's edits, or why none are.
    pub fn bump_remark(&self) -> Option<String> {
        if self.lacks_old_module {
            return Some(
                "The new version is probably the cause, but the module's old code is not at hand. To see the lines inside \
                 it, keep the full clone that `init` makes (no `depth=1`), or give a base folder that has the old version \
                 installed."
                    .into(),
            );
        }
        let verb = if self.other_module_edits == 1 {
            "changes"
        } else {
            "change"
        };
        let others = count(self.other_module_edits, "other edit");
        (self.other_module_edits > 0).then(|| format!("{others} inside the module {verb} no resource."))
    }

    /// Says how the cause spreads: a sentence for each of its first `max` steps, and one for all the rest.
    pub fn spread(&self, max: usize) -> Vec<String> {
        let (near, far) = self.consequences.split_at(named_of(self.consequences.len(), max));
        let step = |step| {
            format!(
                "That changes {}, which {}.",
                Consequence::attribute(step),
                phrase(std::slice::from_ref(step))
            )
        };
        let mut sentences = Vec::from_iter(near.iter().map(step));
        let rest = Vec::from_iter(far.chunk_by(|a, b| a.action == b.action).map(phrase));
        sentences.extend((!rest.is_empty()).then(|| format!("Beyond that, it {}.", rest.join("; and "))));
        sentences
    }
}

impl Consequence {
    fn attribute(&self) -> &str {
        if self.attribute.is_empty() {
            "what others read"
        } else {
            &self.attribute
        }
    }
}

/// Such as "replaces aws_subnet (6), aws_route_table". All of `steps` must have the same action.
fn phrase(steps: &[Consequence]) -> String {
    let counts = steps.iter().flat_map(|step| step.types.iter().cloned());
    format!("{} {}", verb(steps[0].action), by_type(counts, MAX_DESTROYED_TYPES))
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Delete => "destroys",
        Action::Replace => "replaces",
        Action::Other => "does something unknown to",
        Action::Forget => "forgets",
        Action::Update => "updates",
        Action::Create => "creates",
        Action::Read => "delays reading",
        Action::NoOp => "moves or imports",
    }
}

/// Such as "aws_subnet (6), aws_route_table and 2 of other types", the commonest first.
pub fn by_type(counts: impl IntoIterator<Item = (Shown, usize)>, max: usize) -> Shown {
    let mut totals = FxHashMap::<Shown, usize>::default();
    for (name, more) in counts {
        let total = totals.entry(name).or_default();
        *total = total.saturating_add(more);
    }
    let mut totals: Vec<_> = totals.into_iter().map(|(name, total)| (Reverse(total), name)).collect();
    totals.order();
    let (named, rest) = totals.split_at(named_of(totals.len(), max));
    let counted = |(Reverse(total), name): &(Reverse<usize>, Shown)| match total {
        1 => name.clone(),
        _ => say!("{name} ({total})", name, total = Shown::number(*total)),
    };
    let named = Shown::join(named.iter().map(counted), ", ");
    match rest.iter().map(|(total, _)| total.0).fold(0, usize::saturating_add) {
        0 => named,
        rest => say!("{named} and {rest} of other types", named, rest = Shown::number(rest)),
    }
}
