//! Terragrunt's own functions, and the paths that they deal in.
//!
//! Where the checkout lay when it was planned is not known. So an absolute path starts with [`TOP`], which stands for the
//! top of the revision, and any other absolute path leads to no file.

use tfcause_file_kinds::UNIT_FILE;
use tfcause_model::revision::Lookup;

use super::FrameId;
use crate::eval::instances::Env;
use crate::eval::{EvalError, EvalResult, Evaluator};
use crate::load::paths;
use crate::trace::{EvalGap, Trace};
use crate::value::TracedValue;

pub(crate) const TOP: &str = "/repository";

impl Evaluator<'_> {
    /// Returns `None` for a function that means the same as in Terraform. One that looks at the environment, runs a
    /// program or asks a cloud is among those, and is unknown there like any function that is not implemented.
    pub(in crate::eval) fn terragrunt_function(
        &mut self,
        id: FrameId,
        name: &str,
        arguments: &[TracedValue],
        env: &Env,
    ) -> Option<EvalResult> {
        let (folder, first) = (
            self.frame(id).folder.clone(),
            arguments.first().and_then(TracedValue::as_str),
        );
        if name == "sops_decrypt_file" {
            return Some(Ok(self.decrypted(arguments, &folder)));
        }
        if arguments.first().is_some_and(|it| it.is_unknown()) {
            return None;
        }
        let text = match name {
            "read_terragrunt_config" => return Some(self.read_config(arguments, &folder)),
            "read_tfvars_file" => {
                let read = self.read_config(arguments, &folder);
                return Some(read.and_then(|variables| self.apply("jsonencode", &[variables], env)));
            }
            "find_in_parent_folders" => return Some(self.find_in_parents(arguments, &folder)),
            "mark_as_read" => first?.to_owned(),
            "abspath" => self.absolute(&self.place(first?, paths::folder(&self.frame(id).file))?),
            "get_terragrunt_dir" => self.absolute(&folder),
            "get_original_terragrunt_dir" => self.absolute(""),
            "get_parent_terragrunt_dir" => self.absolute(&self.included_folder(id, first)),
            "path_relative_to_include" => self.way_between(&self.included_folder(id, first), &folder),
            "path_relative_from_include" => self.way_between(&folder, &self.included_folder(id, first)),
            "get_repo_root" => self.absolute(&self.repository_top()),
            "get_path_from_repo_root" => self.way_between(&self.repository_top(), &folder),
            "get_path_to_repo_root" => self.way_between(&folder, &self.repository_top()),
            _ => return None,
        };
        Some(self.computed(Ok(text.into()), arguments))
    }

    /// Terraform's file functions start from the file that the call is written in.
    pub(in crate::eval) fn path_in_frame(&self, id: FrameId, path: &TracedValue) -> TracedValue {
        let place = path
            .as_str()
            .and_then(|path| self.place(path, paths::folder(&self.frame(id).file)));
        place.map_or(path.clone(), |place| {
            path.with_data_of(self.before_generation(place).into())
        })
    }

    /// Returns where a path leads. A relative one starts from `folder`.
    pub(super) fn place(&self, path: &str, folder: &str) -> Option<String> {
        if !path.starts_with('/') {
            return Some(paths::join(folder, path));
        }
        let below = path
            .strip_prefix(TOP)
            .filter(|below| below.is_empty() || below.starts_with('/'))?;
        Some(paths::relative(&paths::join("", below), &self.files.root))
    }

    fn absolute(&self, path: &str) -> String {
        format!("/{}", paths::join(TOP, &paths::join(&self.files.root, path)))
    }

    fn way_between(&self, from: &str, to: &str) -> String {
        let way = paths::relative(&self.absolute(to), &self.absolute(from));
        if way.is_empty() { ".".into() } else { way }
    }

    /// The folders above one, nearest first, as far as the revision goes.
    fn folders_above(&self, folder: &str) -> Vec<String> {
        let whole = paths::join(&self.files.root, folder);
        let ends = whole
            .rmatch_indices('/')
            .map(|(at, _)| at)
            .chain((!whole.is_empty()).then_some(0));
        ends.map(|end| paths::relative(&whole[..end], &self.files.root))
            .collect()
    }

    /// Outside git, the top is the outermost folder that was given.
    fn repository_top(&self) -> String {
        let is_given = |folder: &String| paths::find(&self.files, &paths::join(folder, UNIT_FILE)).is_known();
        let find = || self.folders_above("").into_iter().take_while(is_given).last();
        self.terragrunt
            .repository_top
            .get_or_init(|| find().unwrap_or_default())
            .clone()
    }

    /// The folder of the included file: the one that the call is written in, or else the one with this label.
    fn included_folder(&self, id: FrameId, label: Option<&str>) -> String {
        let frame = self.frame(id);
        let mut includes = frame.includes.iter();
        match includes.find(|include| label.is_none_or(|label| include.label == label)) {
            Some(include) => paths::folder(&self.frame(include.frame).file).into(),
            None if frame.included_by.is_some() => paths::folder(&frame.file).into(),
            None => frame.folder.clone(),
        }
    }

    fn find_in_parents(&mut self, arguments: &[TracedValue], folder: &str) -> EvalResult {
        let name = arguments.first().and_then(TracedValue::as_str).unwrap_or(UNIT_FILE);
        let top = self.repository_top();
        for above in self.folders_above(folder) {
            let path = paths::join(&above, name);
            match self.look_up(&path) {
                Lookup::Missing | Lookup::Unknown if !paths::entries(&self.files, &path).is_empty() => {}
                Lookup::Missing if above == top => break,
                Lookup::Missing => continue,
                Lookup::Unknown => return Ok(self.traces.unknown_with_gap(EvalGap::File, arguments)),
                Lookup::Found(_) | Lookup::Unreadable => {}
            }
            return self.computed(Ok(self.absolute(&path).into()), arguments);
        }
        arguments.get(1).cloned().ok_or(EvalError::Invalid(Trace::NONE))
    }

    fn read_config(&mut self, arguments: &[TracedValue], folder: &str) -> EvalResult {
        let place = arguments.first().and_then(|path| self.place(path.as_str()?, folder));
        let Some(file) = place.map(|file| self.before_generation(file)) else {
            return Ok(self.traces.unknown_with_gap(EvalGap::File, arguments));
        };
        let config = match (self.look_up(&file), self.terragrunt.read.get(&file)) {
            (Lookup::Missing, _) => return arguments.get(1).cloned().ok_or(EvalError::Invalid(Trace::NONE)),
            (_, Some(known)) => known.clone(),
            _ => {
                // A `try` around the call must not take a file that we cannot read for one that is not there.
                let outcome = self
                    .open(&file, paths::folder(&file))
                    .and_then(|id| self.merged_config(id));
                let config = self.or_unknown(outcome);
                self.terragrunt.read.insert(file, config.clone());
                config
            }
        };
        Ok(self.traces.chosen(config, arguments[0].trace))
    }

    /// The text is unknown and secret, and follows from the encrypted file.
    fn decrypted(&mut self, arguments: &[TracedValue], folder: &str) -> TracedValue {
        let file = arguments.first().and_then(|path| self.place(path.as_str()?, folder));
        let encrypted = file.map(|file| TracedValue::unknown(self.whole_file(&self.before_generation(file))));
        let from = [arguments, encrypted.as_slice()].concat();
        self.traces
            .unknown_with_gap(EvalGap::Environment, &from)
            .marked_if(true)
    }
}
