//! Evaluates the Terragrunt files of a unit, which is a folder with a `terragrunt.hcl`.
//!
//! - This file opens each file as a `Frame`, and resolves the references in it.
//! - `config` evaluates a file to an object, and merges in the files that it includes.
//! - `functions` holds Terragrunt's own functions. None runs a program or reads the environment.
//! - `dependencies` gives the outputs of other units, and lists what reads them.
//! - `stack` finds the file and the `values` that a stack generates a unit from.
//! - `inputs` gives root variables their values, and `setup` tells the loader where the root module is.
//! - `working_folder` finds the files that the module reads.
//!
//! Paths are relative to the unit, as those of any root module are relative to it.

mod config;
mod dependencies;
mod functions;
mod inputs;
mod setup;
mod stack;
mod working_folder;

use std::cell::OnceCell;
use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use tfcause_model::config::{Expr, SourceFile};
use tfcause_model::revision::Lookup;

use self::config::Include;
pub use self::dependencies::{DependencyRead, Mocks};
pub(crate) use self::functions::TOP;
pub use self::inputs::UnitInputs;
pub(crate) use self::setup::UnitSetup;
use super::instances::Env;
use super::reference::within_limits;
use super::{EvalError, EvalResult, Evaluator, WEIGHT_PER_STEP};
use crate::load::paths;
use crate::syntax::{self, Body};
use crate::trace::{EvalGap, Trace, Waypoint};
use crate::value::{MapEntry, TracedValue};

/// The most files that one unit may open. Files that read each other would otherwise never end.
const MAX_FRAMES: usize = 300;

index_vec::define_index_type! {
    pub(super) struct FrameId = usize;
}

#[derive(Default)]
pub(super) struct Terragrunt {
    frames: IndexVec<FrameId, Frame>,
    /// The unit's merged configuration, once it is evaluated. It is null if the revision has no such unit.
    config: Option<TracedValue>,
    inputs: Option<UnitInputs>,
    /// The unit's own file, once it is open.
    unit: Option<FrameId>,
    /// The folder that a stack copies the unit from, or else the unit's own.
    original_folder: String,
    repository_top: OnceCell<String>,
    /// What `read_terragrunt_config` gave for each file.
    read: FxHashMap<String, TracedValue>,
}

/// One use of one file. The same file gives other values for each unit that includes it.
struct Frame {
    file: String,
    body: Arc<Body>,
    /// The folder that `get_terragrunt_dir` names. For an included file, it is that of the file that includes it.
    folder: String,
    included_by: Option<FrameId>,
    includes: Vec<Include>,
    values: Option<TracedValue>,
    /// The file's own configuration, with no include merged in.
    config: Option<TracedValue>,
    /// A local is `None` while it is being evaluated.
    locals: FxHashMap<String, Option<TracedValue>>,
}

impl Evaluator<'_> {
    fn open(&mut self, file: &str, folder: &str) -> EvalResult<FrameId> {
        if self.terragrunt.frames.len() == MAX_FRAMES {
            return Err(EvalError::OutOfBudget);
        }
        let Lookup::Found(bytes) = self.look_up(file) else {
            return Err(EvalError::Invalid(Trace::NONE));
        };
        self.spend(bytes.len() / WEIGHT_PER_STEP)?;
        let source = SourceFile::new(file.into(), paths::text_of(&bytes));
        let body = syntax::cached_body(&source, &self.files.parsed).or(Err(EvalError::Invalid(Trace::NONE)))?;
        Ok(self.terragrunt.frames.push(Frame {
            file: file.into(),
            body,
            folder: folder.into(),
            included_by: None,
            includes: Vec::new(),
            values: None,
            config: None,
            locals: FxHashMap::default(),
        }))
    }

    fn frame(&self, id: FrameId) -> &Frame {
        &self.terragrunt.frames[id]
    }

    /// An error makes only this expression unknown.
    fn in_frame(&mut self, id: FrameId, expr: &Expr) -> TracedValue {
        let mut env = Env::of(Self::ROOT);
        env.frame = Some(id);
        let outermost_read = self.memo.outermost_read;
        let outcome = self.eval(expr, &env);
        self.memo.outermost_read = outermost_read;
        self.or_unknown(outcome)
    }

    /// Resolves the first name of a reference. Also returns how many of the following `names` it consumed.
    pub(super) fn terragrunt_root(
        &mut self,
        id: FrameId,
        root: &str,
        names: &[&str],
    ) -> EvalResult<(TracedValue, usize)> {
        let undeclared = EvalError::Invalid(Trace::NONE);
        match (root, names) {
            ("local", [name, ..]) => Ok((self.terragrunt_local(id, name)?, 1)),
            ("local", []) => Ok((self.terragrunt_locals(id)?, 0)),
            ("values", _) => Ok((self.frame(id).values.clone().ok_or(undeclared)?, 0)),
            ("include", _) => self.exposed(id, names.first().copied()),
            ("dependency", [name, ..]) => Ok((self.dependency(id, name)?, 1)),
            ("feature", [name, ..]) => {
                // The command line may set the flag.
                let defaults = self.in_labelled_blocks(id, "feature", name, "default");
                Ok((self.traces.unknown_with_gap(EvalGap::Environment, &defaults), 1))
            }
            _ => Err(undeclared),
        }
    }

    fn terragrunt_local(&mut self, id: FrameId, name: &str) -> EvalResult {
        if let Some(known) = self.frame(id).locals.get(name) {
            return known.clone().ok_or(EvalError::Invalid(Trace::NONE));
        }
        let body = self.frame(id).body.clone();
        let expr = body.blocks_of("locals").find_map(|block| block.body.attribute(name));
        let expr = expr.ok_or(EvalError::Invalid(Trace::NONE))?;
        self.terragrunt.frames[id].locals.insert(name.into(), None);
        let value = self.in_frame(id, expr);
        let value = self.traces.passed(value, Waypoint::Name);
        self.terragrunt.frames[id]
            .locals
            .insert(name.into(), Some(value.clone()));
        Ok(value)
    }

    fn terragrunt_locals(&mut self, id: FrameId) -> EvalResult {
        let body = self.frame(id).body.clone();
        let mut entries = Vec::new();
        for (name, _) in body.blocks_of("locals").flat_map(|block| &block.body.attributes) {
            entries.push(MapEntry::new(name, self.terragrunt_local(id, name)?));
        }
        within_limits(TracedValue::object(entries))
    }

    /// Evaluates an attribute of each block with this kind and label, in a file and in those that it is merged with. The
    /// one that wins comes first.
    fn in_labelled_blocks(&mut self, id: FrameId, kind: &str, label: &str, attribute: &str) -> Vec<TracedValue> {
        let child = self.frame(id).included_by.unwrap_or(id);
        let included = self.frame(child).includes.iter().rev().map(|include| include.frame);
        let mut values = Vec::new();
        for frame in Vec::from_iter([child].into_iter().chain(included)) {
            let body = self.frame(frame).body.clone();
            let blocks = body.blocks_of(kind).filter(|block| block.labels == [label]);
            for expr in blocks.filter_map(|block| block.body.attribute(attribute)) {
                values.push(self.in_frame(frame, expr));
            }
        }
        values
    }
}
