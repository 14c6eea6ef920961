//! The shared memory through which a server gets a batch of calls and gives their results.
//!
//! `runtime/c/channel.h` describes the layout, which the Python and Java servers follow too.
//! The program could scribble on any of it, so nothing that is read here is trusted.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, RawFd};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

use crate::program::process::anonymous_file;

const OBJECTION: usize = 256;
const OBJECTION_SIZE: usize = 256;
pub(super) const REQUESTS: usize = 4096;
pub(super) const REPLIES: usize = 16 << 20;
pub(super) const LOG: Range<usize> = 32 << 20..36 << 20;
pub(super) const GIVEN: Range<usize> = LOG.end..SIZE;
const SIZE: usize = 64 << 20;

/// The words at the start.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Count,
    Done,
    StartedAt,
    Worker,
    OutputLimit,
    MemoryLimit,
    TimeLimit,
    StopAt,
    NextRequest,
    NextReply,
    KeepsStderr,
    StreamsAreFiles,
    TakesFiles = 14,
    NextGiven,
    LogEnd,
    Side,
    Said,
    HasHeardTheEnd = 20,
}

pub(super) struct Channel {
    file: File,
    start: NonNull<u8>,
}

// SAFETY: the mapping belongs to this value alone, and to no thread in particular.
unsafe impl Send for Channel {}

impl Channel {
    pub fn new() -> io::Result<Self> {
        let file = anonymous_file()?;
        file.set_len(SIZE as u64)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel picks the address, so no existing memory is affected.
        let start =
            unsafe { mmap(std::ptr::null_mut(), SIZE, access, MapFlags::SHARED, &file, 0) }?;
        let start = NonNull::new(start.cast()).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { file, start })
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    pub fn get(&self, field: Field) -> u64 {
        self.word(field).load(Ordering::Acquire)
    }

    pub fn set(&self, field: Field, value: u64) {
        self.word(field).store(value, Ordering::Release);
    }

    fn word(&self, field: Field) -> &AtomicU64 {
        // SAFETY: the word is aligned and inside the mapping, which lives as long as `self`.
        unsafe { self.start.cast::<AtomicU64>().add(field as usize).as_ref() }
    }

    /// Fails, and writes nothing, if the bytes would pass `end`.
    pub fn write(&mut self, offset: usize, bytes: &[u8], end: usize) -> Option<()> {
        (offset.checked_add(bytes.len())? <= end.min(SIZE)).then(|| {
            // SAFETY: the range is inside the mapping, which `bytes` cannot be borrowed from.
            unsafe { self.start.add(offset).as_ptr().copy_from(bytes.as_ptr(), bytes.len()) }
        })
    }

    /// Copies, as a reference to memory that another process can change would be unsound.
    fn read(&self, offset: usize, into: &mut [u8]) -> Option<()> {
        (offset.checked_add(into.len())? <= SIZE).then(|| {
            // SAFETY: the range is inside the mapping, which `into` cannot be borrowed from.
            unsafe { self.start.add(offset).as_ptr().copy_to(into.as_mut_ptr(), into.len()) }
        })
    }

    pub fn read_bytes(&self, offset: usize, size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; (size <= SIZE).then_some(size)?];
        self.read(offset, &mut bytes).map(|()| bytes)
    }

    pub fn read_words<const N: usize>(&self, offset: usize) -> Option<[u64; N]> {
        let mut words = [[0; 8]; N];
        self.read(offset, words.as_flattened_mut()).map(|()| words.map(u64::from_ne_bytes))
    }

    /// What the server says that the program does, which its mode cannot undo.
    pub fn objection(&self) -> Option<String> {
        self.read_words::<1>(OBJECTION).filter(|[first]| *first != 0)?;
        let bytes = self.read_bytes(OBJECTION, OBJECTION_SIZE)?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into())
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made, and nothing borrows from it any more.
        let _ = unsafe { munmap(self.start.as_ptr().cast(), SIZE) };
    }
}
