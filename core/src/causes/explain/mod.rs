//! Answers one question about one instance: what leads to it, or that a chain starts there.

mod attribute;
mod ordering;

use rustc_hash::FxHashSet;

use super::catalog::{Catalog, InstanceId};
use super::resolve::Env;
use super::{Edit, Link, Origin, Question};
use crate::diff::MIRRORS;
use crate::model::plan::Delta;
use crate::path::{Path, Step};
use crate::report::{Action, CauseKind, Evidence};

const NEEDS_SOURCES: &str =
    "untraced: plan JSON omits locals and dynamic blocks; add the folder of sources or the saved plan";
const NO_EVIDENCE: &str = "untraced: no reference or value in the plan shows where it starts";

#[derive(Default)]
pub(super) struct Answer {
    pub links: Vec<Link>,
    pub origins: Vec<Origin>,
}

pub(super) struct Explainer<'c, 'p> {
    catalog: &'c Catalog<'p>,
    id: InstanceId,
    answer: Answer,
    /// The first unknown value that nothing accounts for, and whether its expression was seen in full.
    unexplained: Option<(Box<Edit>, bool)>,
}

pub(super) fn explain(
    catalog: &Catalog<'_>,
    id: InstanceId,
    question: &Question,
    renamed: &FxHashSet<InstanceId>,
) -> Answer {
    let mut explainer = Explainer {
        catalog,
        id,
        answer: Answer::default(),
        unexplained: None,
    };
    match question {
        Question::Action if renamed.contains(&id) => explainer.starts(CauseKind::Renamed, Evidence::Inferred, ""),
        Question::Action => explainer.action(),
        Question::Value(path) => explainer.value(path),
        Question::Drift(path) => explainer.drifted(path),
    }
    explainer.answer
}

impl<'p> Explainer<'_, 'p> {
    fn env(&self) -> Env<'p> {
        let group = self.catalog.group_of(self.id);
        Env {
            block: group.block,
            key: self.catalog.instances[self.id].key.clone(),
            ..Env::module(&group.scope)
        }
    }

    fn has_sources(&self) -> bool {
        self.catalog.workspace.sources.is_some()
    }

    fn is_answered(&self) -> bool {
        !self.answer.links.is_empty() || !self.answer.origins.is_empty()
    }

    fn starts(&mut self, kind: CauseKind, evidence: Evidence, note: &'static str) {
        self.answer.origins.push(Origin {
            instance: self.id,
            kind,
            evidence,
            note,
            edit: None,
        });
    }

    fn untraced(&mut self) {
        self.starts(
            CauseKind::Untraced,
            Evidence::Inferred,
            if self.has_sources() { NO_EVIDENCE } else { NEEDS_SOURCES },
        );
    }

    fn action(&mut self) {
        let instance = &self.catalog.instances[self.id];
        let entry = instance.entry;
        let mut stated = |kind, note| self.starts(kind, Evidence::Stated, note);
        match instance.action {
            Action::Delete if entry.deposed.is_some() => {
                stated(CauseKind::Deposed, "left over from a replacement that stopped halfway")
            }
            Action::Delete => stated(CauseKind::Removed, crate::lifecycle::why_removed(entry)),
            Action::Create if instance.drift.is_some_and(|drift| drift.action() == Action::Delete) => {
                stated(CauseKind::Drift, "deleted outside Terraform");
            }
            Action::Create => stated(CauseKind::Created, "in the configuration but not in the state"),
            Action::Forget => stated(CauseKind::Forgotten, "dropped from the state but not destroyed"),
            Action::Other => stated(
                CauseKind::UnknownAction,
                "planned with an action that tfcause does not know",
            ),
            Action::NoOp => {}
            Action::Replace => self.replacement(),
            Action::Update => self.update(),
            Action::Read => self.read(),
        }
        // A move or an import is no reason for the action, so it is a start only when nothing else happens.
        if instance.action == Action::NoOp || (instance.action == Action::Update && !self.is_answered()) {
            if entry.is_imported() {
                self.starts(CauseKind::Imported, Evidence::Stated, "imported into the state");
            } else if entry.previous_address.is_some() {
                self.starts(CauseKind::Moved, Evidence::Stated, "moved to a new address");
            }
        }
        if !self.is_answered() {
            self.last_resort();
        }
    }

    fn last_resort(&mut self) {
        let instance = &self.catalog.instances[self.id];
        let is_configured = |edit: &Edit| {
            edit.path[0]
                .name()
                .is_some_and(|name| self.catalog.group_of(self.id).configures(name))
        };
        match self.unexplained.take() {
            Some((edit, true)) if instance.action != Action::Read => {
                let (kind, note) = match is_configured(&edit) {
                    true => (
                        CauseKind::Edit,
                        "unknown until apply though it reads no changing resource, as with timestamp()",
                    ),
                    false => (CauseKind::Provider, "the provider computes it anew"),
                };
                self.answer.origins.push(Origin {
                    instance: self.id,
                    kind,
                    evidence: Evidence::Inferred,
                    note,
                    edit: Some(edit),
                });
            }
            None if instance.action == Action::Update && instance.deltas().is_empty() => {
                self.starts(
                    CauseKind::Provider,
                    Evidence::Stated,
                    "no value changes, only what is marked sensitive",
                );
            }
            None if instance.action == Action::Update => {
                self.starts(
                    CauseKind::Provider,
                    Evidence::Inferred,
                    "no argument changes, but the provider computes values anew",
                );
            }
            _ => self.untraced(),
        }
    }

    fn replacement(&mut self) {
        let instance = &self.catalog.instances[self.id];
        let (reason, paths) = (instance.entry.reason(), instance.entry.change.replace_paths());
        if reason == "replace_because_tainted" || instance.prior.is_some_and(|prior| prior.tainted) {
            return self.starts(CauseKind::Tainted, Evidence::Stated, "marked as tainted");
        }
        match reason {
            "replace_by_request" => self.starts(CauseKind::Requested, Evidence::Stated, "named in -replace"),
            "replace_by_triggers" => self.triggers(),
            _ if paths.is_empty() => return self.replacement_without_paths(),
            _ => {}
        }
        let forcing = |delta: &&Delta<'_>| {
            paths
                .iter()
                .any(|path| path.first().and_then(Step::name) == Some(&delta.name))
        };
        let deltas: Vec<_> = instance.deltas().iter().filter(forcing).collect();
        if deltas.is_empty() && !self.is_answered() {
            self.starts(
                CauseKind::Provider,
                Evidence::Stated,
                "forced by an attribute whose value the plan does not hold",
            );
        }
        deltas.into_iter().for_each(|delta| self.attribute(delta, &paths));
    }

    /// An old plan does not say what forces. Any argument that differs may; one that reads another change is likelier.
    fn replacement_without_paths(&mut self) {
        let group = self.catalog.group_of(self.id);
        for delta in self.catalog.instances[self.id].deltas() {
            let is_unset = delta.after.is_null() && !delta.before.parse().is_zero();
            if group.configures(&delta.name) || ((group.block.is_none() || is_unset) && !delta.has_unknown()) {
                self.attribute(delta, &[]);
            }
        }
        if !self.answer.links.is_empty() {
            self.answer.origins.clear();
        }
        self.answer
            .origins
            .iter_mut()
            .for_each(|origin| origin.evidence = Evidence::Inferred);
    }

    fn update(&mut self) {
        let (instance, group) = (&self.catalog.instances[self.id], self.catalog.group_of(self.id));
        for delta in instance.deltas() {
            let is_mirror = MIRRORS
                .iter()
                .any(|(mirror, of)| delta.name == *mirror && instance.delta(of).is_some());
            let is_computed = !group.configures(&delta.name) && delta.has_unknown() && !delta.after.is_collection();
            if !is_mirror && !is_computed {
                self.attribute(delta, &[]);
            }
        }
    }

    fn read(&mut self) {
        let (instance, group) = (&self.catalog.instances[self.id], self.catalog.group_of(self.id));
        for delta in instance
            .deltas()
            .iter()
            .filter(|delta| delta.has_unknown() && (group.configures(&delta.name) || delta.after.is_collection()))
        {
            self.attribute(delta, &[]);
        }
        // An edit to its own arguments would not make it wait.
        self.answer.origins.clear();
        self.waits();
        if !self.is_answered() && instance.entry.reason() == "read_because_check_nested" {
            self.starts(
                CauseKind::Provider,
                Evidence::Stated,
                "read again at apply for a check block",
            );
        }
    }

    fn value(&mut self, path: &Path) {
        let delta = path[0]
            .name()
            .and_then(|name| self.catalog.instances[self.id].delta(name));
        delta
            .into_iter()
            .for_each(|delta| self.attribute(delta, std::slice::from_ref(path)));
        self.answer.origins.retain(|origin| origin.kind != CauseKind::Untraced);
        // An argument left null is computed by the provider, and changes because its instance does.
        if !self.is_answered() {
            self.answer
                .links
                .push(Link::plain(Path::new(), self.id, Evidence::Stated));
        }
    }

    fn drifted(&mut self, path: &Path) {
        let Some(drift) = self.catalog.instances[self.id].drift else {
            return self.untraced();
        };
        let [before, after] =
            [drift.change.before, drift.change.after].map(|side| side.parse().at(path).clone().into_owned());
        let edit = Some(Box::new(Edit {
            path: path.clone(),
            before,
            after,
            fed_by: Vec::new(),
            sources: Vec::new(),
        }));
        let note = "changed outside Terraform";
        self.answer.origins.push(Origin {
            instance: self.id,
            kind: CauseKind::Drift,
            evidence: Evidence::Stated,
            note,
            edit,
        });
    }
}

impl Link {
    /// A link to another instance's action.
    fn plain(attribute: Path, from: InstanceId, evidence: Evidence) -> Self {
        let (from_attribute, sources, through_call) = Default::default();
        Self {
            attribute,
            from,
            from_attribute,
            question: Question::Action,
            evidence,
            sources,
            through_call,
        }
    }
}
