//! The lines for strings: decoded if they hold a document, and otherwise compared as text.

use tfcause_analysis::diff::{Diff, compare, embedded};
use tfcause_model::value::Value;
use tfcause_report::{Mark, Shown, say};

use super::structure::all_marked;
use super::{Writer, text};
use crate::masking::mask::quoted;
use crate::masking::token::{is_token, spell};

/// Old and new share a line when together they are shorter than this.
const ONE_LINE: usize = 90;
/// Documents decoded one inside another.
const MOST_DECODINGS: usize = 4;

/// The old and the new string; or, with any mark but `Change`, one string given twice.
type Sides<'t> = [&'t str; 2];

impl Writer<'_, '_> {
    pub(super) fn string(&mut self, mark: Mark, key: &str, sides: Sides<'_>) {
        if !self.decoded(mark, key, sides) {
            let [old, new] = sides.map(|side| self.undecoded(side));
            self.plain_text(mark, key, [&old, &new]);
        }
    }

    /// Whether the strings were base64 or documents, and have been written as such.
    fn decoded(&mut self, mark: Mark, key: &str, sides: Sides<'_>) -> bool {
        if self.decodings == MOST_DECODINGS || sides.iter().any(|side| self.mask.is_secret(side)) {
            return false;
        }
        self.decodings += 1;
        let was_decoded = self.base64(mark, key, sides) || self.document(mark, key, sides);
        self.decodings -= 1;
        was_decoded
    }

    /// A string masked to be shown as text. If it is base64 that holds a secret, the decoded text stands in for it.
    fn undecoded(&mut self, text: &str) -> String {
        let masked = self.mask.string(text);
        if masked == text || self.mask.is_secret(text) {
            return masked;
        }
        match self.mask.decoder.base64(text) {
            Some(decoded) => Some(self.mask.string(&decoded))
                .filter(|inner| *inner != decoded)
                .unwrap_or(masked),
            None => masked,
        }
    }

    /// Both sides must be masked.
    fn plain_text(&mut self, mark: Mark, key: &str, sides @ [old, new]: Sides<'_>) {
        let invisible = text::invisible_difference(old, new);
        if !sides.into_iter().any(embedded::has_several_lines) {
            if mark != Mark::Change {
                return self.push(mark, key, vec![(Mark::Same, quoted(new))], None);
            }
            let is_short = old.len() + new.len() < ONE_LINE || sides.into_iter().any(is_token);
            if is_short && invisible.is_none() {
                return self.arrow(key, sides.map(quoted), None);
            }
        }
        let compared = text::lines(old, new);
        let only_a_secret_changed = mark == Mark::Change && spell(old) == spell(new);
        let note = invisible
            .or((!compared.is_exact).then_some("too long to compare line by line"))
            .or(only_a_secret_changed.then_some("a masked part changed"));
        self.text_lines(mark, key, note.map(Shown::from), compared);
    }

    fn text_lines(&mut self, mark: Mark, key: &str, note: Option<Shown>, compared: text::Compared) {
        self.nested(mark, key, note, |writer| {
            for (own, runs) in compared.lines {
                writer.push(if mark == Mark::Change { own } else { mark }, "", runs, None);
            }
        });
    }

    fn base64(&mut self, mark: Mark, key: &str, sides: Sides<'_>) -> bool {
        let [Some(old), Some(new)] = sides.map(|side| self.mask.decoder.base64(side)) else {
            return false;
        };
        let how = if sides.into_iter().any(embedded::is_compressed) {
            "decoded from base64 and gzip"
        } else {
            "decoded from base64"
        };
        let first = self.lines.len();
        self.string(mark, key, [&old, &new]);
        if let Some(line) = self.lines.get_mut(first) {
            line.note = Some(Shown::join([how.into()].into_iter().chain(line.note.take()), ", "));
        }
        true
    }

    fn document(&mut self, mark: Mark, key: &str, sides: Sides<'_>) -> bool {
        let [old, new] = sides.map(|side| self.mask.before_parsing(side));
        let Some((label, documents)) = documents(mark, [&old, &new]) else {
            return false;
        };
        let [before, after] = documents.map(|document| self.mask.by_names(document));
        if mark != Mark::Change && after.is_empty() {
            return false;
        }
        let diff = if mark == Mark::Change {
            compare(&before, &after)
        } else {
            all_marked(&after, mark)
        };
        let note = match &diff {
            Diff::Same(_) => {
                self.layout_only(key, label, sides);
                return true;
            }
            Diff::Array(elements) if elements.reordered => say!("{label}, order changed", label),
            Diff::Object(_) | Diff::Array(_) => label.into(),
            _ => return false,
        };
        self.nested(mark, key, Some(note), |writer| writer.children(&diff));
        true
    }

    fn layout_only(&mut self, key: &str, label: &'static str, sides: Sides<'_>) {
        let [old, new] = sides.map(|side| self.undecoded(side));
        let what = text::invisible_difference(&old, &new).unwrap_or("only the layout differs");
        self.text_lines(
            Mark::Change,
            key,
            Some(say!("{label}, {what}", label, what)),
            text::lines(&old, &new),
        );
    }
}

/// Both sides as documents of one language, and its name.
fn documents(mark: Mark, sides @ [old, new]: Sides<'_>) -> Option<(&'static str, [Value<'_>; 2])> {
    if let [Some(old), Some(new)] = sides.map(embedded::json) {
        return Some(("JSON", [old, new]));
    }
    // YAML reads well as it is, unless it changes. A value has no comments, so if those differ it stays text too.
    if mark != Mark::Change || !comments(old).eq(comments(new)) {
        return None;
    }
    Some(("YAML", [embedded::yaml(old)?, embedded::yaml(new)?]))
}

fn comments(yaml: &str) -> impl Iterator<Item = &str> {
    yaml.lines()
        .filter_map(|line| line.split_once('#'))
        .map(|(_, comment)| comment)
}
