//! Rust sources in Cargo projects. Their crates are local, so no test needs a network.

use std::fs;
use std::time::UNIX_EPOCH;

use crate::folder::{Folder, LEAST, Run, found, text};

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}\n")
}

/// Adds `error`, which may use `n`, to the sum.
fn rust_sum(error: &str) -> String {
    format!(
        "fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let mut items = text.split_whitespace().map(|it| it.parse::<usize>().unwrap());
            let n = items.next().unwrap();
            println!(\"{{}}\", items.sum::<usize>() + {error});
        }}"
    )
}

fn library(error: &str) -> String {
    format!("pub fn error(n: usize) -> usize {{ usize::from({error}) }}")
}

/// As cargo-compete lays a contest out, with a library beside it.
fn contest(error: &str) -> Folder {
    let rest = "[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'\n[dependencies]\nmine.path = 'mine'";
    (Folder::sum().with("Cargo.toml", manifest("abc", rest)))
        .with("src/bin/a.rs", rust_sum("mine::error(n)"))
        .with("src/bin/b.rs", "not written yet")
        .with("mine/Cargo.toml", manifest("mine", ""))
        .with("mine/src/lib.rs", "mod inner; pub use inner::*;")
        .with("mine/src/inner.rs", library(error))
}

fn run(folder: &Folder) -> Run {
    folder.run("--solution src/bin/a.rs --cases 50")
}

#[test]
fn a_program_gets_its_crates_and_is_rewound_and_the_project_stays_as_it_was() {
    requires!("cargo");
    let folder = contest("false");
    let files = || folder.shell("find . | sort").stdout;
    let before = files();
    let report = run(&folder).passes();
    if cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")) {
        assert_eq!(report["tasks"][0]["programs"][0]["way"], "rewind", "{report:#}");
    }
    assert_eq!(files(), before);

    folder.shell("cargo generate-lockfile --offline").exits(0);
    let lock = folder.read("Cargo.lock");
    folder.write("src/bin/a.rs", rust_sum("mine::missing(n)"));
    run(&folder).blames("src/bin/a.rs does not compile").says("cannot find function `missing`");
    assert_eq!(folder.read("Cargo.lock"), lock);
}

#[test]
fn an_edited_library_is_built_again_whatever_its_time() {
    requires!("cargo");
    let folder = contest("false");
    run(&folder).passes();
    let path = folder.path("mine/src/inner.rs");
    let time = path.metadata().unwrap().modified().unwrap();
    folder.write(&path, library("n >= 3"));
    fs::File::open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(folder.read(text(&run(&folder).failure()["input_file"])), LEAST);
}

#[test]
fn two_projects_with_the_same_names_never_share_a_library() {
    requires!("cargo");
    let [right, wrong] = ["false", "n >= 3"].map(contest);
    run(&right).passes();
    run(&wrong).failure();
}

#[test]
fn a_workspace_member_is_built_with_its_own_library_and_the_runs_flags() {
    requires!("cargo");
    let folder = (Folder::sum().with("Cargo.toml", "[workspace]\nmembers = ['a b']\n"))
        .with("a b/Cargo.toml", manifest("member", ""))
        .with("a b/src/lib.rs", library("n >= 3"))
        .with("a b/src/main.rs", rust_sum("member::error(n) * usize::from(cfg!(wrong))"))
        .with(
            "gainsay.toml",
            "solution = 'a b/src/main.rs'\nlanguages.rust.flags = ['--edition', '2021']",
        );
    folder.run("").passes();
    assert_eq!(folder.finds("--flags '--cfg wrong'"), found("wrong-answer", LEAST));
}

#[test]
fn an_example_gets_its_packages_library_and_build_script_as_they_are_now() {
    requires!("cargo");
    let script = |error| format!("fn main() {{ println!(\"cargo:rustc-env=ERROR={error}\") }}");
    let folder = (Folder::sum().with("Cargo.toml", manifest("scripted", "")))
        .with("build.rs", script(""))
        .with("src/lib.rs", library("false"))
        .with("examples/a.rs", rust_sum("scripted::error(n) + env!(\"ERROR\").len()"));
    let run = || folder.run("--solution examples/a.rs --cases 50 --no-shrink");
    let write_long_ago = |name: &str, text: String| {
        folder.write(name, text);
        fs::File::open(folder.path(name)).unwrap().set_modified(UNIX_EPOCH).unwrap();
    };
    run().passes();
    write_long_ago("src/lib.rs", library("true"));
    run().failure();
    write_long_ago("src/lib.rs", library("false"));
    run().passes();
    write_long_ago("build.rs", script("x"));
    run().failure();
}

#[test]
fn a_source_that_cargo_does_not_or_cannot_build_is_built_alone() {
    requires!("cargo");
    let folder = contest("not Rust").with("sol.rs", rust_sum("0"));
    folder.run("").passes();
    folder.write("sol.rs", rust_sum("mine::error(n)"));
    folder.run("").blames("sol.rs does not compile").says("move it to src/bin");

    folder.write("src/bin/a.rs", rust_sum("0"));
    run(&folder).says("built without Cargo, which fails").passes();
    folder.write("Cargo.toml", "not TOML");
    run(&folder).passes();
}
