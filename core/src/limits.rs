//! Every limit on input, in one place. `docs/inputs.md` states them for users.

/// Bytes in one input file.
pub const FILE_BYTES: u64 = 4_000_000_000;
/// Bytes in all files opened in a browser. WebAssembly addresses 4 GB, and no one allocation may pass 2 GB.
pub const BROWSER_BYTES: u64 = 1_500_000_000;
/// Levels of a value, or of JSON or YAML inside a string. What lies deeper is shown as text.
pub(crate) const NESTING: usize = 64;
/// Bytes unpacked from one saved plan.
pub(crate) const ARCHIVE_BYTES: u64 = 1_000_000_000;
/// Bytes in one source file.
pub(crate) const SOURCE_BYTES: usize = 5_000_000;
/// Bytes of JSON that a link may inflate to.
pub(crate) const LINK_BYTES: usize = 64_000_000;
/// Bytes of JSON that a report file may inflate to.
pub(crate) const REPORT_BYTES: usize = 512_000_000;
/// Distinct messages kept from one log.
pub(crate) const LOG_MESSAGES: usize = 50_000;
/// Roots listed for one change. Without it, a splat of n instances read by n others lists n² roots.
pub(crate) const ROOTS: usize = 256;
