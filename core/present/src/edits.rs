//! The edits of a pull request: where each is, and what it does to the sources.
//!
//! A line of source carries no marks. So its values are shown only where nothing says that they may be secret: not
//! their name, not their variable, and not what the plan shows of the attributes that they reach.

use rustc_hash::FxHashSet;
use tfcause_analysis::causes::{Cause, EditKind, Excerpt, Idle, IdleEdit, PullRequest, SourceEdit};
use tfcause_analysis::plan::PlanAnalysis;
use tfcause_model::path;
use tfcause_report::{self as report, Shown, Verb, say};

use crate::Secrets;

/// Kinds of attribute that are looked into for secrets. Beyond them the values are withheld.
const MOST_INSPECTED: usize = 200;
/// Characters of one side of an edit, or of its name.
const LONGEST: usize = 70;
/// Characters kept before the first difference.
const LEAD: usize = 20;
/// Lines of one side that are shown as code, and characters of each.
const MOST_LINES: usize = 30;
const LONGEST_LINE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Values {
    Shown,
    /// What it creates or destroys holds a secret, which is no flag.
    FlagsOnly,
    Withheld,
    NotWanted,
}

/// Nothing unless it comes from edits.
pub(crate) fn origins(
    cause: &Cause<'_>,
    analysis: &PlanAnalysis<'_>,
    secrets: &Secrets,
) -> Option<Vec<report::Origin>> {
    let pull_request = analysis
        .pull_request
        .as_ref()
        .filter(|_| !cause.blame.edits().is_empty())?;
    let values = by_effects(cause, analysis, secrets);
    let edits = cause.blame.edits().iter();
    Some(
        edits
            .map(|&id| origin(&pull_request.edits.all[id], values, pull_request, secrets))
            .collect(),
    )
}

pub(crate) fn idle(analysis: &PlanAnalysis<'_>, secrets: &Secrets) -> Vec<report::IdleEdit> {
    let Some(pull_request) = &analysis.pull_request else {
        return Vec::new();
    };
    // No plan shows whether these values are secret.
    let present = |idle: &IdleEdit| report::IdleEdit {
        origin: origin(
            &pull_request.edits.all[idle.edit],
            Values::NotWanted,
            pull_request,
            secrets,
        ),
        supports: matches!(idle.why, Idle::Supports),
        in_doubt: matches!(idle.why, Idle::InDoubt),
        why: why_idle(&idle.why, secrets),
    };
    pull_request.idle.iter().map(present).collect()
}

fn why_idle(why: &Idle, secrets: &Secrets) -> Option<Shown> {
    match why {
        Idle::Supports | Idle::NoEffectFound | Idle::InDoubt => None,
        Idle::OverriddenAt(span) => Some(say!(
            "overridden at {file}:{line}",
            file = secrets.name(&span.file.name),
            line = Shown::digits(span.line() as u64),
        )),
        Idle::OverriddenOutside => Some(say!(
            "the plan has another value, so it was set outside these files or the plan is older than the edit"
        )),
        Idle::Lifecycle => Some(say!("it changes what Terraform may do to that resource")),
        Idle::Output => Some(say!("it is an output")),
    }
}

fn by_effects(cause: &Cause<'_>, analysis: &PlanAnalysis<'_>, secrets: &Secrets) -> Values {
    let (mut values, mut inspected) = (Values::Shown, FxHashSet::default());
    for (id, path) in &cause.touched {
        let entry = analysis.entry(*id);
        let mut mask = secrets.mask(entry.address());
        let is_new_kind = inspected.insert((
            entry.parts().resource_type(),
            path::attribute(path),
            path::last_name(path),
        ));
        let is_hidden = mask.covers(path)
            || (is_new_kind
                && (inspected.len() > MOST_INSPECTED || mask.hides_a_difference(entry.change.sides(), path)));
        match is_hidden {
            true if path.is_empty() => values = Values::FlagsOnly,
            true => return Values::Withheld,
            false => {}
        }
    }
    values
}

fn origin(edit: &SourceEdit, values: Values, pull_request: &PullRequest, secrets: &Secrets) -> report::Origin {
    let by_effects = values;
    let values = by_name(edit, by_effects, pull_request, secrets);
    report::Origin {
        file: secrets.name(&edit.file),
        line: edit.lines[0],
        last_line: edit.lines[1],
        edited: true,
        deleted: edit.is_removal(),
        edit: Some(told(
            edit,
            values,
            by_effects == Values::Withheld || is_in_a_secret(edit, pull_request),
            secrets,
        )),
        code: code(edit, values, secrets),
    }
}

fn is_in_a_secret(edit: &SourceEdit, pull_request: &PullRequest) -> bool {
    edit.variable()
        .is_some_and(|name| pull_request.secret_variables.contains(name))
}

fn by_name(edit: &SourceEdit, by_effects: Values, pull_request: &PullRequest, secrets: &Secrets) -> Values {
    match by_effects {
        _ if edit.kind == EditKind::Renamed => Values::Shown,
        Values::NotWanted => Values::NotWanted,
        _ if is_in_a_secret(edit, pull_request) || secrets.is_named_as_secret(&edit.file, edit.keys()) => {
            Values::Withheld
        }
        _ if edit
            .excerpts()
            .iter()
            .flatten()
            .any(|excerpt| may_set_a_secret(excerpt, pull_request, secrets)) =>
        {
            Values::Withheld
        }
        other => other,
    }
}

fn code(edit: &SourceEdit, values: Values, secrets: &Secrets) -> [Option<report::Code>; 2] {
    let is_a_flag = edit.sides.iter().all(|side| side.as_deref().is_some_and(is_flag));
    if values != Values::Shown && !(values == Values::FlagsOnly && is_a_flag) {
        return [None, None];
    }
    edit.excerpts().map(|excerpt| Some(masked_lines(&excerpt?, secrets)))
}

/// Lines can set a secret that no plan holds: an old value, one that is only hashed, or a write-only argument. So any
/// word in them that points to one is enough, and any in the lines that name them. A reference sets nothing.
fn may_set_a_secret(excerpt: &Excerpt, pull_request: &PullRequest, secrets: &Secrets) -> bool {
    let texts = [&excerpt.text, &excerpt.naming_lines].into_iter();
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)));
    words.filter(|word| !word.contains('.')).any(|word| {
        matches!(word, "sensitive" | "ephemeral")
            || word.ends_with("_wo")
            || pull_request.secret_variables.contains(word)
            || secrets.is_named_as_secret("", &[word.into()])
    })
}

fn masked_lines(excerpt: &Excerpt, secrets: &Secrets) -> report::Code {
    // As one text, since a secret can run over several lines.
    let masked = secrets.text(&excerpt.text);
    let total = masked.lines().count();
    let line = |at| {
        masked
            .part(|text| text.lines().nth(at).unwrap_or_default())
            .replace("\t", "  ")
            .clip(LONGEST_LINE)
    };
    report::Code {
        first_line: excerpt.first_line,
        lines: (0..total.min(MOST_LINES)).map(line).collect(),
        more: total.saturating_sub(MOST_LINES),
    }
}

fn is_flag(text: &str) -> bool {
    matches!(text, "true" | "false" | "0" | "1")
}

fn told(edit: &SourceEdit, values: Values, has_secret_keys: bool, secrets: &Secrets) -> report::Edit {
    // The keys of a secret map are part of the secret.
    let names = match has_secret_keys {
        true => &edit.names[..edit.own_name_length()],
        false => &edit.names[..],
    };
    let names = names
        .iter()
        .filter(|name| !name.is_empty())
        .map(|name| secrets.text(name));
    let [before, after] = edit
        .sides
        .each_ref()
        .map(|text| side(text.as_deref()?, values, secrets));
    let is_listed = edit.is_element && !edit.names.is_empty();
    let has_both = before.is_some() && after.is_some();
    let (verb, note) = match edit.kind {
        EditKind::Changed | EditKind::Unreachable if has_both && before != after => (None, None),
        EditKind::Changed | EditKind::Unreachable => (Some(Verb::Changes), None),
        EditKind::Added if is_listed => (Some(Verb::AddsTo), None),
        EditKind::Removed if is_listed => (Some(Verb::RemovesFrom), None),
        EditKind::Added => (Some(Verb::Adds), None),
        EditKind::Removed => (Some(Verb::Removes), None),
        EditKind::Renamed => (Some(Verb::Renames), None),
        EditKind::FileAdded => (Some(Verb::Adds), Some(say!("the whole file"))),
        EditKind::FileRemoved => (Some(Verb::Removes), Some(say!("the whole file"))),
        EditKind::Module(edits) => (
            Some(Verb::Changes),
            Some(say!("this module in {places}", places = Shown::count(edits, "place"))),
        ),
    };
    let sides = [before, after].map(|side| side.filter(|_| verb != Some(Verb::Changes)).unwrap_or_default());
    let [before, after] = around_the_difference(sides);
    report::Edit {
        path: match edit.kind {
            EditKind::Renamed => Shown::default(),
            _ => Shown::join(names, ".").clip(LONGEST),
        },
        before,
        after,
        verb,
        inside: Shown::default(),
        note: note.or((values == Values::Withheld && !edit.names.is_empty()).then(|| say!("values withheld"))),
    }
}

fn side(text: &str, values: Values, secrets: &Secrets) -> Option<Shown> {
    let is_shown = match values {
        Values::Shown => true,
        Values::FlagsOnly => is_flag(text),
        Values::Withheld | Values::NotWanted => false,
    };
    (is_shown && !text.is_empty()).then(|| secrets.text(text))
}

/// Long lines lose the start that they share, so that what differs is not cut off.
fn around_the_difference(sides: [Shown; 2]) -> [Shown; 2] {
    let shared = sides[0]
        .char_indices()
        .zip(sides[1].chars())
        .take_while(|((_, a), b)| a == b);
    let starts: Vec<_> = shared.map(|((at, _), _)| at).collect();
    let is_long = sides.iter().any(|side| side.len() > LONGEST);
    match starts.len().checked_sub(LEAD).filter(|skipped| is_long && *skipped > 0) {
        Some(skipped) => {
            sides.map(|side| say!("…{rest}", rest = side.part(|text| &text[starts[skipped]..])).clip(LONGEST))
        }
        None => sides.map(|side| side.clip(LONGEST)),
    }
}
