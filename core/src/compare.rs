//! Compares plans, or states, with earlier ones. Raw values are compared, so a secret that differs is a difference;
//! only the masked diff is kept.

use rustc_hash::FxHashMap;

use crate::diff::{self, Options};
use crate::json::Raw;
use crate::model::plan::{Plan, Values};
use crate::model::state::State;
use crate::model::{Estate, Workspace};
use crate::order::Order;
use crate::report::{Action, Comparison, Difference, DifferenceKind, FORMAT_VERSION};
use crate::secrets::Secrets;
use crate::value::Value;
use crate::{Error, ErrorKind};

/// Differences that carry a diff.
const MOST_DIFFS: usize = 2_000;

/// What is compared of one change or one object.
#[derive(Default)]
struct Item<'a> {
    /// The address whose marks apply.
    owner: &'a str,
    action: Action,
    destroys: bool,
    /// The order of the actions, a move, an import, a taint: all that is not a value.
    manner: String,
    before: Raw<'a>,
    after: Raw<'a>,
    unknown: Raw<'a>,
    hidden: bool,
}

type Items<'a> = FxHashMap<String, Item<'a>>;

fn title((address, deposed): (&str, Option<&str>)) -> String {
    deposed.map_or(address.into(), |key| format!("{address} (deposed {key})"))
}

fn plan_items<'a>(plan: &'a Plan<'a>, secrets: &Secrets) -> Items<'a> {
    let item = |values: &Values<'a>| Item {
        action: values.action(),
        manner: format!("{:?} {}", values.verbs().collect::<Vec<_>>(), values.importing.parse()),
        before: values.before,
        after: values.after,
        unknown: values.after_unknown,
        ..Item::default()
    };
    let resources = plan
        .listed()
        .map(|(_, entry)| ("", entry))
        .chain(plan.deferred.iter().map(|(_, entry)| (" (deferred)", entry)));
    let mut items: Items<'a> = resources
        .map(|(suffix, entry)| {
            let base = item(&entry.change);
            let manner = format!("{} {:?}", base.manner, entry.previous_address.as_deref());
            (
                title(entry.key()) + suffix,
                Item {
                    owner: &entry.address,
                    destroys: entry.destroys(),
                    manner,
                    ..base
                },
            )
        })
        .collect();
    for (name, values) in plan
        .outputs
        .iter()
        .filter(|(_, values)| values.action() != Action::NoOp)
    {
        items.insert(
            format!("output.{name}"),
            Item {
                hidden: secrets.is_sensitive_output(name),
                ..item(values)
            },
        );
    }
    for invocation in plan.invocations.elements() {
        let trigger = invocation.get("lifecycle_action_trigger");
        let name = [
            invocation.get("address"),
            trigger.get("triggering_resource_address"),
            trigger.get("action_trigger_event"),
        ]
        .map(Raw::scalar);
        let hidden = invocation.get("config_sensitive").may_mark();
        let item = Item {
            action: Action::Other,
            after: invocation.get("config_values"),
            hidden,
            ..Item::default()
        };
        items.insert(name.into_iter().flatten().collect::<Vec<_>>().join(" "), item);
    }
    // A refresh-only plan does nothing but record its drift.
    for drift in plan.drift.iter().filter(|_| plan.is_refresh_only()) {
        items.insert(
            format!("{} (drift)", &*drift.address),
            Item {
                owner: &drift.address,
                action: Action::NoOp,
                ..item(&drift.change)
            },
        );
    }
    if plan.complete == Some(false) && !plan.errored {
        items.insert(
            "(plan incomplete)".into(),
            Item {
                action: Action::Other,
                ..Item::default()
            },
        );
    }
    if plan.errored {
        items.insert(
            "(planning failed)".into(),
            Item {
                action: Action::Other,
                ..Item::default()
            },
        );
    }
    items
}

fn state_items<'a>(state: &'a State<'a>, secrets: &Secrets) -> Items<'a> {
    let objects = state.objects.iter().map(|object| {
        let manner = if object.tainted { "tainted" } else { "" }.into();
        (
            title(object.key()),
            Item {
                owner: &object.address,
                manner,
                after: object.attributes,
                ..Item::default()
            },
        )
    });
    let outputs = state.outputs.members().map(|(name, output)| {
        (
            format!("output.{name}"),
            Item {
                after: output.get("value"),
                hidden: secrets.is_sensitive_output(&name),
                ..Item::default()
            },
        )
    });
    objects.chain(outputs).collect()
}

/// One plan or state.
struct Member<'a> {
    name: &'a str,
    origin: &'a str,
    items: Items<'a>,
}

/// The plans of one side or, if it has none, its states; and whether they are states.
fn side<'a>(workspaces: &'a [Workspace<'a>], secrets: &Secrets) -> (Vec<Member<'a>>, bool) {
    let plans = workspaces
        .iter()
        .filter_map(|workspace| Some((workspace.plan.as_ref()?, &workspace.origin)));
    let plans: Vec<_> = plans
        .map(|(plan, origin)| Member {
            name: &plan.name,
            origin,
            items: plan_items(plan, secrets),
        })
        .collect();
    let states = workspaces.iter().flat_map(|workspace| &workspace.states);
    let states = states.map(|state| Member {
        name: &state.name,
        origin: "",
        items: state_items(state, secrets),
    });
    if plans.is_empty() {
        (states.collect(), true)
    } else {
        (plans, false)
    }
}

/// The position in `old` of the plan that `plan` follows: the one with the shortest ending of a path that no other
/// plan on either side has. Display names will not do, since they depend on what else is on each side.
fn earlier(plan: &Member<'_>, new: &[Member<'_>], old: &[Member<'_>]) -> Option<usize> {
    (0..=plan.origin.split('/').count()).find_map(|parts| {
        let ends_alike = |other: &&Member<'_>| {
            other
                .origin
                .rsplit('/')
                .take(parts)
                .eq(plan.origin.rsplit('/').take(parts))
        };
        let is_unique = [new, old]
            .iter()
            .all(|side| side.iter().filter(ends_alike).count() == 1);
        old.iter().position(|other| is_unique && ends_alike(&other))
    })
}

pub(crate) fn run(estate: &Estate<'_>, secrets: &Secrets) -> Result<Comparison, Error> {
    let ((old, of_states), (new, new_of_states)) = (side(&estate.baseline, secrets), side(&estate.workspaces, secrets));
    let name =
        |side: &[Member<'_>]| crate::text::some_of(&side.iter().map(|member| member.name).collect::<Vec<_>>(), 2);
    let (old_name, new_name) = (name(&old), name(&new));
    let single = old.len() == 1 && new.len() == 1;
    if of_states != new_of_states || (of_states && !single) {
        let next = "Give two plans, two folders of plans, or two states.";
        return Err(Error::new(
            ErrorKind::Usage,
            if old.is_empty() { &new_name } else { &old_name },
            "the two sides are not of one kind",
            next,
        ));
    }
    let (none, mut pairs) = (Items::default(), Vec::new());
    let partners: Vec<_> = new.iter().map(|plan| earlier(plan, &new, &old)).collect();
    let kept = new
        .iter()
        .zip(&partners)
        .map(|(plan, partner)| (plan.name, partner.map_or(&none, |at| &old[at].items), &plan.items));
    let gone = old
        .iter()
        .enumerate()
        .filter(|(at, _)| !partners.contains(&Some(*at)))
        .map(|(_, plan)| (plan.name, &plan.items, &none));
    for (plan, old, new) in kept.chain(gone) {
        for address in old
            .keys()
            .chain(new.keys().filter(|address| !old.contains_key(*address)))
        {
            let sides = (old.get(address), new.get(address));
            let named = |found| Difference {
                plan: (!single).then(|| plan.to_string()),
                address: secrets.address(address).to_string(),
                ..found
            };
            pairs.extend(differ(sides, of_states, address.starts_with("output.")).map(|found| (named(found), sides)));
        }
    }
    pairs.order_by_key(|(found, _)| {
        (
            !found.newly_destructive,
            if of_states { DifferenceKind::New } else { found.kind },
            found.action,
            found.plan.clone(),
            found.address.clone(),
        )
    });
    let with_diff = |(at, (found, sides))| {
        if at < MOST_DIFFS {
            Difference {
                diff: lines(sides, of_states, secrets),
                ..found
            }
        } else {
            found
        }
    };
    let differences: Vec<_> = pairs.into_iter().enumerate().map(with_diff).collect();
    Ok(Comparison {
        format_version: FORMAT_VERSION.into(),
        old: old_name,
        new: new_name,
        of_states,
        same: differences.is_empty(),
        differences,
    })
}

type Sides<'i> = (Option<&'i Item<'i>>, Option<&'i Item<'i>>);

impl<'a> Item<'a> {
    fn values(&self, of_states: bool) -> [Value<'a>; 2] {
        let after = self.after.parse().with_unknowns(&self.unknown.parse());
        [
            self.before.parse(),
            if of_states {
                crate::model::state::unwrap_dynamic(after)
            } else {
                after
            },
        ]
    }
}

fn differ(sides: Sides<'_>, of_states: bool, is_output: bool) -> Option<Difference> {
    let (kind, action, summary) = match sides {
        (None, None) => return None,
        (None, Some(_)) if of_states => (DifferenceKind::New, Action::Create, "was created".into()),
        (Some(_), None) if of_states => (
            DifferenceKind::Gone,
            Action::Delete,
            "was destroyed, or removed from the state".into(),
        ),
        (None, Some(new)) => (DifferenceKind::New, new.action, format!("is now {}", new.action.past())),
        (Some(old), None) => (
            DifferenceKind::Gone,
            old.action,
            format!("is no longer {}", old.action.past()),
        ),
        (Some(old), Some(new)) => {
            let same_text = (old.before, old.after, old.unknown) == (new.before, new.after, new.unknown);
            let ([old_before, old_after], [new_before, new_after]) = match same_text {
                true => Default::default(),
                false => (old.values(of_states), new.values(of_states)),
            };
            let summary = match () {
                _ if old.action != new.action => {
                    format!("was to be {}, and is now {}", old.action.past(), new.action.past())
                }
                _ if old_after != new_after => if of_states {
                    "changed"
                } else {
                    "has other planned values"
                }
                .into(),
                _ if old_before != new_before => "starts from other values".into(),
                _ if old.manner != new.manner => if of_states {
                    "was tainted or untainted"
                } else {
                    "differs in its order of steps, move or import"
                }
                .into(),
                _ => return None,
            };
            (
                DifferenceKind::Different,
                if of_states { Action::Update } else { new.action },
                summary,
            )
        }
    };
    let destroys = |side: Option<&Item<'_>>| side.is_some_and(|item| item.destroys);
    let is_worse = !destroys(sides.0) || sides.0.zip(sides.1).is_some_and(|(old, new)| new.action < old.action);
    let newly_destructive = if of_states {
        action == Action::Delete && !is_output
    } else {
        destroys(sides.1) && is_worse
    };
    let old_action = sides.0.map(|old| old.action).filter(|_| !of_states);
    Some(Difference {
        kind,
        action,
        old_action,
        newly_destructive,
        summary,
        ..Difference::default()
    })
}

/// A new change shows its own diff; one in both shows what differs between them.
fn lines(sides: Sides<'_>, of_states: bool, secrets: &Secrets) -> Vec<crate::report::Line> {
    let (item, mut values) = match sides {
        (None, Some(new)) => (new, new.values(of_states)),
        (Some(old), Some(new)) => {
            let ([old_before, old_after], [new_before, new_after]) = (old.values(of_states), new.values(of_states));
            (
                new,
                if old_after == new_after {
                    [old_before, new_before]
                } else {
                    [old_after, new_after]
                },
            )
        }
        _ => return Vec::new(),
    };
    let mut mask = secrets.mask(item.owner);
    if item.hidden || sides.0.is_some_and(|old| old.hidden) {
        values.iter_mut().for_each(|value| mask.hide(value));
    }
    let [before, after] = values.map(|value| mask.object(value));
    diff::lines(
        &before,
        &after,
        &mut mask,
        Options {
            changes_only: true,
            ..Options::default()
        },
    )
}
