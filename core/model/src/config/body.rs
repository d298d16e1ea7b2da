//! A parsed HCL file, before any of its blocks has a meaning.

use super::{Expr, Span};

#[derive(Default)]
pub struct Body {
    /// Each value is an `ExprKind::Argument`.
    pub attributes: Vec<(String, Expr)>,
    pub blocks: Vec<SyntaxBlock>,
}

pub struct SyntaxBlock {
    pub kind: String,
    pub labels: Vec<String>,
    pub header: Span,
    /// The block up to its closing brace. In JSON syntax this is the same as `header`.
    pub whole: Span,
    pub body: Body,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Expr> {
        let (_, value) = self.attributes.iter().find(|(own, _)| own == name)?;
        Some(value)
    }

    pub fn blocks_of<'b>(&'b self, kind: &'b str) -> impl Iterator<Item = &'b SyntaxBlock> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}
