//! A review with no plan: one state, and the sources to hold against it.

use tfcause_model::estate::Estate;
use tfcause_model::state::State;
use tfcause_present::{Secrets, preview as wording};
use tfcause_read::Checkout;
use tfcause_report::Report;

use crate::{Error, Input, Role};

/// Adds a preview to the report of a lone state. Files with [`Role::Baseline`] are the base.
pub(crate) fn add(report: &mut Report, inputs: &[Input], estate: &Estate<'_>, secrets: &Secrets) -> Result<(), Error> {
    let state = lone_state(estate).ok_or_else(|| no_state(inputs))?;
    let side = |is_base: bool| {
        let own = inputs
            .iter()
            .filter(|input| (input.role == Some(Role::Baseline)) == is_base);
        Checkout::of(own.filter(|input| input.failure.is_none()).map(|input| &input.file))
    };
    let (checkout, earlier) = (side(false), side(true));
    let refusal = |fault| wording::no_root("the sources", &fault);
    let sources = checkout.root_for(state).map_err(refusal)?;
    let variable_files = checkout.variable_files(&sources).map_err(refusal)?;
    let base = (!earlier.is_empty()).then(|| earlier.root_for(state)).transpose();
    let base = base.map_err(|fault| wording::no_root("the base", &fault))?;

    let preview = tfcause_analysis::preview::predict(state, &sources, base.as_ref(), &variable_files);
    for each in [&sources].into_iter().chain(&base) {
        let bad_files = each.bad_files.iter();
        report
            .problems
            .extend(bad_files.map(|bad| wording::bad_file(&each.files.root, bad)));
    }
    report.findings.splice(..0, wording::warnings(&preview, secrets));
    report.preview = Some(wording::present(&preview, secrets));
    Ok(())
}

pub(crate) fn no_state(inputs: &[Input]) -> Error {
    wording::needs_one_state(inputs.first().map_or("input", Input::name))
}

pub(crate) fn lone_state<'e, 'a>(estate: &'e Estate<'a>) -> Option<&'e State<'a>> {
    match estate.workspaces.as_raw_slice() {
        [only] if only.plan.is_none() && only.states.len() == 1 => Some(&only.states[0]),
        _ => None,
    }
}
