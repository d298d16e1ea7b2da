//! Opens files and links. Each is loaded in a new worker, which takes over only if it succeeds, so a bad file or a
//! cancelled load costs nothing that was already open.

use std::rc::Rc;
use std::sync::Arc;

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tfcause_core::internal::dashboard::{Open, Request, Summary};
use tfcause_core::internal::text::visible;
use tfcause_core::internal::{BROWSER_BYTES, check_size};
use tfcause_core::{ErrorKind, Role};

use crate::app::App;
use crate::engine::{Engine, Event, Failure};
use crate::intake::{self, Chosen};
use crate::route::{self, Route};

const DIED_LOADING: &str = "The engine stopped before it finished; the browser may be out of memory. Try again, or run `tfcause review` on the file.";
const RESTARTED: &str =
    "The engine stopped unexpectedly, and was started again. If it keeps happening, run `tfcause review` on the file.";

#[derive(Clone)]
pub struct Source {
    pub files: Vec<Chosen>,
    /// What the URL's fragment says is open; empty for local files.
    pub link: String,
}

struct Loaded {
    engine: Rc<Engine>,
    source: Source,
    summary: Summary,
}

impl App {
    fn start_engine(self) -> Result<Rc<Engine>, Failure> {
        Engine::start(move |event| match event {
            Event::Progress(share) => self.progress.update(|progress| *progress = progress.and(Some(share))),
            Event::Died => spawn_local(self.recover()),
        })
    }

    pub fn warm_up(self) {
        let spare = self.start_engine().ok();
        self.workers.update_value(|workers| workers.spare = spare);
    }

    async fn recover(self) {
        let Some((_, source)) = self
            .workers
            .with_value(|workers| workers.current.clone())
            .filter(|(engine, _)| engine.has_ended())
        else {
            return;
        };
        // The route is not restored: what it shows may be what brought the worker down.
        self.finish(self.load(source).await);
        self.problem
            .update(|problem| *problem = problem.take().or(Some(RESTARTED.into())));
    }

    pub fn cancel(self) {
        if let Some(engine) = self
            .workers
            .try_update_value(|workers| workers.loading.take())
            .flatten()
        {
            engine.stop();
        }
        self.progress.set(None);
    }

    async fn load(self, source: Source) -> Result<Loaded, Failure> {
        let largest = source
            .files
            .iter()
            .max_by_key(|file| file.blob.size() as u64)
            .map_or("", |file| &file.info.name);
        check_size(
            largest,
            source.files.iter().map(|file| file.blob.size() as u64).sum(),
            BROWSER_BYTES,
        )
        .map_err(Failure::Refused)?;
        self.cancel();
        let spare = self
            .workers
            .try_update_value(|workers| workers.spare.take())
            .flatten()
            .filter(|spare| !spare.has_ended());
        let engine = spare.map_or_else(|| self.start_engine(), Ok)?;
        self.workers
            .update_value(|workers| workers.loading = Some(engine.clone()));
        self.progress.set(Some(0.0));
        let what = match source.files.is_empty() {
            true => Open::Link(source.link.clone()),
            false => Open::Files(source.files.iter().map(|file| file.info.clone()).collect()),
        };
        let blobs: Array = source.files.iter().map(|file| &file.blob).collect();
        let memory = engine
            .call("open", &serde_json::to_string(&what).unwrap_or_default(), &blobs)
            .await?;
        // The benchmark reads the size of the worker's memory here.
        let _ = document().body().map(|body| {
            body.set_attribute(
                "data-engine-bytes",
                &(memory.as_f64().unwrap_or_default() as u64).to_string(),
            )
        });
        Ok(Loaded {
            summary: engine.ask(&Request::Summary).await?,
            engine,
            source,
        })
    }

    /// Shows what was loaded, or why it was not.
    fn finish(self, result: Result<Loaded, Failure>) -> bool {
        let problem = match result {
            Err(Failure::Stopped) => return false,
            Err(Failure::Died) => Some(DIED_LOADING.into()),
            Err(Failure::Refused(problem)) => Some(visible(&problem.to_string()).into()),
            Ok(Loaded {
                engine,
                source,
                summary,
            }) => {
                Route::default().record(&source.link, route::content(&route::fragment()) != source.link);
                let old = self.workers.try_update_value(|workers| {
                    workers.loading = None;
                    workers.current.replace((engine, source))
                });
                old.flatten().into_iter().for_each(|(engine, _)| engine.stop());
                self.route.set(Route::default());
                self.search.set(String::new());
                self.has_replaced.set(false);
                self.summary.set(Some(Arc::new(summary)));
                None
            }
        };
        self.cancel();
        let succeeded = problem.is_none();
        self.problem.set(problem);
        succeeded
    }

    pub fn files(self) -> Vec<Chosen> {
        let local = |source: &Source| {
            if source.link.is_empty() {
                source.files.clone()
            } else {
                Vec::new()
            }
        };
        self.workers
            .with_value(|workers| workers.current.as_ref().map(|(_, source)| local(source)))
            .unwrap_or_default()
    }

    pub async fn open(self, files: Vec<Chosen>) -> bool {
        self.finish(
            self.load(Source {
                files,
                link: String::new(),
            })
            .await,
        )
    }

    /// A new plan replaces the one that is open. Anything else joins it.
    pub async fn choose(self, files: Vec<Chosen>) {
        let open = self.files();
        if files.is_empty() {
            return self.problem.set(Some("There is no plan, state, log or source file in that. Run `terraform show -json tfplan > plan.json` and open plan.json.".into()));
        }
        let alone = self
            .load(Source {
                files: files.clone(),
                link: String::new(),
            })
            .await;
        let (had_plan, was_live) = self
            .summary
            .with_untracked(|it| it.as_ref().map(|it| (!it.plans.is_empty(), it.live)))
            .unwrap_or_default();
        let joins = match &alone {
            _ if open.is_empty() || !was_live => false,
            Ok(Loaded { summary, .. }) => summary.live && (summary.plans.is_empty() || !had_plan),
            Err(Failure::Refused(problem)) => matches!(problem.kind(), ErrorKind::Usage | ErrorKind::SavedPlanAlone),
            Err(_) => false,
        };
        if joins {
            drop(alone);
            let kept = open
                .into_iter()
                .filter(|old| files.iter().all(|new| new.info.name != old.info.name));
            self.open(kept.chain(files.iter().cloned()).collect()).await;
        } else if self.finish(alone) && had_plan && was_live && !open.is_empty() {
            self.workers.update_value(|workers| workers.replaced = open);
            self.has_replaced
                .set(self.summary.with_untracked(|it| it.as_ref().is_some_and(|it| it.live)));
        }
    }

    /// Opens the replaced files again beside the current ones, giving either side a role.
    pub async fn restore(self, old_role: Option<Role>, new_role: Option<Role>) {
        let (mut old, mut new) = (
            self.workers.with_value(|workers| workers.replaced.clone()),
            self.files(),
        );
        for file in &mut old {
            file.info.role = old_role.or(file.info.role);
            if new.iter().any(|other| other.info.name == file.info.name) {
                file.info.name = format!("earlier/{}", file.info.name);
            }
        }
        new.iter_mut()
            .for_each(|file| file.info.role = new_role.or(file.info.role));
        self.open([old, new].concat()).await;
    }

    pub async fn open_example(self) {
        match intake::fetched("example/plan.json").await {
            Ok(example) => drop(self.open(vec![example]).await),
            Err(problem) => drop(self.finish(Err(Failure::Refused(problem)))),
        }
    }

    /// Shows what the address bar says: on arrival, and after back or forward.
    pub async fn follow_address(self) {
        let fragment = route::fragment();
        let link = route::content(&fragment);
        let is_open = self
            .workers
            .with_value(|workers| workers.current.as_ref().is_some_and(|(_, source)| source.link == link));
        if !link.is_empty() && !is_open && !self.finish(self.load_link(link.clone()).await) {
            return;
        }
        let mut route = Route::read(&fragment);
        if let Some(address) = route::parameter(&fragment, "resource") {
            route = self.ask(Request::Find(address)).await.map_or(route, Route::item);
        } else if let Some(number) = route::parameter(&fragment, "cause").and_then(|number| number.parse().ok()) {
            route = self.ask(Request::FindCause(number)).await.map_or(route, Route::cause);
        }
        if !link.is_empty() {
            route.record(&link, false);
        }
        self.route.set(route);
    }

    async fn load_link(self, link: String) -> Result<Loaded, Failure> {
        let mut files = Vec::new();
        if let Some(address) = route::parameter(&link, "file") {
            self.progress.set(Some(0.0));
            files.push(intake::fetched(&address).await.map_err(Failure::Refused)?);
            files[0].info.key = route::parameter(&link, "key");
        }
        self.load(Source { files, link }).await
    }
}
