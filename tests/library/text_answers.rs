//! The ways in which a text task's answers can be compared.

use gainsay::{Input, Task, Verdict};
use proptest::strategy::Just;

use crate::typed::{assert_says, briefly};

fn digits() -> Task {
    Task::new("digits").spec("x | 1 <= x <= 9")
}

fn x(input: &Input) -> i32 {
    input.get("x")
}

#[test]
fn spacing_counts_only_in_exact_answers() {
    let task = || {
        let task = Task::new("trim").strategy(|| "[a ]{0,8}");
        task.solution(|it| it.text().trim_start().to_owned())
            .oracle(|it| it.text().trim().to_owned())
    };
    briefly(task()).unwrap();
    let error = briefly(task().exact()).unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["only the spacing differs"]);
    assert_eq!([error.expected(), error.output()], [Some("a"), Some("a ")]);
    assert_says(&briefly(task().exact().tolerance(0.1)).unwrap_err(), None, &["keep one of"]);
}

#[test]
fn a_byte_order_mark_reaches_the_function() {
    let task = Task::new("bom").strategy(|| Just("\u{feff}a"));
    briefly(task.solution(|it| it.text().chars().count()).oracle(|_| 2)).unwrap();
}

#[test]
fn the_tolerance_reaches_whole_floats_and_those_in_brackets_but_no_integers() {
    let task = || digits().tolerance(1e-6);
    briefly(task().solution(|_| 1e17 + 16.0).oracle(|_| 1e17)).unwrap();
    let list = |last: f64| move |_: &Input| format!("{:?}", [(0.1 + last, 1.0)]);
    briefly(task().solution(list(0.2)).oracle(|_| "[(0.3, 1.0)]")).unwrap();
    briefly(task().solution(list(0.21)).oracle(|_| "[(0.3, 1.0)]")).unwrap_err();
    briefly(task().solution(list(0.2)).oracle(|_| "[[0.3, 1.0]]")).unwrap_err();
    briefly(task().solution(|_| 1_000_000_001).oracle(|_| 1_000_000_000)).unwrap_err();
}

#[test]
fn a_checker_decides_where_several_answers_are_right() {
    let task = || {
        digits().oracle(x).checker(|input, root, _| match root.parse::<i32>() {
            Ok(root) if root.abs() == x(input) => Ok(()),
            _ => Err(format!("{root} is no root")),
        })
    };
    assert_eq!(briefly(task().solution(|it| -x(it))).unwrap(), 9);
    let error = briefly(task().solution(|it| x(it).min(4))).unwrap_err();
    assert_says(&error, Some(Verdict::WrongAnswer), &["the checker says: 4 is no root"]);
    assert_eq!(error.input(), Some("5\n"));
    let error = briefly(digits().solution(x).oracle(x).checker(|_, _, _| false)).unwrap_err();
    assert_says(&error, None, &["the checker rejects the answer of the oracle"]);
}

#[test]
fn panics_may_be_asked_to_agree() {
    let inverse = |input: &Input| 60 / (x(input) - 1);
    let task = || digits().oracle(inverse);
    assert_says(
        &briefly(task().solution(inverse)).unwrap_err(),
        None,
        &["oracle of digits panicked"],
    );
    briefly(task().solution(inverse).panics_agree()).unwrap();
    let error = briefly(task().solution(|it| 60 / (x(it) - 1).max(1)).panics_agree()).unwrap_err();
    assert_eq!([error.expected(), error.output()], [Some("(a panic)"), Some("60")]);
}

#[test]
fn hints_name_methods_and_no_flags() {
    let third = digits().solution(|_| "0.333333").oracle(|_| 1.0 / 3.0);
    assert_says(&briefly(third).unwrap_err(), Some(Verdict::WrongAnswer), &["`tolerance(1e-6)`"]);
    let upper = briefly(digits().solution(|_| "YES").oracle(|_| "yes")).unwrap_err();
    assert!(!upper.to_string().contains("ignore-case"), "{upper}");
    assert_says(
        &briefly(digits().solution(|_| "").oracle(|_| "")).unwrap_err(),
        None,
        &["empty answer"],
    );
}
