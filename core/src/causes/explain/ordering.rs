//! Links that carry no value: `replace_triggered_by`, and the dependencies that make a data source wait.

use super::Explainer;
use crate::causes::catalog::{GroupId, InstanceId};
use crate::causes::resolve::{Certainty, Env, resolve};
use crate::causes::{Link, Question};
use crate::limits;
use crate::model::log::Topic;
use crate::path::{Path, Step};
use crate::report::{Action, CauseKind, Evidence};

const TRIGGER_UNNAMED: &str =
    "untraced: plan JSON omits replace_triggered_by; add the folder of sources or the saved plan";

impl Explainer<'_, '_> {
    fn can_trigger(&self, id: InstanceId) -> bool {
        matches!(self.catalog.instances[id].action, Action::Update | Action::Replace)
    }

    pub(super) fn triggers(&mut self) {
        let catalog = self.catalog;
        let link = |from, evidence| Link::plain(vec!["replace_triggered_by".into()], from, evidence);
        let written = catalog
            .group_of(self.id)
            .block
            .map(|block| &block.replace_triggered_by[..])
            .unwrap_or_default();
        for target in written
            .iter()
            .flat_map(|expr| resolve(catalog, expr, &self.env(), &[], false).targets)
            .collect::<Vec<_>>()
        {
            let group = &catalog.groups[target.group];
            let named = target.key.as_ref().map_or_else(
                || group.members.clone(),
                |key| catalog.member(target.group, key).into_iter().collect(),
            );
            for from in named
                .into_iter()
                .filter(|&from| self.can_trigger(from))
                .take(limits::ROOTS)
                .collect::<Vec<_>>()
            {
                let question = match target.attribute.first().and_then(Step::name) {
                    Some(name) if catalog.instances[from].delta(name).is_none() => continue,
                    Some(name) if group.configures(name) => Question::Value(target.attribute.clone()),
                    _ => Question::Action,
                };
                let evidence = if target.certainty == Certainty::Sure {
                    Evidence::Referenced
                } else {
                    Evidence::Inferred
                };
                let (from_attribute, sources) = (target.attribute.clone(), target.sources.clone());
                self.answer.links.push(Link {
                    question,
                    from_attribute,
                    sources,
                    ..link(from, evidence)
                });
            }
        }
        if !self.is_answered() {
            let found = self.logged_trigger().map(|from| link(from, Evidence::Stated));
            self.answer
                .links
                .extend(found.or_else(|| self.only_possible_trigger().map(|from| link(from, Evidence::Inferred))));
        }
        if !self.is_answered() {
            self.starts(CauseKind::Untraced, Evidence::Inferred, TRIGGER_UNNAMED);
        }
    }

    fn logged_trigger(&self) -> Option<InstanceId> {
        let address = &*self.catalog.instances[self.id].entry.address;
        let mut messages = self.catalog.workspace.logs.iter().flat_map(|log| &log.messages);
        let message =
            messages.find(|message| message.topic == Topic::Trigger && message.address.as_deref() == Some(address))?;
        let named = crate::address::Address::split(crate::address::take(&message.text)?.0);
        let group = self
            .catalog
            .group(&self.catalog.group_of(self.id).scope, named.resource)?;
        match named.instance_key() {
            Some(key) => self.catalog.member(group, &key),
            None => self.catalog.groups[group]
                .members
                .iter()
                .copied()
                .find(|&from| self.can_trigger(from)),
        }
    }

    /// The trigger is among the state's dependencies, in the same module. It is taken only if just one can be it.
    fn only_possible_trigger(&self) -> Option<InstanceId> {
        let (catalog, own) = (self.catalog, self.catalog.group_of(self.id));
        let dependencies = catalog.dependencies(self.id);
        let beside = dependencies
            .iter()
            .map(|&group| &catalog.groups[group])
            .filter(|group| group.scope.id == own.scope.id);
        let mut possible = beside
            .flat_map(|group| &group.members)
            .copied()
            .filter(|&from| self.can_trigger(from));
        possible.next().filter(|_| possible.next().is_none())
    }

    /// A data source waits for pending changes in what it names directly, and in what it or a module around it
    /// `depends_on`.
    pub(super) fn waits(&mut self) {
        let (catalog, own) = (self.catalog, self.catalog.group_of(self.id));
        if let Some(block) = own.block {
            let is_direct = |path: &Path| path.first().and_then(Step::name) != Some("module");
            let direct: Vec<_> = block
                .arguments
                .values()
                .flat_map(|expr| expr.references())
                .filter(is_direct)
                .collect();
            self.wait_for(&self.env(), &block.depends_on, None, "depends_on");
            if catalog.instances[self.id].entry.reason() != "read_because_config_unknown" {
                self.wait_for(&self.env(), &direct, None, "arguments");
            }
        }
        let mut scope = &own.scope;
        while let Some(caller) = &scope.caller {
            let depends_on = caller.call.map(|call| &call.block.depends_on[..]).unwrap_or_default();
            self.wait_for(&Env::of_caller(caller), depends_on, Some(scope.address), "depends_on");
            scope = &caller.scope;
        }
    }

    fn wait_for(&mut self, env: &Env<'_>, references: &[Path], through_call: Option<&str>, attribute: &str) {
        let catalog = self.catalog;
        let groups = |reference: &Path| -> Vec<GroupId> {
            match reference.as_slice() {
                [Step::Key(root), Step::Key(name), ..] if root == "module" => {
                    catalog.groups_within(catalog.children(&env.scope, name))
                }
                [Step::Key(kind), Step::Key(name), ..] => catalog
                    .group(&env.scope, &format!("{kind}.{name}"))
                    .into_iter()
                    .collect(),
                _ => Vec::new(),
            }
        };
        for from in references
            .iter()
            .flat_map(groups)
            .flat_map(|group| &catalog.groups[group].members)
            .copied()
        {
            let is_pending = !matches!(catalog.instances[from].action, Action::NoOp | Action::Read);
            if is_pending
                && self.answer.links.len() < limits::ROOTS
                && self.answer.links.iter().all(|link| link.from != from)
            {
                let link = Link::plain(vec![attribute.into()], from, Evidence::Referenced);
                self.answer.links.push(Link {
                    through_call: through_call.map(String::from),
                    ..link
                });
            }
        }
    }
}
