//! The shape of a file in `providers/`. The build script reads this too, so a mistake in one fails the build.
//!
//! A fact about an attribute holds for the types of every provider, since providers copy each other's names.

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProviderFile {
    pub stores: Vec<Stores>,
    pub destroy_settings: Vec<DestroySetting>,
    /// Attributes that name an object in its cloud, the most telling first.
    pub names: Vec<Attributes>,
    pub unique_names: Vec<UniqueNames>,
    /// A name need only be unique within these.
    pub name_scopes: Vec<Attributes>,
    /// Members that tell the elements of a list apart.
    pub element_keys: Vec<Attributes>,
    pub tags: Vec<Tags>,
    pub passes: Vec<Passes>,
}

/// Where a fact can be checked. Every fact must have one, and none is packed into the program.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Source;

impl From<String> for Source {
    fn from(_: String) -> Self {
        Source
    }
}

impl From<Source> for String {
    fn from(_: Source) -> Self {
        String::new()
    }
}

/// Types that hold data.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stores {
    /// What is lost with one, to go before "will be lost".
    pub holds: String,
    pub types: Vec<String>,
    source: Source,
}

/// A value of the old object that changes what its delete does.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DestroySetting {
    pub attributes: Vec<String>,
    pub values: Vec<Setting>,
    pub effect: Effect,
    source: Source,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Setting {
    Flag(bool),
    Word(String),
}

/// Where several apply to one object, the first is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    NoFinalSnapshot,
    FinalSnapshot,
    EmptiedFirst,
    RefusedUnlessEmpty,
    /// The delete fails.
    Protected,
    /// The provider only drops the object from the state.
    Spared,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attributes {
    pub attributes: Vec<String>,
    source: Source,
}

/// Types of which two objects cannot have one name.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UniqueNames {
    pub type_prefix: String,
    /// The block that holds the name, if the top level does not.
    pub block: Option<String>,
    source: Source,
}

/// Labels for people. No provider replaces an object for them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tags {
    pub attribute: String,
    /// Attributes that the provider fills from it: they change with it, and are no edit of their own.
    pub mirrors: Vec<String>,
    /// The argument of the provider block that holds tags for every resource, and the argument inside it, if any.
    pub defaults: Vec<String>,
    source: Source,
}

/// A type that hands an argument on as a computed attribute.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Passes {
    #[serde(rename = "type")]
    pub resource_type: String,
    pub from: String,
    pub to: String,
    source: Source,
}
