//! Decides which parts of a source file may be shown.
//!
//! A file carries no marks, and what is written in it may reach the plan only as a hash. So each value is withheld
//! unless the plan prints it too, or it cannot be a secret. Even then it is withheld if it flows into a sensitive value
//! or has a secret's name.

use std::cell::LazyCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tfcause_language::{LiteralKind, SourceLiteral, source_literals};
use tfcause_model::config::{SourceFile, Span};
use tfcause_model::plan::{Plan, ResourceChange};
use tfcause_model::value::SENSITIVE;
use tfcause_report::Shown;

use super::data_lines::{DataLine, Field};
use super::names::{SecretName, reads_as_a_name};
use super::printed::PrintedText;
use super::spans::Spans;
use super::token::WITHHELD;
use super::{Secrets, documents};

/// The highest port. A larger number may be a code.
const MAX_SMALL_NUMBER: f64 = 65_535.0;

/// Punctuation of this length, such as `://`, joins other values. More of it may be a password.
const MAX_SEPARATOR_LENGTH: usize = 3;

/// What may be shown of a file in addition to what the plan prints.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileTrust {
    /// All that is not marked as sensitive, since the user asked to see a local file.
    Everything,
    /// Flags, small numbers, versions, private address ranges and the names of keys.
    Harmless,
    /// Only flags and keys, since the same object holds a secret or the surrounding lines are not available.
    FlagsOnly,
    /// Nothing at all, since the text feeds a secret.
    Nothing,
}

/// Decides whether source text may be shown, from what the plan prints and how far the rest is trusted.
pub(crate) struct Clearance<'c> {
    trust: FileTrust,
    /// The text printed by the changes that the source text affects.
    nearby: LazyPrintedText<'c>,
    /// The text printed by the rest of the plan, as far as it is searched.
    in_plan: Rc<LazyPrintedText<'c>>,
}

type LazyPrintedText<'c> = LazyCell<PrintedText, Box<dyn FnOnce() -> PrintedText + 'c>>;

impl Clearance<'_> {
    pub fn trust(&self) -> FileTrust {
        self.trust
    }

    /// `outer` is the verdict on the names above the key. In a map of secrets, the keys may be the secrets.
    fn clears_key(&self, key: &str, outer: SecretName) -> bool {
        self.trust == FileTrust::Everything || (outer == SecretName::No && reads_as_a_name(key)) || self.is_printed(key)
    }

    /// A number is harmless only where `is_named` says that a name shows what it is for.
    fn clears_value(&self, value: &str, name: SecretName, is_named: bool) -> bool {
        let value = value.trim();
        let is_a_separator = value.len() <= MAX_SEPARATOR_LENGTH && !value.contains(char::is_alphanumeric);
        if self.trust == FileTrust::Everything || is_a_separator || matches!(value, "true" | "false" | "null") {
            return true;
        }
        if self.trust == FileTrust::Nothing || name.hides(value) {
            return false;
        }
        let is_harmless = (is_named && is_small_number(value)) || is_version(value) || is_private_range(value);
        // The plan prints a format string with its verbs filled in.
        let mut pieces = value.split("%s").flat_map(|piece| piece.split("%d"));
        (is_harmless && self.trust == FileTrust::Harmless && name == SecretName::No)
            || self.is_printed(value)
            || pieces.all(|piece| self.is_printed(piece))
    }

    fn is_printed(&self, text: &str) -> bool {
        self.nearby.contains(text) || self.in_plan.contains(text)
    }
}

/// Text from a file, with whatever may be secret replaced.
pub(crate) struct MaskedSource {
    pub text: Shown,
    pub has_withheld: bool,
    /// Whether any name or value is left to read.
    pub has_content: bool,
}

/// Masks text from source files.
pub(crate) struct SourceMasker<'s> {
    secrets: &'s Secrets,
    in_plan: Rc<LazyPrintedText<'s>>,
    /// Spares comparing a file's text with that in the cache of all plans. Each key is the address of the file beside it.
    files: FxHashMap<*const SourceFile, (Arc<SourceFile>, Arc<ParsedFile>)>,
}

pub(super) struct ParsedFile {
    source: Arc<SourceFile>,
    /// `None` unless the file is HCL.
    literals: Option<Vec<SourceLiteral>>,
    /// The sorted spans that flow into a sensitive value, or are the data of a document such as a Kubernetes Secret.
    sensitive: Spans,
}

/// A part of a file, and the text that stands in its place.
type Replacement = (Range<usize>, &'static str);

impl<'s> SourceMasker<'s> {
    pub fn new(plan: &'s Plan<'s>, secrets: &'s Secrets) -> Self {
        Self {
            secrets,
            in_plan: Rc::new(LazyCell::new(Box::new(|| PrintedText::of_plan(plan, secrets)))),
            files: FxHashMap::default(),
        }
    }

    /// Returns the clearance for source text that affects these changes. Their values are searched only if some literal
    /// needs it.
    pub fn clearance(&self, trust: FileTrust, affected: Vec<&'s ResourceChange<'s>>) -> Clearance<'s> {
        let secrets = self.secrets;
        Clearance {
            trust,
            nearby: LazyCell::new(Box::new(|| PrintedText::of(affected, secrets))),
            in_plan: self.in_plan.clone(),
        }
    }

    /// Whether anything in the span flows into a sensitive value.
    pub fn is_sensitive(&mut self, span: &Span) -> bool {
        self.parsed(&span.file).is_sensitive(&span.range())
    }

    /// Masks the last of the names that lead to an edit, which is the key of a map.
    pub fn last_key(&self, names: &[String], clearance: &Clearance<'_>) -> Shown {
        let Some((key, above)) = names.split_last() else {
            return Shown::default();
        };
        if key
            .strip_prefix('[')
            .is_some_and(|index| index.trim_end_matches(']').parse::<usize>().is_ok())
        {
            return self.secrets.text(key);
        }
        // The address of a resource or a module call does not show whether one value in it is secret.
        let above = above.iter().filter_map(|name| match name.split_once('.') {
            Some(("var" | "local" | "output", own)) => Some(own),
            Some(_) => None,
            None => Some(name.as_str()),
        });
        let is_cleared = clearance.clears_key(key, self.secrets.names.judge_path(above));
        self.secrets.text(if is_cleared { key } else { WITHHELD })
    }

    pub fn mask(&mut self, span: &Span, clearance: &Clearance<'_>) -> MaskedSource {
        let file = self.parsed(&span.file);
        let shown = span.range();
        let replacements = match &file.literals {
            Some(literals) => self.in_hcl(&file, literals, &shown, clearance),
            None => self.in_lines(&file, &shown, clearance),
        };
        let text = &span.file.text;
        let (mut masked, mut kept) = (String::new(), String::new());
        let mut at = shown.start;
        let mut has_withheld = false;
        for (range, stand_in) in replacements {
            let (start, end) = (range.start.max(at), range.end.min(shown.end));
            if start >= end {
                continue;
            }
            let before = &text[at..start];
            masked.push_str(if stand_in.is_empty() {
                before.trim_end_matches([' ', '\t'])
            } else {
                before
            });
            kept.push_str(&text[at..start]);
            masked.push_str(&in_place_of(&text[start..end], stand_in));
            has_withheld |= !stand_in.is_empty();
            at = end;
        }
        masked.push_str(&text[at..shown.end]);
        kept.push_str(&text[at..shown.end]);
        MaskedSource {
            text: self.secrets.text(&masked),
            has_withheld,
            has_content: kept.contains(char::is_alphanumeric) || !has_withheld,
        }
    }

    fn parsed(&mut self, source: &Arc<SourceFile>) -> Arc<ParsedFile> {
        let parse = || {
            let mut sensitive = self.secrets.source_marks.places_in(source);
            sensitive.extend(documents::find(&source.text));
            Arc::new(ParsedFile {
                source: source.clone(),
                literals: source_literals(source),
                sensitive: super::spans::merged(sensitive),
            })
        };
        let look_up = || (source.clone(), self.secrets.source_files.get_or_make(source, parse));
        self.files.entry(Arc::as_ptr(source)).or_insert_with(look_up).1.clone()
    }

    fn in_hcl(
        &self,
        file: &ParsedFile,
        literals: &[SourceLiteral],
        shown: &Range<usize>,
        clearance: &Clearance<'_>,
    ) -> Vec<Replacement> {
        let first = literals.partition_point(|literal| literal.range.end <= shown.start);
        let mut replacements = Vec::new();
        for literal in literals[first..].iter().take_while(|it| it.range.start < shown.end) {
            let name = self.secrets.names.judge_path(literal.names.iter().map(String::as_str));
            let is_cleared = match literal.kind {
                LiteralKind::Comment => {
                    replacements.push((literal.range.clone(), ""));
                    continue;
                }
                LiteralKind::Sensitive => false,
                _ if file.is_sensitive(&literal.range) => false,
                LiteralKind::Dependency | LiteralKind::FilePath => true,
                LiteralKind::Key => clearance.clears_key(&literal.text, name),
                LiteralKind::Value => clearance.clears_value(&literal.text, name, true),
                LiteralKind::HeredocLine => {
                    replacements.extend(self.in_line(file, literal.range.clone(), name, clearance));
                    continue;
                }
            };
            if !is_cleared {
                let is_sensitive = literal.kind == LiteralKind::Sensitive
                    || clearance.trust == FileTrust::Nothing
                    || file.is_sensitive(&literal.range);
                replacements.push((literal.range.clone(), if is_sensitive { SENSITIVE } else { WITHHELD }));
            }
        }
        replacements
    }

    fn in_lines(&self, file: &ParsedFile, shown: &Range<usize>, clearance: &Clearance<'_>) -> Vec<Replacement> {
        let text = &file.source.text;
        let mut start = text[..shown.start].rfind('\n').map_or(0, |at| at + 1);
        let mut replacements = Vec::new();
        for line in text[start..].split_inclusive('\n') {
            if start >= shown.end {
                break;
            }
            replacements.extend(self.in_line(file, start..start + line.len(), SecretName::No, clearance));
            start += line.len();
        }
        replacements
    }

    /// Judges a line of a data file or a heredoc, or a part of one. `outer` is the verdict on the names around the
    /// text.
    fn in_line(
        &self,
        file: &ParsedFile,
        range: Range<usize>,
        outer: SecretName,
        clearance: &Clearance<'_>,
    ) -> Vec<Replacement> {
        if file.is_sensitive(&range) {
            return vec![(range, SENSITIVE)];
        }
        let line = DataLine::at(&file.source.text, range.clone());
        let mut replacements = Vec::new();
        if let Some(first) = line
            .fields
            .iter()
            .position(|field| !self.clears_field(field, &line, outer, clearance))
        {
            // A secret may hold the punctuation that fields are split at. In `pin: 12,ab` the 12 must go with the ab,
            // so everything from the last key before it to the end of the line is withheld.
            let after_key = line.fields[..first]
                .iter()
                .rposition(|field| field.is_key)
                .map_or(0, |key| key + 1);
            let (start, end) = (
                line.fields[after_key].range.start,
                line.fields[line.fields.len() - 1].range.end,
            );
            replacements.push((range.start + start..range.start + end, WITHHELD));
        }
        replacements.extend(line.comment.map(|start| (range.start + start..range.end, "")));
        replacements
    }

    fn clears_field(
        &self,
        field: &Field<'_>,
        line: &DataLine<'_>,
        outer: SecretName,
        clearance: &Clearance<'_>,
    ) -> bool {
        let names = &self.secrets.names;
        let outer = line
            .keys_above
            .iter()
            .fold(outer, |outer, key| names.judge_member(outer, key));
        let name = match field.key {
            Some(key) if key.eq_ignore_ascii_case("value") => names.judge_member(outer, line.entry_name.unwrap_or(key)),
            Some(key) => names.judge_member(outer, key),
            None => outer,
        };
        if field.is_key && !line.is_in_block_scalar {
            return clearance.clears_key(field.text, outer);
        }
        let is_printed_with_its_line = || {
            clearance.trust != FileTrust::Nothing && !name.hides(field.text) && clearance.is_printed(line.text.trim())
        };
        clearance.clears_value(field.text, name, field.key.is_some()) || is_printed_with_its_line()
    }
}

impl ParsedFile {
    fn is_sensitive(&self, range: &Range<usize>) -> bool {
        let next = self.sensitive.partition_point(|span| span.end <= range.start);
        self.sensitive.get(next).is_some_and(|span| span.start < range.end)
    }
}

/// Returns the stand-in with the indentation and line breaks of the text it replaces, so that lines keep their numbers.
fn in_place_of(text: &str, stand_in: &str) -> String {
    let indent = if stand_in.is_empty() {
        ""
    } else {
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    };
    [indent, stand_in, &"\n".repeat(text.matches('\n').count())].concat()
}

fn is_small_number(text: &str) -> bool {
    text.len() <= "65535".len() && text.parse::<f64>().is_ok_and(|number| number.abs() <= MAX_SMALL_NUMBER)
}

/// Whether the text is a version or a constraint, such as `v1.2.0` or `~> 5.31`.
fn is_version(text: &str) -> bool {
    let numbers = text.trim_start_matches(['v', '~', '>', '<', '=', '!', '^', ' ']);
    let is_short_number = |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    (2..=3).contains(&numbers.split('.').count()) && numbers.split('.').all(is_short_number)
}

/// Whether the text is a private range such as `10.0.16.0/20`, which a plan often prints only as the subnets cut from
/// it.
fn is_private_range(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, bits)| {
        bits.parse::<u8>().is_ok() && address.parse::<std::net::Ipv4Addr>().is_ok_and(|it| it.is_private())
    })
}
