//! Times as Go prints them.

/// Splits off a leading `2026-12-25T17:07:13.617Z `, as seconds. Only differences within one log are used, so the
/// zone is ignored.
pub(super) fn take_timestamp(text: &str) -> Option<(f64, &str)> {
    if text.as_bytes().get(10) != Some(&b'T') {
        return None;
    }
    let (stamp, rest) = text.split_once(' ').unwrap_or((text, ""));
    let field = |from: usize, to: usize| stamp.get(from..to)?.parse::<i64>().ok();
    let (year, month, day) = (field(0, 4)?, field(5, 7)?, field(8, 10)?);
    let seconds: f64 = stamp
        .get(17..)?
        .split(['Z', '+', '-'])
        .next()?
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())?;
    // Counting years from March puts the leap day last.
    let (year, month) = if month < 3 {
        (year - 1, month + 9)
    } else {
        (year, month - 3)
    };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some((
        ((days * 24 + field(11, 13)?) * 60 + field(14, 16)?) as f64 * 60.0 + seconds.min(61.0),
        rest,
    ))
}

/// The seconds in `1h30m`, `27s` or `986.6ms`.
pub(crate) fn go_duration(text: &str) -> Option<f64> {
    let (mut total, mut rest) = (0.0, Some(text).filter(|text| !text.is_empty())?);
    while !rest.is_empty() {
        let (amount, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(tail.find(|c: char| !c.is_alphabetic()).unwrap_or(tail.len()));
        let (_, scale) = [("h", 3600.0), ("m", 60.0), ("s", 1.0), ("ms", 1e-3)]
            .into_iter()
            .find(|(name, _)| *name == unit)?;
        total += amount.parse::<f64>().ok()? * scale;
        rest = tail;
    }
    (0.0..1e9).contains(&total).then_some(total)
}
