//! Finds the JSON documents in a file, whatever a wrapper such as setup-terraform or Terragrunt printed around them.

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::error::Category;

use super::document::{Document, Fields, check_version};
use crate::json::Raw;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(crate) struct Found<'a> {
    /// Each document, with the unit that Terragrunt printed before it.
    pub documents: Vec<(Option<String>, Document<'a>)>,
    /// Documents that began but cannot be read. They are never dropped in silence: one could hold a destroy.
    pub problems: Vec<Error>,
    pub skipped_text: bool,
}

const COPY_WHOLE: &str = "Write it again with `terraform show -json tfplan > plan.json`, and copy the whole file.";

/// Keys that, near the start of broken JSON, show that it was Terraform's.
const SIGNS: [&str; 9] = [
    "\"format_v",
    "\"terraform_version\"",
    "\"resource_changes\"",
    "\"resource_drift\"",
    "\"planned_values\"",
    "\"prior_state\"",
    "\"configuration\":",
    "\"applyable\"",
    "\"lineage\"",
];

pub(crate) fn find<'a>(name: &str, text: &'a str) -> Found<'a> {
    let mut found = Found::default();
    let mut seen: Vec<(Option<String>, &str)> = Vec::new();
    let (mut at, mut read_up_to) = (0, 0);
    while let Some(start) = text[at..].find('{').map(|offset| at + offset) {
        let rest = &text[start..];
        let opening = rest[1..].trim_start();
        // Log records are left to the log reader; a plan quoted inside one is not a plan to review.
        let is_record = opening.starts_with("\"@");
        if is_record || !opening.starts_with('"') {
            at = start
                + if is_record {
                    rest.find('\n').unwrap_or(rest.len())
                } else {
                    1
                };
            continue;
        }
        let prefix = text[at..start].rsplit('\n').next().unwrap_or_default();
        let is_echo = prefix.contains("::") && !found.documents.is_empty() && is_workflow_command(prefix);
        let lead = text[at..start].trim_end_matches(|c: char| c == '[' || c.is_whitespace());
        if lead.ends_with("\"resource_changes\":") || lead.ends_with("\"prior_state\":") {
            found.problems.push(Error::new(
                ErrorKind::CutShort,
                name,
                "the start of a plan is missing",
                COPY_WHOLE,
            ));
            at = next_opening(text, start + 2);
            continue;
        }
        let (length, outcome) = attempt(name, rest);
        at = start + length;
        let (unit, slice) = (unit(prefix), &rest[..length]);
        let repeats =
            |(other, earlier): &(Option<String>, &str)| *earlier == slice && (unit.is_none() || *other == unit);
        match outcome {
            Ok(Some(_)) | Err(_) if is_echo || seen.iter().any(repeats) => {}
            Ok(Some(document)) => {
                found.skipped_text |= is_text(&text[read_up_to..start]);
                read_up_to = at;
                seen.push((unit.clone(), slice));
                found.documents.push((unit, document));
            }
            Ok(None) => {}
            Err(problem) => {
                found.problems.push(problem);
                // The rest of a broken document would be taken for documents of its own.
                at = next_opening(text, at);
            }
        }
    }
    found.skipped_text |= is_text(&text[read_up_to..]);
    found
}

/// Reads one document, and says how far it got.
fn attempt<'a>(name: &str, text: &'a str) -> (usize, Result<Option<Document<'a>>, Error>) {
    let mut stream = Deserializer::from_str(text).into_iter::<Fields<'a>>();
    let failure = match stream.next() {
        Some(Ok(fields)) => return (stream.byte_offset(), fields.classify(name)),
        Some(Err(failure)) => failure,
        None => return (text.len(), Ok(None)),
    };
    let mut skim = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let syntax_fault = if failure.is_data() || failure.is_syntax() {
        skim.next().and_then(Result::err)
    } else {
        None
    };
    let well_formed = !failure.is_eof() && syntax_fault.is_none();
    let failure = syntax_fault.unwrap_or(failure);
    let line_start: usize = text
        .split_inclusive('\n')
        .take(failure.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let stop = text.ceil_char_boundary((line_start + failure.column()).saturating_sub(1).max(1));
    let length = if well_formed {
        skim.byte_offset()
    } else if failure.is_eof() {
        text.len()
    } else {
        stop
    };
    if !SIGNS.iter().any(|sign| text[..length].contains(sign)) {
        return (length, Ok(None));
    }
    if let Some(whole) = well_formed.then(|| Raw::validate(&text[..length])).flatten()
        && let Err(newer) = check_version(name, whole.get("format_version"), whole.get("version"))
    {
        return (length, Err(newer));
    }
    // The parser's own message is left out because it can quote a value.
    let place = format!("line {}, column {}", failure.line(), failure.column());
    let stops_at_line_end = text[stop..].starts_with(['\r', '\n']) || text[stop..].trim().is_empty();
    let (kind, cause) = match failure.classify() {
        Category::Syntax | Category::Data if well_formed => (
            ErrorKind::Damaged,
            format!("the JSON at {place} is not in the shape Terraform writes, or nests too deep"),
        ),
        Category::Syntax if !stops_at_line_end => (ErrorKind::Damaged, format!("the JSON is broken at {place}")),
        _ => (ErrorKind::CutShort, "the JSON is cut short".into()),
    };
    (length, Err(Error::new(kind, name, cause, COPY_WHOLE)))
}

/// Where the next document can begin: on a later line, at the key that Terraform writes first.
fn next_opening(text: &str, from: usize) -> usize {
    let mut start = text.floor_char_boundary(from.saturating_sub(2));
    for (number, line) in text[start..].split_inclusive('\n').enumerate() {
        if number > 0 && (line.starts_with('{') || line.contains("{\"format_version\"")) {
            return start.max(from);
        }
        start += line.len();
    }
    text.len()
}

fn is_workflow_command(prefix: &str) -> bool {
    prefix.contains("::debug::") || prefix.contains("::set-output")
}

/// The `envs/prod` of `12:00:00.000 STDOUT [envs/prod] terraform: `.
fn unit(prefix: &str) -> Option<String> {
    let plain = strip_ansi_escapes::strip_str(prefix);
    let unit = plain.rsplit_once('[')?.1.split_once("] ")?.0;
    (!unit.is_empty()).then(|| unit.trim_start_matches("./").to_owned())
}

fn is_text(gap: &str) -> bool {
    gap.contains(|c: char| {
        !c.is_whitespace() && !matches!(c, '"' | '\'' | '[' | ']' | ',' | '\u{feff}' | '\u{1a}' | '\0')
    })
}
