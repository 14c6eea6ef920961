use super::Each;
use crate::program::Cancel;
use crate::shrink::{Effort, Reduction, by_text};
use crate::spec::Spec;

/// The spec stands for a validator: the shrinker never sees it.
fn least(spec: &str, input: String, fails: impl Fn(&str) -> bool) -> String {
    let (spec, cancel) = (Spec::new(spec).unwrap(), Cancel::default());
    let mut predicate =
        Each(|input: &[u8]| Ok(spec.read_strictly(input).is_ok() && fails(str::from_utf8(input)?)));
    let mut reduction = Reduction::new(input.into(), &mut predicate, &cancel, Effort::Passes);
    by_text(&mut reduction).unwrap();
    String::from_utf8(reduction.into_best()).unwrap()
}

#[test]
fn counts_follow_the_lines_tokens_and_characters_that_go() {
    let spec = "n q | 1 <= n, q <= 999\na[n] | 1 <= a <= 999\nrepeat q\n  l r | 1 <= l <= r <= n";
    let array = Vec::from_iter((1..=500).map(|it| it.to_string())).join(" ");
    let queries = String::from_iter((1..=300).map(|l| format!("{l} {}\n", l + 100 + l % 2)));
    let has_a_range = |input: &str| {
        input.lines().skip(2).any(|line| line.split_once(' ').is_some_and(|(l, r)| l != r))
    };
    let input = format!("500 300\n{array}\n{queries}");
    assert_eq!(least(spec, input, has_a_range), "2 1\n1 1\n1 2\n");

    let spec = "n | 1 <= n <= 9\nrepeat n\n  a[n] | 1 <= a <= 9";
    assert_eq!(least(spec, "3\n4 3 5\n3 5 9\n4 1 4\n".into(), |_| true), "1\n1\n");

    let spec = "n | 1 <= n <= 99\ns | s in [a-z]; len(s) == n";
    assert_eq!(
        least(spec, "9\nabcxdeyfg\n".into(), |it| it.contains('x') && it.contains('y')),
        "2\nxy\n"
    );
}
