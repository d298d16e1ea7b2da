//! The protobuf messages of the `tfplan` member, as far as a review needs them. Fields that are not named here are
//! skipped, so the backend's settings and providers' private data are never decoded.
//!
//! The format is private, and a few numbers mean different things in different releases. Those are left as bytes.

use prost::Message;
use prost::bytes::Bytes;

/// The format version alone. It is checked before the rest is used, since no other field can be trusted in a file
/// of another version.
#[derive(Message)]
pub(super) struct Versioned {
    #[prost(uint64, tag = "1")]
    pub version: u64,
}

/// The plan without its resource changes, which `fields` takes out.
#[derive(Message)]
pub(super) struct ProtoPlan {
    #[prost(message, repeated, tag = "2")]
    pub variables: Vec<ProtoVariable>,
    #[prost(message, repeated, tag = "4")]
    pub outputs: Vec<ProtoOutput>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    /// Only OpenTofu writes this field.
    #[prost(string, repeated, tag = "6")]
    pub excludes: Vec<String>,
    #[prost(message, optional, tag = "13")]
    pub backend: Option<ProtoBackend>,
    #[prost(string, tag = "14")]
    pub tool_version: String,
    /// Since Terraform 1.2, each element is a [`ProtoRelevantAttribute`].
    #[prost(bytes = "bytes", repeated, tag = "15")]
    pub relevant: Vec<Bytes>,
    #[prost(string, repeated, tag = "16")]
    pub replaces: Vec<String>,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    #[prost(message, repeated, tag = "18")]
    pub drift: Vec<ProtoResourceChange>,
    /// Since Terraform 1.3, each element is a [`ProtoCheck`].
    #[prost(bytes = "bytes", repeated, tag = "19")]
    pub checks: Vec<Bytes>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
    #[prost(string, optional, tag = "21")]
    pub timestamp: Option<String>,
    /// Only Terraform writes this field and those below it.
    #[prost(bool, tag = "25")]
    pub applyable: bool,
    #[prost(bool, tag = "26")]
    pub complete: bool,
    #[prost(message, repeated, tag = "27")]
    pub deferred: Vec<ProtoDeferredChange>,
    #[prost(message, repeated, tag = "30")]
    pub invocations: Vec<ProtoInvocation>,
    #[prost(message, repeated, tag = "31")]
    pub deferred_invocations: Vec<ProtoDeferredInvocation>,
}

#[derive(Message)]
pub(super) struct ProtoVariable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, required, tag = "2")]
    pub value: ProtoValue,
}

#[derive(Message)]
pub(super) struct ProtoBackend {
    #[prost(string, tag = "3")]
    pub workspace: String,
}

#[derive(Message)]
pub(super) struct ProtoResourceChange {
    /// Before Terraform 1.1, the address is in these six parts.
    #[prost(string, tag = "1")]
    pub module: String,
    #[prost(bool, tag = "2")]
    pub is_data: bool,
    #[prost(string, tag = "3")]
    pub kind: String,
    #[prost(string, tag = "4")]
    pub name: String,
    #[prost(string, optional, tag = "5")]
    pub key: Option<String>,
    #[prost(uint64, optional, tag = "6")]
    pub index: Option<u64>,

    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(message, optional, tag = "9")]
    pub change: Option<ProtoChange>,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<ProtoPath>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, optional, tag = "13")]
    pub address: Option<String>,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub(super) struct ProtoChange {
    #[prost(int32, tag = "1")]
    pub action: i32,
    /// The old value, the new value or both, depending on the action.
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<ProtoValue>,
    #[prost(message, repeated, tag = "3")]
    pub before_sensitive: Vec<ProtoPath>,
    #[prost(message, repeated, tag = "4")]
    pub after_sensitive: Vec<ProtoPath>,
    /// A [`TerraformImport`] or a [`TofuImport`].
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub import: Option<Bytes>,
    #[prost(string, tag = "6")]
    pub generated_config: String,
}

#[derive(Message)]
pub(super) struct TerraformImport {
    #[prost(string, tag = "1")]
    pub id: String,
    #[prost(message, optional, tag = "3")]
    pub identity: Option<ProtoValue>,
}

/// OpenTofu's import message. Decoding fails if Terraform has written a flag with the same field number.
#[derive(Message)]
pub(super) struct TofuImport {
    #[prost(message, optional, tag = "2")]
    pub identity: Option<ProtoValue>,
}

#[derive(Message)]
pub(super) struct ProtoOutput {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub change: Option<ProtoChange>,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message)]
pub(super) struct ProtoValue {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
}

#[derive(Message)]
pub(super) struct ProtoPath {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<ProtoStep>,
}

/// A step in a path. Exactly one of the two fields is set.
#[derive(Message)]
pub(super) struct ProtoStep {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(message, optional, tag = "2")]
    pub key: Option<ProtoValue>,
}

#[derive(Message)]
pub(super) struct ProtoRelevantAttribute {
    #[prost(string, tag = "1")]
    pub resource: String,
    #[prost(message, required, tag = "2")]
    pub attribute: ProtoPath,
}

#[derive(Message)]
pub(super) struct ProtoCheck {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    #[prost(string, tag = "2")]
    pub address: String,
    #[prost(int32, tag = "3")]
    pub status: i32,
    #[prost(message, repeated, tag = "4")]
    pub objects: Vec<ProtoCheckedObject>,
}

#[derive(Message)]
pub(super) struct ProtoCheckedObject {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(int32, tag = "2")]
    pub status: i32,
    #[prost(string, repeated, tag = "3")]
    pub messages: Vec<String>,
}

#[derive(Message)]
pub(super) struct ProtoDeferredChange {
    #[prost(message, required, tag = "1")]
    pub deferral: ProtoDeferral,
    #[prost(message, required, tag = "2")]
    pub change: ProtoResourceChange,
}

#[derive(Message)]
pub(super) struct ProtoDeferral {
    #[prost(int32, tag = "1")]
    pub reason: i32,
}

#[derive(Message)]
pub(super) struct ProtoDeferredInvocation {
    #[prost(message, required, tag = "2")]
    pub invocation: ProtoInvocation,
}

#[derive(Message)]
pub(super) struct ProtoInvocation {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(message, optional, tag = "4")]
    pub arguments: Option<ProtoValue>,
    #[prost(message, repeated, tag = "5")]
    pub sensitive: Vec<ProtoPath>,
    #[prost(message, optional, tag = "6")]
    pub trigger: Option<ProtoTrigger>,
}

#[derive(Message)]
pub(super) struct ProtoTrigger {
    #[prost(string, tag = "1")]
    pub resource: String,
    #[prost(int32, tag = "2")]
    pub event: i32,
    #[prost(uint64, tag = "3")]
    pub block: u64,
    #[prost(uint64, tag = "4")]
    pub position: u64,
}
