//! Our C runtime, compiled once for each compiler and linked into users' programs.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::{HAS_SERVERS, key_of, run_tool, unpack};
use crate::program::cache::{Cache, CacheEntry, Key};

const FILES: [(&str, &str); 19] = embed!["c":
    "blocks.c",
    "channel.h",
    "channel.c",
    "descriptors.c",
    "dialogue.c",
    "entropy.c",
    "files.h",
    "files.c",
    "fork_server.c",
    "junk.c",
    "kernel.h",
    "memory.c",
    "rewind.h",
    "rewind.c",
    "shortcuts.c",
    "snapshot.c",
    "streams.c",
    "switch.c",
    "system_calls.c"
];
const FORK_SERVER: [&str; 2] = ["channel", "fork_server"];
const JUNK: &str = "junk";
const REWINDER: [&str; 10] = [
    "blocks",
    "descriptors",
    "dialogue",
    "files",
    "memory",
    "rewind",
    "shortcuts",
    "snapshot",
    "switch",
    "system_calls",
];
const ENTROPY: &str = "entropy";
const STREAMS: &str = "streams";
/// The C library's functions that `shortcuts.c` stands in for.
const SHORTCUTS: [&str; 11] = [
    "read",
    "__read",
    "write",
    "__write",
    "writev",
    "__fstat64",
    "__lseek64",
    "__open",
    "__close_nocancel",
    "__brk",
    "_exit",
];
/// The members of `std::random_device` that `entropy.c` stands in for.
const RANDOM_DEVICE: [&str; 2] = [
    "_ZNSt13random_device9_M_getvalEv",
    "_ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
];
const HAS_REWINDER: bool = HAS_SERVERS && cfg!(target_arch = "x86_64");

pub(super) fn key() -> Key {
    key_of(&FILES)
}

pub(super) struct Shim(CacheEntry);

impl Shim {
    pub fn build(cache: &Cache, compiler: &Path) -> Result<Self> {
        let entry = cache.find_or_make("shim", &key().with_tool(compiler), |folder| {
            unpack(&FILES, folder)?;
            let compile = |units: &[&str]| {
                let mut command = Command::new(compiler);
                command.current_dir(folder).args(["-std=gnu11", "-O2", "-fPIE", "-c"]);
                command.args(["-pipe", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]);
                for unit in units {
                    // g++ takes a .c file for C++ unless it comes straight after -x.
                    command.args(["-x", "c", &format!("{unit}.c")]);
                }
                run_tool(&mut command)
            };
            compile(&[ENTROPY, STREAMS])?;
            if HAS_SERVERS {
                compile(&FORK_SERVER)?;
            }
            if HAS_REWINDER {
                // Without it there is still the fork server.
                let _ = compile(&[JUNK]).and_then(|_| compile(&REWINDER));
            }
            Ok(())
        });
        entry.map(Self).context("our runtime does not compile here")
    }

    pub fn can_rewind(&self) -> bool {
        self.objects(&REWINDER).iter().all(|object| Path::new(object).exists())
    }

    /// Linker arguments for the fork server alone.
    pub fn fork_server(&self) -> Vec<OsString> {
        self.objects(if HAS_SERVERS { &FORK_SERVER } else { &[] })
    }

    /// Linker arguments for a static executable, with the rewinder if there is one.
    pub fn static_server(&self, with_junk: bool) -> Vec<OsString> {
        let mut arguments = self.fork_server();
        arguments.push("-static".into());
        if self.can_rewind() {
            arguments.extend(self.objects(&REWINDER));
            arguments.extend(SHORTCUTS.map(wrap));
            arguments.push(wrap("__mmap"));
            if with_junk {
                arguments.extend(self.objects(&[JUNK]));
                arguments.push(wrap("malloc"));
            }
        }
        arguments
    }

    /// Linker arguments that derive a generator's clock and entropy from its seed.
    pub fn seeded_entropy(&self) -> Vec<OsString> {
        let mut arguments = self.objects(&[ENTROPY]);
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
        [self.objects(&[STREAMS]), vec![wrap("freopen")]].concat()
    }

    fn objects(&self, units: &[&str]) -> Vec<OsString> {
        units.iter().map(|unit| self.0.path.join(format!("{unit}.o")).into()).collect()
    }
}

fn wrap(symbol: &str) -> OsString {
    format!("-Wl,--wrap={symbol}").into()
}
