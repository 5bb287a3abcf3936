//! Opens a dump, and shows on a terminal how far the reading is.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::file::is_stdin;
use crate::read::{Dump, InputError, MAX_DUMP_BYTES, Source, too_large};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(super) fn open(path: &Path, stdin_name: Option<&Path>) -> Result<Dump<impl Read + use<>>, InputError> {
    if is_stdin(path) {
        let name = stdin_name.unwrap_or("<stdin>".as_ref()).display().to_string();
        let file = Source::file(&name, "").piped(stdin_name.filter(|name| name.is_dir()).map(Path::to_owned));
        return Ok(Dump::new(file, Progress::new(Box::new(io::stdin()), 0)));
    }
    let name = path.display().to_string();
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    match opened.map_err(|error| InputError::in_file(&name, error))? {
        (size, _) if size > MAX_DUMP_BYTES => Err(too_large(&name)),
        (size, file) => Ok(Dump::new(Source::file(&name, ""), Progress::new(Box::new(file), size))),
    }
}

struct Progress {
    input: Box<dyn Read>,
    /// 0 for a pipe.
    size: u64,
    read: u64,
    /// `None` if nobody watches.
    next_at: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    fn new(input: Box<dyn Read>, size: u64) -> Self {
        let next_at = io::stderr().is_terminal().then(|| Instant::now() + PROGRESS_EVERY);
        Self { input, size, read: 0, next_at, is_shown: false }
    }
}

impl Read for Progress {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.read += length as u64;
        if self.next_at.is_some_and(|next| next <= Instant::now()) {
            let of = if self.size > 0 { format!(" of {}", self.size >> 20) } else { String::new() };
            _ = write!(io::stderr(), "{CLEAR_LINE}Reading the dump: {}{of} MiB", self.read >> 20);
            (self.next_at, self.is_shown) = (Some(Instant::now() + PROGRESS_EVERY), true);
        }
        Ok(length)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
