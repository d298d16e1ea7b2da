//! One edit in two short strings.

use super::{Options, embedded, lines};
use crate::path::Step;
use crate::report::{Line, Mark};
use crate::secrets::Mask;
use crate::text::clip;
use crate::value::Value;

/// Characters kept of an excerpt.
const EXCERPT: usize = 60;

/// The old and new value, masked. Of a document or a script, the first place where the two differ.
pub(crate) fn gist(path: &[Step], before: &Value<'_>, after: &Value<'_>, mask: &mut Mask<'_>) -> [String; 2] {
    let briefs = [before, after].map(|side| mask.at(path, side));
    let is_long = |side: &Value<'_>| {
        side.text()
            .is_some_and(|text| text.len() > 80 || embedded::label(text).is_some())
    };
    if !is_long(before) || !is_long(after) {
        return briefs;
    }
    let (before, after) = (mask.below(path, before.clone()), mask.below(path, after.clone()));
    let lines = lines(
        &before,
        &after,
        mask,
        Options {
            changes_only: true,
            ..Options::default()
        },
    );
    let excerpt = |own: Mark| {
        let shows = |line: &&Line| !line.text.is_empty() && (line.mark == own || line.mark == Mark::Change);
        let line = lines.iter().find(shows)?;
        let runs = line.text.iter().filter(|(mark, _)| *mark == own || line.mark == own);
        let start = line
            .text
            .first()
            .filter(|(mark, _)| *mark == Mark::Same && line.text.len() > 1 && line.mark == own);
        let skip = start.map_or(0, |(_, same)| same.chars().count().saturating_sub(EXCERPT / 2));
        let text: String = runs.flat_map(|(_, run)| run.chars()).skip(skip).collect();
        let key = if line.key.is_empty() || line.key.starts_with('[') {
            String::new()
        } else {
            format!("{} = ", line.key)
        };
        Some(format!("… {key}{} …", clip(text.trim(), EXCERPT).trim_end_matches('…')))
    };
    match (excerpt(Mark::Remove), excerpt(Mark::Add)) {
        (old, new) if old == new => briefs,
        (old, new) => [old, new].map(|side| side.unwrap_or("… (nothing) …".into())),
    }
}
