//! Compares text by line, then by word.

use similar::DiffOp;
use similar::algorithms::{Capture, Replace, myers};

use crate::report::Mark;

/// Lines or words compared one by one, once the equal ones at both ends are set aside. At worst the work is
/// quadratic; this many take about 100 ms.
const BUDGET: usize = 6_000;

pub(super) type Runs = Vec<(Mark, String)>;

/// Part of the old sequence, part of the new, and whether they are equal.
type Stretch<'s, 't> = (&'s [&'t str], &'s [&'t str], bool);

/// The stretches of two sequences, and whether the budget allowed a real comparison.
fn stretches<'s, 't>(old: &'s [&'t str], new: &'s [&'t str]) -> (Vec<Stretch<'s, 't>>, bool) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (old_middle, new_middle) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let exact = old_middle.len() + new_middle.len() <= BUDGET || old_middle.is_empty() || new_middle.is_empty();
    let mut all = vec![(&old[..head], &new[..head], true)];
    if exact {
        // Naming the algorithm outright keeps the library's others out of the download.
        let mut captured = Replace::new(Capture::new());
        let Ok(()) = myers::diff(
            &mut captured,
            old_middle,
            0..old_middle.len(),
            new_middle,
            0..new_middle.len(),
        );
        let operations = captured.into_inner().into_ops();
        let stretch = |each: &DiffOp| {
            (
                &old_middle[each.old_range()],
                &new_middle[each.new_range()],
                matches!(each, DiffOp::Equal { .. }),
            )
        };
        all.extend(operations.iter().map(stretch));
    } else {
        all.push((old_middle, new_middle, false));
    }
    all.push((&old[old.len() - tail..], &new[new.len() - tail..], true));
    (all, exact)
}

/// Each line with its mark and runs, and whether the comparison was exact.
pub(super) fn lines(old: &str, new: &str) -> (Vec<(Mark, Runs)>, bool) {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let plain = |mark: Mark| {
        move |line: &&str| {
            (
                mark,
                vec![(Mark::Same, line.trim_end_matches(['\r', '\n']).replace('\t', "    "))],
            )
        }
    };
    let (stretches, exact) = stretches(&old, &new);
    let mut lines = Vec::new();
    for (old, new, equal) in stretches {
        if equal {
            lines.extend(new.iter().map(plain(Mark::Same)));
            continue;
        }
        let paired = if exact { old.len().min(new.len()) } else { 0 };
        let (removed, added): (Vec<_>, Vec<_>) = old
            .iter()
            .zip(new)
            .take(paired)
            .map(|(old, new)| words(old, new))
            .unzip();
        lines.extend(
            removed
                .into_iter()
                .map(|runs| (Mark::Remove, runs))
                .chain(old[paired..].iter().map(plain(Mark::Remove))),
        );
        lines.extend(
            added
                .into_iter()
                .map(|runs| (Mark::Add, runs))
                .chain(new[paired..].iter().map(plain(Mark::Add))),
        );
    }
    (lines, exact)
}

/// Both sides as runs, with the words that differ marked, and white space that differs drawn.
pub(super) fn words(old: &str, new: &str) -> (Runs, Runs) {
    let (old, new) = (split_words(old), split_words(new));
    let (mut removed, mut added) = (Runs::new(), Runs::new());
    for (old, new, equal) in stretches(&old, &new).0 {
        for (runs, words, mark) in [(&mut removed, old, Mark::Remove), (&mut added, new, Mark::Add)] {
            let text = words.concat();
            let run = match equal {
                true => (Mark::Same, text.replace(['\r', '\n'], "").replace('\t', "    ")),
                false if text.trim().is_empty() => (mark, draw(&text.replace(' ', "·"))),
                false => (mark, draw(&text)),
            };
            runs.extend(Some(run).filter(|(_, text)| !text.is_empty()));
        }
    }
    (removed, added)
}

fn draw(text: &str) -> String {
    text.replace('\t', "⇥").replace('\r', "␍").replace('\n', "␊")
}

/// Runs of letters and digits; any other character stands alone.
pub(crate) fn split_words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = rest
            .find(|c: char| !c.is_alphanumeric())
            .unwrap_or(rest.len())
            .max(first.len_utf8());
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

/// Names a difference that the eye would miss.
pub(super) fn invisible_difference(old: &str, new: &str) -> Option<&'static str> {
    let same_without = |skip: fn(&char) -> bool| old.chars().filter(|c| !skip(c)).eq(new.chars().filter(|c| !skip(c)));
    if old == new || !same_without(|c| c.is_whitespace()) {
        None
    } else if same_without(|c| *c == '\r') {
        Some("only line endings differ")
    } else {
        Some("only whitespace differs")
    }
}
