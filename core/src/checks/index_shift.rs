use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Check, Context, Findings};
use crate::address::{self, Address};
use crate::model::plan::Entry;
use crate::order::Order;
use crate::report::{Action, Severity};
use crate::text::{shell_word, some_of};

pub(super) const CHECK: Check = Check {
    code: "index-shift",
    title: "An edit to a counted list shifts the other items",
    meaning: "With count, an instance is known by its position. Inserting or removing an item gives each later instance its neighbour's values, so objects are replaced or rewritten although they did not change.",
    operator: "Use for_each with a stable key, so that position no longer matters. To keep count, move the instances in the state and plan again. A moved block cannot do it, because the old indexes are still declared.",
    author: None,
    run,
};

/// An address cut at its last numeric index: `module.m`, 2, `.a.b`.
fn series(address: &str) -> Option<(&str, usize, &str)> {
    let parts = Address::split(address);
    let keys = address::calls(parts.module).map(|(_, key)| key).chain([parts.key]);
    let (key, index) = keys
        .filter_map(|key| Some((key, key.strip_prefix('[')?.strip_suffix(']')?.parse().ok()?)))
        .last()?;
    let start = key.as_ptr().addr() - address.as_ptr().addr();
    Some((&address[..start], index, &address[start + key.len()..]))
}

/// The old index of each new index whose changed values are exactly those that another instance had.
fn shifts(members: &BTreeMap<usize, &Entry<'_>>) -> Vec<(usize, usize)> {
    let edited = members
        .values()
        .filter(|entry| matches!(entry.action(), Action::Update | Action::Replace));
    let known = edited
        .flat_map(|entry| entry.change.deltas())
        .filter(|delta| !delta.has_unknown() && !delta.after.is_null());
    let mut names: Vec<_> = known.map(|delta| delta.name).collect();
    names.order();
    names.dedup();
    let values = |side: crate::json::Raw<'_>| {
        names
            .iter()
            .map(|name| side.get(name).parse().to_string())
            .collect::<Vec<_>>()
    };
    let mut holders = FxHashMap::<_, Vec<usize>>::default();
    for (&index, entry) in members
        .iter()
        .filter(|(_, entry)| !names.is_empty() && !entry.change.before.is_null())
    {
        holders.entry(values(entry.change.before)).or_default().push(index);
    }
    let source = |(&to, entry): (&usize, &&Entry<'_>)| match holders.get(&values(entry.change.after))?[..] {
        [from] if from != to && entry.action() != Action::Delete => Some((from, to)),
        _ => None,
    };
    members.iter().filter_map(source).collect()
}

/// Commands in an order in which each target is free. An object that is displaced goes past the end of the list.
fn commands(base: &str, members: &BTreeMap<usize, &Entry<'_>>, mut shifts: Vec<(usize, usize)>) -> Option<String> {
    let down = shifts.iter().all(|(from, to)| from > to);
    if !down && !shifts.iter().all(|(from, to)| from < to) {
        return None;
    }
    let sources: rustc_hash::FxHashSet<_> = shifts.iter().map(|(from, _)| *from).collect();
    let displaced = shifts
        .iter()
        .map(|(_, to)| *to)
        .filter(|to| !sources.contains(to) && members[to].action() != Action::Create);
    let mut moves: Vec<_> = displaced
        .zip(members.keys().next_back()?.checked_add(1)?..usize::MAX)
        .collect();
    if !down {
        shifts.reverse();
    }
    moves.append(&mut shifts);
    let word = |index: &usize| shell_word(&format!("{base}[{index}]"));
    Some(
        moves
            .iter()
            .map(|(from, to)| format!("terraform state mv {} {}", word(from), word(to)))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn run(cx: &Context<'_>, findings: &mut Findings<'_>) {
    let mut all = FxHashMap::<_, BTreeMap<usize, &Entry<'_>>>::default();
    let current = || {
        cx.changes()
            .filter(|entry| entry.deposed.is_none())
            .filter_map(|entry| Some((series(&entry.address)?, entry)))
    };
    // Only a list that grows or shrinks can shift.
    for ((base, _, tail), _) in current().filter(|(_, entry)| matches!(entry.action(), Action::Create | Action::Delete))
    {
        all.entry((base, tail)).or_default();
    }
    for ((base, index, tail), entry) in current().filter(|_| !all.is_empty()).collect::<Vec<_>>() {
        all.get_mut(&(base, tail)).map(|members| members.insert(index, entry));
    }
    // A command would take an address that starts with a dash for an option.
    let mut all: Vec<_> = all.iter().filter(|((base, _), _)| !base.starts_with('-')).collect();
    all.order_by_key(|(series, _)| *series);
    for ((base, _), members) in all {
        let shifts = shifts(members);
        if shifts.is_empty() {
            continue;
        }
        let shown: Vec<_> = shifts.iter().map(|(from, to)| format!("[{from}] → [{to}]")).collect();
        let fix = commands(&findings.address(base), members, shifts);
        findings
            .add(
                Severity::Warning,
                Some(base),
                format!("Values pass from one index to another: {}.", some_of(&shown, 5)),
            )
            .fix = fix;
    }
}
