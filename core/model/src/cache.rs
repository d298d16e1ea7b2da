//! Remembers results that several threads, plans or revisions ask for.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// A value must follow from its key alone. Then it makes no difference whether it is remembered or made again.
pub struct Cache<K, V> {
    entries: Mutex<Entries<K, V>>,
    max_weight: usize,
}

struct Entries<K, V> {
    values: FxHashMap<K, V>,
    weight: usize,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self::up_to(usize::MAX)
    }
}

impl<K, V> Cache<K, V> {
    /// Creates a cache that is emptied whenever its values come to weigh more than this.
    pub fn up_to(max_weight: usize) -> Self {
        let entries = Entries {
            values: FxHashMap::default(),
            weight: 0,
        };
        Self {
            entries: Mutex::new(entries),
            max_weight,
        }
    }

    pub fn clear(&self) {
        let mut entries = self.entries();
        entries.values.clear();
        entries.weight = 0;
    }

    fn entries(&self) -> MutexGuard<'_, Entries<K, V>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    /// Returns the value for a key. Other threads go on while `make` runs, so two of them may make the same value.
    pub fn get_or_make<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        self.get_or_make_weighing(key, 0, make)
    }

    /// Like [`Self::get_or_make`]. Each value that is made counts towards the limit with `weight`.
    pub fn get_or_make_weighing<Q>(&self, key: &Q, weight: usize, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(known) = self.entries().values.get(key) {
            return known.clone();
        }
        let value = make();
        let mut entries = self.entries();
        entries.weight += weight;
        if entries.weight > self.max_weight {
            entries.values.clear();
            entries.weight = weight;
        }
        entries.values.entry(key.to_owned()).or_insert(value).clone()
    }
}

#[test]
fn a_value_is_made_again_only_after_the_cache_has_overflowed() {
    let (cache, mut made) = (Cache::<String, usize>::up_to(2), Vec::new());
    for key in ["a", "b", "a", "c", "c", "a"] {
        let length = cache.get_or_make_weighing(key, 1, || {
            made.push(key);
            key.len()
        });
        assert_eq!(length, 1);
    }
    assert_eq!(made, ["a", "b", "c", "a"]);
}
