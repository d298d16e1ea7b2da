//! Walks back through the commits that touch what a root module reads.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tfcause_language::edits::differences;
use tfcause_language::{World, paths};
use tfcause_model::config::{SourceFiles, Sources};
use tfcause_model::history::{History, PastCommit};
use tfcause_model::revision::{EmptyTree, Lookup, Revision};

use crate::reason::Searched;

/// The most commits that one walk lists, and the most of them that it evaluates.
const MAX_LISTED: usize = 4_096;
const MAX_EVALUATED: usize = 100;

/// A root module as one commit has it, with the run of the plan.
pub(super) struct Past {
    pub sources: Sources,
    /// The commit's own files. Their `root` is where the root module lay then.
    pub files: SourceFiles,
    commit: Option<String>,
    /// Whether the commit's version of some file could not be read, so that `sources` has today's in its place.
    is_incomplete: bool,
    /// The files that are read and the folders that they lie in, from the top of the repository.
    read: BTreeSet<String>,
}

/// Loads the plan's root module from commits, each only once.
pub(super) struct PastSources<'h, 'p> {
    pub history: &'h dyn History,
    head: &'h Sources,
    pub world: Rc<dyn World + 'p>,
    loaded: FxHashMap<(Option<String>, String), Option<Rc<Past>>>,
}

/// A commit, with the root module before and after it.
pub(super) struct Step {
    page: Arc<[PastCommit]>,
    position: usize,
    pub before: Rc<Past>,
    pub after: Rc<Past>,
}

/// A walk along first parents.
pub(super) struct Walk {
    excluded: Option<String>,
    page: Arc<[PastCommit]>,
    position: usize,
    /// The root module in the commit at `position`. `None` once the walk has ended.
    current: Option<Rc<Past>>,
    listed: usize,
    evaluated: usize,
    /// How far the walk has come.
    reached: Searched,
    has_met_incomplete: bool,
}

impl<'h, 'p> PastSources<'h, 'p> {
    pub fn new(history: &'h dyn History, head: &'h Sources, world: Rc<dyn World + 'p>) -> Self {
        Self {
            history,
            head,
            world,
            loaded: FxHashMap::default(),
        }
    }

    /// With no commit, this is what there was before the first one.
    pub fn at(&mut self, commit: Option<&str>, root: &str) -> Option<Rc<Past>> {
        let key = (commit.map(String::from), root.to_owned());
        if !self.loaded.contains_key(&key) {
            let past = self.load(commit, root).map(Rc::new);
            self.loaded.insert(key.clone(), past);
        }
        self.loaded[&key].clone()
    }

    fn load(&self, commit: Option<&str>, root: &str) -> Option<Past> {
        let revision: Arc<dyn Revision> = match commit {
            Some(commit) => self.history.files_of(commit)?,
            None => Arc::new(EmptyTree),
        };
        let files = SourceFiles {
            revision,
            root: root.into(),
            ..SourceFiles::default()
        };
        let differences = differences::between(&files, self.head, &|| self.changed(commit, root), &self.world);
        let mut read: BTreeSet<_> = differences.read.iter().map(|name| paths::join(root, name)).collect();
        read.extend(Vec::from_iter(read.iter().map(|path| paths::folder(path).to_owned())));
        let is_unreadable = |files, name| paths::find(files, name) == Lookup::Unreadable;
        let is_incomplete = differences
            .not_comparable
            .iter()
            .any(|name| is_unreadable(&files, name) && !is_unreadable(&self.head.files, name));
        Some(Past {
            is_incomplete,
            sources: differences.earlier,
            files,
            commit: commit.map(String::from),
            read,
        })
    }

    /// Returns the files that differ between a commit and the working tree, relative to the root module in that commit.
    pub fn changed_since(&self, past: &Past) -> Vec<String> {
        self.changed(past.commit.as_deref(), &past.files.root)
    }

    fn changed(&self, commit: Option<&str>, root: &str) -> Vec<String> {
        let paths = commit.into_iter().flat_map(|commit| self.history.changed_since(commit));
        paths.map(|path| paths::relative(&path, root)).collect()
    }
}

impl Past {
    /// A file that a commit deletes is not read afterwards, so any change to the sources in a folder that is read counts.
    /// So does one to a file with the name of one that is read, which may be the target of a link.
    fn is_touched_by(&self, commit: &PastCommit) -> bool {
        commit.changed.iter().any(|path| {
            let is_source = paths::is_configuration(path) || path.contains(".tfvars");
            let mut above = std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('/')?.0));
            self.read.contains(path)
                || ((is_source || paths::is_data(path)) && self.read.contains(paths::folder(path)))
                || (is_source && self.is_linked_to(path))
                || (!path.contains('.') && above.any(|folder| self.read.contains(folder)))
        })
    }

    fn is_linked_to(&self, path: &str) -> bool {
        let mut namesakes = self
            .read
            .iter()
            .filter(|own| paths::file_name(own) == paths::file_name(path));
        let content = |path| self.files.revision.file(path).bytes();
        namesakes.any(|own| content(own).is_some() && content(own) == content(path))
    }

    /// Returns where the root module lay before a commit, which may have moved its folder.
    fn root_before<'c>(&'c self, commit: &'c PastCommit) -> &'c str {
        let root = self.files.root.as_str();
        let is_own =
            |path: &str| paths::folder(path) == root && (paths::is_configuration(path) || path.ends_with(".hcl"));
        let moved_in = commit
            .moved
            .iter()
            .find(|(old, new)| is_own(new) && paths::folder(old) != root);
        let mut own = paths::entries(&self.files, "")
            .into_iter()
            .map(|entry| paths::join(root, &entry.name));
        match moved_in {
            Some((old, _)) if own.all(|path| !paths::is_configuration(&path) || commit.changed.contains(&path)) => {
                paths::folder(old)
            }
            _ => root,
        }
    }
}

impl Step {
    pub fn commit(&self) -> &PastCommit {
        &self.page[self.position]
    }
}

impl Walk {
    /// Starts at `tip`, and leaves out the commits that `excluded` has.
    pub fn new(pasts: &mut PastSources<'_, '_>, tip: &str, excluded: Option<&str>, root: &str) -> Self {
        let page = pasts.history.commits(tip, excluded);
        Self {
            excluded: excluded.map(String::from),
            current: page.first().and_then(|_| pasts.at(Some(tip), root)),
            reached: page
                .first()
                .map_or(Searched::Unreadable, |commit| Searched::BackTo(commit.date.clone())),
            has_met_incomplete: false,
            page,
            position: 0,
            listed: 0,
            evaluated: 0,
        }
    }

    pub fn searched(&self) -> Searched {
        if self.has_met_incomplete {
            Searched::Unreadable
        } else {
            self.reached.clone()
        }
    }

    pub fn next(&mut self, pasts: &mut PastSources<'_, '_>) -> Option<Step> {
        let newer = self.current.take()?;
        while self.listed < MAX_LISTED && self.evaluated < MAX_EVALUATED {
            if self.position == self.page.len() {
                let parent = self.page.last()?.parents.first()?;
                (self.page, self.position) = (pasts.history.commits(parent, self.excluded.as_deref()), 0);
            }
            let (page, position) = (self.page.clone(), self.position);
            let commit = page.get(position)?;
            (self.position, self.listed) = (position + 1, self.listed + 1);
            let parent = commit.parents.first().map(String::as_str);
            // The oldest commit of a shallow clone seems to add every file.
            if parent.is_none() && pasts.history.is_shallow() {
                self.reached = Searched::ShallowClone(commit.date.clone());
                return None;
            }
            self.reached = Searched::BackTo(commit.date.clone());
            let step = if newer.is_touched_by(commit) {
                self.evaluated += 1;
                let after = pasts.at(Some(&commit.hash), &newer.files.root)?;
                Some((pasts.at(parent, after.root_before(commit))?, after))
            } else {
                None
            };
            if parent.is_none() {
                self.reached = Searched::Everything;
            }
            if let Some((before, after)) = step {
                self.has_met_incomplete |= before.is_incomplete || after.is_incomplete;
                self.current = Some(before.clone());
                return Some(Step {
                    page,
                    position,
                    before,
                    after,
                });
            }
        }
        None
    }
}
