//! Finds, for each plan, the earlier one that it follows.

use tfcause_model::estate::Workspace;

use super::items::{self, Item, Items, Subject};

/// The plans on one side or, if it has none, its states.
pub(super) struct Side<'e> {
    pub members: Vec<Member<'e>>,
    pub holds_states: bool,
}

pub(super) struct Member<'e> {
    name: &'e str,
    origin: &'e str,
    items: Items<'e>,
}

/// A plan and the earlier one. Either may be missing.
pub(super) struct Pair<'s, 'e> {
    pub name: &'e str,
    old: Option<&'s Items<'e>>,
    new: Option<&'s Items<'e>>,
}

impl<'e> Side<'e> {
    pub fn of(workspaces: &'e [Workspace<'e>]) -> Self {
        let mut members = Vec::new();
        for workspace in workspaces {
            members.extend(workspace.plan.iter().map(|plan| Member {
                name: &plan.name,
                origin: &workspace.origin,
                items: items::of_plan(plan),
            }));
        }
        let holds_states = members.is_empty();
        if holds_states {
            let states = workspaces.iter().flat_map(|workspace| &workspace.states);
            members.extend(states.map(|state| Member {
                name: &state.name,
                origin: "",
                items: items::of_state(state),
            }));
        }
        Self { members, holds_states }
    }

    pub fn names(&self) -> Vec<&'e str> {
        self.members.iter().map(|member| member.name).collect()
    }

    /// The only member whose origin ends in the same `parts` as this one.
    fn only_one_like(&self, origin: &str, parts: usize) -> Option<usize> {
        let ends_alike = |at: &usize| {
            self.members[*at]
                .origin
                .rsplit('/')
                .take(parts)
                .eq(origin.rsplit('/').take(parts))
        };
        let mut alike = (0..self.members.len()).filter(ends_alike);
        let first = alike.next()?;
        alike.next().is_none().then_some(first)
    }
}

pub(super) fn pairs<'s, 'e>(old: &'s Side<'e>, new: &'s Side<'e>) -> Vec<Pair<'s, 'e>> {
    let mut is_followed = vec![false; old.members.len()];
    let mut pairs = Vec::new();
    for member in &new.members {
        let earlier = earlier(member.origin, old, new);
        if let Some(at) = earlier {
            is_followed[at] = true;
        }
        pairs.push(Pair {
            name: member.name,
            old: earlier.map(|at| &old.members[at].items),
            new: Some(&member.items),
        });
    }
    for (member, _) in old
        .members
        .iter()
        .zip(is_followed)
        .filter(|(_, is_followed)| !is_followed)
    {
        pairs.push(Pair {
            name: member.name,
            old: Some(&member.items),
            new: None,
        });
    }
    pairs
}

/// The earlier plan is the one with the shortest ending of a path that no other plan on either side has. Display
/// names will not do, since they depend on what else is on each side.
fn earlier(origin: &str, old: &Side<'_>, new: &Side<'_>) -> Option<usize> {
    (0..=origin.split('/').count()).find_map(|parts| {
        new.only_one_like(origin, parts)?;
        old.only_one_like(origin, parts)
    })
}

impl<'s, 'e> Pair<'s, 'e> {
    /// Every subject on either side, with its old and its new item.
    pub fn items(&self) -> impl Iterator<Item = (Subject<'e>, Option<&'s Item<'e>>, Option<&'s Item<'e>>)> {
        let item = |side: Option<&'s Items<'e>>, subject| side?.get(subject);
        let in_old = self.old.into_iter().flat_map(Items::keys);
        let only_in_new = self.new.into_iter().flat_map(Items::keys);
        let only_in_new = only_in_new.filter(move |subject| item(self.old, subject).is_none());
        in_old
            .chain(only_in_new)
            .map(move |subject| (*subject, item(self.old, subject), item(self.new, subject)))
    }
}
