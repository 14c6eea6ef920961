//! A validator's refusal, and its crash, which must not hide a failure.

use crate::folder::Folder;

/// The solution is wrong on just those inputs on which the validator does something.
fn task(name: &str, source: String) -> Folder {
    let program = |bug| {
        format!(
            "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", n{bug}); }}"
        )
    };
    Folder::empty()
        .with("input.spec", "n | 1 <= n <= 20\n")
        .with("brute.c", program(""))
        .with("sol.c", program(" + (n >= 18)"))
        .with(name, source)
}

#[track_caller]
fn tells_apart(name: &str, source: impl Fn(&str) -> String, refusals: &[&str], crashes: &[&str]) {
    // The first has the validator see cases one by one, and the second in batches.
    let searches = ["--cases 100", "--exhaustive"];
    for (code, flags) in refusals.iter().zip(searches.iter().cycle()) {
        task(name, source(code)).run(flags).passes();
    }
    for code in crashes {
        let folder = task(name, source(code));
        for flags in searches {
            folder.run(flags).blames(&format!("the validator {name}")).says("an error of its own");
        }
    }
}

#[test]
fn in_python() {
    requires!("python3");
    tells_apart(
        "valid.py",
        |code| format!("import sys\nif int(input()) >= 18:\n    {code}\n"),
        &["assert False, 'NameError'", "input()", "sys.exit('too large')"],
        &["misspelt_name", "raise KeyError('EOFError')"],
    );
}

#[test]
fn in_java() {
    requires!("javac");
    let source = |code: &str| {
        format!(
            "public class Valid {{ public static void main(String[] words) {{
                java.util.Scanner in = new java.util.Scanner(System.in);
                if (in.nextInt() >= 18) {code};
            }} }}"
        )
    };
    let refusals = ["throw new AssertionError()", "in.nextInt()"];
    tells_apart("Valid.java", source, &refusals, &["words[3].length()"]);
}

#[test]
fn in_cpp() {
    let source = |code: &str| {
        format!(
            "#include <cassert>\n#include <cstdio>\n#include <vector>
            int main() {{ int n; scanf(\"%d\", &n); if (n >= 18) {code}; }}"
        )
    };
    tells_apart("valid.cpp", source, &["assert(n < 18)"], &["std::vector<int>().at(n)"]);
}

#[test]
fn in_rust() {
    let source = |code: &str| {
        format!(
            "fn main() {{
                let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
                if n >= 18 {{ {code}; }}
            }}"
        )
    };
    let refusals = ["assert!(n < 18)", r#"assert!(n < 18, "{n} is too large")"#];
    tells_apart("valid.rs", source, &refusals, &["vec![0][n]", r#"panic!("oh")"#]);
}

#[test]
fn in_a_shell() {
    let script = |code| format!("read -r n; [ \"$n\" -lt 18 ] || {code}");
    task("v.sh", script("exit 1")).run("--validator 'sh v.sh' --cases 100").passes();
    task("v.sh", script("misspelt-name")).run("--validator 'sh v.sh'").blames("status 127");
}
