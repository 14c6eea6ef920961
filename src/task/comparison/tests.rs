use super::*;

fn matches(mode: &str, expected: &str, output: &str) -> bool {
    let comparison = Comparison { mode: mode.parse().unwrap(), ignore_case: false };
    comparison.matches(expected.as_bytes(), output.as_bytes())
}

#[test]
fn tokens_ignore_spacing_and_nothing_else() {
    assert!(matches("tokens", "1 2\n", "\u{feff}1\t2 \r\n\n"));
    assert!(matches("tokens", "", "\n"));
    for output in ["1", "1 2 3", "12", "1 02", ""] {
        assert!(!matches("tokens", "1 2\n", output), "{output}");
    }
}

#[test]
fn the_first_token_or_line_is_compared_alone() {
    assert!(matches("first-token", "YES 1 2\n", "\u{feff}\n YES\n3"));
    assert!(matches("first-line", "2 5\n1 2\n", "\n2  5 \r\n7"));
    assert!(matches("first-line", "YES", "YES\n1 2\n") && matches("first-token", "", "\n"));
    for output in ["", "2", "2\n5\n", "2 5 1\n2\n", "2 50\n"] {
        assert!(!matches("first-line", "2 5\n1 2\n", output), "{output}");
    }
    for output in ["", "YES1", "NO YES"] {
        assert!(!matches("first-token", "YES 1\n", output), "{output}");
    }
}

#[test]
fn reals_may_be_off_by_an_absolute_or_a_relative_error() {
    let cases = [
        ("0.000001", "0.000002", true),
        ("0.000001", "0.0000021", false),
        ("1000000000.0", "1000000900", true),
        ("1000000000.0", "1000001100", false),
        ("1000000000", "1000000001", false),
        ("0", "-0", true),
        ("1", "1.0000001", true),
        ("nan", "-nan", true),
        ("nan", "1.0", false),
        ("1.0", "nan", false),
        ("inf", "inf", true),
        ("inf", "-inf", false),
        ("inf", "1e999", false),
        ("inf", "1e300", false),
        ("YES", "yes", false),
    ];
    for (expected, output, is_right) in cases {
        assert_eq!(matches("float:1e-6", expected, output), is_right, "{expected} {output}");
    }
}

#[test]
fn kattis_has_two_errors_and_takes_integers_as_reals() {
    let takes = |absolute, relative, minds_spacing, expected: &str, output: &str| {
        let mode = CompareMode::Kattis(Leeway { absolute, relative, minds_spacing });
        Comparison { mode, ignore_case: true }.matches(expected.as_bytes(), output.as_bytes())
    };
    let plain = |expected, output| takes(None, None, false, expected, output);
    assert!(plain("Yes 1\n", " yES\x0b1") && !plain("1", "1.0") && !plain("1", "\u{feff}1"));
    assert!(!plain("1 2", "1") && !plain("1", "1 2") && plain("", "\n"));
    let absolute = |expected, output| takes(Some(1.0), None, false, expected, output);
    assert!(absolute("100", "101") && absolute("0", "+.1e1") && !absolute("100", "102"));
    assert!(!absolute("1", "nan") && !absolute("inf", "infinity") && absolute("inf", "INF"));
    let relative = |expected, output| takes(None, Some(0.1), false, expected, output);
    assert!(relative("-100", "-109") && !relative("0", "0.01") && !relative("100", "111"));
    let spaced = |expected, output| takes(Some(1.0), None, true, expected, output);
    assert!(spaced("1 a\n", "1.5 A\n") && !spaced("1 a\n", "1  a\n") && !spaced("1\n", "1"));
}

#[test]
fn an_invisible_difference_is_put_into_words() {
    let exact = Comparison { mode: CompareMode::Exact, ignore_case: false };
    let describe = |expected: &[u8], output: &[u8]| {
        exact.difference(expected, output).unwrap().describe(expected, output)
    };
    assert_eq!(
        describe(b"1\n", b"1 \n"),
        "line 1: expected a line break, got a space (only the spacing differs)"
    );
    assert_eq!(describe(b"1\n2\n", b"1\n2\0\n"), "line 2: expected `2`, got `2\\x00`");
}
