//! The life of a worker: it starts, loads, takes over, and is replaced if it dies.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::App;
use crate::engine::{Content, Engine, Event, Failure, read_answer};
use crate::intake::Chosen;
use crate::report::{BROWSER_BYTES, Error, Request, Summary, check_size, visible};

const DIED_LOADING: &str = "The engine stopped before it finished; the browser may be out of memory. \
    Try again, or run `tfcause review` on the file.";
const RESTARTED: &str =
    "The engine stopped unexpectedly, and was started again. If it keeps happening, run `tfcause review` on the file.";

/// A review that is ready, and not yet shown.
pub struct Loaded {
    engine: Rc<Engine>,
    content: Content,
    pub summary: Summary,
}

/// Starts the spare worker.
pub fn warm_up(app: App) {
    if let Ok(engine) = start_engine(app) {
        app.workers.keep_spare(engine);
    }
}

/// Ends the load that is under way, if there is one.
pub fn cancel(app: App) {
    app.workers.stop_loading();
    app.progress.set(None);
}

/// Reviews `content` in a worker of its own. What is open stays open until [`show`].
pub async fn load(app: App, content: Content) -> Result<Loaded, Failure> {
    check_total_size(content.files()).map_err(Failure::Refused)?;
    cancel(app);
    let engine = match app.workers.take_spare() {
        Some(spare) => spare,
        None => start_engine(app)?,
    };
    app.workers.set_loading(engine.clone());
    app.progress.set(Some(0.0));
    publish_memory(engine.open(&content).await?);
    let summary = read_answer(&engine.ask(&Request::Summary).await?)?;
    Ok(Loaded {
        engine,
        content,
        summary,
    })
}

/// Shows what was loaded, or why it was not. Returns whether it was.
pub fn show(app: App, result: Result<Loaded, Failure>) -> bool {
    let problem = match result {
        // Whoever stopped it has taken charge of the screen.
        Err(Failure::Stopped) => return false,
        Err(Failure::Died) => Some(DIED_LOADING.into()),
        Err(Failure::Refused(problem)) => Some(visible(&problem.to_string()).into()),
        Ok(loaded) => {
            take_over(app, loaded);
            None
        }
    };
    cancel(app);
    let is_shown = problem.is_none();
    app.problem.set(problem);
    is_shown
}

fn take_over(app: App, loaded: Loaded) {
    app.navigator.start(loaded.content.link());
    app.workers.take_over(loaded.engine, loaded.content);
    app.search.set(String::new());
    app.replaced.set(Vec::new());
    app.summary.set(Some(Arc::new(loaded.summary)));
}

fn start_engine(app: App) -> Result<Rc<Engine>, Failure> {
    Engine::start(move |event| match event {
        Event::Progress(share) => advance(app, share),
        Event::Died => spawn_local(recover(app)),
    })
}

fn advance(app: App, share: f64) {
    if app.progress.get_untracked().is_some() {
        app.progress.set(Some(share));
    }
}

/// The route is not restored: what it shows may be what brought the worker down.
async fn recover(app: App) {
    let Some(content) = app.workers.lost_content() else {
        return;
    };
    show(app, load(app, content).await);
    if app.problem.get_untracked().is_none() {
        app.problem.set(Some(RESTARTED.into()));
    }
}

/// A refusal names the largest file.
fn check_total_size(files: &[Chosen]) -> Result<(), Error> {
    let total = files.iter().map(|file| file.blob.size()).sum();
    match files.iter().max_by_key(|file| file.blob.size()) {
        Some(largest) => check_size(&largest.info.name, total, BROWSER_BYTES),
        None => Ok(()),
    }
}

/// The benchmark reads the size of the worker's memory from the page.
fn publish_memory(bytes: u64) {
    if let Some(body) = document().body() {
        let _ = body.set_attribute("data-engine-bytes", &bytes.to_string());
    }
}
