//! Reads input files into the model. `detect` decides each file's format, each format has its own module, and `pairing`
//! attaches related files to each plan.

mod base;
mod detect;
mod duplicates;
mod expected;
mod fault;
mod file;
mod intake;
mod json;
mod log;
mod names;
mod pairing;
mod plan_text;
mod policy;
mod saved_plan;
mod sources;
mod stream;

use tfcause_model::inputs::Inputs;
use tfcause_model::parallel;

use self::detect::Detected;
use self::expected::ExpectedPlans;
pub use self::fault::{Fault, Position, Problem};
pub use self::file::{Commit, FileId, InputFile, Location, Role};
use self::intake::Intake;
pub use self::log::cty::split as split_message;
pub use self::names::lies_under;
pub use self::policy::{PolicyFault, PolicyFaultKind, read_policy};
pub use self::sources::{Checkout, RootFault};
pub use self::stream::{NoRoom, StreamReader};

/// The result of reading a set of files.
#[derive(Default)]
pub struct ReadResult<'a> {
    pub inputs: Inputs<'a>,
    /// Each file that was read, other than source files.
    pub files: Vec<ReadFile>,
    pub sources: Option<SourceFolder>,
    pub base: Option<SourceFolder>,
    pub problems: Vec<Problem>,
    /// Files that were found in folders but are not used, such as those unrelated to Terraform.
    pub ignored: Vec<FileId>,
    /// Whether the base is a diff that adds, edits or removes a policy file.
    pub diff_edits_a_policy: bool,
}

pub struct ReadFile {
    pub file: FileId,
    pub role: Role,
    /// The roles that the file could be given, if its content leaves a choice.
    pub choices: &'static [Role],
    pub caveat: Option<Caveat>,
}

#[derive(Clone, Copy)]
pub enum Caveat {
    TextSkipped,
    BlankLog,
    LogOverflowed,
    /// The file is encrypted, and was skipped because it belongs to a readable plan.
    Encrypted,
    /// The file is the text of a plan that was also given as JSON or as a saved plan.
    Duplicate,
}

/// A summary of the source files: the deepest folder that contains them all, and their number.
pub struct SourceFolder {
    pub path: String,
    pub files: usize,
}

/// Reads every file, and pairs each plan with its related files.
pub fn read<'a>(files: impl IntoIterator<Item = (FileId, &'a InputFile)>) -> ReadResult<'a> {
    let detected = parallel::map_owned(Vec::from_iter(files), |(id, file)| (id, file, detect::content(file)));
    let files_where = |test: fn(&Detected<'a>) -> bool| {
        let fitting = detected
            .iter()
            .filter(move |(.., content)| content.as_ref().is_ok_and(test));
        fitting.map(|(_, file, _)| *file)
    };
    let expected = ExpectedPlans::beside(
        files_where(Detected::holds_a_plan),
        files_where(Detected::is_saved_or_printed),
    );
    let is_comparison = detected.iter().any(|(_, file, _)| file.role == Some(Role::Baseline));

    let mut intake = Intake::new(expected, is_comparison);
    for (id, file, content) in detected {
        intake.add(id, file, content);
    }
    intake.finish()
}
