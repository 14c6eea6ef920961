//! Validators that are scripts in a language for input formats, and not programs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::Setup;
use crate::ctd::{MAX_BYTES, Script, Stop};
use crate::digest::content_id;
use crate::program::{BATCH_TIME, Call, Cancel, End, Execution, Executor, Limits};
use crate::task::{Actor, Executable, Pace, Protocol, Task};
use crate::vocabulary::Role;

#[derive(Clone)]
struct ScriptValidator {
    script: Arc<Script>,
    fingerprint: String,
    /// The status by which the task's protocol accepts an input.
    accepting: i32,
}

/// The status by which all protocols refuse one.
const REFUSING: i32 = 43;

pub(super) fn is_script(role: Role, name: &str) -> bool {
    role == Role::Validator
        && (has_extension(name, "ctd") || has_extension(name, "viva"))
        && !is_command(name)
}

fn has_extension(name: &str, extension: &str) -> bool {
    Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// As in `checktestdata format.ctd`, which runs the user's own interpreter.
fn is_command(name: &str) -> bool {
    name.split_once(' ').is_some_and(|(first, _)| which::which(first).is_ok())
}

impl Setup {
    /// Like any program, a flag's script is looked for in the current folder first.
    pub(super) fn script_path(&self, name: &str) -> PathBuf {
        let is_here = !self.flags.validator.is_empty() && Path::new(name).exists();
        self.folder.as_ref().filter(|_| !is_here).map_or(name.into(), |folder| folder.join(name))
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &String> {
        self.settings.task.validator.iter().filter(|name| is_script(Role::Validator, name))
    }

    /// They go before the other validators, as they are quickest.
    pub(super) fn add_scripts(&self, task: &mut Task) -> Result<()> {
        let mut loaded = Vec::new();
        for name in self.scripts() {
            if has_extension(name, "viva") && self.script_path(name).is_file() {
                task.leave_validator_out(name, "gainsay has no interpreter for VIVA");
            } else {
                loaded
                    .push(self.load_script(name).with_context(|| format!("the validator {name}"))?);
            }
        }
        task.validators.splice(..0, loaded);
        Ok(())
    }

    fn load_script(&self, name: &str) -> Result<Actor> {
        let (path, mut bytes) = (self.script_path(name), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let validator = ScriptValidator {
            script: Arc::new(Script::parse(&bytes)?),
            fingerprint: content_id(&bytes),
            accepting: if self.settings.task.protocol == Some(Protocol::Kattis) { 42 } else { 0 },
        };
        Ok(Actor::new(Role::Validator, name, validator))
    }
}

impl Executable for ScriptValidator {
    fn executor(&self, _: Pace) -> Box<dyn Executor> {
        Box::new(self.clone())
    }

    fn is_function(&self) -> bool {
        false
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.fingerprint.clone())
    }
}

impl Executor for ScriptValidator {
    fn run(
        &mut self,
        calls: &[Call<'_>],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Execution>> {
        let (mut executions, started) = (Vec::new(), Instant::now());
        for call in calls {
            let execution = self.check(call.stdin, limits, cancel);
            let is_last = !execution.end.is_by_itself() || started.elapsed() > BATCH_TIME;
            executions.push(execution);
            if is_last {
                break;
            }
        }
        Ok(executions)
    }
}

impl ScriptValidator {
    fn check(&self, input: &[u8], limits: &Limits, cancel: &Cancel) -> Execution {
        let started = Instant::now();
        let must_stop = || cancel.is_due() || started.elapsed() > limits.time;
        let (end, words) = match self.script.check(input, limits.memory, &must_stop) {
            Ok(()) => (End::Exited(self.accepting), String::new()),
            Err(Stop::Refused(words)) => (End::Exited(REFUSING), words),
            Err(Stop::Halted) if cancel.is_due() => (End::Cancelled, String::new()),
            Err(Stop::Halted) => (End::Timeout, String::new()),
            Err(Stop::OutOfMemory) => (End::MemoryLimit, String::new()),
        };
        let (stderr, time) = (words.into_bytes(), started.elapsed());
        Execution { end, stdout: Vec::new(), stderr, collected: None, time, memory: None }
    }
}
