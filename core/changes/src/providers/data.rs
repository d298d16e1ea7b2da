//! Works out which stored data a change destroys.

use tfcause_model::action::Action;
use tfcause_model::plan::ResourceChange;
use tfcause_model::policy::TeamFacts;
use tfcause_model::stored::Stored;
use tfcause_model::value::Value;

use super::file::{DestroySetting, Stores};
use super::values::{holds, holds_any, is_any_of, is_for, is_in_force};
use super::{DestroyEffect, Facts, PartLoss, RemovedParts, attribute_of};

const HELD_BY_POLICY: &str = "its data (the policy calls its type stateful)";
const STORES: [&str; 5] = ["database", "db", "cluster", "bucket", "volume"];
/// Words that can follow "database" in the name of one.
const KINDS_OF_DATABASE: [&str; 8] = [
    "instance",
    "server",
    "system",
    "mysql",
    "postgres",
    "postgresql",
    "mongodb",
    "redis",
];

pub enum Loss<'f> {
    /// The whole object is lost. The text describes the data that it holds.
    Object(&'f str),
    /// An object of a type that we do not know, whose name has this word.
    Inferred(&'static str),
    /// Parts that an update deletes, such as columns.
    Parts(Vec<RemovedParts<'f>>),
}

impl Loss<'_> {
    pub fn is_known(&self) -> bool {
        !matches!(self, Loss::Inferred(_))
    }
}

impl Facts {
    pub fn data_lost_by(
        &'static self,
        resource_change: &ResourceChange<'_>,
        team: &TeamFacts,
    ) -> Option<Loss<'static>> {
        let resource_type = resource_change.parts().resource_type();
        if resource_change.action() == Action::Update {
            let removed = self.risks.removed_parts(resource_change, PartLoss::Data);
            return (!removed.is_empty()).then_some(Loss::Parts(removed));
        }
        if !resource_change.destroys() {
            return None;
        }
        let loss = match self.holds(resource_type, resource_change.change.before) {
            Some(holds) => Loss::Object(holds),
            None if is_any_of(&team.stateful_types, resource_type) => Loss::Object(HELD_BY_POLICY),
            None if self.stores_by_type.contains_key(resource_type) => return None,
            None => Loss::Inferred(self.store_in_name(resource_type)?),
        };
        (!self.data_outlives(resource_type, resource_change.change.before)).then_some(loss)
    }

    fn stores_of(&self, resource_type: &str) -> impl Iterator<Item = &Stores> {
        let positions = self.stores_by_type.get(resource_type).into_iter().flatten();
        positions.map(|&at| &self.stores[at])
    }

    fn holds(&self, resource_type: &str, object: Stored<'_>) -> Option<&str> {
        let mut all = self.stores_of(resource_type);
        let stores = all.find(|stores| stores.when.is_empty() || holds_any(&object.load(), &stores.when))?;
        Some(&stores.holds)
    }

    pub fn holds_short_lived_data(&self, resource_type: &str) -> bool {
        self.stores_of(resource_type).any(|stores| stores.short_lived)
    }

    /// Whether objects of a type hold data only if they have certain settings.
    pub fn may_hold_data(&self, resource_type: &str) -> bool {
        self.stores_of(resource_type).any(|stores| !stores.when.is_empty())
    }

    /// Whether objects of a type are known to have a setting that refuses their deletion. A fact for all types says
    /// nothing of one, so it counts only for those that hold data or carry traffic.
    pub fn can_be_protected(&self, resource_type: &str) -> bool {
        let is_worth_protecting = self.stores_of(resource_type).any(|stores| stores.when.is_empty())
            || self.store_in_name(resource_type).is_some()
            || self.risks.carrier(resource_type).is_some();
        let mut protections = self
            .destroy_settings
            .iter()
            .filter(|setting| setting.effect == DestroyEffect::Protected);
        protections.any(|setting| {
            if setting.types.is_empty() {
                is_worth_protecting
            } else {
                is_for(&setting.types, resource_type)
            }
        })
    }

    /// Returns a description of the data that would be lost if the object were destroyed.
    pub fn data_held_by(&'static self, resource_type: &str, object: Stored<'_>) -> Option<&'static str> {
        let holds = self.holds(resource_type, object)?;
        (!self.data_outlives(resource_type, object)).then_some(holds)
    }

    /// Whether the data survives the object's delete. If a replica's source is destroyed too, the loss is reported on
    /// the source.
    fn data_outlives(&'static self, resource_type: &str, object: Stored<'_>) -> bool {
        let effects = self.destroy_effects(resource_type, object);
        effects
            .iter()
            .any(|(effect, _)| matches!(effect, DestroyEffect::Spared | DestroyEffect::Copy))
    }

    /// Only the end of a name says what the thing is: a `bucket_policy` is no bucket.
    pub(super) fn store_in_name(&self, resource_type: &str) -> Option<&'static str> {
        let is_version = |word: &&str| word.strip_prefix('v').is_some_and(|rest| rest.parse::<u8>().is_ok());
        let mut words = resource_type.split_once('_')?.1.rsplit('_').skip_while(is_version);
        let mut last = words.next()?;
        if KINDS_OF_DATABASE.contains(&last) {
            last = words.next().filter(|word| ["database", "db"].contains(word))?;
        }
        let store = STORES.into_iter().find(|store| *store == last)?;
        (!is_any_of(&self.risks.stateless, resource_type)).then_some(store)
    }

    /// Returns the effects that an object's settings have on its delete, each with the attribute that causes it.
    pub fn destroy_effects(
        &'static self,
        resource_type: &str,
        object: Stored<'_>,
    ) -> Vec<(DestroyEffect, &'static str)> {
        let paths = self.destroy_paths.get_or_make(resource_type, || {
            let settings = self
                .destroy_settings
                .iter()
                .filter(|it| is_for(&it.types, resource_type));
            let paths = settings.flat_map(|setting| {
                setting
                    .attributes
                    .iter()
                    .map(move |path| (attribute_of(path), setting, path.as_str()))
            });
            paths.collect()
        });
        let mut effects = Vec::new();
        for (name, value) in object.members() {
            for &(_, setting, path) in paths.iter().filter(|(attribute, ..)| *attribute == name) {
                let part = Value::Object(vec![(name.clone(), value.load())]);
                if holds(&part, path, &setting.values) && setting.is_in_force(object) {
                    effects.push((setting.effect, path));
                }
            }
        }
        effects
    }
}

impl DestroySetting {
    fn is_in_force(&self, object: Stored<'_>) -> bool {
        if self.when.is_empty() && self.unless.is_empty() {
            return true;
        }
        is_in_force(&object.load(), &self.when, &self.unless)
    }
}
