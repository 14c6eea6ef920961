//! Rust: a single file with its modules beside it, or else through Cargo.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cargo::{self, Project};
use super::inputs::{Inputs, files_in, prerequisites};
use super::shim::{self, Addition, Shim};
use super::{BINARY, BuildRecord, Built, HAS_SERVERS, Job, advised, run_tool};
use crate::program::cache::Key;
use crate::program::toolchain::find_tool;

// Our objects come last on the linker's command line, so they need the C library again.
const DYNAMIC_LINK: [&str; 1] = ["-Clink-arg=-lc"];
const STATIC_LINK: [&str; 3] = [
    "-Ctarget-feature=+crt-static",
    "-Crelocation-model=static", // in a static PIE, a missing weak symbol may not be null
    "-Clink-arg=-Wl,-Bstatic,--start-group,-lc,-lgcc_eh,-lgcc,--end-group",
];
const FLAGS: [&str; 2] = ["-Awarnings", "--cfg=ONLINE_JUDGE"];
const DEBUG_FLAGS: [&str; 4] =
    ["--cfg=LOCAL", "-Cdebuginfo=2", "-Cdebug-assertions=on", "-Coverflow-checks=on"];

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let Some(manifest) = cargo::manifest_above(&job.source.file) else { return build_alone(job) };
    match Project::find(&manifest, &job.source.file) {
        Ok(project) => cargo::build(job, &project).or_else(|error| {
            // A source that uses no crate needs neither the network nor the project's other code.
            let Ok(mut built) = build_alone(job) else { return Err(error) };
            let text = format!("{error:#}");
            let why = text.lines().find(|line| line.starts_with("error")).unwrap_or(&text);
            built.notes.push(format!("built without Cargo, which fails: {why}"));
            Ok(built)
        }),
        Err(why) => build_alone(job).map_err(|error| {
            let lacks_crate = format!("{error:#}").contains("crate");
            advised(error, lacks_crate.then(|| format!("Cargo was not used, as {why:#}")))
        }),
    }
}

fn build_alone(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    // `rustc` is most often rustup's proxy, which stays the same when the compiler changes.
    let version = run_tool(job.command(&compiler).arg("--version"))?;
    let (entry, record) = job.compile_once(&key(job, &compiler, &version), |folder| {
        let (_, record) = with_runtime(job, |link| {
            let mut command = job.command(&compiler);
            command.arg("-Copt-level=2").args(own_flags(job));
            command.args((!job.options.debug).then_some("-Cstrip=debuginfo"));
            command.args(["--crate-name", BINARY, "--emit=link,dep-info"]);
            if !job.flags.iter().any(|flag| flag.starts_with("--edition")) {
                command.arg("--edition=2021");
            }
            command.env("ONLINE_JUDGE", "1").arg("--out-dir").arg(folder);
            run_tool(command.args(link).args(&job.flags).arg(job.source.short_path()))
        })?;
        let rules = std::fs::read_to_string(folder.join("program.d")).unwrap_or_default();
        let includes = prerequisites(&rules);
        let inputs = inputs(job, &rules, &includes);
        Ok(BuildRecord { includes, inputs, ..record })
    })?;
    Ok(job.executable(entry, record))
}

pub(super) fn key(job: &Job<'_>, compiler: &Path, version: &str) -> Key {
    let key = job.key(compiler).with(version).with_all(STATIC_LINK).with(shim::key().hex());
    key.with([u8::from(wants_server(job))])
}

pub(super) fn own_flags(job: &Job<'_>) -> impl Iterator<Item = &'static str> {
    FLAGS.into_iter().chain(DEBUG_FLAGS.into_iter().filter(|_| job.options.debug))
}

fn wants_server(job: &Job<'_>) -> bool {
    HAS_SERVERS && !job.options.fresh
}

/// Has `compile` try rustc's flags for each link, from the one that allows the fastest mode to the plainest.
pub(super) fn with_runtime<T>(
    job: &Job<'_>,
    compile: impl Fn(&[OsString]) -> Result<T>,
) -> Result<(T, BuildRecord)> {
    let linker = find_tool("cc", &job.source.base).filter(|_| wants_server(job));
    let shim = linker.and_then(|linker| Shim::build(&job.cache, &linker).ok());
    if let Some(shim) = shim {
        let links = [
            (shim.static_server(job, Addition::Rust), &STATIC_LINK[..], shim.can_rewind()),
            (shim.fork_server(), &DYNAMIC_LINK, false),
        ];
        for (server, flags, can_rewind) in links {
            let server =
                server.into_iter().map(|it| OsString::from_iter(["-Clink-arg=".into(), it]));
            match compile(&Vec::from_iter(server.chain(flags.iter().map(Into::into)))) {
                Ok(made) => {
                    let record = BuildRecord { can_fork: true, can_rewind, ..Default::default() };
                    return Ok((made, record));
                }
                Err(error) if error.to_string().contains("linking with") => {}
                Err(_) => break,
            }
        }
    }
    let made = compile(&[]).with_context(|| job.does_not_compile())?;
    let notes = vec!["no fast path: our runtime does not link".into()];
    Ok((made, BuildRecord { notes, ..BuildRecord::default() }))
}

pub(super) fn searches_for_libraries(flags: &[String]) -> bool {
    flags.iter().enumerate().any(|(at, flag)| {
        // A crate is tied to the very builds of its own dependencies.
        let is_indirect = |path: &str| path.starts_with("dependency=");
        match flag.strip_prefix("-L") {
            Some("") => !flags.get(at + 1).is_some_and(|path| is_indirect(path)),
            Some(path) => !is_indirect(path),
            None => flag.starts_with("-l") || flag.starts_with('@') || flag.contains("link-arg"),
        }
    })
}

/// rustc lists sources and variables, but no libraries: we know only those that flags name.
fn inputs(job: &Job<'_>, rules: &str, includes: &[PathBuf]) -> Option<Inputs> {
    let (flags, base) = (&job.flags, &job.source.base);
    if rules.is_empty() || searches_for_libraries(flags) {
        return None;
    }
    // A module is `a.rs` or `a/mod.rs`, and never both.
    let rival = |module: &Path| match module.parent().filter(|_| module.ends_with("mod.rs")) {
        Some(folder) => folder.with_extension("rs"),
        None => module.with_extension("").join("mod.rs"),
    };
    let variables =
        rules.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    Some(Inputs {
        files: files_in(flags, base).chain(includes.iter().map(|it| rival(it))).collect(),
        variables: variables.map(Into::into).collect(),
        ..Inputs::default()
    })
}
