//! `tfcause comment`

use tfcause_core::internal::report::render::comment::{Comment, marker};
use tfcause_core::{Error, RenderOptions};

use super::{add_links, conclude_gate, gate};
use crate::Outcome;
use crate::arguments::CommentArguments;
use crate::files::{self, Files, git};
use crate::forge::{PullRequest, Thread};
use crate::output::{self, complain};

pub fn comment(arguments: &CommentArguments) -> Result<Outcome, Error> {
    let request = PullRequest::find(&arguments.destination)?;
    let commit = git::checked_out().or(request.commit.clone());
    let poster = Poster {
        arguments,
        request: &request,
        commit: commit.as_deref(),
    };

    let gate = gate(&arguments.gating).inspect_err(|problem| poster.post_refusal(problem))?;
    let files = Files::of(&arguments.sources, false).inspect_err(|problem| poster.post_refusal(problem))?;
    let mut review = files.review().inspect_err(|problem| poster.post_refusal(problem))?;
    let trips = gate.record(&mut review);

    // The default limit is GitHub's. The others take more, but people read no more there.
    let mut options = RenderOptions::default();
    add_links(&mut options, &review, &arguments.linking);
    options.source_url = options
        .source_url
        .take()
        .or_else(|| request.files_at(commit.as_deref()?));
    let posted = poster.post(|comment| comment.of_review(review.view(), &options));
    let outcome = conclude_gate(review, &trips);
    posted.map(|()| outcome)
}

struct Poster<'p> {
    arguments: &'p CommentArguments,
    request: &'p PullRequest,
    commit: Option<&'p str>,
}

impl Poster<'_> {
    /// Prints the address of the comment.
    fn post(&self, write: impl FnOnce(&Comment<'_>) -> String) -> Result<(), Error> {
        let paths = || Vec::from_iter(self.arguments.sources.paths.iter().map(|path| files::name(path))).join("\n");
        let name = self.arguments.name.clone().unwrap_or_else(paths);
        let thread = Thread::of(self.request);
        let own = thread.own_comment(&marker(&name))?;
        let body = write(&Comment {
            name: &name,
            commit: self.commit,
            previous: own.as_ref().map(|own| own.body.as_str()),
            remark: self.arguments.remark.as_deref(),
        });
        let address = thread.write(own.as_ref(), &body)?;
        output::write(None, (address + "\n").as_bytes())
    }

    fn post_refusal(&self, problem: &Error) {
        if let Err(failure) = self.post(|comment| comment.of_refusal(problem)) {
            complain(&failure.to_string());
        }
    }
}
