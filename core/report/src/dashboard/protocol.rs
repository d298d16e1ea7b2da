//! The messages between page and worker. Both are built together, so these may change freely.

use serde::{Deserialize, Serialize};

use crate::share::Target;
use crate::{
    Action, Cause, CauseId, Change, Counts, Detail, Error, Evidence, Explanation, Facet, File, Finding, Hop, ItemId,
    ItemName, Notice, Preview, Remark, Role, Severity, Shown,
};

/// What to open. The page sends the files themselves beside it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Open {
    Files(Vec<FileInfo>),
    Link(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileInfo {
    pub name: String,
    pub role: Option<Role>,
    pub in_folder: bool,
    pub key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// A [`Summary`].
    Summary,
    /// A page of `ListedCause`, of one plan or of all.
    Causes(Option<usize>, Window),
    /// An optional [`CauseView`].
    Cause(CauseId),
    /// A page of [`Row`].
    Rows(Filter, Window),
    /// The optional id of the next or previous item among the rows last asked for.
    Neighbour(Option<ItemId>, bool),
    /// The optional position of an item among those rows.
    Position(Option<ItemId>),
    /// An optional [`ItemView`], with or without the values that only look secret.
    Item(ItemId, bool),
    /// The optional id of the item that a link names.
    Find(ItemName),
    /// The optional id of the cause with a number.
    FindCause(usize),
    /// A page of one group's findings, each with the optional id of its change.
    Findings(usize, Window),
    /// A page of `Drift`, each with the name of its plan.
    Drift(Window),
    /// A page of one timeline's operations.
    Operations(usize, Window),
    /// A page of `Difference`.
    Differences(Window),
    /// A page of `Prediction`.
    Predictions(Window),
    /// A `Link`.
    Link { site: String, full: bool, target: Target },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub from: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    pub total: usize,
    pub from: usize,
    pub items: Vec<T>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: String,
    pub counts: Counts,
    pub unchanged: usize,
    pub plans: Vec<PlanSummary>,
    pub causes: usize,
    pub items: usize,
    pub groups: Vec<GroupSummary>,
    /// Findings above a note.
    pub serious: usize,
    pub drift: usize,
    pub drift_noise: usize,
    pub drift_own: usize,
    /// The name and length of each.
    pub timelines: Vec<(Shown, f64)>,
    /// Its verdict, and the names of the old and new sides.
    pub comparison: Option<(String, Shown, Shown)>,
    /// Without its predictions.
    pub preview: Option<Preview>,
    pub remarks: Vec<(Remark, Option<ItemId>)>,
    pub files: Vec<File>,
    pub problems: Vec<Error>,
    pub doubts: Vec<Shown>,
    pub hints: Vec<Shown>,
    pub omitted: Vec<Shown>,
    /// Whether it was made from files here, rather than from a link or a report.
    pub live: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanSummary {
    pub name: Shown,
    pub verdict: String,
    pub counts: Counts,
    pub notices: Vec<Notice>,
    pub quiet: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSummary {
    pub severity: Severity,
    pub title: String,
    pub count: usize,
    /// Its first findings, unless they are notes.
    pub leads: Vec<Lead>,
    pub explanations: Vec<Explanation>,
}

/// A finding on the first screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub address: Option<Shown>,
    pub item: Option<ItemId>,
    pub message: Shown,
    /// The causes behind it, each with its subject.
    pub causes: Vec<(CauseId, Shown)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub search: String,
    pub facet: Option<Facet>,
    pub plan: Option<usize>,
    pub cause: Option<CauseId>,
    /// A node in the graph of that cause.
    pub node: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Row {
    Heading {
        title: String,
        count: usize,
    },
    Item {
        id: ItemId,
        name: String,
        action: Action,
        label: String,
        data_loss: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemView {
    pub change: Change,
    /// Whether it is an object in a state rather than a change.
    pub stored: bool,
    pub detail: Option<Detail>,
    pub path: Vec<PathStep>,
    pub causes: Vec<(CauseId, Cause)>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathStep {
    pub reader: Shown,
    pub hop: Hop,
    pub from: Option<ItemId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CauseView {
    pub cause: Cause,
    pub graph: Graph,
    /// Each plan that shares the cause, and the cause's id there.
    pub plans: Vec<(Shown, CauseId)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub title: String,
    pub module: String,
    pub action: Action,
    pub count: usize,
    pub first: ItemId,
    pub column: usize,
    pub row: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub evidence: Evidence,
}
