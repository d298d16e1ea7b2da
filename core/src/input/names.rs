//! File names: their parts, and the shortest ones that tell plans apart.

use rustc_hash::FxHashMap;

pub(super) fn file(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn stem(path: &str) -> &str {
    file(path).split('.').next().unwrap_or_default()
}

/// `folder/relative` with its `.` and `..` parts worked out.
pub(super) fn resolve(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// Drops the leading and trailing parts that all paths share, and numbers any that are still the same.
pub(super) fn distinct(paths: &[String]) -> Vec<String> {
    if let [only] = paths {
        return vec![file(only).into()];
    }
    let own_parts = |path: &String| {
        let path = resolve("", path);
        // Terragrunt runs each unit in a cache folder with a hashed name below it.
        let (unit, cached) = path
            .split_once("/.terragrunt-cache/")
            .map_or((&*path, None), |(a, b)| (a, Some(file(b))));
        unit.split('/').chain(cached).map(String::from).collect::<Vec<_>>()
    };
    let split: Vec<_> = paths.iter().map(own_parts).collect();
    let mut parts: Vec<&[String]> = split.iter().map(Vec::as_slice).collect();
    let shared = |parts: &[&[String]], end: fn(&[String]) -> Option<&String>| {
        !parts.is_empty() && parts.iter().all(|each| each.len() > 1 && end(each) == end(parts[0]))
    };
    while shared(&parts, <[String]>::first) {
        parts.iter_mut().for_each(|each| *each = &each[1..]);
    }
    while shared(&parts, <[String]>::last) {
        parts.iter_mut().for_each(|each| *each = &each[..each.len() - 1]);
    }
    let names: Vec<_> = parts.iter().map(|each| each.join("/")).collect();
    let mut uses = FxHashMap::<&str, (usize, usize)>::default();
    names.iter().for_each(|name| uses.entry(name).or_default().0 += 1);
    let numbered = names.iter().map(|name| {
        let (total, so_far) = uses.entry(name).or_default();
        *so_far += 1;
        if *total > 1 {
            format!("{name} #{so_far}")
        } else {
            name.clone()
        }
    });
    numbered.collect()
}

#[cfg(test)]
mod tests {
    fn distinct(paths: &[&str]) -> Vec<String> {
        super::distinct(&paths.iter().map(|path| path.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn keeps_only_what_tells_plans_apart() {
        assert_eq!(
            distinct(&["/ci/envs/prod/plan.json", "/ci/envs/dev/plan.json"]),
            ["prod", "dev"]
        );
        assert_eq!(
            distinct(&["a/.terragrunt-cache/x/y/p.json", "b/.terragrunt-cache/z/p.json"]),
            ["a", "b"]
        );
        assert_eq!(distinct(&["out/all.log", "out/all.log"]), ["all.log #1", "all.log #2"]);
    }
}
