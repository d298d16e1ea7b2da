//! Joins origins into causes: the same edit in many places, or edits that one variable feeds, are one cause.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::order::distinct;
use tfcause_model::path::Step;
use tfcause_model::value::Value;

use super::catalog::{BlockId, Catalog, InstanceId};
use super::chains::{Chains, OriginId};
use super::explain::{FoundEdit, Origin};
use super::{CauseKind, Feed, Start};
use crate::diff::words;
use crate::lifecycle::Removal;
use crate::providers;

/// Origins that start in the same way and share any one of these are joined.
#[derive(PartialEq, Eq, Hash)]
enum Bond<'o> {
    SameEdit(Vec<&'o str>, &'o Value<'static>, &'o Value<'static>),
    /// The same words replaced in values that the same variables feed.
    SameFeed(&'o [Feed], [String; 2]),
    SameArgument(BlockId, Vec<&'o str>),
    SameBlock(BlockId),
    /// The names of the calls that lead to a module.
    SameModule(Vec<&'o str>),
    RenamedBlock(BlockId, BlockId),
    RenamedModule(Vec<&'o str>, Vec<&'o str>),
    /// Starting in the same way is enough.
    SameStart,
}

/// The origins of each cause.
pub(super) fn join(catalog: &Catalog<'_>, chains: &Chains<'_>) -> Vec<Vec<OriginId>> {
    let leading = instances_that_lead(catalog, chains);
    let mut sets = Sets(chains.origins.indices().collect());
    let mut first_with = FxHashMap::default();
    for (id, origin) in chains.origins.iter_enumerated() {
        let bonds = match &origin.edit {
            Some(found) => edit_bonds(catalog, origin, found),
            None => vec![place_bond(catalog, origin, leading.contains(&origin.instance))],
        };
        for bond in bonds {
            sets.unite(id, *first_with.entry((origin.start, bond)).or_insert(id));
        }
    }
    join_on_same_instances(chains, sets.into_groups())
}

/// Those that an update or a replacement follows from.
fn instances_that_lead(catalog: &Catalog<'_>, chains: &Chains<'_>) -> FxHashSet<InstanceId> {
    let altered = chains
        .nodes
        .iter()
        .filter(|node| catalog.instances[node.instance].action.alters());
    altered
        .flat_map(|node| &node.links)
        .map(|(_, link)| link.from)
        .collect()
}

/// Several edits to the very same instances read as one cause.
fn join_on_same_instances(chains: &Chains<'_>, groups: Vec<Vec<OriginId>>) -> Vec<Vec<OriginId>> {
    let mut joined = Vec::<Vec<OriginId>>::new();
    let mut positions = FxHashMap::default();
    for group in groups {
        let instances = distinct(group.iter().map(|&id| chains.origins[id].instance));
        let at = *positions
            .entry((chains.origins[group[0]].start, instances))
            .or_insert(joined.len());
        match joined.get_mut(at) {
            Some(earlier) => earlier.extend(group),
            None => joined.push(group),
        }
    }
    joined
}

fn edit_bonds<'o>(catalog: &Catalog<'_>, origin: &Origin, found: &'o FoundEdit) -> Vec<Bond<'o>> {
    let edit = &found.edit;
    let names = telling_names(&edit.path);
    let mut bonds = vec![Bond::SameEdit(names.clone(), &edit.before, &edit.after)];
    let group = catalog.group_of(origin.instance);
    if group.block.is_some() {
        bonds.push(Bond::SameArgument(group.block_id, names));
    }
    if let Some((old, new)) = edit.before.text().zip(edit.after.text())
        && !found.fed_by.is_empty()
    {
        bonds.push(Bond::SameFeed(&found.fed_by, words::replaced(old, new)));
    }
    bonds
}

/// The names in a path. A tag is the same edit wherever a resource type keeps its tags, so what leads to them is left out.
fn telling_names(path: &[Step]) -> Vec<&str> {
    let facts = providers::facts();
    let names = path.iter().filter_map(Step::name);
    let mut names: Vec<_> = names.map(|name| facts.mirrored_by(name).unwrap_or(name)).collect();
    names.drain(..names.iter().position(|name| facts.is_tags(name)).unwrap_or_default());
    names
}

/// What origins with no edit must share to be one cause. `leads` says whether other changes follow from this one.
fn place_bond<'p>(catalog: &Catalog<'p>, origin: &Origin, leads: bool) -> Bond<'p> {
    let address = |id: InstanceId| catalog.instances[id].entry.parts();
    let module = |id: InstanceId| address(id).calls().map(|call| call.name).collect::<Vec<_>>();
    let block = |id: InstanceId| catalog.group_of(id).block_id;
    let own = origin.instance;
    if let Some([from, to]) = catalog.rename_of(own).filter(|_| origin.start == Start::Renamed) {
        return if address(from).module == address(to).module {
            Bond::RenamedBlock(block(from), block(to))
        } else {
            Bond::RenamedModule(module(from), module(to))
        };
    }
    match (origin.start, origin.start.kind()) {
        (Start::Removed(Removal::NoModule | Removal::NoModuleInstance), _) => {
            Bond::SameModule(module(own).into_iter().take(1).collect())
        }
        (Start::Removed(Removal::NoBlock | Removal::Unstated), _) => Bond::SameModule(module(own)),
        (Start::Removed(Removal::DestroyPlan), _) => Bond::SameStart,
        (Start::ForcedByUnchangedValue, _) => Bond::SameBlock(block(own)),
        (_, CauseKind::Removed | CauseKind::Drift | CauseKind::Tainted | CauseKind::Requested) => {
            Bond::SameBlock(block(own))
        }
        (Start::Created, _) if leads => Bond::SameBlock(block(own)),
        _ => Bond::SameStart,
    }
}

/// Disjoint sets, as the parent of each origin. The root of a set is its first origin.
struct Sets(IndexVec<OriginId, OriginId>);

impl Sets {
    fn root(&mut self, mut id: OriginId) -> OriginId {
        while self.0[id] != id {
            self.0[id] = self.0[self.0[id]];
            id = self.0[id];
        }
        id
    }

    fn unite(&mut self, a: OriginId, b: OriginId) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    fn into_groups(mut self) -> Vec<Vec<OriginId>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        for id in self.0.indices() {
            groups[self.root(id).index()].push(id);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}
