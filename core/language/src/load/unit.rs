//! Puts together the root module of a Terragrunt unit from the originals of what Terragrunt copies into its cache.

use std::collections::BTreeMap;

use base64::prelude::*;
use sha1::{Digest, Sha1};
use tfcause_file_kinds::{CACHE, CACHED_VERSION, UNIT_FILE};
use tfcause_model::config::{ParsedModule, SourceFiles, Sources, Tool};
use tfcause_model::order::Order;

use super::{folder, paths};
use crate::eval::UnitSetup;

/// Returns `None` unless the root folder is a unit. The copy of a unit in its cache is none.
pub(super) fn setup(files: &SourceFiles) -> Option<UnitSetup> {
    let is_unit = !files.root.contains(CACHE) && paths::read(files, UNIT_FILE).is_some();
    is_unit.then(|| UnitSetup::of(files))
}

/// A file of the unit takes the place of the module's file with that name, and a generated one that of either.
pub(super) fn root_module(files: &SourceFiles, setup: &UnitSetup, tool: Tool) -> ParsedModule {
    let Some(module_folder) = &setup.module_folder else {
        return Ok(None);
    };
    let mut by_name = BTreeMap::new();
    for folder in [module_folder, &setup.own_folder] {
        for name in folder::module_files(files, folder, tool) {
            let path = paths::join(folder, &name);
            by_name.insert(name, (folder::source_file(files, &path), path));
        }
        if by_name.is_empty() && *module_folder != setup.own_folder {
            return Ok(None);
        }
    }
    for file in &setup.generated {
        by_name.insert(file.name.clone(), (Ok(file.clone()), file.name.clone()));
    }
    let mut all: Vec<_> = by_name.into_values().collect();
    all.order_by_key(|(_, path)| folder::is_override(path));
    folder::of_files(module_folder, all, &files.parsed)
}

/// Whether a unit's copy in the cache was downloaded for another `ref` or `version` than its `source` has now. Terragrunt
/// records the SHA-1 of the source's query there, in Base64.
pub fn has_outdated_cache(sources: &Sources) -> bool {
    let (Some(unit), Some(copy)) = (&sources.unit, &sources.files.cache_copy) else {
        return false;
    };
    let recorded = paths::read(&sources.files, &paths::join(copy, CACHED_VERSION));
    let digest = recorded.and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text.trim_ascii()).ok());
    let (Some(digest), Some((_, query))) = (digest, unit.source.split_once('?')) else {
        return false;
    };
    // Terragrunt sorts and escapes the parameters, which leaves such a query as it is.
    let is_plain = query.chars().all(|c| c.is_ascii_alphanumeric() || "=._-".contains(c));
    is_plain && digest.len() == Sha1::output_size() && digest[..] != Sha1::digest(query)[..]
}
