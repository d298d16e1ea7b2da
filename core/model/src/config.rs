//! The configuration, in one shape whether it came from plan JSON or from source files.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::address::Address;
use crate::path::Path;
use crate::value::Value;

#[derive(Clone, Default)]
pub struct Module {
    /// By module-relative address.
    pub resources: BTreeMap<String, Block>,
    pub calls: BTreeMap<String, Call>,
    pub outputs: BTreeMap<String, Declared>,
    pub variables: BTreeMap<String, Declared>,
    /// Plan JSON has none.
    pub locals: BTreeMap<String, Expr>,
}

/// A resource block, or the arguments of a module call.
#[derive(Clone, Default)]
pub struct Block {
    pub arguments: BTreeMap<String, Expr>,
    pub for_each: Option<Expr>,
    /// Whether it is known to have `count` or `for_each`. Plan JSON omits a `for_each` that names nothing.
    pub repeated: bool,
    pub depends_on: Vec<Path>,
    /// Only sources have these.
    pub replace_triggered_by: Vec<Expr>,
    pub provisioners: Vec<Provisioner>,
}

#[derive(Clone)]
pub struct Provisioner {
    pub kind: String,
    /// Only sources say when it runs.
    pub on_destroy: Option<bool>,
}

#[derive(Clone, Default)]
pub struct Call {
    pub source: String,
    pub block: Block,
    pub module: Rc<Module>,
}

/// An output and its value, or a variable and its default.
#[derive(Clone, Default)]
pub struct Declared {
    pub value: Option<Expr>,
    pub sensitive: bool,
}

/// An argument as it is written, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub file: String,
    pub line: usize,
    pub expression: String,
}

/// Why source files cannot be used.
#[derive(Clone, Debug)]
pub enum SourceFault {
    /// The plan has no configuration to hold them against.
    NothingToMatch,
    /// `module` is the dotted key of the module, which is empty for the root.
    Mismatch {
        module: String,
        difference: Mismatch,
    },
    File {
        name: String,
        fault: FileFault,
    },
}

/// Each names a block as it is addressed within its module.
#[derive(Clone, Debug)]
pub enum Mismatch {
    NotInPlan(String),
    NotInSources(String),
    Argument { block: String, name: String },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFault {
    TooLarge,
    TooDeep,
    NotJson,
    Syntax { line: usize },
}

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Value<'static>),
    /// All that plan JSON says of an expression: what it names, with no structure.
    References(Vec<Path>),
    /// An expression and the place where it is written.
    Located(Arc<Source>, Box<Expr>),
    /// A root name such as `var`, a resource type, or the variable of a `for`.
    Name(String),
    Traversal(Box<Expr>, Vec<Operator>),
    /// An object or a nested block: keys and values.
    Object(Vec<(Expr, Expr)>),
    /// A tuple, or repeated nested blocks.
    List(Vec<Expr>),
    /// A function or an operator. A template is `template`; `a ? b : c` is `?`.
    Call(String, Vec<Expr>),
    For(Box<For>),
}

#[derive(Clone, Debug)]
pub enum Operator {
    Index(Expr),
    Splat,
}

/// A `for` expression or a `dynamic` block.
#[derive(Clone, Debug)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    /// A dynamic block's iterator is an object of `key` and `value`.
    pub dynamic: bool,
}

impl Module {
    pub fn block(&self, address: Address<'_>) -> Option<&Block> {
        let mut module = self;
        for call in address.calls() {
            module = &module.calls.get(call.name)?.module;
        }
        module.resources.get(address.resource)
    }
}

impl Expr {
    pub fn text(text: &str) -> Self {
        Expr::Constant(Value::String(text.to_owned().into()))
    }

    /// The expression without its place.
    pub fn bare(&self) -> &Expr {
        if let Expr::Located(_, inner) = self {
            inner.bare()
        } else {
            self
        }
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Expr::Constant(_) | Expr::References(_) | Expr::Name(_) => Vec::new(),
            Expr::Located(_, inner) => vec![inner],
            Expr::Traversal(base, operators) => {
                let keys = operators.iter().filter_map(|operator| match operator {
                    Operator::Index(key) => Some(key),
                    Operator::Splat => None,
                });
                std::iter::once(&**base).chain(keys).collect()
            }
            Expr::Object(members) => members.iter().flat_map(|(key, value)| [key, value]).collect(),
            Expr::List(parts) | Expr::Call(_, parts) => parts.iter().collect(),
            Expr::For(each) => [&each.collection, &each.value]
                .into_iter()
                .chain(&each.key)
                .chain(&each.condition)
                .collect(),
        }
    }

    /// The values written out inside the expression, object keys and traversals aside.
    pub fn literals(&self) -> Vec<&Value<'static>> {
        match self {
            Expr::Constant(value) => vec![value],
            Expr::Traversal(base, _) => base.literals(),
            Expr::Object(members) => members.iter().flat_map(|(_, value)| value.literals()).collect(),
            other => other.parts().into_iter().flat_map(Expr::literals).collect(),
        }
    }

    /// Everything the expression names, each as far as its steps are constant.
    pub fn references(&self) -> Vec<Path> {
        let mut found: Vec<Path> = self.parts().into_iter().flat_map(Expr::references).collect();
        match self {
            Expr::References(paths) => found.clone_from(paths),
            Expr::Traversal(base, operators) => {
                if let Expr::Name(root) = &**base {
                    let steps = operators.iter().map_while(|operator| match operator {
                        Operator::Index(Expr::Constant(key)) => key.to_step(),
                        _ => None,
                    });
                    found.push(std::iter::once(root.as_str().into()).chain(steps).collect());
                }
            }
            _ => {}
        }
        found
    }
}
