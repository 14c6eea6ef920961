use super::super::document::Document;
use super::super::layout::{Item, Kind, Layout, Node};

fn layout(prose: &str) -> Layout {
    super::read(&Document::read(&format!("## Input\n\n{prose}")).unwrap()).unwrap()
}

/// Lines end with `;`, a repeat is `n{…}`, and a string is in quotes.
fn outline(nodes: &[Node]) -> String {
    let item = |item: &Item| match item {
        Item::Literal(text) => text.clone(),
        Item::Variable(it) => {
            let is_text = matches!(it.kind, Kind::Text | Kind::Joined);
            let name = if is_text { format!("'{}'", it.name) } else { it.name.clone() };
            it.indices
                .as_ref()
                .map_or(name.clone(), |at| format!("{name}[{}..{}]", at.first, at.last))
        }
    };
    let node = |node: &Node| match node {
        Node::Line(line) => Vec::from_iter(line.items.iter().map(item)).join(" "),
        Node::Repeat(indices, body) => format!("{}{{{}}}", indices.last, outline(body)),
        Node::Either(all) => Vec::from_iter(all.iter().map(|body| outline(body))).join(" | "),
    };
    Vec::from_iter(nodes.iter().map(node)).join("; ")
}

#[track_caller]
fn lays_out(prose: &str, expected: &str) {
    let layout = layout(prose);
    assert_eq!((&*outline(&layout.nodes), layout.unread), (expected, Vec::new()));
}

fn last_sentences(prose: &str) -> Vec<String> {
    super::last_line(&mut layout(prose).nodes).unwrap().sentences.clone()
}

const N: &str = "The first line contains an integer $n$ ($1 \\le n \\le 9$).";

#[test]
fn lines_of_numbers_and_arrays() {
    for (prose, expected) in [
        ("The next line has $n$ integers $w_1, w_2, \\ldots, w_n$.", "w[1..n]"),
        ("The second line contains $n-1$ integers $p_2$, ..., $p_n$.", "p[2..n]"),
        ("The second line contains $n$ integers — the weights ($1 \\le w_i \\le 5$).", "w[1..n]"),
        ("In the last line you are given three numbers $x_1, y_1$ and $len$.", "x_{1} y_{1} len"),
        ("The next line contains the price $p$ ($p < 5$) and the tax $r$ ($r < p$).", "p r"),
        ("Two integers $a, b (0 < a < b)$ are given in the second line.", "a b"),
        ("The next line starts with an integer $k$. Then follow $k$ integers $c_i$.", "k c[1..k]"),
        ("The next two lines contain strings $s$ and $t$.", "'s'; 't'"),
        (
            "The second line has $n$ integers $a_i$. The third line has $b$ in the same format.",
            "a[1..n]; b[1..n]",
        ),
    ] {
        lays_out(&format!("{N} {prose}"), &format!("n; {expected}"));
    }
}

#[test]
fn repeated_lines() {
    for (prose, expected) in [
        ("Each of the next $n-1$ lines contains two integers $u_i$ and $v_i$.", "n-1{u v}"),
        ("Then $n$ lines follow, the $i$-th of them containing an integer $h_i$.", "n{h}"),
        ("The next $n$ lines describe the wells. A well is given by integers $x$, $d$.", "n{x d}"),
        ("The next $n$ lines contain $n$ integers $g_{i1}, \\dots, g_{in}$ each.", "n{g[1..n]}"),
        ("The next $n$ lines contain $n$ integers $h_1, \\dots, h_n$, one per line.", "n{h}"),
        ("This is followed by $n$ lines of length $n$, consisting of `x` and `o`.", "n{'s'}"),
        (
            "Each of the next $n$ lines has an integer $k$ and then $k$ integers $c_j$.",
            "n{k c[1..k]}",
        ),
    ] {
        lays_out(&format!("{N} {prose}"), &format!("n; {expected}"));
    }
}

#[test]
fn tests_in_a_file() {
    let count = "The first line contains an integer $t$";
    for (prose, expected) in [
        (". Then $t$ test cases follow. Each test case is a line with one integer $x$.", "x"),
        (" — the number of tests. The first line has an integer $k$. The next has", "k"),
        (". The first and only line of each test case contains integers $a$ and $b$.", "a b"),
        (". Each test case consists of $3$ lines, each containing $3$ characters.", "3{'s'}"),
        (
            ". An empty line is written before each test case. Each test case has an integer $x$.",
            "blank[1..0]; x",
        ),
        (
            ". Then $t$ rounds follow. The first line of each round has an integer $m$. \
             The next $m$ lines contain one word each.",
            "m; m{'s'}",
        ),
    ] {
        lays_out(&format!("{count}{prose}"), &format!("t; t{{{expected}}}"));
    }
}

#[test]
fn queries_of_several_kinds() {
    let list = "\n\n- `1 x` ($x < 5$) — add;\n- \"$2$ $l$ $r$\" — ask;\n- `undo`.";
    let start = format!("{N} Each of the next $n$ lines is a query of one of");
    lays_out(&format!("{start} three types:{list}"), "n; n{1 x | 2 l r | undo}");
    assert_eq!(layout(&format!("{start} four types:{list}")).unread.len(), 1);

    let start = format!(
        "{N} Each of the next $n$ lines starts with an integer $k$ ($1 \\le k \\le 2$). \
         If $k = 1$, it is followed by one integer $x$."
    );
    lays_out(&format!("{start} If $k = 2$, two integers $l, r$ follow."), "n; n{1 x | 2 l r}");
    assert_eq!(layout(&start).unread, ["$1 \\le k \\le 2$"]);
}

#[test]
fn no_word_that_limits_a_value_is_lost() {
    for (prose, expected) in [
        (
            "$n$ distinct odd integers $a_i$ from $1$ to $m$ in rising order — the seats",
            &[
                "$a$ are distinct",
                "$a$ is odd",
                "$1 \\le a \\le m$",
                "$a$ is in rising order",
                "— the seats",
            ][..],
        ),
        ("an integer $k$ — either $3$ or $5$", &["$k$ is either $3$ or $5$"]),
        ("$n$ squarefree integers $a_i$", &["$a$ is squarefree"]),
        ("a positive integer $k$ ($k < n$)", &["$k \\ge 1$", "$k < n$"]),
        ("an integer $k$ — the size ([picture])", &["[picture]", "— the size"]),
        (
            "a string $s$ of at most $n$ lowercase letters and dots",
            &["$|s| \\le n$", "$s$ consists of lowercase letters and dots"],
        ),
        ("a binary string $s$ of length $k$ ($k < 7$)", &["$s$ is a binary string", "$|s| < 7$"]),
    ] {
        assert_eq!(last_sentences(&format!("{N} The second line contains {prose}.")), expected);
    }
}

#[test]
fn lines_whose_contents_are_never_told_are_unread() {
    let layout = layout(&format!("{N} The next $n$ lines describe the moves."));
    assert_eq!(layout.unread, ["The next $n$ lines describe the moves"]);
}

#[test]
fn conventions_are_dropped_and_limits_beside_them_are_not() {
    for (remark, expected) in [
        ("The numbers on a line are separated by single spaces.", &[][..]),
        ("Assume that the huts are numbered from $1$ to $n$. Vertex 1 is the root.", &[]),
        (
            "Each character is either `x` or `o`, denoting a side.",
            &["Each character is `x` or `o`"],
        ),
        ("Mind that $k$ needs a 64-bit type.", &[]),
        (
            "It is guaranteed that the sum fits a 32-bit type.",
            &["It is guaranteed that the sum fits a 32-bit type"],
        ),
        ("The $i$-th integer is $a_i$ ($a_i < 5$), the toll.", &["$a_i < 5$", "— the toll"]),
    ] {
        assert_eq!(
            last_sentences(&format!("{N} The next line has $n$ integers. {remark}")),
            expected
        );
    }
}

#[test]
fn a_gloss_can_give_a_string_its_length() {
    let start =
        "The first line has two integers $k$ and $m$ — the number of cuts and the length of";
    let sentences =
        |of| last_sentences(&format!("{start} {of}. The second line has a string $s$."));
    assert_eq!(sentences("the string"), ["$|s| = m$"]);
    assert!(sentences("each piece").is_empty() && sentences("the string $t$").is_empty());
}
