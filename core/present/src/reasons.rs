//! Writes why a plan holds a change that no edit causes, and what to do about it.

use tfcause_analysis::attribution::{BlamedCommit, Reason, Searched, Start, UpstreamOutput};
use tfcause_report::{self as report, ReasonKind, Shown, say};

use crate::Secrets;

/// The most characters shown of a commit's subject.
const MAX_SUBJECT_LEN: usize = 80;
const SHORT_HASH_LEN: usize = 7;
/// The most variables, or later commits, that are named.
const MAX_NAMED: usize = 3;

/// `target` is the name of the branch that the base comes from.
pub(crate) fn present(
    reason: &Reason,
    start: Start,
    target: Option<&str>,
    secrets: &Secrets,
) -> Option<report::Reason> {
    let target = secrets.name(target.unwrap_or_default());
    let (kind, text, advice) = match reason {
        Reason::Stated => return None,
        Reason::Drift => (ReasonKind::Drift, drift(start), drift_advice(start)),
        Reason::Unapplied(commit) => (
            ReasonKind::Unapplied,
            unapplied(commit, secrets),
            say!("Apply that first, or approve it with this pull request."),
        ),
        Reason::Behind(commit) => (
            ReasonKind::Behind,
            say!(
                "This branch is behind {target}. Applying it would {probably}undo {commit}.",
                target,
                probably = probably(commit.is_certain),
                commit = with_date_and_place(commit, secrets),
            ),
            say!("Rebase the branch, and plan again."),
        ),
        Reason::OutsideVariable(names) => {
            let names: Vec<_> = names
                .iter()
                .map(|name| say!("var.{name}", name = secrets.name(name)))
                .collect();
            (
                ReasonKind::OutsideVariable,
                say!(
                    "The value comes from {names}, set with -var or in the environment.",
                    names = Shown::some_of(&names, MAX_NAMED)
                ),
                say!("Check what the pipeline passes."),
            )
        }
        Reason::Upstream(output) => (
            ReasonKind::Upstream,
            upstream(output, secrets),
            say!("Check that this stack should follow it now."),
        ),
        Reason::Provider(upgrade, commit) => (
            ReasonKind::Provider,
            say!(
                "The provider chooses this value, probably since {name} went from {from} to {to} in {commit}.",
                name = secrets.name(&upgrade.name),
                from = secrets.name(&upgrade.from),
                to = secrets.name(&upgrade.to),
                commit = with_date_and_place(commit, secrets),
            ),
            say!("Read the provider's upgrade notes."),
        ),
        Reason::Unknown(searched) => {
            let (text, advice) = unknown(searched, secrets);
            (ReasonKind::Unknown, text, advice)
        }
    };
    Some(report::Reason {
        commit: reason.commit().map(|commit| secrets.commit_hash(&commit.hash)),
        kind,
        text,
        advice,
    })
}

fn probably(is_certain: bool) -> &'static str {
    if is_certain { "" } else { "probably " }
}

fn short_hash(hash: &str, secrets: &Secrets) -> Shown {
    secrets.commit_hash(hash.get(..SHORT_HASH_LEN).unwrap_or(hash))
}

/// Such as `3f2a9c1 "Add the shop alias"`.
pub(crate) fn commit(commit: &BlamedCommit, secrets: &Secrets) -> Shown {
    say!(
        "{hash} \"{subject}\"",
        hash = short_hash(&commit.hash, secrets),
        subject = secrets.text(&commit.subject).on_one_line().clip(MAX_SUBJECT_LEN),
    )
}

fn with_date_and_place(blamed: &BlamedCommit, secrets: &Secrets) -> Shown {
    let place = blamed.place.iter().map(|(file, line)| {
        say!(
            "{file}:{line}",
            file = secrets.name(file),
            line = Shown::digits(*line as u64)
        )
    });
    let details = Shown::join([secrets.name(&blamed.date)].into_iter().chain(place), ", ");
    say!("{commit} ({details})", commit = commit(blamed, secrets), details)
}

fn unapplied(commit: &BlamedCommit, secrets: &Secrets) -> Shown {
    let later: Vec<_> = commit.later.iter().map(|hash| short_hash(hash, secrets)).collect();
    let later = if later.is_empty() {
        Shown::default()
    } else {
        say!(" So was {later}.", later = Shown::some_of(&later, MAX_NAMED))
    };
    say!(
        "Merged in {commit} and {probably}never applied.{later}",
        commit = with_date_and_place(commit, secrets),
        probably = probably(commit.is_certain),
        later,
    )
}

fn drift(start: Start) -> Shown {
    match start {
        Start::DeletedOutside => say!("Deleted outside Terraform, while the configuration still has it."),
        Start::DriftReverted => say!("Changed outside Terraform. This plan will revert that change."),
        _ => say!("Changed outside Terraform, and other resources read the new value."),
    }
}

fn drift_advice(start: Start) -> Shown {
    match start {
        Start::DeletedOutside => say!("If that was meant, remove it from the configuration."),
        Start::DriftReverted => say!("To keep the outside change, put it in the configuration or in ignore_changes."),
        _ => say!("Check that the outside change was meant."),
    }
}

fn upstream(read: &UpstreamOutput, secrets: &Secrets) -> Shown {
    let output = match &read.output {
        Some(name) => say!("The output {name}", name = secrets.name(name)),
        None => say!("An output"),
    };
    say!(
        "{output} of {stack} has {probably}changed since this stack was applied.",
        output,
        stack = secrets.address(&read.stack),
        probably = probably(read.is_certain),
    )
}

fn unknown(searched: &Searched, secrets: &Secrets) -> (Shown, Shown) {
    let by_hand = say!("Check whether the state was applied from another branch, or a data source has a new result.");
    let (commits, advice) = match searched {
        Searched::NoHistory => {
            return (
                say!(
                    "A plan of the target branch would have this change too. It does not come from a change made outside Terraform, or from -var."
                ),
                say!(
                    "An earlier commit may never have been applied: run tfcause in the git checkout with --base origin/main to find it."
                ),
            );
        }
        Searched::Unreadable => {
            return (
                say!(
                    "Reason unknown: no drift and no variable set outside the files explains it, and some earlier commits could not be read."
                ),
                say!(
                    "In a partial clone, give --target-branch NAME, which fetches them. A file that goes through a git filter, such as git-crypt's, is never read from an earlier commit."
                ),
            );
        }
        Searched::Everything => (say!("commit"), by_hand),
        Searched::ShallowClone(date) => (
            say!(
                "commit in this shallow clone, which goes back to {date},",
                date = secrets.name(date)
            ),
            say!("To search further, run `git fetch --unshallow` or check out with `fetch-depth: 0`."),
        ),
        Searched::BackTo(date) => (say!("commit back to {date}", date = secrets.name(date)), by_hand),
    };
    (
        say!(
            "Reason unknown: no drift, no variable set outside the files and no {commits} explains it.",
            commits
        ),
        advice,
    )
}
