//! Accounts for each differing leaf of one attribute: by a change upstream, or as an edit made here.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Explainer;
use crate::causes::candidates::{Candidate, Match, Search};
use crate::causes::resolve::{Certainty, Resolved, resolve};
use crate::causes::{Edit, Link, Origin, Question};
use crate::diff::{self, Leaf};
use crate::limits;
use crate::model::config::Expr;
use crate::model::plan::Delta;
use crate::order::Order;
use crate::path::{self, Path, Step};
use crate::report::{Action, CauseKind, Evidence};
use crate::value::Value;

/// Edits recorded for one attribute. The diff shows the rest.
const MOST_EDITS: usize = 8;

/// One leaf with all that may feed it.
struct Inquiry<'l> {
    leaf: &'l Leaf<'l>,
    resolved: Rc<Resolved>,
    candidates: Vec<Candidate>,
}

impl<'p> Explainer<'_, 'p> {
    /// Explains the leaves of `delta` that lie under `wanted`, or all of them if none does.
    pub(super) fn attribute(&mut self, delta: &Delta<'p>, wanted: &[Path]) {
        let (before, after) = (delta.before.parse(), delta.planned());
        let mut leaves = diff::leaves(&[Step::from(&*delta.name)], &before, &after);
        // SDKv2 turns null into "", 0 or false, and back when it plans a replacement.
        if leaves.iter().any(|leaf| !leaf.is_between_zeros()) {
            leaves.retain(|leaf| !leaf.is_between_zeros());
        }
        let is_wanted = |leaf: &Leaf<'_>| wanted.iter().any(|path| path::overlap(path, &leaf.path));
        leaves.order_by_key(|leaf| !is_wanted(leaf));
        leaves.truncate(limits::ROOTS);
        let asked = Some(leaves.iter().take_while(|leaf| is_wanted(leaf)).count())
            .filter(|&n| n > 0)
            .unwrap_or(leaves.len());

        let group = self.catalog.group_of(self.id);
        let expr = group.block.and_then(|block| block.arguments.get(&*delta.name));
        let holds_blocks = before
            .elements()
            .iter()
            .chain(after.elements())
            .any(|each| !each.members().is_empty());
        let unseen = group.block.is_none() || (expr.is_none() && holds_blocks && !self.has_sources());
        let mut shared = None;
        let inquiries: Vec<_> = leaves
            .iter()
            .map(|leaf| {
                let resolved = match expr {
                    // Plan JSON gives one answer for the whole argument.
                    Some(expr @ Expr::References(_)) => {
                        shared.get_or_insert_with(|| self.resolve(expr, &[], false)).clone()
                    }
                    Some(expr) => self.resolve(expr, &leaf.path[1..], false),
                    None => Rc::new(Resolved {
                        opaque: unseen,
                        ..Resolved::default()
                    }),
                };
                self.inquire(leaf, resolved)
            })
            .collect();

        let searches: Vec<_> = inquiries
            .iter()
            .map(|each| Search::new(self.catalog, self.id, each.leaf))
            .collect();
        let confirmed: Vec<_> = inquiries
            .iter()
            .zip(&searches)
            .map(|(each, search)| search.confirmed(&each.candidates, each.resolved.indexed))
            .collect();
        let spoken_for: FxHashSet<_> = confirmed
            .iter()
            .flatten()
            .map(|each| (each.instance, &each.attribute))
            .collect();
        let through_locals = confirmed
            .iter()
            .filter(|leaf| leaf.iter().any(|each| each.target.is_none()))
            .count();
        let (links, origins) = (self.answer.links.len(), self.answer.origins.len());
        let mut is_hidden = false;
        for ((inquiry, search), confirmed) in inquiries.iter().zip(&searches).zip(&confirmed).take(asked) {
            let Inquiry {
                leaf,
                resolved,
                candidates,
            } = inquiry;
            if self.reverts_drift(leaf, &after) {
                self.edit(
                    CauseKind::Drift,
                    Evidence::Stated,
                    "changed outside Terraform, and put back",
                    inquiry,
                    origins,
                );
                continue;
            }
            let is_whole = !leaf.before.is_collection() && confirmed.iter().any(|each| each.matches == Match::Equal);
            let in_list = leaf.path.iter().any(|step| step.name().is_none());
            // A value may be hashed or cut on its way, so a reference that names it counts without a match.
            let named = candidates.iter().filter(|each| match each.certainty {
                _ if each.matches != Match::No => false,
                Certainty::Sure if !in_list => true,
                Certainty::Sure | Certainty::Named => {
                    !is_whole && !spoken_for.contains(&(each.instance, &each.attribute))
                }
                Certainty::Loose => false,
            });
            let mut chosen: Vec<_> = confirmed.iter().copied().chain(named).collect();
            let unknown = leaf.after.has_unknown();
            // Nobody edits a digest by hand, so it comes from upstream if anything there changes.
            let is_digest = [leaf.before, leaf.after]
                .iter()
                .all(|side| side.text().is_some_and(looks_like_digest));
            if (unknown || is_digest) && !chosen.iter().any(|each| each.unknown == unknown) {
                chosen.extend(only_possible(search, inquiry, &spoken_for));
            }
            let alone = resolved.targets.len() == 1 && !resolved.opaque && (unknown || resolved.variables.is_empty());
            for each in &chosen {
                let is_firm = each.certainty == Certainty::Sure
                    || (each.certainty == Certainty::Named && (each.matches != Match::No || alone));
                self.link(
                    inquiry,
                    each,
                    if is_firm {
                        Evidence::Referenced
                    } else {
                        Evidence::Inferred
                    },
                );
            }
            if !chosen.is_empty() || (unknown && self.through_any_key(expr, leaf)) {
                continue;
            }
            // Behind a local, a known value may be computed from any dependency that changes one.
            let locals_left = resolved.hidden_locals.len().max(1) > through_locals;
            let suspects = candidates.iter().any(|each| {
                is_digest
                    || (locals_left && each.target.is_none() && !spoken_for.contains(&(each.instance, &each.attribute)))
            });
            if unknown {
                let seen_whole = !resolved.opaque && candidates.is_empty();
                is_hidden |= !seen_whole && expr.is_some();
                if self.unexplained.as_ref().is_none_or(|(_, earlier)| *earlier) {
                    self.unexplained = Some((self.edit_of(inquiry), seen_whole));
                }
            } else if suspects
                && (leaf.path.len() == 1 && !holds_blocks || self.catalog.instances[self.id].action == Action::Replace)
            {
                is_hidden = true;
            } else {
                let evidence = match resolved.opaque || !candidates.is_empty() {
                    true => Evidence::Inferred,
                    false if resolved.has_references => Evidence::Referenced,
                    false => Evidence::Stated,
                };
                self.edit(CauseKind::Edit, evidence, "", inquiry, origins);
            }
        }
        if is_hidden && self.answer.links.len() == links {
            self.untraced();
        }
    }

    fn resolve(&self, expr: &'p Expr, path: &[Step], wide: bool) -> Rc<Resolved> {
        Rc::new(resolve(self.catalog, expr, &self.env(), path, wide))
    }

    fn inquire<'l>(&self, leaf: &'l Leaf<'l>, resolved: Rc<Resolved>) -> Inquiry<'l> {
        let search = Search::new(self.catalog, self.id, leaf);
        let mut candidates = search.referenced(&resolved.targets);
        if resolved.opaque && !candidates.iter().any(|each| each.matches == Match::Equal) {
            candidates.extend(search.depended_on());
        }
        Inquiry {
            leaf,
            resolved,
            candidates,
        }
    }

    /// Tries an unknown again, trusting no key in the sources.
    fn through_any_key(&mut self, expr: Option<&'p Expr>, leaf: &Leaf<'_>) -> bool {
        let Some(expr) = expr.filter(|_| self.has_sources()) else {
            return false;
        };
        let inquiry = self.inquire(leaf, self.resolve(expr, &leaf.path[1..], true));
        let search = Search::new(self.catalog, self.id, leaf);
        let mut chosen = search.confirmed(&inquiry.candidates, false);
        if chosen.is_empty() {
            chosen = only_possible(&search, &inquiry, &FxHashSet::default());
        }
        chosen
            .iter()
            .for_each(|each| self.link(&inquiry, each, Evidence::Inferred));
        !chosen.is_empty()
    }

    fn reverts_drift(&self, leaf: &Leaf<'_>, planned: &Value<'_>) -> bool {
        let Some((drift, name)) = self.catalog.instances[self.id].drift.zip(leaf.path[0].name()) else {
            return false;
        };
        let applied = drift.change.before.get(name).parse();
        let was = applied.at(&leaf.path[1..]);
        drift.action() == Action::Update
            && was != leaf.before
            && (applied == *planned || (was == leaf.after && !was.is_empty()))
    }

    fn link(&mut self, inquiry: &Inquiry<'_>, candidate: &Candidate, evidence: Evidence) {
        let (from, group) = (
            &self.catalog.instances[candidate.instance],
            self.catalog.group_of(candidate.instance),
        );
        let name = candidate.attribute[0].name().unwrap_or_default();
        // terraform_data hands its input on as its output.
        let passes_input =
            name == "output" && group.resource.starts_with("terraform_data.") && from.delta("input").is_some();
        let input = || Question::Value(vec!["input".into()]);
        let questions = match from.action {
            Action::NoOp | Action::Update | Action::Replace if from.delta(name).is_none() => {
                vec![Question::Drift(candidate.attribute.clone())]
            }
            Action::Update if passes_input => vec![input()],
            Action::Replace if passes_input => vec![Question::Action, input()],
            Action::Update | Action::Replace if group.configures(name) => {
                vec![Question::Value(candidate.attribute.clone())]
            }
            _ => vec![Question::Action],
        };
        let sources = candidate
            .target
            .map(|at| &inquiry.resolved.targets[at].sources[..])
            .unwrap_or_default();
        for question in questions {
            let is_known = |link: &Link| {
                link.from == candidate.instance
                    && link.question == question
                    && link.attribute[0] == inquiry.leaf.path[0]
            };
            if self.answer.links.len() < limits::ROOTS && !self.answer.links.iter().any(is_known) {
                let link = Link::plain(inquiry.leaf.path.clone(), candidate.instance, evidence);
                self.answer.links.push(Link {
                    from_attribute: candidate.attribute.clone(),
                    question,
                    sources: sources.to_vec(),
                    ..link
                });
            }
        }
    }

    /// `first` is the position of this attribute's first origin.
    fn edit(&mut self, kind: CauseKind, evidence: Evidence, note: &'static str, inquiry: &Inquiry<'_>, first: usize) {
        if self.answer.origins.len() - first < MOST_EDITS {
            let edit = Some(self.edit_of(inquiry));
            self.answer.origins.push(Origin {
                instance: self.id,
                kind,
                evidence,
                note,
                edit,
            });
        }
    }

    fn edit_of(&self, Inquiry { leaf, resolved, .. }: &Inquiry<'_>) -> Box<Edit> {
        let wanted = leaf.after.texts();
        let holds_new_value = |name: &str| {
            let value = self.catalog.plan.variables.get(name).get("value").parse();
            value.any_text(&mut |text| !text.is_empty() && wanted.iter().any(|new| new.contains(text)))
        };
        // Plan JSON cannot say which part of a map or list a variable feeds; there, its value must show it.
        let mut variables: Vec<_> = resolved
            .variables
            .iter()
            .filter(|(name, _)| holds_new_value(name))
            .collect();
        if variables.is_empty() && (leaf.path.len() == 1 || self.has_sources()) {
            variables = resolved.variables.iter().collect();
        }
        let data = resolved.data.iter().filter_map(|(address, path)| {
            let shown = crate::address::join(address, &path::show(path))
                .trim_end_matches('.')
                .to_owned();
            match self.catalog.read_data.get(address.as_str()) {
                Some((now, Some(last))) => {
                    (now.parse().at(path) != last.parse().at(path)).then(|| format!("{shown} (its result changed)"))
                }
                _ => Some(shown),
            }
        });
        let mut fed_by: Vec<_> = variables
            .iter()
            .map(|(name, _)| format!("var.{name}"))
            .chain(data)
            .collect();
        if fed_by.is_empty() && leaf.path.len() == 1 {
            fed_by.extend(resolved.hidden_locals.iter().map(|name| format!("local.{name}")));
        }
        fed_by.order();
        fed_by.dedup();
        let written = self
            .catalog
            .group_of(self.id)
            .block
            .and_then(|block| block.arguments.get(leaf.path[0].name()?));
        let sources = match (variables.first(), written) {
            (Some((_, sources)), _) => sources.clone(),
            (None, Some(Expr::Located(source, _))) => vec![source.clone()],
            _ => Vec::new(),
        };
        let (before, after) = (leaf.before.clone().into_owned(), leaf.after.clone().into_owned());
        Box::new(Edit {
            path: leaf.path.clone(),
            before,
            after,
            fed_by,
            sources,
        })
    }
}

fn looks_like_digest(text: &str) -> bool {
    let is_hex = matches!(text.len(), 32 | 40 | 64 | 128) && text.chars().all(|c| c.is_ascii_hexdigit());
    is_hex || (matches!(text.len(), 44 | 88) && text.ends_with('='))
}

/// An unknown or a digest must come from somewhere. With no value to go by, take the candidates only if the choice is forced.
fn only_possible<'i>(
    search: &Search<'_, '_>,
    inquiry: &'i Inquiry<'_>,
    spoken_for: &FxHashSet<(usize, &Path)>,
) -> Vec<&'i Candidate> {
    let mut possible: Vec<_> = inquiry
        .candidates
        .iter()
        .filter(|each| each.unknown == inquiry.leaf.after.has_unknown())
        .collect();
    let mut prefer = |test: &dyn Fn(&Candidate) -> bool| {
        if possible.iter().any(|each| test(each)) {
            possible.retain(|each| test(each));
        }
    };
    prefer(&|each| each.certainty != Certainty::Loose);
    prefer(&|each| !spoken_for.iter().any(|(instance, _)| *instance == each.instance));
    prefer(&|each| search.is_known_to_be_read(each));
    prefer(&|each| inquiry.resolved.indexed && search.shares_key(each.instance));
    possible.order_by_key(|each| (each.instance, each.attribute[0].name() != Some("id")));
    possible.dedup_by_key(|each| each.instance);
    // One reference to a whole resource, with no index beside it, is a splat: it reads every instance.
    let is_splat = inquiry.resolved.targets.len() == 1
        && !inquiry.resolved.indexed
        && !inquiry.resolved.opaque
        && inquiry.resolved.variables.is_empty();
    if possible.len() == 1 || is_splat {
        possible
    } else {
        Vec::new()
    }
}
