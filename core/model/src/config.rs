//! The configuration, in one shape whether it came from plan JSON or from source files.

mod body;
mod expr;
mod files;
mod parse_cache;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::body::{Body, SyntaxBlock};
pub use self::expr::{Accessor, Dynamic, Expr, ExprKind, For, NestedBlock, Operator};
pub use self::files::{Replacements, SourceFile, SourceFiles, Span};
pub use self::parse_cache::{ModulePlace, ParseCache, ParsedModule};
pub use self::run::{Run, UsedFile};
use crate::address::Address;
use crate::path::Path;

/// A root module loaded from source files, with every file that evaluating it may read.
#[derive(Clone, Default)]
pub struct Sources {
    pub root: Arc<Module>,
    pub files: SourceFiles,
    pub tool: Tool,
    /// Automatically loaded files come last, from the lowest precedence to the highest.
    pub variable_files: Arc<[VariableFile]>,
    pub run: Arc<Run>,
    /// `None` unless Terragrunt makes the root module.
    pub unit: Option<Arc<Unit>>,
    /// The files that could not be read. A bad file makes only its own module, or its own variables, unavailable.
    pub bad_files: Vec<BadFile>,
}

/// A folder with a `terragrunt.hcl`. Paths are relative to it, and the root module's own folder is its `source`.
#[derive(PartialEq)]
pub struct Unit {
    /// The value of `terraform.source`. It is empty if there is none, or if it is not known.
    pub source: String,
    /// A text that differs whenever the backend, the source, a hook or an extra argument does, or a generated file that
    /// is not evaluated.
    pub settings: String,
    /// The files that `extra_arguments` pass with `-var-file`.
    pub variable_files: Vec<String>,
    /// The text of the generated files that configure providers.
    pub providers: String,
}

/// The tool that reads the configuration. Terraform and OpenTofu read different files from the same folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tool {
    #[default]
    Terraform,
    OpenTofu,
}

#[derive(Clone)]
pub struct VariableFile {
    pub name: String,
    /// Whether Terraform loads the file without a `-var-file` option.
    pub is_automatic: bool,
    pub values: BTreeMap<String, Expr>,
}

#[derive(Clone, Default)]
pub struct Module {
    pub basis: Basis,
    /// The module's folder relative to the root module. Empty for the root module itself, except in a [`Unit`].
    pub folder: String,
    /// The files that declare the module, in the order they were read.
    pub files: Vec<Arc<SourceFile>>,
    /// Keyed by module-relative address.
    pub resources: BTreeMap<String, ConfigBlock>,
    pub calls: BTreeMap<String, ModuleCall>,
    pub outputs: BTreeMap<String, Declaration>,
    pub variables: BTreeMap<String, Declaration>,
    /// Plan JSON provides neither this field nor the fields below it.
    pub locals: BTreeMap<String, Expr>,
    /// Keyed by name, or by name and alias as in `aws.west`.
    pub providers: BTreeMap<String, ConfigBlock>,
    pub moves: Vec<MovedBlock>,
    pub removals: Vec<RemovedBlock>,
    pub imports: Vec<ImportBlock>,
    /// The type of the backend, which is `remote` for a `cloud` block, and its settings.
    pub backend: Option<(String, ConfigBlock)>,
}

/// What a module was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// The plan's `configuration`: references and constants, with no locals, functions or source positions.
    #[default]
    Plan,
    Sources,
    /// The module's files were not provided, or one of them could not be read.
    Missing,
}

/// A resource block, a provider block, or the arguments of a module call.
#[derive(Clone, Default)]
pub struct ConfigBlock {
    /// The block's first line.
    pub header: Option<Span>,
    /// Nested blocks are arguments too.
    pub arguments: BTreeMap<String, Expr>,
    /// Plan JSON omits a `for_each` that names nothing.
    pub repetition: Option<Repetition>,
    pub depends_on: Vec<Path>,
    /// The provider configurations passed to the block, keyed by the name that each has inside it. For a resource, the
    /// key is empty.
    pub providers: BTreeMap<String, String>,
    pub lifecycle: Lifecycle,
    pub provisioners: Vec<Provisioner>,
    /// The `connection` block that the provisioners share. Only source files provide it.
    pub connection: Option<Expr>,
}

#[derive(Clone)]
pub enum Repetition {
    Count(Expr),
    ForEach(Expr),
    /// OpenTofu's `lifecycle { enabled = … }`.
    Enabled(Expr),
}

/// The settings of a `lifecycle` block. Only source files provide them.
#[derive(Clone, Default)]
pub struct Lifecycle {
    pub replace_triggered_by: Vec<Expr>,
    /// `all` is the empty path.
    pub ignore_changes: Vec<Path>,
    pub prevent_destroy: bool,
    /// The `condition` of each `precondition` block.
    pub conditions: Vec<Expr>,
    /// Whether `destroy = false` is set, so that an object is forgotten instead.
    pub forgets: bool,
}

#[derive(Clone)]
pub struct Provisioner {
    pub kind: String,
    /// Whether the provisioner runs on destroy. `None` in plan JSON, which does not say.
    pub on_destroy: Option<bool>,
    /// When read from source files, these include the provisioner's own `connection` block.
    pub arguments: BTreeMap<String, Expr>,
}

#[derive(Clone, Default)]
pub struct ModuleCall {
    /// The values of `source` and `version`. Each is empty if it is not set, or cannot be evaluated.
    pub source: String,
    pub version: String,
    /// `source` and `version` as they are written, if they read a local or a variable.
    pub computed_source: Option<Expr>,
    pub computed_version: Option<Expr>,
    pub block: ConfigBlock,
    pub module: Arc<Module>,
}

/// An output and its value, or a variable and its default.
#[derive(Clone, Default)]
pub struct Declaration {
    pub value: Option<Expr>,
    pub sensitive: bool,
    /// A variable's type constraint.
    pub constraint: Option<Expr>,
    /// Whether the variable has `nullable = false`, so that null is replaced by the default.
    pub refuses_null: bool,
    /// The `condition` of each `validation` or `precondition` block.
    pub conditions: Vec<Expr>,
}

/// A `moved` block. Both ends are addresses within its module, of a resource or a module call.
#[derive(Clone)]
pub struct MovedBlock {
    pub from: String,
    pub to: String,
}

/// A `removed` block.
#[derive(Clone)]
pub struct RemovedBlock {
    /// An address with no keys.
    pub from: String,
    pub destroys: bool,
    pub provisioners: Vec<Provisioner>,
}

/// An `import` block.
#[derive(Clone)]
pub struct ImportBlock {
    /// An address, up to the first key that is not constant.
    pub to: String,
}

/// Why source files cannot be used.
#[derive(Clone, Debug)]
pub enum SourceFault {
    /// The plan has no configuration to compare the sources with.
    NothingToMatch,
    /// `module` is the dotted key of the module, which is empty for the root.
    Mismatch { module: String, difference: SourceMismatch },
}

/// How source files differ from a plan. Blocks are named by their module-relative addresses.
#[derive(Clone, Debug, PartialEq)]
pub enum SourceMismatch {
    NotInPlan(String),
    NotInSources(String),
    Argument {
        block: String,
        name: String,
    },
    /// The sources set an argument to the old value that the plan is changing.
    OldValue {
        block: String,
        name: String,
    },
    /// The block's `count` or `for_each` gives different instances from the plan's.
    Instances(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct BadFile {
    /// Relative to the root module.
    pub name: String,
    pub fault: FileFault,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFault {
    /// The file is too large, or its content is not at hand.
    Unreadable,
    TooDeep {
        line: usize,
    },
    Syntax {
        line: usize,
    },
    /// The file declares something that its module has already declared.
    Duplicate {
        line: usize,
    },
}

impl Sources {
    /// Returns the variable file that gives a root variable its value in this run, with the value as it is written.
    pub fn setting(&self, variable: &str) -> Option<(&VariableFile, &Expr)> {
        if self.run.overrides.contains_key(variable) {
            return None;
        }
        let named = |used: &UsedFile| self.variable_files.iter().find(|file| file.name == used.name);
        let automatic = self.variable_files.iter().filter(|file| file.is_automatic);
        let mut files = automatic.chain(self.run.variable_files.iter().filter_map(named)).rev();
        files.find_map(|file| Some((file, file.values.get(variable)?)))
    }
}

impl ModuleCall {
    /// Whether the module is a folder of the repository, and not a package that `init` installs.
    pub fn is_local(&self) -> bool {
        ["./", "../", ".\\", "..\\"]
            .iter()
            .any(|start| self.source.starts_with(start))
    }
}

impl Module {
    /// Whether any source file of this module, or of one that it calls, holds a word.
    pub fn mentions(&self, word: &str) -> bool {
        let modules = self.with_called();
        let mut files = modules.iter().flat_map(|module| &module.files);
        files.any(|file| file.text.contains(word))
    }

    pub fn block(&self, address: Address<'_>) -> Option<&ConfigBlock> {
        self.called(address)?.resources.get(address.resource)
    }

    /// Returns this module and every module that it calls, directly or not, without duplicates.
    pub fn with_called(&self) -> Vec<&Module> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![self], BTreeSet::new());
        while let Some(module) = pending.pop() {
            found.push(module);
            let called = module.calls.values().map(|call| &*call.module);
            pending.extend(called.filter(|called| seen.insert(std::ptr::from_ref(*called))));
        }
        found
    }

    /// Returns the module that contains an address.
    pub fn called(&self, address: Address<'_>) -> Option<&Module> {
        let mut module = self;
        for call in address.calls() {
            module = &module.calls.get(call.name)?.module;
        }
        Some(module)
    }

    /// Whether an `import` block names an instance, in this module or in one on the way to it.
    pub fn is_imported(&self, address: &str) -> bool {
        let (mut module, mut rest, mut calls) = (self, address, Address::split(address).calls());
        loop {
            let names_it = |import: &ImportBlock| {
                let below = rest.strip_prefix(&import.to);
                below.is_some_and(|below| below.is_empty() || below.starts_with('['))
            };
            if module.imports.iter().any(names_it) {
                return true;
            }
            let Some((call, called)) = calls.next().and_then(|call| Some((call, module.calls.get(call.name)?))) else {
                return false;
            };
            module = &called.module;
            rest = &rest["module.".len() + call.name.len() + call.key.len() + 1..];
        }
    }

    /// Returns the `removed` block for a resource, or for a module call that contains it.
    pub fn removal(&self, address: Address<'_>) -> Option<&RemovedBlock> {
        let block = address.block();
        let (mut module, mut rest, mut calls) = (self, block.as_str(), address.calls());
        loop {
            let covers = |removal: &&RemovedBlock| {
                let below = rest.strip_prefix(&removal.from);
                below.is_some_and(|below| below.is_empty() || below.starts_with('.'))
            };
            if let Some(removal) = module.removals.iter().find(covers) {
                return Some(removal);
            }
            let call = calls.next()?;
            module = &module.calls.get(call.name)?.module;
            rest = &rest["module.".len() + call.name.len() + 1..];
        }
    }

    /// Returns a resource's provisioners. If its `resource` block is gone, they come from its `removed` block.
    pub fn provisioners(&self, address: Address<'_>) -> &[Provisioner] {
        match self.block(address) {
            Some(block) => &block.provisioners,
            None => self.removal(address).map_or(&[], |removal| &removal.provisioners),
        }
    }
}

impl Repetition {
    pub fn expr(&self) -> &Expr {
        match self {
            Repetition::Count(expr) | Repetition::ForEach(expr) | Repetition::Enabled(expr) => expr,
        }
    }
}
