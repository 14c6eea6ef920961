//! Programs as people write them. Each runs twice, with and without a bug, in one run.

use crate::folder::{BUG, Folder, LEAST, SPEC, c_sum, number, text};

/// `BUG` in the source is 0 for the right program and 1 for the wrong one.
#[track_caller]
fn tells_right_from_wrong(folder: Folder, extension: &str, source: &str) {
    match extension {
        "cpp" => requires!("g++"),
        "py" => requires!("python3"),
        "java" => requires!("javac"),
        _ => {}
    }
    folder.write(format!("sol.{extension}"), source.replace("BUG", "0"));
    folder.write(format!("wrong.{extension}"), source.replace("BUG", "1"));
    let run = folder.run("--cases 60");
    assert_eq!(number(&run.report()["cases"]), 60, "{}", run.stderr);
    let failure = run.failure();
    assert_eq!(text(&failure["solution"]), format!("wrong.{extension}"));
    assert_eq!(failure["verdict"], "wrong-answer");
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
}

macro_rules! habits {
    ($($name:ident, $extension:literal: $source:expr;)*) => {$(
        #[test]
        fn $name() {
            tells_right_from_wrong(Folder::sum(), $extension, &$source);
        }
    )*};
}

fn cpp(top: &str, body: &str) -> String {
    format!(
        "#include <cstdio>\n#include <cstdlib>\n#include <sys/mman.h>\n#include <sys/stat.h>
long long solve() {{
    int n, x; long long s = 0;
    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) scanf(\"%d\", &x), s += x;
    return s + BUG * (n >= 3);
}}
{top}
signed main() {{\n{body}\n}}\n"
    )
}

fn python(reading: &str, printing: &str) -> String {
    format!(
        "import io, os, sys\nn, *a = map(int, {reading}.split())\ns = sum(a) + BUG * (n >= 3)\n{printing}\n"
    )
}

const PRINT: &str = "printf(\"%lld\\n\", solve());";

habits! {
    freopen_under_a_guard_is_left_out, "cpp": cpp("", &format!(
        "#if !defined(ONLINE_JUDGE) || defined(LOCAL)\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n{PRINT}"
    ));
    exit_in_mid_program_keeps_the_output, "cpp": cpp("", &format!("{PRINT} exit(0); puts(\"more\");"));
    a_global_may_read_and_a_destructor_may_print, "cpp": cpp(
        "struct Io { long long s = solve(); ~Io() { printf(\"%lld\\n\", s); } } io;", ""
    );
    standard_input_can_be_measured_and_mapped, "cpp": cpp("", r#"
        struct stat about; fstat(0, &about);
        char *at = (char *)mmap(0, about.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
        long long n = strtol(at, &at, 10), s = BUG * (n >= 3);
        while (n--) s += strtol(at, &at, 10);
        printf("%lld\n", s);"#);
    deep_recursion_has_a_large_stack, "cpp": cpp(
        "int dive(int d) { volatile char pad[4000]; pad[0] = 0; return d ? dive(d - 1) + pad[0] : 0; }",
        "long long s = solve(); printf(\"%lld\\n\", s + (s % 16 == 1 ? dive(8000) : 0));"
    );
    python_may_read_the_byte_buffer, "py": python("sys.stdin.buffer.read()", "print(s)");
    python_may_open_descriptor_zero_and_exit, "py": python("open(0).read()", "print(s); exit(); print(1)");
    python_may_use_raw_descriptors, "py": python("os.read(0, os.fstat(0).st_size)", "os.write(1, b'%d' % s)");
    python_may_replace_standard_output, "py": python(
        "sys.stdin.read()",
        "import atexit\nsys.stdout = io.StringIO()\n\
         atexit.register(lambda: os.write(1, sys.stdout.getvalue().encode()))\nprint(s)"
    );
    python_may_solve_in_a_thread_that_is_never_joined, "py": python(
        "sys.stdin.read()",
        "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(s)).start()"
    );
    pythons_string_hashes_are_pinned, "py": python("sys.stdin.read()", "print(s + sys.flags.hash_randomization)");
    java_may_have_a_package_static_state_and_an_exit, "java": r#"
        package contest.round1;
        import java.io.*; import java.util.*;
        public class AnyName {
            static long sum;
            public static void main(String[] args) {
                Scanner in = new Scanner(System.in); PrintWriter out = new PrintWriter(System.out);
                int n = in.nextInt();
                for (int i = 0; i < n; i++) sum += in.nextInt();
                out.println(sum + (n >= 3 ? BUG : 0));
                in.close(); out.close(); System.exit(0);
            }
        }"#;
    rust_is_compiled, "rs": r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let a: Vec<u64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
        println!("{}", a.iter().sum::<u64>() + BUG * u64::from(a.len() >= 3));
    }"#;
}

#[test]
fn python_finds_a_module_beside_the_script() {
    requires!("python3");
    let folder = Folder::sum()
        .with("tools.py", "seen = []\ndef total(a):\n    seen.extend(a)\n    return sum(seen)\n");
    let source = python("sys.stdin.read()", "import tools\nprint(s - sum(a) + tools.total(a))");
    tells_right_from_wrong(folder, "py", &source);
}

#[test]
fn another_python_is_chosen_by_a_setting() {
    requires!("python3");
    let folder = Folder::sum()
        .with("gainsay.toml", "[languages.python]\ncompiler = './pypy3'\n")
        .with("pypy3", "#!/bin/sh\nCHOSEN=1 exec python3 \"$@\"\n");
    folder.shell("chmod +x pypy3").exits(0);
    folder.write("sol.py", python("sys.stdin.read()", "print(s)").replace("BUG", "0"));
    folder.run("--cases 20").passes();
    folder.write("gainsay.toml", "[languages.python]\ncompiler = 'no-such-pypy'\n");
    folder.run("").blames("`no-such-pypy` was not found");
}

const NAMED_FILES: &str = r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;

fn with_named_files(extra: &str) -> String {
    c_sum(extra).replace("int n;", &format!("{NAMED_FILES} int n;"))
}

#[test]
fn named_files_are_set_in_the_config() {
    let folder = Folder::sum()
        .with("brute.c", with_named_files(""))
        .with("gainsay.toml", "input_file = 'sum.in'\noutput_file = 'sum.out'\n");
    tells_right_from_wrong(folder, "c", &with_named_files("s += BUG * (n >= 3);"));
}

#[test]
fn an_oracle_that_prints_nothing_is_neither_a_pass_nor_the_solutions_fault() {
    let silent = c_sum(r#"freopen("output.txt", "w", stdout);"#);
    let folder = Folder::sum().with("brute.c", &silent).with("sol.c", &silent);
    folder.run("--cases 5").blames("printed nothing").says("output_file");
    folder.with("sol.c", c_sum("")).run("").blames("brute.c printed nothing");
}

#[test]
fn megabytes_of_debug_text_fail_nothing_and_are_shown_cut_short() {
    let noise = r#"static char junk[1 << 21]; memset(junk, 'x', sizeof junk);
        if (s % 8 == 3) fwrite(junk, 1, sizeof junk, stderr);
        fputs("\nlast words\n", stderr);"#;
    let folder = Folder::solving(noise).with("wrong.c", c_sum(&format!("{noise} {BUG}")));
    let run = folder.run("--cases 60").says("last words");
    assert!(run.stdout.len() + run.stderr.len() < 20_000);
    assert_eq!(run.failure()["solution"], "wrong.c");
}

#[test]
fn editing_a_local_header_rebuilds() {
    let folder = Folder::sum()
        .with("sol.c", format!("#include \"lib.h\"\n{}", c_sum("s += OFF * (n >= 3);")))
        .with("lib.h", "#define OFF 0\n");
    folder.run("").passes();
    assert_eq!(folder.with("lib.h", "#define OFF 1\n").finds("").1, LEAST);
}

#[test]
fn odd_paths_work_and_so_does_the_printed_command() {
    let (task, solution) = ("it's \"žltý\" $HOME", "my sol; é.c");
    let folder = Folder::named("a b")
        .with(&format!("{task}/input.spec"), SPEC)
        .with(&format!("{task}/brute.c"), c_sum(""))
        .with(solution, c_sum(BUG));
    let flags = shlex::try_join([task, "--solution", solution, "--where", "a <= 9"]).unwrap();
    let failure = folder.run(&flags).failure();
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    let replay = format!("{} --no-diagnosis", text(&failure["replay"]));
    folder.shell(&replay).exits(1).says("wrong answer");
    folder.with(solution, c_sum("")).shell(&replay).exits(0);
}

#[test]
fn executables_command_lines_and_further_languages_can_be_solutions() {
    let awk = "NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s + (NF >= 3) * off }\n";
    let folder = Folder::sum()
        .with("sum.awk", awk)
        .with("script", format!("#!/bin/sh\nexec awk -v off=1 '{awk}'\n"))
        .with("gainsay.toml", "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n");
    folder.shell("chmod +x script").exits(0);
    let flags =
        "--cases 40 --solution sum.awk --solution script --solution 'awk -v off=1 -f sum.awk'";
    let failures = folder.run(flags).failures();
    let failed: Vec<_> = failures
        .iter()
        .map(|it| (text(&it["solution"]), folder.read(text(&it["input_file"]))))
        .collect();
    assert_eq!(failed, [("script", LEAST.into()), ("awk -v off=1 -f sum.awk", LEAST.into())]);
}
