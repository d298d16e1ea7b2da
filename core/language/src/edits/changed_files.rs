//! Goes through the files that differ, and finds the edits in those that a root module may read.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfcause_model::base::Base;
use tfcause_model::config::{ParseCache, Replacements, SourceFile, Sources, Span};
use tfcause_model::order::Order;
use tfcause_model::sides::Sides;

use super::differences::module_folders;
use super::lock_file::{self, LOCK_FILE};
use super::tree::{InsertionPoint, TreeDiffer};
use super::{EditKind, Lines, SourceEdit, SourceEdits, Undo, bumps, items, lines};
use crate::load::{paths, revise_all};
use crate::syntax::{self, Body};

/// One file that differs from the base. A side is `None` if the file does not exist in that version.
struct ChangedFile<'b> {
    name: &'b str,
    earlier: &'b Option<Arc<[u8]>>,
    sides: Sides<Option<Arc<SourceFile>>>,
    /// Whether the text of each side is exactly its bytes.
    is_plain_text: bool,
    cache: &'b ParseCache,
}

pub(super) fn find(base: &Base, sources: &Sources) -> SourceEdits {
    let folders_after = module_folders(&sources.root);
    let before = revise_all(sources, base.files.clone());
    let folders_before = module_folders(&before.root);
    let mut edits = Vec::new();
    let mut by_module = BTreeMap::<&str, Vec<_>>::new();
    let mut lost_modules = Replacements::new();
    for (name, earlier) in &base.files {
        let folder = paths::folder(name);
        let file = ChangedFile::new(name, earlier, sources);
        if !paths::is_configuration(name) {
            edits.extend(file.edits());
        } else if folders_after.contains(folder) && folders_before.contains(folder) {
            by_module.entry(folder).or_default().push(file);
        } else if folders_before.contains(folder) {
            lost_modules.insert(name.clone(), earlier.clone());
        }
    }
    edits.extend(by_module.values().flat_map(|files| in_module(files)));
    for each in &base.unreachable {
        let edit = SourceEdit::in_file(EditKind::Unreachable, &each.file, Lines::only(each.line), &[]);
        let sides = each.sides.as_ref().map(|side| Span::detached(&each.file, side));
        edits.push(edit.showing(Some(&sides.before), Some(&sides.after)));
    }
    edits.order_by_key(|edit| (edit.file.clone(), edit.lines));
    for edit in &mut edits {
        edit.is_only_hashed = base.only_hashed.contains(&edit.file);
    }
    let (installed, own): (Vec<_>, Vec<_>) = edits.into_iter().partition(|edit| paths::is_installed(&edit.file));
    let mut edits = SourceEdits {
        all: own.into(),
        lost_modules,
    };
    bumps::nest(&mut edits, installed, base, Sides::new(&before, sources));
    edits
}

impl<'b> ChangedFile<'b> {
    fn new(name: &'b str, earlier: &'b Option<Arc<[u8]>>, sources: &'b Sources) -> Self {
        let bytes = Sides::new(earlier.clone(), paths::read(&sources.files, name));
        let is_plain_text = bytes
            .as_ref()
            .into_iter()
            .flatten()
            .all(|bytes| paths::text_of(bytes).as_bytes() == &**bytes);
        let sides = bytes.map(|bytes| Some(SourceFile::new(name.into(), paths::text_of(&bytes?))));
        Self {
            name,
            earlier,
            sides,
            is_plain_text,
            cache: &sources.files.parsed,
        }
    }

    /// Parses both sides, treating a missing one as empty. Returns `None` unless both are valid native syntax.
    fn bodies(&self) -> Option<Sides<Arc<Body>>> {
        let is_native = [".tf", ".tofu", ".tfvars", ".hcl"]
            .iter()
            .any(|ending| self.name.ends_with(ending));
        if !is_native || self.name == LOCK_FILE {
            return None;
        }
        let parse = |side: &Option<Arc<SourceFile>>| {
            side.as_ref()
                .map_or(Some(Arc::default()), |file| syntax::cached_body(file, self.cache).ok())
        };
        Some(Sides::new(parse(&self.sides.before)?, parse(&self.sides.after)?))
    }

    fn new_length(&self) -> usize {
        self.sides.after.as_ref().map_or(0, |file| file.text.len())
    }

    /// Returns the edits in this file, without regard to the other files of its module.
    fn edits(&self) -> Vec<SourceEdit> {
        match (&self.sides.before, &self.sides.after, self.bodies()) {
            (Some(old), Some(new), _) if self.name == LOCK_FILE => lock_file::edits(Sides::new(old, new)),
            (Some(_), Some(_), Some(bodies)) => {
                let mut differ = TreeDiffer::default();
                differ.items(
                    &items::of_body(&bodies.before),
                    &items::of_body(&bodies.after),
                    InsertionPoint::File(&|_| self.new_length()),
                );
                differ.edits
            }
            (Some(old), Some(new), None) if self.can_be_undone_by_line(old, new) => {
                lines::between(&Span::whole(old), &Span::whole(new), &[])
            }
            _ => vec![self.whole_file_edit()],
        }
    }

    /// A data file is read byte for byte, so a change of its line endings or its encoding is an edit of the whole file.
    fn can_be_undone_by_line(&self, old: &SourceFile, new: &SourceFile) -> bool {
        let has_same_endings = old.text.contains("\r\n") == new.text.contains("\r\n");
        tfcause_file_kinds::is_source(self.name) || (self.is_plain_text && has_same_endings)
    }

    fn whole_file_edit(&self) -> SourceEdit {
        let kind = match (&self.sides.before, &self.sides.after) {
            (None, _) => EditKind::FileAdded,
            (_, None) => EditKind::FileRemoved,
            (Some(old), Some(new)) if old.text.lines().eq(new.text.lines()) => EditKind::LineEndings,
            _ => EditKind::FileChanged,
        };
        let mut edit = match (&self.sides.before, &self.sides.after) {
            (None, Some(only)) | (Some(only), None) if !only.text.contains('\0') => {
                SourceEdit::at(kind, &Span::whole(only), &[])
            }
            _ => SourceEdit::in_file(kind, self.name, Lines::only(1), &[]),
        };
        edit.undo.push(Undo::File(self.name.into(), self.earlier.clone()));
        edit
    }
}

/// Compares a module's files together, so that moving a block to another file is not an edit.
fn in_module(files: &[ChangedFile<'_>]) -> Vec<SourceEdit> {
    let parsed: Vec<_> = files.iter().map(ChangedFile::bodies).collect();
    let (mut old_items, mut new_items) = (Vec::new(), Vec::new());
    for bodies in parsed.iter().flatten() {
        old_items.extend(items::of_file(&bodies.before));
        new_items.extend(items::of_file(&bodies.after));
    }
    let length_of = |name: &str| {
        files
            .iter()
            .find(|file| file.name == name)
            .map_or(0, ChangedFile::new_length)
    };
    let mut differ = TreeDiffer::default();
    differ.items(&old_items, &new_items, InsertionPoint::File(&length_of));

    let mut edits = differ.edits;
    for (file, bodies) in files.iter().zip(&parsed) {
        let Some(bodies) = bodies else {
            edits.extend(file.edits());
            continue;
        };
        if file.sides.before.is_some() && file.sides.after.is_some() {
            continue;
        }
        let blocks = items::of_file(&bodies.before).len() + items::of_file(&bodies.after).len();
        let is_whole_block = |edit: &SourceEdit| {
            edit.file == file.name && edit.names.len() == 1 && matches!(edit.kind, EditKind::Added | EditKind::Removed)
        };
        let covers_every_block = blocks > 1 && edits.iter().filter(|edit| is_whole_block(edit)).count() == blocks;
        if covers_every_block {
            edits.retain(|edit| !is_whole_block(edit));
            edits.push(file.whole_file_edit());
        }
    }
    edits
}
