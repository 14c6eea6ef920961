//! The table of solutions, in words.

use std::fmt::Write;

use super::Palette;
use crate::log::{Failure, Row, RunLog, Standing, Status, TaskLog};
use crate::task::Expected;
use crate::text::{count, legible};
use crate::vocabulary::Verdict;

pub(super) const HEADINGS: [&str; 4] = ["solution", "expected", "found", "least input"];
/// An input of at most so many characters is shown in the table itself.
const SHORT_INPUT: usize = 24;

impl Row<'_> {
    /// One for each of the [`HEADINGS`].
    pub(super) fn cells(&self) -> [String; 4] {
        let role = if self.entrant.is_oracle { " (oracle)" } else { "" };
        let name = format!("{}{role}", self.entrant.name);
        [name, self.entrant.expected.to_string(), self.found_words(), self.least_input()]
            .map(|cell| legible(&cell.replace(['\n', '\t'], " ")))
    }

    fn found_words(&self) -> String {
        let others = self.groups.iter().skip(1);
        let others = others.map(|group| format!(", {}", Expected::from(group.verdict)));
        match self.verdict() {
            Some(verdict) => verdict.to_string() + &others.collect::<String>(),
            None if self.entrant.not_run.is_some() => "not run".into(),
            None => "not judged".into(),
        }
    }

    fn least_input(&self) -> String {
        let Some(least) = self.found().map(|group| group.least()) else {
            let inputs = self.entrant.inputs();
            return if inputs > 0 {
                format!("none in {}", count(inputs, "input"))
            } else {
                "".into()
            };
        };
        let line = least.input.text.trim_end().replace('\n', " / ");
        let is_short = least.input.tokens > 0 && line.chars().count() <= SHORT_INPUT;
        let input = if is_short { format!("`{line}`") } else { count(least.input.tokens, "token") };
        least.input_file.as_ref().map_or(input.clone(), |file| format!("{file}  {input}"))
    }

    /// How it falls short of what is expected, if it does.
    pub(super) fn complaint(&self) -> Option<String> {
        let (expected, inputs) = (self.entrant.expected, count(self.entrant.inputs(), "input"));
        let found = self.found().map(|group| {
            let file = group.least().input_file.iter().map(|file| format!(" on {file}"));
            group.verdict.to_string() + &file.collect::<String>()
        });
        let words = match (self.standing, found) {
            (Standing::Passed | Standing::Open, _) => return None,
            (_, Some(found)) if expected.may_pass() => {
                format!("{found}; expected {expected}")
            }
            (_, Some(found)) => format!("{found}, but no {expected} in {inputs}"),
            (_, None) => format!("it survived {inputs}; expected {expected}"),
        };
        Some(legible(&words))
    }
}

/// The table, and a line for each row that needs a look. `name` words a solution's name for those.
pub(super) fn describe(
    log: &RunLog,
    task: &TaskLog,
    name: impl Fn(&str) -> String,
    palette: Palette,
) -> String {
    let rows = log.rows(task);
    let title = (log.tasks.len() > 1).then(|| legible(&task.summary.name) + "\n");
    let mut text = format!("\n{}{}\n", title.unwrap_or_default(), grid(&rows, palette));
    for row in &rows {
        let name = name(&row.entrant.name);
        if let Some(complaint) = row.complaint() {
            let _ = writeln!(text, "{} {name}: {complaint}", palette.bad("FAILED"));
        } else if let Some(why) = &row.entrant.not_run {
            let why = legible(why.lines().next().unwrap_or_default());
            let _ = writeln!(text, "{} {name}: {why}", palette.odd("not run"));
        }
    }
    text.extend(doubt_of_oracle(&rows).map(|words| format!("{} {words}\n", palette.odd("note:"))));
    if log.status() != Status::Interrupted {
        text += &last_line(task, &rows, palette);
    }
    text
}

/// Accepted solutions seldom share a bug.
fn doubt_of_oracle(rows: &[Row]) -> Option<String> {
    let blamed = rows.iter().filter(|row| row.entrant.expected == Expected::ACCEPTED);
    let failures = blamed.filter_map(|row| Some(row.found()?.least()));
    let failures = Vec::from_iter(failures.filter(|it| it.verdict == Verdict::WrongAnswer));
    let alike = |one: &Failure| {
        let is_alike =
            |it: &&&Failure| it.input_file == one.input_file && it.output.text == one.output.text;
        failures.iter().filter(is_alike).count()
    };
    let (agreeing, file) =
        failures.iter().filter_map(|it| Some((alike(it), it.input_file.as_ref()?))).max()?;
    (agreeing > 1).then(|| {
        let file = legible(file);
        format!("{agreeing} accepted solutions print the same on {file}, so the expected answer may be the wrong one")
    })
}

pub(super) fn grid(rows: &[Row], palette: Palette) -> String {
    let lines =
        Vec::from_iter([HEADINGS.map(String::from)].into_iter().chain(rows.iter().map(Row::cells)));
    let width =
        |column: usize| lines.iter().map(|it| it[column].chars().count()).max().unwrap_or(0);
    let widths = [0, 1, 2].map(width);
    let standings = [None].into_iter().chain(rows.iter().map(|row| Some(row.standing)));
    let line = |(cells, standing): (&[String; 4], _)| {
        let [name, expected, found] = [0, 1, 2].map(|at| format!("{:1$}", cells[at], widths[at]));
        let plain = format!("{name}  {expected}  {found}  {}", cells[3]);
        let line = match standing {
            None => palette.faint(format!("  {plain}")),
            Some(Standing::Passed) => format!("  {plain}"),
            Some(Standing::Open) => palette.odd(format!("? {}", plain.trim_end())),
            Some(Standing::Failed) => palette.bad(format!("! {plain}")),
        };
        line.trim_end().to_owned() + "\n"
    };
    lines.iter().zip(standings).map(line).collect()
}

fn last_line(task: &TaskLog, rows: &[Row], palette: Palette) -> String {
    let good = rows.iter().filter(|row| row.standing == Standing::Passed).count();
    let (name, all) = (legible(&task.summary.name), count(rows.len() as u64, "solution"));
    let mut reasons = Vec::from_iter(task.summary.weaknesses.iter().map(|it| match &it.solution {
        Some(solution) => format!("for {solution} {}", it.reason),
        None => it.reason.clone(),
    }));
    reasons.dedup();
    if good < rows.len() {
        // A survivor may only have lacked the time.
        let has_survivor =
            (0..rows.len()).any(|at| task.survives(at) && rows[at].standing == Standing::Failed);
        let caveats =
            reasons.iter().filter(|_| has_survivor).map(|it| format!("; {}", legible(it)));
        return format!("{name}: {good} of {all} did as expected{}\n", caveats.collect::<String>());
    }
    let weak = (!reasons.is_empty()).then(|| {
        format!("; {} {}", palette.odd("warning: a weak pass, as"), legible(&reasons.join("; ")))
    });
    format!(
        "{} {name}: {all} did as expected{}\n",
        palette.good("passed"),
        weak.unwrap_or_default()
    )
}
