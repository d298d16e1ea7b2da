//! Finds files in a revision. Every path here is relative to the root module, with `/` between its parts.

use std::sync::Arc;

pub use tfcause_file_kinds::{MANIFEST, file_name, is_configuration, is_data, is_installed};
use tfcause_model::config::SourceFiles;
use tfcause_model::order::distinct;
use tfcause_model::revision::{FolderEntry, Lookup};

use crate::functions::glob;

/// The most files and folders that one walk looks at. It also ends a walk through links that form a circle.
const MAX_LISTED: usize = 50_000;

/// Where the module of a unit's saved plan is laid, if the checkout has neither its source nor a cache.
pub const SAVED_COPY: &str = ".terragrunt-cache/saved/plan";

/// Returns the top of the downloaded package that a path lies in, or nothing if it lies in none.
pub fn package_folder(path: &str) -> &str {
    const INSTALLED: &str = ".terraform/modules/";
    // `init` gives each package one folder, and Terragrunt's cache has two levels of hashed names.
    let (start, levels) = match path.rfind(INSTALLED) {
        Some(at) => (at + INSTALLED.len(), 1),
        None if path.starts_with(tfcause_file_kinds::CACHE) => (0, 3),
        None => return "",
    };
    let end = path[start..].match_indices('/').nth(levels - 1);
    end.map_or(path, |(at, _)| &path[..start + at])
}

/// Names a file of a downloaded module from the top of its package.
pub fn in_package(path: &str) -> &str {
    path[package_folder(path).len()..].trim_start_matches('/')
}

/// Returns a file of a module that Terragrunt downloaded, named from the top of its package.
pub fn in_cached_package(path: &str) -> Option<&str> {
    path.starts_with(tfcause_file_kinds::CACHE).then(|| in_package(path))
}

/// Returns a path as people read it. `folder` is where the root module lies below the top of the repository.
pub fn from_the_top(folder: &str, path: &str) -> String {
    match in_cached_package(path) {
        Some(file) => format!("(downloaded module)/{file}"),
        None => join(folder, path),
    }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Returns `folder/relative` with its `.` and `..` parts resolved.
pub fn join(folder: &str, relative: &str) -> String {
    let mut path = String::with_capacity(folder.len() + relative.len() + 1);
    for part in parts(folder).chain(parts(relative)) {
        match part {
            "." => {}
            ".." if !path.is_empty() && file_name(&path) != ".." => path.truncate(self::folder(&path).len()),
            part => push_part(&mut path, part),
        }
    }
    path
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/']).filter(|part| !part.is_empty())
}

fn push_part(path: &mut String, part: &str) {
    if !path.is_empty() {
        path.push('/');
    }
    path.push_str(part);
}

/// Returns the path in the revision for one that a root module writes. One that Terragrunt made absolute starts at the top
/// of the revision, and any other absolute path stays as it is.
pub fn in_revision(files: &SourceFiles, path: &str) -> String {
    match path.strip_prefix(crate::eval::TOP) {
        Some(below) => join("", below),
        None if path.starts_with('/') => format!("/{}", join("", path)),
        None => join(&files.root, path),
    }
}

/// Returns `path` relative to `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    let shared = parts(path).zip(parts(folder)).take_while(|(a, b)| a == b).count();
    let mut way = String::with_capacity(path.len() + folder.len());
    for part in parts(folder).skip(shared).map(|_| "..").chain(parts(path).skip(shared)) {
        push_part(&mut way, part);
    }
    way
}

/// Whether `path` is the folder or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path == folder || FolderEntry::leading_to(path, folder).is_some()
}

/// Whether a pattern like those of `fileset` matches the path, or a folder that it lies in.
pub fn is_matched_by(path: &str, pattern: &str) -> bool {
    let patterns = glob::alternatives(pattern).unwrap_or_default();
    let mut with_folders = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
    with_folders.any(|path| patterns.iter().any(|pattern| glob::matches(pattern, path)))
}

pub fn find(files: &SourceFiles, path: &str) -> Lookup {
    let path = join(&files.root, path);
    match files.replaced.get(&path) {
        Some(Some(bytes)) => Lookup::Found(bytes.clone()),
        Some(None) => Lookup::Missing,
        None => files.revision.file(&path),
    }
}

pub fn is_left_out_of_checkout(files: &SourceFiles, path: &str) -> bool {
    files.revision.is_left_out_of_checkout(&join(&files.root, path))
}

pub fn read(files: &SourceFiles, path: &str) -> Option<Arc<[u8]>> {
    find(files, path).bytes()
}

/// Decodes a source file. Invalid UTF-8 is replaced rather than refused, since a comment may hold such bytes.
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}

/// Lists what lies directly in a folder, in order.
pub fn entries(files: &SourceFiles, folder: &str) -> Vec<FolderEntry> {
    let folder = join(&files.root, folder);
    let mut entries = files.revision.folder(&folder);
    if !files.replaced.is_empty() {
        entries.retain(|entry| entry.is_folder || !files.replaced.contains_key(&join(&folder, &entry.name)));
        let added = files.replaced.iter().filter(|(_, content)| content.is_some());
        entries.extend(added.filter_map(|(path, _)| FolderEntry::leading_to(path, &folder)));
    }
    distinct(entries)
}

/// Lists the working copies in a unit's cache, which has two levels of hashed names.
pub fn cache_copies(files: &SourceFiles) -> Vec<String> {
    let folders_in = |folder: String| {
        let folders = entries(files, &folder).into_iter().filter(|entry| entry.is_folder);
        folders.map(move |entry| join(&folder, &entry.name))
    };
    folders_in(tfcause_file_kinds::CACHE.into())
        .flat_map(folders_in)
        .collect()
}

/// Lists the files below a folder, relative to it and in order. `enters` is asked about each folder on the way. Returns
/// `None` if there are too many.
pub fn below(files: &SourceFiles, folder: &str, enters: &dyn Fn(&str) -> bool) -> Option<Vec<String>> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![String::new()], 0);
    while let Some(inner) = pending.pop() {
        for entry in entries(files, &join(folder, &inner)) {
            seen += 1;
            let path = join(&inner, &entry.name);
            if !entry.is_folder {
                found.push(path);
            } else if enters(&path) {
                pending.push(path);
            }
        }
        if seen > MAX_LISTED {
            return None;
        }
    }
    Some(distinct(found))
}
