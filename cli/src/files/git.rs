//! Runs git to compare the working tree with a revision. Nothing is checked out, and nothing is fetched unless
//! `target.rs` allows it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tfcause_core::internal::cache::Cache;
use tfcause_core::internal::report::render::github::Hunk;
use tfcause_core::{Error, ErrorKind};

use super::changed_path::ChangedPath;
use super::{Credentials, name};

const SYMLINK_MODE: &[u8] = b"120000";
pub(super) const MAX_LINKS: usize = 8;

/// The absolute path of a folder, with its links followed. The empty path is the working folder.
pub(super) fn real_path(folder: &Path) -> Option<PathBuf> {
    Path::new(".").join(folder).canonicalize().ok()
}

/// Returns the root of the repository that contains `folder`, and the folder's path relative to that root.
pub(super) fn locate(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let folder = real_path(folder)?;
    let root = folder.ancestors().find(|above| above.join(".git").exists())?;
    Some((root.into(), folder.strip_prefix(root).ok()?.into()))
}

/// As [`locate`], but a submodule counts as a folder of the repository that `given` lies in.
pub(super) fn locate_from(given: &Path, folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let (root, below) = locate(folder)?;
    let outer = locate(given).filter(|(outer, _)| outer.join(".gitmodules").exists());
    let through_outer = outer.and_then(|(outer, _)| {
        let below = root.join(&below).strip_prefix(&outer).ok()?.components().collect();
        Some((outer, below))
    });
    through_outer.or(Some((root, below)))
}

/// Returns the path of `folder` relative to `root`, following symlinks, or `None` if it is not in that repository.
pub(super) fn locate_in(root: &Path, folder: &Path) -> Option<PathBuf> {
    let (own_root, below) = locate(folder)?;
    (own_root == root).then_some(below)
}

/// Resolves the `.` and `..` parts of a path, without following symlinks.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normalised.pop()),
            part => normalised.push(part),
        }
    }
    normalised
}

/// Returns an absolute path relative to `root`, without following symlinks.
pub(super) fn relative_to_root(root: &Path, path: &Path) -> Option<PathBuf> {
    normalised(path).strip_prefix(root).ok().map(PathBuf::from)
}

/// Returns the root of the working folder's repository, and the working folder relative to it. Both are empty outside a
/// repository.
pub fn working_folder() -> (String, String) {
    let place = locate(Path::new(""));
    place
        .map(|(root, below)| (name(&root), name(&below)))
        .unwrap_or_default()
}

/// The commit that is checked out in the working folder.
pub fn checked_out() -> Option<String> {
    Repository::around(Path::new(""), "HEAD")
        .and_then(|repository| repository.commit())
        .ok()
}

/// A file or a symlink in a commit.
enum TreeEntry {
    File(Vec<u8>),
    /// A symlink's target relative to the repository root, or `None` if the target is outside the repository.
    Link(Option<PathBuf>),
}

/// A revision in a checkout.
#[derive(Clone)]
pub struct Repository {
    pub root: PathBuf,
    /// The revision, as it is passed to git.
    pub revision: String,
    /// The name of the revision in error messages.
    pub label: String,
    pub missing_files: MissingFiles,
    /// The one-line answers so far, by the root and the arguments. Each run of git takes some milliseconds.
    lines: Arc<Cache<(PathBuf, Vec<String>), Line>>,
}

/// What git prints, or else its error message. The outer error means that git cannot be asked.
type Line = Result<Result<String, String>, Error>;

/// What git does about the files that a partial clone lacks.
#[derive(Clone)]
pub enum MissingFiles {
    Refuse,
    /// It fetches each as it is read, with these credentials if the checkout kept none.
    Fetch(Option<Credentials>),
}

impl Repository {
    pub fn new(root: PathBuf, revision: String, label: String) -> Self {
        Self {
            root,
            revision,
            label,
            missing_files: MissingFiles::Refuse,
            lines: Arc::default(),
        }
    }

    /// The repository of a submodule, which is asked in the same way.
    pub fn nested(&self, root: PathBuf) -> Self {
        Self { root, ..self.clone() }
    }

    /// Call this after a fetch, which may move a branch or deepen the history.
    pub fn forget_answers(&self) {
        self.lines.clear();
    }

    pub fn around(folder: &Path, revision: &str) -> Result<Self, Error> {
        let label = format!("--base {revision}");
        let cause = "there is no such folder, and the sources are in no git repository";
        let next = "Give the folder of the sources before the edits, or run tfcause in a checkout.";
        let (root, _) = locate(folder).ok_or_else(|| Error::new(ErrorKind::Usage, &label, cause, next))?;
        Ok(Self::new(root, revision.into(), label))
    }

    /// The paths of the files with this name that a commit has in a folder or below it.
    pub fn files_named(&self, commit: &str, folder: &Path, file_name: &str) -> Result<Vec<PathBuf>, Error> {
        let folder = name(&Path::new(".").join(folder));
        let listed = self.run_checked(&[
            "--literal-pathspecs",
            "ls-tree",
            "-r",
            "-z",
            "--name-only",
            commit,
            "--",
            &folder,
        ])?;
        let listed = String::from_utf8_lossy(&listed);
        let paths = listed.split_terminator('\0').map(PathBuf::from);
        Ok(paths.filter(|path| path.ends_with(file_name)).collect())
    }

    /// Returns the paths of the files with this name that were deleted or moved since the merge base of the revision
    /// and `HEAD`.
    pub fn deleted_files_named(&self, file_name: &str) -> Vec<PathBuf> {
        let merge_base = self.merge_base().ok();
        let since = merge_base.as_ref().unwrap_or(&self.revision);
        let pattern = format!("*/{file_name}");
        let arguments = [
            "diff",
            "-z",
            "--name-only",
            "--no-renames",
            "--diff-filter=D",
            since,
            "--",
            &pattern,
        ];
        let listed = self.run_checked(&arguments).unwrap_or_default();
        String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect()
    }

    /// Whether git exits successfully with these arguments.
    pub fn succeeds(&self, arguments: &[&str]) -> bool {
        matches!(self.line(arguments), Ok(Ok(_)))
    }

    /// Returns the hash of the commit that the revision names.
    pub fn commit(&self) -> Result<String, Error> {
        self.resolve()?.map_err(|message| self.unknown_revision(&message))
    }

    /// Whether the clone has the revision. An error means that git cannot be asked.
    pub fn has_revision(&self) -> Result<bool, Error> {
        Ok(self.resolve()?.is_ok())
    }

    fn resolve(&self) -> Line {
        let named = format!("{}^{{commit}}", self.revision);
        self.line(&["rev-parse", "--verify", "--end-of-options", &named])
    }

    /// Returns the hunks in which a file differs between `HEAD` and the revision.
    pub fn hunks_to_revision(&self, path: &str) -> Vec<Hunk> {
        let options = [
            "--literal-pathspecs",
            "diff",
            "--unified=0",
            "--inter-hunk-context=0",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
        ];
        let diff =
            self.run_checked(&[&options[..], &["--end-of-options", "HEAD", &self.revision, "--", path]].concat());
        // A header is `@@ -START,LENGTH +START,LENGTH @@`, and a length of one is left out.
        let range = |text: &str| {
            let (start, length) = text.split_once(',').unwrap_or((text, "1"));
            start.parse::<usize>().ok().zip(length.parse::<usize>().ok())
        };
        let hunk = |line: &str| {
            let (reviewed, head) = line.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
            let ((start, reviewed_len), (_, head_len)) = (range(reviewed)?, range(head)?);
            Some(Hunk {
                start,
                reviewed_len,
                head_len,
            })
        };
        String::from_utf8_lossy(&diff.unwrap_or_default())
            .lines()
            .filter_map(hunk)
            .collect()
    }

    /// The path and the content of the first of these files that a commit has.
    pub fn first_file(&self, commit: &str, paths: &[PathBuf]) -> Result<Option<(String, Vec<u8>)>, Error> {
        for path in paths.iter().map(|path| name(path)) {
            if let Some(content) = self.file(commit, &path)? {
                return Ok(Some((path, content)));
            }
        }
        Ok(None)
    }

    /// Reads a file from a commit, following symlinks within the commit. A broken symlink is an error.
    fn file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(mut entry) = self.entry(commit, path)? else {
            return Ok(None);
        };
        let dangling = || self.failed(&format!("{path} is a link that leads to no file in it"));
        for _ in 0..MAX_LINKS {
            match entry {
                TreeEntry::File(content) => return Ok(Some(content)),
                TreeEntry::Link(None) => break,
                TreeEntry::Link(Some(target)) => entry = self.entry(commit, &name(&target))?.ok_or_else(dangling)?,
            }
        }
        Err(dangling())
    }

    fn entry(&self, commit: &str, path: &str) -> Result<Option<TreeEntry>, Error> {
        let listed = self.run_checked(&["--literal-pathspecs", "ls-tree", commit, "--", path])?;
        if listed.is_empty() {
            return Ok(None);
        }
        let content = self.run_checked(&["cat-file", "blob", &format!("{commit}:{path}")])?;
        if !listed.starts_with(SYMLINK_MODE) {
            return Ok(Some(TreeEntry::File(content)));
        }
        let target = self.root.join(path).with_file_name(&*String::from_utf8_lossy(&content));
        Ok(Some(TreeEntry::Link(relative_to_root(&self.root, &target))))
    }

    /// Returns the merge base of the revision and `HEAD`. Held against that, commits that were merged into the revision
    /// since do not look like edits.
    pub fn merge_base(&self) -> Result<String, Error> {
        let commit = self.commit()?;
        self.line(&["merge-base", &commit, "HEAD"])?.map_err(|_| {
            let next = "Fetch more history with `git fetch --unshallow`, or check out with `fetch-depth: 0`.";
            self.error("this clone has no commit that it and HEAD have in common", next)
        })
    }

    pub fn is_partial_clone(&self) -> bool {
        self.succeeds(&["config", "--get-regexp", r"^remote\..*\.promisor$"])
    }

    /// Fails if a partial clone lacks a file that changed since a commit. Where git may fetch, it gets them all at once.
    pub fn require_files_since(&self, commit: &str) -> Result<(), Error> {
        if self.is_partial_clone() {
            self.run_checked(&[
                "diff",
                "--shortstat",
                "--no-textconv",
                "--no-renames",
                commit,
                "HEAD",
                "--",
            ])?;
        }
        Ok(())
    }

    pub fn changes_since(&self, commit: &str) -> Result<Vec<ChangedPath>, Error> {
        let options = [
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "--ignore-submodules=untracked",
        ];
        let fields = self.fields(&[&["diff"], &options[..], &[commit, "--"]].concat())?;
        let (mut fields, mut changes) = (fields.into_iter(), Vec::new());
        while let Some(record) = fields.next() {
            changes.extend(ChangedPath::parse(&record, &mut fields));
        }
        Ok(changes)
    }

    /// Returns a blob as a checkout would write it at `path`.
    pub fn converted(&self, path: &str, hash: &str) -> Option<Vec<u8>> {
        self.run_checked(&["cat-file", "--filters", &format!("--path={path}"), hash])
            .ok()
    }

    /// Returns the files that git neither tracks nor ignores, relative to the repository root.
    pub fn untracked(&self) -> Result<Vec<String>, Error> {
        self.fields(&["ls-files", "--others", "--exclude-standard", "-z"])
    }

    /// Returns the path of each file that git tracks, with its hash if a sparse checkout skips it.
    pub fn tracked(&self) -> Result<BTreeMap<String, Option<String>>, Error> {
        // A record is `TAG MODE HASH STAGE`, a tab and the path.
        let parse = |record: &String| {
            let (about, path) = record.split_once('\t')?;
            let hash = about.strip_prefix("S ").and_then(|rest| rest.split(' ').nth(1));
            Some((path.to_owned(), hash.map(String::from)))
        };
        Ok(self
            .fields(&["ls-files", "-t", "--stage", "-z"])?
            .iter()
            .filter_map(parse)
            .collect())
    }

    /// Returns the folders that git ignores as a whole.
    pub fn ignored_folders(&self) -> Vec<PathBuf> {
        let ignored = self.fields(&[
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "-z",
        ]);
        let folders = ignored
            .unwrap_or_default()
            .into_iter()
            .filter(|path| path.ends_with('/'));
        folders.map(|path| self.root.join(path)).collect()
    }

    /// Runs a command that ends each field with a NUL.
    pub fn fields(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        let listed = self.run_checked(arguments)?;
        Ok(String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(String::from)
            .collect())
    }

    fn unknown_revision(&self, message: &str) -> Error {
        if !message.contains("Needed a single revision") {
            return self.failed(message);
        }
        let next = "Fetch it first, as with `git fetch origin main:refs/remotes/origin/main`, and give origin/main.";
        self.error("it is no folder, and this clone has no such revision", next)
    }

    fn failed(&self, message: &str) -> Error {
        if message.contains("lazy fetching disabled") {
            return self.error(
                "this is a partial clone, which lacks the files of that revision",
                "Give --target-branch NAME, which fetches what it needs, or first run `git fetch --refetch --no-filter`.",
            );
        }
        let cause = format!("git could not read it: {}", message.lines().next().unwrap_or_default());
        self.error(
            &cause,
            "Check that `git diff` works here, or give the base as a folder or a diff.",
        )
    }

    fn error(&self, cause: &str, next: &str) -> Error {
        Error::new(ErrorKind::Usage, &self.label, cause, next)
    }

    fn run_checked(&self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        self.run(arguments)?.map_err(|message| self.failed(&message))
    }

    pub fn line(&self, arguments: &[&str]) -> Line {
        let key = (self.root.clone(), arguments.iter().map(ToString::to_string).collect());
        let ask = || {
            Ok(self
                .run(arguments)?
                .map(|out| String::from_utf8_lossy(&out).trim().into()))
        };
        self.lines.get_or_make(&key, ask)
    }

    pub fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.args(["-c", "core.quotePath=false", "-c", "core.fsmonitor=false"]);
        // Without git-lfs, its files only look changed.
        git.args(["-c", "filter.lfs.required=false"]);
        git.args(["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60"]);
        git.current_dir(&self.root).envs([
            ("LC_ALL", "C"),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_TERMINAL_PROMPT", "0"),
        ]);
        match &self.missing_files {
            MissingFiles::Refuse => git.env("GIT_NO_LAZY_FETCH", "1"),
            MissingFiles::Fetch(credentials) => git.envs(credentials.iter().flat_map(Credentials::variables)),
        };
        git
    }

    /// Runs git. The inner result is its standard output, or its standard error if it failed. The outer error means
    /// that git could not be started, or refuses the whole repository.
    fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Result<Vec<u8>, String>, Error> {
        let output = self.git().args(arguments).output().map_err(|error| {
            let cause = format!("it is no folder, and git cannot be run: {error}");
            self.error(&cause, "Install git, or give the base as a folder or a diff.")
        })?;
        let message = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            Ok(Ok(output.stdout))
        } else if message.contains("dubious ownership") {
            Err(self.error(
                "git refuses this checkout because another user owns it, as happens in a container",
                "If you trust it, run `git config --global --add safe.directory \"$PWD\"` at its top first.",
            ))
        } else {
            Ok(Err(message.into()))
        }
    }
}
