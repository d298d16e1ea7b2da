//! Which files to hand over for a review. The CLI and the page both ask, before they read anything.

use crate::{Error, ErrorKind};

const SOURCE_ENDINGS: [&str; 7] = [
    ".tf",
    ".tofu",
    ".tf.json",
    ".tofu.json",
    ".tfvars",
    ".tfvars.json",
    ".terraform/modules/modules.json",
];
const OTHER_EXTENSIONS: [&str; 8] = ["json", "jsonl", "tfstate", "tfplan", "plan", "out", "log", "txt"];
/// Of the templates and data that a configuration may read. The language layer has the same list.
const DATA_EXTENSIONS: &str = "tftpl tpl tmpl template j2 yaml yml json toml xml csv txt ini cfg conf config properties \
    hcl sh bash ps1 sql graphql vtl rego cedar policy pub service";
/// Bytes of a data file that the core keeps.
pub const DATA_BYTES: u64 = 5_000_000;

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a folder can hold anything to review. `path` is relative to the folder that was chosen.
pub fn worth_entering(path: &str) -> bool {
    !matches!(last_part(path), ".git" | "node_modules") && !path.ends_with(".terraform/providers")
}

/// Whether a file found in a folder is worth reading. `path` is relative to the folder that was chosen.
pub fn worth_reading(path: &str) -> bool {
    if !path.split('/').all(worth_entering) {
        return false;
    }
    is_reviewed(path) || is_only_data(path)
}

/// Whether a file found in a folder matters only if a configuration reads it. If it is large or cannot be read, the
/// review needs only its name.
pub fn is_only_data(path: &str) -> bool {
    let is_data = DATA_EXTENSIONS.split(' ').any(|known| known == extension(path));
    let is_in_reach = !path.split('/').any(|part| part == ".terraform") || path.contains(".terraform/modules/");
    is_data && is_in_reach && path.contains('.') && !is_reviewed(path)
}

/// Whether Terraform reads a file for its name alone.
pub fn is_source(path: &str) -> bool {
    SOURCE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// The name under which a policy is looked for.
pub const POLICY_FILE: &str = ".tfcause.toml";

pub fn is_policy(path: &str) -> bool {
    path.ends_with(&POLICY_FILE[1..])
}

fn extension(path: &str) -> &str {
    last_part(path).rsplit('.').next().unwrap_or_default()
}

fn is_reviewed(path: &str) -> bool {
    // What lies in `.terraform` belongs to installed modules, or records the backend under the name of a state.
    let is_internal = path.split('/').any(|part| part == ".terraform");
    is_source(path)
        || (OTHER_EXTENSIONS.contains(&&*extension(path.trim_end_matches(".gz")).to_lowercase()) && !is_internal)
}

/// Bytes that [`opens_as_a_plan`] looks at.
pub const OPENING_BYTES: u64 = 36;

/// Whether a file begins as a plan's JSON does, or as a zip whose first member is `tfplan`. In a folder, such a file is
/// read whatever it is called.
pub fn opens_as_a_plan(opening: &[u8]) -> bool {
    opening.starts_with(b"{\"format_version\"") || (opening.starts_with(b"PK") && opening.ends_with(b"tfplan"))
}

/// Whether a file that is not worth reading for its name may be a plan all the same.
pub fn may_be_a_plan(path: &str) -> bool {
    path.split('/').all(|part| worth_entering(part) && part != ".terraform")
}

/// How much can be reviewed, in bytes.
#[derive(Clone, Copy)]
pub struct Limits {
    /// What is read.
    pub read: u64,
    /// What is kept in memory: the distinct values of a plan or a state in JSON, and the whole of any other file.
    pub held: u64,
    /// What to do past them.
    pub advice: &'static str,
}

impl Limits {
    /// For each file.
    pub const COMMAND: Self = Self {
        read: 20_000_000_000,
        held: 4_000_000_000,
        advice: "Plan a part of the estate with `-target`.",
    };
    /// For all files together. WebAssembly addresses 4 GB, and no one allocation may pass 2 GB.
    pub const BROWSER: Self = Self {
        read: 6_000_000_000,
        held: 1_500_000_000,
        advice: "Use the command line instead: `tfcause review plan.json --format report --out review.tfcause` writes a file that opens here.",
    };

    pub fn check_size(&self, name: &str, bytes: u64) -> Result<(), Error> {
        if bytes <= self.read {
            return Ok(());
        }
        let cause = format!("{:.1} GB is more than the limit of {} GB", gb(bytes), gb(self.read));
        Err(Error::new(ErrorKind::TooLarge, name, cause, self.advice))
    }

    pub fn no_room(&self, name: &str, bytes: u64) -> Error {
        let cause = format!("there is no room to hold {:.1} GB of it in memory", gb(bytes));
        Error::new(ErrorKind::TooLarge, name, cause, self.advice)
    }
}

fn gb(bytes: u64) -> f64 {
    bytes as f64 / 1e9
}
