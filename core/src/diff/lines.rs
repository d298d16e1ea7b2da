//! Lays a diff out as lines, masking each string as it is decoded.

use super::{Diff, MIRRORS, compare, embedded, text};
use crate::order::Order;
use crate::path::{self, Path, Step};
use crate::report::{Line, Mark};
use crate::secrets::{Mask, is_token, spell};
use crate::text::{clip, count};
use crate::value::{UNKNOWN, Value};

/// Lines in one diff; a count stands for the rest.
const MOST_LINES: usize = 5_000;
/// Characters in one run of text.
const LONGEST_RUN: usize = 4_000;
/// Old and new share a line when together they are shorter than this.
const ONE_LINE: usize = 90;
/// Documents decoded one inside another.
const MOST_DECODINGS: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'o> {
    pub replace_paths: &'o [Path],
    /// Whether to leave out what does not differ.
    pub changes_only: bool,
}

/// The diff of two objects whose marks `mask` has already hidden. Null stands for no object.
pub(crate) fn lines(before: &Value<'_>, after: &Value<'_>, mask: &mut Mask<'_>, options: Options<'_>) -> Vec<Line> {
    let mut writer = Writer {
        mask,
        options,
        lines: Vec::new(),
        path: Path::new(),
        depth: 0,
        decodings: 0,
        dropped: 0,
    };
    match (before, after) {
        (Value::Null, Value::Null) => {}
        (Value::Null, Value::Object(_)) => writer.children(&whole(after, Mark::Add)),
        (Value::Object(_), Value::Null) => writer.children(&whole(before, Mark::Remove)),
        (Value::Object(_), Value::Object(_)) if before == after => writer.children(&whole(after, Mark::Same)),
        (Value::Object(_), Value::Object(_)) => writer.children(&compare(before, after)),
        _ => writer.node("", &compare(before, after)),
    }
    // A write-only attribute can force a replacement though it is absent on both sides.
    for path in options.replace_paths.iter().filter(|path| {
        path.first()
            .and_then(Step::name)
            .is_some_and(|name| before.member(name).or(after.member(name)).is_none())
    }) {
        let note = Some("the plan holds no value for it".into());
        writer.lines.insert(
            0,
            Line {
                key: path::show(path),
                forces: true,
                note,
                ..Line::default()
            },
        );
    }
    if writer.dropped > 0 {
        let note = format!(
            "{} not shown: the diff is too long",
            count(writer.dropped, "more changed line")
        );
        writer.lines.push(Line {
            mark: Mark::Change,
            note: Some(note),
            ..Line::default()
        });
    }
    writer.lines
}

/// A collection as a diff in which every child has the same mark.
fn whole<'v>(value: &'v Value<'v>, mark: Mark) -> Diff<'v> {
    let one = |child| match mark {
        Mark::Add => Diff::Added(child),
        Mark::Remove => Diff::Removed(child),
        _ => Diff::Same(child),
    };
    match value {
        Value::Object(members) => Diff::Object(members.iter().map(|(key, child)| (&**key, one(child))).collect()),
        _ => Diff::Array(super::Elements {
            items: value.children().map(one).enumerate().collect(),
            reordered: false,
            coarse: false,
        }),
    }
}

struct Writer<'w, 's> {
    mask: &'w mut Mask<'s>,
    options: Options<'w>,
    lines: Vec<Line>,
    path: Path,
    depth: u8,
    decodings: usize,
    dropped: usize,
}

impl Writer<'_, '_> {
    fn push(&mut self, mark: Mark, key: &str, runs: text::Runs, note: Option<String>) {
        // Unchanged lines give way first, so that they cannot crowd out a change.
        if self.lines.len() >= if mark == Mark::Same { MOST_LINES / 2 } else { MOST_LINES } {
            self.dropped += usize::from(mark != Mark::Same);
            return;
        }
        let text = runs
            .into_iter()
            .map(|(mark, run)| (mark, spell(&shorten(&run))))
            .collect();
        self.lines.push(Line {
            depth: self.depth,
            mark,
            key: spell(&clip(key, 200)),
            text,
            forces: false,
            note,
        });
    }

    fn children(&mut self, diff: &Diff<'_>) {
        match diff {
            Diff::Object(members) => {
                let mut ordered: Vec<_> = members.iter().collect();
                ordered.order_by_key(|(key, diff)| {
                    let path = [&self.path[..], &[Step::from(*key)]].concat();
                    let forces = self
                        .options
                        .replace_paths
                        .iter()
                        .any(|forcing| forcing.starts_with(&path));
                    // At the top, what someone changed comes before what the provider will compute again.
                    let rank = match diff {
                        _ if !self.path.is_empty() => 0,
                        Diff::Changed(_, Value::Unknown) | Diff::Added(Value::Unknown) => 2,
                        Diff::Changed(old, new) if old.is_zero() && new.is_zero() => 3,
                        Diff::Same(_) => 4,
                        _ => 1,
                    };
                    (!forces, rank)
                });
                for (key, diff) in ordered {
                    if let Some(original) = self.mirrored(key, diff, members) {
                        self.push(
                            Mark::Change,
                            key,
                            Vec::new(),
                            Some(format!("changes as {original} does")),
                        );
                        continue;
                    }
                    let shown = self.mask.copies(key).into_owned();
                    self.step(Step::from(*key), if shown.is_empty() { "\"\"" } else { &shown }, diff);
                }
            }
            Diff::Array(elements) => elements
                .items
                .iter()
                .for_each(|(at, diff)| self.step(Step::Index(*at), &format!("[{at}]"), diff)),
            _ => {}
        }
    }

    /// The attribute that `key` only repeats, as `tags_all` repeats `tags` when the provider adds none.
    fn mirrored(&self, key: &str, diff: &Diff<'_>, members: &[(&str, Diff<'_>)]) -> Option<&'static str> {
        let (_, original) = MIRRORS
            .iter()
            .find(|(mirror, _)| self.path.is_empty() && *mirror == key)?;
        let repeats =
            matches!(diff, Diff::Object(_)) && members.iter().any(|(name, other)| name == original && other == diff);
        repeats.then_some(original)
    }

    fn step(&mut self, step: Step, key: &str, diff: &Diff<'_>) {
        self.path.push(step);
        let leads_to_forcing = self.decodings == 0
            && self
                .options
                .replace_paths
                .iter()
                .any(|path| path.starts_with(&self.path));
        let is_blank = match diff {
            Diff::Same(value) => self.options.changes_only || **value == Value::Null,
            Diff::Added(value) | Diff::Removed(value) => **value == Value::Null,
            _ => false,
        };
        // A null argument is an unset one, but a null inside a document or a list is content.
        let is_content = self.decodings > 0 || self.path.last().and_then(Step::name).is_none();
        if leads_to_forcing || !is_blank || (is_content && !self.options.changes_only) {
            let first = self.lines.len();
            self.node(key, diff);
            let has_marked_child = self.lines[first..].iter().any(|line| line.forces);
            if let Some(line) = self.lines.get_mut(first).filter(|_| leads_to_forcing) {
                line.forces = !has_marked_child || self.options.replace_paths.contains(&self.path);
            }
        }
        self.path.pop();
    }

    fn nested(&mut self, mark: Mark, key: &str, note: Option<String>, body: impl FnOnce(&mut Self)) {
        self.push(mark, key, Vec::new(), note);
        self.depth = self.depth.saturating_add(1);
        body(self);
        self.depth = self.depth.saturating_sub(1);
    }

    fn node(&mut self, key: &str, diff: &Diff<'_>) {
        match diff {
            Diff::Same(value) => self.one_sided(Mark::Same, key, value),
            Diff::Added(value) => self.one_sided(Mark::Add, key, value),
            Diff::Removed(value) => self.one_sided(Mark::Remove, key, value),
            Diff::Changed(Value::String(old), Value::String(new)) => self.string(Mark::Change, key, old, new),
            Diff::Changed(old, new) => self.changed(key, old, new),
            Diff::Object(_) => self.nested(Mark::Change, key, None, |writer| writer.children(diff)),
            Diff::Array(elements) => {
                let note = match (elements.coarse, elements.reordered) {
                    (true, _) => Some("too many elements changed to match them up; paired by position"),
                    (_, true) => Some("order changed"),
                    _ => None,
                };
                self.nested(Mark::Change, key, note.map(String::from), |writer| {
                    writer.children(diff)
                });
            }
        }
    }

    fn scalar(&mut self, value: &Value<'_>) -> String {
        match value.text().map(|text| self.mask.string(text)) {
            Some(masked) if is_token(&masked) || matches!(value, Value::Number(_)) => masked,
            Some(masked) => Value::String(masked.into()).to_string(),
            None => value.to_string(),
        }
    }

    fn one_sided(&mut self, mark: Mark, key: &str, value: &Value<'_>) {
        match value {
            Value::String(text) => self.string(mark, key, text, text),
            _ if value.is_collection() && !value.is_empty() => {
                self.nested(mark, key, None, |writer| writer.children(&whole(value, mark)))
            }
            _ => {
                let shown = self.scalar(value);
                self.push(mark, key, vec![(Mark::Same, shown)], None);
            }
        }
    }

    /// Values of different kinds, or scalars that are not both strings.
    fn changed(&mut self, key: &str, old: &Value<'_>, new: &Value<'_>) {
        let fits_a_line = |value: &Value<'_>| {
            (!value.is_collection() || value.is_empty()) && value.text().and_then(embedded::label).is_none()
        };
        if *old == Value::Null && !new.is_empty() && *new != Value::Unknown {
            self.one_sided(Mark::Add, key, new);
        } else if *new == Value::Null && !old.is_zero() {
            self.one_sided(Mark::Remove, key, old);
        } else if fits_a_line(old) && fits_a_line(new) {
            let note = (old.is_empty() && new.is_empty()).then(|| "null against empty".into());
            let (old, new) = (self.scalar(old), self.scalar(new));
            self.arrow(key, old, new, note);
        } else {
            self.one_sided(Mark::Remove, key, old);
            self.one_sided(Mark::Add, key, new);
        }
    }

    fn arrow(&mut self, key: &str, old: String, new: String, note: Option<String>) {
        let hidden = (spell(&old) == spell(&new)).then(|| "the masked value changed".into());
        // A value that is only computed again, or that says nothing, is not worth the colour of an edit.
        let tone = |text: &str, mark| {
            if ["null", "\"\"", "[]", "{}", UNKNOWN].contains(&text) {
                Mark::Same
            } else {
                mark
            }
        };
        let runs = vec![
            (tone(&old, Mark::Remove), old),
            (Mark::Same, " → ".into()),
            (tone(&new, Mark::Add), new),
        ];
        self.push(Mark::Change, key, runs, note.or(hidden));
    }

    /// Two strings, or with any mark but `Change` one string given twice.
    fn string(&mut self, mark: Mark, key: &str, old: &str, new: &str) {
        let known = [old, new].map(|text| self.mask.copies(text).into_owned());
        if self.decodings < MOST_DECODINGS && !known.iter().any(|text| is_token(text)) {
            self.decodings += 1;
            let decoded = self.base64(mark, key, old, new) || self.document(mark, key, &known[0], &known[1]);
            self.decodings -= 1;
            if decoded {
                return;
            }
        }
        let [old, new] = [old, new].map(|text| self.opaque(text));
        let note = text::invisible_difference(&old, &new).map(String::from);
        let quoted = |text: &str| {
            if is_token(text) {
                text.to_owned()
            } else {
                Value::String(text.into()).to_string()
            }
        };
        let several_lines = old.trim_end().contains('\n') || new.trim_end().contains('\n');
        if mark != Mark::Change && !several_lines {
            self.push(mark, key, vec![(Mark::Same, quoted(&new))], None);
        } else if !several_lines
            && note.is_none()
            && (old.len() + new.len() < ONE_LINE || is_token(&old) || is_token(&new))
        {
            self.arrow(key, quoted(&old), quoted(&new), None);
        } else {
            let (lines, exact) = text::lines(&old, &new);
            let note = note.or((!exact).then(|| "too long to compare line by line".into()));
            let note =
                note.or((mark == Mark::Change && spell(&old) == spell(&new)).then(|| "a masked part changed".into()));
            self.nested(mark, key, note, |writer| {
                lines
                    .into_iter()
                    .for_each(|(own, runs)| writer.push(if mark == Mark::Change { own } else { mark }, "", runs, None));
            });
        }
    }

    /// A string masked to be shown as text. If it is base64 that holds a secret, the decoded text stands in for it.
    fn opaque(&mut self, text: &str) -> String {
        let masked = self.mask.string(text);
        if let Some(decoded) = embedded::base64(text).filter(|_| !is_token(&masked) && self.decodings < MOST_DECODINGS)
        {
            self.decodings += 1;
            let inner = self.opaque(&decoded);
            self.decodings -= 1;
            return if inner == decoded { masked } else { inner };
        }
        masked
    }

    fn base64(&mut self, mark: Mark, key: &str, old: &str, new: &str) -> bool {
        let Some((old, new)) = embedded::base64(old).zip(embedded::base64(new)) else {
            return false;
        };
        let first = self.lines.len();
        self.string(mark, key, &old, &new);
        if let Some(line) = self.lines.get_mut(first) {
            line.note = Some(line.note.take().map_or("decoded from base64".into(), |note| {
                format!("decoded from base64, {note}")
            }));
        }
        true
    }

    fn document(&mut self, mark: Mark, key: &str, old: &str, new: &str) -> bool {
        // A value has no comments, so YAML whose comments differ is compared as text.
        let comments = |text| {
            str::lines(text)
                .filter_map(|line| line.split_once('#'))
                .map(|(_, comment)| comment)
        };
        let as_yaml = || {
            (mark == Mark::Change && comments(old).eq(comments(new)))
                .then(|| embedded::yaml(old).zip(embedded::yaml(new)))?
        };
        let as_json = embedded::json(old)
            .zip(embedded::json(new))
            .map(|sides| ("JSON", sides));
        let Some((label, (before, after))) = as_json.or_else(|| Some(("YAML", as_yaml()?))) else {
            return false;
        };
        let (before, after) = (self.mask.by_names(before), self.mask.by_names(after));
        let diff = if mark == Mark::Change {
            compare(&before, &after)
        } else {
            whole(&after, mark)
        };
        match diff {
            Diff::Same(_) if mark == Mark::Change => {
                let (old, new) = (self.opaque(old), self.opaque(new));
                let what = text::invisible_difference(&old, &new).unwrap_or("only the layout differs");
                self.nested(mark, key, Some(format!("{label}, {what}")), |writer| {
                    text::lines(&old, &new)
                        .0
                        .into_iter()
                        .for_each(|(mark, runs)| writer.push(mark, "", runs, None));
                });
            }
            Diff::Object(_) | Diff::Array(_) if !after.is_empty() || mark == Mark::Change => {
                let reordered = matches!(&diff, Diff::Array(elements) if elements.reordered);
                let note = if reordered {
                    format!("{label}, order changed")
                } else {
                    label.into()
                };
                self.nested(mark, key, Some(note), |writer| writer.children(&diff));
            }
            _ => return false,
        }
        true
    }
}

/// A very long run keeps both of its ends.
fn shorten(run: &str) -> std::borrow::Cow<'_, str> {
    if run.len() <= LONGEST_RUN {
        return run.into();
    }
    let (head, tail) = (
        run.floor_char_boundary(LONGEST_RUN / 2),
        run.ceil_char_boundary(run.len() - LONGEST_RUN / 2),
    );
    format!(
        "{}… {} left out …{}",
        &run[..head],
        count(tail - head, "byte"),
        &run[tail..]
    )
    .into()
}
