//! A task's folder to run the binary in, and the small task that most tests vary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const SPEC: &str = "n | 1 <= n <= 30\na[n] | 1 <= a <= 100\n";
pub const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 9)
print(n)
print(*[random.randint(1, 100) for _ in range(n)])
";
/// The least input on which a program with [`BUG`] fails.
pub const LEAST: &str = "3\n1 1 1\n";
pub const BUG: &str = "s += n >= 3;";

/// A C program that prints the sum of an array, after `extra` has seen `n`, `a` and the sum `s`.
pub fn c_sum(extra: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>
int a[200000];
int main() {{
    int n; long long s = 0;
    if (scanf(\"%d\", &n) != 1) return 3;
    for (int i = 0; i < n; i++) scanf(\"%d\", a + i), s += a[i];
    {extra}
    printf(\"%lld\\n\", s);
}}\n"
    )
}

pub struct Folder {
    path: PathBuf,
    _parent: TempDir,
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self::named("task")
    }

    pub fn named(name: &str) -> Self {
        let parent = tempfile::tempdir().unwrap();
        let path = parent.path().join(name);
        fs::create_dir(&path).unwrap();
        Self { path, _parent: parent }
    }

    /// The spec and the oracle of summing an array.
    pub fn sum() -> Self {
        Self::empty().with("input.spec", SPEC).with("brute.c", c_sum(""))
    }

    /// The same, with a solution that does `extra`.
    pub fn solving(extra: &str) -> Self {
        Self::sum().with("sol.c", c_sum(extra))
    }

    /// A copy of one of the project's folders.
    pub fn copy_of(source: &str) -> Self {
        let folder = Self::empty();
        folder.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source), Path::new(""));
        folder
    }

    fn copy_in(&self, source: &Path, name: &Path) {
        match fs::read_dir(source) {
            Ok(entries) => entries
                .flatten()
                .for_each(|it| self.copy_in(&it.path(), &name.join(it.file_name()))),
            Err(_) => self.write(name, fs::read(source).unwrap()),
        }
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn without(self, name: &str) -> Self {
        let path = self.path(name);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The sorted names, from the task's folder, of a subfolder's files that end so.
    pub fn files(&self, subfolder: &str, ending: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(subfolder)).into_iter().flatten().flatten();
        let names = entries.map(|entry| format!("{subfolder}/{}", entry.file_name().display()));
        let mut names: Vec<_> = names.filter(|name| name.ends_with(ending)).collect();
        names.sort();
        names
    }

    /// A shell command in the folder, in which `gainsay` is the binary under test.
    pub fn shell(&self, line: &str) -> Run {
        let mut command = self.prepare(Command::new("sh"));
        let folder = Path::new(env!("CARGO_BIN_EXE_gainsay")).parent().unwrap();
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command.args(["-c", line]).output().unwrap().into()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepare(Command::new(env!("CARGO_BIN_EXE_gainsay")));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(&self.path).stdin(Stdio::null());
        command.env("GAINSAY_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("XDG_CONFIG_HOME", self.path.with_file_name("config"));
        for scheduler in ["SLURM_ARRAY_TASK_ID", "JOB_COMPLETION_INDEX", "PARALLEL_SEQ"] {
            command.env_remove(scheduler);
        }
        command
    }

    pub fn gainsay(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// `run` with JSON, and with these flags unless `flags` has its own.
    pub fn run(&self, flags: &str) -> Run {
        let defaults = [("--seed", "1"), ("--cases", "200"), ("--jobs", "1")];
        let missing = defaults.iter().filter(|(flag, _)| !flags.contains(flag));
        let defaults: String = missing.map(|(flag, value)| format!(" {flag} {value}")).collect();
        self.gainsay(&format!("run --json --no-diagnosis {flags}{defaults}"))
    }

    /// The verdict and the saved input of a run's only failure.
    #[track_caller]
    pub fn finds(&self, flags: &str) -> (String, String) {
        let failure = self.run(flags).failure();
        (text(&failure["verdict"]).into(), self.read(text(&failure["input_file"])))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("gainsay prints only UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "no `{words}` in:\n{all}");
        self
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The report of a run that compared cases and passed.
    #[track_caller]
    pub fn passes(self) -> Value {
        let report = self.exits(0).report();
        assert!(report["status"] == "passed" && number(&report["cases"]) > 0, "{report:#}");
        report
    }

    #[track_caller]
    pub fn failures(self) -> Vec<Value> {
        let report = self.exits(1).report();
        assert_eq!(report["status"], "failed");
        report["failures"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn failure(self) -> Value {
        let mut failures = self.failures();
        assert_eq!(failures.len(), 1, "{failures:#?}");
        failures.remove(0)
    }

    /// Checks that the set-up was blamed, and no solution.
    #[track_caller]
    pub fn blames(self, words: &str) -> Self {
        let run = self.exits(2);
        let report = run.report();
        assert!(report["status"] == "error" && report["failures"][0].is_null(), "{report:#}");
        assert!(text(&report["error"]).contains(words), "no `{words}` in:\n{}", run.stderr);
        run
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a count"))
}

pub fn found(verdict: &str, input: &str) -> (String, String) {
    (verdict.into(), input.into())
}

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "this never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
