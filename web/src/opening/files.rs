//! Opens the reader's files, in place of those that are open or beside them.

use leptos::prelude::*;

use super::load::{Loaded, load, show};
use crate::app::App;
use crate::engine::{Content, Failure};
use crate::intake::{self, Chosen};
use crate::report::{ErrorKind, Role, Summary};

const NOTHING_TO_OPEN: &str = "There is no plan, state, log or source file in that. \
    Run `terraform plan -out tfplan` and open tfplan.";

/// Opens exactly these files. Returns whether they opened.
pub async fn open_files(app: App, files: Vec<Chosen>) -> bool {
    show(app, load(app, Content::Files(files)).await)
}

pub async fn open_example(app: App) {
    match intake::fetched("example/plan.json").await {
        Ok(example) => open_files(app, vec![example]).await,
        Err(problem) => show(app, Err(Failure::Refused(problem))),
    };
}

/// Opens files that the reader has just chosen. A new plan replaces the one that is open, unless the two are the saved
/// plan and the JSON of one run. Anything else joins it.
pub async fn choose(app: App, new: Vec<Chosen>) {
    if new.is_empty() {
        app.problem.set(Some(NOTHING_TO_OPEN.into()));
        return;
    }
    let old = app.workers.own_files();
    // Only the engine can tell what the files are, so they are first reviewed alone.
    let mut alone = load(app, Content::Files(new.clone())).await;
    let can_join = !old.is_empty() && is_live(app);
    let had_plan = has_plan(app);
    if can_join && joins(&alone, had_plan) {
        drop(alone);
        open_files(app, merged(old, new)).await;
        return;
    }
    if let Some(apart) = misgivings_apart(app, &alone).filter(|_| can_join) {
        drop(alone);
        let together = load(app, Content::Files(merged(old.clone(), new.clone()))).await;
        if is_one_run(app, &together, apart) || matches!(together, Err(Failure::Stopped)) {
            show(app, together);
            return;
        }
        drop(together);
        alone = load(app, Content::Files(new)).await;
    }
    let is_shown = show(app, alone);
    if is_shown && can_join && had_plan && is_live(app) {
        app.replaced.set(old);
    }
}

/// Holds the open sources against a folder of earlier ones, in place of any other base.
pub async fn add_base(app: App, mut base: Vec<Chosen>) {
    let mut files = app.workers.own_files();
    files.retain(|file| file.info.role != Some(Role::Base));
    assign(&mut base, Role::Base);
    files.append(&mut base);
    open_files(app, files).await;
}

/// Whether the open review was made from files, rather than from a report.
fn is_live(app: App) -> bool {
    app.summary.get_untracked().is_some_and(|summary| summary.live)
}

fn has_plan(app: App) -> bool {
    let summary = app.summary.get_untracked();
    summary.is_some_and(|summary| !summary.plans.is_empty())
}

/// Whether new files belong with the open ones, judging by their review alone.
fn joins(alone: &Result<Loaded, Failure>, had_plan: bool) -> bool {
    match alone {
        Ok(loaded) => {
            let is_second_plan = had_plan && !loaded.summary.plans.is_empty();
            loaded.summary.live && !is_second_plan
        }
        // It means nothing without a plan.
        Err(Failure::Refused(problem)) => problem.kind() == ErrorKind::Usage,
        Err(Failure::Died | Failure::Stopped) => false,
    }
}

/// Those of the open files and the new ones, if the two could be one run: just one of them has a saved plan.
fn misgivings_apart(app: App, alone: &Result<Loaded, Failure>) -> Option<usize> {
    let (open, new) = (app.summary.get_untracked()?, &alone.as_ref().ok()?.summary);
    let has_saved_plan = |summary: &Summary| summary.files.iter().any(|file| file.role == Role::SavedPlan);
    (has_saved_plan(&open) != has_saved_plan(new)).then(|| misgivings(&open) + misgivings(new))
}

/// Files of different runs make one more plan, or a doubt, or one of them is passed over with a note.
fn is_one_run(app: App, together: &Result<Loaded, Failure>, misgivings_apart: usize) -> bool {
    let (Some(open), Ok(Loaded { summary, .. })) = (app.summary.get_untracked(), together) else {
        return false;
    };
    summary.plans.len() == open.plans.len() && misgivings(summary) <= misgivings_apart
}

fn misgivings(summary: &Summary) -> usize {
    summary.doubts.len() + summary.files.iter().filter(|file| file.note.is_some()).count()
}

/// A new file takes the place of an old one with its name.
fn merged(mut old: Vec<Chosen>, mut new: Vec<Chosen>) -> Vec<Chosen> {
    old.retain(|file| !has_namesake(&new, file));
    old.append(&mut new);
    old
}

fn has_namesake(files: &[Chosen], file: &Chosen) -> bool {
    files.iter().any(|other| other.info.name == file.info.name)
}

/// What to make of a plan and the one that it replaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Reunion {
    /// The old one is an earlier version of the new.
    Compare,
    /// They are two plans of one review.
    Both,
    /// The new one was made after the old was applied.
    Replan,
}

/// Opens the replaced files again, beside the current ones.
pub async fn reunite(app: App, reunion: Reunion) {
    let mut old = app.replaced.get_untracked();
    let mut new = app.workers.own_files();
    match reunion {
        Reunion::Compare => assign(&mut old, Role::Baseline),
        Reunion::Replan => assign(&mut new, Role::Replan),
        Reunion::Both => {}
    }
    for file in &mut old {
        if has_namesake(&new, file) {
            file.info.name = format!("earlier/{}", file.info.name);
        }
    }
    old.append(&mut new);
    open_files(app, old).await;
}

fn assign(files: &mut [Chosen], role: Role) {
    for file in files {
        file.info.role = Some(role);
    }
}
