//! A suite, put into words.

use super::{Kill, SolutionRow, Suite};
use crate::task::Expected;
use crate::text::{Grouped, count, legible};
use crate::vocabulary::Verdict;

impl Suite {
    pub fn describe(&self) -> String {
        let tests = count(self.tests.len() as u64, "test");
        let whose =
            self.subtask.as_ref().map_or(String::new(), |name| format!(" of subtask {name}"));
        let mut lines = vec![format!("wrote {tests}{whose} to {}", self.folder)];
        let width = self.tests.iter().map(|test| test.name.chars().count()).max().unwrap_or(0);
        for test in &self.tests {
            let kills =
                Vec::from_iter(test.kills.iter().map(|it| self.describe_kill(it))).join(", ");
            let kills = if kills.is_empty() { kills } else { format!("  kills {kills}") };
            let bytes = Grouped(test.bytes as u64).to_string();
            lines.push(format!("  {:width$} {bytes:>11} B{kills}", test.name));
        }
        let may_be_wrong = |it: &SolutionRow| it.expected.is_none_or(|it| it != Expected::ACCEPTED);
        lines.extend(self.names("survived", |it| !it.killed && may_be_wrong(it)));
        lines.extend(
            self.names("let through by the task's own tests", |it| {
                it.passes_own_tests == Some(true)
            }),
        );
        lines.extend(self.names("NOT AS EXPECTED", |it| !it.as_expected));
        lines.iter().map(|line| legible(line) + "\n").collect()
    }

    fn names(&self, title: &str, is_meant: impl Fn(&SolutionRow) -> bool) -> Option<String> {
        let meant = self.solutions.iter().filter(|solution| is_meant(solution));
        let names = Vec::from_iter(meant.map(|solution| solution.name.as_str()));
        (!names.is_empty()).then(|| format!("{title}: {}", names.join(", ")))
    }

    /// A solution goes by its file's name, unless another has the same.
    fn describe_kill(&self, Kill { solution, verdict }: &Kill) -> String {
        let file = solution.rsplit('/').next().unwrap_or(solution);
        let namesakes = self.solutions.iter().filter(|it| it.name.rsplit('/').next() == Some(file));
        let name = if namesakes.count() == 1 { file } else { solution };
        match verdict {
            Verdict::WrongAnswer => name.to_owned(),
            other => format!("{name} ({other})"),
        }
    }
}
