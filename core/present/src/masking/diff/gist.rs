//! One edit in two short strings.

use tfcause_analysis::diff::embedded;
use tfcause_model::path::Step;
use tfcause_model::value::Value;
use tfcause_report::text::clip;
use tfcause_report::{Line, Mark, Shown};

use super::DiffOptions;
use crate::masking::Mask;
use crate::masking::token::spell;

/// Characters kept of an excerpt.
const EXCERPT: usize = 60;

impl Mask<'_> {
    /// The old and the new value. Of a document or a script, the first place where the two differ.
    pub fn gist(&mut self, path: &[Step], sides: [&Value<'_>; 2]) -> [Shown; 2] {
        let briefs = sides.map(|side| self.brief(path, side).text);
        let is_long = |side: &&Value<'_>| {
            side.text()
                .is_some_and(|text| text.len() > 80 || embedded::kind(text).is_some())
        };
        if !sides.iter().all(is_long) {
            return briefs;
        }
        let lines = self.diff(path, sides.map(Value::clone), DiffOptions::CHANGES_ONLY);
        match [Mark::Remove, Mark::Add].map(|side| excerpt(&lines, side)) {
            [old, new] if old == new => briefs,
            excerpts => excerpts.map(|side| side.unwrap_or("… (nothing) …".into())),
        }
    }
}

fn excerpt(lines: &[Line], side: Mark) -> Option<Shown> {
    let line = lines
        .iter()
        .find(|line| !line.text.is_empty() && (line.mark == side || line.mark == Mark::Change))?;
    let runs = line.text.iter().filter(|(mark, _)| *mark == side || line.mark == side);
    let skipped = match &line.text[..] {
        [(Mark::Same, lead), _, ..] if line.mark == side => lead.chars().count().saturating_sub(EXCERPT / 2),
        _ => 0,
    };
    let text: String = runs.flat_map(|(_, run)| run.chars()).skip(skipped).collect();
    let key = if line.key.is_empty() || line.key.starts_with('[') {
        String::new()
    } else {
        format!("{} = ", line.key)
    };
    Some(spell(&format!(
        "… {key}{} …",
        clip(text.trim(), EXCERPT).trim_end_matches('…')
    )))
}
