//! What each subcommand does.

use clap::CommandFactory;
use tfcause_core::internal::explanations;
use tfcause_core::internal::report::share::{self, COMMENT_LINK, FULL_LINK, Seal, Target, file_link};
use tfcause_core::internal::report::text::count;
use tfcause_core::internal::report::{ItemName, Report};
use tfcause_core::{Error, ErrorKind, Format, Gate, RenderOptions, Review, Role};

use crate::Outcome;
use crate::arguments::{
    Arguments, CompareArguments, Host, LinkArguments, PreviewArguments, Printing, ReviewArguments, ReviewFormat,
};
use crate::files::Files;
use crate::output::{self, complain};

fn usage(flag: &str, cause: &str, next: &str) -> Error {
    Error::new(ErrorKind::Usage, flag, cause, next)
}

fn options(printing: &Printing) -> RenderOptions {
    let mut options = RenderOptions::default();
    options.diffs = printing.diffs;
    options.colour = printing.out.is_none() && output::wants_colour();
    options.limit = printing.markdown_limit();
    options.html_in_markdown = !matches!(printing.host, Host::Bitbucket);
    options
}

fn print(review: &Review<'_>, format: Format, printing: &Printing) -> Result<(), Error> {
    output::write(
        printing.out.as_deref(),
        review.render(format, &options(printing)).as_bytes(),
    )
}

fn print_review(review: &Review<'_>, format: Format, arguments: &ReviewArguments) -> Result<(), Error> {
    let mut options = options(&arguments.printing);
    let site = arguments.site.as_ref().filter(|_| format != Format::Json);
    options.link = arguments
        .link
        .clone()
        .or(site.map(|site| review.link(site, COMMENT_LINK)));
    options.source_url = arguments.source_url.clone();
    let causes = review.view().report.causes(None).len();
    let text = match arguments.cause {
        Some(number) if !(1..=causes).contains(&number) => {
            let cause = format!("the review has {}", count(causes, "cause"));
            return Err(usage(
                &format!("--cause {number}"),
                &cause,
                "Run it without --cause to see their numbers.",
            ));
        }
        None if arguments.only.is_empty() => review.render(format, &options),
        cause => review.render_part(format, &options, cause, &arguments.only),
    };
    output::write(arguments.printing.out.as_deref(), text.as_bytes())
}

/// A file that could not be read may hold anything, so it outranks a passed or a tripped gate.
fn conclude(review: Review<'_>, outcome: Outcome) -> Result<Outcome, Error> {
    review
        .problems()
        .iter()
        .for_each(|problem| complain(&problem.to_string()));
    let outcome = if review.problems().is_empty() {
        outcome
    } else {
        Outcome::Unusable
    };
    // The process is about to end, and freeing a large review piece by piece takes a tenth of the run.
    std::mem::forget(review);
    Ok(outcome)
}

pub fn review(arguments: &ReviewArguments) -> Result<Outcome, Error> {
    let gate = Gate::new(
        arguments.fail_on.iter().map(|name| name.trim().into()).collect(),
        arguments.allow.clone(),
    )?;
    let format = match arguments.format {
        ReviewFormat::Text => Some(Format::Text),
        ReviewFormat::Json => Some(Format::Json),
        ReviewFormat::Markdown => Some(Format::Markdown),
        ReviewFormat::Html => Some(Format::Html),
        ReviewFormat::Report => None,
    };
    if format.is_some() && (arguments.encrypt || arguments.report_url.is_some()) {
        return Err(usage(
            "--encrypt and --report-url",
            "they apply only to a report file",
            "Add --format report.",
        ));
    }
    if matches!(format, None | Some(Format::Json)) && (arguments.cause.is_some() || !arguments.only.is_empty()) {
        return Err(usage(
            "--cause and --only",
            "JSON and report files always hold the whole review",
            "Use --format text, markdown or html.",
        ));
    }
    let files = Files::of(&arguments.sources)?;
    let review = files.review()?;
    files.protect(arguments.printing.out.as_deref(), &review)?;
    match format {
        Some(format) => print_review(&review, format, arguments)?,
        None => write_report(&review, arguments)?,
    }
    let trips = gate.trips(&review);
    trips
        .iter()
        .for_each(|trip| complain(&format!("the gate tripped on {trip}")));
    conclude(
        review,
        if trips.is_empty() {
            Outcome::Passed
        } else {
            Outcome::Failed
        },
    )
}

fn write_report(review: &Review<'_>, arguments: &ReviewArguments) -> Result<(), Error> {
    let Some(out) = &arguments.printing.out else {
        return match output::is_terminal() {
            true => Err(usage(
                "--format report",
                "a report is not text",
                "Add --out review.tfcause.",
            )),
            false => output::write(None, &review.report_file()),
        };
    };
    let seal = arguments.encrypt.then(random_seal).transpose()?;
    output::write(Some(out), &share::report_file(review.view(), seal.as_ref()))?;
    if seal.is_none() && arguments.site.is_none() {
        return Ok(());
    }
    let url = arguments
        .report_url
        .clone()
        .unwrap_or_else(|| out.file_name().unwrap_or_default().to_string_lossy().into());
    output::write(
        None,
        (file_link(arguments.site.as_deref().unwrap_or_default(), &url, seal.as_ref()) + "\n").as_bytes(),
    )
}

fn random_seal() -> Result<Seal, Error> {
    let mut seal = Seal {
        key: [0; 32],
        nonce: [0; 12],
    };
    let filled = getrandom::fill(&mut seal.key).and(getrandom::fill(&mut seal.nonce));
    filled.map(|()| seal).map_err(|error| {
        usage(
            "--encrypt",
            &format!("the system gave no random key ({error})"),
            "Try again on another machine.",
        )
    })
}

pub fn link(arguments: &LinkArguments) -> Result<Outcome, Error> {
    let files = Files::of(&arguments.sources)?;
    let review = files.review()?;
    let target = target(review.view().report, arguments).ok_or_else(|| {
        let cause = "the review has no such cause or change";
        usage(
            "--cause or --resource",
            cause,
            "Run `tfcause review --diffs` to list them.",
        )
    })?;
    let most = if arguments.full { FULL_LINK } else { COMMENT_LINK };
    let link = share::link(review.view(), &arguments.site, most, &target);
    output::write(None, (link.url + "\n").as_bytes())?;
    conclude(review, Outcome::Passed)
}

fn target(report: &Report, arguments: &LinkArguments) -> Option<Target> {
    let mut target = Target::default();
    if let Some(number) = arguments.cause {
        target.cause = Some(report.causes(None).nth(number.checked_sub(1)?)?.id);
    } else if let Some(address) = &arguments.resource {
        target.item = Some(report.find(&ItemName {
            address: address.clone(),
            ..ItemName::default()
        })?);
    }
    Some(target)
}

pub fn compare(arguments: &CompareArguments) -> Result<Outcome, Error> {
    let mut files = Files::default();
    files.add(&arguments.old, Some(Role::Baseline));
    files.add(&arguments.new, None);
    let review = files.review()?;
    files.protect(arguments.printing.out.as_deref(), &review)?;
    let Some(differs) = review.differs() else {
        let nothing = || {
            usage(
                &arguments.old.to_string_lossy(),
                "it holds no plan or state to compare",
                "Give two plans, two folders of plans, or two states.",
            )
        };
        return Err(review.problems().first().cloned().unwrap_or_else(nothing));
    };
    print(&review, arguments.format.into(), &arguments.printing)?;
    conclude(review, if differs { Outcome::Failed } else { Outcome::Passed })
}

pub fn preview(arguments: &PreviewArguments) -> Result<Outcome, Error> {
    let mut files = Files::default();
    files.add(&arguments.state, None);
    for path in &arguments.var_file {
        files.add(path, None);
    }
    files.add_checkout(&arguments.sources, None)?;
    if let Some(base) = &arguments.base {
        files.add_base(base, &arguments.sources)?;
    }
    let review = files.preview()?;
    files.protect(arguments.printing.out.as_deref(), &review)?;
    print(&review, arguments.format.into(), &arguments.printing)?;
    conclude(review, Outcome::Passed)
}

pub fn explain(code: Option<&str>) -> Result<Outcome, Error> {
    let all = explanations();
    let text: String = match code {
        None => all
            .iter()
            .map(|each| format!("{:<24} {}\n", each.code, each.title))
            .collect(),
        Some(code) => {
            let unknown = || {
                usage(
                    code,
                    "no finding has this code",
                    "Run `tfcause explain` to list the codes.",
                )
            };
            let found = all.iter().find(|each| each.code == code).ok_or_else(unknown)?;
            let advice: String = found
                .advice()
                .iter()
                .map(|(reader, advice)| format!("\n{reader}: {advice}\n"))
                .collect();
            format!("{}: {}\n\n{}\n{advice}", found.code, found.title, found.meaning)
        }
    };
    output::write(None, text.as_bytes()).map(|()| Outcome::Passed)
}

pub fn completions(shell: clap_complete::Shell) -> Result<Outcome, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tfcause", &mut script);
    output::write(None, &script).map(|()| Outcome::Passed)
}
