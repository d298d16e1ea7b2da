//! Looks up facts about providers' resource types. The facts themselves are data, in `providers/*.toml`.

mod data;
mod file;
mod parts;
mod risk;
#[cfg(test)]
mod schema_test;
mod secrets;
pub mod sensitive;
mod values;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use tfcause_language::{Evaluator, Instance};
use tfcause_model::cache::Cache;
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

pub use self::data::Loss;
pub use self::file::access::{Access, AccessForm, Firewall, Grant};
pub use self::file::risk::{Expiry, Interruption, PartLoss, PartOwner, SafeValues, Setting};
use self::file::{
    Attributes, DestroySetting, Passes, PlainValue, ProviderFile, Restatement, SettingValue, Spellings, Stores, Tags,
    UniqueNames,
};
pub use self::file::{Child, ChildShape, Replacements};
pub use self::file::{DestroyEffect, SecretDocument};
pub use self::parts::RemovedParts;
pub use self::risk::{IncludedRoles, RiskFacts};
pub use self::values::{attribute_of, holds_any, is_in_force, is_one_of, setting_held, values_at};

static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    let packed = include_str!(concat!(env!("OUT_DIR"), "/providers.json"));
    Facts::new(serde_json::from_str(packed).expect("the build script wrote these very types"))
});

pub fn facts() -> &'static Facts {
    &FACTS
}

/// A top-level attribute, a setting, and the setting's path in that attribute.
type DestroyPath = (&'static str, &'static DestroySetting, &'static str);

#[derive(Default)]
pub struct Facts {
    stores: Vec<Stores>,
    /// The positions in `stores` of the facts on each type.
    stores_by_type: FxHashMap<String, Vec<usize>>,
    destroy_settings: Vec<DestroySetting>,
    /// The paths of those settings, for each type that has been asked about.
    destroy_paths: Cache<String, Arc<[DestroyPath]>>,
    names: Vec<String>,
    unique_names: Vec<UniqueNames>,
    name_scopes: Vec<String>,
    element_keys: Vec<String>,
    tags: Vec<Tags>,
    passes: Vec<Passes>,
    replacements: Vec<Replacements>,
    secret_documents: Vec<SecretDocument>,
    restatements: Vec<Restatement>,
    spellings: Vec<Spellings>,
    plain_values: Vec<PlainValue>,
    children: Vec<Child>,
    element_labels: Vec<String>,
    pub risks: RiskFacts,
}

/// The name of an object in its cloud, and the attribute that holds it.
#[derive(PartialEq, Eq, Hash)]
pub struct CloudName<'v> {
    pub attribute: &'static str,
    value: Cow<'v, str>,
}

impl Facts {
    fn new(files: Vec<ProviderFile>) -> Self {
        let attributes = |lists: Vec<Attributes>| lists.into_iter().flat_map(|list| list.attributes);
        let mut facts = Self::default();
        for mut file in files {
            facts.risks.take_from(&mut file);
            for stores in file.stores {
                for name in &stores.types {
                    let positions = facts.stores_by_type.entry(name.clone()).or_default();
                    positions.push(facts.stores.len());
                }
                facts.stores.push(stores);
            }
            facts.destroy_settings.extend(file.destroy_settings);
            facts.names.extend(attributes(file.names));
            facts.unique_names.extend(file.unique_names);
            facts.name_scopes.extend(attributes(file.name_scopes));
            // A plain name identifies an element better than any provider's own key, and the common file comes last.
            facts.element_keys.splice(..0, attributes(file.element_keys));
            facts.tags.extend(file.tags);
            facts.passes.extend(file.passes);
            facts.replacements.extend(file.replacements);
            facts.secret_documents.extend(file.secret_documents);
            facts.restatements.extend(file.restatements);
            facts.children.extend(file.children);
            facts.element_labels.extend(attributes(file.element_labels));
            facts.spellings.extend(file.spellings);
            facts.plain_values.extend(file.plain_values);
        }
        facts
    }

    pub fn name_of<'v>(&'static self, object: Stored<'v>) -> Option<CloudName<'v>> {
        self.name_among(object, |_| true)
    }

    fn name_among<'v>(&'static self, object: Stored<'v>, may_name: impl Fn(&str) -> bool) -> Option<CloudName<'v>> {
        let ranked = |(key, value): (Cow<'v, str>, Stored<'v>)| {
            let rank = self.names.iter().position(|name| *name == key && may_name(name))?;
            Some((rank, value.scalar().filter(|name| !name.is_empty())?))
        };
        let (rank, value) = object.members().filter_map(ranked).min()?;
        let attribute = &self.names[rank];
        Some(CloudName { attribute, value })
    }

    /// The object's name, if no other of its type can have it at the same time.
    pub fn unique_name_of<'v>(&'static self, resource_type: &str, object: Stored<'v>) -> Option<CloudName<'v>> {
        let unique = self.unique_names_of(resource_type)?;
        let is_own_name = |attribute: &str| {
            let mut limits = self.unique_names.iter().filter_map(|it| it.only_in.get(attribute));
            let is_limited = limits.clone().next().is_some();
            !is_limited || limits.any(|types| values::is_any_of(types, resource_type))
        };
        self.name_among(object, is_own_name)
            .or_else(|| self.name_among(object.get(unique.block.as_ref()?).elements().next()?, is_own_name))
    }

    pub fn has_unique_names(&self, resource_type: &str) -> bool {
        self.unique_names_of(resource_type).is_some()
    }

    fn unique_names_of(&self, resource_type: &str) -> Option<&UniqueNames> {
        self.unique_names.iter().find(|unique| {
            resource_type.starts_with(&unique.type_prefix) && !values::is_any_of(&unique.except, resource_type)
        })
    }

    /// Whether any fact says what a change to this type can put at risk, or that it can put nothing at risk.
    pub fn knows_risks_of(&self, resource_type: &str) -> bool {
        self.stores_by_type.contains_key(resource_type) || self.risks.names_type(resource_type)
    }

    /// Whether a value under this key is a name.
    pub fn is_name_attribute(&self, key: &str) -> bool {
        self.names.iter().any(|name| name == key) || key.to_ascii_lowercase().split('_').any(|word| word == "name")
    }

    pub fn is_name_scope(&self, attribute: &str) -> bool {
        self.name_scopes.iter().any(|scope| scope == attribute)
    }

    pub fn element_keys(&self) -> &[String] {
        &self.element_keys
    }

    pub fn element_labels(&self) -> &[String] {
        &self.element_labels
    }

    pub fn children(&self) -> &[Child] {
        &self.children
    }

    /// The attributes that are filled from `attribute`.
    pub fn mirrors_of(&self, attribute: &str) -> &[String] {
        let tags = self.tags.iter().find(|tags| tags.attribute == attribute);
        tags.map_or(&[], |tags| &tags.mirrors)
    }

    /// Whether the attribute holds tags, or mirrors one that does.
    pub fn is_tags(&self, attribute: &str) -> bool {
        self.tags.iter().any(|tags| tags.attribute == attribute) || self.mirrored_by(attribute).is_some()
    }

    /// The attribute that `mirror` is filled from.
    pub fn mirrored_by(&self, mirror: &str) -> Option<&str> {
        let tags = self
            .tags
            .iter()
            .find(|tags| tags.mirrors.iter().any(|each| each == mirror))?;
        Some(&tags.attribute)
    }

    /// The tags that an instance's provider block adds to those in `attribute`.
    pub fn default_tags<'c>(
        &self,
        evaluator: &mut Evaluator<'c>,
        instance: &Instance<'c>,
        attribute: &str,
    ) -> Option<tfcause_language::TracedValue> {
        let tags = self.tags.iter().find(|tags| tags.attribute == attribute)?;
        let outer = evaluator.provider_argument(instance, tags.defaults.first()?)?;
        match tags.defaults.get(1) {
            Some(inner) if !outer.is_unknown() => outer.elements().first().unwrap_or(&outer).member(inner).cloned(),
            _ => Some(outer),
        }
    }

    /// The tags that an object has, under whichever attribute.
    pub fn tags_of<'v>(&self, object: Stored<'v>) -> Option<Stored<'v>> {
        let mut all = self.tags.iter().map(|tags| object.get(&tags.attribute));
        all.find(|tags| !tags.load().is_empty())
    }

    pub fn replacements_of(&self, resource_type: &str) -> Option<&Replacements> {
        let fits = |each: &&Replacements| {
            each.types
                .iter()
                .any(|it| tfcause_model::wildcard::matches(it, resource_type))
        };
        self.replacements.iter().find(fits)
    }

    /// The argument that a type hands on as `attribute`.
    pub fn passed_on_as(&self, resource_type: &str, attribute: &str) -> Option<&str> {
        let passes = self
            .passes
            .iter()
            .find(|each| each.resource_type == resource_type && each.to == attribute)?;
        Some(&passes.from)
    }
}

impl Child {
    pub fn applies_to(&self, child: Stored<'_>) -> bool {
        self.when
            .iter()
            .all(|(name, wanted)| is_set_to(child.get(name), wanted))
    }
}

fn is_set_to(value: Stored<'_>, wanted: &SettingValue) -> bool {
    match wanted {
        SettingValue::Flag(flag) => value.load() == Value::Bool(*flag),
        SettingValue::Number(number) => value.scalar().is_some_and(|text| text.parse() == Ok(*number)),
        SettingValue::Word(word) => value.string().is_some_and(|text| text == *word),
    }
}
