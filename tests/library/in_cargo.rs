//! Tests that fail in a workspace of their own, under the real Cargo.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

const FAILING: &str = r#"gainsay::property("it's small", |x: &u32| { println!("seen {x}"); *x < 700 }).seed(1).check()"#;

const PASSING: &str = r#"
#[test] fn passes() {
    let task = gainsay::property("any", |_: &u64| true).seed(1).cases(7);
    println!("{}", task.report().unwrap());
}"#;

fn files() -> [(&'static str, String); 7] {
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '2024'\n");
    let test = |name| format!("#[test] fn {name}() {{ {FAILING} }}\n");
    let on_a_thread = format!(
        "#[test] fn aside() {{ std::thread::Builder::new().name(\"w\".into()).spawn(|| {FAILING}).unwrap().join().unwrap() }}"
    );
    [
        (
            "Cargo.toml",
            package("root") + "[workspace]\nmembers = ['member']\n[profile.dev]\ndebug = 0\n",
        ),
        ("src/lib.rs", String::new()),
        ("member/Cargo.toml", package("my-member") + "[features]\nextra = []\n"),
        (
            "member/src/lib.rs",
            format!(
                "//! ```\n//! {FAILING}\n//! ```\n#[cfg(test)] mod inner {{ {} }}",
                test("unit")
            ),
        ),
        (
            "member/src/main.rs",
            format!("fn main() {{}}\n#[cfg(test)] mod inner {{ {} }}", test("unit")),
        ),
        (
            "member/tests/my-suite.rs",
            format!(
                "#![cfg(feature = \"extra\")]\n{}{}{PASSING}",
                test("small"),
                test("small_too")
            ),
        ),
        ("member/tests/threads.rs", on_a_thread),
    ]
}

struct Workspace(tempfile::TempDir);

/// The library that this test was linked with, since to build it again would take minutes.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = env::current_exe().unwrap();
    let built = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libgainsay-") && name.ends_with(".rlib") && built(path) <= built(&program)
    };
    let files = fs::read_dir(program.parent().unwrap()).unwrap().map(|it| it.unwrap().path());
    files.filter(is_ours).max_by_key(|path| built(path)).unwrap()
});

impl Workspace {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files() {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    /// Runs a command from a clean checkout. Gives whether it passed, and all that it printed.
    fn run(&self, command: &str) -> (bool, String) {
        let _ = fs::remove_dir_all(self.0.path().join("member/corpus"));
        let (library, deps) = (LIBRARY.display(), LIBRARY.parent().unwrap().display());
        let flags = format!("--extern=gainsay={library}\x1f-Ldependency={deps}");
        let mut shell = Command::new("sh");
        let is_ours = |name: &str| {
            ["NEXTEST", "GAINSAY_", "RUST_TEST_"].iter().any(|it| name.starts_with(it))
        };
        env::vars()
            .filter(|(name, _)| is_ours(name))
            .for_each(|(name, _)| _ = shell.env_remove(name));
        shell.envs([("CARGO_ENCODED_RUSTFLAGS", &flags), ("CARGO_ENCODED_RUSTDOCFLAGS", &flags)]);
        shell.env("CARGO_TARGET_DIR", self.0.path().join("target")).current_dir(&self.0);
        let output = shell.args(["-c", &format!("{command} 2>&1")]).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Runs a test that fails, and then the command that it prints. Gives the first one's output.
    #[track_caller]
    fn replays(&self, command: &str, expected: &str) -> String {
        let (passed, first) = self.run(command);
        let replay = labelled(&first, "replay");
        assert!(!passed && replay.ends_with(expected), "{first}");
        let (passed, again) = self.run(replay);
        assert!(!passed && again.contains("0 passed; 1 failed"), "{again}");
        assert_eq!(labelled(&again, "seed"), labelled(&first, "seed"));
        first
    }
}

#[track_caller]
fn labelled<'a>(output: &'a str, label: &str) -> &'a str {
    let value = output.lines().find_map(|line| line.trim().strip_prefix(&format!("{label}  ")));
    value.unwrap_or_else(|| panic!("no {label} in {output}")).trim()
}

fn seen(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.trim().strip_prefix("seen ")).collect()
}

#[test]
fn the_replay_command_fails_again_and_only_the_last_case_prints() {
    let workspace = Workspace::new();
    let suite = "-p my-member --test my-suite --features extra";
    let exact = format!("cargo test {suite} -- --exact small");
    let output = workspace
        .replays(&format!("cargo test {suite} small -- --skip too --test-threads=1"), &exact);
    assert_eq!(seen(&output), ["700"]);
    let output = workspace
        .replays(&format!("cargo test {suite} small -- --skip too --test-threads=2"), &exact);
    assert_eq!(seen(output.split_once("from the failing case").unwrap().1), ["700"]);
    assert!(seen(&workspace.run(&format!("{exact} --nocapture")).1).len() > 1);
    if workspace.run("cargo nextest --version").0 {
        let output =
            workspace.replays(&format!("cargo nextest run {suite} -E 'test(=small)'"), &exact);
        assert_eq!(seen(&output), ["700"]);
    }
    for (target, expected) in [
        ("--lib", "cargo test -p my-member --lib -- --exact inner::unit"),
        ("--bins", "cargo test -p my-member --bin my-member -- --exact inner::unit"),
        ("--test threads", "cargo test -p my-member --test threads"),
        ("--doc", "cargo test -p my-member --doc"),
    ] {
        workspace.replays(&format!("cd member && cargo test {target}"), expected);
    }
}

#[test]
fn the_environment_sets_the_ends_and_the_seed_or_is_refused() {
    let workspace = Workspace::new();
    let test = "cargo test -p my-member --test my-suite --features extra passes -- --nocapture";
    for (variables, passes, words) in [
        ("GAINSAY_CASES= GAINSAY_SEED=", true, "any: 7 cases"),
        ("GAINSAY_CASES=1_200", true, "any: 1,200 cases"),
        ("GAINSAY_TIME=1h GAINSAY_CASES=9", true, "any: 9 cases"),
        ("GAINSAY_SEED=77", true, "GAINSAY_SEED=77 "),
        ("GAINSAY_REPLAY=g2-1-5@other", true, "any: 7 cases"),
        ("GAINSAY_TIME=soon", false, "GAINSAY_TIME is `soon`: write a time"),
        ("GAINSAY_CASES=0", false, "GAINSAY_CASES is `0`: write a whole number"),
        ("GAINSAY_SEED=t1-1-5", false, "goes in GAINSAY_REPLAY"),
        ("GAINSAY_REPLAY=x@any", false, "GAINSAY_REPLAY is `x@any`"),
    ] {
        let (passed, output) = workspace.run(&format!("{variables} {test}"));
        assert!(passed == passes && output.contains(words), "{variables}: {output}");
    }
    let (passed, output) = workspace.run(&format!("GAINSAY_TIME=300ms {test}"));
    assert!(passed && !output.contains("any: 7 cases"), "{output}");
}
