//! What runs is what was saved, whatever the cache holds.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::folder::{Folder, Run, c_sum, eventually};

const RIGHT: &str = "#define ERROR 0\n";
const WRONG: &str = "#define ERROR 1\n";

/// A solution that is right as long as `ERROR`, from what it includes, is 0.
fn including(lines: &str, flags: &str) -> Folder {
    Folder::sum()
        .with("sol.c", format!("{lines}\n{}", c_sum("s += ERROR;")))
        .with("gainsay.toml", format!("languages.c.flags = [{flags}]"))
}

fn run_with(folder: &Folder, variables: &str) -> Run {
    folder
        .shell(&format!("{variables} gainsay run --json -j1 --cases 5 --no-shrink --no-diagnosis"))
}

/// The solution passes until the change, and has a wrong answer after it.
#[track_caller]
fn assert_notices(folder: &Folder, variables: &str, change: impl FnOnce()) {
    run_with(folder, variables).passes();
    change();
    assert_eq!(run_with(folder, variables).failure()["verdict"], "wrong-answer");
}

#[test]
fn editing_a_system_header_rebuilds() {
    let ways = [
        ("", "C_INCLUDE_PATH=lib"),
        ("", "CPATH=lib"),
        ("'-isystem', 'lib'", ""),
        ("'-idirafter', 'lib'", ""),
    ];
    for (flags, variables) in ways {
        let folder = including("#include <outer.h>", flags)
            .with("lib/outer.h", "#include <inner.h>")
            .with("lib/inner.h", RIGHT);
        assert_notices(&folder, variables, || {
            // Neither its size nor its time gives it away.
            let path = folder.path("lib/inner.h");
            let time = path.metadata().unwrap().modified().unwrap();
            folder.write(&path, WRONG);
            fs::File::open(path).unwrap().set_modified(time).unwrap();
        });
    }
}

#[test]
fn another_include_path_rebuilds() {
    let folder = including("#include <e.h>", "").with("a/e.h", RIGHT).with("b/e.h", WRONG);
    run_with(&folder, "C_INCLUDE_PATH=a").passes();
    run_with(&folder, "C_INCLUDE_PATH=b:a").failure();
    run_with(&folder, "").blames("does not compile");
}

#[test]
fn a_header_that_newly_shadows_another_rebuilds() {
    let flags = "'-Iabsent', '-Ifirst', '-isystem', 'lib'";
    let optional =
        "#if __has_include(<new.h>)\n#include <new.h>\n#else\n#include <sub/e.h>\n#endif";
    let ways = [
        ("#include <sub/e.h>", "first/sub/e.h"),
        ("#include <sub/e.h>", "absent/sub/e.h"),
        ("#include \"sub/e.h\"", "sub/e.h"),
        ("#include \"mine/outer.h\"", "mine/sub/e.h"),
        (optional, "lib/new.h"),
    ];
    for (lines, shadow) in ways {
        let folder = including(lines, flags)
            .with("lib/sub/e.h", RIGHT)
            .with("first/sub/other.h", "")
            .with("mine/outer.h", "#include \"sub/e.h\"");
        assert_notices(&folder, "", || folder.write(shadow, WRONG));
    }
}

#[test]
fn a_file_of_flags_or_a_library_that_changes_rebuilds() {
    let folder = including("", "'@flags.txt'").with("flags.txt", "-DERROR=0");
    assert_notices(&folder, "", || folder.write("flags.txt", "-DERROR=1"));

    let folder = including("extern int ERROR;", "'-L.', '-lmine'");
    let archive = |value| {
        folder.write("e.c", format!("int ERROR = {value};"));
        folder.shell("cc -c e.c && ar rcs libmine.a e.o").exits(0);
    };
    archive(0);
    assert_notices(&folder, "", || archive(1));
}

#[test]
#[cfg(target_os = "linux")]
fn the_precompiled_header_is_made_again_when_it_is_damaged_or_its_headers_change() {
    requires!("g++");
    let folder = Folder::sum()
        .with("sol.cpp", format!("#include <bits/stdc++.h>\n{}", c_sum("s += ERROR;")))
        .with("lib/bits/stdc++.h", "#include <e.h>")
        .with("lib/e.h", RIGHT);
    let variables = "GAINSAY_CACHE=cache CPLUS_INCLUDE_PATH=$PWD/lib";
    let precompiled = || {
        let files = files_under(&folder.path("cache")).into_iter();
        files
            .filter(|it| it.ends_with("stdc++.h.gch"))
            .find(|it| it.to_string_lossy().contains("/header-"))
    };
    let edit_once_it_is_made = || {
        eventually("the header is precompiled", || precompiled().is_some());
        folder.write("sol.cpp", folder.read("sol.cpp") + "\n");
    };
    run_with(&folder, variables).passes();
    edit_once_it_is_made();
    let bytes = fs::read(precompiled().unwrap()).unwrap();
    fs::write(precompiled().unwrap(), &bytes[..bytes.len() / 2]).unwrap();
    run_with(&folder, variables).passes();
    edit_once_it_is_made();
    assert_notices(&folder, variables, || folder.write("lib/e.h", WRONG));
}

#[test]
fn a_compile_line_runs_each_time() {
    let folder = including("#include \"e.h\"", "")
        .with("e.h", RIGHT)
        .with("gainsay.toml", "languages.c.compile = 'cc -o {binary} {source}'");
    assert_notices(&folder, "", || folder.write("e.h", WRONG));
    folder.write("e.h", "not C");
    run_with(&folder, "").blames("does not compile");
}

#[test]
fn a_rust_library_or_variable_that_changes_rebuilds() {
    let solution = |error: &str| {
        format!(
            "fn main() {{
                let text = std::io::read_to_string(std::io::stdin()).unwrap();
                let items = text.split_whitespace().skip(1).map(|it| it.parse::<usize>().unwrap());
                println!(\"{{}}\", items.sum::<usize>() + {error});
            }}"
        )
    };
    for flags in ["'--extern', 'mine=libmine.rlib'", "'--extern=mine', '-L.'"] {
        let folder = Folder::sum()
            .with("sol.rs", solution("mine::ERROR"))
            .with("gainsay.toml", format!("languages.rust.flags = [{flags}]"));
        let library = |value| {
            folder.write("mine.rs", format!("pub const ERROR: usize = {value};"));
            folder.shell("rustc --crate-type=rlib mine.rs").exits(0);
        };
        library(0);
        assert_notices(&folder, "", || library(1));
    }
    let folder = Folder::sum().with("sol.rs", solution("env!(\"ERROR\").len()"));
    run_with(&folder, "ERROR=").passes();
    run_with(&folder, "ERROR=x").failure();
}

#[test]
fn a_java_class_that_newly_shadows_the_librarys_rebuilds() {
    requires!("javac");
    let source = "public class Sol { public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int sum = 0;
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
        System.out.println(Math.abs(sum));
    } }";
    let folder = Folder::sum().with("Sol.java", source);
    let shadow = "class Math { static int abs(int x) { return -x; } }";
    assert_notices(&folder, "", || folder.write("Math.java", shadow));
}

#[test]
fn an_unchanged_program_is_not_compiled_again_and_no_system_header_is_in_the_fingerprint() {
    let folder = including("#include <e.h>", "'-isystem', 'lib'").with("lib/e.h", RIGHT);
    folder.write("gainsay.toml", folder.read("gainsay.toml") + "\nlanguages.c.compiler = './cc'");
    folder.write("cc", "#!/bin/sh\necho >>\"${0%cc}calls\"; exec cc \"$@\"");
    fs::set_permissions(folder.path("cc"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = || {
        let report = run_with(&folder, "GAINSAY_CACHE=cache").passes();
        (folder.read("calls").len(), report["tasks"][0]["fingerprint"].as_str().unwrap().to_owned())
    };
    let first = run();
    assert_eq!(run(), first);
    folder.write("lib/e.h", "#define ERROR (1 - 1)");
    let (calls, fingerprint) = run();
    assert!(calls > first.0);
    assert_eq!(fingerprint, first.1);
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    requires!("python3");
    let folder = Folder::solving("")
        .without("brute.c")
        .with("brute.py", "input(); print(sum(map(int, input().split())))");
    let modes =
        || run_with(&folder, "GAINSAY_CACHE=cache").passes()["tasks"][0]["programs"].clone();
    let sound = modes();
    assert!(sound[0]["way"].is_string(), "{sound}");
    let damages: [fn(&Path); 4] = [
        |file| fs::write(file, "").unwrap(),
        |file| fs::remove_file(file).unwrap(),
        |file| fs::set_permissions(file, fs::Permissions::from_mode(0o644)).unwrap(),
        |file| {
            let mut bytes = fs::read(file).unwrap();
            bytes.iter_mut().skip(64).for_each(|byte| *byte ^= 1);
            fs::write(file, bytes).unwrap();
        },
    ];
    let is_record = |file: &PathBuf| {
        file.extension().is_some_and(|it| it == "json")
            || file.parent().unwrap().ends_with("builds")
    };
    for (damage, spares_records) in
        damages.map(|it| (it, true)).into_iter().chain([(damages[0], false)])
    {
        let files = files_under(&folder.path("cache"));
        files.iter().filter(|it| !(spares_records && is_record(it))).for_each(|it| damage(it));
        assert_eq!(modes(), sound);
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(items) => items.flatten().flat_map(|it| files_under(&it.path())).collect(),
        Err(_) => vec![path.into()],
    }
}
