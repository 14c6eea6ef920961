//! Rust, as a single file with its modules beside it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::inputs::{Inputs, paths_in, prerequisites};
use super::shim::{self, Shim};
use super::{BINARY, BuildRecord, Built, HAS_SERVERS, Job, run_tool};
use crate::program::toolchain::find_tool;

// Our objects come last on the linker's command line, so they need the C library again.
const DYNAMIC_LINK: [&str; 1] = ["-Clink-arg=-lc"];
const STATIC_LINK: [&str; 3] = [
    "-Ctarget-feature=+crt-static",
    "-Crelocation-model=static", // in a static PIE, a missing weak symbol may not be null
    "-Clink-arg=-Wl,-Bstatic,--start-group,-lc,-lgcc_eh,-lgcc,--end-group",
];

pub(super) fn build(job: &Job<'_>) -> Result<Built> {
    let compiler = job.language.find_compiler(&job.source.base)?;
    // `rustc` is most often rustup's proxy, which stays the same when the compiler changes.
    let version = run_tool(job.command(&compiler).arg("--version"))?;
    let key = job.key(&compiler).with(version).with_all(STATIC_LINK).with(shim::key().hex());
    let wants_server = HAS_SERVERS && !job.options.fresh;
    let key = key.with([u8::from(wants_server)]);
    let (entry, record) = job.compile_once(&key, |folder| {
        let compile = |extra: &[OsString]| {
            let flags = &job.language.flags;
            let mut command = job.command(&compiler);
            command.args(["-Copt-level=2", "-Cstrip=debuginfo", "-Awarnings"]);
            command.args(["--crate-name", BINARY, "--cfg", "ONLINE_JUDGE", "--emit=link,dep-info"]);
            if !flags.iter().any(|flag| flag.starts_with("--edition")) {
                command.arg("--edition=2021");
            }
            command.env("ONLINE_JUDGE", "1").arg("--out-dir").arg(folder);
            run_tool(command.args(extra).args(flags).arg(job.source.short_path()))
        };
        let linker = find_tool("cc", &job.source.base).filter(|_| wants_server);
        let shim = linker.and_then(|linker| Shim::build(&job.cache, &linker).ok());
        let can_fork = shim.is_some_and(|shim| {
            let objects = shim.fork_server().into_iter();
            let objects: Vec<_> =
                objects.map(|it| OsString::from_iter(["-Clink-arg=".into(), it])).collect();
            let link = |flags: &[&str]| {
                compile(
                    &objects
                        .iter()
                        .cloned()
                        .chain(flags.iter().map(Into::into))
                        .collect::<Vec<_>>(),
                )
            };
            match link(&STATIC_LINK) {
                Err(error) if error.to_string().contains("linking with") => {
                    link(&DYNAMIC_LINK).is_ok()
                }
                result => result.is_ok(),
            }
        });
        let mut notes = Vec::new();
        if !can_fork {
            compile(&[]).with_context(|| job.does_not_compile())?;
            notes.push("no fast path: our runtime does not link".into());
        }
        let rules = std::fs::read_to_string(folder.join("program.d")).unwrap_or_default();
        let includes = prerequisites(&rules);
        let inputs = inputs(job, &rules, &includes);
        Ok(BuildRecord { includes, inputs, can_fork, notes, ..BuildRecord::default() })
    })?;
    Ok(job.executable(entry, record))
}

/// rustc lists sources and variables, but no libraries: we know only those that flags name.
fn inputs(job: &Job<'_>, rules: &str, includes: &[PathBuf]) -> Option<Inputs> {
    let (flags, base) = (&job.language.flags, &job.source.base);
    let searches = |(at, flag): (usize, &String)| {
        // A crate is tied to the very builds of its own dependencies.
        let is_indirect = |path: &str| path.starts_with("dependency=");
        match flag.strip_prefix("-L") {
            Some("") => !flags.get(at + 1).is_some_and(|path| is_indirect(path)),
            Some(path) => !is_indirect(path),
            None => flag.starts_with("-l") || flag.starts_with('@') || flag.contains("link-arg"),
        }
    };
    if rules.is_empty() || flags.iter().enumerate().any(searches) {
        return None;
    }
    let named = paths_in(flags, base).into_iter().filter(|path| base.join(path).is_file());
    // A module is `a.rs` or `a/mod.rs`, and never both.
    let rival = |module: &Path| match module.parent().filter(|_| module.ends_with("mod.rs")) {
        Some(folder) => folder.with_extension("rs"),
        None => module.with_extension("").join("mod.rs"),
    };
    let variables =
        rules.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    Some(Inputs {
        files: named.chain(includes.iter().map(|it| rival(it))).collect(),
        variables: variables.map(Into::into).collect(),
        ..Inputs::default()
    })
}
