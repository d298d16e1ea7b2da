//! Reads the files of earlier commits as a checkout would write them. Starting git takes far longer than reading one
//! file, so two runs of it stay open and answer for all files.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use tfcause_core::internal::file_kinds::MAX_SOURCE_BYTES;

use super::git::Repository;

/// The attributes by which a checkout may differ from a blob.
const ATTRIBUTES: [&str; 4] = ["filter", "ident", "eol", "working-tree-encoding"];

pub(super) struct BlobReader {
    repository: Repository,
    /// Whether git's settings may give any file other line endings.
    converts_line_endings: bool,
    /// A dialogue is put back only once a whole answer is read from it. Otherwise the next question starts another.
    attributes: Option<Dialogue>,
    objects: Option<Dialogue>,
}

/// What a checkout does to a blob.
enum Conversion {
    None,
    BuiltIn,
    /// It runs a program, such as git-crypt or that of LFS.
    Filter,
}

/// A run of git that answers questions on its standard input.
struct Dialogue {
    git: Child,
    answers: BufReader<ChildStdout>,
}

impl BlobReader {
    pub fn new(repository: Repository) -> Self {
        let is_set = |key, value| repository.succeeds(&["config", "--get-regexp", key, value]);
        Self {
            converts_line_endings: cfg!(windows) || is_set(r"^core\.(autocrlf|eol)$", "!^(false|input|lf)$"),
            repository,
            attributes: None,
            objects: None,
        }
    }

    /// Returns `None` if the blob is too large, or if it would go through a filter, since that may open a connection.
    pub fn read(&mut self, path: &str, hash: &str) -> Option<Vec<u8>> {
        match self.conversion(path)? {
            Conversion::None => self.unconverted(hash),
            // The first read shows that the blob is within the limit.
            Conversion::BuiltIn => self
                .unconverted(hash)
                .and_then(|_| self.repository.converted(path, hash)),
            Conversion::Filter => None,
        }
    }

    /// Returns `None` if git does not answer.
    fn conversion(&mut self, path: &str) -> Option<Conversion> {
        let start = || {
            Dialogue::start(
                &self.repository,
                &[&["check-attr", "--stdin", "-z"], &ATTRIBUTES[..]].concat(),
            )
        };
        let mut dialogue = self.attributes.take().or_else(start)?;
        dialogue.ask(&format!("{path}\0"))?;
        let mut values = Vec::new();
        for _ in ATTRIBUTES {
            let [_path, _name, value] = [(); 3].map(|()| dialogue.answer_up_to(b'\0'));
            values.push(value?);
        }
        self.attributes = Some(dialogue);
        let is_unset = |value: &String| matches!(value.as_str(), "unspecified" | "unset");
        Some(if !is_unset(&values[0]) {
            Conversion::Filter
        } else if self.converts_line_endings || values.iter().any(|value| !is_unset(value) && value != "lf") {
            Conversion::BuiltIn
        } else {
            Conversion::None
        })
    }

    /// Returns `None` if the blob is too large or missing.
    fn unconverted(&mut self, hash: &str) -> Option<Vec<u8>> {
        let start = || Dialogue::start(&self.repository, &["cat-file", "--batch=%(objectsize)"]);
        let mut dialogue = self.objects.take().or_else(start)?;
        dialogue.ask(&format!("{hash}\n"))?;
        let size = dialogue.answer_up_to(b'\n')?.parse::<usize>().ok();
        let mut content = vec![0; size.filter(|size| *size <= MAX_SOURCE_BYTES)?];
        dialogue.answers.read_exact(&mut content).ok()?;
        dialogue.answer_up_to(b'\n')?;
        self.objects = Some(dialogue);
        Some(content)
    }
}

impl Dialogue {
    fn start(repository: &Repository, arguments: &[&str]) -> Option<Self> {
        let mut command = repository.git();
        command.args(arguments).env("GIT_FLUSH", "1").stderr(Stdio::null());
        let mut git = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let answers = BufReader::new(git.stdout.take()?);
        Some(Self { git, answers })
    }

    fn ask(&mut self, question: &str) -> Option<()> {
        self.git.stdin.as_mut()?.write_all(question.as_bytes()).ok()
    }

    fn answer_up_to(&mut self, end: u8) -> Option<String> {
        let mut answer = Vec::new();
        self.answers.read_until(end, &mut answer).ok()?;
        (answer.pop() == Some(end)).then(|| String::from_utf8_lossy(&answer).into())
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        self.git.kill().and_then(|()| self.git.wait()).ok();
    }
}
