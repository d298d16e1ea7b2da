//! Joins origins into causes: the same edit in many places, or edits that one variable feeds, are one cause.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, InstanceId};
use super::chains::{Chains, OriginId};
use super::renames::Rename;
use super::{Edit, Origin};
use crate::address::{self, Address};
use crate::diff::{MIRRORS, split_words};
use crate::path::Step;
use crate::report::{Action, CauseKind};
use crate::value::Value;

/// Origins that share any key are joined.
#[derive(PartialEq, Eq, Hash)]
enum Key<'o> {
    SameEdit(Vec<&'o str>, &'o Value<'static>, &'o Value<'static>),
    /// The same words replaced in values that the same variables feed.
    SameFeed(&'o [String], String, String),
    /// One argument of one resource block, which is told by where its configuration lies in memory.
    SameArgument(usize, Vec<&'o str>),
    Place(String),
}

/// The origins of each cause.
pub(super) fn join(catalog: &Catalog<'_>, chains: &Chains, renames: &[Rename]) -> Vec<Vec<OriginId>> {
    let partner: FxHashMap<_, _> = renames
        .iter()
        .flat_map(|rename| [(rename.from, rename), (rename.to, rename)])
        .collect();
    let is_change =
        |instance: InstanceId| matches!(catalog.instances[instance].action, Action::Update | Action::Replace);
    let reached = chains
        .nodes
        .iter()
        .filter(|node| is_change(node.instance))
        .flat_map(|node| node.links.iter());
    let leading: FxHashSet<_> = reached.map(|(_, link)| link.from).collect();

    let mut parent: Vec<OriginId> = (0..chains.origins.len()).collect();
    let mut first_with = FxHashMap::default();
    for (id, origin) in chains.origins.iter().enumerate() {
        let keys = match &origin.edit {
            Some(edit) => edit_keys(catalog, origin, edit),
            None => vec![Key::Place(place(
                catalog,
                origin,
                partner.get(&origin.instance).copied(),
                leading.contains(&origin.instance),
            ))],
        };
        for key in keys {
            let other = *first_with.entry((origin.kind, origin.note, key)).or_insert(id);
            let (a, b) = (root(&mut parent, id), root(&mut parent, other));
            parent[a.max(b)] = a.min(b);
        }
    }
    let mut joined: Vec<Vec<OriginId>> = vec![Vec::new(); parent.len()];
    (0..parent.len()).for_each(|id| joined[root(&mut parent, id)].push(id));

    // Several edits to the very same instances read as one cause.
    let (mut groups, mut position) = (Vec::<Vec<OriginId>>::new(), FxHashMap::default());
    for group in joined.into_iter().filter(|group| !group.is_empty()) {
        let mut instances: Vec<_> = group.iter().map(|&id| chains.origins[id].instance).collect();
        instances.sort_unstable();
        instances.dedup();
        let first = &chains.origins[group[0]];
        let at = *position
            .entry((first.kind, first.note, instances))
            .or_insert(groups.len());
        groups.resize(groups.len().max(at + 1), Vec::new());
        groups[at].extend(group);
    }
    groups
}

fn root(parent: &mut [OriginId], mut id: OriginId) -> OriginId {
    while parent[id] != id {
        parent[id] = parent[parent[id]];
        id = parent[id];
    }
    id
}

fn edit_keys<'o>(catalog: &Catalog<'_>, origin: &Origin, edit: &'o Edit) -> Vec<Key<'o>> {
    let unmirrored = |name: &'o str| {
        MIRRORS
            .iter()
            .find(|(mirror, _)| *mirror == name)
            .map_or(name, |(_, of)| of)
    };
    let mut names: Vec<_> = edit.path.iter().filter_map(Step::name).map(unmirrored).collect();
    // A tag is the same edit wherever a resource type keeps its tags.
    names.drain(..names.iter().position(|name| *name == "tags").unwrap_or_default());
    let mut keys = vec![Key::SameEdit(names.clone(), &edit.before, &edit.after)];
    keys.extend(
        catalog
            .group_of(origin.instance)
            .block
            .map(|block| Key::SameArgument(std::ptr::from_ref(block).addr(), names)),
    );
    if let Some((old, new)) = edit
        .before
        .text()
        .zip(edit.after.text())
        .filter(|_| !edit.fed_by.is_empty())
    {
        let (old, new) = (split_words(old), split_words(new));
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        keys.push(Key::SameFeed(
            &edit.fed_by,
            old[head..old.len() - tail].concat(),
            new[head..new.len() - tail].concat(),
        ));
    }
    keys
}

/// What origins with no edit must share to be one cause. `leads` says whether other changes follow from this one.
fn place(catalog: &Catalog<'_>, origin: &Origin, rename: Option<&Rename>, leads: bool) -> String {
    let parts = |id: InstanceId| catalog.instances[id].entry.parts();
    let module = |address: Address<'_>| {
        address::calls(address.module)
            .map(|(name, _)| format!("{name}."))
            .collect::<String>()
    };
    let own = parts(origin.instance);
    match (origin.kind, rename.map(|rename| (parts(rename.from), parts(rename.to)))) {
        (CauseKind::Renamed, Some((from, to))) if from.module != to.module => {
            format!("{} {}", module(from), module(to))
        }
        (CauseKind::Renamed, Some((from, to))) => format!("{} {}", from.block(), to.block()),
        (CauseKind::Removed, _) => match catalog.instances[origin.instance].entry.reason() {
            "delete_because_no_module" => address::calls(own.module).next().unwrap_or_default().0.into(),
            "delete_because_no_resource_config" | "" => module(own),
            _ => own.block(),
        },
        (CauseKind::Drift | CauseKind::Tainted | CauseKind::Requested, _) => own.block(),
        (CauseKind::Created, _) if leads => own.block(),
        _ => String::new(),
    }
}
