//! Answers the questions about a plan in batches, on all cores.
//!
//! Each batch has a tracer of its own, and so its own budget. How a plan is cut into batches depends on its size alone,
//! so the answers are the same on any number of cores.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tfcause_model::parallel;

use crate::flow::answer::{Link, Question, Root};
use crate::flow::explain::explain;
use crate::flow::rest::has_rest;
use crate::flow::tracer::Tracer;
use crate::index::instance::InstanceId;

/// A plan with fewer listed changes is one batch. What several batches read is evaluated in each, so their number grows
/// only with the square root of the number of changes.
const MIN_CHANGES_FOR_TWO: usize = 4_096;
/// The most batches, which bounds that repeated work where there is one core.
const MAX_BATCHES: usize = 8;

/// What a node of the graph keeps of an answer.
pub(super) struct KeptAnswer<'p> {
    pub links: Box<[Link<'p>]>,
    pub starts: Box<[Root]>,
}

/// The answers about some listed changes, and about all that those link to.
#[derive(Default)]
pub(super) struct BatchResult<'p> {
    /// Why each of the listed changes has its action, in their order.
    pub actions: Vec<KeptAnswer<'p>>,
    /// The answer to `Question::Rest` for each that has one, in the same order.
    pub rests: Vec<(InstanceId, KeptAnswer<'p>)>,
    pub further: FxHashMap<(InstanceId, Question), KeptAnswer<'p>>,
    pub ran_out: bool,
}

/// `tracer` answers the first batch, which for most plans is the only one.
pub(super) fn answer_all<'p>(tracer: &Tracer<'p>) -> BatchResult<'p> {
    let (listed, shared) = (tracer.listed, &tracer.shared);
    let count = (4 * listed / MIN_CHANGES_FOR_TWO)
        .isqrt()
        .next_power_of_two()
        .min(MAX_BATCHES);
    let batch = |number: usize| listed * number / count..listed * (number + 1) / count;
    let others = Vec::from_iter((1..count).map(batch));
    let (mut all, others) = parallel::join(
        || answer(tracer, batch(0)),
        || parallel::map(&others, |batch| answer(&Tracer::new(shared.clone()), batch.clone())),
    );
    for batch in others {
        all.actions.extend(batch.actions);
        all.rests.extend(batch.rests);
        for (asked, kept) in batch.further {
            all.further.entry(asked).or_insert(kept);
        }
        all.ran_out |= batch.ran_out;
    }
    all
}

fn answer<'p>(tracer: &Tracer<'p>, batch: Range<usize>) -> BatchResult<'p> {
    let (mut answers, mut pending) = (BatchResult::default(), Vec::new());
    let ask = |id, question: &Question, pending: &mut Vec<_>| {
        let answer = explain(tracer, id, question);
        let further = answer
            .links
            .iter()
            .filter(|link| !link.asks_for_a_listed_action(tracer.listed));
        pending.extend(further.map(|link| (link.from, link.question.clone())));
        KeptAnswer {
            links: answer.links.into(),
            starts: answer.roots.into(),
        }
    };
    for id in batch.map(InstanceId::new) {
        answers.actions.push(ask(id, &Question::Action, &mut pending));
        if has_rest(tracer, &tracer.instances[id]) {
            answers.rests.push((id, ask(id, &Question::Rest, &mut pending)));
        }
        while let Some(asked) = pending.pop() {
            if let Entry::Vacant(entry) = answers.further.entry(asked) {
                let kept = ask(entry.key().0, &entry.key().1, &mut pending);
                entry.insert(kept);
            }
        }
    }
    answers.ran_out = tracer.ran_out();
    answers
}
