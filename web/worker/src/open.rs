//! Makes a review of the files or the link that the page sent.

use js_sys::Array;
use tfcause_core::internal::report::dashboard::{FileInfo, Open};
use tfcause_core::{Error, ErrorKind, Input, Review};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use crate::blob;
use crate::progress::Progress;

/// `on_progress` is told the share of the bytes read so far.
pub async fn review(what: Open, blobs: &Array, on_progress: impl Fn(f64)) -> Result<Review<'static>, Vec<Error>> {
    let files = match what {
        Open::Link(link) => return Review::from_link(&link).map_err(|problem| vec![problem]),
        Open::Files(files) => files,
    };
    let blobs: Vec<Blob> = blobs.iter().map(JsCast::unchecked_into).collect();
    let mut progress = Progress::new(blobs.iter().map(Blob::size).sum());
    let mut on_chunk = |bytes| {
        if let Some(share) = progress.advance(bytes) {
            on_progress(share);
        }
    };
    let mut inputs = Vec::new();
    for (info, blob) in files.into_iter().zip(&blobs) {
        let bytes = blob::read(blob, &mut on_chunk).await;
        inputs.push(input(info, bytes));
    }
    // The review borrows its inputs, and both last as long as the worker.
    Review::with_any_preview(inputs.leak())
}

fn input(info: FileInfo, bytes: Option<Vec<u8>>) -> Input {
    let mut input = match bytes {
        Some(bytes) => Input::new(info.name, bytes),
        None => Input::failed(unreadable(&info.name)),
    };
    if let Some(role) = info.role {
        input = input.with_role(role);
    }
    if let Some(key) = info.key {
        input = input.with_key(key);
    }
    if info.in_folder {
        input = input.in_folder();
    }
    input
}

fn unreadable(name: &str) -> Error {
    let cause = "it cannot be read, or has changed since it was chosen";
    Error::new(ErrorKind::Unreadable, name, cause, "Choose it again.")
}
