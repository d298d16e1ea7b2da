//! Finds the branch that a pull request is for in the checkout, and fetches it if need be.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use tfcause_core::{Error, ErrorKind};

use tfcause_core::internal::report::render::github::Hunk;

use super::checkout_of;
use super::git::{self, MissingFiles, Repository};

/// The depths to which a shallow clone is fetched, in turn, until it contains the merge base.
const DEPTHS: [u32; 3] = [50, 500, i32::MAX as u32];

/// The branch that a pull request is for.
#[derive(Clone, Default)]
pub struct TargetBranch {
    /// The branch's name, or an empty string if the CI did not give it.
    pub branch: String,
    /// The commit that the CI saw at its tip.
    pub tip: Option<String>,
    /// The last commit of the pull request. The checkout is often its merge with the branch.
    pub head: Option<String>,
    /// Whether the branch gives the policy even if `--base` is given, as it does for `--target-branch` and the action.
    pub always_gives_policy: bool,
    pub credentials: Option<Credentials>,
}

/// Credentials for fetching into a checkout that stored none. They are sent only to `server`.
#[derive(Clone)]
pub struct Credentials {
    pub server: String,
    pub authorization: String,
}

impl Credentials {
    /// The token is passed to git in the environment, where other users' processes cannot read it.
    /// It follows any settings that are already there.
    pub(super) fn variables(&self) -> [(String, String); 3] {
        let count = std::env::var("GIT_CONFIG_COUNT").ok();
        let at: usize = count.and_then(|count| count.parse().ok()).unwrap_or(0);
        [
            ("GIT_CONFIG_COUNT".into(), at.saturating_add(1).to_string()),
            (
                format!("GIT_CONFIG_KEY_{at}"),
                format!("http.{}/.extraheader", self.server),
            ),
            (
                format!("GIT_CONFIG_VALUE_{at}"),
                format!("Authorization: {}", self.authorization),
            ),
        ]
    }
}

impl TargetBranch {
    /// Lets git fetch the files that a partial clone lacks. A sparse checkout is such a clone.
    pub(super) fn allow_fetching(&self, repository: &mut Repository) {
        if repository.is_partial_clone() {
            let remote = remote_of(repository).unwrap_or_default();
            // A second authorization header would be refused, so the token is lent only if git has none that works.
            let is_readable = repository.succeeds(&["ls-remote", &remote, "HEAD"]);
            let credentials = if is_readable { None } else { self.credentials.clone() };
            repository.missing_files = MissingFiles::Fetch(credentials);
        }
    }

    /// Returns a function that says how a file differs between the checkout of `paths` and the pull request's head.
    pub fn hunks_to_head(target: Option<&Self>, paths: &[PathBuf]) -> impl Fn(&str) -> Vec<Hunk> + use<> {
        let repository = target.and_then(|target| {
            let mut repository = Repository::around(checkout_of(paths), target.head.as_ref()?).ok()?;
            target.allow_fetching(&mut repository);
            Some(repository)
        });
        move |path| Vec::from_iter(repository.iter().flat_map(|it| it.hunks_to_revision(path)))
    }

    /// Resolves the branch to a revision in the checkout that contains `folder`, fetching it if needed.
    pub(super) fn find(&self, folder: &Path) -> Result<Repository, Error> {
        let (root, _) = git::locate(folder).ok_or_else(|| {
            self.error(
                "this job has no git checkout",
                "Check the repository out in this job, or give --no-base.",
            )
        })?;
        let mut repository = Repository::new(root, format!("refs/heads/{}", self.branch), self.label());
        if !repository.succeeds(&["check-ref-format", &repository.revision]) {
            return Err(self.error("its name is not known", "Give --target-branch."));
        }
        // With no remote, the local branch is the only one there is.
        let Some(remote) = remote_of(&repository) else {
            return repository.commit().map(|_| repository);
        };
        repository.revision = format!("refs/remotes/{remote}/{}", self.branch);
        self.fetch_if_needed(&mut repository, &remote)?;
        self.allow_fetching(&mut repository);
        Ok(repository)
    }

    /// If the branch cannot be fetched, the tip that the CI saw becomes the revision.
    fn fetch_if_needed(&self, repository: &mut Repository, remote: &str) -> Result<(), Error> {
        // A reused runner may have a stale copy of the branch.
        let is_known_to_be_current = self.tip.is_some() && self.is_present(repository);
        if is_known_to_be_current && reaches_merge_base(repository) {
            return Ok(());
        }
        let message = match self.fetch_history(repository, remote) {
            Err(message) if !self.is_present(repository) => message,
            _ => return Ok(()),
        };
        repository.revision = self.tip.clone().unwrap_or_default();
        repository.commit().map(drop).map_err(|_| {
            let next = "Fetch it before this step, as `fetch-depth: 0` or `GIT_DEPTH: 0` does.";
            self.error(&format!("git could not fetch it: {message}"), next)
        })
    }

    pub(super) fn label(&self) -> String {
        format!("target branch {}", self.branch).trim_end().into()
    }

    /// Whether the checkout has the branch, including the tip that the CI saw.
    fn is_present(&self, repository: &Repository) -> bool {
        let contains = |tip: &String| {
            repository.succeeds(&[
                "merge-base",
                "--is-ancestor",
                "--end-of-options",
                tip,
                &repository.revision,
            ])
        };
        repository.commit().is_ok() && self.tip.as_ref().is_none_or(contains)
    }

    /// Fetches the branch, and deepens a shallow clone to the merge base. Returns git's error message only if the
    /// branch itself cannot be fetched.
    fn fetch_history(&self, repository: &Repository, remote: &str) -> Result<(), String> {
        let refspec = format!("+refs/heads/{}:{}", self.branch, repository.revision);
        let answer = |arguments| repository.line(arguments).ok().and_then(Result::ok).unwrap_or_default();
        if answer(&["rev-parse", "--is-shallow-repository"]) != "true" {
            return self.fetch(repository, &[remote, &refspec]);
        }
        self.fetch(repository, &[&format!("--depth={}", DEPTHS[0]), remote, &refspec])?;
        let head = answer(&["rev-parse", "HEAD"]);
        for depth in DEPTHS.map(|depth| format!("--depth={depth}")) {
            if reaches_merge_base(repository) || self.fetch(repository, &[&depth, remote, &refspec, &head]).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn fetch(&self, repository: &Repository, arguments: &[&str]) -> Result<(), String> {
        let attempt = |credentials: Option<&Credentials>| {
            let mut git = repository.git();
            git.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"])
                .args(arguments);
            git.envs(credentials.into_iter().flat_map(Credentials::variables))
                .stdin(Stdio::null());
            let output = git.output().map_err(|error| error.to_string())?;
            repository.forget_answers();
            if output.status.success() {
                return Ok(());
            }
            let message = String::from_utf8_lossy(&output.stderr);
            Err(message
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned())
        };
        match (attempt(None), &self.credentials) {
            (Err(_), Some(credentials)) => attempt(Some(credentials)),
            (outcome, _) => outcome,
        }
    }

    fn error(&self, cause: &str, next: &str) -> Error {
        Error::new(ErrorKind::Unreadable, &self.label(), cause, next)
    }
}

/// Returns `origin`, or else the first remote.
fn remote_of(repository: &Repository) -> Option<String> {
    let remotes = repository.line(&["remote"]).ok()?.ok()?;
    let origin = remotes.lines().find(|remote| *remote == "origin");
    origin.or(remotes.lines().next()).map(String::from)
}

fn reaches_merge_base(repository: &Repository) -> bool {
    repository.succeeds(&["merge-base", &repository.revision, "HEAD"])
}
