//! Finds every secret in the inputs.

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_analysis::providers;
use tfcause_model::address::Address;
use tfcause_model::cache::Cache;
use tfcause_model::config::{Expr, ExprKind, Module, ModuleCall};
use tfcause_model::inputs::{Inputs, RootModule};
use tfcause_model::order::distinct;
use tfcause_model::path::{self, Path, Step};
use tfcause_model::plan::{Plan, ResourceChange};
use tfcause_model::schema::Schemas;
use tfcause_model::state::{Object, State};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use super::copies::Copies;
use super::names::{self, Names, SecretName};
use super::parts::{self, Parts};
use super::source_marks::{self, SourceMarks};
use super::{Secrets, documents};

/// A random id of this length inside a secret is the secret. A shorter one is the suffix of a name.
const MIN_KEY_LEN: usize = 16;

impl Secrets {
    pub fn gather(inputs: &Inputs<'_>) -> Self {
        let mut found = SecretCollector {
            names: Names::with(&inputs.team.secret_names),
            ..SecretCollector::default()
        };
        // All marks are merged before any value is read, since one side may lack a mark that another has.
        found.merge_marks(inputs);
        found.add_marked_values(inputs);
        let (source_marks, marked_in_sources) = SourceMarks::gather(inputs);
        for value in &marked_in_sources {
            found.add(value);
        }
        for state in states(inputs) {
            found.add_stored_outputs(state);
        }
        for root_module in root_modules(inputs) {
            found.add_root_module(root_module);
        }
        let mut seen = FxHashSet::default();
        for (_, values) in
            all_values(inputs).filter(|(_, values)| documents::may_be_in(*values) && seen.insert(*values))
        {
            found.add_documents(values.load());
        }
        if !found.values.is_empty() {
            found.add_parts();
            found.add_spellings(all_values(inputs));
        }
        // These marks are added last, so that copies of their values are not masked: most are not secrets.
        for supplied in root_modules(inputs).map(|root_module| &root_module.supplied_marks) {
            for (address, paths) in supplied.withheld.iter().chain(&supplied.copies) {
                found.mark(address, paths);
            }
        }
        Self {
            restated: found.restated(),
            maps: found.maps,
            marks: found.marks,
            outputs: found.outputs,
            names: found.names,
            source_marks,
            source_files: Cache::default(),
            copies: Copies::new(found.values),
        }
    }
}

fn root_modules<'e>(inputs: &'e Inputs<'e>) -> impl Iterator<Item = &'e RootModule<'e>> {
    inputs.root_modules.iter().chain(&inputs.baseline)
}

fn resource_changes<'e>(inputs: &'e Inputs<'e>) -> impl Iterator<Item = &'e ResourceChange<'e>> {
    root_modules(inputs)
        .flat_map(RootModule::plans)
        .flat_map(all_resource_changes)
}

fn states<'e>(inputs: &'e Inputs<'e>) -> impl Iterator<Item = &'e State<'e>> {
    root_modules(inputs).flat_map(RootModule::all_states)
}

fn objects<'e>(inputs: &'e Inputs<'e>) -> impl Iterator<Item = &'e Object<'e>> {
    states(inputs).flat_map(|state| &state.objects)
}

/// Each side of each resource change, and each object of a state, with its address.
fn all_values<'e>(inputs: &'e Inputs<'e>) -> impl Iterator<Item = (&'e str, Stored<'e>)> {
    let sides = resource_changes(inputs).flat_map(|resource_change| {
        resource_change
            .change
            .distinct_sides()
            .map(|side| (resource_change.address(), side))
    });
    sides.chain(objects(inputs).map(|object| (&*object.address, object.attributes)))
}

fn all_resource_changes<'p, 'a>(plan: &'p Plan<'a>) -> impl Iterator<Item = &'p ResourceChange<'a>> {
    let deferred = plan.deferred.iter().map(|(_, resource_change)| resource_change);
    plan.changes.iter().chain(plan.drift.resource_changes()).chain(deferred)
}

fn marked_by_schema(schemas: &Schemas<'_>, address: &str, values: Stored<'_>) -> Vec<Path> {
    if schemas.is_empty() {
        return Vec::new();
    }
    let block = schemas.block(Address::split(address));
    block
        .map(|block| block.sensitive_paths(&values.load()))
        .unwrap_or_default()
}

/// Returns the attributes that hold the secret of a resource that is itself a token or a key. Some providers leave them
/// unmarked.
fn value_of_secret_type(address: &str, object: Stored<'_>) -> Vec<Path> {
    if !names::is_secret_type(Address::split(address).resource_type()) {
        return Vec::new();
    }
    let holds_a_secret = |name: &&str| {
        let text = object.get(name).scalar();
        text.is_some_and(|text| SecretName::Possibly.hides(&text))
    };
    let attributes = ["value", "key", "result", "plaintext"]
        .into_iter()
        .filter(holds_a_secret);
    attributes.map(|name| vec![name.into()]).collect()
}

/// Returns the attribute, if any, that is marked but holds no secret. It stays hidden, as in Terraform, but its copies
/// are not masked.
fn plain_attribute(address: &str, object: &Value<'_>, names: &Names) -> Option<&'static str> {
    let attribute = providers::facts().plain_attribute(Address::split(address).resource_type(), object)?;
    let name = object.member("name").and_then(Value::text);
    let has_a_secret_name = name.is_some_and(|name| names.judge(name) >= SecretName::Probably);
    if has_a_secret_name { None } else { Some(attribute) }
}

#[derive(Default)]
struct SecretCollector {
    names: Names,
    marks: FxHashMap<String, Vec<Path>>,
    outputs: FxHashSet<String>,
    values: FxHashSet<String>,
    maps: FxHashSet<Value<'static>>,
}

impl SecretCollector {
    fn merge_marks(&mut self, inputs: &Inputs<'_>) {
        for resource_change in resource_changes(inputs) {
            self.mark_resource_change(resource_change, &inputs.schemas);
        }
        for object in objects(inputs) {
            self.mark_object(object, &inputs.schemas);
        }
        for (address, paths) in root_modules(inputs).flat_map(|root_module| &root_module.supplied_marks.marked) {
            self.mark(address, paths);
        }
        for (address, paths) in source_marks::marks_in_states(inputs) {
            self.mark(address, &paths);
        }
        for (address, object) in all_values(inputs) {
            self.mark(address, &value_of_secret_type(address, object));
        }
    }

    fn add_marked_values(&mut self, inputs: &Inputs<'_>) {
        if self.marks.is_empty() {
            return;
        }
        for resource_change in resource_changes(inputs) {
            for side in resource_change.change.distinct_sides() {
                self.add_marked(resource_change.address(), || side.load());
            }
        }
        for object in objects(inputs) {
            self.add_marked(&object.address, || object.values());
        }
    }

    fn mark(&mut self, address: &str, paths: &[Path]) {
        if !paths.is_empty() {
            let marks = self.marks.entry(address.into()).or_default();
            *marks = distinct(marks.drain(..).chain(paths.iter().cloned()));
        }
    }

    fn mark_resource_change(&mut self, resource_change: &ResourceChange<'_>, schemas: &Schemas<'_>) {
        let [before, after] = resource_change
            .change
            .sides()
            .map(|side| marked_by_schema(schemas, resource_change.address(), side));
        for address in [resource_change.address()]
            .into_iter()
            .chain(resource_change.previous_address.as_deref())
        {
            for paths in [&*resource_change.change.sensitive, &before, &after] {
                self.mark(address, paths);
            }
        }
    }

    fn mark_object(&mut self, object: &Object<'_>, schemas: &Schemas<'_>) {
        self.mark(&object.address, &object.sensitive);
        self.mark(
            &object.address,
            &marked_by_schema(schemas, &object.address, object.attributes),
        );
    }

    fn add(&mut self, value: &Value<'_>) {
        self.values.extend(value.texts().into_iter().map(String::from));
        self.add_keys(value);
        if !value.members().is_empty() {
            self.maps.insert(value.owned());
        }
    }

    fn add_keys(&mut self, value: &Value<'_>) {
        let keys = value.members().iter().map(|(key, _)| key);
        self.values.extend(
            keys.filter(|key| !parts::is_ordinary_name(key))
                .map(|key| key.to_string()),
        );
        for child in value.children() {
            self.add_keys(child);
        }
    }

    /// Adds the secrets of documents such as a Kubernetes Secret, whether the documents are values or text.
    fn add_documents(&mut self, mut object: Value<'_>) {
        let mut secrets = Vec::new();
        documents::visit(&mut object, &mut |found| {
            secrets.extend(found.texts().into_iter().map(String::from))
        });
        for text in object.texts() {
            secrets.extend(documents::find_exactly(text));
        }
        self.values
            .extend(secrets.into_iter().filter(|secret| !parts::is_ordinary_value(secret)));
    }

    fn add_parts(&mut self) {
        let parts: Vec<_> = self
            .values
            .iter()
            .flat_map(|secret| Parts::of(secret).distinctive)
            .collect();
        self.values.extend(parts);
    }

    /// Handles attributes that spell one value in several ways. If one spelling is secret, all of them are.
    fn add_spellings<'v>(&mut self, objects: impl Iterator<Item = (&'v str, Stored<'v>)>) {
        let mut spelled = Vec::new();
        for (address, object) in objects {
            let names = providers::facts().spellings(Address::split(address).resource_type());
            let spellings: Vec<_> = names.iter().filter_map(|name| object.get(name).scalar()).collect();
            if !spellings.is_empty() {
                spelled.push((address, names, spellings));
            }
        }
        let keys = spelled
            .iter()
            .flat_map(|(.., spellings)| spellings)
            .filter(|each| each.len() >= MIN_KEY_LEN);
        let inside_secrets = self.found_in_secrets(keys.map(|key| key.to_string()).collect());
        for (address, names, spellings) in spelled {
            if spellings
                .iter()
                .any(|each| self.values.contains(&**each) || inside_secrets.contains(&**each))
            {
                self.values.extend(spellings.into_iter().map(String::from));
                let paths: Vec<_> = names.iter().map(|name| vec![name.as_str().into()]).collect();
                self.mark(address, &paths);
            }
        }
    }

    /// Returns the `texts` that occur inside a known secret.
    fn found_in_secrets(&self, texts: FxHashSet<String>) -> FxHashSet<String> {
        let texts = Copies::new(texts);
        let mut found = FxHashSet::default();
        for secret in &self.values {
            found.extend(texts.find(secret).into_iter().map(|span| secret[span].to_owned()));
        }
        found
    }

    fn restated(&self) -> FxHashMap<String, Vec<Path>> {
        let mut restated = FxHashMap::default();
        for (address, marks) in &self.marks {
            let paths = providers::facts().restated_at(Address::split(address).resource_type(), marks);
            if !paths.is_empty() {
                restated.insert(address.clone(), paths);
            }
        }
        restated
    }

    fn add_marked<'v>(&mut self, address: &str, load: impl FnOnce() -> Value<'v>) {
        let Some(paths) = self.marks.get(address).cloned() else {
            return;
        };
        let object = load();
        let plain = plain_attribute(address, &object, &self.names);
        for path in paths
            .iter()
            .filter(|path| plain.is_none() || path::attribute(path) != plain)
        {
            self.add(object.at(path));
        }
    }

    fn add_stored_outputs(&mut self, state: &State<'_>) {
        for output in state.outputs.iter().filter(|output| output.sensitive) {
            self.add(&output.value.load());
            self.outputs.insert(output.name.clone());
        }
    }

    fn add_root_module(&mut self, root_module: &RootModule<'_>) {
        for plan in root_module.plans() {
            self.add_planned_outputs(plan);
            for invocation in &plan.invocations {
                let arguments = invocation.arguments.known.load();
                for path in &invocation.sensitive {
                    self.add(arguments.at(path));
                }
            }
            for module in plan.config.iter().chain(root_module.sources.iter().map(|it| &*it.root)) {
                self.add_module(module, Some(plan));
            }
        }
    }

    fn add_planned_outputs(&mut self, plan: &Plan<'_>) {
        for output in &plan.outputs {
            let declared = plan.config.as_ref().and_then(|config| config.outputs.get(&output.name));
            let is_marked = !output.change.sensitive.is_empty() || declared.is_some_and(|declared| declared.sensitive);
            if is_marked || self.outputs.contains(&output.name) {
                for side in output.change.sides() {
                    self.add(&side.load());
                }
                self.outputs.insert(output.name.clone());
            }
        }
    }

    /// `root_of` is the plan that gives the module's variables their values, if it is the root module.
    fn add_module(&mut self, module: &Module, root_of: Option<&Plan<'_>>) {
        for (name, variable) in module.variables.iter().filter(|(_, variable)| variable.sensitive) {
            if let Some(plan) = root_of {
                self.add(&plan.variable(name));
            }
            if let Some(default) = &variable.value {
                self.add_literals(default);
            }
        }
        for call in module.calls.values() {
            self.add_sensitive_arguments(call, root_of);
            self.add_module(&call.module, None);
        }
        self.add_sensitive_calls(module);
    }

    fn add_literals(&mut self, expr: &Expr) {
        for value in expr.literals() {
            self.add(value);
        }
    }

    /// Adds the values that a module call passes for sensitive variables.
    fn add_sensitive_arguments(&mut self, call: &ModuleCall, root_of: Option<&Plan<'_>>) {
        let is_sensitive = |name: &str| {
            call.module
                .variables
                .get(name)
                .is_some_and(|variable| variable.sensitive)
        };
        for (_, argument) in call.block.arguments.iter().filter(|(name, _)| is_sensitive(name)) {
            if let Some(value) = argument.constant() {
                self.add(value);
            }
            for reference in argument.references() {
                if let ([Step::Key(root), Step::Key(name), rest @ ..], Some(plan)) = (reference.as_slice(), root_of)
                    && root == "var"
                {
                    self.add(plan.variable(name).at(rest));
                }
            }
        }
    }

    /// Adds the literals inside calls of `sensitive()`.
    fn add_sensitive_calls(&mut self, module: &Module) {
        let blocks = module
            .resources
            .values()
            .chain(module.calls.values().map(|call| &call.block));
        let mut pending: Vec<_> = blocks.flat_map(|block| block.arguments.values()).collect();
        pending.extend(module.locals.values());
        pending.extend(module.outputs.values().filter_map(|output| output.value.as_ref()));
        while let Some(expr) = pending.pop() {
            match expr.kind() {
                ExprKind::Call { name, .. } if name == "sensitive" => self.add_literals(expr),
                _ => pending.extend(expr.parts()),
            }
        }
    }
}
