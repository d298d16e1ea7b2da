//! The commits before and after a base, read from git when the core first asks for them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tfcause_core::internal::history::{History, PastCommit};
use tfcause_core::internal::revision::Revision;

use super::changed_path::ChangedPath;
use super::commit::{Checkout, EarlierCommit};

/// The commits that one run of `git log` lists.
const PAGE: &str = "256";
/// Starts the record of each commit.
const MARK: char = '\u{1}';

/// A tip, and the commit whose ancestors are left out.
type Range = (String, Option<String>);

pub(super) struct GitHistory {
    checkout: Arc<Checkout>,
    target_name: String,
    target: String,
    merge_base: String,
    pages: Mutex<HashMap<Range, Arc<[PastCommit]>>>,
    commits: Mutex<KnownCommits>,
}

/// Both maps are keyed by the hash of a commit.
#[derive(Default)]
struct KnownCommits {
    /// It is `None` for a commit that git cannot read.
    opened: HashMap<String, Option<EarlierCommit>>,
    /// A commit that the log lists and whose first parent this is, with what that commit changed.
    children: HashMap<String, (String, Vec<ChangedPath>)>,
}

impl GitHistory {
    pub fn new(checkout: Arc<Checkout>, target: String, merge_base: String, base: EarlierCommit) -> Self {
        let revision = &checkout.repository.revision;
        let name = revision
            .trim_start_matches("refs/remotes/")
            .trim_start_matches("refs/heads/");
        Self {
            target_name: name.into(),
            commits: Mutex::new(KnownCommits {
                opened: HashMap::from([(merge_base.clone(), Some(base))]),
                ..KnownCommits::default()
            }),
            pages: Mutex::default(),
            checkout,
            target,
            merge_base,
        }
    }

    fn log(&self, (tip, excluded): &Range) -> Vec<PastCommit> {
        let range = excluded
            .as_ref()
            .map_or(tip.clone(), |excluded| format!("{excluded}..{tip}"));
        // Finding only exact renames reads no file, so it works in a partial clone too.
        let diff = [
            "-m",
            "--root",
            "--raw",
            "--no-abbrev",
            "-M100%",
            "--no-relative",
            "--ignore-submodules=none",
            "-z",
        ];
        let format = [
            "--format=%x01%H%x00%P%x00%cs%x00%s",
            "--no-show-signature",
            "--encoding=UTF-8",
        ];
        let arguments = [
            &["-c", "log.diffMerges=separate", "log", "--first-parent", "-n", PAGE],
            &diff[..],
            &format,
            &[&range, "--"],
        ];
        let logged = parse_log(self.checkout.repository.fields(&arguments.concat()).unwrap_or_default());
        let (mut known, mut page) = (self.known(), Vec::new());
        for (commit, changes) in logged {
            if let Some(parent) = commit.parents.first() {
                known
                    .children
                    .entry(parent.clone())
                    .or_insert((commit.hash.clone(), changes));
            }
            page.push(commit);
        }
        page
    }

    fn known(&self) -> MutexGuard<'_, KnownCommits> {
        self.commits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Git compares only the newest commit of a line with the working tree. Each older one follows from its child.
    fn open(&self, commit: &str) -> Option<EarlierCommit> {
        let KnownCommits { opened, children } = &mut *self.known();
        let (mut newest, mut way_down) = (commit, Vec::new());
        while !opened.contains_key(newest)
            && let Some((child, changes)) = children.get(newest)
        {
            way_down.push((newest, changes));
            newest = child;
        }
        let compare = || Some(self.checkout.compare_with(newest).ok()?.0);
        let mut earlier = opened.entry(newest.into()).or_insert_with(compare).clone()?;
        for (parent, changes) in way_down.into_iter().rev() {
            earlier = earlier.parent(changes);
            opened.insert(parent.into(), Some(earlier.clone()));
        }
        Some(earlier)
    }
}

/// A commit's four fields are followed by a record for each file.
fn parse_log(fields: Vec<String>) -> Vec<(PastCommit, Vec<ChangedPath>)> {
    let (mut commits, mut fields) = (Vec::new(), fields.into_iter());
    while let Some(field) = fields.next() {
        let field = field.trim_start();
        if let Some(hash) = field.strip_prefix(MARK) {
            let mut next = || fields.next().unwrap_or_default();
            let commit = PastCommit {
                hash: hash.into(),
                parents: next().split_whitespace().map(String::from).collect(),
                date: next(),
                subject: next(),
                changed: Vec::new(),
                moved: Vec::new(),
            };
            commits.push((commit, Vec::new()));
        } else if let Some((commit, all)) = commits.last_mut() {
            let changes = ChangedPath::parse(field, &mut fields);
            if let [old, new] = &changes[..] {
                commit.moved.push((old.path.clone(), new.path.clone()));
            }
            commit.changed.extend(changes.iter().map(|change| change.path.clone()));
            all.extend(changes);
        }
    }
    commits
}

impl History for GitHistory {
    fn target_name(&self) -> &str {
        &self.target_name
    }

    fn target(&self) -> &str {
        &self.target
    }

    fn merge_base(&self) -> &str {
        &self.merge_base
    }

    fn is_shallow(&self) -> bool {
        let answer = self.checkout.repository.line(&["rev-parse", "--is-shallow-repository"]);
        !matches!(answer, Ok(Ok(flag)) if flag == "false")
    }

    fn commits(&self, tip: &str, excluded: Option<&str>) -> Arc<[PastCommit]> {
        let mut pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        let page = pages.entry((tip.into(), excluded.map(String::from)));
        page.or_insert_with_key(|range| self.log(range).into()).clone()
    }

    fn files_of(&self, commit: &str) -> Option<Arc<dyn Revision>> {
        Some(Arc::new(self.open(commit)?))
    }

    fn changed_since(&self, commit: &str) -> Vec<String> {
        self.open(commit).map_or(Vec::new(), |earlier| earlier.changed())
    }
}
