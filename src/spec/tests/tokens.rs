//! Tokens with parts, lines of text, lists with no written length, and long integers.

use super::{assert_valid, cases, narrowed, spec};
use crate::spec::Spec;

type Relation = fn(&usize, &usize) -> bool;

const TIME: &str = "h:m | 0 <= h < 24; 0 <= m < 60; padded(h, m, 2)";

pub(super) fn listed(spec: &Spec) -> Vec<String> {
    spec.enumerate().flatten().map(|input| String::from_utf8(input).unwrap()).collect()
}

pub(super) fn largest(spec: &Spec) -> String {
    let mut input = Vec::new();
    assert_eq!(spec.generator().write_largest(0, &mut input).unwrap(), None, "{}", spec.text());
    spec.read_strictly(&input).unwrap();
    String::from_utf8(input).unwrap()
}

pub(super) fn assert_errors(bad: &[(&str, &str)]) {
    for (text, expected) in bad {
        let error = Spec::compile("input.spec", &text.replace(" / ", "\n"), "").expect_err(text);
        assert!(error.to_string().contains(expected), "{text}\n{error}");
    }
}

pub(super) fn assert_refusals(refusals: &[(&str, &str, &str)]) {
    for (text, input, expected) in refusals {
        let error = spec(text).recover(input.replace(" / ", "\n").as_bytes()).expect_err(input);
        assert!(error.to_string().contains(expected), "{text}\n{error}");
    }
}

#[test]
fn there_are_as_many_inputs_as_there_should_be() {
    let known = [
        (TIME, 24 * 60),
        ("{h m} | 0 <= h < 200; 0 <= m < 3; padded(h, 2)", 100 * 3),
        ("{c r} | c in [ab]; len(c) <= 2; -1 <= r <= 10", 6 * 12),
        ("{a op b} | 0 <= a <= 1; op in {\"+\", \"-\"}; -1 <= b <= 1", 2 * 2 * 3),
        ("x/y | decimals(x, 1); -1 <= x <= 1; y in [a]; 0 <= len(y) <= 2", 21 * 2),
        ("repeat hidden t | t <= 2 /     a[hidden k] 0 | 0 <= k <= 1; 0 <= a <= 2 / 0", 2 + 4),
        // Only the letters inside can be spaces.
        ("s | s in [a ]; 0 <= len(s) <= 5", 1 + 1 + 1 + 2 + 4 + 8),
        ("a[hidden k] | 0 <= k <= 3; 1 <= a <= 2", 1 + 2 + 4 + 8),
        ("a[hidden k] 0 | k <= 2; 0 <= a <= 2", 2 + 4),
        ("repeat hidden t | t <= 2 /     h:m | 0 <= h, m <= 1 / \"0:0\"", 3 + 9),
        ("repeat hidden t | t <= 1 /     s | s in [E ]; len(s) <= 3 / \"E\"", 3),
    ];
    for (text, count) in known {
        let spec = spec(text);
        let mut inputs = listed(&spec);
        inputs.iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
        inputs.sort();
        inputs.dedup();
        assert_eq!(inputs.len(), count, "{text}");
    }
}

#[test]
fn untidy_tokens_and_lines_read_as_the_clean_ones() {
    let untidy = [
        (TIME, "9:5\r\n", "09:05\n"),
        ("x | -99 <= x <= 99; padded(x, 3)", "-7", "-007\n"),
        (
            "n s | 1 <= n <= 9; s in [a-z ]; len(s) <= 9 / k | k == 1",
            " 3  a  b \t\r\n1",
            "3 a  b\n1\n",
        ),
        ("s | s in [a ]; 0 <= len(s) <= 3 / k | k == 1", "\r\n1", "\n1\n"),
        ("a[hidden k] | k <= 3; 1 <= a <= 9 / b | b == 1", "\n 4\t5 \r\n1\r\n", "4 5\n1\n"),
        ("a[hidden k] | 0 <= k <= 3; 1 <= a <= 9 / b | b == 1", " \r\n1\r\n", "\n1\n"),
    ];
    for (text, input, clean) in untidy {
        let spec = spec(text);
        assert_eq!(spec.write(&spec.read(input.as_bytes()).unwrap()), clean.as_bytes());
        assert!(spec.read_strictly(input.as_bytes()).is_err());
    }
}

#[test]
fn items_that_touch_without_a_sign_are_still_tokens_of_their_own() {
    assert_eq!(listed(&spec("x-1 \"a\"y set for | x, y, set, for == 2")), ["2 -1 a 2 2 2\n"]);
}

#[test]
fn a_refusal_names_the_part() {
    assert_refusals(&[
        (TIME, "12:60", "m is 60, which breaks `0 <= m < 60`"),
        (TIME, "12.30", "expected a token like `h:m`, but found `12.30`"),
        (TIME, "12:", "expected a token like `h:m`"),
        ("x | 1 <= x <= 10^40", "12a", "expected a whole number for `x`, but found `12a`"),
        ("x | 1 <= x <= 10^40", "-5", "breaks `1 <= x <= 10^40`"),
        ("x | 1 <= x <= 10^40", "05", "x[1] is 0, which breaks `1 <= x <= 10^40`"),
        ("s | s in [a-z ]; len(s) <= 5", "\0a", "breaks `s in [a-z ]`"),
        ("s | s in [a-z ]; len(s) <= 5", "ab cde", "len(s) is 6"),
        ("a[hidden k] | k <= 2; 1 <= a <= 9", "1 2 3", "k is 3"),
    ]);
}

#[test]
fn an_unclear_layout_is_refused() {
    assert_errors(&[
        ("{a b} | 1 <= a, b <= 99", "nothing shows where one part of this token ends"),
        ("s-x | s in [a-]; len(s) <= 2; 1 <= x <= 9", "nothing shows where one part"),
        ("a.b | decimals(a, 1); 1 <= a, b <= 9", "nothing shows where one part"),
        ("{a[2] \",\"} | 1 <= a <= 9", "single values and literals"),
        ("{a \":\" b | 1 <= a, b <= 9", "expected `}` here"),
        ("a: b | 1 <= a, b <= 9", "no blanks between them"),
        ("a:b\"pm\" | 1 <= a, b <= 9", "put such a token in braces"),
        ("a, b | 1 <= a, b <= 9", "items are separated by blanks"),
        ("s n | s in [a ]; len(s) <= 3; n == 1", "runs to the end of its line"),
        ("a[hidden k] x | k <= 3; 1 <= a, x <= 9", "nothing shows where this list stops"),
        ("x | 1 <= x <= 9; padded(x)", "write `padded(x, 2)`"),
        ("x | 1 <= x <= 9 / y | y == 1; padded(x, 2)", "`padded` stands once"),
        ("x | x <= 10^100", "`x` has no lower limit"),
        ("x | 10^101 <= x <= 10^100", "no input can meet"),
        ("x | 1 <= x <= 10^100; x % 2 == 0", "is only compared"),
        ("x | 1 <= x <= 10^100; x == 1 or x == 2", "is only compared"),
        ("x | 1 <= x <= 10^100 / a[x] | a == 1", "this is text, not a number"),
        ("a[2] | |a| <= 10^100; distinct(a)", "the number may be negative"),
        ("x | 1 <= x <= 10^100 / either /     1 | x <= 5 /     2", "in its own block"),
    ]);
}

/// Long integers near these, in order.
fn landmarks() -> Vec<String> {
    let power = |lead: &str, digit: &str, last: &str| format!("{lead}{}{last}", digit.repeat(49));
    let mut positive = Vec::from(["1", "9", "10", "12", "21", "99", "100"].map(str::to_owned));
    for (lead, digit, lasts) in
        [("", "9", "89"), ("1", "0", "012"), ("24", "9", "9"), ("25", "0", "01")]
    {
        positive.extend(lasts.chars().map(|last| power(lead, digit, &last.to_string())));
    }
    let negative = positive.iter().rev().map(|it| format!("-{it}"));
    negative.chain(["0".to_owned()]).chain(positive.iter().cloned()).collect()
}

#[test]
fn long_integers_compare_as_numbers_do() {
    let numbers = landmarks();
    let at = |number: &str| numbers.iter().position(|it| it == number).unwrap();
    let (zeros, nines) = ("0".repeat(50), "9".repeat(50));
    let ranges = [
        ("1 <= x <= 10^50", "1".to_owned(), format!("1{zeros}")),
        ("-1e50 < x < 10^50", format!("-{nines}"), nines.clone()),
        ("|x| <= 25 * 10^50", format!("-25{zeros}"), format!("25{zeros}")),
        ("2.5e51 > x >= 10^50 - 1", nines.clone(), format!("24{nines}")),
        ("-10^50 - 1 <= x <= -12", format!("-1{}1", &zeros[1..]), "-12".to_owned()),
        ("0 <= x <= 100^25; x <= 21", "0".to_owned(), "21".to_owned()),
    ];
    for (clause, low, high) in ranges {
        let spec = spec(&format!("x | {clause}"));
        for (place, number) in numbers.iter().enumerate() {
            let is_valid = (at(&low)..=at(&high)).contains(&place);
            assert_eq!(spec.read(number.as_bytes()).is_ok(), is_valid, "{clause}: {number}");
        }
        assert!(["-0", "01", "-", "+1"].iter().all(|it| spec.read(it.as_bytes()).is_err()));
        cases(&spec, 100, 99).iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
    }
    let relations: [(_, Relation); 5] = [
        ("<", usize::lt),
        ("<=", usize::le),
        (">", usize::gt),
        ("==", usize::eq),
        ("!=", usize::ne),
    ];
    for (sign, holds) in relations {
        let spec = spec(&format!("x y | -1e60 <= x, y <= 1e60; x {sign} y"));
        for (x, y) in (0..numbers.len()).flat_map(|x| (0..numbers.len()).map(move |y| (x, y))) {
            let input = format!("{} {}", numbers[x], numbers[y]);
            assert_eq!(spec.read(input.as_bytes()).is_ok(), holds(&x, &y), "{sign}: {input}");
        }
        cases(&spec, 100, 99).iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
    }
}

#[test]
fn where_narrows_a_long_integer() {
    let spec = narrowed("l r | -10^100 <= l < r <= 10^100", "-11 <= l; r <= 11; l != 0");
    assert_eq!(listed(&spec).len(), 23 * 22 / 2 - 11);
}

#[test]
fn each_reaches_its_largest_size() {
    assert_eq!(largest(&spec(TIME)), "23:59\n");
    assert_eq!(largest(&spec("x | 1 <= x <= 10^10000")), format!("1{}\n", "0".repeat(10_000)));
    assert_eq!(largest(&spec("l r | 0 <= l < r < 10^5000")).len(), 10_002);
    assert_eq!(largest(&spec("s | s in [a-z ]; len(s) <= 1e4")).len(), 10_001);
    assert_eq!(largest(&spec("a[hidden k] | k <= 1e4; 1 <= a <= 9")).len(), 20_000);
}

#[test]
fn the_shapes_of_a_long_integer_are_not_all_its_limit() {
    let (spec, mut inputs) = (spec("x | 1 <= x <= 10^100"), std::collections::BTreeSet::new());
    for shape in spec.shapes() {
        let mut input = Vec::new();
        spec.generator().write_shaped(spec.top_size(), shape, None, 1, &mut input).unwrap();
        assert!(input.len() > 100, "{shape}");
        inputs.insert(input);
    }
    assert!(inputs.len() > 8, "{}", inputs.len());
}
