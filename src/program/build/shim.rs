//! Our C runtime, compiled once for each compiler and linked into users' programs.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::{HAS_SERVERS, Job, key_of, run_tool, unpack};
use crate::program::cache::{Cache, CacheEntry, Key};

type Files = &'static [(&'static str, &'static str)];

const HEADERS: Files =
    &embed!["c": "channel.h", "files.h", "fork_server.h", "kernel.h", "rewind.h"];
const FORK_SERVER: Files = &embed!["c": "channel.c", "fork_server.c"];
const REWINDER: Files = &embed!["c":
    "blocks.c",
    "clocks.c",
    "descriptors.c",
    "dialogue.c",
    "files.c",
    "frees.c",
    "memory.c",
    "rewind.c",
    "set_up.c",
    "shortcuts.c",
    "snapshot.c",
    "switch.c",
    "system_calls.c"
];
const JUNK: Files = &embed!["c": "junk.c"];
const RUST: Files = &embed!["c": "rust.c"];
const ENTROPY: Files = &embed!["c": "entropy.c"];
const STREAMS: Files = &embed!["c": "streams.c"];
const ALL: [Files; 7] = [HEADERS, FORK_SERVER, REWINDER, JUNK, RUST, ENTROPY, STREAMS];

/// The C library's functions that the rewinder stands in for.
const STOOD_IN_FOR: [&str; 19] = [
    "read",
    "__read",
    "write",
    "__write",
    "writev",
    "__fstat64",
    "lseek64",
    "__lseek64",
    "__open",
    "__close_nocancel",
    "isatty",
    "fflush",
    "fwrite",
    "__brk",
    "__mmap",
    "__munmap",
    "free",
    "clock_gettime",
    "_exit",
];
/// Those that `rust.c` stands in for.
const RUST_START: [&str; 4] = ["poll", "signal", "sigaction", "pthread_getattr_np"];
/// The members of `std::random_device` that `entropy.c` stands in for.
const RANDOM_DEVICE: [&str; 2] = [
    "_ZNSt13random_device9_M_getvalEv",
    "_ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
];
const HAS_REWINDER: bool = HAS_SERVERS && cfg!(target_arch = "x86_64");

/// Symbols that tell the rewinder of words in the source: see `memory.c` and `set_up.c`.
const HINTS: [(&str, &[&str]); 2] = [
    ("gainsay_unsyncs_streams", &["sync_with_stdio"]),
    ("gainsay_asks_processor", &["rdtsc", "rdrand", "rdseed", "random_device"]),
];

/// What a static executable gets besides the rewinder.
#[derive(Clone, Copy)]
pub(super) enum Addition {
    Nothing,
    Junk,
    Rust,
}

pub(super) fn key() -> Key {
    key_of(&ALL.concat())
}

pub(super) struct Shim(CacheEntry);

impl Shim {
    pub fn build(cache: &Cache, compiler: &Path) -> Result<Self> {
        let entry = cache.find_or_make("shim", &key().with_tool(compiler), |folder| {
            unpack(&ALL.concat(), folder)?;
            let compile = |parts: &[Files]| {
                let mut command = Command::new(compiler);
                command.current_dir(folder).args(["-std=gnu11", "-O2", "-fPIE", "-c"]);
                command.args(["-pipe", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]);
                for (name, _) in parts.concat() {
                    // g++ takes a .c file for C++ unless it comes straight after -x.
                    command.args(["-x", "c", name]);
                }
                run_tool(&mut command)
            };
            compile(&[ENTROPY, STREAMS])?;
            if HAS_SERVERS {
                compile(&[FORK_SERVER])?;
            }
            if HAS_REWINDER {
                // Without it there is still the fork server.
                let _ = compile(&[JUNK, RUST]).and_then(|_| compile(&[REWINDER]));
            }
            Ok(())
        });
        entry.map(Self).context("our runtime does not compile here")
    }

    pub fn can_rewind(&self) -> bool {
        self.objects(REWINDER).iter().all(|object| Path::new(object).exists())
    }

    /// Linker arguments for the fork server alone.
    pub fn fork_server(&self) -> Vec<OsString> {
        self.objects(if HAS_SERVERS { FORK_SERVER } else { &[] })
    }

    /// Linker arguments for a static executable, with the rewinder if there is one.
    pub fn static_server(&self, job: &Job<'_>, addition: Addition) -> Vec<OsString> {
        let mut arguments = self.fork_server();
        arguments.push("-static".into());
        if self.can_rewind() {
            let (files, wrapped): (Files, &[_]) = match addition {
                Addition::Nothing => (&[], &[]),
                Addition::Junk => (JUNK, &["malloc"]),
                Addition::Rust => (RUST, &RUST_START),
            };
            arguments.extend([REWINDER, files].into_iter().flat_map(|it| self.objects(it)));
            arguments.extend(STOOD_IN_FOR.iter().chain(wrapped).copied().map(wrap));
            let hints = HINTS.iter().filter(|(_, words)| words.iter().any(|it| job.mentions(it)));
            arguments.extend(hints.map(|(symbol, _)| format!("-Wl,--defsym={symbol}=1").into()));
        }
        arguments
    }

    /// Linker arguments that derive a generator's clock and entropy from its seed.
    pub fn seeded_entropy(&self) -> Vec<OsString> {
        let mut arguments = self.objects(ENTROPY);
        if !cfg!(target_vendor = "apple") {
            arguments.extend(RANDOM_DEVICE.map(wrap));
        }
        arguments
    }

    /// Linker arguments that keep `freopen` from the standard streams.
    pub fn fixed_streams(&self) -> Vec<OsString> {
        if cfg!(target_vendor = "apple") {
            return Vec::new();
        }
        [self.objects(STREAMS), vec![wrap("freopen")]].concat()
    }

    fn objects(&self, files: Files) -> Vec<OsString> {
        files.iter().map(|(name, _)| self.0.path.join(name).with_extension("o").into()).collect()
    }
}

fn wrap(symbol: &str) -> OsString {
    format!("-Wl,--wrap={symbol}").into()
}
