//! Interns values, so that each distinct value is stored once. Plan JSON repeats an unchanged object four times, and
//! its masks many more.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Stored;
use super::scan::is_space;
use crate::quoted;

/// Text is added to blocks of this many bytes, so that growing never copies what is there.
const BLOCK_BYTES: usize = 1 << 20;

/// The id of a value in a [`ValuePool`]. Values with equal text have equal ids. The default id is that of null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueId(u32);

impl ValueId {
    /// Values are numbered as they are added, with no gaps.
    pub fn number(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq)]
struct PoolSpan {
    block: u32,
    start: u32,
    end: u32,
}

#[derive(PartialEq)]
pub struct ValuePool {
    blocks: Vec<String>,
    spans: Vec<PoolSpan>,
}

/// A pool that is being filled.
pub struct PoolBuilder {
    pool: ValuePool,
    /// Each id is stored with part of its value's hash, so that the table can grow without reading any value again.
    by_text: HashTable<(u32, ValueId)>,
    compacted: String,
}

impl ValuePool {
    #[inline]
    pub fn get(&self, id: ValueId) -> Stored<'_> {
        self.numbered(id.number()).unwrap_or_default()
    }

    #[inline]
    pub fn numbered(&self, number: usize) -> Option<Stored<'_>> {
        let PoolSpan { block, start, end } = *self.spans.get(number)?;
        let json = &self.blocks[block as usize][start as usize..end as usize];
        Some(Stored { json })
    }

    /// The total size of the stored text in bytes.
    pub fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| block.len() as u64).sum()
    }

    fn push(&mut self, json: &str) -> ValueId {
        let has_room = |block: &String| block.len() + json.len() <= BLOCK_BYTES;
        if !self.blocks.last().is_some_and(has_room) {
            self.blocks.push(String::with_capacity(json.len().max(BLOCK_BYTES)));
        }
        let block = self.blocks.len() - 1;
        let start = self.blocks[block].len();
        self.blocks[block].push_str(json);
        self.spans.push(PoolSpan {
            block: block as u32,
            start: start as u32,
            end: (start + json.len()) as u32,
        });
        ValueId(self.spans.len() as u32 - 1)
    }
}

impl Default for PoolBuilder {
    fn default() -> Self {
        let mut builder = Self {
            pool: ValuePool {
                blocks: Vec::new(),
                spans: Vec::new(),
            },
            by_text: HashTable::new(),
            compacted: String::new(),
        };
        builder.keep(Stored::default());
        builder
    }
}

impl PoolBuilder {
    pub fn keep(&mut self, value: Stored<'_>) -> ValueId {
        let is_indented = value.is_collection() && is_space(value.json.as_bytes()[1]);
        let json = if is_indented {
            compact(value.json, &mut self.compacted)
        } else {
            value.json
        };
        let hash = FxBuildHasher.hash_one(json.as_bytes()) as u32;
        let is_match = |&(stored_hash, id): &(u32, ValueId)| stored_hash == hash && self.pool.get(id).json == json;
        if let Some(&(_, id)) = self.by_text.find(widened(hash), is_match) {
            return id;
        }
        let id = self.pool.push(json);
        self.by_text
            .insert_unique(widened(hash), (hash, id), |&(stored_hash, _)| widened(stored_hash));
        id
    }

    pub fn pool(&self) -> &ValuePool {
        &self.pool
    }

    pub fn finish(mut self) -> ValuePool {
        self.pool.spans.shrink_to_fit();
        self.pool
    }
}

/// Repeats a 32-bit hash in both halves of a `u64`, since the table uses both the lowest and the highest bits.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Removes the white space that indenting adds: that around each line, and the space after the key that starts one. A
/// string cannot hold a line break, so no line starts or ends inside one.
fn compact<'o>(json: &str, out: &'o mut String) -> &'o str {
    out.clear();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', json.as_bytes()).chain([json.len()]) {
        let mut line = &json[start..end];
        while let Some(rest) = line.strip_prefix("    ") {
            line = rest;
        }
        line = line.trim_ascii();
        if line.starts_with('"')
            && let Some((key, rest)) = quoted::length(line).map(|length| line.split_at(length))
            && let Some(value) = rest.strip_prefix(": ")
        {
            out.extend([key, ":"]);
            line = value;
        }
        out.push_str(line);
        start = end + 1;
    }
    out
}

#[test]
fn an_indented_value_is_kept_as_the_same_value_with_no_indentation() {
    let mut builder = PoolBuilder::default();
    let mut keep = |json| builder.keep(Stored::from_json(json).unwrap());
    let plain = keep(r#"{"a b":[1,"\" "]}"#);
    assert_eq!(keep("{\r\n  \"a b\": [\n    1,\n    \"\\\" \"\n  ]\n}"), plain);
    assert_ne!(keep(r#"{"ab":[1,"\" "]}"#), plain);
    assert_eq!(keep("null"), ValueId::default());
    assert_eq!(builder.finish().get(plain).json, r#"{"a b":[1,"\" "]}"#);
}
