//! The diff and the steps of one item, built when someone asks.

use std::borrow::Cow;

use super::{ItemId, Owner, Review};
use crate::diff::{self, Options};
use crate::json::Raw;
use crate::lifecycle;
use crate::model::config::Block;
use crate::model::plan::{Entry, Values};
use crate::model::state::Object;
use crate::report::{Action, Detail};
use crate::secrets::{Mask, SENSITIVE, Secrets, spell};
use crate::value::Value;

impl Review<'_> {
    pub(crate) fn entry(&self, (owner, at): ItemId) -> Option<&Entry<'_>> {
        let Owner::Plan(workspace, positions) = self.owners.get(owner)? else {
            return None;
        };
        self.estate.workspaces[*workspace]
            .plan
            .as_ref()?
            .changes
            .get(*positions.get(at)?)
    }

    fn object(&self, (owner, at): ItemId) -> Option<&Object<'_>> {
        let Owner::State(workspace, state) = self.owners.get(owner)? else {
            return None;
        };
        self.estate.workspaces[*workspace].states.get(*state)?.objects.get(at)
    }

    /// With `reveal`, values that only look secret are shown. A link never has them to show.
    pub(crate) fn detail(&self, id: ItemId, reveal: bool) -> Option<Cow<'_, Detail>> {
        if let (Some(entry), Some(Owner::Plan(workspace, _))) = (self.entry(id), self.owners.get(id.0)) {
            let workspace = &self.estate.workspaces[*workspace];
            let config = workspace.sources.as_ref().or(workspace.plan.as_ref()?.config.as_ref());
            let block = config.and_then(|config| config.block(entry.parts()));
            return Some(Cow::Owned(of_entry(entry, block, &self.secrets, reveal)));
        }
        if let Some(object) = self.object(id) {
            let mut mask = self.secrets.mask(&object.address).revealing(reveal);
            let values = mask.object(object.values());
            return Some(Cow::Owned(of_values(&values, &values, mask, Options::default())));
        }
        self.item(id)?.detail.as_deref().map(Cow::Borrowed)
    }

    /// The unmasked JSON of an item, for a search to rule items out by. A hit must be confirmed in the masked detail.
    pub(crate) fn raw_values(&self, id: ItemId) -> Option<[&str; 2]> {
        let of_entry = self
            .entry(id)
            .map(|entry| [entry.change.before.text(), entry.change.after.text()]);
        of_entry.or_else(|| Some([self.object(id)?.attributes.text(), ""]))
    }

    pub(crate) fn is_secret(&self, text: &str) -> bool {
        self.secrets.text(text) != text
    }
}

fn of_values(before: &Value<'_>, after: &Value<'_>, mut mask: Mask<'_>, options: Options<'_>) -> Detail {
    let diff = diff::lines(before, after, &mut mask, options);
    Detail {
        diff,
        has_lookalikes: mask.found_lookalike,
        ..Detail::default()
    }
}

pub(super) fn of_entry(entry: &Entry<'_>, block: Option<&Block>, secrets: &Secrets, reveal: bool) -> Detail {
    let change = &entry.change;
    let mut mask = secrets.mask(&entry.address).revealing(reveal);
    let (before, after) = (mask.object(change.before.parse()), mask.object(change.planned()));
    let after = if entry.action() == Action::Forget {
        before.clone()
    } else {
        after
    };
    let import_id = change.importing.get("id").scalar().map(|id| spell(&mask.string(&id)));
    let generated_config = change.generated_config.scalar().map(|text| generated(&text, &mut mask));
    let options = Options {
        replace_paths: &change.replace_paths(),
        changes_only: false,
    };
    Detail {
        steps: lifecycle::steps(entry, block),
        import_id,
        generated_config,
        ..of_values(&before, &after, mask, options)
    }
}

/// Generated configuration carries no marks, so an argument is hidden if its name is marked anywhere in the object.
fn generated(text: &str, mask: &mut Mask<'_>) -> String {
    let masked = spell(&mask.string(text));
    let line = |line: &str| match line.split_once(" = ") {
        Some((name, value))
            if mask.marks_name(name.trim()) && value.starts_with(|c: char| c == '"' || c.is_ascii_digit()) =>
        {
            format!("{name} = {SENSITIVE}")
        }
        _ => line.into(),
    };
    masked.lines().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn of_output(name: &str, values: &Values<'_>, secrets: &Secrets) -> Detail {
    let mut mask = secrets.mask("");
    let [before, after] = [values.before.parse(), values.planned()].map(|mut value| {
        if secrets.is_sensitive_output(name) {
            mask.hide(&mut value);
        }
        Value::object([(name.to_owned().into(), value)])
    });
    let (before, after) = (mask.by_names(before), mask.by_names(after));
    Detail {
        has_lookalikes: false,
        ..of_values(&before, &after, mask, Options::default())
    }
}

pub(super) fn of_invocation(raw: Raw<'_>, secrets: &Secrets) -> Detail {
    let marks = raw.get("config_sensitive").parse().marked_paths();
    let mut mask = secrets.mask("").with_marks(&marks);
    let values = mask.object(
        raw.get("config_values")
            .parse()
            .with_unknowns(&raw.get("config_unknown").parse()),
    );
    Detail {
        has_lookalikes: false,
        ..of_values(&values, &values, mask, Options::default())
    }
}
