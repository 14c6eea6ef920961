//! Finding, compiling and caching programs.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::program::cache::{Cache, Key};

const USES_HEADER: &str = "\u{feff}#include <stdio.h>\r\n#include \"my lib.h\"\r\n\
    int main(void) { printf(\"%d\", VALUE); }";

fn configured(mut task: Task, toml: &str) -> Task {
    task.toolchain = Toolchain::new(&toml::from_str(toml).unwrap()).unwrap();
    task
}

#[test]
fn editing_a_local_header_rebuilds_and_changes_the_fingerprint() {
    let task = Task::with(&[("a b.c", USES_HEADER), ("my lib.h", "#define VALUE 1")]);
    let before = task.build("a b.c");
    assert_eq!(before.dependencies(), [task.path("a b.c"), task.path("my lib.h")]);
    task.write("my lib.h", "#define VALUE 2");
    let after = task.build("a b.c");
    assert_eq!([run_fresh(&before, "").stdout, run_fresh(&after, "").stdout], [b"1", b"2"]);
    assert_ne!(before.fingerprint(), after.fingerprint());
}

/// A stored run resumes only while its programs keep their fingerprints.
#[test]
fn a_fingerprint_is_the_same_in_every_release() {
    requires!("python3");
    let program = Task::with(&[("sol.py", "print(1)\n")]).build("sol.py 7");
    assert_eq!(program.fingerprint(), "54031ea07b0e1aeb3e30d5b24241545f");
}

#[test]
fn the_same_sources_in_another_folder_share_a_fingerprint_and_a_build() {
    let files = [("sol.c", USES_HEADER), ("my lib.h", "#define VALUE 3")];
    let (first, second) = (Task::with(&files), Task::with(&files));
    let programs = [first.build("sol.c"), second.build("sol.c"), second.build("sol.c 1")];
    assert_eq!(programs[0].fingerprint(), programs[1].fingerprint());
    assert_eq!(programs[0].launch().fresh, programs[1].launch().fresh);
    assert_ne!(programs[1].fingerprint(), programs[2].fingerprint());
}

#[test]
fn a_compile_error_has_the_compilers_words_and_the_users_file_name() {
    requires!("g++", "python3", "javac");
    let task = Task::with(&[
        ("sol.cpp", "int main() { return missing; }"),
        ("link.c", "int missing(void); int main(void) { return missing(); }"),
        ("sol.rs", "fn main() { missing }"),
        ("sol.py", "missing = ("),
        ("sol.java", "public class Other { int x = missing; }"),
    ]);
    for name in ["sol.cpp", "link.c", "sol.rs", "sol.py", "sol.java"] {
        let error = task.error(name);
        assert!(error.starts_with(&format!("{name} does not compile")), "{error}");
        assert!(error.contains("missing") && error.matches(name).count() > 1, "{error}");
    }
}

#[test]
fn what_cannot_run_is_an_error_that_says_what_to_do() {
    let task = Task::with(&[("sol.c", ""), ("notes.txt", "")]);
    let task = configured(task, "c.compiler = 'no-such-cc'");
    assert!(task.error("sol.c").contains("`no-such-cc` was not found"));
    assert!(task.error("absent.c").contains("there is no file `absent.c`"));
    assert!(task.error("notes.txt").contains("chmod +x"));
    assert!(task.error("'sol.c").contains("unclosed quote"));
    let error = Toolchain::new(&toml::from_str("zig.extensions = ['zig']").unwrap()).unwrap_err();
    assert!(format!("{error:#}").contains("[languages.zig]"));
}

#[test]
fn a_header_in_angle_brackets_is_found_beside_the_source() {
    let source = USES_HEADER.replace("\"my lib.h\"", "<lib.h>");
    let task = Task::with(&[("sol.c", &source), ("lib.h", "#define VALUE 8")]);
    let program = task.build("sol.c");
    assert_eq!(run_fresh(&program, "").stdout, b"8");
    assert_eq!(program.dependencies(), [task.path("sol.c"), task.path("lib.h")]);
}

#[test]
fn cpp_of_either_standard_compiles() {
    requires!("g++");
    let task = Task::with(&[
        ("old.cpp", "int main() { int concept = 17; return concept; }"),
        ("new.cpp", "consteval int twenty() { return 20; }\nint main() { return twenty(); }"),
    ]);
    let ends = ["old.cpp", "new.cpp"].map(|name| run_fresh(&task.build(name), "").end);
    assert_eq!(ends, [End::Exited(17), End::Exited(20)]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_precompiled_header_is_used_where_it_fits_and_passed_over_where_not() {
    requires!("g++");
    // With -H the compiler lists its headers, and marks a precompiled one with `!`.
    let task = Task::with(&[("twice.h", "#include <bits/stdc++.h>")]);
    let task = configured(task, "cpp.flags = ['-std=gnu++11', '-O0', '-H']");
    task.write("sol.cpp", "#include <bits/stdc++.h>\n#error");
    eventually(|| {
        let is_used = task.error("sol.cpp").contains("\n! ");
        std::thread::sleep(Duration::from_secs(if is_used { 0 } else { 2 }));
        is_used
    });
    let main = "#include <bits/stdc++.h>\n#include \"twice.h\"
        int main() { std::cout << (sizeof(std::vector<int>) > 3 * sizeof(int *)); }";
    for (start, output) in [("", b"0"), ("#define _GLIBCXX_DEBUG\n", b"1")] {
        task.write("sol.cpp", &format!("{start}{main}"));
        let program = task.build("sol.cpp");
        assert_eq!(run_fresh(&program, "").stdout, output);
        assert_eq!(program.dependencies(), [task.path("sol.cpp"), task.path("twice.h")]);
    }
}

#[test]
fn an_executable_that_cannot_start_is_an_error_and_not_a_crash() {
    let task = Task::with(&[("tool", "#!/no/such/interpreter")]);
    fs::set_permissions(task.path("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    let result = task.build("tool").executor().run(&[feed("")], &patient(), &Cancel::default());
    assert!(result.unwrap_err().to_string().starts_with("cannot start"));
}

#[test]
fn flags_follow_our_own() {
    let task = Task::with(&[("sol.c", USES_HEADER), ("my lib.h", "")]);
    let task = configured(task, "c.flags = ['-DVALUE=ONLINE_JUDGE+4']");
    assert_prints(&task.build("sol.c"), &[("", "5")], ExecutionMode::Rewind);
}

#[test]
fn a_program_that_cannot_link_statically_still_gets_the_fork_server() {
    let task = Task::with(&[("sol.c", USES_HEADER), ("my lib.h", "#define VALUE 6")]);
    let task = configured(task, "c.flags = ['-lgcc_s']"); // which exists only as a shared library
    let program = task.build("sol.c");
    assert_prints(&program, &[("", "6")], ExecutionMode::ForkServer);
    assert!(program.notes()[0].contains("statically"));
}

#[test]
fn further_languages_executables_and_commands_run_in_fresh_processes() {
    let script = "#!/bin/sh\nread -r line; echo \"$line$1\"";
    let task = Task::with(&[("sol.shell", script), ("tool", script)]);
    fs::set_permissions(task.path("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    let language = "[shell]\nextensions = ['.shell']
        compile = 'cp {source} {dir}/copy'\nrun = 'sh {dir}/copy'";
    let task = configured(task, language);
    for command in ["sol.shell '$x;'", "tool '$x;'", "sh sol.shell '$x;'"] {
        assert_prints(&task.build(command), &[("a\n", "a$x;\n")], ExecutionMode::Spawn);
    }
}

#[test]
fn fresh_means_no_fast_path_and_a_stale_demotion_does_nothing() {
    requires!("python3");
    let task = Task::with(&[("sol.py", "print(1)")]);
    let program = task.try_build("sol.py", &BuildOptions { fresh: true, ..Default::default() });
    let program = program.unwrap();
    program.demote(ExecutionMode::Rewind, "stale");
    assert_prints(&program, &[("", "1\n")], ExecutionMode::Spawn);
    assert_eq!(program.notes(), [""; 0]);
}

#[test]
fn eviction_takes_the_oldest_entries_that_nobody_uses() {
    let task = Task::with(&[]);
    let cache = Cache::at(task.folder.path()).unwrap();
    let entries = [("held", 300), ("old", 200), ("new", 100)].map(|(name, age)| {
        let fill = |folder: &std::path::Path| Ok(fs::write(folder.join("data"), vec![0; 1 << 20])?);
        let entry = cache.find_or_make(name, &Key::default(), fill).unwrap();
        let time = std::time::SystemTime::now() - Duration::from_secs(age);
        fs::File::open(&entry.path).unwrap().set_modified(time).unwrap();
        entry
    });
    let paths = entries.each_ref().map(|entry| entry.path.clone());
    let [_held, old, new] = entries;
    drop((old, new));
    // Another test's child holds our locks too, between its fork and its exec.
    eventually(|| {
        cache.evict_beyond(3 << 19, Duration::from_secs(60));
        !paths[1].exists()
    });
    assert_eq!(paths.map(|path| path.exists()), [true, false, true]);
}
