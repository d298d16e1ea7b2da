//! Reads one file, within the limit and with a progress bar.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tfcause_core::internal::report::intake::{FILE_BYTES, check_size, is_source};
use tfcause_core::{Error, ErrorKind};

use super::{Files, unreadable};

/// A smaller file is read before a progress bar could be seen.
const WORTH_A_BAR: u64 = 20_000_000;

impl Files {
    pub(super) fn read(&mut self, path: &Path, name: &str) -> Result<Vec<u8>, Error> {
        self.read.push((path.into(), name.into()));
        let (mut source, size): (Box<dyn Read>, u64) = match path == "-" {
            true => (Box::new(io::stdin()), 0),
            false => File::open(path)
                .and_then(|file| file.metadata().map(|about| (Box::new(file) as _, about.len())))
                .map_err(|error| unreadable(name, error))?,
        };
        check_size(name, size, FILE_BYTES)?;
        let mut bytes = Vec::new();
        let no_room = |_| {
            Error::new(
                ErrorKind::TooLarge,
                name,
                "there is not enough memory to read it",
                "Use a machine with 1.5 times its size free.",
            )
        };
        bytes.try_reserve_exact(size as usize).map_err(no_room)?;
        let bar = (size >= WORTH_A_BAR).then(|| self.bar(size));
        loop {
            let read = source
                .by_ref()
                .take(WORTH_A_BAR)
                .read_to_end(&mut bytes)
                .map_err(|error| unreadable(name, error))?;
            check_size(name, bytes.len() as u64, FILE_BYTES)?;
            bar.iter().for_each(|bar| bar.inc(read as u64));
            if read == 0 {
                self.reaches_upwards |= is_source(name) && bytes.windows(3).any(|three| three == b"../");
                return Ok(bytes);
            }
        }
    }

    /// The bar draws itself only on a terminal.
    fn bar(&mut self, more: u64) -> &ProgressBar {
        let bar = self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{spinner} {msg:<10} {bar:30} {decimal_bytes} of {decimal_total_bytes}");
            let bar = ProgressBar::new(0)
                .with_style(style.unwrap_or(ProgressStyle::default_bar()))
                .with_message("Reading");
            if !bar.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(100));
            }
            bar
        });
        bar.inc_length(more);
        bar
    }
}
