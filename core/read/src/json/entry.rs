//! One member of `resource_changes` or `resource_drift`.

use std::borrow::Cow;

use serde::Deserialize;
use tfcause_model::action::{DeferralReason, Reason, Verb, Verbs};
use tfcause_model::change::{Change, Import, Planned};
use tfcause_model::order::distinct;
use tfcause_model::plan::Entry;
use tfcause_model::stored::Stored;

use super::{Text, block_address, bracketed, text};
use crate::stream::Kind::{Address, Any, Mask, Values};
use crate::stream::{Column, Kind, Layout};

/// The cells that [`ReadEntry::lifted`] takes.
pub(crate) const ENTRY: Layout = Layout {
    columns: &[
        Column("address", Address),
        Column("previous_address", Kind::Text),
        Column("deposed", Kind::Text),
        Column("action_reason", Kind::Text),
    ],
    inner: Some((
        "change",
        &[
            Column("actions", Any),
            Column("before", Values),
            Column("after", Values),
            Column("after_unknown", Any),
            Column("before_sensitive", Mask),
            Column("after_sensitive", Mask),
            Column("replace_paths", Any),
            Column("importing", Any),
            Column("generated_config", Any),
        ],
    )),
};

#[derive(Deserialize)]
#[serde(try_from = "WrittenEntry<'a>", bound(deserialize = "'de: 'a"))]
pub(super) struct ReadEntry<'a> {
    pub entry: Entry<'a>,
    /// Whether it says what is sensitive, even if nothing is.
    pub has_mask: bool,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct Deferred<'a> {
    reason: Option<Text<'a>>,
    resource_change: ReadEntry<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct WrittenEntry<'a> {
    address: Option<Text<'a>>,
    module_address: Option<Text<'a>>,
    mode: Option<Text<'a>>,
    #[serde(rename = "type")]
    kind: Option<Text<'a>>,
    name: Option<Text<'a>>,
    index: Stored<'a>,
    previous_address: Option<Text<'a>>,
    deposed: Option<Text<'a>>,
    change: Option<WrittenChange<'a>>,
    action_reason: Option<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct WrittenChange<'a> {
    actions: Stored<'a>,
    before: Stored<'a>,
    after: Stored<'a>,
    after_unknown: Stored<'a>,
    before_sensitive: Stored<'a>,
    after_sensitive: Stored<'a>,
    replace_paths: Stored<'a>,
    importing: Stored<'a>,
    generated_config: Stored<'a>,
}

impl<'a> TryFrom<WrittenEntry<'a>> for ReadEntry<'a> {
    type Error = &'static str;

    fn try_from(mut written: WrittenEntry<'a>) -> Result<Self, Self::Error> {
        let address = match written.address.take() {
            Some(address) => address.0,
            None => written.address_from_parts().ok_or("a change has no address")?.into(),
        };
        Ok(written.read(address))
    }
}

impl<'a> ReadEntry<'a> {
    pub fn lifted([address, previous_address, deposed, action_reason, change @ ..]: [Stored<'a>; 13]) -> Self {
        let written = WrittenEntry {
            previous_address: text(previous_address),
            deposed: text(deposed),
            action_reason: text(action_reason),
            change: Some(WrittenChange::lifted(change)),
            ..WrittenEntry::default()
        };
        written.read(address.string().unwrap_or_default())
    }
}

impl<'a> WrittenEntry<'a> {
    fn read(self, address: Cow<'a, str>) -> ReadEntry<'a> {
        let change = self.change.unwrap_or_default();
        let has_mask = !change.after_sensitive.is_null();
        let mut entry = Entry::new(address, change.read());
        entry.previous_address = self.previous_address.map(|text| text.0.into());
        entry.deposed = self.deposed.map(|text| text.0.into());
        entry.reason = reason(self.action_reason.as_deref().unwrap_or_default());
        ReadEntry { entry, has_mask }
    }

    /// The first releases to report drift gave only the parts of its address.
    fn address_from_parts(&self) -> Option<String> {
        let module = self.module_address.as_deref().unwrap_or_default();
        let mode = self.mode.as_deref().unwrap_or_default();
        let block = block_address(module, mode, self.kind.as_deref()?, self.name.as_deref()?);
        Some(block + &bracketed(self.index))
    }
}

impl<'a> WrittenChange<'a> {
    fn lifted([actions, before, after, after_unknown, rest @ ..]: [Stored<'a>; 9]) -> Self {
        let [
            before_sensitive,
            after_sensitive,
            replace_paths,
            importing,
            generated_config,
        ] = rest;
        Self {
            actions,
            before,
            after,
            after_unknown,
            before_sensitive,
            after_sensitive,
            replace_paths,
            importing,
            generated_config,
        }
    }

    fn read(self) -> Change<'a> {
        let masks = [self.before_sensitive, self.after_sensitive];
        let import = (!self.importing.is_null()).then(|| Import {
            id: self.importing.get("id").scalar(),
            identity: self.importing.get("identity"),
            generated_config: self.generated_config.scalar(),
        });
        Change {
            verbs: Verbs::new(self.actions.elements().map(verb).collect()),
            before: self.before,
            after: Planned::new(self.after, self.after_unknown),
            sensitive: distinct(masks.into_iter().flat_map(Stored::marked_paths)).into(),
            replace_paths: self
                .replace_paths
                .elements()
                .map(|path| path.load().to_path())
                .collect(),
            import: import.map(Box::new),
        }
    }
}

/// The change to an output, which has the shape of a resource's.
pub(super) fn output_change(change: Stored<'_>) -> Change<'_> {
    let written = WrittenChange {
        actions: change.get("actions"),
        before: change.get("before"),
        after: change.get("after"),
        after_unknown: change.get("after_unknown"),
        before_sensitive: change.get("before_sensitive"),
        after_sensitive: change.get("after_sensitive"),
        ..WrittenChange::default()
    };
    written.read()
}

fn verb(written: Stored<'_>) -> Verb {
    match written.scalar() {
        Some(name) => Verb::named(&name),
        None => Verb::Unknown(written.load().to_string().into()),
    }
}

fn reason(written: &str) -> Reason {
    match written {
        "" => Reason::Unstated,
        "replace_because_cannot_update" => Reason::CannotUpdate,
        "replace_because_tainted" => Reason::Tainted,
        "replace_by_request" => Reason::Requested,
        "replace_by_triggers" => Reason::Triggered,
        "delete_because_no_resource_config" => Reason::NoResourceConfig,
        "delete_because_no_module" => Reason::NoModule,
        "delete_because_count_index" => Reason::CountIndex,
        "delete_because_each_key" => Reason::EachKey,
        "delete_because_wrong_repetition" => Reason::WrongRepetition,
        "delete_because_no_move_target" => Reason::NoMoveTarget,
        "delete_because_enabled_false" => Reason::EnabledFalse,
        "read_because_config_unknown" => Reason::ConfigUnknown,
        "read_because_dependency_pending" => Reason::DependencyPending,
        "read_because_check_nested" => Reason::CheckNested,
        _ => Reason::Other,
    }
}

impl<'a> Deferred<'a> {
    pub fn read(self) -> (DeferralReason, Entry<'a>) {
        let reason = match self.reason.as_deref().unwrap_or_default() {
            "instance_count_unknown" => DeferralReason::InstanceCountUnknown,
            "resource_config_unknown" => DeferralReason::ResourceConfigUnknown,
            "provider_config_unknown" => DeferralReason::ProviderConfigUnknown,
            "absent_prereq" | "deferred_prereq" => DeferralReason::MissingPrerequisite,
            _ => DeferralReason::Other,
        };
        (reason, self.resource_change.entry)
    }
}
