//! How checkers, validators and interactors are called, and what their results mean.

use super::Ruling;
use super::executors::Question;
use crate::program::{Call, End, Execution};
use crate::task::{Actor, Fault, Protocol};
use crate::text::Excerpt;
use crate::vocabulary::{Role, Verdict};

const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback/";
const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";

/// The files that a checker or an interactor finds in its folder.
pub(super) type Files<'a> = [(&'static str, &'a [u8]); 3];

impl Protocol {
    pub(super) fn files<'a>(self, question: &Question<'a>, output: &'a [u8]) -> Files<'a> {
        let last = if self == Self::Kattis { (FEEDBACK, &[][..]) } else { (OUTPUT, output) };
        [(INPUT, question.input), (ANSWER, question.answer.unwrap_or_default()), last]
    }

    pub(super) fn checker_call<'a>(self, files: &'a Files<'a>, output: &'a [u8]) -> Call<'a> {
        let call = Call { files, ..Call::default() };
        match self {
            Self::Testlib => Call { args: &[INPUT, OUTPUT, ANSWER], ..call },
            Self::Cms => Call { args: &[INPUT, ANSWER, OUTPUT], ..call },
            Self::Kattis => Call {
                args: &[INPUT, ANSWER, FEEDBACK],
                stdin: output,
                collect: Some(JUDGE_MESSAGE),
                ..call
            },
        }
    }

    pub(super) fn interactor_call<'a>(self, files: &'a Files<'a>) -> Call<'a> {
        match self {
            Self::Kattis => self.checker_call(files, &[]),
            _ => Call { args: &[INPUT, OUTPUT], files, collect: Some(OUTPUT), ..Call::default() },
        }
    }

    /// What a checker or an interactor made of a solution.
    pub(super) fn ruling(self, judge: &Actor, execution: &Execution) -> Ruling {
        let is_right = match (self, execution.end) {
            (_, End::Cancelled) => return Ruling::Cancelled,
            (Self::Testlib, End::Exited(0)) | (Self::Kattis, End::Exited(42)) => Some(true),
            (Self::Testlib, End::Exited(1 | 2)) if !has_crashed(execution) => Some(false),
            (Self::Kattis, End::Exited(43)) => Some(false),
            (Self::Cms, End::Exited(0)) => score(&execution.stdout).map(|score| score == 1.0),
            _ => None,
        };
        match is_right {
            Some(true) => Ruling::Right,
            Some(false) => Ruling::Wrong(Verdict::WrongAnswer, Some(self.words(judge, execution))),
            None => {
                let mut fault = Fault::of(judge, execution);
                fault.what += match (self, execution.end) {
                    (Self::Cms, End::Exited(0)) => ", but printed no score from 0 to 1",
                    (Self::Kattis, End::Exited(_)) => ", where kattis expects 42 or 43",
                    (_, End::Exited(42 | 43)) => ": it may need --protocol kattis",
                    _ => "",
                };
                fault.stderr.extend(self.feedback(execution));
                Ruling::Fault(Box::new(fault))
            }
        }
    }

    /// `None` if the validator accepts, and its words if it refuses.
    pub(super) fn refusal(
        self,
        validator: &Actor,
        run: &Execution,
    ) -> Result<Option<Fault>, Fault> {
        let accepts = if self == Self::Kattis { 42 } else { 0 };
        // A failed `assert` is how many validators refuse.
        let stderr = match run.end {
            End::Exited(status) if status == accepts => return Ok(None),
            End::Exited(_) | End::Signalled(libc::SIGABRT) => [&*run.stdout, &run.stderr].concat(),
            _ => return Err(Fault::of(validator, run)),
        };
        let hint = match run.end {
            End::Exited(42) => " (with status 42: it may need --protocol kattis)",
            End::Exited(0) => " (with status 0, where kattis expects 42)",
            _ => "",
        };
        Ok(Some(Fault { what: format!("{validator} refuses it{hint}"), stderr }))
    }

    fn feedback(self, execution: &Execution) -> &[u8] {
        execution.collected.as_ref().and_then(|it| it.get(JUDGE_MESSAGE)).map_or(&[], |it| it)
    }

    fn words(self, judge: &Actor, execution: &Execution) -> String {
        let stdout = if judge.role == Role::Checker { &*execution.stdout } else { &[] };
        let places = [self.feedback(execution), &execution.stderr, stdout];
        match places.into_iter().find(|words| !words.trim_ascii().is_empty()) {
            Some(words) => format!("{judge} says: {}", Excerpt::tail(words, 4).text),
            None => format!("{judge} rejects it"),
        }
    }
}

fn score(stdout: &[u8]) -> Option<f64> {
    let word = str::from_utf8(stdout).ok()?.split_whitespace().next()?;
    word.parse().ok().filter(|score| (0.0..=1.0).contains(score))
}

/// Python and Java exit with 1 on an uncaught exception, which to testlib means "wrong answer".
/// A failed assertion, or an input that ends too soon, is a rejection all the same.
fn has_crashed(execution: &Execution) -> bool {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let mentions = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
    mentions(&["Traceback (most recent call last)", "Exception in thread \"", "\nSyntaxError"])
        && !mentions(&["AssertionError", "EOFError"])
}
