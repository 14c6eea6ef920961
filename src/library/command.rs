//! The command that runs the present test again, and no other.

use std::backtrace::Backtrace;
use std::path::Path;
use std::{env, fs, thread};

use serde::Deserialize;

use crate::text::shell_word;

/// How Cargo's fingerprints name the kinds of target, and the flag that selects each.
const KINDS: [(&str, &str); 5] = [
    ("test-lib-", "--lib"),
    ("test-bin-", "--bin"),
    ("test-integration-test-", "--test"),
    ("test-example-", "--example"),
    ("test-bench-", "--bench"),
];

/// It must be called on the test's own thread.
pub(super) fn test_command() -> String {
    let program = env::current_exe().unwrap_or_default();
    let filter = harness_arguments();
    let words = match cargo_arguments(&program) {
        Some(cargo) if filter.is_empty() => cargo,
        Some(cargo) => [cargo, vec!["--".into()], filter].concat(),
        None => {
            env::args_os().take(1).map(|it| it.to_string_lossy().into()).chain(filter).collect()
        }
    };
    // A shell reads a comma as it is, though the quoting does not know it.
    let quoted = |word: &String| Vec::from_iter(word.split(',').map(shell_word)).join(",");
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}

pub(super) fn is_doctest() -> bool {
    env::current_exe().is_ok_and(|program| program.ends_with("rust_out"))
}

fn harness_arguments() -> Vec<String> {
    // The harness names a thread after its test. Any other thread's name would select no test.
    let is_a_test = Backtrace::force_capture().to_string().contains(" test::run_test");
    let thread = thread::current();
    let name = thread.name().filter(|&name| is_a_test && name != "main");
    let is_ignored = env::args_os().any(|it| it == "--ignored" || it == "--include-ignored");
    let exact = name.into_iter().flat_map(|name| ["--exact", name]);
    is_ignored.then_some("--include-ignored").into_iter().chain(exact).map(String::from).collect()
}

/// None unless Cargo built this program as a test.
fn cargo_arguments(program: &Path) -> Option<Vec<String>> {
    let package = env::var("CARGO_PKG_NAME").ok()?;
    let mut words = ["cargo", "test", "-p", &package].map(String::from).to_vec();
    if is_doctest() {
        words.push("--doc".into());
        return Some(words);
    }
    // Only the fingerprint tells a library's tests from a binary's, and which features they need.
    let (_, hash) = program.file_name()?.to_str()?.rsplit_once('-')?;
    let profile = program.parent()?.parent()?;
    let files = fs::read_dir(profile.join(format!(".fingerprint/{package}-{hash}"))).ok()?;
    let (file, flag, target) = files.flatten().find_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let (start, flag) = KINDS.into_iter().find(|(start, _)| name.starts_with(start))?;
        Some((file.path(), flag, name[start.len()..].strip_suffix(".json")?.to_owned()))
    })?;
    words.push(flag.into());
    words.extend((flag != "--lib").then_some(target));
    match profile.file_name()?.to_str()? {
        "debug" => {}
        "release" => words.push("--release".into()),
        other => words.extend(["--profile".into(), other.into()]),
    }
    words.extend(feature_arguments(&fs::read(file).ok()?)?);
    Some(words)
}

fn feature_arguments(fingerprint: &[u8]) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Fingerprint {
        features: String,
        declared_features: String,
    }
    let Fingerprint { features, declared_features } = serde_json::from_slice(fingerprint).ok()?;
    let list = |text: &str| serde_json::from_str::<Vec<String>>(text).ok();
    let (mut enabled, declared) = (list(&features)?, list(&declared_features)?);
    let has_default = |features: &[String]| features.iter().any(|it| it == "default");
    let mut words = Vec::new();
    if has_default(&declared) && !has_default(&enabled) {
        words.push("--no-default-features".into());
    }
    enabled.retain(|feature| feature != "default");
    if !enabled.is_empty() {
        words.extend(["--features".into(), enabled.join(",")]);
    }
    Some(words)
}
