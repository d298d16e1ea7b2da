//! The widest `moved` block that says what a rename needs: one for a module, rather than one for each object in it.

use rustc_hash::{FxHashMap, FxHashSet};
use tfcause_model::action::{Action, Reason};
use tfcause_model::plan::{Entry, Plan};

use super::Rename;

/// The start of an address, and the character that follows it. `module.a.` holds nothing that `module.a[` does.
type Prefix<'p> = &'p str;

/// For each rename, the two ends of its block.
pub(crate) fn moved_blocks<'p>(plan: &'p Plan<'p>, renames: &[Rename]) -> Vec<[&'p str; 2]> {
    if renames.is_empty() {
        return Vec::new();
    }
    let ends = |rename: &Rename| [&plan.changes[rename.from], &plan.changes[rename.to]];
    let (mut staying, mut occupied) = (FxHashSet::default(), FxHashSet::default());
    for entry in plan.changes.iter().filter(|entry| entry.parts().is_managed()) {
        if !has_lost_its_place(entry) {
            staying.extend(prefixes(entry));
        }
        if entry.action() != Action::Create {
            occupied.extend(prefixes(entry));
        }
    }
    // A block moves all that lies in it, so it fits only if every rename from there, and to there, agrees.
    let (mut under, mut agreeing) = (
        FxHashMap::<Prefix<'_>, usize>::default(),
        FxHashMap::<_, usize>::default(),
    );
    for [from, to] in renames.iter().map(ends) {
        prefixes(from)
            .chain(prefixes(to))
            .for_each(|prefix| *under.entry(prefix).or_default() += 1);
        options(from, to)
            .into_iter()
            .for_each(|option| *agreeing.entry(option).or_default() += 1);
    }
    let fits = |option: &[Prefix<'_>; 2]| {
        let all_agree = option.iter().all(|prefix| under[prefix] == agreeing[option]);
        all_agree && !staying.contains(option[0]) && !occupied.contains(option[1])
    };
    let widest = |[from, to]: [&'p Entry<'p>; 2]| match options(from, to).into_iter().find(fits) {
        Some(option) => option.map(|prefix| &prefix[..prefix.len() - 1]),
        None => [from.address(), to.address()],
    };
    renames.iter().map(ends).map(widest).collect()
}

/// Terraform refuses to move a block that is still declared.
fn has_lost_its_place(entry: &Entry<'_>) -> bool {
    entry.action() == Action::Delete && matches!(entry.reason, Reason::NoModule | Reason::NoResourceConfig)
}

/// Each module call and instance that holds the object, and its resource if that has keys. The widest comes first.
fn prefixes<'p>(entry: &'p Entry<'_>) -> impl Iterator<Item = Prefix<'p>> {
    let (address, parts) = (entry.address(), entry.parts());
    let mut ends: Vec<_> = parts
        .calls()
        .flat_map(|call| [call.without_key().len(), call.instance.len()])
        .collect();
    ends.push(address.len() - parts.key.len());
    ends.dedup();
    ends.into_iter().filter_map(move |end| address.get(..=end))
}

/// The pairs of prefixes after which both addresses read the same.
fn options<'p>(from: &'p Entry<'_>, to: &'p Entry<'_>) -> Vec<[Prefix<'p>; 2]> {
    let rest = |entry: &'p Entry<'_>, prefix: Prefix<'_>| &entry.address()[prefix.len() - 1..];
    let partner = |old| prefixes(to).find(|new| rest(from, old) == rest(to, new));
    prefixes(from).filter_map(|old| Some([old, partner(old)?])).collect()
}
