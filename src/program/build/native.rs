//! C and C++.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::inputs::{Inputs, prerequisites};
use super::precompiled::PrecompiledHeader;
use super::shim::{self, Shim};
use super::{
    BuildRecord, Built, Job, OBJECT, advised, debug, grader, junk, link, listing, missing_header,
    run_tool,
};
use crate::program::launch::Runtime;
use crate::program::source::ProgramSource;
use crate::program::toolchain::Recipe;

const SANITIZER_FLAGS: [&str; 6] = [
    "-O0", // compiles quickest, and optimises no bad access away
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=2:color=never:max_malloc_fill_size=1048576";
/// With junk, and with zeros.
const FILL_LOCALS: [&str; 2] = ["-ftrivial-auto-var-init=pattern", "-ftrivial-auto-var-init=zero"];
const FILL_BLOCKS: [&str; 2] = ["malloc_fill_byte=190", "malloc_fill_byte=0"];
const UBSAN_OPTIONS: &str = "print_stacktrace=1:color=never";
const SIGNS_OF_CPP20: [&str; 5] = ["ranges::", "views::", "<=>", "concept ", ".contains("];
/// Makes `__rdtsc()` read a generator's made-up clock.
const SEEDED_TICKS: &str = "unsigned long long gainsay_ticks(void) __asm__(\"gainsay_ticks\");
#define __builtin_ia32_rdtsc gainsay_ticks\n";

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    let flags = flags(job, &compiler);
    let mut key = job.key(&compiler).with_all(&flags).with(shim::key().hex());
    key = junk::with_tools(key, job).with(
        [job.options.generator, link::wants_plain(job), includes_local_header_as_library(job)]
            .map(u8::from),
    );
    if job.options.sanitize {
        key = key.with_path(&job.source.file);
    }
    let grader = grader::beside(job);
    key = key.with_paths(grader.iter().map(ProgramSource::short_path));
    let (entry, record) = job.compile_once(&key, |folder| {
        make(job, &compiler, &flags, grader.as_ref(), folder).map_err(|error| {
            let advice =
                missing_header::advice(job, &error).or_else(|| grader::advice(job, &error));
            advised(error.context(job.does_not_compile()), advice)
        })
    })?;
    let mut built = job.executable(entry, record);
    if job.options.sanitize {
        built.launch.runtime = Runtime::Sanitizers;
        let options = [ASAN_OPTIONS, FILL_BLOCKS[usize::from(job.options.zeroed)]].join(":");
        built.launch.environment =
            vec![("ASAN_OPTIONS", options.into()), ("UBSAN_OPTIONS", UBSAN_OPTIONS.into())];
    }
    Ok(built)
}

fn make(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    grader: Option<&ProgramSource>,
    folder: &Path,
) -> Result<BuildRecord> {
    std::thread::scope(|scope| {
        let shim = scope.spawn(|| Shim::build(&job.cache, compiler));
        let (mut includes, mut inputs) = compile_in_some_standard(job, compiler, flags, folder)?;
        let (mut whole, object) = (job.clone(), folder.join(OBJECT));
        let mut parts = companions(job);
        if parts.is_empty() && grader.is_some() && grader::is_needed(job, compiler, flags, &object)
        {
            parts.extend(grader.cloned());
        }
        for source in &parts {
            let part = Job { source, text: source.read()?, ..job.clone() };
            let own_folder = tempfile::tempdir_in(folder)?;
            let (headers, more) =
                compile_in_some_standard(&part, compiler, flags, own_folder.path())?;
            grader::join(job, compiler, &own_folder.path().join(OBJECT), &object)?;
            includes.extend([source.short_path().into()].into_iter().chain(headers));
            inputs = inputs.zip(more).map(|(inputs, more)| inputs.and(more));
            // The link goes by what any of them mentions.
            whole.text.extend(part.text);
        }
        let shim = shim.join().ok().context("cannot build the runtime")?;
        let (record, libraries) = link::link(&whole, compiler, flags, &shim, folder)?;
        inputs.iter_mut().for_each(|inputs| listing::add_libraries(inputs, &libraries));
        Ok(BuildRecord { includes, inputs, ..record })
    })
}

fn companions(job: &Job<'_>) -> Vec<ProgramSource> {
    job.source.extras.companions.iter().map(|it| job.source.with_file(it.clone())).collect()
}

fn flags(job: &Job<'_>, compiler: &Path) -> Vec<String> {
    let mut flags = vec!["-O2", "-pipe"];
    // As many keep their debugging under `#ifndef ONLINE_JUDGE` as under `#ifdef LOCAL`.
    flags.extend(if job.options.debug { &debug::FLAGS[..] } else { &["-DONLINE_JUDGE"] });
    if job.options.sanitize {
        flags.extend(SANITIZER_FLAGS);
        // Recent kernels may load a PIE where older sanitizers expect to put their heap.
        flags.extend(cfg!(target_os = "linux").then_some("-no-pie"));
        // GCC has these from version 12.
        let fill = FILL_LOCALS[usize::from(job.options.zeroed)];
        let has_it =
            run_tool(job.command(compiler).args([fill, "-E", "-x", "c", "/dev/null"])).is_ok();
        flags.extend(has_it.then_some(fill));
    }
    flags.into_iter().map(String::from).chain(job.flags.iter().cloned()).collect()
}

/// No one standard takes every program: C++20 added much, and took away `cin >> (s + 1)`.
fn compile_in_some_standard(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    folder: &Path,
) -> Result<(Vec<PathBuf>, Option<Inputs>)> {
    if job.language.recipe == Recipe::C || flags.iter().any(|flag| flag.starts_with("-std=")) {
        return compile(job, compiler, flags, folder);
    }
    let mut standards = ["-std=gnu++17", "-std=gnu++2a"];
    if SIGNS_OF_CPP20.iter().any(|sign| job.mentions(sign)) {
        standards.reverse();
    }
    let attempt =
        |standard: &str| compile(job, compiler, &[flags, &[standard.into()]].concat(), folder);
    let count = |error: &anyhow::Error| error.to_string().matches("error:").count();
    let others = [standards[1]].into_iter().chain(job.source.extras.standard);
    others.fold(attempt(standards[0]), |so_far, standard| {
        so_far.or_else(|old| attempt(standard).map_err(|new| std::cmp::min_by_key(old, new, count)))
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

/// Makes the object file, and lists the user's headers and all else that went in.
fn compile(
    job: &Job<'_>,
    compiler: &Path,
    flags: &[String],
    folder: &Path,
) -> Result<(Vec<PathBuf>, Option<Inputs>)> {
    let is_cpp = job.language.recipe == Recipe::Cpp;
    // The sanitizers print the path that we give, and we then read that file.
    let source = if job.options.sanitize { &job.source.file } else { job.source.short_path() };
    let command_with = |header: Option<&PrecompiledHeader>| {
        let mut command = job.command(compiler);
        // Warnings would bury the error, when there is one.
        let wants_warnings = flags.iter().any(|flag| flag.starts_with("-Werror"));
        command.args(flags).args((!wants_warnings).then_some("-w"));
        if let Some(header) = header {
            command.arg("-I").arg(header.folder());
        }
        if includes_local_header_as_library(job) {
            command.arg("-I").arg(source.with_file_name("."));
        }
        for folder in &job.source.extras.include_folders {
            command.arg("-I").arg(folder);
        }
        command.args(["-x", if is_cpp { "c++" } else { "c" }]).arg(source);
        command
    };
    std::thread::scope(|scope| {
        // One run gives one list, and a precompiled header hides the headers that it was made of.
        let inputs = scope.spawn(|| listing::headers(command_with(None)));
        let header = (is_cpp && job.mentions("bits/stdc++.h") && !job.options.zeroed)
            .then(|| PrecompiledHeader::find_or_start(job, compiler, flags))
            .flatten();
        let mut command = command_with(header.as_ref());
        if job.options.generator && job.mentions("rdtsc") {
            std::fs::write(folder.join("ticks.h"), SEEDED_TICKS)?;
            command.arg("-include").arg(folder.join("ticks.h"));
        }
        command.args(["-c", "-MMD", "-MT", "program", "-MF"]).arg(folder.join("program.d"));
        run_tool(command.arg("-o").arg(folder.join(OBJECT)))?;

        let rules = std::fs::read_to_string(folder.join("program.d")).unwrap_or_default();
        let mut includes = prerequisites(&rules);
        let is_ours = |path: &Path| header.as_ref().is_some_and(|it| path.starts_with(it.folder()));
        includes.retain(|path| !path.starts_with(folder) && !is_ours(path));
        // The assembler's reading is on no list.
        let mut inputs = inputs.join().ok().flatten().filter(|_| !job.mentions(".incbin"));
        inputs.iter_mut().for_each(|inputs| listing::complete(inputs, job, &includes));
        Ok((includes, inputs))
    })
}
