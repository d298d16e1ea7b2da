//! How a component gets its data from the worker.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::engine::{Workers, read_answer};
use crate::report::Request;

/// The answer to a request, asked again whenever the request changes. Only one is in flight at a time, so fast typing
/// or scrolling does not queue up work whose answers nobody will see.
pub fn watch<T>(request: impl Fn() -> Request + Send + Sync + 'static) -> ReadSignal<Option<T>>
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    let (answer, set_answer) = signal(None);
    let on_answer = move |json: Option<String>| {
        set_answer.try_set(json.and_then(|json| read_answer(&json).ok()));
    };
    keep_asking(Box::new(request), Callback::new(on_answer));
    answer
}

/// The part that does not depend on the type of the answer, and so is compiled once.
fn keep_asking(request: Box<dyn Fn() -> Request + Send + Sync>, on_answer: Callback<Option<String>>) {
    let workers = App::get().workers;
    let request = Memo::new(move |_| request());
    let is_asking = StoredValue::new(false);
    Effect::new(move || {
        request.track();
        if is_asking.try_get_value() != Some(false) {
            return;
        }
        is_asking.set_value(true);
        spawn_local(async move {
            catch_up(workers, request, on_answer).await;
            is_asking.try_set_value(false);
        });
    });
}

/// Asks until the last answer is to the newest request, or the component is gone.
async fn catch_up(workers: Workers, request: Memo<Request>, on_answer: Callback<Option<String>>) {
    let mut answered = None;
    while let Some(newest) = request.try_get_untracked() {
        if answered.as_ref() == Some(&newest) {
            return;
        }
        on_answer.try_run(workers.ask_json(&newest).await);
        answered = Some(newest);
    }
}
