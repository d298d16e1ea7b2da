//! Finds the JSON documents in a file, whatever a wrapper such as setup-terraform or Terragrunt printed around them.

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use tfcause_model::stored::Stored;

use super::document::{Document, Fields, check_version};
use crate::stream::{InternedRows, PositionMap};
use crate::{Fault, InputFile};

#[derive(Default)]
pub(crate) struct FoundDocuments<'a> {
    pub documents: Vec<Located<'a>>,
    /// The faults of documents that began but cannot be read. They are always reported, since such a document could
    /// contain a destroy.
    pub faults: Vec<Fault>,
    pub skipped_text: bool,
}

pub(crate) struct Located<'a> {
    pub document: Document<'a>,
    pub text: &'a str,
    /// The unit name that Terragrunt printed before the document.
    pub unit: Option<String>,
}

/// The first bytes of the output of `show -json`.
pub(crate) const OPENING: &str = "{\"format_version\"";

/// Keys that identify broken JSON as Terraform's if they appear before the error.
const TERRAFORM_KEYS: [&str; 9] = [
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

pub(crate) fn find(file: &InputFile) -> FoundDocuments<'_> {
    let (rows, positions) = file.lifted();
    find_with(file.text(), rows, positions)
}

pub(crate) fn find_in<'a>(text: &'a str, rows: &'a InternedRows) -> FoundDocuments<'a> {
    find_with(text, rows, PositionMap::NONE)
}

fn find_with<'a>(text: &'a str, rows: &'a InternedRows, positions: &'a PositionMap) -> FoundDocuments<'a> {
    let mut scan = DocumentScan {
        text,
        rows,
        positions,
        found: FoundDocuments::default(),
        consumed: 0,
    };
    let mut at = 0;
    while let Some(offset) = text[at..].find('{') {
        at = scan.visit_brace(&text[at..at + offset], at + offset);
    }
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let has_barely_begun = !last_line.is_empty() && OPENING.starts_with(last_line);
    if has_barely_begun && scan.found.faults.is_empty() {
        scan.found
            .faults
            .push(Fault::CutShort(positions.offset(text, text.len())));
    }
    scan.found.skipped_text |= is_text(&text[scan.consumed..]);
    scan.found
}

struct DocumentScan<'a> {
    text: &'a str,
    rows: &'a InternedRows,
    positions: &'a PositionMap,
    found: FoundDocuments<'a>,
    consumed: usize,
}

impl<'a> DocumentScan<'a> {
    /// Reads the document that opens at `start`, if there is one, and returns where to search next. `gap` is the text
    /// that was skipped before `start`.
    fn visit_brace(&mut self, gap: &str, start: usize) -> usize {
        let rest = &self.text[start..];
        let first_key = rest[1..].trim_start();
        // Log records are left to the log reader; a plan quoted inside one is not a plan to review.
        if first_key.starts_with("\"@") {
            return start + rest.find('\n').unwrap_or(rest.len());
        }
        if !first_key.starts_with('"') {
            return start + 1;
        }
        if is_inside_a_plan(gap) {
            self.found.faults.push(Fault::StartMissing);
            return next_opening(self.text, start + 2);
        }

        let Attempt { length, outcome } = attempt(rest, self.rows);
        let end = start + length;
        let prefix = gap.rsplit('\n').next().unwrap_or_default();
        match outcome {
            Ok(None) => end,
            _ if self.is_repeat(prefix, &rest[..length]) => end,
            Ok(Some(document)) => {
                self.found.skipped_text |= is_text(&self.text[self.consumed..start]);
                self.consumed = end;
                self.found.documents.push(Located {
                    document,
                    text: &rest[..length],
                    unit: unit(prefix),
                });
                end
            }
            Err(flaw) => {
                self.found.faults.push(self.located(flaw, start));
                // The rest of a broken document would be taken for documents of its own.
                next_opening(self.text, end)
            }
        }
    }

    /// Converts a flaw in the document that opens at `start` to a fault with a position in the file.
    fn located(&self, flaw: DocumentFlaw, start: usize) -> Fault {
        let position = |at| self.positions.position(self.text, start, start + at);
        match flaw {
            DocumentFlaw::CutShort(at) => Fault::CutShort(self.positions.offset(self.text, start + at)),
            DocumentFlaw::Broken(at) => Fault::BrokenJson(position(at)),
            DocumentFlaw::WrongShape(at) => Fault::WrongShape(position(at)),
            DocumentFlaw::Other(fault) => fault,
        }
    }

    /// Whether a document repeats an earlier one. setup-terraform prints its output again, inside workflow commands.
    fn is_repeat(&self, prefix: &str, document: &str) -> bool {
        let is_command = prefix.contains("::debug::") || prefix.contains("::set-output");
        if is_command && !self.found.documents.is_empty() {
            return true;
        }
        let unit = unit(prefix);
        let mut equal = self.found.documents.iter().filter(|earlier| earlier.text == document);
        equal.any(|earlier| unit.is_none() || earlier.unit == unit)
    }
}

/// Whether the text before a brace ends in one of a plan's own keys.
fn is_inside_a_plan(gap: &str) -> bool {
    let lead = gap.trim_end_matches(|c: char| c == '[' || c.is_whitespace());
    lead.ends_with("\"resource_changes\":") || lead.ends_with("\"prior_state\":")
}

struct Attempt<'a> {
    /// The number of bytes that were consumed.
    length: usize,
    /// `Ok(None)` for JSON that is not Terraform's.
    outcome: Result<Option<Document<'a>>, DocumentFlaw>,
}

/// What is wrong with a document, and how many of its bytes had been read by then.
enum DocumentFlaw {
    CutShort(usize),
    Broken(usize),
    WrongShape(usize),
    Other(Fault),
}

fn attempt<'a>(text: &'a str, rows: &'a InternedRows) -> Attempt<'a> {
    let mut stream = Deserializer::from_str(text).into_iter::<Fields<'_>>();
    let (length, outcome) = match stream.next() {
        None => (text.len(), Ok(None)),
        Some(Ok(fields)) => {
            let length = stream.byte_offset();
            (
                length,
                fields.classify(&text[..length], rows).map_err(DocumentFlaw::Other),
            )
        }
        Some(Err(error)) => {
            let (length, flaw) = diagnose(text, &error);
            let was_terraforms = TERRAFORM_KEYS.iter().any(|key| text[..length].contains(key));
            (length, if was_terraforms { Err(flaw) } else { Ok(None) })
        }
    };
    Attempt { length, outcome }
}

/// Returns the length of unreadable JSON and its flaw. The parser's own message is not used, because it can quote a
/// value.
fn diagnose(text: &str, error: &serde_json::Error) -> (usize, DocumentFlaw) {
    if error.is_eof() {
        return (text.len(), DocumentFlaw::CutShort(text.len()));
    }
    let mut skim = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match skim.next() {
        Some(Err(syntax)) if syntax.is_eof() => (text.len(), DocumentFlaw::CutShort(text.len())),
        Some(Err(syntax)) => broken(text, bytes_read(text, &syntax)),
        _ => {
            let length = skim.byte_offset();
            let whole = Stored::from_json(&text[..length]).unwrap_or_default();
            let newer = check_version(whole.get("format_version"), whole.get("version")).err();
            (
                length,
                newer.map_or(DocumentFlaw::WrongShape(bytes_read(text, error)), DocumentFlaw::Other),
            )
        }
    }
}

fn bytes_read(text: &str, error: &serde_json::Error) -> usize {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    earlier_lines.map(str::len).sum::<usize>() + error.column()
}

/// Classifies a syntax error. An error at the end of a line means that the JSON was truncated, and that something else
/// was printed after it.
fn broken(text: &str, read: usize) -> (usize, DocumentFlaw) {
    let stop = text.ceil_char_boundary(read.saturating_sub(1).max(1));
    let rest = &text[stop..];
    if rest.starts_with(['\r', '\n']) || rest.trim().is_empty() {
        (stop, DocumentFlaw::CutShort(stop))
    } else {
        (stop, DocumentFlaw::Broken(read))
    }
}

/// Where the next document can begin: on a later line, at the key that Terraform writes first.
fn next_opening(text: &str, from: usize) -> usize {
    let mut start = text.floor_char_boundary(from.saturating_sub(2));
    for (number, line) in text[start..].split_inclusive('\n').enumerate() {
        if number > 0 && (line.starts_with('{') || line.contains(OPENING)) {
            return start.max(from);
        }
        start += line.len();
    }
    text.len()
}

/// Extracts the Terragrunt unit from a prefix: `envs/prod` from `12:00:00.000 STDOUT [envs/prod] terraform: `.
fn unit(prefix: &str) -> Option<String> {
    let plain = strip_ansi_escapes::strip_str(prefix);
    let (_, after_bracket) = plain.rsplit_once('[')?;
    let (unit, _) = after_bracket.split_once("] ")?;
    (!unit.is_empty()).then(|| unit.trim_start_matches("./").to_owned())
}

/// Whether a gap holds more than what shells and editors put around JSON.
fn is_text(gap: &str) -> bool {
    let is_padding = |c: char| c.is_whitespace() || "\"'[],\u{feff}\u{1a}\0".contains(c);
    !gap.chars().all(is_padding)
}
