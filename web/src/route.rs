//! Where the reader is, kept in the URL's fragment so that back and forward work.
//!
//! Only positions go there. Addresses and search text would leave parts of a local plan in the browser's history.

use leptos::prelude::*;
use tfcause_core::internal::dashboard::ItemId;
use wasm_bindgen::JsValue;

use crate::app::App;

/// The parameters that say what is open, as opposed to where in it the reader is.
const CONTENT: [&str; 3] = ["r", "file", "key"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Causes,
    Changes,
    Findings,
    Drift,
    Apply,
    Compare,
    Files,
}

impl Tab {
    pub const ALL: [Tab; 7] = [
        Tab::Compare,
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
            Tab::Files => "Files",
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Route {
    /// None for the first tab that has anything to show.
    pub tab: Option<Tab>,
    pub plan: Option<usize>,
    pub cause: Option<(usize, usize)>,
    pub node: Option<usize>,
    pub action: Option<String>,
    pub item: Option<ItemId>,
}

pub fn fragment() -> String {
    window()
        .location()
        .hash()
        .unwrap_or_default()
        .trim_start_matches('#')
        .into()
}

pub fn parameter(fragment: &str, name: &str) -> Option<String> {
    let value = fragment
        .split('&')
        .find_map(|part| part.strip_prefix(name)?.strip_prefix('='))?;
    Some(js_sys::decode_uri_component(value).map_or(value.into(), String::from))
}

/// The part of a fragment that says what is open.
pub fn content(fragment: &str) -> String {
    let is_content = |part: &&str| part.split_once('=').is_some_and(|(name, _)| CONTENT.contains(&name));
    fragment.split('&').filter(is_content).collect::<Vec<_>>().join("&")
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

    pub fn cause(id: (usize, usize)) -> Self {
        Self {
            cause: Some(id),
            ..Self::to(Tab::Causes)
        }
    }

    pub fn read(fragment: &str) -> Self {
        let get = |name: &str| parameter(fragment, name);
        let pair = |name: &str| {
            get(name)?
                .split_once('.')
                .and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()))
        };
        Self {
            tab: get("tab").and_then(|name| Tab::ALL.into_iter().find(|tab| tab.name().eq_ignore_ascii_case(&name))),
            plan: get("p").and_then(|plan| plan.parse().ok()),
            cause: pair("c"),
            node: get("n").and_then(|node| node.parse().ok()),
            action: get("a").filter(|action| action.chars().all(|c| c.is_ascii_lowercase())),
            item: pair("i"),
        }
    }

    /// Puts the route in the address bar, after `content`.
    pub fn record(&self, content: &str, as_new_entry: bool) {
        let pair = |(a, b): (usize, usize)| format!("{a}.{b}");
        let parts = [
            Some(content.to_owned()).filter(|content| !content.is_empty()),
            self.tab.map(|tab| format!("tab={}", tab.name().to_ascii_lowercase())),
            self.plan.map(|plan| format!("p={plan}")),
            self.cause.map(|cause| format!("c={}", pair(cause))),
            self.node.map(|node| format!("n={node}")),
            self.action.as_ref().map(|action| format!("a={action}")),
            self.item.map(|item| format!("i={}", pair(item))),
        ];
        let url = format!("#{}", parts.into_iter().flatten().collect::<Vec<_>>().join("&"));
        // Browsers refuse history changes that come too fast; the page itself still moves.
        let _ = window().history().and_then(|history| match as_new_entry {
            true => history.push_state_with_url(&JsValue::NULL, "", Some(&url)),
            false => history.replace_state_with_url(&JsValue::NULL, "", Some(&url)),
        });
    }
}

impl App {
    pub fn go(self, route: Route) {
        if self.route.with_untracked(|now| *now != route) {
            route.record(&content(&fragment()), true);
            self.route.set(route);
        }
    }

    /// Goes to the current route, altered.
    pub fn adjust(self, alter: impl FnOnce(&mut Route)) {
        let mut route = self.route.get_untracked();
        alter(&mut route);
        self.go(route);
    }
}
