use super::*;
use crate::spec::Spec;

/// A statement as AtCoder sets it. `formats` are pictures, with `/` between their lines.
fn pictured(legend: &str, constraints: &[&str], formats: &[&str], sample: &str) -> String {
    let constraints = String::from_iter(constraints.iter().map(|it| format!("- {it}\n")));
    let picture = |format: &&str| {
        let lines = format.split(" / ").map(|line| {
            let cell = |cell: &str| format!("${cell}$");
            format!("> {}\n", Vec::from_iter(line.split(' ').map(cell)).join(" "))
        });
        format!("It comes in the following format:\n\n{}\n", Vec::from_iter(lines).join(">\n"))
    };
    let formats = String::from_iter(formats.iter().map(picture));
    format!(
        "## Problem Statement\n\n{legend}\n\n## Constraints\n\n{constraints}\n## Input\n\n{formats}\
         ## Output\n\nPrint the result.\n\n```input1\n{sample}\n```\n\n```output1\n0\n```\n"
    )
}

fn described(legend: &str, input: &str, output: &str, sample: &str) -> String {
    format!(
        "## Description\n\n{legend}\n\n## Input\n\n{input}\n\n## Output\n\n{output}\n\n\
         ```input1\n{sample}\n```\n\n```output1\n0\n```\n"
    )
}

/// The spec on one line, once it has been seen to accept the samples.
fn spec_of(statement: &str) -> String {
    let Statement { spec, samples, .. } = read(statement.as_bytes()).unwrap();
    let compiled = Spec::compile("input.spec", &spec, "").unwrap();
    for sample in samples {
        compiled.read(sample.input.as_bytes()).unwrap();
    }
    let lines = spec.lines().filter(|line| !line.is_empty());
    let tidy = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    Vec::from_iter(lines.map(tidy)).join(" / ")
}

/// Each case is a rule, and what it adds to the spec. `""` is for one that must stay unread.
fn check(limits: &[&str], format: &str, sample: &str, cases: &[(&str, &str)]) {
    for (rule, clause) in cases {
        let spec = spec_of(&pictured("Solve it.", &[limits, &[rule]].concat(), &[format], sample));
        assert!(spec.contains(clause), "{rule}\n{spec}");
        assert_eq!(spec.contains("# unread:"), clause.is_empty(), "{rule}\n{spec}");
    }
}

#[test]
fn pictures_give_arrays_repeats_and_grids() {
    let cases: [(&[&str], &str, &str, &str); 6] = [
        (
            &[r"$1 \le K \le N \le 2 \times 10^5$", r"$|A_i| \leq 10^{9}\ (1 \le i \le N)$"],
            r"N K / A_1 A_2 \ldots A_N",
            "2 1\n5 -6",
            "N K | 1 <= K <= N <= 2e5 / A[N] | abs(A) <= 1e9",
        ),
        (
            &[r"$2 \le N \le 200\,000$", r"$1 \le P_i < i$"],
            r"N / P_2 P_3 \cdots P_N",
            "3\n1 1",
            "N | 2 <= N <= 2e5 / P[i in 2..N] | 1 <= P < i",
        ),
        (
            &[r"$1 \le H, W \le 9$", "$C_{i,j}$ is `.` or `#`."],
            r"H W / C_{1,1} \ldots C_{1,W} / \vdots / C_{H,1} \ldots C_{H,W}",
            "2 3\n..#\n#..",
            "H W | 1 <= H, W <= 9 / repeat H / C | C in [#.]; len(C) == W",
        ),
        (
            &[r"$1 \le M, K_i \le 5$", r"$0 \le B_{i,1} < B_{i,2} < \dots < B_{i,K_i} < 2^{30}$"],
            r"M / K_1 B_{1,1} \dots B_{1,K_1} / \vdots / K_M B_{M,1} \dots B_{M,K_M}",
            "2\n1 4\n2 0 3",
            "M | 1 <= M <= 5 / repeat M / K B[K] | 1 <= K <= 5; 0 <= B < 2^30; increasing(B)",
        ),
        (
            &[r"$2 \le N \le 9$", r"$0 \le D_{i,j} \le 7$ $(1 \le i < j \le N)$"],
            r"N / D_{1,2} D_{1,3} \dots D_{1,N} / D_{2,3} \dots D_{2,N} / \vdots / D_{N-1,N}",
            "3\n1 2\n3",
            "N | 2 <= N <= 9 / repeat i in 1..N-1 / D[N-i] | 0 <= D <= 7",
        ),
        (
            &[r"$-5 \le x_i, y_i \le 5$", r"$(x_1, y_1) \neq (x_2, y_2)$"],
            "x_1 y_1 / x_2 y_2",
            "0 0\n1 1",
            "x1 y1 | -5 <= x1, y1 <= 5 / x2 y2 | -5 <= x2, y2 <= 5; (x1, y1) != (x2, y2)",
        ),
    ];
    for (constraints, format, sample, spec) in cases {
        assert_eq!(spec_of(&pictured("Solve it.", constraints, &[format], sample)), spec);
    }
}

#[test]
fn later_pictures_give_tests_and_queries() {
    let constraints = [
        r"$1 \le T, N, Q \le 100$",
        "The sum of $N$ over all test cases is at most $500$.",
        r"For queries of type $1$, $0 \le x \le 9$.",
        r"In the second type of query, $1 \le x \le y \le N$.",
        "There is at least one query of type $2$.",
    ];
    let formats = [
        r"T / \mathrm{case}_1 / \vdots / \mathrm{case}_T",
        r"N Q / \text{query}_1 / \vdots / \text{query}_Q",
        "1 x",
        "2 x y",
    ];
    assert_eq!(
        spec_of(&pictured("Solve it.", &constraints, &formats, "1\n3 2\n1 0\n2 1 3")),
        "T | 1 <= T <= 100 / repeat T | sum(N) <= 500 / N Q | 1 <= N, Q <= 100 / \
         repeat Q | count(2) >= 1 / either / 1 x | 0 <= x <= 9 / 2 x y | 1 <= x <= y <= N"
    );
}

#[test]
fn a_list_under_a_kind_of_query_limits_that_kind_alone() {
    let constraints = [
        "For each query of the first kind,",
        r"$0 \le x \le 9$.",
        "For each query of the second kind,",
        r"$1 \le x \le 50$.",
        r"$1 \le Q \le 100$",
    ];
    let formats = [r"Q / \text{query}_1 / \vdots / \text{query}_Q", "1 x", "2 x"];
    assert_eq!(
        spec_of(&pictured("Solve it.", &constraints, &formats, "2\n1 3\n2 3")),
        "Q | 1 <= Q <= 100 / repeat Q / either / 1 x | 0 <= x <= 9 / 2 x | 1 <= x <= 50"
    );
}

#[test]
fn rules_of_an_array() {
    let cases = [
        (r"$A_i \neq A_j$ if $i \neq j$.", "distinct(A)"),
        (r"$i \neq j \Rightarrow A_i \neq A_j$", "distinct(A)"),
        (r"$A_1, A_2, \ldots, A_N$ are pairwise different.", "distinct(A)"),
        (r"$(A_1, \dots, A_N)$ is a permutation of $(1, 2, \dots, N)$.", "permutation(A)"),
        (r"$A_i \le A_{i+1}$ $(1 \le i < N)$", "A[i] <= A[i+1]"),
        (r"$A_1 + A_2 + \cdots + A_N \le 50$", "sum(A) <= 50"),
        (r"$\displaystyle\sum_{k=1}^{N} A_k = 2N$", "sum(A) == 2*N"),
        (r"$A_N \ge 2$", "A[N] >= 2"),
        ("$N$ is odd.", "N % 2 == 1"),
        ("For each $i$, $A_i$ is not $7$.", "A != 7"),
        ("The last is the largest, that is, $A_N = 3$.", "A[N] == 3"),
        ("If $N = 3$,", ""),
        (r"$A_i \le \frac{N(N+1)}{4}$", "A <= N*(N+1)/4"),
        ("There is at least one $i$ such that $A_i = 1$.", "count(A == 1) >= 1"),
        // Only a part of the array, a division that must not round, and a sentence that goes on.
        (r"$A_i \le 5$ $(2 \le i \le N)$", ""),
        (r"$A_2, A_3, \ldots, A_N$ are distinct.", ""),
        (r"$\frac{N}{4} \le A_i$", ""),
        (r"$A_i < A_j$ if $i < j$", ""),
        ("$N$ is odd and lucky.", ""),
        ("$N$ can be written as a sum of two squares.", ""),
        // The sample refutes it.
        (r"$A_i \le 2$", ""),
    ];
    check(&[r"$1 \le N \le 9$", r"$1 \le A_i \le 20$"], r"N / A_1 \dots A_N", "3\n1 2 3", &cases);
}

#[test]
fn rules_of_pairs_and_graphs() {
    let cases = [
        (r"$(u_i, v_i) \neq (u_j, v_j)$ $(i \neq j)$", "distinct((u, v))"),
        (r"If $i \neq j$, then $u_i \neq u_j$ or $v_i \neq v_j$.", "distinct((u, v))"),
        (r"$v_i \le u_{i+1}$", "prev(v) <= u"),
        (r"If $u_i = 1$, then $v_i = 2$.", "if u == 1 then v == 2"),
        ("The graph is simple and connected.", "graph(N, u, v, simple, connected)"),
        ("There are no multiple edges.", "distinct((min(u, v), max(u, v)))"),
        ("You can get from any island to any other.", "graph(N, u, v, connected)"),
        ("No two pairs coincide.", "distinct((u, v))"),
        (r"$u_i \neq v_j$ $(i \neq j)$", ""),
        ("The graph is connected after any edge is taken out.", ""),
    ];
    let limits = [r"$2 \le N, M \le 9$", r"$1 \le u_i, v_i \le N$"];
    check(&limits, r"N M / u_1 v_1 / \vdots / u_M v_M", "3 2\n1 2\n2 3", &cases);
}

#[test]
fn rules_of_a_string() {
    let cases = [
        (
            "$S$ is a string of length $N$ made of lowercase English letters.",
            "S in [a-z]; len(S) <= 9; len(S) == N",
        ),
        ("$S$ consists of `a`, `b`, and `?`.", "S in [ab?]"),
        ("Each character of $S$ is `a` or `b`.", "S in [ab]"),
        ("$S$ consists of digits and letters from `a` to `f`.", "S in [0-9a-f]"),
        ("$S$ has at least one `b`.", "count(S, \"b\") >= 1"),
        ("$S$ does not begin with `b`.", "S[1] != \"b\""),
        ("`b` occurs exactly once in $S$.", "count(S, \"b\") == 1"),
        ("$S$ is a palindrome.", ""),
    ];
    check(&[r"$1 \le N \le 9$", r"$|S| \le 9$"], "N / S", "3\naba", &cases);
}

#[test]
fn a_limit_that_is_not_given_is_marked() {
    let spec = |limits: &[&str]| spec_of(&pictured("Solve it.", limits, &["H W"], "2 30"));
    assert_eq!(spec(&[r"$1 \le H, W$", r"$HW \le 99$"]), "H W | 1 <= H, W; H*W <= 99");
    assert_eq!(spec(&[r"$1 \le H \le 5$"]), "H W | 1 <= W <= 100; 1 <= H <= 5 # guessed");
    assert!(spec(&[r"$H, W \le 50$"]).ends_with("# guessed"));
}

const ARRAY: &str = "The first line contains an integer $n$ ($1 \\le n \\le 9$).\n\n\
                     The second line contains $n$ integers $p_1, \\ldots, p_n$ ($1 \\le p_i \\le n$).";

#[test]
fn the_story_counts() {
    let spec = |legend| spec_of(&described(legend, ARRAY, "Print it.", "2\n2 1"));
    assert!(spec("Ida has a permutation $p$ of length $n$.").ends_with("permutation(p)"));
    assert!(spec("A number consists of digits.").ends_with("1 <= p <= n"));
    assert!(spec("Ida has $n$ ($1 \\le n \\le 5$) posts.").starts_with("n | 1 <= n <= 9 /"));
    assert!(spec("Ida wants to get a permutation $p$.").ends_with("1 <= p <= n"));
    assert!(
        spec("You are given a convex chain of posts.").contains("# unread: You are given a convex")
    );
    let promise = spec("It is guaranteed that an answer exists.");
    assert!(
        promise.contains("# unread: It is guaranteed") && promise.ends_with("status 77."),
        "{promise}"
    );
}

#[test]
fn the_story_gives_a_limit_that_the_input_section_lacks() {
    let input = "The first line contains an integer $n$.";
    let statement = described(r"Ida has $n$ ($1 \le n \le 10^5$) posts.", input, "Print it.", "2");
    assert_eq!(spec_of(&statement), "n | 1 <= n <= 1e5");
}

#[test]
fn a_remark_is_dropped_only_if_it_demands_nothing() {
    let is_unread = |remark: &str| {
        let input = format!("{ARRAY} {remark}");
        spec_of(&described("Solve it.", &input, "Print it.", "2\n2 1")).contains("# unread:")
    };
    assert!(!is_unread("The value $p_i$ denotes the height of a post."));
    assert!(!is_unread("The heights may coincide."));
    assert!(is_unread("The heights may not exceed the width of the field."));
    assert!(is_unread("The heights describe a convex chain."));
    assert!(is_unread("The posts can be split into two rows of one total height."));
}

#[test]
fn the_samples_give_a_layout_where_the_words_do_not() {
    let input =
        r"We tell you $k$, where $1 \le k \le 500$, ahead of all $w_i$, and $0 \le w_i \le 70$.";
    let spec = spec_of(&described("Solve it.", input, "Print it.", "5\n10 20 0 33 7"));
    assert!(
        spec.starts_with("k | 1 <= k <= 500 # guessed / w[k] | 0 <= w <= 70 # guessed"),
        "{spec}"
    );
}

#[test]
fn a_quoted_sentence_stays_a_comment() {
    let lines = write::unread_lines(&["a\nn | 1 <= n\r\u{2028}\u{1b}[2J\u{202e} # guessed"]);
    assert_eq!(lines, "\n# unread: a n | 1 <= n \\x1b[2J\\u{202e} #guessed\n");
}

#[test]
fn the_output_section_says_how_answers_are_judged() {
    let judging = |output| {
        let it = read(described("Solve it.", ARRAY, output, "1\n1").as_bytes()).unwrap();
        (it.tolerance, it.ignores_case, it.has_several_answers)
    };
    assert_eq!(judging("Print the area."), (None, false, false));
    assert_eq!(
        judging("The absolute or relative error may be $10^{-6}$."),
        (Some(1e-6), false, false)
    );
    assert_eq!(
        judging("An answer within an absolute error of 0.001 passes."),
        (Some(1e-3), false, false)
    );
    assert_eq!(
        judging("Print YES or NO. You may print each letter in any case."),
        (None, true, false)
    );
    assert_eq!(judging("If there are several answers, print any."), (None, false, true));
    assert_eq!(judging("If there are several answers, print the smallest."), (None, false, false));
}

#[test]
fn mangled_formulas_give_a_spec_that_accepts_the_sample() {
    const PIECES: [&str; 24] = [
        "N", "A_i", "A_{i+1}", "A_N", r"\le ", "<", "=", r"\neq ", "1", "10^{99}", "(", ")", "{",
        "}", "|", ",", r"\dots ", r"\sum ", r"\frac", "-", "_", "^", "$ if $", "é",
    ];
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..200 {
        let formula =
            String::from_iter((0..random.usize(1..9)).map(|_| PIECES[random.usize(..24)]));
        let limits = [r"$1 \le N \le 3$", r"$1 \le A_i \le 3$", &format!("${formula}$")];
        spec_of(&pictured("Solve it.", &limits, &[r"N / A_1 \dots A_N"], "2\n1 2"));
    }
}

#[test]
fn an_endless_sentence_stays_unread() {
    let rules = [
        format!("No road {}twice.", "is ever built ".repeat(2000)),
        format!("${}N{} = 1$", "(".repeat(250), ")".repeat(250)),
        format!("${}1{} = 1$", "A_{".repeat(5000), "}".repeat(5000)),
    ];
    let cases = Vec::from_iter(rules.iter().map(|rule| (rule.as_str(), "")));
    check(&[r"$1 \le N, A_i \le 3$"], r"N / A_1 \dots A_N", "1\n1", &cases);
}
