//! The comment above a change: `# a.b must be replaced`, and the remarks below that.

use tfcause_model::action::{Reason, Verb};
use tfcause_model::address;

/// What a heading says of its object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Says {
    Create,
    Update,
    Replace,
    Delete,
    Read,
    Forget,
    /// It is only moved or imported.
    Nothing,
    ChangedOutside,
    DeletedOutside,
    Deferred,
    /// Words that a later release added.
    Unknown,
}

/// How the words after the address begin.
const PHRASES: [(&str, Says); 15] = [
    ("will be created", Says::Create),
    ("will be updated in-place", Says::Update),
    ("must be replaced", Says::Replace),
    ("will be replaced", Says::Replace),
    ("is tainted, so", Says::Replace),
    ("will be destroyed", Says::Delete),
    ("will be read during apply", Says::Read),
    ("will no longer be managed", Says::Forget),
    ("will be removed from", Says::Forget),
    ("will be imported", Says::Nothing),
    ("has moved to ", Says::Nothing),
    ("has changed", Says::ChangedOutside),
    ("has been changed", Says::ChangedOutside),
    ("has been deleted", Says::DeletedOutside),
    ("was deferred", Says::Deferred),
];

/// How a remark or a heading's words begin, and how they end.
const REASONS: [(&str, &str, Reason); 14] = [
    ("is tainted", "", Reason::Tainted),
    ("will be replaced, as requested", "", Reason::Requested),
    (
        "will be replaced due to changes in replace_triggered_by",
        "",
        Reason::Triggered,
    ),
    ("(because index ", "", Reason::CountIndex),
    ("(because key ", "", Reason::EachKey),
    ("(because resource uses ", "", Reason::WrongRepetition),
    ("(because resource does not use ", "", Reason::WrongRepetition),
    ("(because enabled is false", "", Reason::EnabledFalse),
    ("(because ", ", which is not in configuration)", Reason::NoMoveTarget),
    ("(because module.", " is not in configuration)", Reason::NoModule),
    ("(because ", " is not in configuration)", Reason::NoResourceConfig),
    ("(config refers to values not yet known", "", Reason::ConfigUnknown),
    ("(depends on a resource or a module", "", Reason::DependencyPending),
    ("(config will be reloaded", "", Reason::CheckNested),
];

pub(super) struct Heading<'l> {
    pub address: &'l str,
    pub deposed: Option<&'l str>,
    pub previous_address: Option<&'l str>,
    pub says: Says,
    pub reason: Reason,
    pub is_imported: bool,
    pub import_id: Option<&'l str>,
    words: &'l str,
}

/// Whether the line is surely a heading.
pub(super) fn is_one(line: &str) -> bool {
    Heading::read(line).is_some_and(|heading| heading.says != Says::Unknown)
}

fn take_object(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let (address, rest) = address::take(text)?;
    Some(
        match rest
            .strip_prefix(" (deposed object ")
            .and_then(|rest| rest.split_once(')'))
        {
            Some((key, rest)) => (address, Some(key), rest),
            None => (address, None, rest),
        },
    )
}

impl<'l> Heading<'l> {
    pub fn read(line: &'l str) -> Option<Self> {
        let (address, deposed, rest) = take_object(line.strip_prefix('#')?.trim_start())?;
        let words = rest.strip_prefix(' ')?;
        let known = PHRASES.iter().find(|(phrase, _)| words.starts_with(phrase));
        let mut heading = Self {
            address,
            deposed,
            previous_address: None,
            says: known.map_or(Says::Unknown, |(_, says)| *says),
            reason: Reason::Unstated,
            is_imported: words.starts_with("will be imported"),
            import_id: None,
            words,
        };
        if let Some(target) = words.strip_prefix("has moved to ") {
            heading.previous_address = Some(address);
            (heading.address, heading.deposed, _) = take_object(target)?;
        }
        heading.add_remark(words);
        Some(heading)
    }

    /// `remark` is without its `#`.
    pub fn add_remark(&mut self, remark: &'l str) {
        let fits = |(start, end, _): &&(&str, &str, Reason)| remark.starts_with(start) && remark.ends_with(end);
        if let Some((.., reason)) = REASONS.iter().find(fits) {
            self.reason = *reason;
        }
        if let Some((from, _)) = remark.strip_prefix("(moved from ").and_then(address::take) {
            self.previous_address = Some(from);
        }
        if let Some(id) = remark.strip_prefix("(imported from \"") {
            self.import_id = id.strip_suffix("\")");
        }
        let tells_of_import = ["(imported ", "imported using ", "(will be imported first"];
        self.is_imported |= tells_of_import.iter().any(|start| remark.starts_with(start));
    }

    /// `symbol` is what stands before `resource`. The words decide, since Markdown and comment bots alter symbols.
    pub fn verbs(&self, symbol: &str) -> Vec<Verb> {
        match self.says {
            Says::Create => vec![Verb::Create],
            Says::Update | Says::ChangedOutside => vec![Verb::Update],
            Says::Delete | Says::DeletedOutside => vec![Verb::Delete],
            Says::Read => vec![Verb::Read],
            Says::Forget if self.words.ends_with("will not be destroyed") => vec![Verb::Forget],
            Says::Nothing if symbol.is_empty() => vec![Verb::NoOp],
            Says::Replace => self.replacing_verbs(symbol),
            Says::Deferred => deferred_verbs(symbol),
            Says::Forget | Says::Nothing | Says::Unknown => vec![Verb::named(self.words)],
        }
    }

    fn replacing_verbs(&self, symbol: &str) -> Vec<Verb> {
        let keeps_the_old = self.words.contains("will not be destroyed");
        let ending = if keeps_the_old { Verb::Forget } else { Verb::Delete };
        if symbol.starts_with('+') {
            vec![Verb::Create, ending]
        } else {
            vec![ending, Verb::Create]
        }
    }
}

fn deferred_verbs(symbol: &str) -> Vec<Verb> {
    match symbol {
        "" => vec![Verb::NoOp],
        "+" => vec![Verb::Create],
        "~" | "!" => vec![Verb::Update],
        "-" => vec![Verb::Delete],
        "<=" => vec![Verb::Read],
        "-/+" => vec![Verb::Delete, Verb::Create],
        "+/-" => vec![Verb::Create, Verb::Delete],
        other => vec![Verb::named(other)],
    }
}
