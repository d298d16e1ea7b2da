//! Reads the records that `git diff --raw` and `git log --raw` print.

/// What a commit or the working tree has at a path, with the hash of its object.
#[derive(Clone, PartialEq)]
pub enum Entry {
    Absent,
    File(String),
    Link(String),
    Submodule(String),
    /// Something in the working tree that may differ from every commit.
    Uncommitted,
}

/// A path that differs between a commit and a later one, or the working tree.
#[derive(Clone)]
pub struct ChangedPath {
    pub path: String,
    pub before: Entry,
    pub after: Entry,
}

impl Entry {
    fn of(mode: &str, hash: &str) -> Self {
        match mode {
            "000000" => Entry::Absent,
            "120000" => Entry::Link(hash.into()),
            "160000" => Entry::Submodule(hash.into()),
            _ => Entry::File(hash.into()),
        }
    }
}

impl ChangedPath {
    /// `record` is `:MODE MODE HASH HASH STATUS`, and `paths` are the fields after it. A file that moved has two of
    /// those, and gives two changes: that of its old path, and then that of its new one.
    pub fn parse(record: &str, paths: &mut impl Iterator<Item = String>) -> Vec<Self> {
        let parts: Vec<_> = record.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_hash, new_hash, status] = parts[..] else {
            return Vec::new();
        };
        let (before, after) = (Entry::of(old_mode, old_hash), Entry::of(new_mode, new_hash));
        let mut change = |before, after| Self {
            path: paths.next().unwrap_or_default(),
            before,
            after,
        };
        if status.starts_with('R') {
            vec![change(before, Entry::Absent), change(Entry::Absent, after)]
        } else {
            vec![change(before, after)]
        }
    }
}
