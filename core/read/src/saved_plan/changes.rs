//! Reads a saved plan's changes to resources and outputs.

use prost::Message;
use prost::bytes::Bytes;
use rustc_hash::FxHashMap;
use tfcause_model::action::{Reason, Verb, Verbs};
use tfcause_model::address::{self, ResourceMode};
use tfcause_model::change::{Change, Import};
use tfcause_model::order::{Order, distinct};
use tfcause_model::parallel;
use tfcause_model::path::Paths;
use tfcause_model::path::{self, Path, Step};
use tfcause_model::plan::{Output, ResourceChange};
use tfcause_model::state::{Object, ObjectKey, State};
use tfcause_model::stored::Store;
use tfcause_model::value::Value;

use super::archive::Archive;
use super::messages::{self, ProtoResourceChange, ProtoValue, TerraformImport, TofuImport};
use super::values;
use crate::{Fault, json};

/// Action reasons, indexed by their protobuf enum values.
const REASONS: [Reason; 15] = [
    Reason::Unstated,
    Reason::Tainted,
    Reason::Requested,
    Reason::CannotUpdate,
    Reason::NoResourceConfig,
    Reason::WrongRepetition,
    Reason::CountIndex,
    Reason::EachKey,
    Reason::NoModule,
    Reason::Triggered,
    Reason::ConfigUnknown,
    Reason::DependencyPending,
    Reason::NoMoveTarget,
    Reason::CheckNested,
    Reason::EnabledFalse,
];

pub(super) struct ChangeReader<'s, 'a> {
    store: &'a Store,
    refreshed: FxHashMap<ObjectKey<'s>, &'s Object<'a>>,
}

impl<'s, 'a> ChangeReader<'s, 'a> {
    pub fn new(store: &'a Store, refreshed: &'s State<'a>) -> Self {
        let refreshed = refreshed.by_key();
        Self { store, refreshed }
    }

    pub fn planned(&self, archive: &mut Archive<'_>) -> Result<Vec<ResourceChange<'a>>, Fault> {
        let read = |encoded| {
            let written = ProtoResourceChange::decode(encoded).map_err(|_| Fault::DamagedArchive)?;
            self.resource_change(&written)
        };
        let mut changes = Vec::with_capacity(self.refreshed.len());
        archive.plan(&mut |some: Vec<Bytes>| changes.extend(parallel::map_owned(some, read)))?;
        in_order(changes)
    }

    pub fn drift(&self, written: &[ProtoResourceChange]) -> Result<Vec<ResourceChange<'a>>, Fault> {
        in_order(parallel::map(written, |each| self.resource_change(each)))
    }

    pub fn resource_change(&self, written: &ProtoResourceChange) -> Result<ResourceChange<'a>, Fault> {
        let address = written.full_address();
        let deposed = Some(written.deposed.as_str()).filter(|key| !key.is_empty());
        let key = ObjectKey {
            address: &address,
            deposed,
        };
        let mut change = self.change(written.change.as_ref(), self.refreshed.get(&key).copied())?;
        change.replace_paths = written.replace_paths.iter().map(values::path).collect();

        let has_moved = !written.previous_address.is_empty() && written.previous_address != address;
        let mut resource_change = ResourceChange::new(address.into(), change);
        resource_change.previous_address = has_moved.then(|| written.previous_address.clone().into());
        resource_change.deposed = deposed.map(Box::from);
        resource_change.reason = REASONS.get(written.reason as usize).copied().unwrap_or(Reason::Other);
        Ok(resource_change)
    }

    pub fn output(&self, written: &messages::ProtoOutput) -> Result<Output<'a>, Fault> {
        let mut change = self.change(written.change.as_ref(), None)?;
        if written.sensitive {
            change.sensitive = [Path::new()].into();
        }
        let name = written.name.clone();
        Ok(Output { name, change })
    }

    fn change(
        &self,
        written: Option<&messages::ProtoChange>,
        in_state: Option<&Object<'a>>,
    ) -> Result<Change<'a>, Fault> {
        let written = written.ok_or(Fault::DamagedArchive)?;
        let verbs = Verbs::new(written.verbs());
        let keep = |packed: &ProtoValue| {
            let mut value = values::read(packed)?;
            if let Some(object) = in_state
                && values::may_hide_numbers(&value)
            {
                values::restore_numbers(&mut value, &object.values());
            }
            let held = in_state.map(|object| object.attributes).unwrap_or_default();
            Ok(self.store.keep_unless_it_is(held, &value))
        };
        let sides = written.values.iter().map(keep).collect::<Result<Vec<_>, Fault>>()?;
        let (before, after) = match (verbs.steps(), &sides[..]) {
            (_, &[before, after]) => (before, after),
            ([Verb::NoOp], &[both]) => (both, both),
            ([Verb::Create], &[after]) => (Default::default(), after),
            ([Verb::Delete | Verb::Forget | Verb::Unknown(_)], &[before]) => (before, Default::default()),
            ([Verb::Unknown(_)], _) => Default::default(),
            _ => return Err(Fault::DamagedArchive),
        };
        let marks = written.before_sensitive.iter().chain(&written.after_sensitive);
        Ok(Change {
            verbs,
            before: before.known,
            after,
            sensitive: distinct(marks.map(values::path)).into(),
            replace_paths: Paths::new(),
            import: self.import(written)?.map(Box::new),
        })
    }

    fn import(&self, written: &messages::ProtoChange) -> Result<Option<Import<'a>>, Fault> {
        let Some(bytes) = &written.import else { return Ok(None) };
        let import = TerraformImport::decode(bytes.clone()).map_err(|_| Fault::DamagedArchive)?;
        let identity = import
            .identity
            .or_else(|| TofuImport::decode(bytes.clone()).ok()?.identity);
        let identity = identity.as_ref().map_or(Ok(Value::Null), values::read)?;
        let unless_empty = |text: &String| (!text.is_empty()).then(|| text.clone().into());
        Ok(Some(Import {
            id: unless_empty(&import.id),
            identity: self.store.keep(&identity).known,
            generated_config: unless_empty(&written.generated_config),
        }))
    }
}

impl messages::ProtoChange {
    fn verbs(&self) -> Vec<Verb> {
        match self.action {
            0 => vec![Verb::NoOp],
            1 => vec![Verb::Create],
            2 => vec![Verb::Read],
            3 => vec![Verb::Update],
            5 => vec![Verb::Delete],
            6 => vec![Verb::Delete, Verb::Create],
            7 => vec![Verb::Create, Verb::Delete],
            8 => vec![Verb::Forget],
            // OpenTofu 1.11 has the same number for opening an ephemeral resource.
            9 if self.values.is_empty() => vec![Verb::named("open")],
            9 => vec![Verb::Create, Verb::Forget],
            10 => vec![Verb::Forget, Verb::Create],
            other => vec![Verb::named(&format!("action {other}"))],
        }
    }
}

impl ProtoResourceChange {
    pub fn full_address(&self) -> String {
        self.address.clone().unwrap_or_else(|| {
            let mode = if self.is_data { "data" } else { "managed" };
            let key = self.key.clone().map(Step::Key);
            let key = key.or(self.index.map(|index| Step::Index(index as usize)));
            let block = json::block_address(&self.module, mode, &self.kind, &self.name);
            block + &key.map(|key| key.to_string()).unwrap_or_default()
        })
    }

    pub fn has_action(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.action != 0)
    }
}

/// Sorts resource changes as plan JSON does. The saved plan has them in no particular order.
fn in_order(read: Vec<Result<ResourceChange<'_>, Fault>>) -> Result<Vec<ResourceChange<'_>>, Fault> {
    let mut changes = read.into_iter().collect::<Result<Vec<_>, _>>()?;
    let modules = distinct(changes.iter().map(|each| each.parts().module));
    let mut modules = Vec::from_iter(modules.into_iter().map(String::from));
    // Shallower modules come first, and within each module its data sources.
    modules.order_by_key(|module| {
        let calls = address::calls(module).map(|call| (call.name.to_owned(), path::parse_key(call.key)));
        let calls = Vec::from_iter(calls);
        (calls.len(), calls)
    });
    let ranks: FxHashMap<_, _> = modules.iter().map(String::as_str).zip(0..).collect();
    changes.order_by_key(|each| {
        let address = each.parts();
        let in_module = (
            address.mode() != ResourceMode::Data,
            address.resource.to_owned(),
            address.instance_key(),
        );
        (ranks[address.module], in_module, each.deposed.clone())
    });
    Ok(changes)
}
