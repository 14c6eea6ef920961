//! An input of our own making on which all of a package's accepted solutions fail more likely shows a
//! gap in its validators than a bug in each of them.

use super::{Evidence, Judge};
use crate::task::{Actor, Expected};
use crate::text::Excerpt;
use crate::vocabulary::{Origin, Verdict};

const SHOWN_LINES: usize = 4;

impl Judge<'_> {
    /// Says so in a remark, if it is such an input.
    pub(super) fn fails_every_accepted(&mut self, evidence: &Evidence) -> bool {
        let (task, Evidence { case, policy, answer, .. }) = (self.task, evidence);
        let is_given = matches!(case.origin, Origin::File(_)) || case.history().is_vouched_for();
        let has_own_spec = task.spec.is_some() && !task.is_drafted;
        let solutions = task.solutions.iter().enumerate();
        let accepted = solutions.filter(|(at, _)| task.expected(*at) == Expected::ACCEPTED);
        let accepted = Vec::from_iter(accepted.map(|(_, solution)| solution));
        let is_in_doubt = task.is_package && task.has_expectations() && !is_given && !has_own_spec;
        if !is_in_doubt || evidence.oracle_time.is_some() || accepted.len() < 2 {
            return false;
        }
        let verdict = |solution: &&Actor| match solution.is(&evidence.solution) {
            true => Some(evidence.verdict),
            false => self.try_once(case, solution, policy, answer.as_deref()).ok()?.verdict(),
        };
        let verdicts: Option<Vec<_>> = accepted.iter().map(verdict).collect();
        // That all are too slow is what a missing test looks like.
        let is_broken = |it: &Verdict| matches!(it, Verdict::WrongAnswer | Verdict::Crash);
        let is_so = verdicts.is_some_and(|all| all.iter().any(is_broken));
        if is_so {
            let input = Excerpt::new(&case.input, SHOWN_LINES, None).text.replace('\n', " / ");
            task.remarks.add_first(
                "every accepted solution fails on ".into(),
                &format!(
                    "`{input}`, which is taken as invalid though the validators let it through"
                ),
            );
        }
        is_so
    }
}
