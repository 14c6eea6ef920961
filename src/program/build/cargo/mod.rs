//! Rust, as a program of a Cargo project, with its crates.

mod project;
mod workshop;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

pub(super) use project::{Project, manifest_above};

use super::inputs::{Inputs, listed_files, paths_in};
use super::{BINARY, BuildRecord, Built, Job, failure_of, run_to_end, run_tool, rust};
use crate::sync::lock;
use project::MANIFEST;
use workshop::{Artifact, Workshop};

/// Cargo stops at the first crate that a stale one breaks, so it may take several to meet them all.
const MOST_ATTEMPTS: usize = 8;

pub(super) fn build(job: &Job<'_>, project: &Project) -> Result<Built> {
    let rustc = job.language.find_compiler(&job.source.base)?;
    let version = run_tool(job.command(&rustc).current_dir(&project.folder).arg("--version"))?;
    let variables = std::env::vars_os().filter(|(name, _)| {
        ["CARGO_", "RUST"].iter().any(|start| name.to_string_lossy().starts_with(start))
    });
    let key = rust::key(job, &rustc, &version).with(&project.description);
    let key = key.with(format!("{:?}", BTreeSet::from_iter(variables)));
    // A lock file may come and go with a build, and would spoil the key of one beside it.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    let (entry, record) = job.compile_once(&key, |folder| {
        let workshop = Workshop::enter(&job.cache, &version, project)?;
        let (artifacts, record) = rust::with_runtime(job, |link| {
            let mut command = command(job, project, &workshop, &rustc, folder);
            run(command.args(link), &workshop)
        })?;
        let executable = artifacts.iter().find_map(|it| it.executable.as_ref());
        let executable = executable.context("Cargo has made no executable")?;
        fs::copy(executable, folder.join(BINARY))?;
        let list = fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
        workshop.clear_away(executable);
        Ok(with_inputs(record, job, project, &artifacts, listed_files(&list)))
    })?;
    Ok(job.executable(entry, record))
}

/// What follows it goes to rustc, and for the program alone: its crates are built as ever.
fn command(
    job: &Job<'_>,
    project: &Project,
    workshop: &Workshop<'_>,
    rustc: &Path,
    draft: &Path,
) -> Command {
    let (mut command, target) = (project.cargo(), &project.target);
    command.args(["rustc", "--release", "--quiet", "--color=never"]);
    command.args(["--message-format=json-render-diagnostics", "--target-dir"]);
    command.arg(&workshop.folder).env("CARGO_BUILD_BUILD_DIR", &workshop.folder);
    command.env("ONLINE_JUDGE", "1").env("RUSTC", rustc);
    command.arg(format!("--{}={}", if target.is("bin") { "bin" } else { "example" }, target.name));
    command.args(target.required_features.iter().map(|it| format!("--features={it}")));
    command.arg("--").args(rust::own_flags(job));
    // A flag that is new each time has the program itself built, whatever its sources' times.
    let mark = format!("--cfg=gainsay_build={:?}", draft.file_name().unwrap_or_default());
    command.arg(mark).args(without_edition(job.language.flags(&project.workspace)));
    command
}

/// The manifest sets that, and rustc takes only one.
fn without_edition(flags: Vec<String>) -> impl Iterator<Item = OsString> {
    let mut is_its_value = false;
    let is_kept = move |flag: &String| {
        !std::mem::replace(&mut is_its_value, flag == "--edition") && !flag.starts_with("--edition")
    };
    flags.into_iter().filter(is_kept).map(Into::into)
}

fn run(command: &mut Command, workshop: &Workshop<'_>) -> Result<Vec<Artifact>> {
    for _ in 0..MOST_ATTEMPTS {
        let mut output = run_to_end(command)?;
        let artifacts = Artifact::local_ones(&std::mem::take(&mut output.stdout));
        match workshop.vouch_for(&artifacts)? {
            true if output.status.success() => return Ok(artifacts),
            true => return Err(failure_of(command, &output)),
            false => {}
        }
    }
    bail!("Cargo keeps old builds of its crates: remove {}", workshop.folder.display())
}

/// `sources` are those of all local crates.
fn with_inputs(
    record: BuildRecord,
    job: &Job<'_>,
    project: &Project,
    artifacts: &[Artifact],
    sources: Vec<PathBuf>,
) -> BuildRecord {
    let real = |path: &PathBuf| path.canonicalize().ok();
    let reads_variables = |file: &PathBuf| {
        fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("env!"))
    };
    // Only Cargo knows when a build script must run again, or which variables count.
    let is_known = sources.iter().filter_map(real).any(|it| Some(it) == real(&job.source.file))
        && !artifacts.iter().any(|it| it.target.is("custom-build"))
        && !sources.iter().any(reads_variables)
        && paths_in(&job.flags, &job.source.base).is_empty()
        && !rust::searches_for_libraries(&job.flags);
    let manifests = artifacts.iter().filter_map(|it| manifest_above(&it.target.src_path));
    let manifests = BTreeSet::from_iter(manifests.chain([project.folder.join(MANIFEST)]));
    let is_users = |it: &PathBuf| it.is_file() && !job.cache.holds(it);
    let mut includes: Vec<_> = sources.into_iter().chain(manifests).filter(is_users).collect();
    includes.retain(|it| real(it) != real(&job.source.file));
    let inputs =
        is_known.then(|| Inputs { files: project.settings().collect(), ..Inputs::default() });
    BuildRecord { includes, inputs, ..record }
}
