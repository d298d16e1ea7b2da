//! Pairs a destroyed object with a created one that is the same thing under a new address.
//!
//! Pairs are found through hashes of values, never by comparing each with each, and only where just one is possible.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::address::Address;
use crate::json::Raw;
use crate::model::plan::{Entry, Plan};
use crate::order::Order;
use crate::path::{Path, Step};
use crate::report::Action;
use crate::value::Value;

/// Attributes that name an object in its cloud, the most telling first.
const NAMES: [&str; 10] = [
    "bucket",
    "identifier",
    "cluster_identifier",
    "function_name",
    "alarm_name",
    "replication_group_id",
    "key_name",
    "filename",
    "domain_name",
    "name",
];
/// Differences that no provider replaces an object for.
const HARMLESS: [&str; 5] = ["tags", "tags_all", "labels", "effective_labels", "terraform_labels"];
/// Distinct sets of known attributes tried for one resource type.
const MOST_SHAPES: usize = 32;

/// `from` and `to` are positions among the listed changes.
pub(crate) struct Rename {
    pub from: usize,
    pub to: usize,
    /// Whether every value known now is equal, rather than only the name.
    pub identical: bool,
}

/// The attribute and value that name an object, if it has one.
pub(crate) fn cloud_name(values: Raw<'_>) -> Option<(&'static str, String)> {
    let named = |(key, value): (std::borrow::Cow<'_, str>, Raw<'_>)| {
        Some((
            NAMES.iter().position(|name| *name == key)?,
            value.scalar().filter(|name| !name.is_empty())?.into_owned(),
        ))
    };
    values
        .members()
        .filter_map(named)
        .min()
        .map(|(at, name)| (NAMES[at], name))
}

struct Side<'p> {
    at: usize,
    address: Address<'p>,
    entry: &'p Entry<'p>,
}

pub(crate) fn find(plan: &Plan<'_>, positions: &[usize]) -> Vec<Rename> {
    let mut by_type = FxHashMap::<&str, (Vec<Side<'_>>, Vec<Side<'_>>)>::default();
    let mut forcing = FxHashSet::default();
    let listed = || positions.iter().map(|&position| &plan.changes[position]).enumerate();
    for (at, entry) in
        listed().filter(|(_, entry)| entry.action() == Action::Delete && entry.deposed.is_none() && entry.destroys())
    {
        by_type.entry(entry.parts().resource_type()).or_default().0.push(Side {
            at,
            address: entry.parts(),
            entry,
        });
    }
    for (at, entry) in listed().filter(|_| !by_type.is_empty()).collect::<Vec<_>>() {
        let address = entry.parts();
        match (entry.action(), by_type.get_mut(address.resource_type())) {
            (Action::Create, Some((_, created))) if plan.drift_of(&entry.address).is_none() => {
                created.push(Side { at, address, entry })
            }
            (Action::Replace, Some(_)) => {
                forcing.extend(
                    entry
                        .change
                        .replace_paths()
                        .into_iter()
                        .filter_map(|path| Some((address.resource_type(), path.into_iter().next()?))),
                );
            }
            _ => {}
        }
    }
    let mut renames = Vec::new();
    for (kind, (gone, new)) in by_type.iter().filter(|(_, (_, new))| !new.is_empty()) {
        let mut pairs = by_values(plan, gone, new);
        let paired: FxHashSet<_> = pairs.iter().flat_map(|(from, to)| [from.at, to.at]).collect();
        let mut named = unique(
            gone,
            new,
            |side| cloud_name(side.entry.change.before),
            |side| cloud_name(side.entry.change.after),
        );
        named.retain(|(from, to)| !paired.contains(&from.at) && !paired.contains(&to.at));
        renames.extend(pairs.drain(..).map(|(from, to)| Rename {
            from: from.at,
            to: to.at,
            identical: true,
        }));
        for (from, to) in named {
            // A name can be shared by the parts of one thing, such as the records of a zone: most else must agree too.
            let (old, planned) = (from.entry.change.before.parse(), to.entry.change.planned());
            let known = known_leaves(&planned);
            let differing: Vec<_> = known.iter().filter(|path| old.at(path) != planned.at(path)).collect();
            if differing.len() * 2 < known.len()
                && !differing.iter().any(|path| forcing.contains(&(*kind, path[0].clone())))
            {
                renames.push(Rename {
                    from: from.at,
                    to: to.at,
                    identical: false,
                });
            }
        }
    }
    renames.order_by_key(|rename| rename.from);
    renames
}

type Pair<'s, 'p> = (&'s Side<'p>, &'s Side<'p>);

/// The pairs whose key occurs just once on each side.
fn unique<'s, 'p: 's, K: Hash + Eq>(
    gone: impl IntoIterator<Item = &'s Side<'p>>,
    new: impl IntoIterator<Item = &'s Side<'p>>,
    old_key: impl Fn(&'s Side<'p>) -> Option<K>,
    new_key: impl Fn(&'s Side<'p>) -> Option<K>,
) -> Vec<Pair<'s, 'p>> {
    let mut buckets = FxHashMap::<K, (Vec<_>, Vec<_>)>::default();
    gone.into_iter().for_each(|side| {
        old_key(side)
            .into_iter()
            .for_each(|key| buckets.entry(key).or_default().0.push(side))
    });
    new.into_iter().for_each(|side| {
        new_key(side)
            .into_iter()
            .for_each(|key| buckets.entry(key).or_default().1.push(side))
    });
    buckets
        .into_values()
        .filter(|(gone, new)| gone.len() == 1 && new.len() == 1)
        .map(|(gone, new)| (gone[0], new[0]))
        .collect()
}

fn by_values<'s, 'p>(plan: &Plan<'_>, gone: &'s [Side<'p>], new: &'s [Side<'p>]) -> Vec<Pair<'s, 'p>> {
    let digest = |values: &Value<'_>, shape: &[Path]| {
        FxBuildHasher.hash_one(shape.iter().map(|path| values.at(path)).collect::<Vec<_>>())
    };
    let mut shapes = Vec::<Vec<Path>>::new();
    let mut buckets = FxHashMap::<(usize, u64), (Vec<&Side<'_>>, Vec<&Side<'_>>)>::default();
    for side in new {
        let planned = side.entry.change.planned();
        let shape = known_leaves(&planned);
        let at = shapes.iter().position(|known| *known == shape).unwrap_or(shapes.len());
        if at < MOST_SHAPES {
            buckets.entry((at, digest(&planned, &shape))).or_default().1.push(side);
            shapes.extend((at == shapes.len()).then_some(shape));
        }
    }
    for side in gone {
        let old = side.entry.change.before.parse();
        for (at, shape) in shapes.iter().enumerate() {
            buckets
                .get_mut(&(at, digest(&old, shape)))
                .into_iter()
                .for_each(|(gone, _)| gone.push(side));
        }
    }
    let mut pairs = Vec::new();
    for ((shape, _), (gone, new)) in buckets.iter().filter(|(_, (gone, _))| !gone.is_empty()) {
        // Equal defaults only show that two objects share a type.
        let block = plan.config.as_ref().and_then(|config| config.block(new[0].address));
        let is_written = |path: &Path| {
            block.is_none_or(|block| path[0].name().is_some_and(|name| block.arguments.contains_key(name)))
        };
        let has_values = shapes[*shape].iter().any(is_written);
        let one_block = |sides: &[&Side<'_>]| {
            sides.iter().all(|side| {
                (side.address.module, side.address.resource) == (sides[0].address.module, sides[0].address.resource)
            })
        };
        let same_name = |side: &'s Side<'p>| Some((side.address.resource, side.address.key));
        let same_key = |side: &'s Side<'p>| Some(side.address.key).filter(|key| !key.is_empty());
        let tags = |values: Raw<'p>| Some(values.get("tags").parse()).filter(|tags| has_values && !tags.is_empty());
        let (gone_all, new_all) = (|| gone.iter().copied(), || new.iter().copied());
        let mut found = match (&gone[..], &new[..]) {
            ([from], [to]) if has_values => vec![(*from, *to)],
            _ if has_values && one_block(gone) && one_block(new) => unique(gone_all(), new_all(), same_key, same_key),
            _ => unique(gone_all(), new_all(), same_name, same_name),
        };
        if found.is_empty() {
            found = unique(
                gone_all(),
                new_all(),
                |side| tags(side.entry.change.before),
                |side| tags(side.entry.change.after),
            );
        }
        pairs.extend(
            found
                .into_iter()
                .filter(|(from, to)| drops_nothing(from.entry, to.entry)),
        );
    }
    // An object can fit buckets of two shapes.
    let mut claims = FxHashMap::<usize, usize>::default();
    pairs
        .iter()
        .for_each(|(from, _)| *claims.entry(from.at).or_default() += 1);
    pairs.retain(|(from, _)| claims[&from.at] == 1);
    pairs
}

/// Whether everything set on the old object is set, or left to the provider, on the new one.
fn drops_nothing(from: &Entry<'_>, to: &Entry<'_>) -> bool {
    let (old, planned) = (from.change.before.parse(), to.change.planned());
    known_leaves(&old).iter().all(|path| !planned.at(path).is_zero())
}

/// The paths of the scalars that are known and set.
fn known_leaves(values: &Value<'_>) -> Vec<Path> {
    fn collect(value: &Value<'_>, path: &mut Path, found: &mut Vec<Path>) {
        if !value.is_collection() && !value.is_zero() && *value != Value::Unknown && !path.is_empty() {
            found.push(path.clone());
        }
        for (step, child) in value.steps() {
            if !(path.is_empty() && matches!(&step, Step::Key(name) if HARMLESS.contains(&name.as_str()))) {
                path.push(step);
                collect(child, path, found);
                path.pop();
            }
        }
    }
    let mut found = Vec::new();
    collect(values, &mut Path::new(), &mut found);
    found
}
