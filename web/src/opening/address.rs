//! Shows what the address bar says: on arrival, and after back or forward.

use leptos::prelude::*;

use super::load::{Loaded, load, show};
use crate::app::App;
use crate::browser::history;
use crate::engine::{Content, Failure};
use crate::fragment::{self, parameter};
use crate::intake;
use crate::report::{ItemName, Request};
use crate::route::Route;

pub async fn follow_address(app: App) {
    let fragment = history::fragment();
    let link = fragment::link(&fragment);
    if !link.is_empty() && !app.workers.has_open(&link) {
        let is_shown = show(app, load_link(app, link.clone()).await);
        if !is_shown {
            return;
        }
    }
    let target = find_target(app, &fragment).await;
    let route = target.unwrap_or_else(|| Route::from_fragment(&fragment));
    app.navigator.arrive(route, &link);
}

async fn load_link(app: App, link: String) -> Result<Loaded, Failure> {
    let Some(address) = parameter(&link, "file") else {
        return load(app, Content::Link(link)).await;
    };
    app.progress.set(Some(0.0));
    let mut file = intake::fetched(&address).await.map_err(Failure::Refused)?;
    file.info.key = parameter(&link, "key");
    load(app, Content::LinkedFile(link, file)).await
}

/// The resource or the cause that a link points at by name, if the review has it.
async fn find_target(app: App, fragment: &str) -> Option<Route> {
    if let Some(address) = parameter(fragment, "resource") {
        let name = ItemName {
            address,
            owner: parameter(fragment, "in").and_then(|text| text.parse().ok()),
            written_id: parameter(fragment, "id").and_then(|text| text.parse().ok()),
        };
        let item = app.workers.ask(&Request::Find(name)).await?;
        return Some(Route::item(item));
    }
    let number = parameter(fragment, "cause")?.parse().ok()?;
    let cause = app.workers.ask(&Request::FindCause(number)).await?;
    Some(Route::cause(cause))
}
