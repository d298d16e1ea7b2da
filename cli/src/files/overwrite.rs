//! Keeps `--out` from replacing an input.

use std::path::Path;

use same_file::Handle;
use tfcause_core::{Error, ErrorKind, Review};

use super::{Files, name};

/// Nothing for a pipe, which opening could block on.
fn handle(path: &Path) -> Option<Handle> {
    if path == "-" {
        Handle::stdin().ok()
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

impl Files {
    /// A file that was passed over, such as an earlier review in the folder, may be replaced.
    pub fn protect(&self, out: Option<&Path>, review: &Review<'_>) -> Result<(), Error> {
        let Some((out, target)) = out.filter(|out| *out != "-").and_then(|out| Some((out, handle(out)?))) else {
            return Ok(());
        };
        let mut used = self.read.iter().filter(|(_, name)| !review.passed_over(name));
        if !used.any(|(path, _)| handle(path).as_ref() == Some(&target)) {
            return Ok(());
        }
        let cause = "--out would overwrite this file, which is one of the inputs";
        Err(Error::new(
            ErrorKind::Usage,
            &name(out),
            cause,
            "Give --out another name.",
        ))
    }
}
