//! Spots a wrong answer that may be a right one, compared in the wrong way.

use crate::task::{CompareMode, Comparison, Task};
use crate::text;

/// The errors that statements allow.
const ERRORS: [f64; 4] = [1e-6, 1e-5, 1e-4, 1e-3];
const AFFIRMATIVES: [&str; 2] = ["yes", "possible"];
const CHECKER: &str = "`gainsay init --checker` starts a checker";

/// `at` is where the answer first differs from the output.
pub(super) fn hint(task: &Task, answer: &[u8], output: &[u8], at: usize) -> Option<String> {
    let comparison = task.comparison;
    let by = |mode| Comparison { mode, ..comparison }.matches(answer, output);
    if !matches!(comparison.mode, CompareMode::Tokens | CompareMode::Exact)
        || by(CompareMode::Tokens)
    {
        return None;
    }
    if let Some(error) = ERRORS.into_iter().find(|&error| by(CompareMode::Float(error))) {
        let advice = task.advice(
            format!(
                "if the statement allows an error, pass --compare {}",
                CompareMode::Float(error)
            ),
            format!("to allow for it, call `tolerance({error:e})`"),
        );
        return Some(format!("this looks like rounding: {advice}"));
    }
    if !task.is_library && by(CompareMode::FirstLine) && is_in_a_witness(answer, at) {
        return Some(format!(
            "the first lines agree. If several answers are right, {CHECKER}, and --compare \
             first-line compares only those"
        ));
    }
    let checker = task.advice(CHECKER, "give a `checker`");
    (sorted_tokens(answer) == sorted_tokens(output))
        .then(|| format!("only the order differs. If any order is right, {checker}"))
}

/// Whether a place is in what backs up a verdict: after a `YES`, or in a list after one number.
fn is_in_a_witness(answer: &[u8], at: usize) -> bool {
    let lines = Vec::from_iter(answer.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
    let width = |line: &[u8]| text::tokens(line).count();
    let number = text::line_and_column(answer, at).0 - 1;
    let is_yes =
        |line: &[u8]| AFFIRMATIVES.iter().any(|it| line.eq_ignore_ascii_case(it.as_bytes()));
    // One of several tests' verdicts is no witness.
    let is_a_verdict = |line: &[u8]| {
        is_yes(line) || line.eq_ignore_ascii_case(b"no") || line.eq_ignore_ascii_case(b"impossible")
    };
    let here = lines[number];
    number > 0
        && !is_a_verdict(here)
        && (lines[..number].iter().any(|line| is_yes(line))
            || (width(lines[0]) == 1 && width(here) > 1))
}

fn sorted_tokens(bytes: &[u8]) -> Vec<&[u8]> {
    let mut tokens = Vec::from_iter(text::tokens(bytes));
    tokens.sort_unstable();
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hinted(answer: &str, output: &str) -> Option<String> {
        let (comparison, answer, output) =
            (Comparison::default(), answer.as_bytes(), output.as_bytes());
        let task = crate::task::scripted::task("corpus".as_ref());
        hint(&task, answer, output, comparison.difference(answer, output)?.expected.start)
    }

    #[test]
    fn rounding_and_other_witnesses_get_a_hint() {
        for (answer, output, words) in [
            ("0.3333333333\n", "0.333333\n", "float:1e-6"),
            ("2\n1.5\n", "2.000\n1.500\n", "float:1e-6"),
            ("0.6666667\n", "0.667\n", "float:1e-3"),
            ("YES\n1 2\n", "YES\n3 0\n", "first-line"),
            ("Yes\nabba\n", "Yes\nbaab\n", "first-line"),
            ("2\n1 4\n", "2\n2 3\n", "first-line"),
            ("1 2 3\n", "2 1 3\n", "only the order"),
        ] {
            assert!(hinted(answer, output).is_some_and(|it| it.contains(words)), "{output}");
        }
    }

    #[test]
    fn a_plain_wrong_answer_gets_none() {
        for (answer, output) in [
            ("1000000000\n", "1000000001\n"),
            ("0.5\n", "0.51\n"),
            ("YES\n1 2\n", "NO\n"),
            ("YES\nNO\n", "YES\nYES\n"),
            ("3\n5\n7\n", "3\n5\n8\n"),
            ("1 2\n", ""),
            ("", "1\n"),
        ] {
            assert_eq!(hinted(answer, output), None, "{output}");
        }
    }
}
