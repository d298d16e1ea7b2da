//! The state of one trace: the index, an evaluator, and what has been looked up so far.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use tfcause_language::{Evaluator, PlanWorld, run};

use crate::flow::dependencies::{self, Dependency, DependencyCache};
use crate::flow::instance_groups::{self, InstanceGroup, InstanceGroupCache};
use crate::flow::old_values::OldValueIndex;
use crate::flow::variable_texts::{VariableTextCache, VariableTexts};
use crate::index::ChangeIndex;
use crate::index::instance::InstanceId;

/// What all the tracers of one plan share, whichever thread each is on.
#[derive(Clone)]
pub(crate) struct TracedPlan<'p> {
    pub index: Arc<ChangeIndex<'p>>,
    world: PlanWorld<'p>,
    old_values: Arc<OnceLock<OldValueIndex>>,
}

pub(crate) struct Tracer<'p> {
    pub shared: TracedPlan<'p>,
    /// `None` if the plan has no configuration.
    pub evaluator: Option<RefCell<Evaluator<'p>>>,
    dependencies: RefCell<DependencyCache<'p>>,
    instance_groups: RefCell<InstanceGroupCache<'p>>,
    variable_texts: RefCell<VariableTextCache>,
}

impl<'p> TracedPlan<'p> {
    pub fn new(index: ChangeIndex<'p>) -> Self {
        Self {
            world: Rc::unwrap_or_clone(PlanWorld::new(index.plan)),
            index: index.into(),
            old_values: Arc::default(),
        }
    }
}

impl<'p> Tracer<'p> {
    pub fn new(shared: TracedPlan<'p>) -> Self {
        let (index, world) = (&shared.index, Rc::new(shared.world.clone()));
        let evaluator = match (&index.root_module.sources, &index.plan.config) {
            (Some(sources), _) => Some(Evaluator::new(sources, world)),
            (None, Some(root)) => Some(Evaluator::of_module(root, run::of_plan(index.plan).into(), world)),
            (None, None) => None,
        };
        Self {
            shared,
            evaluator: evaluator.map(RefCell::new),
            dependencies: RefCell::default(),
            instance_groups: RefCell::default(),
            variable_texts: RefCell::default(),
        }
    }

    pub fn dependencies(&self, instance: InstanceId) -> Rc<[Dependency<'p>]> {
        let scope = &self.group_of(instance).scope;
        let listed = self.instances[instance]
            .prior
            .map(|prior| prior.dependencies)
            .unwrap_or_default();
        let mut cache = self.dependencies.borrow_mut();
        let find = || dependencies::all_named(self, &mut self.instance_groups.borrow_mut(), scope, listed);
        cache.entry((scope.id, listed)).or_insert_with(find).clone()
    }

    /// Finds a resource in every module instance that matches `module`, which contains [`instance_groups::ANY_KEY`].
    pub fn instance_group(&self, module: &str, resource: &str) -> Rc<InstanceGroup<'p>> {
        instance_groups::find(self, &mut self.instance_groups.borrow_mut(), module, resource)
    }

    pub fn variable_texts(&self, name: &str) -> Rc<VariableTexts> {
        let mut cache = self.variable_texts.borrow_mut();
        cache
            .entry(name.into())
            .or_insert_with(|| VariableTexts::of(&self.plan.variable(name)).into())
            .clone()
    }

    pub fn old_values(&self) -> &OldValueIndex {
        self.shared.old_values.get_or_init(|| OldValueIndex::of(self))
    }

    /// Whether the evaluator gave up on a value for its cost.
    pub fn ran_out(&self) -> bool {
        self.evaluator.as_ref().is_some_and(|it| it.borrow().was_truncated())
    }
}

impl<'p> Deref for Tracer<'p> {
    type Target = ChangeIndex<'p>;

    fn deref(&self) -> &ChangeIndex<'p> {
        &self.shared.index
    }
}
