//! What was run of one task.

use serde::{Deserialize, Serialize};

use super::{Entrant, Scaling};
use crate::vocabulary::{Role, Verdict};

const MOST_MOMENTS: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub name: String,
    /// Of the programs, the spec and the limits.
    pub fingerprint: String,
    /// The spec's name, if there is one.
    pub spec: Option<String>,
    pub programs: Vec<ProgramSummary>,
    pub cases: u64,
    pub distinct: u64,
    pub skipped: u64,
    /// Those of the skipped that the oracle declined.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub declined: u64,
    /// Samples and corpus entries that were run. `cases` has them only if nothing was generated.
    pub replayed: u64,
    /// Cases at the spec's limits. They are not among `cases`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub limit_cases: u64,
    /// Executions in the short pass under the sanitizers.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub sanitized_cases: u64,
    /// A search has made no case, so `cases` are stored ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_stored: bool,
    /// Why a pass says little.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weaknesses: Vec<Weakness>,
    pub seconds: f64,
    /// Why the task ended; `None` while it has not.
    pub ending: Option<Ending>,
    /// The largest size compared: a length for a spec's cases, and bytes for any others.
    pub largest_size: u64,
    /// The least size at which the oracle was too slow.
    pub oracle_slow_at: Option<u64>,
    pub sizes: Vec<SizeCount>,
    pub timeline: Vec<Moment>,
    /// For `scale`: one for each solution.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scaling: Vec<Scaling>,
    /// Where only samples ran: one for each sample and solution.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<SampleResult>,
    /// Where verdicts are expected: each solution in its order, and then the table's other rows.
    #[serde(skip)]
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SampleResult {
    pub input_file: String,
    pub solution: String,
    /// `None` if it passed.
    pub verdict: Option<Verdict>,
    /// The solution's own time.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Cases,
    Time,
    /// Every solution has failed.
    Failure,
    NoNewInputs,
    /// There were only so many inputs, and they have all been tried.
    AllInputs,
    /// It is the sum of several runs, each with an ending of its own.
    Merged,
    /// `scale` has taken each solution to the spec's limits, or to a failure.
    Scaled,
    /// The samples have run, and no search was meant to follow.
    Samples,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProgramSummary {
    pub role: Role,
    pub name: String,
    /// Its execution mode, such as `rewind`.
    #[serde(rename = "way")]
    pub mode: String,
    /// Why not a faster one.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weakness {
    /// `None` if it touches every solution.
    pub solution: Option<String>,
    pub reason: String,
}

/// How many cases had a size above half of `up_to`, which is a power of two.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SizeCount {
    pub up_to: u64,
    pub cases: u64,
}

/// How many cases a task had run after so many seconds of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub seconds: f64,
    pub cases: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Summary {
    pub fn solutions(&self) -> impl Iterator<Item = &str> {
        self.programs.iter().filter(|it| it.role == Role::Solution).map(|it| it.name.as_str())
    }

    pub fn weaknesses_of<'a>(&'a self, solution: &'a str) -> impl Iterator<Item = &'a str> {
        let touches =
            move |it: &&Weakness| it.solution.as_deref().is_none_or(|own| own == solution);
        self.weaknesses.iter().filter(touches).map(|it| it.reason.as_str())
    }

    /// Makes the present the timeline's last moment. Moments stay about evenly spread, and few.
    pub fn extend_timeline(&mut self) {
        let (timeline, now) =
            (&mut self.timeline, Moment { seconds: self.seconds, cases: self.cases });
        let step = now.seconds / (MOST_MOMENTS / 2) as f64;
        if let [.., before, last] = timeline[..]
            && last.seconds - before.seconds < step
        {
            timeline.pop();
        }
        if timeline.len() >= MOST_MOMENTS {
            let mut next = 0.0;
            timeline.retain(|moment| {
                let is_kept = moment.seconds >= next;
                next = if is_kept { moment.seconds + step } else { next };
                is_kept
            });
        }
        timeline.push(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_runs_timeline_stays_short_and_has_no_wide_gap() {
        let mut summary = Summary::default();
        for tick in 1..=100_000 {
            (summary.seconds, summary.cases) = (tick as f64 / 20.0, tick);
            summary.extend_timeline();
        }
        assert!(summary.timeline.len() <= MOST_MOMENTS);
        assert_eq!(summary.timeline.last().unwrap().cases, 100_000);
        assert!(summary.timeline.windows(2).all(|pair| pair[1].cases - pair[0].cases < 3000));
    }
}
