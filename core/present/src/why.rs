//! Why each change happens, in a sentence.

use tfcause_analysis::lifecycle::{Forcing, Removal, Succession, Why};
use tfcause_model::action::{Action, DeferralReason, Reason};
use tfcause_model::change::Change;
use tfcause_model::plan::{Entry, Invocation};
use tfcause_report::{Shown, say};

use crate::Secrets;

/// Attributes, or steps, named in one sentence.
const MOST_NAMED: usize = 4;

pub(crate) fn change(entry: &Entry<'_>, why: Why, secrets: &Secrets) -> Shown {
    let sentence = action(entry, why, secrets);
    if entry.is_imported() {
        say!("It is imported into the state. {sentence}", sentence)
    } else if entry.is_moved() {
        say!("It moves to a new address. {sentence}", sentence)
    } else {
        sentence
    }
}

fn action(entry: &Entry<'_>, why: Why, secrets: &Secrets) -> Shown {
    let fixed = match why {
        Why::NotInState => "It is in the configuration but not in the state.",
        Why::DeletedOutside => "It was deleted outside Terraform, and is still in the configuration.",
        Why::OnlyMarksChange => "No value changes, only what is marked sensitive.",
        Why::ChangedInPlace => "It is changed in place.",
        Why::Deposed => "It is an old object, left over from a replacement that stopped halfway.",
        Why::Forgotten => "It leaves the state but is not destroyed.",
        Why::Unchanged => "The object itself does not change.",
        Why::Read(Reason::ConfigUnknown) => "It is read during the apply, because an argument is not known yet.",
        Why::Read(Reason::DependencyPending) => {
            "It is read during the apply, because something it depends on has a change."
        }
        Why::Read(Reason::CheckNested) => "It is read again during the apply, for a check block.",
        Why::Read(_) => "It is read during the apply.",
        Why::Removed(reason) => return say!("It is destroyed: {why}.", why = removed(reason)),
        Why::Replaced(forcing, succession) => return replaced(&forcing, &succession, secrets),
        Why::UnknownAction => return unknown_action(entry, secrets),
    };
    fixed.into()
}

pub(crate) fn removed(removal: Removal) -> &'static str {
    match removal {
        Removal::NoBlock => "no longer in the configuration",
        Removal::NoModule => "its module is no longer in the configuration",
        Removal::NoModuleInstance => "its module is switched off, or no longer has this instance",
        Removal::CountIndex => "its index is out of range for count",
        Removal::EachKey => "its key is no longer in for_each",
        Removal::WrongRepetition => "its kind of key no longer fits the block's count or for_each",
        Removal::NoMoveTarget => "moved to an address that is not in the configuration",
        Removal::EnabledFalse => "switched off with enabled = false",
        Removal::DestroyPlan => "this is a destroy plan",
        Removal::Unstated => "in the state but not wanted; the plan gives no reason",
    }
}

fn replaced(forcing: &Forcing, succession: &Succession, secrets: &Secrets) -> Shown {
    let listed = |names: &[String]| {
        Shown::some_of(
            &names.iter().map(|name| secrets.name(name)).collect::<Vec<_>>(),
            MOST_NAMED,
        )
    };
    let cause = match forcing {
        Forcing::Tainted => say!("It is tainted"),
        Forcing::Requested => say!("Its replacement was asked for with -replace"),
        Forcing::Triggered => say!("Something in its replace_triggered_by changes"),
        Forcing::Attributes(names) => say!("The provider cannot update {names} in place", names = listed(names)),
        Forcing::Unstated(names) if names.is_empty() => say!("The plan does not say why, and no known value differs"),
        Forcing::Unstated(names) => say!(
            "The plan does not say what forces it; it differs in {names}",
            names = listed(names)
        ),
    };
    let order = match succession {
        Succession::LeftUnmanaged => "A new object is created, and the old one is left unmanaged",
        Succession::DestroyedAfter => "The new object is created first, then the old one destroyed",
        Succession::DestroyedFirst => "The old object is destroyed first, then the new one created",
    };
    say!("{cause}. {order}.", cause, order)
}

fn unknown_action(entry: &Entry<'_>, secrets: &Secrets) -> Shown {
    let verbs: Vec<_> = entry
        .verbs()
        .iter()
        .map(|verb| secrets.name(verb.name()).clip(30))
        .collect();
    say!(
        "Its actions are [{verbs}], which tfcause does not know. Read it in Terraform's own output.",
        verbs = Shown::some_of(&verbs, MOST_NAMED),
    )
}

pub(crate) fn deferred(reason: DeferralReason) -> &'static str {
    match reason {
        DeferralReason::InstanceCountUnknown => "Deferred to a later plan: its count or for_each is not known yet.",
        DeferralReason::ResourceConfigUnknown => "Deferred to a later plan: its configuration is not known yet.",
        DeferralReason::ProviderConfigUnknown => {
            "Deferred to a later plan: its provider's configuration is not known yet."
        }
        DeferralReason::MissingPrerequisite => "Deferred to a later plan: something it needs does not exist yet.",
        DeferralReason::Other => "Deferred to a later plan.",
    }
}

pub(crate) fn output(change: &Change<'_>) -> &'static str {
    match change.action() {
        Action::Create => "This output is new.",
        Action::Delete => "This output is removed. No real object is destroyed.",
        _ if change.before == change.after.known && !change.after.has_unknown() => {
            "This output keeps its value; only whether it is sensitive changes."
        }
        _ => "The value of this output changes.",
    }
}

pub(crate) fn invocation(invocation: &Invocation<'_>, secrets: &Secrets) -> Shown {
    if invocation.deferred {
        return say!("This provider action is deferred to a later plan.");
    }
    let Some(trigger) = &invocation.trigger else {
        return say!("This provider action is invoked with -invoke.");
    };
    let event = trigger
        .event
        .as_ref()
        .map(|event| say!(" ({event})", event = secrets.name(event)));
    say!(
        "This provider action is invoked by {resource}{event}.",
        resource = secrets.address(&trigger.resource),
        event = event.unwrap_or_default(),
    )
}
