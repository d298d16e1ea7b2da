//! Evaluates each named value once, and keeps the stack shallow however long the chain of references is.
//!
//! A name that is first met deep in the stack is postponed: the evaluation unwinds, the name is evaluated on an empty
//! stack, and the evaluation restarts and finds it cached. A name that is met during its own evaluation is a cycle,
//! which Terraform would refuse.

use rustc_hash::FxHashMap;
use tfcause_model::config::Expr;

use super::instances::{BlockId, Env, InstanceId, ScopeId};
use super::terragrunt::FrameId;
use super::{EvalError, EvalResult, Evaluator};
use crate::trace::EvalGap;
use crate::value::TracedValue;

/// The recursion depth at which a name is postponed.
const POSTPONE_AT: usize = 40;
/// The recursion depth at which an expression is abandoned. Only cases like templates that include each other reach it.
const MAX_DEPTH: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum MemoKey<'c> {
    Variable(ScopeId, &'c str),
    Local(ScopeId, &'c str),
    Output(ScopeId, &'c str),
    /// The number, the map or the flag that says which instances a block has.
    Expansion(BlockId<'c>),
    /// All the instances of a block, as one value.
    Whole(BlockId<'c>),
    /// Everything that plan JSON may mean when it names a module call.
    Mentioned(BlockId<'c>),
    Argument(InstanceId<'c>, &'c str),
    Arguments(InstanceId<'c>),
    /// Present once `World::settle` has been called for the instance.
    Settled(InstanceId<'c>),
    /// Present once every instance of a resource, or every instance within a module call, is settled.
    AllSettled(BlockId<'c>),
    /// An instance as the world has it.
    Object(InstanceId<'c>),
}

#[derive(Default)]
pub(super) struct Memo<'c> {
    /// A value is `None` while it is being evaluated.
    values: FxHashMap<MemoKey<'c>, Option<TracedValue>>,
    postponed: Vec<MemoKey<'c>>,
    /// Expressions in a loop or a repeated block that have the same value in every iteration. The `Expr` is kept alive
    /// so that no other expression can reuse its identity.
    invariants: FxHashMap<(ScopeId, Option<FrameId>, usize), (Expr, TracedValue)>,
    /// The level of the outermost binding that was read.
    pub outermost_read: usize,
    depth: usize,
}

impl<'c> Evaluator<'c> {
    pub(super) fn memoized(&mut self, memo_key: MemoKey<'c>) -> EvalResult {
        match self.memo.values.get(&memo_key) {
            Some(Some(value)) => Ok(value.clone()),
            Some(None) => Ok(self.traces.unknown_with_gap(EvalGap::Error, &[])),
            None if self.memo.depth >= POSTPONE_AT => {
                self.memo.postponed.push(memo_key);
                Err(EvalError::Postponed)
            }
            None => self
                .eval_and_cache(&memo_key)
                .inspect_err(|_| drop(self.memo.values.remove(&memo_key))),
        }
    }

    /// Evaluates a key and caches the result. The only possible error is `Postponed`.
    fn eval_and_cache(&mut self, memo_key: &MemoKey<'c>) -> EvalResult {
        self.memo.values.insert(memo_key.clone(), None);
        let outermost_read = self.memo.outermost_read;
        let outcome = self.deeper(|this| this.eval_uncached(memo_key));
        self.memo.outermost_read = outermost_read;
        if let Err(EvalError::Postponed) = outcome {
            return outcome;
        }
        let value = self.or_unknown(outcome);
        self.memo.values.insert(memo_key.clone(), Some(value.clone()));
        Ok(value)
    }

    /// Evaluates the postponed keys. A key that is postponed again stays marked as in progress, so a cycle through it
    /// ends.
    pub(super) fn eval_postponed(&mut self) {
        while let Some(memo_key) = self.memo.postponed.last().cloned() {
            if self.eval_and_cache(&memo_key).is_ok() {
                self.memo.postponed.pop();
            }
        }
    }

    fn eval_uncached(&mut self, memo_key: &MemoKey<'c>) -> EvalResult {
        match memo_key {
            MemoKey::Variable(scope, name) => self.eval_variable(*scope, name),
            MemoKey::Local(scope, name) => self.eval_local(*scope, name),
            MemoKey::Output(scope, name) => self.eval_output(*scope, name),
            MemoKey::Expansion(block) => self.eval_expansion(block),
            MemoKey::Whole(block) => self.eval_whole(block),
            MemoKey::Mentioned(block) => self.eval_mentioned(block),
            MemoKey::Argument(instance, name) => self.eval_argument(instance, name),
            MemoKey::Arguments(instance) => self.eval_arguments(instance),
            MemoKey::Settled(instance) => self.eval_settled(instance),
            MemoKey::AllSettled(block) => self.eval_all_settled(block),
            MemoKey::Object(instance) => self.eval_object(instance),
        }
    }

    /// Every recursion of the evaluator passes through here.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> EvalResult<T>) -> EvalResult<T> {
        if self.memo.depth >= MAX_DEPTH {
            return Err(EvalError::OutOfBudget);
        }
        self.memo.depth += 1;
        let outcome = work(self);
        self.memo.depth -= 1;
        outcome
    }

    /// Evaluates an expression only once in each module instance or Terragrunt frame, if it turns out to read no
    /// enclosing binding. Without this, `element(a.b[*].id, count.index)` would take time quadratic in the count.
    pub(super) fn once_if_invariant(
        &mut self,
        expr: &Expr,
        env: &Env,
        work: impl FnOnce(&mut Self) -> EvalResult,
    ) -> EvalResult {
        let key = (env.scope, env.frame, expr.identity());
        if env.levels() == 0 {
            return work(self);
        }
        if let Some((_, value)) = self.memo.invariants.get(&key) {
            return Ok(value.clone());
        }
        let before = std::mem::replace(&mut self.memo.outermost_read, usize::MAX);
        let outcome = work(self);
        if let Ok(value) = &outcome
            && self.memo.outermost_read >= env.levels()
        {
            self.memo.invariants.insert(key, (expr.clone(), value.clone()));
        }
        self.memo.outermost_read = self.memo.outermost_read.min(before);
        outcome
    }
}
