//! What a solution should get.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Task;
use crate::spec::Spec;
use crate::text;
use crate::vocabulary::Verdict;

const NAMES: [(&str, Verdict); 6] = [
    ("wrong-answer", Verdict::WrongAnswer),
    ("crash", Verdict::Crash),
    ("timeout", Verdict::Timeout),
    ("memory-limit", Verdict::MemoryLimit),
    ("output-limit", Verdict::OutputLimit),
    ("flaky", Verdict::Flaky),
];
const ACCEPTED: &str = "accepted";
const REJECTED: &str = "rejected";

/// A set of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdicts(u8);

/// A solution that may pass must fail by no other verdicts than these. One that may not must fail by
/// one of them, whatever else it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Expected {
    may_pass: bool,
    verdicts: Verdicts,
}

/// A solution that is expected to get a verdict, and cannot be run on this machine.
#[derive(Clone, Debug)]
pub(crate) struct NotRun {
    pub name: String,
    pub expected: Expected,
    pub why: String,
}

impl Verdicts {
    const ALL: Self = Self((1 << NAMES.len()) - 1);

    pub fn contains(self, verdict: Verdict) -> bool {
        self.0 >> verdict as u8 & 1 == 1
    }
}

impl FromIterator<Verdict> for Verdicts {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        Self(verdicts.into_iter().fold(0, |bits, verdict| bits | 1 << verdict as u8))
    }
}

impl Expected {
    pub const ACCEPTED: Self = Self { may_pass: true, verdicts: Verdicts(0) };
    /// It must fail, in any way.
    pub const REJECTED: Self = Self { may_pass: false, verdicts: Verdicts::ALL };
    pub const ANY: Self = Self { may_pass: true, verdicts: Verdicts::ALL };

    pub fn failing(verdicts: &[Verdict]) -> Self {
        Self { may_pass: false, verdicts: verdicts.iter().copied().collect() }
    }

    /// It may pass, or fail by these.
    pub fn permitting(verdicts: &[Verdict]) -> Self {
        Self { may_pass: true, ..Self::failing(verdicts) }
    }

    pub fn may_pass(self) -> bool {
        self.may_pass
    }

    /// A flaky solution has given a wrong answer or has crashed, though not every time.
    pub fn includes(self, verdict: Verdict) -> bool {
        let has = |verdict| self.verdicts.contains(verdict);
        has(verdict)
            || (verdict == Verdict::Flaky && (has(Verdict::WrongAnswer) || has(Verdict::Crash)))
    }

    pub fn includes_a_limit(self) -> bool {
        self.includes(Verdict::Timeout) || self.includes(Verdict::MemoryLimit)
    }

    /// Whether it must fail, and a large input is the likely way.
    pub fn is_by_size(self) -> bool {
        let may_be_a_slip = self.includes(Verdict::WrongAnswer) || self.includes(Verdict::Crash);
        !self.may_pass && self.includes_a_limit() && !may_be_a_slip
    }

    /// Whether a failure of this kind is not by itself against the expectation.
    pub fn tolerates(self, verdict: Verdict) -> bool {
        !self.may_pass || self.includes(verdict)
    }

    /// Whether, after a failure of this kind, no other could change what is said of the solution.
    pub fn is_settled_by(self, verdict: Verdict) -> bool {
        self == Self::ANY || self.includes(verdict) != self.may_pass
    }

    /// Whether a solution that fails in these ways, and no other, does as it should.
    pub fn is_met_by(self, verdicts: impl Iterator<Item = Verdict>) -> bool {
        let mut fit = verdicts.map(|verdict| self.includes(verdict));
        if self.may_pass { fit.all(|fits| fits) } else { fit.any(|fits| fits) }
    }
}

impl FromStr for Expected {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut expected = Self::failing(&[]);
        for word in text.split('|').map(str::trim) {
            match NAMES.iter().find(|(name, _)| *name == word) {
                Some(&(_, verdict)) => expected.verdicts.0 |= 1 << verdict as u8,
                None if word == ACCEPTED => expected.may_pass = true,
                None if word == REJECTED => expected.verdicts = Verdicts::ALL,
                None => return Err(no_verdict(word)),
            }
        }
        Ok(expected)
    }
}

fn no_verdict(word: &str) -> String {
    let known = Vec::from_iter([ACCEPTED, REJECTED].into_iter().chain(NAMES.map(|(name, _)| name)));
    let guess = text::nearest(word, known.iter().copied());
    format!(
        "`{word}` is not a verdict{} Write one of {}, or several joined by `|`",
        guess.map_or(".".into(), |it| format!(": did you mean `{it}`?")),
        known.join(", ")
    )
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::from_iter(self.may_pass.then_some(ACCEPTED));
        if self.verdicts == Verdicts::ALL {
            words.push(REJECTED);
        } else {
            words.extend(NAMES.iter().filter(|it| self.verdicts.contains(it.1)).map(|it| it.0));
        }
        f.pad(&words.join("|"))
    }
}

impl From<Verdict> for Expected {
    fn from(verdict: Verdict) -> Self {
        Self::failing(&[verdict])
    }
}

impl From<Expected> for String {
    fn from(expected: Expected) -> Self {
        expected.to_string()
    }
}

impl TryFrom<String> for Expected {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Task {
    pub fn has_expectations(&self) -> bool {
        !self.expect.is_empty()
    }

    pub fn expected(&self, solution: usize) -> Expected {
        self.expect.get(&self.solutions[solution].name).copied().unwrap_or(Expected::ACCEPTED)
    }

    /// The spec, unless its limits are guessed and no validator would refuse a wrong guess.
    pub fn spec_with_true_limits(&self) -> Option<&Spec> {
        let is_guessed = |spec: &Spec| self.is_drafted || spec.has_guessed_limits();
        self.spec.as_ref().filter(|spec| !is_guessed(spec) || !self.validators.is_empty())
    }

    /// The oracle's place among the solutions, if it is an accepted one, as a package's is. It is
    /// then held to the limits, and no valid input is beyond it.
    pub fn main_solution(&self) -> Option<usize> {
        let at = self.solutions.iter().position(|it| self.oracle.iter().any(|own| own.is(it)))?;
        (self.has_expectations() && self.expected(at) == Expected::ACCEPTED).then_some(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let read = |text: &str| text.parse::<Expected>().map(|it| it.to_string());
        for text in ["accepted", "rejected", "accepted|timeout", "crash|memory-limit"] {
            assert_eq!(read(text).as_deref(), Ok(text));
        }
        assert_eq!(read(" timeout | accepted").unwrap(), "accepted|timeout");
        assert!(read("wrong_answer").unwrap_err().contains("did you mean `wrong-answer`?"));
        assert!(read("").is_err() && read("crash|").is_err());
    }

    #[test]
    fn only_a_wanted_or_a_forbidden_verdict_settles() {
        let settlers = |text: &str| {
            let expected: Expected = text.parse().unwrap();
            Vec::from_iter(NAMES.iter().filter(|it| expected.is_settled_by(it.1)).map(|it| it.0))
        };
        assert_eq!(settlers("timeout"), ["timeout"]);
        assert_eq!(settlers("wrong-answer"), ["wrong-answer", "flaky"]);
        assert_eq!(
            settlers("accepted|crash|timeout|output-limit"),
            ["wrong-answer", "memory-limit"]
        );
        for text in ["accepted", "rejected", "accepted|rejected"] {
            assert_eq!(settlers(text).len(), NAMES.len());
        }
    }
}
