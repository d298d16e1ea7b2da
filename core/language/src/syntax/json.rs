//! JSON with the place of every value, and with repeated keys kept, since in a configuration they are repeated blocks.

use std::ops::Range;

use super::NESTING;

pub(crate) struct Json {
    pub range: Range<usize>,
    pub data: Data,
}

pub(crate) enum Data {
    Null,
    Bool(bool),
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

pub(crate) struct Member {
    pub key: String,
    pub key_range: Range<usize>,
    pub value: Json,
}

/// Each holds the offset at which reading stopped.
pub(crate) enum Fault {
    Syntax(usize),
    TooDeep(usize),
}

pub(crate) fn parse(text: &str) -> Result<Json, Fault> {
    let mut reader = Reader { text, at: 0 };
    let value = reader.value(0)?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(Fault::Syntax(reader.at)),
    }
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
}

impl Reader<'_> {
    /// Moves past white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        match self.take(byte) {
            true => Ok(()),
            false => Err(Fault::Syntax(self.at)),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Json, Fault> {
        let first = self.peek();
        let start = self.at;
        let data = match first {
            _ if depth > NESTING => return Err(Fault::TooDeep(start)),
            Some(b'[') => Data::Array(self.items(b']', |reader| reader.value(depth + 1))?),
            Some(b'{') => Data::Object(self.items(b'}', |reader| reader.member(depth + 1))?),
            Some(b'"') => Data::String(self.string()?),
            _ => self.word()?,
        };
        let range = start..self.at;
        Ok(Json { range, data })
    }

    fn items<T>(&mut self, closer: u8, item: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(closer) {
            if !items.is_empty() {
                self.expect(b',')?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<Member, Fault> {
        self.peek();
        let start = self.at;
        let key = self.string()?;
        let key_range = start..self.at;
        self.expect(b':')?;
        let value = self.value(depth)?;
        Ok(Member { key, key_range, value })
    }

    fn string(&mut self) -> Result<String, Fault> {
        let mut strings = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter::<String>();
        let Some(Ok(string)) = strings.next() else {
            return Err(Fault::Syntax(self.at));
        };
        self.at += strings.byte_offset();
        Ok(string)
    }

    fn word(&mut self) -> Result<Data, Fault> {
        let rest = &self.text[self.at..];
        let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
        let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let data = match word {
            "null" => Data::Null,
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            _ if tfcause_model::stored::Stored::from_json(word).is_some() => Data::Number(word.into()),
            _ => return Err(Fault::Syntax(self.at)),
        };
        self.at += word.len();
        Ok(data)
    }
}
