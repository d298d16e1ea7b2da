//! Reads a value's trace back to its literals, variables and resources.
//!
//! The walk carries the steps that are still to be applied, and the bytes of a string that are asked about, so that it
//! reaches only what feeds that part. Where it cannot apply them, it takes every branch.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use tfcause_model::config::Span;
use tfcause_model::order::Order;
use tfcause_model::path::Step;

use super::{Doubt, Gap, Literal, Node, Pick, Provenance, Question, Read, Role, Trace, Traces, Variable, Waypoint};
use crate::value::{Form, Value};

/// Nodes visited for one question.
const BUDGET: usize = 100_000;
/// Arguments kept of one route. Nobody reads further.
const LONGEST_ROUTE: usize = 64;

#[derive(Clone, Copy)]
enum Subject<'t> {
    Trace(Trace),
    Value(&'t Value),
}

/// How the walk got to a subject, and what it wants of it.
#[derive(Clone)]
struct Context {
    /// The last is to be applied first.
    picks: Vec<Pick>,
    bytes: Option<Range<usize>>,
    role: Role,
    doubt: Doubt,
    /// The last argument passed, as a position in `Walk::routes`.
    route: Option<usize>,
    is_behind_name: bool,
    is_in_variable: bool,
}

struct Walk<'t> {
    traces: &'t Traces,
    everything: bool,
    pending: Vec<(Subject<'t>, Context)>,
    seen: FxHashSet<(Trace, Role, Doubt)>,
    /// Each argument passed, with the one before it.
    routes: Vec<(&'t Span, Option<usize>)>,
    visited: usize,
    found: Provenance,
}

impl Traces {
    pub fn provenance(&self, value: &Value, question: &Question) -> Provenance {
        let context = Context {
            picks: question.picks.iter().rev().cloned().collect(),
            bytes: question.bytes.clone(),
            role: Role::Content,
            doubt: Doubt::None,
            route: None,
            is_behind_name: false,
            is_in_variable: false,
        };
        let walk = Walk {
            traces: self,
            everything: question.everything,
            pending: vec![(Subject::Value(value), context)],
            seen: FxHashSet::default(),
            routes: Vec::new(),
            visited: 0,
            found: Provenance::default(),
        };
        walk.finish()
    }
}

impl Context {
    /// For something that has a part in the value without being it.
    fn aside(&self, role: Role) -> Self {
        Self {
            picks: Vec::new(),
            bytes: None,
            role: self.role.max(role),
            ..*self
        }
    }

    /// For the operands of a computation, in which no part of the result can be found again.
    fn computed(&self) -> Self {
        let takes_all = self.picks.iter().all(|pick| *pick == Pick::Every);
        let doubt = if takes_all { Doubt::None } else { Doubt::Loose };
        self.aside(Role::Content).doubting(doubt)
    }

    fn doubting(mut self, doubt: Doubt) -> Self {
        self.doubt = self.doubt.max(doubt);
        self
    }

    fn narrowed(&self, bytes: Option<Range<usize>>) -> Self {
        Self {
            bytes,
            ..self.computed()
        }
    }
}

impl<'t> Walk<'t> {
    fn finish(mut self) -> Provenance {
        while let Some((subject, context)) = self.pending.pop() {
            let before = self.pending.len();
            match subject {
                Subject::Trace(trace) => self.trace(trace, context),
                Subject::Value(value) => self.value(value, context),
            }
            // So that operands are taken in the order they are written.
            self.pending[before..].reverse();
            self.visited += 1;
            if self.visited + self.pending.len() > BUDGET {
                self.found.gaps.push(Gap::Budget);
                break;
            }
        }
        self.found.literals.order_by_key(|literal| literal.role);
        self.found.gaps.order();
        self.found.gaps.dedup();
        self.found
    }

    fn visit(&mut self, trace: Trace, context: Context) {
        if trace != Trace::NONE {
            self.pending.push((Subject::Trace(trace), context));
        }
    }

    fn visit_all(&mut self, traces: &[Trace], context: &Context) {
        for trace in traces {
            self.visit(*trace, context.clone());
        }
    }

    fn value(&mut self, value: &'t Value, mut context: Context) {
        if value.length() == 0 || value.form() == Some(Form::Stored) {
            return self.visit(value.trace, context);
        }
        let whole = context.clone();
        let pick = context.picks.pop();
        let children: Vec<&Value> = match &pick {
            // A nested block of which there can be only one is planned as an object.
            Some(Pick::Is(Step::Key(_))) if value.is_sequence() => {
                context = whole.clone();
                value.children().collect()
            }
            // In JSON syntax, a list of one nested block may be written as an object.
            Some(Pick::Every) if is_attribute_of(value, &context.picks) => {
                return self.pending.push((Subject::Value(value), context));
            }
            Some(Pick::Is(Step::Key(key))) => value.member(key).into_iter().collect(),
            Some(Pick::Is(Step::Index(index))) => value.elements().get(*index).into_iter().collect(),
            Some(Pick::Unknown) => {
                context.doubt = Doubt::Loose;
                value.children().collect()
            }
            Some(Pick::Every) | None => value.children().collect(),
        };
        // A part that is not there, or that has no trace of its own, is accounted for by the collection.
        if children.is_empty() || children.iter().any(|child| child.trace == Trace::NONE) {
            self.visit(value.trace, whole.clone());
        } else if !matches!(pick, Some(Pick::Is(_))) {
            self.visit(value.trace, whole.aside(Role::Membership));
        }
        let context = self.follow_way_of(value.trace, context);
        for child in children {
            self.pending.push((Subject::Value(child), context.clone()));
        }
    }

    fn trace(&mut self, trace: Trace, mut context: Context) {
        let is_whole = context.picks.is_empty() && context.bytes.is_none();
        if is_whole && !self.seen.insert((trace, context.role, context.doubt)) {
            return;
        }
        match self.traces.node(trace) {
            Node::Nothing => {}
            Node::Literal(span) => self.literal(span.clone(), &context),
            Node::Verbatim(span) => {
                let bytes = within(&span.range(), &context.bytes);
                self.literal(Span::new(&span.file, bytes), &context);
            }
            Node::Resource { module, resource } => self.read(module, resource, context),
            Node::Gap(gap) => self.found.gaps.push(gap.clone()),
            Node::Part(whole, pick) => {
                context.picks.push(pick.clone());
                self.visit(*whole, context);
            }
            Node::Within { part, whole } => {
                let context = self.follow_way_of(*whole, context);
                self.visit(*part, context);
            }
            Node::Passed(inner, waypoint) => {
                let context = self.pass(waypoint, context);
                self.visit(*inner, context);
            }
            Node::Whole(value) => self.pending.push((Subject::Value(value), context)),
            Node::Any(traces) => self.visit_all(traces, &context),
            Node::Derived(traces) => self.visit_all(traces, &context.computed()),
            Node::Named(traces) => self.named(traces, &context),
            Node::Pieces(pieces) => self.pieces(pieces, &context),
            Node::Excerpt(text, range) => {
                // A part that a document lacks is no reason to doubt the document.
                context.picks.clear();
                self.visit(*text, context.narrowed(Some(range.clone())));
            }
            Node::Reworded { result, from } => {
                let bytes = context
                    .bytes
                    .clone()
                    .and_then(|bytes| find_again(result.get(bytes)?, from.as_str()?));
                self.visit(from.trace, context.narrowed(bytes));
            }
            Node::Base64(text) => {
                let bytes = context.bytes.clone();
                let decoded = bytes.map(|bytes| bytes.start * 3 / 4..(bytes.end * 3).div_ceil(4));
                self.visit(*text, context.narrowed(decoded));
            }
        }
    }

    /// Passes the waypoints that a collection passed, without going into what it was made from.
    fn follow_way_of(&mut self, collection: Trace, mut context: Context) -> Context {
        let mut way = vec![collection];
        while let Some(trace) = way.pop().filter(|_| self.visited <= BUDGET) {
            self.visited += 1;
            match self.traces.node(trace) {
                Node::Passed(inner, waypoint) => {
                    context = self.pass(waypoint, context);
                    way.push(*inner);
                }
                Node::Within { part, whole } => way.extend([*part, *whole]),
                _ if self.everything => self.visit(trace, context.aside(Role::Membership)),
                _ => {}
            }
        }
        context
    }

    fn pass(&mut self, waypoint: &'t Waypoint, mut context: Context) -> Context {
        match waypoint {
            Waypoint::Argument(span) => {
                self.routes.push((span, context.route));
                context.route = Some(self.routes.len() - 1);
            }
            Waypoint::Name => {
                self.found.uses_names = true;
                context.is_behind_name = true;
            }
            Waypoint::RootVariable(name) => {
                self.variable(name, &context);
                context.is_in_variable = true;
            }
            Waypoint::InstanceKey => {
                (self.found.uses_names, self.found.uses_instance_key) = (true, true);
                context.is_behind_name = true;
            }
            Waypoint::Beside(_, Role::Membership) if !self.everything => {}
            Waypoint::Beside(other, role) => self.visit(*other, context.aside(*role)),
            Waypoint::As(role) => context.role = context.role.max(*role),
            Waypoint::Doubt(doubt) => context.doubt = context.doubt.max(*doubt),
        }
        context
    }

    fn named(&mut self, traces: &[Trace], context: &Context) {
        // Behind a variable or an output, a reference may sit in a part that the reader does not select.
        let is_selected_from = context.is_behind_name && (traces.len() > 1 || !context.picks.is_empty());
        let doubt = if is_selected_from {
            Doubt::Loose
        } else {
            Doubt::Possible
        };
        self.found.uses_names |= !traces.is_empty();
        self.visit_all(traces, &context.aside(Role::Content).doubting(doubt));
    }

    fn pieces(&mut self, pieces: &[(usize, Trace)], context: &Context) {
        let mut start = 0;
        for (length, trace) in pieces {
            let end = start + length;
            match &context.bytes {
                None => self.visit(*trace, context.computed()),
                Some(bytes) if bytes.start < end && start < bytes.end => {
                    let own = bytes.start.saturating_sub(start)..bytes.end.min(end) - start;
                    self.visit(*trace, context.narrowed(Some(own)));
                }
                Some(_) => {}
            }
            start = end;
        }
    }

    fn route(&self, context: &Context) -> Vec<Span> {
        let links = std::iter::successors(context.route, |&at| self.routes[at].1);
        let mut positions: Vec<_> = links.collect();
        positions.reverse();
        positions.truncate(LONGEST_ROUTE);
        positions.iter().map(|&at| self.routes[at].0.clone()).collect()
    }

    fn literal(&mut self, span: Span, context: &Context) {
        self.found.literals.push(Literal {
            span,
            role: context.role,
            doubt: context.doubt,
            sets_variable: context.is_in_variable,
        });
    }

    fn variable(&mut self, name: &Rc<str>, context: &Context) {
        self.found.uses_names = true;
        let known = self.found.variables.iter().position(|known| known.name == *name);
        if known.is_some_and(|at| self.found.variables[at].role <= context.role) {
            return;
        }
        let variable = Variable {
            name: name.clone(),
            role: context.role,
            route: self.route(context),
        };
        match known {
            Some(at) => self.found.variables[at] = variable,
            None => self.found.variables.push(variable),
        }
    }

    fn read(&mut self, module: &Rc<str>, resource: &Rc<str>, context: Context) {
        self.found.uses_names = true;
        self.found.reads.push(Read {
            module: module.clone(),
            resource: resource.clone(),
            role: context.role,
            doubt: context.doubt,
            route: self.route(&context),
            picks: context.picks.into_iter().rev().collect(),
        });
    }
}

fn is_attribute_of(object: &Value, picks: &[Pick]) -> bool {
    matches!(picks.last(), Some(Pick::Is(Step::Key(key))) if object.member(key).is_some())
}

/// `bytes` count from the start of `whole`.
fn within(whole: &Range<usize>, bytes: &Option<Range<usize>>) -> Range<usize> {
    match bytes {
        Some(bytes) => (whole.start + bytes.start).min(whole.end)..(whole.start + bytes.end).min(whole.end),
        None => whole.clone(),
    }
}

/// Where a part of a reworded string was before, if there is just one such place.
fn find_again(part: &str, original: &str) -> Option<Range<usize>> {
    let (part, original) = (part.to_ascii_lowercase(), original.to_ascii_lowercase());
    let start = original.find(&part)?;
    (original.rfind(&part) == Some(start)).then_some(start..start + part.len())
}
