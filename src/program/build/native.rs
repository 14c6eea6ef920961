//! C and C++.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::precompiled::PrecompiledHeader;
use super::shim::{self, Shim};
use super::{BINARY, BuildRecord, Built, HAS_SERVERS, Job, read_includes, run_tool};
use crate::program::launch::Runtime;
use crate::program::toolchain::{Recipe, find_tool};

const SANITIZER_FLAGS: [&str; 6] = [
    "-O0", // compiles quickest, and optimises no bad access away
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=2:color=never";
const UBSAN_OPTIONS: &str = "print_stacktrace=1:color=never";
const SIGNS_OF_CPP20: [&str; 5] = ["ranges::", "views::", "<=>", "concept ", ".contains("];
/// Before glibc 2.34, a static program that starts a thread crashes without this.
const WHOLE_THREAD_LIBRARY: &str = "-Wl,--whole-archive,-lpthread,--no-whole-archive";
/// Makes `__rdtsc()` read a generator's made-up clock.
const SEEDED_TICKS: &str = "unsigned long long gainsay_ticks(void) __asm__(\"gainsay_ticks\");
#define __builtin_ia32_rdtsc gainsay_ticks\n";

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    let flags = flags(job);
    let mut key = job.key(&compiler).with_all(&flags).with(shim::key().hex());
    key = key.with([job.options.generator, includes_local_header_as_library(job)].map(u8::from));
    if job.options.sanitize {
        key = key.with_path(&job.source.file);
    }
    let (entry, record) = job.compile_once(&key, |folder| {
        std::thread::scope(|scope| {
            let shim = scope.spawn(|| Shim::build(&job.cache, &compiler));
            let includes = compile_in_some_standard(job, &compiler, &flags, folder)?;
            let shim = shim.join().ok().context("cannot build the runtime")?;
            anyhow::Ok(BuildRecord { includes, ..link(job, &compiler, &flags, shim, folder)? })
        })
        .context(job.does_not_compile())
    })?;
    let mut built = job.executable(entry, record);
    if job.options.sanitize {
        built.launch.runtime = Runtime::Sanitizers;
        built.launch.environment =
            vec![("ASAN_OPTIONS", ASAN_OPTIONS.into()), ("UBSAN_OPTIONS", UBSAN_OPTIONS.into())];
    }
    Ok(built)
}

fn flags(job: &Job<'_>) -> Vec<String> {
    let mut flags = vec!["-O2", "-pipe", "-DONLINE_JUDGE"];
    if job.options.sanitize {
        flags.extend(SANITIZER_FLAGS);
        // Recent kernels may load a PIE where older sanitizers expect to put their heap.
        flags.extend(cfg!(target_os = "linux").then_some("-no-pie"));
    }
    flags.into_iter().map(String::from).chain(job.language.flags.iter().cloned()).collect()
}

/// No one standard takes every program: C++20 added much, and took away `cin >> (s + 1)`.
fn compile_in_some_standard(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    if job.language.recipe == Recipe::C || flags.iter().any(|flag| flag.starts_with("-std=")) {
        return compile(job, compiler, flags, folder);
    }
    let mut standards = ["-std=gnu++17", "-std=gnu++2a"];
    if SIGNS_OF_CPP20.iter().any(|sign| job.mentions(sign)) {
        standards.reverse();
    }
    let attempt =
        |standard: &str| compile(job, compiler, &[flags, &[standard.into()]].concat(), folder);
    attempt(standards[0]).or_else(|first| {
        attempt(standards[1]).map_err(|second| {
            let count = |error: &anyhow::Error| error.to_string().matches("error:").count();
            std::cmp::min_by_key(first, second, count)
        })
    })
}

/// Whether the source has a line such as `#include <testlib.h>` for a header beside it. The folder
/// is not always searched, as a binary named `set` or `random` would hide the library's header.
fn includes_local_header_as_library(job: &Job<'_>) -> bool {
    String::from_utf8_lossy(&job.text).lines().any(|line| {
        let name = || line.split_once("include")?.1.trim_start().strip_prefix('<')?.split_once('>');
        name()
            .is_some_and(|(name, _)| name.contains('.') && job.source.folder().join(name).is_file())
    })
}

/// Makes the object file, and lists the user's headers.
fn compile(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let is_cpp = job.language.recipe == Recipe::Cpp;
    let mut command = job.command(compiler);
    // Warnings would bury the error, when there is one.
    let wants_warnings = flags.iter().any(|flag| flag.starts_with("-Werror"));
    command.args(flags).args((!wants_warnings).then_some("-w"));
    let header = (is_cpp && job.mentions("bits/stdc++.h"))
        .then(|| PrecompiledHeader::find_or_start(job, compiler, flags))
        .flatten();
    if let Some(header) = &header {
        command.arg("-I").arg(header.folder());
    }
    if job.options.generator && job.mentions("rdtsc") {
        std::fs::write(folder.join("ticks.h"), SEEDED_TICKS)?;
        command.arg("-include").arg(folder.join("ticks.h"));
    }
    // The sanitizers print the path that we give, and we then read that file.
    let source = if job.options.sanitize { &job.source.file } else { job.source.short_path() };
    if includes_local_header_as_library(job) {
        command.arg("-I").arg(source.with_file_name("."));
    }
    command.args(["-MMD", "-MT", "program", "-MF"]).arg(folder.join("program.d"));
    command.args(["-c", "-x", if is_cpp { "c++" } else { "c" }]).arg(source);
    run_tool(command.arg("-o").arg(folder.join("program.o")))?;

    let mut includes = read_includes(&folder.join("program.d"));
    let is_ours = |path: &Path| header.as_ref().is_some_and(|it| path.starts_with(it.folder()));
    includes.retain(|path| !path.starts_with(folder) && !is_ours(path));
    Ok(includes)
}

/// Tries the links from the one that allows the fastest mode to the plainest.
fn link(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    shim: Result<Shim>,
    folder: &Path,
) -> Result<BuildRecord> {
    let object = folder.join("program.o");
    let attempt = |extra: &[&[std::ffi::OsString]]| {
        let mut command = job.command(compiler);
        command.arg(&object).args(extra.concat()).args(flags).args(["-lm", "-pthread", "-o"]);
        run_tool(command.arg(folder.join(BINARY)))
    };
    let mut record = BuildRecord::default();
    let mut linked = false;
    match &shim {
        Ok(shim) => {
            let seeded = if job.options.generator { shim.seeded_entropy() } else { Vec::new() };
            let linkers = [quick_linker(job), Vec::new()];
            let link_with = |server: &[_]| {
                let mut linkers = linkers.iter().skip(linkers[0].is_empty().into());
                linkers.any(|linker| attempt(&[server, &seeded, linker]).is_ok())
            };
            if HAS_SERVERS && !job.options.sanitize {
                let mut server = shim.static_server(false);
                if ["thread", "future", "mutex"].iter().any(|word| job.mentions(word)) {
                    server.push(WHOLE_THREAD_LIBRARY.into());
                }
                linked = link_with(&server);
                record.can_rewind = linked && shim.can_rewind();
                if !linked {
                    record.notes.push("cannot rewind: it does not link statically".into());
                }
            }
            linked = linked || link_with(&shim.fork_server());
            record.can_fork = linked;
        }
        Err(error) => record.notes.push(format!("no fast path: {error}")),
    }
    if !linked {
        attempt(&[])?;
        record.notes.extend(shim.is_ok().then(|| "no fast path: our runtime does not link".into()));
    }
    std::fs::remove_file(object)?;
    Ok(record)
}

/// These link in less than half the time of the default one.
fn quick_linker(job: &Job<'_>) -> Vec<std::ffi::OsString> {
    let is_installed = |name: &&str| find_tool(&format!("ld.{name}"), &job.source.base).is_some();
    let linker = ["gold", "lld"].into_iter().find(is_installed).filter(|_| HAS_SERVERS);
    linker.map(|name| format!("-fuse-ld={name}").into()).into_iter().collect()
}
