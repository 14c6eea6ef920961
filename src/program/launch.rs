//! The command line and environment that start a built program.

use std::borrow::Cow;
use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use super::execution::{Call, Limits};
use super::start_up::StartUp;
use crate::text::mebibytes;

const SEED_PLACEHOLDER: &str = "{seed}";
/// The JVM refuses to start with a larger stack.
const JVM_MOST_STACK: u64 = 1 << 30;
/// Go doubles a stack as it grows, and stops short of 1 GB.
const GO_MOST_STACK: u64 = 512 << 20;
/// V8 counts its stack in an `int`.
const NODE_MOST_STACK: u64 = 2 << 30;
/// What Node.js holds besides its old heap: its own code, and the young heap.
const NODE_OVERHEAD: u64 = 128 << 20;
/// How many times slower a sanitized program may be.
const SANITIZER_SLOWDOWN: u32 = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Launch {
    /// The executable, and the arguments that come before the user's.
    pub fresh: Vec<OsString>,
    /// The same for the program's server, if it has one.
    pub server: Vec<OsString>,
    /// The user's arguments, which may hold `{seed}`.
    pub arguments: Vec<OsString>,
    /// Those of them that follow the call's own.
    pub trailing: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    pub runtime: Runtime,
    pub start_up: StartUp,
    pub generator: bool,
    pub keeps_stderr: bool,
    /// A fresh process keeps as much of its standard error as it may print.
    pub whole_stderr: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub working_files: Vec<(String, Vec<u8>)>,
}

/// What stands between the program and the limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Runtime {
    #[default]
    Plain,
    Python,
    Jvm,
    Go,
    Node,
    Sanitizers,
}

impl Launch {
    /// Passes each of the program's arguments for this call to `take`.
    pub fn for_each_argument(&self, call: &Call<'_>, mut take: impl FnMut(&[u8])) {
        let mut digits = itoa::Buffer::new();
        let seed = call.seed.map(|seed| digits.format(seed));
        let mut placed = false;
        for argument in &self.arguments {
            let bytes = match (argument.to_str(), seed) {
                (Some(text), Some(seed)) if text.contains(SEED_PLACEHOLDER) => {
                    placed = true;
                    Cow::Owned(text.replace(SEED_PLACEHOLDER, seed).into_bytes())
                }
                _ => Cow::Borrowed(argument.as_encoded_bytes()),
            };
            take(&bytes);
        }
        for argument in call.args.iter().copied().chain(seed.filter(|_| !placed)) {
            take(argument.as_bytes());
        }
        self.trailing.iter().for_each(|argument| take(argument.as_encoded_bytes()));
    }

    /// Whether every call has files in its folder, beside any of the call's own.
    pub fn has_files(&self) -> bool {
        !self.working_files.is_empty() || self.input_file.is_some() || self.output_file.is_some()
    }

    /// The command for a fresh process.
    pub fn fresh_command(&self, call: &Call<'_>, limits: &Limits) -> Command {
        let mut command = self.command(&self.fresh, call, limits);
        if let Some(seed) = call.seed.filter(|_| self.generator) {
            command.env("GAINSAY_SEED", seed.to_string());
        }
        command
    }

    pub fn command(&self, start: &[OsString], call: &Call<'_>, limits: &Limits) -> Command {
        use std::os::unix::ffi::OsStrExt;

        let is_server = start == self.server;
        let mut start = start.iter();
        let mut command = Command::new(start.next().cloned().unwrap_or_default());
        match self.runtime {
            Runtime::Jvm => {
                // The JVM refuses to start outside these ranges.
                let heap = limits.memory.clamp(8 << 20, 1 << 40) >> 20;
                let stack = limits.stack.min(JVM_MOST_STACK) >> 10;
                // Compiled frames are smaller. `Hooks.stackFor` does the same for other threads.
                let stack = if is_server { 112 + stack / 16 } else { stack }.max(256);
                command.args([format!("-Xmx{heap}m"), format!("-Xss{stack}k")]);
            }
            Runtime::Node => {
                // V8 counts the stack itself, and must run out before the process does.
                let most = getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX);
                let stack = (limits.stack.min(most).min(NODE_MOST_STACK) >> 10) / 16 * 15;
                let heap = limits.memory.clamp(16 << 20, 1 << 40) >> 20;
                command.arg(format!("--stack-size={stack}"));
                command.arg(format!("--max-old-space-size={heap}"));
            }
            // Else its garbage may grow as large as what it uses, and break the limit.
            Runtime::Go => {
                _ = command.env("GOMEMLIMIT", (limits.memory / 8 * 7).min(1 << 60).to_string())
            }
            Runtime::Plain | Runtime::Python | Runtime::Sanitizers => {}
        }
        command.args(start).envs(self.environment.iter().cloned());
        self.for_each_argument(call, |bytes| {
            command.arg(std::ffi::OsStr::from_bytes(bytes));
        });
        command
    }

    pub fn stack_shortfall(&self, limits: &Limits) -> Option<String> {
        let (most, why) = match self.runtime {
            Runtime::Jvm => (JVM_MOST_STACK, "a JVM allows no more"),
            Runtime::Go => (GO_MOST_STACK, "Go allows no more"),
            Runtime::Node if limits.stack > NODE_MOST_STACK => {
                (NODE_MOST_STACK, "V8 allows no more")
            }
            _ => (getrlimit(Resource::Stack).maximum?, "`ulimit -Hs` allows no more"),
        };
        let [given, asked] = [most, limits.stack].map(mebibytes);
        (most < limits.stack)
            .then(|| format!("the stack is only {given:.0} MiB, not {asked:.0} MiB, as {why}"))
    }

    /// The limits that we enforce from outside, given those that the program is judged by.
    pub fn enforced(&self, limits: &Limits) -> Limits {
        // Far above any overhead: it only keeps a hog from taking the machine down.
        let backstop = limits.memory.saturating_mul(3).saturating_add(2 << 30);
        match self.runtime {
            Runtime::Plain | Runtime::Python | Runtime::Go => *limits,
            // Its heap has the limit, but typed arrays lie outside, and are collected late.
            Runtime::Node => Limits {
                memory: limits.memory.saturating_add(limits.memory / 2 + NODE_OVERHEAD),
                ..*limits
            },
            // Its heap has the limit, and reports for itself.
            Runtime::Jvm => Limits { memory: backstop, ..*limits },
            Runtime::Sanitizers => Limits {
                time: limits.time.saturating_mul(SANITIZER_SLOWDOWN).max(Duration::from_secs(2)),
                memory: backstop,
                stack: limits.stack.saturating_mul(4).min(limits.stack.max(1 << 30)),
                output: limits.output,
            },
        }
    }
}
