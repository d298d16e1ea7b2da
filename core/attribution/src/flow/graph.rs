//! Builds the graph of explanations, in which each answer leads to the answers that it links to. Chains can be thousands
//! long, so nothing here recurses.

use std::collections::VecDeque;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::flow::answer::{Link, Question, Root};
use crate::flow::batches::{self, KeptAnswer};
use crate::flow::tracer::Tracer;
use crate::index::instance::InstanceId;

index_vec::define_index_type! {
    /// The first nodes ask for the action of each listed change, in order.
    pub(crate) struct NodeId = usize;
}

/// One question about one instance, answered.
pub(crate) struct Node<'p> {
    pub instance: InstanceId,
    pub question: Question,
    pub links: Box<[(NodeId, Link<'p>)]>,
    /// The roots at this node.
    pub starts: Box<[Root]>,
}

#[derive(Default)]
pub(crate) struct Flow<'p> {
    pub nodes: IndexVec<NodeId, Node<'p>>,
    /// The `Question::Rest` node of each listed change that has one.
    pub rest: FxHashMap<InstanceId, NodeId>,
    /// Whether an evaluator gave up on a value for its cost.
    pub ran_out: bool,
}

/// The nodes of the actions come first, then those of `Question::Rest`, and then the others as they are first linked to.
pub(crate) fn follow<'p>(tracer: &Tracer<'p>) -> Flow<'p> {
    let mut answers = batches::answer_all(tracer);
    let mut flow = Flow {
        nodes: IndexVec::with_capacity(answers.actions.len() + answers.rests.len() + answers.further.len()),
        rest: FxHashMap::default(),
        ran_out: answers.ran_out,
    };
    let first_further = answers.actions.len() + answers.rests.len();
    let actions = answers.actions.into_iter().enumerate();
    let actions = actions.map(|(at, kept)| (InstanceId::new(at), Question::Action, kept));
    let rests = answers.rests.into_iter();
    let mut agenda = actions.chain(rests.map(|(instance, kept)| (instance, Question::Rest, kept)));
    let (mut further, mut further_nodes) = (VecDeque::new(), FxHashMap::default());
    while let Some((instance, question, KeptAnswer { links, starts })) = agenda.next().or_else(|| further.pop_front()) {
        let mut node_for = |link: &Link<'_>| {
            if link.asks_for_a_listed_action(tracer.listed) {
                return NodeId::new(link.from.index());
            }
            let next = NodeId::new(first_further + further_nodes.len());
            *further_nodes
                .entry((link.from, link.question.clone()))
                .or_insert_with_key(|asked| {
                    let kept = answers
                        .further
                        .remove(asked)
                        .expect("the batch that makes a link also answers it");
                    further.push_back((asked.0, asked.1.clone(), kept));
                    next
                })
        };
        let links = links.into_iter().map(|link| (node_for(&link), link)).collect();
        if question == Question::Rest {
            flow.rest.insert(instance, flow.nodes.next_idx());
        }
        flow.nodes.push(Node {
            instance,
            question,
            links,
            starts,
        });
    }
    flow
}
