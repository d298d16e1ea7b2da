//! Masks the values of one object, or text that belongs to none.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;
use tfcause_analysis::diff::embedded;
use tfcause_model::config::Span;
use tfcause_model::path::{self, Path, Step};
use tfcause_model::stored::Stored;
use tfcause_model::value::{SENSITIVE, Value};
use tfcause_report::text::clip;
use tfcause_report::{self as report, Shown};

use super::token::{Secrecy, Tokens, is_token, spell};
use super::{Secrets, lookalike};

/// Characters of a value shown on one line.
const BRIEF: usize = 80;
/// Characters of a line of configuration.
const LONGEST_SOURCE: usize = 200;

pub(crate) struct Mask<'s> {
    secrets: &'s Secrets,
    marks: &'s [Path],
    /// Whether to leave the values that only look secret.
    reveal: bool,
    tokens: Tokens,
    /// The object's own secrets, however short. Providers copy them between its attributes.
    own: FxHashSet<String>,
    /// The object's values that a name beside them calls secret.
    guessed: FxHashSet<String>,
    pub found_lookalike: bool,
}

/// A value in one short line.
pub(crate) struct Brief {
    pub text: Shown,
    /// Whether the line only begins the value, or only says what kind of thing it is.
    pub is_cut: bool,
}

/// What the rest of this crate can ask for. All that it gets back is masked.
impl<'s> Mask<'s> {
    pub(super) fn new(secrets: &'s Secrets, marks: &'s [Path]) -> Self {
        Self {
            secrets,
            marks,
            reveal: false,
            tokens: Tokens::default(),
            own: FxHashSet::default(),
            guessed: FxHashSet::default(),
            found_lookalike: false,
        }
    }

    pub fn with_marks(self, marks: &'s [Path]) -> Self {
        Self { marks, ..self }
    }

    pub fn revealing(self, reveal: bool) -> Self {
        Self { reveal, ..self }
    }

    /// Takes note of what the rest of an object says about its part at `path`, before that part is shown alone.
    pub fn learn(&mut self, objects: &[Stored<'_>], path: &[Step]) {
        let may_have_a_name_beside_it = path
            .last()
            .and_then(Step::name)
            .is_some_and(|key| key.eq_ignore_ascii_case("value"));
        if !may_have_a_name_beside_it && self.marks.is_empty() {
            return;
        }
        for object in objects {
            let mut values = object.load();
            lookalike::visit(&mut values, &mut |found| {
                self.guessed.extend(found.text().map(String::from))
            });
            self.below(&[], values);
        }
    }

    pub fn text(&mut self, text: &str) -> Shown {
        spell(&self.string(text))
    }

    /// The part of an object at `path`. A document inside a string is only named.
    pub fn brief(&mut self, path: &[Step], value: &Value<'_>) -> Brief {
        let hidden = self.below(path, value.clone());
        let line = self.line(&hidden);
        let clipped = clip(&line, BRIEF);
        let kind = hidden.text().filter(|_| !is_token(&line)).and_then(embedded::kind);
        Brief {
            text: spell(&clipped),
            is_cut: clipped != line || matches!(kind, Some(embedded::Kind::Json | embedded::Kind::SeveralLines)),
        }
    }

    /// A path, whose keys may be copies of secrets, and which must not reach into a marked value.
    pub fn path(&mut self, path: &[Step]) -> Shown {
        let marked_from = self
            .marks
            .iter()
            .filter(|mark| path.starts_with(mark))
            .map(Vec::len)
            .min();
        let mut shown: Path = path
            .iter()
            .take(marked_from.unwrap_or(path.len()).max(1))
            .cloned()
            .collect();
        for step in shown.iter_mut().skip(1) {
            if let Step::Key(key) = step {
                *key = spell(&self.copies(key)).into();
            }
        }
        spell(&path::show(&shown))
    }

    /// Whether `path` holds, or lies in, something marked or named as a secret.
    pub fn covers(&self, path: &[Step]) -> bool {
        path::overlaps_any(self.marks, path) || path.iter().filter_map(Step::name).any(lookalike::is_secret_name)
    }

    /// A line of configuration. If it feeds something sensitive, any literal in it may be part of the secret.
    pub fn source(&mut self, source: &Span, feeds_a_secret: bool) -> report::Source {
        let has_literal = |value: &str| value.contains(|c: char| c == '"' || c == '<' || c.is_ascii_digit());
        let expression = match source.text().split_once(['=', ':']) {
            Some((name, value)) if feeds_a_secret && has_literal(value) => format!("{} = {SENSITIVE}", name.trim()),
            _ => self
                .string(source.text())
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        };
        report::Source {
            file: self.secrets.name(&source.file.name),
            line: source.line(),
            expression: spell(&clip(&expression, LONGEST_SOURCE)),
        }
    }

    /// Generated configuration carries no marks, so an argument is hidden if its name is marked anywhere in the object.
    pub fn generated_config(&mut self, text: &str) -> Shown {
        let masked = self.text(text);
        let is_marked = |name: &str| {
            self.marks
                .iter()
                .any(|mark| mark.last().and_then(Step::name) == Some(name.trim()))
        };
        let is_literal = |value: &str| value.starts_with(|c: char| c == '"' || c.is_ascii_digit());
        let lines = masked.lines().map(|line| match line.split_once(" = ") {
            Some((name, value)) if is_marked(name) && is_literal(value) => format!("{name} = {SENSITIVE}"),
            _ => line.into(),
        });
        spell(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// The steps of masking. What these give back is safe only once all of them have been over it.
impl Mask<'_> {
    fn token(&mut self, secrecy: Secrecy, secret: &str) -> Value<'static> {
        Value::String(self.tokens.of(secrecy, secret).to_string().into())
    }

    /// Hides what is marked in the part of an object at `path`, and what its keys call secret. Copies inside strings
    /// are left for [`Self::string`], since a string may first have to be decoded.
    pub(super) fn below<'v>(&mut self, path: &[Step], mut value: Value<'v>) -> Value<'v> {
        for mark in self.marks.iter().filter(|mark| path::overlap(mark, path)) {
            if let Some(marked) = reach(&mut value, mark.get(path.len()..).unwrap_or_default()) {
                self.hide(marked);
            }
        }
        let Some(name) = path::last_name(path) else {
            return self.by_names(value);
        };
        let mut named = self.by_names(Value::Object(vec![(name.to_owned().into(), value)]));
        named.child_mut(&name.into()).map(std::mem::take).unwrap_or_default()
    }

    fn hide(&mut self, value: &mut Value<'_>) {
        if matches!(value, Value::Null | Value::Unknown) || value.text().is_some_and(is_token) {
            return;
        }
        self.own.extend(
            value
                .texts()
                .into_iter()
                .filter(|text| !text.is_empty())
                .map(String::from),
        );
        *value = self.token(Secrecy::Marked, &value.to_string());
    }

    pub(super) fn by_names<'v>(&mut self, mut value: Value<'v>) -> Value<'v> {
        lookalike::visit(&mut value, &mut |found| self.hide_lookalike(found));
        value
    }

    /// One that is known to be a secret is not to be revealed with those that only look it.
    fn hide_lookalike(&mut self, value: &mut Value<'_>) {
        let text = value.text().map_or_else(|| value.to_string(), String::from);
        let known = self.copies(&text);
        if is_token(&known) {
            *value = Value::String(known.into_owned().into());
            return;
        }
        self.found_lookalike = true;
        if !self.reveal {
            *value = self.token(Secrecy::Guessed, &text);
        }
    }

    /// Text with every known secret replaced.
    pub(super) fn copies<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if self.own.contains(text) {
            return self.tokens.of(Secrecy::Marked, text).to_string().into();
        }
        let spans = self.secrets.copies.find(text);
        self.replace(text, Secrecy::Marked, &spans)
    }

    /// Text with every known secret replaced, and whatever looks like one.
    pub(super) fn string(&mut self, text: &str) -> String {
        let known = self.copies(text);
        let whole = 0..known.len();
        let mut spans = if self.guessed.contains(text) {
            vec![whole]
        } else {
            lookalike::find(&known)
        };
        spans.retain(|span| !is_token(&known[span.clone()]));
        self.found_lookalike |= !spans.is_empty();
        if self.reveal {
            return known.into_owned();
        }
        self.replace(&known, Secrecy::Guessed, &spans).into_owned()
    }

    fn replace<'t>(&mut self, text: &'t str, secrecy: Secrecy, spans: &[Range<usize>]) -> Cow<'t, str> {
        if spans.is_empty() {
            return text.into();
        }
        let mut masked = String::new();
        let mut done = 0;
        for span in spans {
            masked.push_str(&text[done..span.start]);
            masked.push(self.tokens.of(secrecy, &text[span.clone()]));
            done = span.end;
        }
        (masked + &text[done..]).into()
    }

    /// A value that is no collection with anything in it, quoted if it is a string.
    pub(super) fn scalar(&mut self, value: &Value<'_>) -> String {
        match value {
            Value::String(text) => quoted(&self.string(text)),
            Value::Number(text) => self.string(text),
            other => other.to_string(),
        }
    }

    fn line(&mut self, value: &Value<'_>) -> String {
        match value {
            Value::Array(elements) => {
                let shown: Vec<_> = elements.iter().take(BRIEF / 2).map(|each| self.line(each)).collect();
                format!("[{}]", shown.join(", "))
            }
            Value::Object(members) => {
                let set = members.iter().filter(|(_, member)| !member.is_empty()).take(BRIEF / 4);
                let shown: Vec<_> = set
                    .map(|(key, member)| format!("{} = {}", self.copies(key), self.line(member)))
                    .collect();
                format!("{{{}}}", shown.join(", "))
            }
            _ => match (self.scalar(value), value.text().and_then(embedded::kind)) {
                (masked, Some(kind)) if !is_token(&masked) => label(kind).into(),
                (masked, _) => masked,
            },
        }
    }
}

/// A token stands for a whole value, so it takes no quotes.
pub(super) fn quoted(masked: &str) -> String {
    if is_token(masked) {
        masked.into()
    } else {
        Value::String(masked.into()).to_string()
    }
}

fn label(kind: embedded::Kind) -> &'static str {
    match kind {
        embedded::Kind::Json => "(JSON document)",
        embedded::Kind::SeveralLines => "(several lines)",
        embedded::Kind::Base64 => "(base64 text)",
    }
}

/// The value that a mark points at, or the scalar that stands where the mark expects more structure.
fn reach<'v, 'a>(value: &'v mut Value<'a>, path: &[Step]) -> Option<&'v mut Value<'a>> {
    match path.split_first() {
        Some((step, rest)) if value.is_collection() => reach(value.child_mut(step)?, rest),
        _ => Some(value),
    }
}
