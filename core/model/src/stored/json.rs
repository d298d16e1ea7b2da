//! Walks JSON that is known to be valid. Validity is what lets it treat commas and colons as white space.

use std::borrow::Cow;

use super::encoded::WITHHELD;
use crate::value::Value;
use crate::{limits, quoted};

pub(super) struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(json: &'a str) -> Self {
        Self { rest: json }
    }

    /// Steps up to the next token, and gives its first byte.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        let starts_token = |byte: u8| byte > b' ' && byte != b',' && byte != b':';
        let start = self.rest.bytes().position(starts_token)?;
        self.rest = &self.rest[start..];
        self.rest.bytes().next()
    }

    /// Whether the current collection goes on; steps over its end if not.
    pub fn more(&mut self) -> bool {
        match self.peek() {
            Some(b'}' | b']') => {
                self.rest = &self.rest[1..];
                false
            }
            next => next.is_some(),
        }
    }

    /// The string at whose opening quote the cursor stands.
    pub fn string(&mut self) -> Cow<'a, str> {
        let bytes = self.rest.as_bytes();
        if let Some(end) = quoted::next_special(bytes, 1).filter(|&end| bytes[end] == b'"') {
            let plain = &self.rest[1..end];
            self.rest = &self.rest[end + 1..];
            return plain.into();
        }
        // A lone surrogate is valid JSON but no string: it keeps its escape.
        let escaped = self.skip();
        serde_json::from_str(escaped).map_or(escaped.trim_matches('"').into(), Cow::Owned)
    }

    /// Steps over the next value, and gives its text.
    pub fn skip(&mut self) -> &'a str {
        let ends_word = |byte: u8| byte <= b' ' || matches!(byte, b',' | b'}' | b']');
        let length = match self.peek() {
            Some(b'"') => quoted::length(self.rest),
            Some(b'{' | b'[') => self.collection_length(),
            _ => self.rest.bytes().position(ends_word),
        };
        let (value, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        value
    }

    fn collection_length(&self) -> Option<usize> {
        let bytes = self.rest.as_bytes();
        let (mut at, mut depth) = (0, 0usize);
        loop {
            match *bytes.get(at)? {
                b'"' => at = quoted::end(bytes, at)? - 1,
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return Some(at + 1),
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    pub fn value(&mut self, depth: usize) -> Value<'a> {
        match self.peek() {
            Some(b'{' | b'[') if depth == limits::NESTING => Value::String(self.skip().into()),
            Some(b'{') => self.object(depth),
            Some(b'[') => self.array(depth),
            Some(b'"') => Value::String(self.string()),
            _ => match self.skip() {
                "null" | "" => Value::Null,
                "true" => Value::Bool(true),
                "false" => Value::Bool(false),
                word => match WITHHELD.iter().find(|(_, own)| *own == word) {
                    Some((why, _)) => Value::Withheld(*why),
                    None => Value::Number(word.into()),
                },
            },
        }
    }

    fn object(&mut self, depth: usize) -> Value<'a> {
        self.rest = &self.rest[1..];
        let mut members = Vec::new();
        while self.more() {
            members.push((self.string(), self.value(depth + 1)));
        }
        Value::object(members)
    }

    fn array(&mut self, depth: usize) -> Value<'a> {
        self.rest = &self.rest[1..];
        let mut elements = Vec::new();
        while self.more() {
            elements.push(self.value(depth + 1));
        }
        Value::Array(elements)
    }
}
