//! Talks to GitHub, GitLab, and Gitea or Forgejo. Nothing else in tfcause opens a connection.

mod environment;
mod http;
mod service;
mod thread;

pub use self::environment::PullRequest;
pub use self::thread::Thread;
