//! Gets files from the browser: picked, dropped, pasted or fetched from this site.

use js_sys::{Array, Promise, Reflect};
use leptos::prelude::{document, window};
use tfcause_core::internal::dashboard::FileInfo;
use tfcause_core::internal::{worth_entering, worth_reading};
use tfcause_core::{Error, ErrorKind};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, Response, Url,
};

#[derive(Clone)]
pub struct Chosen {
    pub info: FileInfo,
    pub blob: Blob,
}

fn chosen(name: &str, blob: Blob) -> Chosen {
    Chosen {
        info: FileInfo {
            name: name.into(),
            in_folder: name.contains('/'),
            ..FileInfo::default()
        },
        blob,
    }
}

pub fn listed(files: Option<FileList>) -> Vec<Chosen> {
    let files = files
        .iter()
        .flat_map(|files| (0..files.length()).filter_map(|at| files.get(at)));
    let named = files.map(|file| {
        let path = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string());
        chosen(
            &path.filter(|path| !path.is_empty()).unwrap_or(file.name()),
            file.into(),
        )
    });
    named
        .filter(|file| !file.info.in_folder || worth_reading(&file.info.name))
        .collect()
}

pub fn pasted(text: &str) -> Vec<Chosen> {
    Blob::new_with_str_sequence(&Array::of1(&text.into()))
        .map(|blob| chosen("pasted text", blob))
        .into_iter()
        .collect()
}

/// Not `async`, because a drop's contents can be taken only while its event is being handled.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Vec<Chosen>> + use<> {
    let items = transfer.items();
    let mut entries: Vec<FileSystemEntry> = (0..items.length())
        .filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?)
        .collect();
    let (plain, text) = (
        listed(transfer.files()),
        transfer.get_data("text/plain").unwrap_or_default(),
    );
    async move {
        if !entries.iter().any(FileSystemEntry::is_directory) {
            return if plain.is_empty() && !text.is_empty() {
                pasted(&text)
            } else {
                plain
            };
        }
        let mut files = Vec::new();
        while let Some(entry) = entries.pop() {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            if entry.is_directory() && worth_entering(&path) {
                entries.extend(children(entry.unchecked_ref()).await);
            } else if entry.is_file() && (!path.contains('/') || worth_reading(&path)) {
                let file = Promise::new(&mut |done, failed| {
                    entry
                        .unchecked_ref::<FileSystemFileEntry>()
                        .file_with_callback_and_callback(&done, &failed)
                });
                // One that cannot be opened is passed on empty, so that the review names it.
                let blob = JsFuture::from(file)
                    .await
                    .map(JsCast::unchecked_into)
                    .or_else(|_| Blob::new());
                files.extend(blob.map(|blob| chosen(&path, blob)));
            }
        }
        files.sort_by(|a, b| a.info.name.cmp(&b.info.name));
        files
    }
}

async fn children(folder: &FileSystemDirectoryEntry) -> Vec<FileSystemEntry> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    loop {
        let batch =
            Promise::new(&mut |done, failed| drop(reader.read_entries_with_callback_and_callback(&done, &failed)));
        match JsFuture::from(batch).await.map(|batch| Array::from(&batch)) {
            Ok(batch) if batch.length() > 0 => all.extend(batch.iter().map(JsCast::unchecked_into)),
            _ => return all,
        }
    }
}

/// A file on this site. A link is untrusted, so it may not send the browser anywhere else.
pub async fn fetched(address: &str) -> Result<Chosen, Error> {
    let refuse = |cause: &str, next: &str| Error::new(ErrorKind::Unreadable, address, cause, next);
    let url = Url::new_with_base(address, &document().base_uri().ok().flatten().unwrap_or_default()).ok();
    let Some(url) = url.filter(|url| window().location().origin() == Ok(url.origin())) else {
        return Err(refuse(
            "it is on another site, and this page reads only from its own",
            "Download the file and drop it here.",
        ));
    };
    let offline = |_| refuse("it could not be fetched", "Check the connection, and reload.");
    let response: Response = JsFuture::from(window().fetch_with_str(&url.href()))
        .await
        .map_err(offline)?
        .unchecked_into();
    // Many hosts answer for a missing file with their front page.
    let is_page = response
        .headers()
        .get("content-type")
        .ok()
        .flatten()
        .is_some_and(|kind| kind.starts_with("text/html"));
    if !response.ok() || is_page {
        let cause = format!("there is no such report on this site (HTTP {})", response.status());
        return Err(refuse(
            &cause,
            "It may have expired or not be published yet; ask whoever sent the link.",
        ));
    }
    let blob = JsFuture::from(response.blob().map_err(offline)?)
        .await
        .map_err(offline)?;
    Ok(chosen(
        url.pathname().rsplit('/').next().unwrap_or_default(),
        blob.unchecked_into(),
    ))
}
