//! Which of the policies among the inputs holds. A pull request must not be able to excuse itself.

use tfcause_analysis::gate;
use tfcause_model::policy::Policy;
use tfcause_present::policy::{self as wording, Footing};
use tfcause_read::Reading;

use crate::{Error, Input, Role};

#[derive(Default)]
pub(crate) struct Holding {
    pub policy: Policy,
    pub footing: Footing,
}

/// The policy files that count. Of several in folders, that is the one nearest to the top.
pub(crate) struct Candidates<'i> {
    /// One that was named outright, and holds whatever the base says.
    chosen: Option<&'i Input>,
    /// The one among the sources as they are now.
    current: Option<&'i Input>,
    earlier: Option<&'i Input>,
}

impl<'i> Candidates<'i> {
    pub fn among(inputs: &'i [Input]) -> Self {
        let topmost = |is_wanted: fn(&Input) -> bool| {
            let policies = inputs.iter().rev().filter(|input| input.is_policy && is_wanted(input));
            policies.min_by_key(|input| input.name().matches('/').count())
        };
        Self {
            chosen: topmost(|input| input.role != Some(Role::Base) && !input.file.in_folder),
            current: topmost(|input| input.role != Some(Role::Base) && input.file.in_folder),
            earlier: topmost(|input| input.role == Some(Role::Base)),
        }
    }

    pub fn includes(&self, input: &Input) -> bool {
        self.chosen
            .or(self.current)
            .is_some_and(|used| std::ptr::eq(used, input))
    }

    /// A policy that cannot be read may name secrets, so then there is no review.
    pub fn holding(&self, reading: &Reading<'_>) -> Result<Holding, Error> {
        if let Some(chosen) = self.chosen {
            let (policy, footing) = (read(chosen)?, Footing::Settled);
            return Ok(Holding { policy, footing });
        }
        let current = self.current.map(read).transpose()?;
        let (policy, footing) = match (self.earlier.map(read).transpose()?, current) {
            (Some(earlier), current) => against(earlier, current),
            (None, current) if reading.diff_edits_a_policy => {
                (current.unwrap_or_default().without_excuses(), Footing::Unknown)
            }
            (None, Some(current)) if reading.base.is_some() => (current.without_excuses(), Footing::Added),
            (None, current) => (current.unwrap_or_default(), Footing::Settled),
        };
        Ok(Holding { policy, footing })
    }
}

/// The base's rules hold. A secret's name holds at once, since the secret may come with it.
fn against(mut earlier: Policy, current: Option<Policy>) -> (Policy, Footing) {
    let footing = match &current {
        Some(current) if *current == earlier => Footing::Settled,
        Some(current) if earlier == Policy::default() => return (current.clone().without_excuses(), Footing::Added),
        None => Footing::Removed,
        Some(_) => Footing::Edited,
    };
    earlier
        .team
        .secret_names
        .extend(current.into_iter().flat_map(|current| current.team.secret_names));
    (earlier, footing)
}

fn read(input: &Input) -> Result<Policy, Error> {
    if let Some(failure) = &input.failure {
        return Err(failure.clone());
    }
    let policy = tfcause_read::read_policy(&input.file).map_err(|fault| wording::fault(input.name(), &fault))?;
    match gate::unknown_condition(&policy) {
        Some(written) => Err(wording::unknown_condition(input.name(), written)),
        None => Ok(policy),
    }
}
