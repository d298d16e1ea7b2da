//! Small plans for testing one rule at a time. Whole recorded plans are tested in `core/tests`.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tfcause_changes::{drift, renames};
use tfcause_model::address::Address;
use tfcause_model::deltas::PlanDeltas;
use tfcause_model::path;
use tfcause_model::plan::Plan;
use tfcause_read::{FileId, InputFile};

use crate::Attribution;

/// In `after`, the string `"?"` stands for a top-level value that is unknown.
#[derive(Default)]
pub struct PlanFixture {
    changes: Vec<Value>,
    drift: Vec<Value>,
    /// The arguments of each block.
    blocks: BTreeMap<String, Value>,
    prior: BTreeMap<String, Value>,
    sources: Option<String>,
}

fn resource_change(address: &str, actions: &str, before: Value, mut after: Value) -> Value {
    let mut unknown = json!({});
    if let Some(members) = after.as_object_mut() {
        for (name, _) in members.iter().filter(|(_, value)| *value == "?") {
            unknown[name] = json!(true);
        }
        members.retain(|_, value| value != "?");
    }
    let actions: Vec<_> = actions.split(',').collect();
    let change = json!({"actions": actions, "before": before, "after": after, "after_unknown": unknown});
    json!({"address": address, "change": change})
}

impl PlanFixture {
    pub fn change(mut self, address: &str, actions: &str, before: Value, after: Value) -> Self {
        self.blocks
            .entry(Address::split(address).resource.into())
            .or_insert(json!({}));
        self.changes.push(resource_change(address, actions, before, after));
        self
    }

    pub fn updated(self, address: &str, before: Value, after: Value) -> Self {
        self.change(address, "update", before, after)
    }

    pub fn replaced(self, address: &str, before: Value, after: Value) -> Self {
        self.change(address, "delete,create", before, after)
    }

    fn last_change(&mut self) -> &mut Value {
        self.changes.last_mut().unwrap()
    }

    pub fn forced_by(mut self, attribute: &str) -> Self {
        self.last_change()["change"]["replace_paths"] = json!([[attribute]]);
        self
    }

    pub fn because(mut self, reason: &str) -> Self {
        self.last_change()["action_reason"] = json!(reason);
        self
    }

    pub fn moved_from(mut self, address: &str) -> Self {
        self.last_change()["previous_address"] = json!(address);
        self
    }

    pub fn drifted(mut self, address: &str, applied: Value, found: Value) -> Self {
        self.drift.push(resource_change(
            address,
            if found.is_null() { "delete" } else { "update" },
            applied,
            found,
        ));
        self
    }

    pub fn reads(mut self, block: &str, argument: &str, references: &[&str]) -> Self {
        self.blocks.get_mut(block).unwrap()[argument] = json!({"references": references});
        self
    }

    /// Configures an argument with an expression that names nothing.
    pub fn sets(self, block: &str, argument: &str) -> Self {
        self.reads(block, argument, &[])
    }

    fn prior_object(&mut self, address: &str) -> &mut Value {
        self.prior.entry(address.into()).or_insert(json!({"address": address}))
    }

    pub fn depends(mut self, address: &str, dependencies: &[&str]) -> Self {
        self.prior_object(address)["depends_on"] = json!(dependencies);
        self
    }

    pub fn tainted(mut self, address: &str) -> Self {
        self.prior_object(address)["tainted"] = json!(true);
        self
    }

    pub fn sources(mut self, text: &str) -> Self {
        self.sources = Some(text.into());
        self
    }

    fn analysed<T>(&self, look: impl FnOnce(&Plan<'_>, &Attribution<'_>) -> T) -> T {
        let blocks = self
            .blocks
            .iter()
            .map(|(address, arguments)| json!({"address": address, "expressions": arguments}));
        let plan = json!({
            "format_version": "1.2",
            "resource_changes": self.changes,
            "resource_drift": self.drift,
            "prior_state": {"values": {"root_module": {"resources": self.prior.values().collect::<Vec<_>>()}}},
            "configuration": {"root_module": {"resources": blocks.collect::<Vec<_>>()}},
        });
        let mut files = vec![InputFile::new("plan.json".into(), plan.to_string().into())];
        files.extend(
            self.sources
                .clone()
                .map(|text| InputFile::new("main.tf".into(), text.into())),
        );
        let reading = tfcause_read::read(files.iter().enumerate().map(|(at, file)| (FileId(at), file)));
        assert_eq!(reading.inputs.root_modules[0].sources.is_some(), self.sources.is_some());
        let root_module = &reading.inputs.root_modules[0];
        let plan = root_module.plan.as_ref().unwrap();
        let loses_data = vec![false; plan.listed().count()];
        look(
            plan,
            &crate::attribute(
                plan,
                root_module,
                &renames::find(plan),
                &drift::find(plan, &[]),
                &PlanDeltas::new(plan),
                &loses_data,
            ),
        )
    }

    /// The hops into a change, and then the causes of its action that start at it.
    pub fn why(&self, address: &str) -> Vec<String> {
        self.analysed(|plan, found| {
            let mut listed = plan.listed().zip(&found.dependency_paths);
            let ((id, _), dependency_path) = listed.find(|((_, change), _)| change.address() == address).unwrap();
            let mut reasons = Vec::new();
            for hop in &dependency_path.hops {
                let from = format!(
                    "{}.{}",
                    plan.changes[hop.from].address(),
                    path::show(&hop.from_attribute)
                );
                reasons.push(format!(
                    "{} <- {} ({:?})",
                    path::show(&hop.attribute),
                    from.trim_end_matches('.'),
                    hop.evidence
                ));
            }
            for cause in dependency_path
                .causes_behind(&[], &[])
                .into_iter()
                .map(|id| &found.causes[id])
            {
                if cause.instances.contains(&id) || cause.renamed_to.contains(&id) {
                    reasons.push(format!("{:?} ({:?})", cause.start, cause.evidence));
                }
            }
            reasons
        })
    }

    /// The path of every edit that a cause names.
    pub fn edits(&self) -> Vec<String> {
        self.analysed(|_, found| {
            found
                .causes
                .iter()
                .flat_map(|cause| &cause.edits)
                .map(|edit| path::show(&edit.path))
                .collect()
        })
    }
}
