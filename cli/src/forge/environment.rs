//! Finds the service, the repository, the request and the token, from the flags or the CI's variables.

use serde_json::Value;
use tfcause_core::{Error, ErrorKind};

use crate::arguments::{Destination, Service};

const OWN_TOKEN: &str = "TFCAUSE_TOKEN";
/// Where the payload of an Actions event may have the number of a pull request.
const NUMBERS_IN_AN_EVENT: [&str; 2] = ["/pull_request/number", "/workflow_run/pull_requests/0/number"];

pub struct PullRequest {
    pub(super) service: Service,
    /// With no slash at its end.
    pub(super) api: String,
    pub(super) repository: String,
    pub(super) number: u64,
    pub(super) token: String,
    /// The repository's page.
    pub(super) home: Option<String>,
    pub commit: Option<String>,
}

/// What a CI says of its job.
struct Job {
    service: Service,
    api: String,
    repository: Option<String>,
    number: Option<u64>,
    home: Option<String>,
    commit: Option<String>,
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().into()).filter(|value: &String| !value.is_empty())
}

fn refusal(cause: &str, next: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, "comment", cause, next)
}

impl PullRequest {
    pub fn find(flags: &Destination) -> Result<Self, Error> {
        let named = flags
            .service
            .zip(flags.api_url.clone())
            .map(|(service, api)| Job::bare(service, api));
        // A token that the CI keeps for its own service must not go to another.
        let is_the_cis_own = named.is_none();
        let job = named.or_else(Job::in_gitlab).or_else(Job::in_actions).ok_or_else(|| {
            let next = "Give --service, --api-url, --repository and --request.";
            refusal(
                "this is not GitHub Actions, GitLab CI, or Gitea or Forgejo Actions",
                next,
            )
        })?;
        let no_request = || {
            refusal(
                "this job is not for a pull or merge request",
                "Run it for one, or give --request.",
            )
        };
        let no_repository = || refusal("the CI does not name the repository", "Give --repository.");
        Ok(Self {
            number: flags.request.or(job.number).ok_or_else(no_request)?,
            repository: flags.repository.clone().or(job.repository).ok_or_else(no_repository)?,
            token: token(job.service, is_the_cis_own)?,
            service: job.service,
            api: job.api.trim_end_matches('/').into(),
            home: job.home,
            commit: job.commit,
        })
    }
}

fn token(service: Service, is_the_cis_own: bool) -> Result<String, Error> {
    let usual = if is_the_cis_own { service.token_variables() } else { &[] };
    let found = [OWN_TOKEN].iter().chain(usual).find_map(|name| variable(name));
    found.ok_or_else(|| {
        let next = format!(
            "Set {}. {}",
            usual.first().unwrap_or(&OWN_TOKEN),
            service.what_a_token_needs()
        );
        refusal("there is no token", next)
    })
}

impl Job {
    fn bare(service: Service, api: String) -> Self {
        Self {
            service,
            api,
            repository: None,
            number: None,
            home: None,
            commit: None,
        }
    }

    /// A request from a fork lies in another project than its job does.
    fn in_gitlab() -> Option<Self> {
        Some(Self {
            service: Service::Gitlab,
            api: variable("CI_API_V4_URL")?,
            repository: variable("CI_MERGE_REQUEST_PROJECT_ID").or(variable("CI_PROJECT_ID")),
            number: variable("CI_MERGE_REQUEST_IID").and_then(|number| number.parse().ok()),
            home: variable("CI_MERGE_REQUEST_PROJECT_URL").or(variable("CI_PROJECT_URL")),
            commit: variable("CI_COMMIT_SHA"),
        })
    }

    /// Gitea's and Forgejo's runners set GitHub's variables too.
    fn in_actions() -> Option<Self> {
        let api = variable("GITHUB_API_URL")?;
        let is_gitea = api.trim_end_matches('/').ends_with("/api/v1");
        let repository = variable("GITHUB_REPOSITORY");
        let server = variable("GITHUB_SERVER_URL");
        Some(Self {
            service: if is_gitea { Service::Gitea } else { Service::Github },
            api,
            number: number_in_event().or_else(number_in_ref),
            home: server
                .zip(repository.as_ref())
                .map(|(server, name)| format!("{}/{name}", server.trim_end_matches('/'))),
            repository,
            commit: variable("GITHUB_SHA"),
        })
    }
}

/// A comment on a pull request is an event of an issue.
fn number_in_event() -> Option<u64> {
    let event: Value = serde_json::from_slice(&std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?).ok()?;
    let of_issue = event["issue"]["number"]
        .as_u64()
        .filter(|_| event["issue"]["pull_request"].is_object());
    NUMBERS_IN_AN_EVENT
        .iter()
        .find_map(|path| event.pointer(path)?.as_u64())
        .or(of_issue)
}

fn number_in_ref() -> Option<u64> {
    variable("GITHUB_REF")?
        .strip_prefix("refs/pull/")?
        .split('/')
        .next()?
        .parse()
        .ok()
}
