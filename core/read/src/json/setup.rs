//! Provider settings, provisioners and arguments from a plan's `configuration`, in a form that can be compared.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tfcause_model::setup::{Setup, Setups};
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;
use tfcause_model::{address, limits, path};

/// `plan` is the text of the whole document.
pub(crate) fn read(plan: &str) -> Setups {
    let plan = Stored::from_json(plan).unwrap_or_default();
    let configuration = plan.get("configuration");
    let variables = plan.get("variables").members();
    let root = Scope::new(variables.map(|(name, each)| (name.into(), each.get("value").load().into_owned())));
    let mut reader = Reader {
        written_providers: configuration
            .get("provider_config")
            .members()
            .map(|(key, each)| (key.into(), each))
            .collect(),
        setups: Setups::default(),
    };
    reader.module(configuration.get("root_module"), "", &root, 0);
    reader.setups
}

struct Reader<'a> {
    written_providers: Vec<(String, Stored<'a>)>,
    setups: Setups,
}

impl Reader<'_> {
    fn module(&mut self, module: Stored<'_>, at: &str, scope: &Scope, depth: usize) {
        self.providers_in(at, scope);
        for block in module
            .get("resources")
            .elements()
            .chain(module.get("actions").elements())
        {
            let setup = Setup {
                provider: self.provider(&block.get("provider_config_key").scalar().unwrap_or_default()),
                provisioners: scope.filled(&block.get("provisioners").load()),
                arguments: scope.filled(&block.get("expressions").load()),
            };
            let name = block.get("address").scalar().unwrap_or_default();
            self.setups.blocks.insert(address::join(at, &name), setup);
        }
        for (name, call) in module.get("module_calls").members().filter(|_| depth < limits::NESTING) {
            let inner = scope.of_call(call);
            self.module(
                call.get("module"),
                &address::join(at, &format!("module.{name}")),
                &inner,
                depth + 1,
            );
        }
    }

    /// An alias is left out: the same settings under another name do the same.
    fn providers_in(&mut self, module: &str, scope: &Scope) {
        for (key, written) in &self.written_providers {
            if written.get("module_address").scalar().unwrap_or_default() == module {
                let parts = ["full_name", "version_constraint", "expressions"];
                let parts = parts.map(|part| scope.filled(&written.get(part).load()));
                self.setups
                    .providers
                    .insert(key.clone(), Rc::new(Value::Array(parts.into())));
            }
        }
    }

    /// Before Terraform 1.2, a module that inherits `aws` calls it `name:aws`.
    fn provider(&self, key: &str) -> Rc<Value<'static>> {
        let inherited = key.rsplit(':').next().unwrap_or(key);
        let found = self.setups.providers.get(key).or(self.setups.providers.get(inherited));
        found.cloned().unwrap_or_default()
    }
}

/// The variables of one module, each as a digest of its value. A value passed down through many modules would
/// otherwise be copied at every step.
struct Scope {
    variables: FxHashMap<String, Value<'static>>,
    /// The digest of them all.
    everything: Value<'static>,
}

fn digest(value: &Value<'_>) -> Value<'static> {
    match value {
        Value::Null => Value::Null,
        _ => Value::String(
            BuildHasherDefault::<DefaultHasher>::new()
                .hash_one(value)
                .to_string()
                .into(),
        ),
    }
}

impl Scope {
    fn new(variables: impl Iterator<Item = (String, Value<'static>)>) -> Self {
        let variables: FxHashMap<_, _> = variables.map(|(name, value)| (name, digest(&value))).collect();
        let all = variables
            .iter()
            .map(|(name, value)| (name.as_str().into(), value.clone()));
        let everything = digest(&Value::object(all));
        Self { variables, everything }
    }

    fn of_call(&self, call: Stored<'_>) -> Self {
        let defaults = call.get("module").get("variables").members();
        let defaults = defaults.map(|(name, each)| (name.into(), each.get("default").load().into_owned()));
        let given = call.get("expressions").members();
        Self::new(defaults.chain(given.map(|(name, each)| (name.into(), self.filled(&each.load())))))
    }

    fn filled(&self, written: &Value<'_>) -> Value<'static> {
        if let Some(constant) = written.member("constant_value") {
            return constant.owned();
        }
        // A nested block may have an argument that is itself called `references`.
        let references = written.member("references").map(Value::texts).unwrap_or_default();
        if !references.is_empty() {
            let read: Vec<_> = references.into_iter().map(|each| self.reference(each)).collect();
            return if read.iter().all(|each| *each == Value::Null) {
                Value::Null
            } else {
                Value::Array(read)
            };
        }
        match written {
            Value::Array(blocks) => Value::Array(blocks.iter().map(|each| self.filled(each)).collect()),
            Value::Object(arguments) => {
                let filled = arguments
                    .iter()
                    .map(|(name, each)| (name.to_string().into(), self.filled(each)));
                Value::object(filled)
            }
            other => other.owned(),
        }
    }

    /// Plan JSON omits locals, and one may read any variable of its module.
    fn reference(&self, reference: &str) -> Value<'static> {
        let itself = Value::String(reference.to_owned().into());
        let variable = reference.strip_prefix("var.").map(|rest| path::take_name(rest).0);
        match variable.and_then(|name| self.variables.get(name)) {
            Some(Value::Null) => Value::Null,
            Some(value) => Value::Array(vec![itself, value.clone()]),
            None if reference.starts_with("local.") => Value::Array(vec![itself, self.everything.clone()]),
            None => itself,
        }
    }
}
