//! Finds the commit at which the sources and the state part ways.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tfcause_language::compare::Agreement;
use tfcause_language::edits::{SourceEdits, differences, lock_file};
use tfcause_language::{Evaluator, Moment, PlanWorld, World, paths};
use tfcause_model::action::Action;
use tfcause_model::base::Base;
use tfcause_model::config::Sources;
use tfcause_model::history::History;
use tfcause_model::sides::Sides;

use super::inputs;
use super::standing::{self, Standing};
use super::steps::{PastSources, Step, Walk};
use crate::blame::parts::ChangedPart;
use crate::blame::stale::is_respelled;
use crate::blame::unapplied::arguments_as_applied;
use crate::index::ChangeIndex;
use crate::reason::{BlamedCommit, Reason, Searched};
use crate::revision::bisect::{self, Bisect, Queries};
use crate::revision::observation::Observation;
use crate::revision::query::Query;

/// The evaluator's steps for finding the lines that one commit edited.
const BUDGET: usize = 2_000_000;
/// How many merges within merges are opened.
const MAX_MERGE_DEPTH: usize = 3;

/// One part of a change whose commit is sought.
pub(super) struct Sought<'s, 'p> {
    pub query: &'s Query<'p>,
    pub part: Option<&'s ChangedPart>,
    /// The reason that holds if no commit does.
    pub input: Option<Reason>,
    /// The data sources behind the value that have other arguments than at the last apply.
    pub changed_data_sources: Vec<&'s str>,
    /// Whether the object is new, in a module instance of which the state has other objects.
    pub is_beside_applied_objects: bool,
}

pub(super) enum Found {
    Behind(Arc<BlamedCommit>),
    /// With the commit's age, counted in commits that touch the root module.
    Unapplied(usize, Arc<BlamedCommit>),
    Nothing(Searched),
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    /// The commit brought the sources to what the state has.
    IntoState,
    /// The commit took the sources away from what the state has.
    OutOfState,
}

/// What one walk found for one part: a commit with its age, or how far it looked.
type Outcome = Result<(usize, Arc<BlamedCommit>), Searched>;

pub(super) struct Search<'s, 'p> {
    index: &'s ChangeIndex<'p>,
    base: &'s Sources,
    pasts: PastSources<'s, 'p>,
    /// What the base answers for each part.
    in_base: Vec<Observation>,
}

impl<'s, 'p> Sought<'s, 'p> {
    pub fn new(
        index: &ChangeIndex<'p>,
        head: &mut Evaluator<'_>,
        query: &'s Query<'p>,
        part: Option<&'s ChangedPart>,
        applied_modules: &FxHashSet<&str>,
    ) -> Self {
        let upstream = query.upstream.iter().map(|it| it.address.as_str());
        let differs = |address: &&str| {
            address.contains("data.") && arguments_as_applied(index, head, address) == Agreement::Different
        };
        Self {
            is_beside_applied_objects: query.resource_change.action() == Action::Create
                && applied_modules.contains(query.resource_change.parts().module),
            changed_data_sources: upstream.filter(differs).collect(),
            input: inputs::reason(index, head, query),
            query,
            part,
        }
    }

    /// A provider that rewrites a value makes every commit since the one that set it look unapplied.
    fn may_be_rewritten(&self) -> bool {
        self.part
            .is_some_and(|part| !part.values.after.is_zero() && is_respelled(&part.values.after, &part.values.before))
    }
}

impl<'s, 'p> Search<'s, 'p> {
    pub fn new(index: &'s ChangeIndex<'p>, history: &'s dyn History, base: &'s Sources) -> Self {
        let head = index.root_module.sources.as_ref().unwrap_or(base);
        let world: Rc<dyn World + 'p> = PlanWorld::at(index.plan, Moment::BeforeApply);
        Self {
            index,
            base,
            pasts: PastSources::new(history, head, world),
            in_base: Vec::new(),
        }
    }

    /// The root module's folder at the merge base.
    fn root(&self) -> &'s str {
        self.index
            .root_module
            .base
            .as_ref()
            .map_or("", |base| &base.revision.root)
    }

    /// A commit of the target branch wins over an earlier one, since rebasing then makes the change go away.
    pub fn commits_for(&mut self, sought: &[Sought<'_, 'p>]) -> Vec<Found> {
        let mut base = Evaluator::new(self.base, self.pasts.world.clone());
        self.in_base = sought.iter().map(|it| it.query.observe(&mut base)).collect();
        drop(base);
        let (history, root) = (self.pasts.history, self.root());
        let all = Vec::from_iter(0..sought.len());
        let ahead = Walk::new(&mut self.pasts, history.target(), Some(history.merge_base()), root);
        let behind = self.along(ahead, Direction::IntoState, sought, &all, 0);

        let is_settled = |at: usize| behind[at].as_ref().is_ok_and(|(_, commit)| commit.is_certain);
        let open: Vec<_> = all.iter().copied().filter(|&at| !is_settled(at)).collect();
        let merged = Walk::new(&mut self.pasts, history.merge_base(), None, root);
        let unapplied = self.along(merged, Direction::OutOfState, sought, &open, 0);
        let found = |outcomes: (Outcome, Outcome)| match outcomes {
            (Ok((_, commit)), Err(_)) => Found::Behind(commit),
            (Ok((_, commit)), Ok((_, own))) if !own.is_certain => Found::Behind(commit),
            (_, Ok((age, commit))) => Found::Unapplied(age, commit),
            (Err(_), Err(searched)) => Found::Nothing(searched),
        };
        behind.into_iter().zip(unapplied).map(found).collect()
    }

    /// Returns an outcome for each of `sought`, of which only those at the positions in `open` are looked for.
    fn along(
        &mut self,
        mut walk: Walk,
        direction: Direction,
        sought: &[Sought<'_, 'p>],
        open: &[usize],
        depth: usize,
    ) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = vec![Err(walk.searched()); sought.len()];
        let (mut open, mut age) = (open.to_vec(), 0);
        while !open.is_empty()
            && let Some(step) = walk.next(&mut self.pasts)
        {
            let [before, after] = [&step.before, &step.after].map(|past| self.standings(&past.sources, sought, &open));
            let (mut hits, mut still_open) = (Vec::new(), Vec::new());
            for ((&at, before), after) in open.iter().zip(before).zip(after) {
                let (as_applied, other) = if direction == Direction::IntoState {
                    (after, before)
                } else {
                    (before, after)
                };
                let has_no_other_reason = sought[at].input.is_none() && !sought[at].may_be_rewritten();
                let is_hit = other == Standing::Differs
                    && (as_applied == Standing::Applied || (as_applied == Standing::Unset && has_no_other_reason));
                // Before the merge base, a commit that cannot be judged may be the one.
                let ends_here =
                    direction == Direction::OutOfState && (before, after) != (Standing::Differs, Standing::Differs);
                if is_hit
                    || (as_applied == Standing::Applied
                        && other == Standing::Unset
                        && direction == Direction::IntoState)
                {
                    // The state also lacks an object that was created and then taken out of it by hand.
                    let is_only_absent = direction == Direction::OutOfState
                        && sought[at].query.resource_change.action() == Action::Create;
                    hits.push((at, as_applied == Standing::Applied && !is_only_absent));
                } else if ends_here {
                    outcomes[at] = Err(walk.searched());
                } else {
                    still_open.push(at);
                }
            }
            for (at, commit) in self.blame(&step, direction, sought, &hits, depth) {
                outcomes[at] = Ok((age, commit));
            }
            (open, age) = (still_open, age + 1);
        }
        for at in open {
            outcomes[at] = Err(walk.searched());
        }
        outcomes
    }

    fn standings(&self, sources: &Sources, sought: &[Sought<'_, 'p>], open: &[usize]) -> Vec<Standing> {
        let mut evaluator = Evaluator::new(sources, self.pasts.world.clone());
        let standing = |&at: &usize| standing::of(self.index, &sought[at], &self.in_base[at], sources, &mut evaluator);
        open.iter().map(standing).collect()
    }

    /// Each hit is the position of a part, and whether the commit is certain. Of a merge, the commit that it brought in is
    /// named.
    fn blame(
        &mut self,
        step: &Step,
        direction: Direction,
        sought: &[Sought<'_, 'p>],
        hits: &[(usize, bool)],
        depth: usize,
    ) -> Vec<(usize, Arc<BlamedCommit>)> {
        if hits.is_empty() {
            return Vec::new();
        }
        let commit = step.commit();
        let positions: Vec<_> = hits.iter().map(|(at, _)| *at).collect();
        let mut inside = Vec::new();
        if let [first, merged, ..] = &commit.parents[..]
            && depth < MAX_MERGE_DEPTH
        {
            let walk = Walk::new(&mut self.pasts, merged, Some(first), &step.after.files.root);
            inside = self.along(walk, direction, sought, &positions, depth + 1);
        }
        let places = self.places(step, positions.iter().map(|&at| sought[at].query));
        let innermost = |(&(at, is_certain), place)| match inside.get(at) {
            Some(Ok((_, inner))) => (at, Arc::clone(inner)),
            _ => (at, blamed(step, place, is_certain)),
        };
        hits.iter().zip(places).map(innermost).collect()
    }

    /// Returns for each query the first of a commit's edits that changes its answer.
    fn places<'q>(&self, step: &Step, queries: impl Iterator<Item = &'q Query<'p>>) -> Vec<Option<(String, usize)>>
    where
        'p: 'q,
    {
        let after = &step.after.sources;
        let changed = || {
            [&step.before, &step.after]
                .map(|past| self.pasts.changed_since(past))
                .concat()
        };
        let differences = differences::between(&step.before.files, after, &changed, &self.pasts.world);
        let base = Base {
            files: differences.files,
            earlier_packages: differences.earlier_packages,
            ..Base::default()
        };
        let edits = SourceEdits::between(&base, after);
        let mut queries: Queries<'_> = queries
            .map(|it| Query::new(it.resource_change, it.aspect.clone()))
            .collect();
        let mut bisect = Bisect::new(after, PlanWorld::at(self.index.plan, Moment::BeforeApply), BUDGET);
        let outcomes = bisect.run(&edits, &Vec::from_iter(edits.all.indices()), &mut queries);
        let place = |outcome: &bisect::Outcome| {
            let edit = &edits.all[outcome.needed.first().or(outcome.enough.first())?.0];
            Some((
                paths::from_the_top(&step.after.files.root, &edit.file),
                edit.lines.first,
            ))
        };
        outcomes.iter().map(place).collect()
    }

    /// Returns the newest commit before the merge base that locks another version of a resource type's provider.
    pub fn last_upgrade(&mut self, resource_type: &str) -> Option<Reason> {
        let (history, root) = (self.pasts.history, self.root());
        let mut walk = Walk::new(&mut self.pasts, history.merge_base(), None, root);
        while let Some(step) = walk.next(&mut self.pasts) {
            let upgrades = lock_file::upgrades(Sides::new(&step.before.files, &step.after.files));
            if let Some(upgrade) = upgrades.into_iter().find(|it| it.covers(resource_type)) {
                return Some(Reason::Provider(upgrade.into(), blamed(&step, None, false)));
            }
        }
        None
    }
}

fn blamed(step: &Step, place: Option<(String, usize)>, is_certain: bool) -> Arc<BlamedCommit> {
    let commit = step.commit();
    Arc::new(BlamedCommit {
        hash: commit.hash.clone(),
        subject: commit.subject.clone(),
        date: commit.date.clone(),
        later: Vec::new(),
        place,
        is_certain,
    })
}
