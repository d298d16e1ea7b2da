//! Slices of JSON that serde has already validated.
//!
//! A plan is mostly values that nobody will look at. They stay as slices of the input, and are cut further or parsed
//! only on demand. Numbers never leave their text, so they keep every digit.

use std::borrow::Cow;
use std::ops::Deref;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::limits;
use crate::value::Value;

/// One valid JSON value, unparsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Raw<'a>(&'a str);

impl Default for Raw<'_> {
    fn default() -> Self {
        Raw("null")
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(input).map(|raw| Raw(raw.get()))
    }
}

/// A string that borrows from the input unless it has escapes, also inside an `Option` or a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'a> Raw<'a> {
    pub fn validate(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_collection(self) -> bool {
        self.0.starts_with(['{', '['])
    }

    /// False only if this mask marks nothing; a key named `true` makes it err towards parsing.
    pub fn may_mark(self) -> bool {
        self.0 == "true" || (self.0.len() > 5 && self.0.contains("true"))
    }

    /// The text of a string or a number.
    pub fn scalar(self) -> Option<Cow<'a, str>> {
        match self.0.as_bytes().first()? {
            b'"' => Some(Cursor(self.0).string()),
            b'-' | b'0'..=b'9' => Some(self.0.into()),
            _ => None,
        }
    }

    /// Some tools write `1` back as `1.0` or `"1"`.
    pub fn whole_number(self) -> Option<u64> {
        self.scalar()?.trim_end_matches(".0").parse().ok()
    }

    /// The members of an object; none for any other value.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Raw<'a>)> {
        let mut cursor = Cursor(self.0.strip_prefix('{').unwrap_or_default());
        std::iter::from_fn(move || cursor.more().then(|| (cursor.string(), Raw(cursor.skip()))))
    }

    /// The elements of an array; none for any other value.
    pub fn elements(self) -> impl Iterator<Item = Raw<'a>> {
        let mut cursor = Cursor(self.0.strip_prefix('[').unwrap_or_default());
        std::iter::from_fn(move || cursor.more().then(|| Raw(cursor.skip())))
    }

    /// A member, or null.
    pub fn get(self, key: &str) -> Raw<'a> {
        self.members()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
            .unwrap_or_default()
    }

    pub fn parse(self) -> Value<'a> {
        Cursor(self.0).value(0)
    }
}

/// The position of the next quote or backslash. Most strings in a plan are too short for `memchr` to pay off, so this
/// tests eight bytes at a time in a register.
#[inline(always)]
fn next_special(bytes: &[u8], mut at: usize) -> Option<usize> {
    const EACH: u64 = u64::MAX / 255;
    while let Some(word) = bytes.get(at..)?.first_chunk().map(|chunk| u64::from_le_bytes(*chunk)) {
        let (quotes, slashes) = (word ^ (EACH * b'"' as u64), word ^ (EACH * b'\\' as u64));
        let zero_bytes = (quotes.wrapping_sub(EACH) & !quotes | slashes.wrapping_sub(EACH) & !slashes) & (EACH << 7);
        if zero_bytes != 0 {
            return Some(at + zero_bytes.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    bytes[at..]
        .iter()
        .position(|byte| matches!(byte, b'"' | b'\\'))
        .map(|offset| at + offset)
}

/// The position after the closing quote of the string that opens at `start`.
#[inline(always)]
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = next_special(bytes, start + 1)?;
    while bytes[at] != b'"' {
        at = next_special(bytes, at + 2)?;
    }
    Some(at + 1)
}

/// The length of the quoted string that `text` begins with, quotes included.
pub(crate) fn string_length(text: &str) -> Option<usize> {
    string_end(text.as_bytes(), 0)
}

/// What is left of valid JSON. Validity is what lets it treat commas and colons as white space.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        let start = self
            .0
            .bytes()
            .position(|byte| byte > b' ' && byte != b',' && byte != b':')?;
        self.0 = &self.0[start..];
        self.0.bytes().next()
    }

    /// Whether the current collection goes on; steps over its end if not.
    fn more(&mut self) -> bool {
        let next = self.peek();
        if matches!(next, Some(b'}' | b']')) {
            self.0 = &self.0[1..];
            return false;
        }
        next.is_some()
    }

    /// The string that comes next. Call it after [`Self::peek`].
    fn string(&mut self) -> Cow<'a, str> {
        if let Some(end) = next_special(self.0.as_bytes(), 1).filter(|&end| self.0.as_bytes()[end] == b'"') {
            let plain = &self.0[1..end];
            self.0 = &self.0[end + 1..];
            return plain.into();
        }
        // A lone surrogate is valid JSON but no string: it keeps its escape.
        let quoted = self.skip();
        serde_json::from_str(quoted).map_or(quoted.trim_matches('"').into(), Cow::Owned)
    }

    fn skip(&mut self) -> &'a str {
        let length = match self.peek() {
            Some(b'"') => string_length(self.0),
            Some(b'{' | b'[') => self.collection_length(),
            _ => self
                .0
                .bytes()
                .position(|byte| byte <= b' ' || matches!(byte, b',' | b'}' | b']')),
        };
        let (value, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = rest;
        value
    }

    fn collection_length(&self) -> Option<usize> {
        let (mut at, mut depth) = (0, 0usize);
        loop {
            match *self.0.as_bytes().get(at)? {
                b'"' => at = string_end(self.0.as_bytes(), at)? - 1,
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return Some(at + 1),
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    fn value(&mut self, depth: usize) -> Value<'a> {
        match self.peek() {
            Some(b'{' | b'[') if depth == limits::NESTING => Value::String(self.skip().into()),
            Some(b'{') => {
                self.0 = &self.0[1..];
                Value::object(std::iter::from_fn(|| {
                    self.more().then(|| (self.string(), self.value(depth + 1)))
                }))
            }
            Some(b'[') => {
                self.0 = &self.0[1..];
                Value::Array(std::iter::from_fn(|| self.more().then(|| self.value(depth + 1))).collect())
            }
            Some(b'"') => Value::String(self.string()),
            _ => match self.skip() {
                "null" | "" => Value::Null,
                "true" => Value::Bool(true),
                "false" => Value::Bool(false),
                number => Value::Number(number.into()),
            },
        }
    }
}
