//! Makes a statically linked object meet what it would meet in an ordinary, dynamic build.
//!
//! There, the loader looks a library function up at its first call, and leaves junk on the stack
//! below the caller. Here each such call goes through a stub that does so too: see `junk.c`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Job, run_tool};
use crate::program::cache::Key;
use crate::program::toolchain::find_tool;

/// A dynamic build has nothing after the program's zeroed globals, so an index well past them is a
/// crash. A section of another name goes after those of the libraries.
const GLOBALS_LAST: [&str; 2] = ["--rename-section", ".bss=.bss_of_program"];

/// Extends a build's key, so that one made without these tools is not kept once they are there.
pub(super) fn with_tools(key: Key, job: &Job<'_>) -> Key {
    let tools = ["readelf", "objcopy"].map(|name| find_tool(name, &job.source.base));
    tools.iter().flatten().fold(key, |key, tool| key.with_tool(tool))
}

/// Gives the object to link in place of this one, and the source of its stubs.
pub(super) fn prepare(job: &Job<'_>, object: &Path) -> Result<(PathBuf, PathBuf)> {
    let tool = |name| {
        let path = find_tool(name, &job.source.base);
        path.map(|it| job.command(&it)).with_context(|| format!("`{name}` was not found"))
    };
    let tables = run_tool(tool("readelf")?.env("LC_ALL", "C").arg("-Wrs").arg(object))?;
    let (mut objcopy, mut stubs) = (tool("objcopy")?, String::from(".text\n"));
    for name in library_calls(&tables) {
        objcopy.arg(format!("--redefine-sym={name}=gainsay_stub.{name}"));
        writeln!(
            stubs,
            ".lcomm .Lcalled.{name}, 1
             .globl gainsay_stub.{name}
             gainsay_stub.{name}:
             cmpb $0, .Lcalled.{name}(%rip)
             jne {name}@PLT
             movb $1, .Lcalled.{name}(%rip)
             call gainsay_leave_junk
             jmp {name}@PLT"
        )?;
    }
    stubs.push_str(".section .note.GNU-stack, \"\", @progbits\n");
    let [source, changed] = ["stubs.s", "stubbed.o"].map(|it| object.with_file_name(it));
    fs::write(&source, stubs)?;
    run_tool(objcopy.args(GLOBALS_LAST).args([object, &changed]))?;
    Ok((changed, source))
}

/// The functions that an object calls and does not define, from its relocations and symbols.
fn library_calls(tables: &str) -> Vec<&str> {
    let (mut called, mut undefined) = (BTreeSet::new(), BTreeSet::new());
    for line in tables.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, "R_X86_64_PLT32", _, name, ..] => called.insert(name),
            [.., "GLOBAL", "DEFAULT", "UND", name] => undefined.insert(name),
            _ => continue,
        };
    }
    // The linker rewrites the calls of this one, and knows them by its name.
    called.remove("__tls_get_addr");
    let is_plain = |name: &&str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    called.intersection(&undefined).copied().filter(is_plain).collect()
}
