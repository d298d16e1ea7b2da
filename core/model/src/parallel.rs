//! Runs work on all of the processor's cores, and gives the results in order. WebAssembly has one core.

#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

/// A dedicated pool, since the limits on nesting assume the 8 MB stack of a main thread and rayon's threads get 2 MB.
/// It is `None` if threads cannot be started.
#[cfg(not(target_family = "wasm"))]
static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> =
    std::sync::LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build().ok());

/// Runs `work` on each item in parallel, and returns the results in the order of the items.
pub fn map<'i, T: Sync, R: Send>(items: &'i [T], work: impl Fn(&'i T) -> R + Sync) -> Vec<R> {
    map_owned(items.iter().collect(), work)
}

/// Like [`map`], but takes the items.
pub fn map_owned<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    #[cfg(not(target_family = "wasm"))]
    if items.len() > 1
        && let Some(pool) = POOL.as_ref()
    {
        // Left alone, rayon may give all the slow items of a short list to one thread.
        let length = items.len().div_ceil(256);
        return pool.install(|| items.into_par_iter().with_max_len(length).map(&work).collect());
    }
    items.into_iter().map(work).collect()
}

/// Runs both functions in parallel. The first runs on this thread, so it need not be `Send`.
pub fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(not(target_family = "wasm"))]
    if let Some(pool) = POOL.as_ref() {
        let mut second_result = None;
        let first_result = pool.in_place_scope(|scope| {
            scope.spawn(|_| second_result = Some(second()));
            first()
        });
        return (first_result, second_result.expect("a scope waits for what it spawns"));
    }
    (first(), second())
}

#[test]
fn results_keep_the_order_of_their_items() {
    let items: Vec<usize> = (0..500).collect();
    let sums = map(&items, |&last| map(&items[..=last], |&each| each).iter().sum::<usize>());
    assert!(sums.iter().enumerate().all(|(n, sum)| *sum == n * (n + 1) / 2));
    assert_eq!(sums.len(), items.len());
}
