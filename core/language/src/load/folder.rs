//! Reads one folder as a module: which files belong to it, and in what order.

use std::sync::Arc;

use tfcause_model::config::{
    BadFile, Basis, FileFault, Module, ModulePlace, ParseCache, ParsedModule, SourceFile, SourceFiles, Tool,
};
use tfcause_model::order::Order;

use super::{declare, paths};
use crate::syntax;

/// Reads the module in a folder. Returns `Ok(None)` if the folder has no file that the tool reads.
pub(super) fn read(files: &SourceFiles, folder: &str, tool: Tool) -> ParsedModule {
    let place = ModulePlace {
        revision: Arc::as_ptr(&files.revision).addr(),
        folder_in_revision: paths::join(&files.root, folder),
        folder: folder.into(),
        tool,
    };
    let is_as_in_revision = !files
        .replaced
        .keys()
        .any(|path| paths::folder(path) == place.folder_in_revision && paths::is_configuration(path));
    let parse = || {
        let names = module_files(files, folder, tool);
        let paths = names.iter().map(|name| paths::join(folder, name));
        of_files(
            folder,
            paths.map(|path| (source_file(files, &path), path)),
            &files.parsed,
        )
    };
    if is_as_in_revision {
        files
            .parsed
            .folders
            .get_or_make(&place, || (files.revision.clone(), parse()))
            .1
    } else {
        parse()
    }
}

/// Each file comes with its name, for the case that it could not be read.
pub(super) fn of_files(
    folder: &str,
    files: impl IntoIterator<Item = (Result<Arc<SourceFile>, FileFault>, String)>,
    cache: &ParseCache,
) -> ParsedModule {
    let readable = files
        .into_iter()
        .map(|(file, name)| file.map_err(|fault| BadFile { name, fault }));
    let files = readable.collect::<Result<Vec<_>, _>>()?;
    let bytes = files.iter().map(|file| file.text.len()).sum();
    let key = (folder.to_owned(), files);
    cache
        .modules
        .get_or_make_weighing(&key, bytes, || declared_by(folder, &key.1, cache))
}

fn declared_by(folder: &str, files: &[Arc<SourceFile>], cache: &ParseCache) -> ParsedModule {
    let mut module = Module {
        basis: Basis::Sources,
        folder: folder.into(),
        files: files.into(),
        ..Module::default()
    };
    for file in files {
        let body = syntax::configuration(file, cache);
        body.and_then(|body| declare::declare(&mut module, &body, is_override(&file.name)))
            .map_err(|fault| BadFile {
                name: file.name.clone(),
                fault,
            })?;
    }
    Ok((!files.is_empty()).then(|| module.into()))
}

pub(super) fn source_file(files: &SourceFiles, path: &str) -> Result<Arc<SourceFile>, FileFault> {
    let bytes = paths::read(files, path).filter(|bytes| bytes.len() <= tfcause_file_kinds::MAX_SOURCE_BYTES);
    Ok(SourceFile::new(
        path.into(),
        paths::text_of(&bytes.ok_or(FileFault::Unreadable)?),
    ))
}

/// Returns the files that the tool reads in a folder, sorted by name with override files last.
pub fn module_files(files: &SourceFiles, folder: &str, tool: Tool) -> Vec<String> {
    let entries = paths::entries(files, folder)
        .into_iter()
        .filter(|entry| !entry.is_folder);
    let mut all: Vec<_> = entries.map(|entry| entry.name).collect();
    all.retain(|name| !name.starts_with('.') && paths::is_configuration(name));

    let mut names = all.clone();
    names.retain(|name| match (tool, tofu_equivalent(name)) {
        (Tool::Terraform, equivalent) => equivalent.is_some(),
        (Tool::OpenTofu, Some(equivalent)) => all.binary_search(&equivalent).is_err(),
        (Tool::OpenTofu, None) => true,
    });
    names.order_by_key(|name| is_override(name));
    names
}

/// The file that OpenTofu reads in place of a `.tf` file, if it is there.
fn tofu_equivalent(name: &str) -> Option<String> {
    match name.strip_suffix(".tf.json") {
        Some(stem) => Some(format!("{stem}.tofu.json")),
        None => Some(format!("{}.tofu", name.strip_suffix(".tf")?)),
    }
}

pub(super) fn is_override(path: &str) -> bool {
    let name = paths::file_name(path);
    let native = name.strip_suffix(".json").unwrap_or(name);
    let stem = native.rsplit_once('.').map_or(native, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}
