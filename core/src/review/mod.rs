//! The review of a set of files: the crate's entry point.

mod across;
mod detail;
mod drift;
mod hints;
mod plan;
mod timeline;

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::Serialize;

pub(crate) use self::plan::Analysis;
use crate::checks::{self, Context, Explanation};
use crate::model::Estate;
use crate::model::state::State;
use crate::order::Order;
use crate::report::{self, Change, Report};
use crate::secrets::Secrets;
use crate::share::{self, Seal};
use crate::{Error, ErrorKind, Format, Input, RenderOptions, compare, input, render};

/// A finished review. It borrows the inputs, so that a diff is built only when it is asked for.
pub struct Review<'a> {
    estate: Estate<'a>,
    secrets: Secrets,
    pub(crate) report: Report,
    /// Where each of the report's plans, then each of its states, came from. Empty for a link or a report file.
    owners: Vec<Owner>,
}

enum Owner {
    /// A workspace, and the place in its plan of each listed change.
    Plan(usize, Vec<usize>),
    /// A workspace, and one of its states.
    State(usize, usize),
}

/// A plan or state by its position in the report (plans first), and one of its items.
pub type ItemId = (usize, usize);

impl<'a> Review<'a> {
    /// Reviews the inputs together. It fails only if none can be used; otherwise see [`Self::problems`].
    pub fn new(inputs: &'a [Input]) -> Result<Self, Error> {
        let input::Inputs {
            estate,
            files,
            mut problems,
            report,
        } = input::read_all(inputs);
        if let Some(mut report) = report {
            report.problems.append(&mut problems);
            return Ok(Self::from_report(*report));
        }
        if estate.workspaces.is_empty() {
            let name = files.first().map_or("input", |file| &file.name);
            let next = "Add a plan: run `terraform show -json tfplan > plan.json` and give plan.json too.";
            let nothing = || Error::new(ErrorKind::Usage, name, "there is no plan, state or log to review", next);
            return Err(problems.into_iter().next().unwrap_or_else(nothing));
        }
        let secrets = Secrets::gather(&estate);
        let mut report = Report {
            format_version: report::FORMAT_VERSION.into(),
            files,
            problems,
            ..Report::default()
        };
        let (mut plans, mut state_owners) = (Vec::new(), Vec::new());
        for (at, workspace) in estate.workspaces.iter().enumerate() {
            let reviewed = workspace
                .plan
                .as_ref()
                .map(|plan| plan::review(plan, workspace, &secrets));
            let timelines = timeline::build(workspace);
            let analysis = reviewed.as_ref().map(|(_, analysis)| analysis);
            let context = Context {
                workspace,
                schemas: &estate.schemas,
                secrets: &secrets,
                analysis,
                drift: reviewed.as_ref().map_or(&[], |(plan, _)| &plan.drift),
                timelines: &timelines,
            };
            report.findings.extend(checks::run(&context));
            report
                .timelines
                .extend(timelines.into_iter().filter_map(|each| timeline::shown(each, &secrets)));
            plans.extend(reviewed.map(|(plan, analysis)| (plan, Owner::Plan(at, analysis.positions))));
            for (index, state) in workspace.states.iter().chain(&workspace.applied).enumerate() {
                report
                    .states
                    .push(list_state(&state.name, state, workspace.plan.is_none(), &secrets));
                state_owners.push(Owner::State(at, index));
            }
        }
        plans.order_by_key(|(plan, _)| {
            let data_loss = plan.changes.iter().filter(|change| change.data_loss).count();
            (
                !plan.errored,
                Reverse(data_loss),
                Reverse(plan.counts.destructive()),
                plan.is_quiet(),
                plan.counts.worst(),
                Reverse(plan.changes.len()),
            )
        });
        let (plans, mut owners): (Vec<_>, Vec<_>) = plans.into_iter().unzip();
        owners.append(&mut state_owners);
        report.plans = plans;
        report.findings.order_by_key(|finding| finding.severity);
        report.hints = hints::for_estate(&estate);
        if !estate.baseline.is_empty() {
            match compare::run(&estate, &secrets) {
                Ok(comparison) => report.comparison = Some(comparison),
                Err(problem) => report.problems.push(problem),
            }
        }
        let mut review = Self {
            estate,
            secrets,
            report,
            owners,
        };
        review.report.across = across::relate(&review);
        Ok(review)
    }

    /// Opens the review that a link carries. `link` is the whole URL or its fragment.
    pub fn from_link(link: &str) -> Result<Self, Error> {
        share::read_link(link).map(Self::from_report)
    }

    fn from_report(report: Report) -> Self {
        Self {
            estate: Estate::default(),
            secrets: Secrets::default(),
            report,
            owners: Vec::new(),
        }
    }

    /// The inputs that could not be used. The review leaves them out.
    pub fn problems(&self) -> &[Error] {
        &self.report.problems
    }

    /// Whether the inputs differ from those given as [`crate::Role::Baseline`]; nothing if none was compared.
    pub fn differs(&self) -> Option<bool> {
        self.report.comparison.as_ref().map(|comparison| !comparison.same)
    }

    /// The review as text; or, if it has a baseline, the comparison.
    pub fn render(&self, format: Format, options: &RenderOptions) -> String {
        render::render(self, format, options)
    }

    /// The data that [`Format::Json`] prints, for any serde format.
    pub fn data(&self, with_diffs: bool) -> impl Serialize + '_ {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Data<'r> {
            Comparison(&'r report::Comparison),
            Review {
                #[serde(flatten)]
                report: Box<Cow<'r, Report>>,
                /// What each code among the findings means, and what to do.
                explanations: Vec<Explanation>,
            },
        }
        if let Some(comparison) = &self.report.comparison {
            return Data::Comparison(comparison);
        }
        let report = if with_diffs {
            Cow::Owned(share::whole(self))
        } else {
            Cow::Borrowed(&self.report)
        };
        let is_used = |each: &Explanation| self.report.findings.iter().any(|finding| *finding.code == *each.code);
        Data::Review {
            report: Box::new(report),
            explanations: checks::explanations().into_iter().filter(is_used).collect(),
        }
    }

    /// A link to the dashboard at `site` that carries the masked review, less whatever detail must go for it to stay
    /// within `most` characters.
    pub fn link(&self, site: &str, most: usize) -> String {
        share::link(self, site, most).0
    }

    /// The whole masked review as a file that the dashboard and the CLI open.
    pub fn report_file(&self) -> Vec<u8> {
        share::report_file(self, None)
    }

    #[doc(hidden)]
    pub fn sealed_report_file(&self, seal: &Seal) -> Vec<u8> {
        share::report_file(self, Some(seal))
    }

    /// The position of the first item with this address.
    #[doc(hidden)]
    pub fn find(&self, address: &str) -> Option<ItemId> {
        let owners = 0..self.report.plans.len() + self.report.states.len();
        owners
            .into_iter()
            .find_map(|owner| Some((owner, self.items(owner).position(|item| &*item.address == address)?)))
    }

    #[doc(hidden)]
    pub fn cause_count(&self) -> usize {
        self.report.causes(None).len()
    }

    pub(crate) fn is_live(&self) -> bool {
        !self.owners.is_empty()
    }

    pub(crate) fn items(&self, owner: usize) -> impl Iterator<Item = &Change> {
        let state = owner
            .checked_sub(self.report.plans.len())
            .and_then(|at| self.report.states.get(at));
        let lists = match self.report.plans.get(owner) {
            Some(plan) => [&plan.changes[..], &plan.outputs, &plan.deferred, &plan.invocations],
            None => [state.map_or(&[][..], |state| &state.objects), &[], &[], &[]],
        };
        lists[0].iter().chain(lists[1]).chain(lists[2]).chain(lists[3])
    }

    pub(crate) fn item(&self, (owner, at): ItemId) -> Option<&Change> {
        self.items(owner).nth(at)
    }
}

fn list_state(name: &str, state: &State<'_>, browsable: bool, secrets: &Secrets) -> report::State {
    let objects = state.objects.iter().filter(|_| browsable).map(|object| Change {
        address: secrets.address(&object.address),
        deposed: object.deposed.as_deref().map(Into::into),
        why: match (object.tainted, &object.deposed) {
            (true, _) => "It is tainted, so the next plan replaces it.".into(),
            (_, Some(_)) => "It is deposed, so the next plan destroys it.".into(),
            _ => "As recorded in the state.".into(),
        },
        ..Change::default()
    });
    let (serial, terraform_version) = (state.serial, state.tool_version.clone());
    report::State {
        name: name.into(),
        instances: state.objects.len(),
        serial,
        terraform_version,
        objects: objects.collect(),
    }
}
