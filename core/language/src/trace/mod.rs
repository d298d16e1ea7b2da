//! Where values come from.
//!
//! Each operation adds a node or two that point at the nodes of its operands, so recording costs the same whatever lies
//! behind a value. Only `walk` pays for depth, and only for the values that somebody asks about. Nodes live in one
//! list and are named by position, so nothing here is dropped by recursion.

mod provenance;
mod walk;

use std::ops::Range;
use std::rc::Rc;

use tfcause_model::config::Span;
use tfcause_model::path::Step;

pub use self::provenance::{Doubt, Gap, Literal, Pick, Provenance, Question, Read, Role, Variable};
use crate::value::{Entry, Failure, MOST_WEIGHT, Outcome, Value};

/// Of a collection, it says how the collection got here and what decides which parts it has. The parts have their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trace(u32);

pub(crate) enum Node {
    Nothing,
    /// Written at this place.
    Literal(Span),
    /// The text at this place, byte for byte.
    Verbatim(Span),
    /// Every instance of a resource, in one module instance.
    Resource {
        module: Rc<str>,
        resource: Rc<str>,
    },
    Gap(Gap),
    /// A part of a value whose parts have no traces of their own.
    Part(Trace, Pick),
    /// A part that was taken out of a collection, and so has come all the way that the collection came.
    Within {
        part: Trace,
        whole: Trace,
    },
    /// The same value, having passed something on its way.
    Passed(Trace, Waypoint),
    /// A value with all its parts.
    Whole(Value),
    /// Any of these, unchanged.
    Any(Box<[Trace]>),
    /// Computed from all of these.
    Derived(Box<[Trace]>),
    /// What plan JSON says an expression names.
    Named(Box<[Trace]>),
    /// A string, by the length of each of its pieces.
    Pieces(Box<[(usize, Trace)]>),
    /// Read from these bytes of a string.
    Excerpt(Trace, Range<usize>),
    /// A string that is another with some of it cut or changed.
    Reworded {
        result: Rc<str>,
        from: Value,
    },
    Base64(Trace),
}

#[derive(Clone)]
pub(crate) enum Waypoint {
    /// An argument, as it is written.
    Argument(Span),
    /// A variable, a local or an output.
    Name,
    RootVariable(Rc<str>),
    /// `count` or `each`.
    InstanceKey,
    /// Something beside it has a part in the value.
    Beside(Trace, Role),
    /// From here on, what is found has this role.
    As(Role),
    Doubt(Doubt),
}

pub(crate) struct Traces {
    nodes: Vec<Node>,
    pub has_blur: bool,
}

impl Trace {
    pub const NONE: Trace = Trace(0);
}

impl Default for Traces {
    fn default() -> Self {
        let nodes = vec![Node::Nothing];
        Self { nodes, has_blur: false }
    }
}

impl Traces {
    pub fn add(&mut self, node: Node) -> Trace {
        self.nodes.push(node);
        Trace(self.nodes.len() as u32 - 1)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn node(&self, trace: Trace) -> &Node {
        &self.nodes[trace.0 as usize]
    }

    pub fn literal(&mut self, span: Option<&Span>) -> Trace {
        match span {
            Some(span) if !span.file.name.is_empty() => self.add(Node::Literal(span.clone())),
            _ => Trace::NONE,
        }
    }

    pub fn passed(&mut self, value: Value, waypoint: Waypoint) -> Value {
        let trace = self.add(Node::Passed(value.trace, waypoint));
        value.traced(trace)
    }

    pub fn beside(&mut self, value: Value, other: Trace, role: Role) -> Value {
        if other == Trace::NONE {
            return value;
        }
        self.has_blur |= role == Role::Blur;
        self.passed(value, Waypoint::Beside(other, role))
    }

    /// A value that a condition, a key or an index selected.
    pub fn chosen(&mut self, value: Value, by: Trace) -> Value {
        self.beside(value, by, Role::Choice)
    }

    pub fn doubted(&mut self, trace: Trace, doubt: Doubt) -> Trace {
        self.add(Node::Passed(trace, Waypoint::Doubt(doubt)))
    }

    pub fn in_role(&mut self, trace: Trace, role: Role) -> Trace {
        self.add(Node::Passed(trace, Waypoint::As(role)))
    }

    pub fn whole(&mut self, value: &Value) -> Trace {
        match value.form() {
            Some(_) => self.add(Node::Whole(value.clone())),
            None => value.trace,
        }
    }

    pub fn any(&mut self, traces: impl IntoIterator<Item = Trace>) -> Trace {
        self.add(Node::Any(traces.into_iter().collect()))
    }

    pub fn derived<'v>(&mut self, from: impl IntoIterator<Item = &'v Value>) -> Trace {
        let parts = from.into_iter().map(|value| self.whole(value)).collect();
        self.add(Node::Derived(parts))
    }

    /// An unknown that is computed from these.
    pub fn unknown_from(&mut self, from: &[Value]) -> Value {
        Value::unknown(self.derived(from)).marked_if(from.iter().any(Value::has_sensitive))
    }

    /// An unknown that is this value, once it is known.
    pub fn obscured(&mut self, value: &Value) -> Value {
        Value::unknown(self.whole(value)).marked_if(value.has_sensitive())
    }

    /// An unknown that is one of these, and we cannot tell which.
    pub fn one_of(&mut self, values: &[Value]) -> Value {
        let wholes: Vec<_> = values.iter().map(|value| self.whole(value)).collect();
        let any = self.any(wholes);
        Value::unknown(self.doubted(any, Doubt::Possible)).marked_if(values.iter().any(Value::has_sensitive))
    }

    /// An unknown that we could not work out. It may depend on anything it was to be computed from.
    pub fn gave_up(&mut self, gap: Gap, from: &[Value]) -> Value {
        let unknown = self.unknown_from(from);
        let parts = [self.add(Node::Gap(gap)), self.doubted(unknown.trace, Doubt::Loose)];
        unknown.traced(self.any(parts))
    }

    /// A child, taken out of its collection.
    pub fn take(&mut self, whole: &Value, child: &Value) -> Value {
        let trace = self.within(whole, child.trace);
        child.clone().traced(trace).marked_if(whole.sensitive)
    }

    pub fn take_entry(&mut self, whole: &Value, entry: &Entry) -> Entry {
        Entry {
            key: entry.key.clone(),
            key_trace: self.within(whole, entry.key_trace),
            value: self.take(whole, &entry.value),
        }
    }

    pub fn take_all(&mut self, whole: &Value) -> Vec<Value> {
        whole.children().map(|child| self.take(whole, child)).collect()
    }

    /// A part with no trace of its own, as in a function's result, has all of the collection's.
    fn within(&mut self, whole: &Value, part: Trace) -> Trace {
        match (part, whole.trace) {
            (Trace::NONE, only) | (only, Trace::NONE) => only,
            (part, whole) => self.add(Node::Within { part, whole }),
        }
    }

    /// A part of a value that cannot be looked into, or one that cannot be told from the others.
    pub fn unknown_part(&mut self, whole: &Value, pick: Pick) -> Value {
        let trace = self.whole(whole);
        Value::unknown(self.add(Node::Part(trace, pick))).marked_if(whole.has_sensitive())
    }

    /// Gives a value from a plan or a state its trace, and each part of it the steps that lead there.
    pub fn located(&mut self, value: &Value, trace: Trace) -> Value {
        let mut keys = value.entries().iter().map(|entry| Step::from(&*entry.key));
        let mut indexes = (0..).map(Step::Index);
        let located = value.with_children(|child| {
            let step = keys.next().or_else(|| indexes.next());
            let trace = self.add(Node::Part(trace, step.map_or(Pick::Unknown, Pick::Is)));
            Ok(self.located(child, trace))
        });
        located.map_or(Value::unknown(trace), |located| located.traced(trace))
    }
}

/// A string that is being put together, with the trace of each piece.
#[derive(Default)]
pub(crate) struct Joiner {
    text: String,
    pieces: Vec<(usize, Trace)>,
    is_sensitive: bool,
}

impl Joiner {
    pub fn push(&mut self, text: &str, from: &Value) -> Outcome<()> {
        if self.text.len() + text.len() > MOST_WEIGHT {
            return Err(Failure::Undecided);
        }
        self.text.push_str(text);
        self.pieces.push((text.len(), from.trace));
        self.is_sensitive |= from.sensitive;
        Ok(())
    }

    pub fn finish(self, traces: &mut Traces) -> Value {
        let trace = traces.add(Node::Pieces(self.pieces.into()));
        Value::from(self.text).traced(trace).marked_if(self.is_sensitive)
    }
}
