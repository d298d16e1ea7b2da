//! Pairs the elements of two arrays, so that one edited rule of fifty is one edit.
//!
//! Lists and sets look alike in JSON, and a set is re-sorted when a member changes, so position is the last resort.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Diff, Elements, compare};
use crate::order::Order;
use crate::value::Value;

const IDENTITY_KEYS: [&str; 7] = ["name", "Name", "key", "Sid", "id", "device_name", "rule_no"];
/// Pairs of elements weighed for similarity in one array. This many take about 20 ms.
const SIMILARITY_BUDGET: usize = 40_000;

struct Pairing<'v> {
    old: &'v [Value<'v>],
    new: &'v [Value<'v>],
    /// The old index of each new element.
    source: Vec<Option<usize>>,
    taken: Vec<bool>,
}

pub(super) fn elements<'v>(old: &'v [Value<'v>], new: &'v [Value<'v>]) -> Elements<'v> {
    let mut pairing = Pairing {
        old,
        new,
        source: vec![None; new.len()],
        taken: vec![false; old.len()],
    };
    (0..old.len().min(new.len()))
        .take_while(|&at| old[at] == new[at])
        .for_each(|at| pairing.pair(at, at));
    pairing.by_key(Some);
    // Only equal elements tell that the order changed; an edit alone moves a member of a set.
    let reordered = !pairing.source.iter().flatten().is_sorted();
    for key in IDENTITY_KEYS {
        pairing.by_key(|element| {
            element
                .member(key)
                .and_then(Value::text)
                .filter(|text| !text.is_empty())
        });
    }
    let coarse = !pairing.by_similarity();
    pairing.by_position(coarse);

    let mut removed = pairing.free_old().into_iter().peekable();
    let mut items = Vec::with_capacity(new.len());
    for (at, source) in pairing.source.iter().enumerate() {
        while let Some(gone) = removed.next_if(|&gone| gone <= source.unwrap_or(at)) {
            items.push((gone, Diff::Removed(&old[gone])));
        }
        items.push((
            at,
            source.map_or(Diff::Added(&new[at]), |from| compare(&old[from], &new[at])),
        ));
    }
    items.extend(removed.map(|gone| (gone, Diff::Removed(&old[gone]))));
    Elements {
        items,
        reordered,
        coarse,
    }
}

impl<'v> Pairing<'v> {
    fn pair(&mut self, old: usize, new: usize) {
        (self.source[new], self.taken[old]) = (Some(old), true);
    }

    fn free_old(&self) -> Vec<usize> {
        (0..self.old.len()).filter(|&at| !self.taken[at]).collect()
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&at| self.source[at].is_none()).collect()
    }

    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&'v Value<'v>) -> Option<K>) {
        let mut waiting = FxHashMap::<K, VecDeque<usize>>::default();
        for at in self.free_old() {
            key(&self.old[at])
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(at));
        }
        for at in if waiting.is_empty() {
            Vec::new()
        } else {
            self.free_new()
        } {
            if let Some(old) = key(&self.new[at]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pair(old, at);
            }
        }
    }

    /// False if there were too many to try.
    fn by_similarity(&mut self) -> bool {
        let objects = |free: Vec<usize>, side: &[Value<'_>]| {
            free.into_iter()
                .filter(|&at| !side[at].members().is_empty())
                .collect::<Vec<_>>()
        };
        let (old, new) = (objects(self.free_old(), self.old), objects(self.free_new(), self.new));
        if old.len().saturating_mul(new.len()) > SIMILARITY_BUDGET {
            return false;
        }
        let pairs = old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
        let mut scored: Vec<_> = pairs
            .map(|(old, new)| (similarity(&self.old[old], &self.new[new]), old, new))
            .collect();
        scored.order_by_key(|&(score, old, new)| (std::cmp::Reverse(score), old.abs_diff(new)));
        for (score, old, new) in scored {
            if score >= 50 && !self.taken[old] && self.source[new].is_none() {
                self.pair(old, new);
            }
        }
        true
    }

    /// Pairs what is left in order where it reads as an edit: equal numbers left, or an element that became unknown.
    /// Objects with little in common stay a removal and an addition, unless each is the only one or `coarse`.
    fn by_position(&mut self, coarse: bool) {
        let (old, new) = (self.free_old(), self.free_new());
        let (balanced, single) = (old.len() == new.len(), self.old.len() == 1 && self.new.len() == 1);
        let fits = |at: &usize| {
            self.new[*at] == Value::Unknown || coarse || single || (balanced && self.new[*at].members().is_empty())
        };
        let new: Vec<_> = new.into_iter().filter(fits).collect();
        old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new));
    }
}

/// The percentage of set members that two objects share. An unknown may turn out equal, so it counts for half.
fn similarity(old: &Value<'_>, new: &Value<'_>) -> usize {
    let (mut shared, mut all) = (0, 0);
    for (key, value) in new.members() {
        let earlier = old.member(key).unwrap_or(&Value::Null);
        if !(earlier.is_zero() && (value.is_zero() || *value == Value::Unknown)) {
            all += 2;
            shared += if earlier == value {
                2
            } else {
                usize::from(value.has_unknown())
            };
        }
    }
    (100 * shared).checked_div(all).unwrap_or(50)
}
