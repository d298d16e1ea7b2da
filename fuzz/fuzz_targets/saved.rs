//! Nearly every change to a zip fails its checksum, so this changes one member and packs the zip again.
#![no_main]

use std::io::{Cursor, Read, Write};

use libfuzzer_sys::fuzzer_mutate;
use tfcause_core::{Input, Review};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// Bytes that a member may gain in one step.
const GROWTH: usize = 64;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Review::new(&[Input::new("tfplan", bytes.into())])
        .into_iter()
        .for_each(tfcause_fuzz::exercise);
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let Some(changed) = with_a_changed_member(&bytes[..size], seed as usize).filter(|zip| zip.len() <= most) else {
        return fuzzer_mutate(bytes, size, most);
    };
    bytes[..changed.len()].copy_from_slice(&changed);
    changed.len()
});

/// The plan itself is first, and is chosen most often.
fn with_a_changed_member(zip: &[u8], seed: usize) -> Option<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(zip)).ok()?;
    let chosen = (seed % (archive.len() * 3 + 1)).saturating_sub(archive.len() * 2);
    if chosen == archive.len() {
        return None;
    }
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).ok()?;
        let mut content = Vec::new();
        member.read_to_end(&mut content).ok()?;
        if index == chosen {
            let size = content.len();
            content.resize(size + GROWTH, 0);
            let size = fuzzer_mutate(&mut content, size, size + GROWTH);
            content.truncate(size);
        }
        let name = String::from_utf8_lossy(member.name_raw());
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        writer.start_file(name, stored).ok()?;
        writer.write_all(&content).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}
