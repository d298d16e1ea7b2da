//! Why a plan holds a change that no edit causes.

use std::sync::Arc;

use tfcause_model::base::ProviderUpgrade;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The way in which the change starts is its reason, as with a tainted object.
    #[default]
    Stated,
    Drift,
    /// The commit was merged and never applied.
    Unapplied(Arc<BlamedCommit>),
    /// The target branch has the commit and it was applied, but the sources lack it.
    Behind(Arc<BlamedCommit>),
    /// The value reads these variables, which were set with `-var` or in the environment.
    OutsideVariable(Arc<[String]>),
    Upstream(Arc<UpstreamOutput>),
    /// The commit upgraded the provider that chooses the value. Nothing shows whether it was applied.
    Provider(Arc<ProviderUpgrade>, Arc<BlamedCommit>),
    Unknown(Searched),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlamedCommit {
    pub hash: String,
    pub subject: String,
    pub date: String,
    /// The file from the top of the repository and the line that the commit edited, as they were in that commit.
    pub place: Option<(String, usize)>,
    /// Whether the value on one side of the commit is surely the one that the state has.
    pub is_certain: bool,
    /// The later commits that changed the same object and were not applied either.
    pub later: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UpstreamOutput {
    /// The other unit's folder from the top of the repository, or the address of the data source that reads the stack.
    pub stack: String,
    pub output: Option<String>,
    /// Whether a state shows that the output had another value at the last apply.
    pub is_certain: bool,
}

/// How far back the commits were searched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Searched {
    /// The base is a folder or a diff.
    NoHistory,
    Everything,
    /// The clone has no commit before this date.
    ShallowClone(String),
    /// The search ended at this date, for its cost or at a commit that could not be evaluated.
    BackTo(String),
    /// The commits could not be listed, or the earlier content of a file could not be read.
    Unreadable,
}

impl Reason {
    pub fn commit(&self) -> Option<&BlamedCommit> {
        match self {
            Reason::Unapplied(commit) | Reason::Behind(commit) | Reason::Provider(_, commit) => Some(commit),
            _ => None,
        }
    }
}
