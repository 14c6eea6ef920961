//! Compares typed answers by `PartialEq`, and shows how they differ by `Debug`.

use std::fmt::Debug;
use std::iter::Peekable;
use std::str::Lines;
use std::time::Duration;

use similar::TextDiff;

/// After this long, a diff that is not the shortest will do.
const TIME_FOR_A_DIFF: Duration = Duration::from_millis(200);

/// Whether two answers are equal. Two that `==` cannot judge, as each holds a NaN, are compared
/// as they print.
pub(super) fn agree<A: PartialEq + Debug>(output: &A, expected: &A) -> bool {
    let printed = |answer| with_one_zero(&canonical(answer));
    output == expected
        || (is_unequal_to_itself(output)
            && is_unequal_to_itself(expected)
            && printed(output) == printed(expected))
}

#[expect(clippy::eq_op)]
fn is_unequal_to_itself<A: PartialEq>(answer: &A) -> bool {
    answer != answer
}

/// Why two answers do not [`agree`], in one line.
pub(super) fn disagreement<A: PartialEq + Debug>(output: &A, expected: &A) -> &'static str {
    if format!("{output:?}") == format!("{expected:?}") {
        "the answers print alike, but `==` says that they differ"
    } else if is_unequal_to_itself(output) && is_unequal_to_itself(expected) {
        "the answers print differently, and `==` cannot compare them, as neither is equal to itself"
    } else {
        "the answer is not the model's"
    }
}

/// The lines that differ, with `-` for the expected and `+` for the output. None for one-line values.
pub(super) fn diff(output: &dyn Debug, expected: &dyn Debug) -> Option<String> {
    let mut texts = [expected, output].map(canonical);
    if texts[0] == texts[1] {
        // The order of a map is all that differs, so it must matter to this type.
        texts = [expected, output].map(|answer| format!("{answer:#?}\n"));
    }
    let [old, new] = texts;
    if old == new || [&old, &new].iter().all(|text| text.lines().count() < 2) {
        return None;
    }
    let diff = TextDiff::configure().timeout(TIME_FOR_A_DIFF).diff_lines(&old, &new);
    let unified = diff.unified_diff().context_radius(2).to_string();
    let lines = unified.lines().skip(1).map(|line| if line.starts_with("@@") { "…" } else { line });
    Some(Vec::from_iter(lines).join("\n"))
}

/// `{:#?}`, with the entries of each map and set sorted, since a hash table's order is chance.
fn canonical(answer: &dyn Debug) -> String {
    entries(&mut format!("{answer:#?}").lines().peekable(), 0).concat()
}

/// The lines that are indented at least this far, as one string for each that is indented just so.
fn entries(lines: &mut Peekable<Lines>, depth: usize) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut found: Vec<String> = Vec::new();
    while let Some(line) = lines.next_if(|line| indent(line) >= depth) {
        let mut inner = entries(lines, indent(line) + 1);
        // A struct has its name before the brace.
        if line.trim_start() == "{" || line.ends_with(": {") {
            inner.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        let text = format!("{line}\n{}", inner.concat());
        match found.last_mut() {
            Some(open) if line.trim_start().starts_with([')', ']', '}']) => *open += &text,
            _ => found.push(text),
        }
    }
    found
}

/// `==` takes -0 for 0.
fn with_one_zero(text: &str) -> String {
    text.replace(" -0.0,\n", " 0.0,\n")
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const NAN: f64 = f64::NAN;

    #[test]
    fn answers_with_a_nan_agree_where_all_else_does() {
        assert!(agree(&NAN, &-NAN) && agree(&[NAN, 0.0], &[NAN, -0.0]));
        assert!(!agree(&NAN, &1.0) && !agree(&1.0, &NAN));
        assert!(!agree(&[NAN, 1.0], &[NAN, 2.0]) && !agree(&[NAN, 1.0], &[1.0, NAN]));
        let map = |last| {
            let value = |key| if key == 30 { vec![last, 1.0] } else { vec![NAN] };
            Some(HashMap::<_, _>::from_iter((0..=30).map(|key| ((key, "k"), value(key)))))
        };
        assert!(agree(&map(5.0), &map(5.0)) && !agree(&map(5.0), &map(6.0)));
    }

    #[test]
    fn a_diff_of_hash_maps_has_only_what_differs() {
        let map = |odd| HashMap::<_, _>::from_iter((0..50).map(|key| (key, u8::from(key == odd))));
        let expected = "     5: 0,\n     6: 0,\n-    7: 0,\n+    7: 1,\n     8: 0,\n     9: 0,";
        assert_eq!(diff(&map(7), &map(99)).unwrap(), expected);
        assert_eq!(diff(&1, &2), None);
    }
}
