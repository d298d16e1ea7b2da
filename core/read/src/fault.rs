//! Why a file cannot be used.

use crate::FileId;

pub struct Problem {
    pub file: FileId,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Empty,
    Unrecognised,
    /// Lines from the text of a plan, but none of its changes.
    PlanText,
    /// What `plan -json` prints as it goes.
    PlanStream,
    /// What `show -json` prints when it is given no plan.
    StateInPlaceOfPlan,
    EncryptedPlan,
    EncryptedState,
    /// What `plan -out` writes in place of a plan when the run is in HCP Terraform.
    RemoteRun,
    NewerFormat {
        version: String,
    },

    /// The number of bytes after which it stops.
    CutShort(u64),
    StartMissing,
    BrokenJson(Position),
    /// Valid JSON that is not in Terraform's shape, or that nests too deep.
    WrongShape(Position),
    MalformedOutput {
        name: String,
    },

    /// Its changes stand under a key that is not Terraform's.
    MisplacedChanges,

    DamagedGzip,
    DamagedArchive,
    ForeignArchive,
    ArchiveTooLarge,
    /// The version that a saved plan gives for its format.
    UnknownSavedPlan(u64),

    /// It is a saved plan or text, which a comparison cannot see whole.
    ComparedInPart,

    DamagedDiff,
    /// `file` is relative to the root module.
    DiffDoesNotApply {
        file: String,
    },
    /// It says that this was added or removed, and not what is in it.
    DiffLacksAFile {
        path: String,
    },
    SeriesOfDiffs {
        path: String,
    },
    BaseWithoutSources,
    /// It holds no root module that could be the plan's.
    BaseOfAnother,
    SecondBase,

    NotTheAppliedState,
    /// Given as the next plan, it is JSON of another kind.
    NotTheNextPlan,
    /// Given as the next plan, it is no JSON at all.
    NotTheNextPlanJson,
    /// An applied state or a next plan with no one plan to be held against.
    NoPlanOfItsOwn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}
