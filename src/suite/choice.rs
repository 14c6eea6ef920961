//! Chooses few killers that, with the tests that are kept anyway, kill all that any test kills.

use std::cmp::Reverse;

use super::{Kind, Test};
use crate::task::{Expected, Task};
use crate::vocabulary::Verdict;

/// A test of up to so many bytes shows why a solution is wrong, and a longer one only that it is.
const READABLE: usize = 1000;

/// `tests` are in order of length.
pub(super) fn choose(task: &Task, tests: Vec<Test>) -> Vec<Test> {
    let expected = Vec::from_iter((0..task.solutions.len()).map(|at| task.expected(at)));
    let mut kept = choose_for(&expected, tests);
    kept.sort_by_key(|test| test.kind);
    kept
}

fn choose_for(expected: &[Expected], tests: Vec<Test>) -> Vec<Test> {
    let worth = |test: &Test, solution: usize| {
        let is_telling = |verdict: Verdict| expected[solution].is_settled_by(verdict);
        let verdict = test.verdicts[solution]?;
        Some((is_telling(verdict), verdict != Verdict::Flaky, test.case.input.len() <= READABLE))
    };
    let best = |solution| tests.iter().filter_map(|test| worth(test, solution)).max();
    // Each solution that has yet to be killed, with the best way in which any test does that.
    let mut open = Vec::from_iter((0..expected.len()).filter_map(|at| Some((at, best(at)?))));
    let kills = |test: &Test, &(solution, best): &(usize, _)| worth(test, solution) == Some(best);

    let mut is_kept = Vec::from_iter(tests.iter().map(|test| test.kind != Kind::Killer));
    loop {
        let kept = || tests.iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept);
        open.retain(|target| !kept().any(|(test, _)| kills(test, target)));
        let gain =
            |&at: &usize| (open.iter().filter(|it| kills(&tests[at], it)).count(), Reverse(at));
        match (0..tests.len()).max_by_key(gain).filter(|_| !open.is_empty()) {
            Some(at) => is_kept[at] = true,
            None => break,
        }
    }
    tests.into_iter().zip(is_kept).filter_map(|(test, is_kept)| is_kept.then_some(test)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::Case;
    use crate::vocabulary::Origin;

    /// Each test is its kind, its length, and a letter for each solution's verdict.
    fn chosen(expected: &str, tests: &[(Kind, usize, &str)]) -> Vec<String> {
        let verdict = |letter| match letter {
            'W' => Some(Verdict::WrongAnswer),
            'T' => Some(Verdict::Timeout),
            _ => None,
        };
        let test = |&(kind, length, letters): &(Kind, usize, &str)| Test {
            kind,
            label: letters.into(),
            case: Case::new(vec![b'1'; length], Origin::Given),
            is_by_referee: false,
            verdicts: letters.chars().map(verdict).collect(),
        };
        let expected = Vec::from_iter(expected.chars().filter_map(verdict).map(Expected::from));
        let kept = choose_for(&expected, tests.iter().map(test).collect());
        kept.into_iter().map(|test| test.label).collect()
    }

    #[test]
    fn one_killer_does_the_work_of_several() {
        let tests = ["W...", ".W..", "WWW.", "..W."].map(|letters| (Kind::Killer, 5, letters));
        assert_eq!(chosen("WWWW", &tests), ["WWW."]);
    }

    #[test]
    fn a_readable_killer_is_kept_beside_a_large_test_but_not_beside_an_edge_case() {
        let tests = [
            (Kind::Edge, 2, "W."),
            (Kind::Killer, 4, "W."),
            (Kind::Killer, 6, ".W"),
            (Kind::Large, 9000, "WW"),
        ];
        assert_eq!(chosen("WW", &tests), ["W.", ".W", "WW"]);
    }

    #[test]
    fn a_kill_by_the_expected_verdict_comes_first() {
        assert_eq!(chosen("T", &[(Kind::Killer, 2, "W"), (Kind::Killer, 9000, "T")]), ["T"]);
    }
}
