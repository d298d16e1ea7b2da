//! Why a worker gave no answer.

use crate::report::Error;

#[derive(Clone)]
pub enum Failure {
    /// The input cannot be used.
    Refused(Error),
    /// The worker crashed, or never started.
    Died,
    /// We ended the worker ourselves.
    Stopped,
}
