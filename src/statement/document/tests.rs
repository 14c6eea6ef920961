use std::time::Duration;

use super::{Document, Example, MAX_BYTES, Passage};

fn read(text: &str) -> Document {
    Document::read(text).unwrap()
}

fn prose(text: &str) -> Vec<Passage> {
    vec![Passage::Prose(text.into())]
}

fn sample(input: &str, answer: &str) -> Example {
    Example { input: input.into(), answer: answer.into() }
}

fn input_of(html: &str) -> Vec<Passage> {
    read(&format!("<h2>Input</h2><p>{html}</p>")).input
}

#[test]
fn a_codeforces_page_gives_its_sections_samples_and_limits() {
    let document = read(include_str!("../../../tests/statements/codeforces.html"));
    assert!(document.legend.ends_with("Find the heaviest run of crates that is not empty."));
    let Passage::Prose(input) = &document.input[0] else { panic!() };
    assert!(input.contains(r"integer $n$ ($1 \le n \le 2 \cdot 10^5$) — the number"), "{input}");
    assert_eq!(document.samples, [sample("2\n3\n4 -1 2\n1\n7\n", "5\n7\n")]);
    assert_eq!(document.time_limit, Some(Duration::from_millis(1500)));
    assert_eq!(document.memory_limit, Some(256 << 20));
}

#[test]
fn an_atcoder_page_is_read_in_english() {
    let document = read(include_str!("../../../tests/statements/atcoder.html"));
    assert_eq!(document.constraints.lines().next(), Some(r"- $1 \leq N \leq 100$"));
    assert_eq!(document.input[1], Passage::Format("$N$\n$A_1$ $\\ldots$ $A_N$".into()));
    assert_eq!(document.samples, [sample("3\n1 2 3\n", "2.0\n")]);
    assert_eq!(document.memory_limit, Some(1 << 30));
}

#[test]
fn formulas_come_out_alike_however_they_were_drawn() {
    let katex = r#"<span class="katex"><span class="katex-mathml"><math><semantics><mi>a</mi>
        <annotation encoding="application/x-tex">a_{i} &lt; 10^{9}</annotation></semantics></math>
        </span><span class="katex-html">ai&lt;109</span></span>"#;
    for html in [
        "$$$a_{i} &lt; 10^{9}$$$",
        r"\( a_{i} &lt; 10^{9} \)",
        r#"<span class="tex-span"><i>a</i><sub><i>i</i></sub>&thinsp;&lt; 10<sup>9</sup></span>"#,
        r#"<span class="MathJax_Preview"></span><span class="MathJax"><nobr>ai&lt;109</nobr></span><script type="math/tex">a_{i} < 10^{9}</script>"#,
        r#"<mjx-container class="MathJax"><mjx-math><mjx-c></mjx-c></mjx-math><mjx-assistive-mml><math><msub><mi>a</mi><mi>i</mi></msub><mo> &lt; </mo><msup><mn>10</mn><mn>9</mn></msup></math></mjx-assistive-mml></mjx-container>"#,
        katex,
        &format!("<var>{katex}</var>"),
    ] {
        assert_eq!(input_of(html), prose("$a_{i} < 10^{9}$"), "{html}");
    }
    assert_eq!(input_of("$n$ is <img src=f.png>, <tt>$</tt>"), prose("$n$ is [picture], `$`"));
}

#[test]
fn samples_in_a_table_or_under_bare_labels_are_paired() {
    let start = "<h2>Input</h2><p>One number.</p><h2>Output</h2><p>Twice that.</p>";
    for samples in [
        "<table><tr><th>Sample Input 1<th>Sample Output 1<tr><td><pre>\n2\n</pre><td><pre>4</pre>",
        "<h1>Example</h1><p>Input:</p><pre>2</pre><p>Output:</p><pre>4</pre><pre>2 + 2</pre>",
    ] {
        assert_eq!(read(&format!("{start}{samples}")).samples, [sample("2\n", "4\n")]);
    }
}

#[test]
fn markdown_leaves_formulas_alone() {
    let document =
        read("## Input\n\n*Two* numbers: $ a_1 *b_1* c \\, <d$ and `x_y`.\n\n> $N$\n>\n> $S$");
    let expected = Passage::Prose(r"Two numbers: $a_1 *b_1* c \, <d$ and `x_y`.".into());
    assert_eq!(document.input, [expected, Passage::Format("$N$\n$S$".into())]);
    let document = read(include_str!("../../../tests/statements/queries.md"));
    assert_eq!(document.samples, [sample("3 2\n1 2 5\n2 1 3\n", "5\n")]);
}

#[test]
fn latex_gives_its_sections_samples_and_limits() {
    let document = read(include_str!("../../../tests/statements/polygon.tex"));
    let Passage::Prose(input) = &document.input[0] else { panic!() };
    assert!(input.contains("($1 \\le n, m \\le 50$) — the size"), "{input}");
    assert!(input.contains("\"`.`\" or \"`#`\"") && !input.contains("draft"), "{input}");
    assert_eq!(document.samples, [sample("2 3\n.#.\n...\n", "YES\n")]);
    assert_eq!(document.time_limit, Some(Duration::from_secs(3)));
}

#[test]
fn copied_formulas_are_marked_and_lost_powers_are_doubted() {
    let expected = "It has $n$ integers $a_{1},a_{2},…,a_{n}$ ($1≤a_{i}≤10^{9}$) in a row.";
    for copy in [
        "It has n integers a1,a2,…,an (1≤ai≤109) in a row.",
        "It has nn integers a1,a2,…,ana1,a2,…,an (1≤ai≤1091≤ai≤109) in a row.",
        "It has 𝑛\n integers 𝑎1,𝑎2,…,𝑎𝑛\n (1≤𝑎𝑖≤109\n) in a row.",
    ] {
        let document = read(&format!("Input\n{copy}\n"));
        assert_eq!(document.input, prose(expected));
        assert!(document.is_flattened);
    }
    assert!(read("Input\nOne integer x (0 ≤ x < 230).").is_flattened);
    let typed = read("Input\nOne integer x (1 <= x <= 2 * 10^5).");
    assert_eq!(typed.input, prose("One integer $x$ ($1 <= x <= 2 * 10^5$)."));
    assert!(!typed.is_flattened);
}

#[test]
fn a_copy_of_katex_keeps_its_scripts_and_its_samples_lose_their_explanations() {
    let document = read(
        "Constraints\n1≤N≤10 \n5\n \n1≤A \ni\n\u{200b}\n ≤N\nInput\nIt has this format:\n\nN \nK\nA \n1\n\
         \u{200b}\n  \n… \nA \nN\n\u{200b}\n \nOutput\nPrint it.\n\nSample Input 1\nCopy\n1 1\n1\n\
         Sample Output 1\nCopy\n7\nThe only way is to wait.\n",
    );
    assert_eq!(document.constraints, "$1≤N≤10^{5}$\n$1≤A_{i}≤N$");
    assert_eq!(document.input[1], Passage::Format("$N$ $K$\n$A_{1}$ $…$ $A_{N}$".into()));
    assert_eq!(document.samples, [sample("1 1\n1\n", "7\n")]);
    assert!(!document.is_flattened);
}

#[test]
fn a_copied_answer_ends_where_words_begin() {
    for (copy, answer) in [
        ("Yes\nNo\nLet \nx be 2.", "Yes\nNo\n"),
        ("1 2\n(x,y)=(1,2) is best.", "1 2\n"),
        ("4\n\n2 2", "4\n"),
        ("no way out\nno way in", "no way out\nno way in\n"),
    ] {
        let document = read(&format!("Sample Input 1\n0\nSample Output 1\n{copy}\n"));
        assert_eq!(document.samples, [sample("0\n", answer)]);
    }
}

#[test]
fn what_is_no_statement_is_refused_with_the_cause() {
    let problem = "<div>time limit per test</div><div>1 second</div>";
    for (text, cause) in [
        (" \n", "empty"),
        ("%PDF-1.7", "PDF"),
        ("PK\0\0", "no text"),
        (&"x".repeat(MAX_BYTES + 1), "at most 8 MiB"),
        (&"word ".repeat(14_000), "at most 64 KiB"),
        (&problem.repeat(2), "several problems"),
    ] {
        let error = Document::read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    for (start, nested) in [("<p></p>", "<b>"), ("# Input\n", ">"), ("\\InputFile", "{")] {
        let mut document = read(&format!("{start}{}deep", nested.repeat(5_000)));
        assert!(document.texts().any(|text| text.contains("deep")));
    }
}
