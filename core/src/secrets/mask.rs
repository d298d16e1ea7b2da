//! Puts tokens in place of secrets.
//!
//! A token is one private-use character, the same for the same secret within one [`Mask`]. A diff of masked values
//! therefore still sees whether a secret changed, though nothing of the secret is left. [`spell`] turns tokens into
//! words as the last step.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Secrets, lookalike};
use crate::diff::embedded;
use crate::json::Raw;
use crate::path::{self, Path, Step};
use crate::report::{Shared, Source};
use crate::text::clip;
use crate::value::Value;

pub(crate) const SENSITIVE: &str = "(sensitive)";
const LOOKS_SECRET: &str = "(looks secret)";
const MARKED: u32 = 0xF_0000;
const GUESSED: u32 = 0x10_0000;
/// Characters of a value shown on one line.
const BRIEF: usize = 80;

pub(crate) fn is_token(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|c| c as u32 >= MARKED) && chars.next().is_none()
}

pub(crate) fn spell(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for c in text.chars() {
        match c as u32 {
            GUESSED.. => spelled.push_str(LOOKS_SECRET),
            MARKED.. => spelled.push_str(SENSITIVE),
            _ => spelled.push(c),
        }
    }
    spelled
}

/// Masks the values of one object, or text that belongs to none.
pub(crate) struct Mask<'s> {
    secrets: &'s Secrets,
    marks: &'s [Path],
    /// Whether to leave the values that only look secret.
    reveal: bool,
    tokens: FxHashMap<String, u32>,
    /// The object's own secrets, however short. Providers copy them between its attributes.
    own: FxHashSet<String>,
    /// The object's values that a name beside them calls secret.
    guessed: FxHashSet<String>,
    pub found_lookalike: bool,
}

impl Secrets {
    pub fn mask(&self, address: &str) -> Mask<'_> {
        let (tokens, own, guessed) = Default::default();
        Mask {
            secrets: self,
            marks: self.marks(address),
            reveal: false,
            tokens,
            own,
            guessed,
            found_lookalike: false,
        }
    }

    /// Free text, such as a message from a log.
    pub fn text(&self, text: &str) -> String {
        spell(&self.mask("").string(text))
    }

    /// An address. Only its keys can come from values.
    pub fn address(&self, address: &str) -> Shared {
        let (mut shown, mut rest) = (String::new(), address);
        while let Some(start) = rest.find("[\"") {
            let Some((key, tail)) = path::take_key(&rest[start..]) else {
                break;
            };
            let inner = &key[2..key.len() - 2];
            shown.extend([&rest[..start], "[\"", &spell(&self.mask("").string(inner)), "\"]"]);
            rest = tail;
        }
        if shown.is_empty() {
            address.into()
        } else {
            (shown + rest).into()
        }
    }
}

impl<'s> Mask<'s> {
    pub fn with_marks(self, marks: &'s [Path]) -> Self {
        Self { marks, ..self }
    }

    pub fn revealing(self, reveal: bool) -> Self {
        Self { reveal, ..self }
    }

    fn token(&mut self, plane: u32, secret: &str) -> char {
        let next = self.tokens.len() as u32;
        let number = *self.tokens.entry(secret.into()).or_insert(next);
        char::from_u32(plane + number % 0xFFFE).unwrap_or(char::MAX)
    }

    pub fn hide(&mut self, value: &mut Value<'_>) {
        if !matches!(value, Value::Null | Value::Unknown) && !value.text().is_some_and(is_token) {
            self.own.extend(
                value
                    .texts()
                    .into_iter()
                    .filter(|text| !text.is_empty())
                    .map(String::from),
            );
            *value = Value::String(self.token(MARKED, &value.to_string()).to_string().into());
        }
    }

    /// Hides what is marked in an object's values, and what its keys call secret. Copies inside strings are left for
    /// [`Self::string`], since a string may first have to be decoded.
    pub fn object<'v>(&mut self, values: Value<'v>) -> Value<'v> {
        self.below(&[], values)
    }

    /// The same for the part of an object at `path`.
    pub fn below<'v>(&mut self, path: &[Step], mut value: Value<'v>) -> Value<'v> {
        for mark in self.marks.iter().filter(|mark| path::overlap(mark, path)) {
            if let Some(marked) = reach(&mut value, mark.get(path.len()..).unwrap_or_default()) {
                self.hide(marked);
            }
        }
        let Some(name) = path.iter().rev().find_map(Step::name) else {
            return self.by_names(value);
        };
        let mut named = self.by_names(Value::Object(vec![(name.to_owned().into(), value)]));
        named.child_mut(&name.into()).map(std::mem::take).unwrap_or_default()
    }

    /// Takes note of what the rest of an object says about its part at `path`, before that part is shown alone.
    pub fn learn(&mut self, objects: &[Raw<'_>], path: &[Step]) {
        let has_name_beside_it = path
            .last()
            .and_then(Step::name)
            .is_some_and(|key| key.eq_ignore_ascii_case("value"));
        for mut values in objects
            .iter()
            .filter(|_| has_name_beside_it || !self.marks.is_empty())
            .map(|raw| raw.parse())
            .collect::<Vec<_>>()
        {
            lookalike::visit(&mut values, &mut |found| {
                self.guessed.extend(found.text().map(String::from))
            });
            self.object(values);
        }
    }

    /// Whether an attribute of this name is marked, at any depth.
    pub fn marks_name(&self, name: &str) -> bool {
        self.marks
            .iter()
            .any(|mark| mark.last().and_then(Step::name) == Some(name))
    }

    /// One short line for the part of an object at `path`.
    pub fn at(&mut self, path: &[Step], value: &Value<'_>) -> String {
        let hidden = self.below(path, value.clone());
        self.brief(&hidden)
    }

    pub fn by_names<'v>(&mut self, mut value: Value<'v>) -> Value<'v> {
        lookalike::visit(&mut value, &mut |found| {
            let text = &found.text().map_or_else(|| found.to_string(), String::from);
            if let masked @ Cow::Owned(_) = self.copies(text)
                && is_token(&masked)
            {
                *found = Value::String(masked.into_owned().into());
            } else if !is_token(text) {
                self.found_lookalike = true;
                if !self.reveal {
                    *found = Value::String(self.token(GUESSED, text).to_string().into());
                }
            }
        });
        value
    }

    /// Text with every known secret replaced.
    pub fn copies<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if self.own.contains(text) {
            return self.token(MARKED, text).to_string().into();
        }
        let spans = self.secrets.copies.find(text);
        self.replace(text, MARKED, spans)
    }

    /// Text with every known secret replaced, and whatever looks like one.
    pub fn string(&mut self, text: &str) -> String {
        let known = self.copies(text);
        let whole = self.guessed.contains(text).then_some(0..known.len());
        let mut spans = whole.map_or_else(|| lookalike::find(&known), |whole| vec![whole]);
        spans.retain(|span| !is_token(&known[span.clone()]));
        self.found_lookalike |= !spans.is_empty();
        self.replace(&known, GUESSED, if self.reveal { Vec::new() } else { spans })
            .into_owned()
    }

    fn replace<'t>(&mut self, text: &'t str, plane: u32, spans: Vec<Range<usize>>) -> Cow<'t, str> {
        if spans.is_empty() {
            return text.into();
        }
        let (mut masked, mut done) = (String::new(), 0);
        for span in spans {
            masked.push_str(&text[done..span.start]);
            masked.push(self.token(plane, &text[span.clone()]));
            done = span.end;
        }
        (masked + &text[done..]).into()
    }

    /// One short line for a value whose marks are already hidden. A document inside a string is only named.
    pub fn brief(&mut self, value: &Value<'_>) -> String {
        spell(&clip(&self.line(value), BRIEF))
    }

    fn line(&mut self, value: &Value<'_>) -> String {
        match value {
            Value::Array(elements) => {
                format!(
                    "[{}]",
                    elements
                        .iter()
                        .take(BRIEF / 2)
                        .map(|each| self.line(each))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Value::Object(members) => {
                let shown = members.iter().filter(|(_, member)| !member.is_empty()).take(BRIEF / 4);
                let shown: Vec<_> = shown
                    .map(|(key, member)| format!("{} = {}", self.copies(key), self.line(member)))
                    .collect();
                format!("{{{}}}", shown.join(", "))
            }
            Value::String(text) | Value::Number(text) => match (self.string(text), embedded::label(text)) {
                (masked, _) if is_token(&masked) => masked,
                (_, Some(label)) => format!("({label})"),
                (masked, None) if matches!(value, Value::Number(_)) => masked,
                (masked, None) => Value::String(masked.into()).to_string(),
            },
            other => other.to_string(),
        }
    }

    /// A path, whose keys may be copies of secrets, and which must not reach into a marked value.
    pub fn path(&mut self, path: &[Step]) -> String {
        let reach = self
            .marks
            .iter()
            .filter(|mark| path.starts_with(mark))
            .map(Vec::len)
            .min()
            .unwrap_or(path.len());
        let step = |(at, step): (usize, &Step)| match step {
            Step::Key(key) if at > 0 => Step::Key(spell(&self.copies(key))),
            step => step.clone(),
        };
        path::show(
            &path[..reach.max(1).min(path.len())]
                .iter()
                .enumerate()
                .map(step)
                .collect::<Path>(),
        )
    }

    /// Whether `path` holds, or lies in, something marked or named as a secret.
    pub fn covers(&self, path: &[Step]) -> bool {
        self.marks.iter().any(|mark| path::overlap(mark, path))
            || path.iter().filter_map(Step::name).any(lookalike::is_secret_name)
    }

    /// A line of configuration. If it feeds something sensitive, any literal in it may be part of the secret.
    pub fn source(&mut self, source: &Source, sensitive: bool) -> Source {
        let expression = match source.expression.split_once('=') {
            Some((name, value))
                if sensitive && value.contains(|c: char| c == '"' || c == '<' || c.is_ascii_digit()) =>
            {
                format!("{} = {SENSITIVE}", name.trim())
            }
            _ => self
                .string(&source.expression)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        };
        Source {
            expression: spell(&clip(&expression, 200)),
            ..source.clone()
        }
    }
}

/// The value that a mark points at, or the scalar that stands where the mark expects more structure.
fn reach<'v, 'a>(value: &'v mut Value<'a>, path: &[Step]) -> Option<&'v mut Value<'a>> {
    match path.split_first() {
        Some((step, rest)) if value.is_collection() => reach(value.child_mut(step)?, rest),
        _ => Some(value),
    }
}
