//! Finds every secret in the inputs, so that it can be masked wherever it or a copy of it turns up.

mod copies;
mod lookalike;
mod mask;

use rustc_hash::{FxHashMap, FxHashSet};

use self::copies::Copies;
pub(crate) use self::mask::{Mask, SENSITIVE, is_token, spell};
use crate::address::Address;
use crate::json::Raw;
use crate::model::Estate;
use crate::model::config::{Expr, Module};
use crate::model::plan::{Entry, Plan};
use crate::model::schema::Schemas;
use crate::model::state::{Object, State};
use crate::order::Order;
use crate::path::{Path, Step};
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Secrets {
    /// What any input marks on each address. A mark can be missing on one side, in drift or in an older state.
    marks: FxHashMap<String, Vec<Path>>,
    outputs: FxHashSet<String>,
    copies: Copies,
}

impl Secrets {
    pub fn gather(estate: &Estate<'_>) -> Self {
        let workspaces = || estate.workspaces.iter().chain(&estate.baseline);
        let plans = || workspaces().flat_map(|workspace| workspace.plans());
        let states = || {
            workspaces()
                .flat_map(|workspace| workspace.all_states())
                .chain(plans().filter_map(|plan| plan.prior.as_ref()))
        };
        let entries = || {
            plans().flat_map(|plan| {
                plan.changes
                    .iter()
                    .chain(&plan.drift)
                    .chain(plan.deferred.iter().map(|(_, entry)| entry))
            })
        };
        let objects = || states().flat_map(|state| &state.objects);

        let mut found = Gathering::default();
        entries().for_each(|entry| found.mark_entry(entry, &estate.schemas));
        objects().for_each(|object| found.mark_object(object, &estate.schemas));
        if !found.marks.is_empty() {
            for entry in entries() {
                found.collect(&entry.address, || entry.change.before.parse());
                found.collect(&entry.address, || entry.change.after.parse());
            }
            objects().for_each(|object| found.collect(&object.address, || object.values()));
        }
        states().for_each(|state| found.state_outputs(state));
        for workspace in workspaces() {
            for plan in workspace.plans() {
                found.plan_values(plan);
                plan.config
                    .iter()
                    .chain(&workspace.sources)
                    .for_each(|module| found.module(module, plan.variables));
            }
        }
        Self {
            marks: found.marks,
            outputs: found.outputs,
            copies: Copies::new(found.values),
        }
    }

    fn marks(&self, address: &str) -> &[Path] {
        self.marks.get(address).map_or(&[], Vec::as_slice)
    }

    pub fn is_sensitive_output(&self, name: &str) -> bool {
        self.outputs.contains(name)
    }
}

#[derive(Default)]
struct Gathering {
    marks: FxHashMap<String, Vec<Path>>,
    outputs: FxHashSet<String>,
    values: FxHashSet<String>,
}

impl Gathering {
    fn mark(&mut self, address: &str, paths: Vec<Path>) {
        if !paths.is_empty() {
            let marks = self.marks.entry(address.into()).or_default();
            marks.extend(paths);
            marks.order();
            marks.dedup();
        }
    }

    fn mark_entry(&mut self, entry: &Entry<'_>, schemas: &Schemas<'_>) {
        let change = &entry.change;
        for (mask, values) in [
            (change.before_sensitive, change.before),
            (change.after_sensitive, change.after),
        ] {
            let mut paths = if mask.may_mark() {
                mask.parse().marked_paths()
            } else {
                Vec::new()
            };
            paths.extend(by_schema(schemas, &entry.address, values));
            if let Some(previous) = &entry.previous_address {
                self.mark(previous, paths.clone());
            }
            self.mark(&entry.address, paths);
        }
    }

    fn mark_object(&mut self, object: &Object<'_>, schemas: &Schemas<'_>) {
        self.mark(&object.address, object.sensitive_paths());
        self.mark(&object.address, by_schema(schemas, &object.address, object.attributes));
    }

    fn collect<'v>(&mut self, address: &str, values: impl FnOnce() -> Value<'v>) {
        if let Some(paths) = self.marks.get(address) {
            let values = values();
            self.values
                .extend(paths.iter().flat_map(|path| values.at(path).texts()).map(String::from));
        }
    }

    fn add(&mut self, value: &Value<'_>) {
        self.values.extend(value.texts().into_iter().map(String::from));
    }

    fn state_outputs(&mut self, state: &State<'_>) {
        for (name, output) in state
            .outputs
            .members()
            .filter(|(_, output)| output.get("sensitive").may_mark())
        {
            self.add(&output.get("value").parse());
            self.outputs.insert(name.into());
        }
    }

    fn plan_values(&mut self, plan: &Plan<'_>) {
        for (name, change) in &plan.outputs {
            let declared = plan
                .config
                .as_ref()
                .and_then(|config| config.outputs.get(name))
                .is_some_and(|output| output.sensitive);
            if declared
                || change.before_sensitive.may_mark()
                || change.after_sensitive.may_mark()
                || self.outputs.contains(name)
            {
                [change.before, change.after]
                    .iter()
                    .for_each(|side| self.add(&side.parse()));
                self.outputs.insert(name.clone());
            }
        }
        let deferred = plan
            .deferred_invocations
            .elements()
            .map(|each| each.get("action_invocation"));
        for invocation in plan.invocations.elements().chain(deferred) {
            let values = invocation.get("config_values").parse();
            invocation
                .get("config_sensitive")
                .parse()
                .marked_paths()
                .iter()
                .for_each(|path| self.add(values.at(path)));
        }
    }

    /// Sensitive variables, with their defaults and what callers pass for them, and whatever `sensitive()` wraps.
    fn module(&mut self, module: &Module, root_values: Raw<'_>) {
        for (name, variable) in module.variables.iter().filter(|(_, variable)| variable.sensitive) {
            self.add(&root_values.get(name).get("value").parse());
            variable
                .value
                .iter()
                .flat_map(Expr::literals)
                .for_each(|value| self.add(value));
        }
        for call in module.calls.values() {
            let passed = call.block.arguments.iter();
            for (_, argument) in
                passed.filter(|(name, _)| call.module.variables.get(*name).is_some_and(|it| it.sensitive))
            {
                if let Expr::Constant(value) = argument.bare() {
                    self.add(value);
                }
                for reference in argument.references() {
                    match reference.as_slice() {
                        [Step::Key(root), Step::Key(name), rest @ ..] if root == "var" => {
                            self.add(root_values.get(name).get("value").parse().at(rest));
                        }
                        _ => {}
                    }
                }
            }
            self.module(&call.module, Raw::default());
        }
        let blocks = module
            .resources
            .values()
            .chain(module.calls.values().map(|call| &call.block));
        let outputs = module.outputs.values().filter_map(|output| output.value.as_ref());
        let mut pending: Vec<_> = blocks
            .flat_map(|block| block.arguments.values())
            .chain(module.locals.values())
            .chain(outputs)
            .collect();
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Call(name, _) if name == "sensitive" => {
                    expr.literals().into_iter().for_each(|value| self.add(value))
                }
                _ => pending.extend(expr.parts()),
            }
        }
    }
}

fn by_schema(schemas: &Schemas<'_>, address: &str, values: Raw<'_>) -> Vec<Path> {
    let block = (!schemas.is_empty())
        .then(|| schemas.block(Address::split(address)))
        .flatten();
    block
        .map(|block| block.sensitive_paths(&values.parse()))
        .unwrap_or_default()
}
