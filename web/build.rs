//! Stamps the page and the worker with a hash of their sources, so that neither talks to the other of another build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn digest(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children = fs::read_dir(path)?
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| digest(child, hasher))
}

fn main() -> io::Result<()> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = here
        .ancestors()
        .find(|folder| folder.join("Trunk.toml").exists())
        .ok_or(io::ErrorKind::NotFound)?;
    let mut hasher = DefaultHasher::new();
    for source in ["core/src", "web/worker/src", "Cargo.lock"].map(|source| root.join(source)) {
        println!("cargo::rerun-if-changed={}", source.display());
        digest(&source, &mut hasher)?;
    }
    println!("cargo::rustc-env=BUILD_ID={:016x}", hasher.finish());
    Ok(())
}
