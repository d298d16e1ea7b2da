//! Where the reader is, and how that is written in the URL's fragment.
//!
//! Only positions go there. Addresses and search text would leave parts of a local plan in the browser's history.

use crate::fragment::parameter;
use crate::report::{CauseId, Facet, Filter, ItemId};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Causes,
    Changes,
    Findings,
    Drift,
    Apply,
    Compare,
    Preview,
    Files,
}

impl Tab {
    /// In the order they are shown.
    pub const ALL: [Tab; 8] = [
        Tab::Compare,
        Tab::Preview,
        Tab::Causes,
        Tab::Changes,
        Tab::Findings,
        Tab::Drift,
        Tab::Apply,
        Tab::Files,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Tab::Causes => "Causes",
            Tab::Changes => "Changes",
            Tab::Findings => "Findings",
            Tab::Drift => "Drift",
            Tab::Apply => "Apply",
            Tab::Compare => "Compare",
            Tab::Preview => "Preview",
            Tab::Files => "Files",
        }
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tab| tab.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Route {
    /// None for the first tab that has anything to show.
    pub tab: Option<Tab>,
    pub plan: Option<usize>,
    pub cause: Option<CauseId>,
    /// A node in the graph of that cause.
    pub node: Option<usize>,
    /// The tally that the changes are filtered by.
    pub facet: Option<Facet>,
    pub item: Option<ItemId>,
}

impl Route {
    pub fn to(tab: Tab) -> Self {
        Self {
            tab: Some(tab),
            ..Self::default()
        }
    }

    pub fn item(id: ItemId) -> Self {
        Self {
            item: Some(id),
            ..Self::to(Tab::Changes)
        }
    }

    pub fn cause(id: CauseId) -> Self {
        Self {
            cause: Some(id),
            ..Self::to(Tab::Causes)
        }
    }

    /// The changes that are listed here.
    pub fn filter(&self, search: String) -> Filter {
        Filter {
            search,
            facet: self.facet,
            plan: self.plan,
            cause: self.cause,
            node: self.node,
        }
    }

    /// A parameter that makes no sense is left out.
    pub fn from_fragment(fragment: &str) -> Self {
        let text = |name| parameter(fragment, name);
        let number = |name| text(name)?.parse().ok();
        let pair = |name| read_pair(&text(name)?);
        Self {
            tab: text("tab").and_then(|name| Tab::named(&name)),
            plan: number("p"),
            cause: pair("c").map(CauseId::from),
            node: number("n"),
            facet: text("a").and_then(|name| Facet::named(&name)),
            item: pair("i").map(|(owner, position)| ItemId { owner, position }),
        }
    }

    /// The route's parameters, after those of `link`.
    pub fn to_fragment(&self, link: &str) -> String {
        let parameters = [
            ("tab", self.tab.map(|tab| tab.name().to_ascii_lowercase())),
            ("p", self.plan.map(|plan| plan.to_string())),
            ("c", self.cause.map(|id| write_pair(id.plan, id.position))),
            ("n", self.node.map(|node| node.to_string())),
            ("a", self.facet.map(|facet| facet.name().into())),
            ("i", self.item.map(|id| write_pair(id.owner, id.position))),
        ];
        let mut fragment = link.to_owned();
        for (name, value) in parameters {
            let Some(value) = value else { continue };
            let separator = if fragment.is_empty() { "" } else { "&" };
            fragment += &format!("{separator}{name}={value}");
        }
        fragment
    }
}

fn read_pair(text: &str) -> Option<(usize, usize)> {
    let (first, second) = text.split_once('.')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn write_pair(first: usize, second: usize) -> String {
    format!("{first}.{second}")
}
