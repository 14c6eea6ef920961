//! A server's standard error, which is thrown away unless the program's verdicts are in it.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use crate::program::process::anonymous_file;

/// How much is read of each end of a long text.
const END: u64 = 8 << 10;

pub(super) struct Stderr(Option<File>);

impl Stderr {
    pub fn new(is_kept: bool) -> io::Result<Self> {
        is_kept.then(anonymous_file).transpose().map(Self)
    }

    /// What the server writes to.
    pub fn stream(&self) -> io::Result<File> {
        self.0
            .as_ref()
            .map_or_else(|| File::options().write(true).open("/dev/null"), File::try_clone)
    }

    /// What has been written since the last time.
    pub fn take(&mut self) -> Vec<u8> {
        self.0.as_mut().and_then(|file| drain(file).ok()).unwrap_or_default()
    }
}

pub(super) fn keep_ends(text: &mut Vec<u8>) {
    let end = END as usize;
    if text.len() > 2 * end {
        text.drain(end..text.len() - end);
    }
}

fn drain(file: &mut File) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; size.min(2 * END) as usize];
    if size > 0 {
        let (head, tail) = bytes.split_at_mut(size.min(END) as usize);
        file.read_exact_at(head, 0)?;
        file.read_exact_at(tail, size - tail.len() as u64)?;
        file.set_len(0)?;
        // The server shares this offset.
        file.rewind()?;
    }
    Ok(bytes)
}
