//! One changing instance, and its changing attributes.

use std::borrow::Cow;
use std::sync::OnceLock;

use tfcause_model::action::Action;
use tfcause_model::change::{self, AttributeChange};
use tfcause_model::deltas::Deltas;
use tfcause_model::path::Step;
use tfcause_model::plan::{ResourceChange, ResourceChangeId};
use tfcause_model::state::Object;
use tfcause_model::stored::Stored;

use crate::index::group::GroupId;

index_vec::define_index_type! {
    /// The listed changes come first and in order, so an id below their number is also a position among them.
    pub(crate) struct InstanceId = usize;
}

pub(crate) struct ChangedInstance<'p> {
    pub resource_change_id: ResourceChangeId,
    pub resource_change: &'p ResourceChange<'p>,
    pub action: Action,
    pub group: GroupId,
    pub key: Option<Step>,
    pub prior: Option<&'p Object<'p>>,
    pub drift: Option<&'p ResourceChange<'p>>,
    /// The values after the last apply. They are used if the change has no `before`.
    earlier: Stored<'p>,
    /// The change's own deltas, if the plan has them at hand.
    own_deltas: Option<Deltas<'p>>,
    moving: OnceLock<ChangingValues<'p>>,
}

struct ChangingValues<'p> {
    /// The attributes that the plan changes, then those that only changed outside Terraform.
    deltas: Deltas<'p>,
    planned: usize,
}

impl<'p> ChangedInstance<'p> {
    pub(crate) fn new(
        resource_change_id: ResourceChangeId,
        resource_change: &'p ResourceChange<'p>,
        group: GroupId,
        drift: Option<&'p ResourceChange<'p>>,
        last_result: Option<Stored<'p>>,
        own_deltas: Option<Deltas<'p>>,
    ) -> Self {
        Self {
            resource_change_id,
            resource_change,
            action: resource_change.action(),
            group,
            key: resource_change.parts().instance_key(),
            prior: None,
            drift,
            earlier: last_result
                .or(drift.map(|drift| drift.change.before))
                .unwrap_or_default(),
            own_deltas,
            moving: OnceLock::new(),
        }
    }

    fn moving(&self) -> &ChangingValues<'p> {
        self.moving.get_or_init(|| {
            let change = &self.resource_change.change;
            let mut deltas = if change.before.is_null() {
                change::deltas(self.earlier, change.after).into()
            } else {
                self.own_deltas.clone().unwrap_or_else(|| change.deltas().into())
            };
            let planned = deltas.len();
            if let Some(drift) = self.drift {
                let mut outside = drift.change.deltas();
                outside.retain(|drifted| deltas.iter().all(|own| own.name != drifted.name));
                deltas = deltas.iter().cloned().chain(outside).collect();
            }
            ChangingValues { deltas, planned }
        })
    }

    /// The attributes that the plan changes.
    pub fn deltas(&self) -> &[AttributeChange<'p>] {
        let moving = self.moving();
        &moving.deltas[..moving.planned]
    }

    pub fn delta(&self, name: &str) -> Option<&AttributeChange<'p>> {
        self.deltas().iter().find(|delta| delta.name == name)
    }

    /// The old values of the changing attributes that are strings or numbers.
    pub fn old_scalars(&self) -> impl Iterator<Item = Cow<'p, str>> {
        self.moving_values().iter().filter_map(|delta| delta.before.scalar())
    }

    /// Every attribute that a reader sees change, whether by the plan or outside Terraform.
    pub fn moving_values(&self) -> &[AttributeChange<'p>] {
        &self.moving().deltas
    }
}
