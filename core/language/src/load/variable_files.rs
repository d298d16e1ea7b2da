//! The `.tfvars` files of a root module.

use std::collections::BTreeMap;

use tfcause_model::config::{BadFile, SourceFiles, VariableFile};
use tfcause_model::order::distinct;
use tfcause_model::revision::Lookup;

use super::{folder, paths};
use crate::syntax;

/// The most files to read that only `-var-file` would load. A root module above hundreds of others has all their files
/// below it too.
const MAX_OPTIONAL: usize = 200;

/// Where a file stands in the order of precedence, lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Default,
    DefaultJson,
    Auto,
}

/// `folders` are those that Terraform's working folder is made from, and `named` the files that a unit passes with
/// `-var-file`.
pub(super) fn read(
    files: &SourceFiles,
    folders: &[&str],
    named: &[String],
    bad_files: &mut Vec<BadFile>,
) -> Vec<VariableFile> {
    let automatic = automatic(files, folders);
    let mut names = distinct(files.optional_variable_files.iter().chain(named));
    names.retain(|name| !automatic.contains(name));
    names.extend(&automatic);
    // A file that the pull request adds is among the optional ones in the base too.
    names.retain(|name| !matches!(paths::find(files, name), Lookup::Missing));

    let mut found = Vec::new();
    for name in names {
        let is_automatic = automatic.contains(name);
        if !is_automatic && found.len() >= MAX_OPTIONAL {
            continue;
        }
        match folder::source_file(files, name).and_then(|file| syntax::cached_body(&file, &files.parsed)) {
            Ok(body) => found.push(VariableFile {
                name: name.into(),
                is_automatic,
                values: body.attributes.iter().cloned().collect(),
            }),
            Err(fault) if is_automatic => {
                let name = name.into();
                bad_files.push(BadFile { name, fault });
            }
            Err(_) => {}
        }
    }
    found
}

/// Returns the names that a file would set as a variable file, or `None` if it does not parse as one.
pub fn variables_set_by(files: &SourceFiles, name: &str) -> Option<Vec<String>> {
    let body = syntax::cached_body(&folder::source_file(files, name).ok()?, &files.parsed).ok()?;
    body.blocks
        .is_empty()
        .then(|| body.attributes.iter().map(|(name, _)| name.clone()).collect())
}

/// The files that Terraform loads without being told to, from the lowest precedence to the highest. A file in a later
/// folder takes the place of one with its name in an earlier folder.
pub(crate) fn automatic(files: &SourceFiles, folders: &[&str]) -> Vec<String> {
    let mut found = BTreeMap::new();
    for folder in folders {
        for entry in paths::entries(files, folder) {
            let path = paths::join(folder, &entry.name);
            found.extend(precedence(&entry.name).map(|precedence| ((precedence, entry.name), path)));
        }
    }
    found.into_values().collect()
}

/// Returns `None` for a file that only `-var-file` loads.
fn precedence(name: &str) -> Option<Precedence> {
    let is_auto = name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json");
    match name {
        "terraform.tfvars" => Some(Precedence::Default),
        "terraform.tfvars.json" => Some(Precedence::DefaultJson),
        _ => is_auto.then_some(Precedence::Auto),
    }
}
