//! Comparing, and checkers, validators and interactors in each protocol.

use crate::folder::{BUG, Folder, LEAST, c_sum, found, number, text};

/// Any output of the answer's parity is right, which no comparison would accept.
const SAME_PARITY: &str = "s += 2;";

const CHECKERS: [(&str, &str); 3] = [
    ("testlib", "out, ans = read(2), read(3)\nif (out - ans) % 2: sys.exit('bad parity')"),
    (
        "kattis",
        "out, ans = int(input()), read(2)\n\
         if (out - ans) % 2: open(sys.argv[3] + 'judgemessage.txt', 'w').write('bad parity')\n\
         sys.exit(42 + (out - ans) % 2)",
    ),
    (
        "cms",
        "odd = (read(3) - read(2)) % 2\nprint(0.5 if odd else 1.0)\nif odd: print('bad parity', file=sys.stderr)",
    ),
];

fn checker(body: &str) -> String {
    let start = "import sys\ndef read(n):\n    with open(sys.argv[n]) as f: return int(f.read().split()[0])";
    format!("{start}\nassert 1 <= read(1) <= 30\n{body}\n")
}

#[test]
fn a_checker_accepts_and_rejects_in_each_protocol() {
    requires!("python3");
    for (protocol, body) in CHECKERS {
        let folder = Folder::solving(SAME_PARITY)
            .with("wrong.c", c_sum(BUG))
            .with("check.py", checker(body));
        let failure = folder.run(&format!("--protocol {protocol} --cases 60")).failure();
        assert_eq!(failure["solution"], "wrong.c");
        assert_eq!(failure["message"], "the checker check.py says: bad parity");
        assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
    }
}

#[test]
fn a_broken_checker_is_blamed_and_the_solution_is_not() {
    requires!("python3");
    let broken = [
        ("testlib", "sys.exit(3)", "exited with status 3"),
        ("testlib", "[][read(2)]", "IndexError"),
        ("testlib", "sys.exit(1)", "rejects the answer of the oracle"),
        ("testlib", "sys.exit(42)", "--protocol kattis"),
        ("kattis", "sys.exit(0)", "expects 42 or 43"),
        ("cms", "print('fine')", "no score from 0 to 1"),
    ];
    for (protocol, body, words) in broken {
        let folder = Folder::solving("").with("checker.py", checker(body));
        folder
            .run(&format!("--protocol {protocol}"))
            .blames(words)
            .says("the checker")
            .says("(seed g2-");
    }
}

#[test]
fn with_no_oracle_only_crashes_limits_and_the_checker_count() {
    requires!("python3");
    let folder = Folder::solving(BUG).without("brute.c");
    folder.run("").blames("--no-oracle");
    folder.run("--no-oracle").passes();
    let body =
        "with open(sys.argv[1]) as f: sys.exit(sum(map(int, f.read().split()[1:])) != read(2))";
    let folder = folder.with("check.py", checker(body));
    assert_eq!(folder.finds("--no-oracle"), found("wrong-answer", LEAST));
    assert_eq!(Folder::solving("if (n >= 3) abort();").finds("--no-oracle"), found("crash", LEAST));
}

#[test]
fn each_way_of_comparing_accepts_what_it_should() {
    let printing = |format: &str| c_sum(&format!("printf({format}); return 0;"));
    let folder = Folder::sum().with("brute.c", printing(r#""YES %.9f\n", s / 7.0"#));
    let cases = [
        (r#""YES  %.9f \r\n", s / 7.0"#, "", "--compare exact", "only the spacing differs"),
        (r#""yes %.9f\n", s / 7.0"#, "--ignore-case", "", "--ignore-case would accept it"),
        (
            r#""YES %.7f\n", s / 7.0"#,
            "--compare float:1e-6",
            "--compare float:1e-9",
            "expected `0.142857143`",
        ),
    ];
    for (at, (format, lenient, strict, words)) in cases.into_iter().enumerate() {
        folder.write("sol.c", printing(format));
        folder.run(&format!("{lenient} --corpus {at}")).passes();
        folder.run(&format!("{strict} --corpus {at}")).exits(1).says(words);
    }
}

#[test]
fn beside_a_spec_the_validator_filters_what_is_found_and_shrunk() {
    requires!("python3");
    for (protocol, valid, invalid) in [("testlib", 0, 1), ("kattis", 42, 43), ("cms", 0, 1)] {
        let validator = format!(
            "n, *a = map(int, open(0).read().split())\nexit({valid} if n > 4 and a[0] > 6 else {invalid})\n"
        );
        // The oracle is entitled to crash on an invalid input.
        let folder = Folder::solving(BUG)
            .with("brute.c", c_sum("if (n == 2) abort();"))
            .with("valid.py", validator);
        assert_eq!(
            folder.finds(&format!("--protocol {protocol} --cases 5000")).1,
            "5\n7 1 1 1 1\n"
        );
    }
}

#[test]
fn a_validator_that_refuses_everything_cannot_make_a_run_green() {
    requires!("python3");
    let folder = Folder::solving(BUG).with("valid.py", "exit('never')\n");
    folder.run("").blames("no failure could be reported").says("never");
}

/// It sends `n` and expects twice that.
fn interactor(accept: u8, reject: u8) -> String {
    format!(
        r#"#include <stdio.h>
int main(int count, char **words) {{
    int n, reply = 0;
    fscanf(fopen(words[1], "r"), "%d", &n);
    printf("%d\n", n); fflush(stdout);
    scanf("%d", &reply);
    if (reply != 2 * n) return fputs("not twice\n", stderr), {reject};
    if (count == 3) fprintf(fopen(words[2], "w"), "%d\n", reply);
    puts("done");
    return {accept};
}}"#
    )
}

fn interactive(accept: u8, reject: u8, reply: &str) -> Folder {
    let solution = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int n; char word[9]; scanf(\"%d\", &n); {reply} scanf(\"%s\", word); }}\n"
    );
    Folder::empty()
        .with("input.spec", "n | 1 <= n <= 1000\n")
        .with("interactor.c", interactor(accept, reject))
        .with("sol.c", solution)
}

const RIGHT_REPLY: &str = r#"printf("%d\n", 2 * n); fflush(stdout);"#;

#[test]
fn an_interactor_judges_with_no_oracle_and_the_dialogue_is_shown() {
    for (protocol, accept, reject) in [("testlib", 0, 1), ("kattis", 42, 43)] {
        let flags = format!("--protocol {protocol} --cases 30");
        interactive(accept, reject, RIGHT_REPLY).run(&flags).passes();
        let wrong = interactive(accept, reject, &format!("n += n >= 3; {RIGHT_REPLY}"));
        let failure = wrong.run(&flags).says("not twice").failure();
        assert!(
            failure["verdict"] == "wrong-answer" && failure["dialogue"]["text"] == "> 3\n< 8",
            "{failure}"
        );
    }
}

#[test]
fn dying_after_a_rejection_is_a_wrong_answer_and_before_it_a_crash() {
    let babbling = interactive(0, 1, r#"for (;;) puts("0"), fflush(stdout);"#);
    assert_eq!(babbling.finds(""), found("wrong-answer", "1\n"));
    assert_eq!(interactive(0, 1, "abort();").finds(""), found("crash", "1\n"));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn a_dialogue_is_rewound_until_that_changes_a_result() {
    let way = |report: serde_json::Value| report["tasks"][0]["programs"][0]["way"].clone();
    assert_eq!(way(interactive(0, 1, RIGHT_REPLY).run("--cases 30").passes()), "rewind");

    // Only the plain build is dynamic.
    let wrong_if = |condition: &str| {
        let dynamic = "extern char _DYNAMIC[] __attribute__((weak));";
        interactive(0, 1, &format!("{dynamic} n += {condition}; {RIGHT_REPLY}"))
    };
    let run = wrong_if("!_DYNAMIC").run("--cases 30").says("another result in a fresh process");
    assert_eq!(way(run.passes()), "fresh processes");
    assert_eq!(wrong_if("!!_DYNAMIC").finds(""), found("wrong-answer", "1\n"));
}

#[test]
fn a_solution_that_never_flushes_times_out() {
    let folder = interactive(0, 1, r#"printf("%d\n", 2 * n);"#);
    let failure = folder.run("--timeout 300ms").says("flush").failure();
    assert_eq!(failure["verdict"], "timeout");
}

#[test]
fn a_checker_reads_what_a_testlib_interactor_wrote() {
    requires!("python3");
    let folder = interactive(0, 1, RIGHT_REPLY)
        .with("check.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) >= 8)\n");
    assert_eq!(folder.finds(""), found("wrong-answer", "4\n"));
}

#[test]
fn an_interactor_that_breaks_is_blamed() {
    let report = interactive(3, 1, RIGHT_REPLY)
        .run("")
        .blames("the interactor interactor.c exited with status 3")
        .report();
    assert_eq!(number(&report["cases"]), 0);
}

#[test]
fn any_language_can_take_any_role() {
    requires!("python3", "javac");
    let generator = r#"public class Gen {
        public static void main(String[] args) {
            java.util.Random random = new java.util.Random(Long.parseLong(args[0]));
            int n = 1 + random.nextInt(5);
            System.out.println(n);
            while (n-- > 0) System.out.println(1 + random.nextInt(100));
        }
    }"#;
    let checker = r#"fn main() {
        let read = |at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap();
        std::process::exit(i32::from(read(2).trim() != read(3).trim()));
    }"#;
    let folder = Folder::solving("")
        .without("brute.c")
        .with("wrong.c", c_sum(BUG))
        .with("brute.py", "input()\nprint(sum(map(int, __import__('sys').stdin.read().split())))\n")
        .with("Gen.java", generator)
        .with("check.rs", checker)
        .with("valid.c", c_sum("return n > 30;"));
    let failure = folder.run("--gen Gen.java --cases 40").says("passed sol.c: 40 cases").failure();
    assert_eq!(folder.read(text(&failure["input_file"])), LEAST);
}
