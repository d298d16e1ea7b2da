//! Stable sorting that is compiled once.
//!
//! The standard sorts are compiled anew for each type and comparison, some 6 KB each time, which would add a seventh to
//! the download. The methods here sort indexes through one shared function, then move the items.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts by a key, which is computed once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<_> = self.iter().map(key).collect();
        for (a, b) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// Returns the items sorted, without duplicates.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.order();
    items.dedup();
    items
}

/// The swaps that put `length` items in order.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));

    // Walk each cycle of the permutation. An index is marked as done by making it its own source.
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut at = start;
        while sources[at] != start && sources[at] != at {
            let next = std::mem::replace(&mut sources[at], at);
            swaps.push((at, next));
            at = next;
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]
    #[test]
    fn orders_as_the_standard_stable_sort_does(mut items: Vec<(bool, bool, u8)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|(a, b, _)| (*a, *b));
        items.order_by_key(|(a, b, _)| (*a, *b));
        proptest::prop_assert_eq!(items, expected);
    }
}
