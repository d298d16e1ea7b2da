//! How a plan was asked for. Only a saved plan records it.

#[derive(Clone, Default)]
pub struct Options {
    pub mode: Mode,
    /// The addresses given to `-target`.
    pub targets: Vec<String>,
    /// Those given to OpenTofu's `-exclude`.
    pub excludes: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Normal,
    Destroy,
    /// A plan made with `-invoke` says this too.
    RefreshOnly,
}
