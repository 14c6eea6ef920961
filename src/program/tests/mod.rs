//! Tests with real programs and compilers.

mod building;
mod dialogue;
mod files;
mod generators;
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod harsh;
#[cfg(target_os = "linux")]
mod imports;
mod java;
mod limits;
mod native;
#[cfg(target_os = "linux")]
mod own_time;
mod python;
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod set_up;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::*;

/// A user's folder.
struct Task {
    folder: TempDir,
    toolchain: Toolchain,
}

impl Task {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("a tâsk's ").tempdir().unwrap();
        let task = Self { folder, toolchain: Toolchain::new(&BTreeMap::new()).unwrap() };
        files.iter().for_each(|(name, text)| task.write(name, text));
        task
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn try_build(&self, text: &str, options: &BuildOptions) -> Result<Program> {
        let source = ProgramSource::parse(text, self.folder.path(), &self.toolchain)?;
        Program::build(&source, &self.toolchain, options)
    }

    fn build(&self, text: &str) -> Program {
        self.try_build(text, &BuildOptions::default()).unwrap()
    }

    fn build_generator(&self, text: &str) -> Program {
        self.try_build(text, &BuildOptions { generator: true, ..Default::default() }).unwrap()
    }

    fn error(&self, text: &str) -> String {
        format!("{:#}", self.try_build(text, &BuildOptions::default()).err().unwrap())
    }
}

/// Time enough for a busy machine.
fn patient() -> Limits {
    Limits { time: Duration::from_secs(20), ..Limits::default() }
}

fn feed(input: &str) -> Call<'_> {
    Call { stdin: input.as_bytes(), ..Call::default() }
}

fn run_all(executor: &mut dyn Executor, calls: &[Call<'_>], limits: &Limits) -> Vec<Execution> {
    let mut executions = Vec::new();
    while executions.len() < calls.len() {
        let more = executor.run(&calls[executions.len()..], limits, &Cancel::default()).unwrap();
        assert!(!more.is_empty());
        executions.extend(more);
    }
    executions
}

fn run_fresh(program: &Program, input: &str) -> Execution {
    run_all(&mut *program.fresh_executor(), &[feed(input)], &patient()).remove(0)
}

#[track_caller]
fn eventually(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !is_so() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn results(executions: &[Execution]) -> Vec<(End, String)> {
    executions.iter().map(|execution| (execution.end, text(&execution.stdout))).collect()
}

/// Runs the calls in fresh processes, and three times over on the program's fast path, which must
/// agree and end up in `mode`. Gives the fresh results.
#[track_caller]
fn assert_agrees(program: &Program, calls: &[Call<'_>], mode: ExecutionMode) -> Vec<(End, String)> {
    let fresh = results(&run_all(&mut *program.fresh_executor(), calls, &patient()));
    let fast = results(&run_all(&mut *program.executor(), &calls.repeat(3), &patient()));
    for (index, result) in fast.iter().enumerate() {
        let index = index % calls.len();
        assert_eq!(*result, fresh[index], "with {:?} in {mode}", text(calls[index].stdin));
    }
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(program.mode(), mode, "{:?}", program.notes());
    }
    fresh
}

/// Each input must give its output and exit 0, in every mode from `mode` down.
#[track_caller]
fn assert_prints(program: &Program, cases: &[(&str, &str)], mode: ExecutionMode) {
    let calls: Vec<_> = cases.iter().map(|(input, _)| feed(input)).collect();
    let expected: Vec<_> = cases.iter().map(|(_, out)| (End::Exited(0), out.to_string())).collect();
    assert_eq!(assert_agrees(program, &calls, mode), expected);
    if program.mode() == ExecutionMode::Rewind {
        program.demote(ExecutionMode::Rewind, "to test the next mode");
        assert_agrees(program, &calls, ExecutionMode::ForkServer);
    }
}
