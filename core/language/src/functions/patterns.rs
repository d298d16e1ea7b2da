//! Functions of regular expressions.

use std::rc::Rc;

use regex_lite::{Captures, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::{Call, Function, tracing};
use crate::value::{Entry, Failure, MOST_WEIGHT, Outcome, Value};

/// Bytes of a compiled pattern.
const LARGEST_PATTERN: usize = 200_000;
/// The length of a pattern times that of the text, to which the time of one search is proportional.
const LONGEST_SEARCH: usize = 20_000_000;

pub(super) const FUNCTIONS: &[Function] = &[
    tracing("replace", 3..=3, replace),
    tracing("regex", 2..=2, first_match),
    tracing("regexall", 2..=2, all_matches),
];

/// Compiled patterns, by their text.
#[derive(Default)]
pub(crate) struct Patterns(FxHashMap<String, Option<Rc<Regex>>>);

/// A pattern that does not compile here may still be one that Terraform knows, such as `\p{Greek}`.
fn compiled(call: &mut Call<'_>, pattern: &str, text: &str) -> Outcome<Rc<Regex>> {
    let means_otherwise = ["\\<", "\\>", "\\b{", "(?x"].iter().any(|part| pattern.contains(part));
    let folds_beyond_ascii = pattern.contains("(?i") && !(text.is_ascii() && pattern.is_ascii());
    let work = pattern.len().saturating_mul(text.len());
    if means_otherwise || folds_beyond_ascii || work > LONGEST_SEARCH {
        return Err(Failure::Undecided);
    }
    call.steps += work / 32;
    let regex = call.patterns.0.entry(pattern.into()).or_insert_with(|| {
        call.steps += 200;
        RegexBuilder::new(pattern)
            .size_limit(LARGEST_PATTERN)
            .build()
            .ok()
            .map(Rc::new)
    });
    regex.clone().ok_or(Failure::Undecided)
}

fn replace(call: &mut Call<'_>) -> Outcome {
    let arguments = call.known()?;
    let (text, search, replacement) = (
        arguments[0].to_text()?,
        arguments[1].to_text()?,
        arguments[2].to_text()?,
    );
    let pattern = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    let most_matches = match pattern {
        Some(_) => text.len() + 1,
        None => text.matches(&*search).count(),
    };
    if most_matches.saturating_mul(replacement.len()) > MOST_WEIGHT {
        return Err(Failure::Undecided);
    }
    let replaced = match pattern {
        Some(pattern) => compiled(call, pattern, &text)?.replace_all(&text, &*replacement).into(),
        None => text.replace(&*search, &replacement),
    };
    call.reworded(replaced)
}

fn pattern_and_text(call: &mut Call<'_>) -> Outcome<(Rc<Regex>, Rc<str>)> {
    let arguments = call.known()?;
    let text = arguments[1].to_text()?;
    let regex = compiled(call, &arguments[0].to_text()?, &text)?;
    let named = regex.capture_names().flatten().count();
    if named > 0 && named < regex.captures_len() - 1 {
        return Err(Failure::Invalid);
    }
    Ok((regex, text))
}

fn first_match(call: &mut Call<'_>) -> Outcome {
    let (regex, text) = pattern_and_text(call)?;
    let found = captured(&regex, &regex.captures(&text).ok_or(Failure::Invalid)?)?;
    Ok(call.computed(found))
}

fn all_matches(call: &mut Call<'_>) -> Outcome {
    let (regex, text) = pattern_and_text(call)?;
    let found = regex.captures_iter(&text).map(|each| captured(&regex, &each));
    let found = Value::list(found.collect::<Outcome<Vec<_>>>()?)?;
    Ok(call.computed(found))
}

/// The match, a tuple of its groups, or an object of them if they have names.
fn captured(regex: &Regex, captures: &Captures<'_>) -> Outcome {
    let group = |at: usize| captures.get(at).map_or(Value::null(), |found| found.as_str().into());
    let names = regex.capture_names().enumerate();
    let named: Vec<_> = names
        .filter_map(|(at, name)| Some(Entry::new(name?, group(at))))
        .collect();
    match captures.len() {
        1 => Ok(group(0)),
        groups if named.is_empty() => Value::tuple((1..groups).map(group).collect()),
        _ => Value::object(named),
    }
}
