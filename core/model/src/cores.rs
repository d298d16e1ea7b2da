//! Shares work out among the processor's cores. WebAssembly has one, and so does all of it in turn.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Scope, ScopedJoinHandle};

/// As much as a main thread has, which is what the limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Whether this thread is one of several that share some work already.
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

fn count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// The result of `work` on each item, in the order of the items.
pub fn map<'i, T: Sync, R: Send>(items: &'i [T], work: impl Fn(&'i T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 || IS_SHARING.get() || count() == 1 {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_turns = || {
        IS_SHARING.set(true);
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done: Vec<_> = turns.map_while(|at| Some((at, work(items.get(at)?)))).collect();
        IS_SHARING.set(false);
        done
    };
    let mut done = thread::scope(|scope| {
        let helpers: Vec<_> = (1..count().min(items.len()))
            .map(|_| start(scope, take_turns))
            .collect();
        let mut done = take_turns();
        done.extend(helpers.into_iter().flat_map(finish));
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}

/// The results of both, worked out side by side.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    if IS_SHARING.get() || count() == 1 {
        return (first(), second());
    }
    thread::scope(|scope| {
        let helper = start(scope, second);
        (first(), finish(helper))
    })
}

fn start<'s, R: Send + 's>(scope: &'s Scope<'s, '_>, work: impl FnOnce() -> R + Send + 's) -> ScopedJoinHandle<'s, R> {
    let helper = thread::Builder::new().stack_size(STACK_BYTES);
    helper
        .spawn_scoped(scope, work)
        .expect("the system has room for a thread")
}

fn finish<R>(helper: ScopedJoinHandle<'_, R>) -> R {
    helper.join().unwrap_or_else(|panic| resume_unwind(panic))
}

#[test]
fn results_keep_the_order_of_their_items() {
    let items: Vec<usize> = (0..500).collect();
    let sums = map(&items, |&last| map(&items[..=last], |&each| each).iter().sum::<usize>());
    assert!(sums.iter().enumerate().all(|(n, sum)| *sum == n * (n + 1) / 2));
    assert_eq!(sums.len(), items.len());
}
