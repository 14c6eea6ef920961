//! What tells a stored run, or another shard, that it has the same task.
//!
//! The text that is hashed is a stored format, so every byte of it is spelled out here. Something
//! new may be added only where it differs from its default, so that old tasks keep their text.

use std::time::Duration;

use super::{Actor, CompareMode, Objective, Protocol, Task};
use crate::digest::content_id;
use crate::program::Limits;
use crate::vocabulary::Role;

/// Of all functions only the bundled ones are ever resumed. Change this if their answers change.
const FUNCTION_REVISION: &str = "0.1.0";

impl Task {
    /// Changes whenever a case or a verdict might, and is the same on every machine.
    pub fn fingerprint(&self) -> String {
        content_id(self.canonical_text().as_bytes())
    }

    fn canonical_text(&self) -> String {
        let programs = Vec::from_iter(self.actors().map(program)).join(", ");
        let spec =
            self.spec.as_ref().map_or("None".into(), |it| format!("Some({})", quoted(it.text())));
        let protocol = match self.protocol {
            Protocol::Testlib => "Testlib",
            Protocol::Kattis => "Kattis",
            Protocol::Cms => "Cms",
        };
        let mode = match self.comparison.mode {
            CompareMode::Tokens => "Tokens".into(),
            CompareMode::Exact => "Exact".into(),
            CompareMode::FirstToken => "FirstToken".into(),
            CompareMode::FirstLine => "FirstLine".into(),
            CompareMode::Float(error) | CompareMode::NestedFloat(error) => {
                format!("Float({})", real(error))
            }
            mode @ CompareMode::Kattis(_) => mode.to_string(),
        };
        let Limits { time, memory, stack, output } = self.limits;
        let full = self.scoring.full.map_or(String::new(), |it| format!(" full {}", real(it)));
        let objective = match self.scoring.objective {
            None => "",
            Some(Objective::Max) => " max",
            Some(Objective::Min) => " min",
        };
        let expected = (0..self.solutions.len()).filter(|_| self.has_expectations());
        let expected: String = expected.map(|at| format!(" {}", self.expected(at))).collect();
        let calls = self.calls();
        format!(
            "[{programs}] {spec} ({protocol}, Comparison {{ mode: {mode}, ignore_case: {} }}, \
             Limits {{ time: {}, memory: {memory}, stack: {stack}, output: {output} }}, {})\
             {full}{objective}{expected}{calls}",
            self.comparison.ignore_case,
            duration(time),
            self.sequential_seeds
        )
    }

    /// What a package gives its generators and its validators.
    fn calls(&self) -> String {
        let words = |words: &[String]| Vec::from_iter(words.iter().map(|it| quoted(it))).join(" ");
        let generators = self
            .recorded
            .iter()
            .map(|call| format!(" {} {}", program(&call.generator), words(&call.arguments)));
        let validators =
            self.validator_arguments.iter().enumerate().flat_map(|(group, arguments)| {
                arguments
                    .iter()
                    .map(move |(name, it)| format!(" {group} {} {}", quoted(name), words(it)))
            });
        generators.chain(validators).collect()
    }
}

fn program(actor: &Actor) -> String {
    let role = match actor.role {
        Role::Solution => "Solution",
        Role::Oracle => "Oracle",
        Role::Generator => "Generator",
        Role::Validator => "Validator",
        Role::Checker => "Checker",
        Role::Interactor => "Interactor",
    };
    let code = actor.fingerprint().unwrap_or(FUNCTION_REVISION.into());
    format!("({role}, {}, {})", actor.sanitized, quoted(&code))
}

fn quoted(text: &str) -> String {
    let escape = |it: char| if it == '\'' { it.into() } else { it.escape_debug().to_string() };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn real(number: f64) -> String {
    match number {
        0.0 | 1e-4..1e16 if number.fract() == 0.0 => format!("{number:.1}"),
        1e-4..1e16 => number.to_string(),
        _ => format!("{number:e}"),
    }
}

fn duration(time: Duration) -> String {
    let nanos = time.as_nanos();
    let units = [(9, "s"), (6, "ms"), (3, "µs")];
    let (digits, unit) =
        units.into_iter().find(|it| nanos >= 10u128.pow(it.0)).unwrap_or((0, "ns"));
    let (scale, width) = (10u128.pow(digits), digits as usize);
    let number = format!("{}.{:0width$}", nanos / scale, nanos % scale);
    number.trim_end_matches('0').trim_end_matches('.').to_owned() + unit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;
    use crate::task::scripted;

    #[test]
    fn the_text_is_that_of_format_one() {
        let mut task = scripted::task("corpus".as_ref());
        task.spec = Some(Spec::new("n | 1 <= n <= 9 # \"n\" isn't\te\u{301}é").unwrap());
        task.comparison.mode = CompareMode::Float(1e-6);
        task.limits.time = Duration::from_millis(1500);
        assert_eq!(
            task.canonical_text(),
            r#"[(Solution, false, "0.1.0"), (Oracle, false, "0.1.0")] Some("n | 1 <= n <= 9 # \"n\" isn't\te\u{301}é\n") (Testlib, Comparison { mode: Float(1e-6), ignore_case: false }, Limits { time: 1.5s, memory: 1073741824, stack: 268435456, output: 67108864 }, false)"#
        );
        assert_eq!(
            [0.0, 1e-4, 0.25, 9e-5, 3.0].map(real),
            ["0.0", "0.0001", "0.25", "9e-5", "3.0"]
        );
        let times = [10_000_000_000, 250_000_000, 1_500, 20].map(Duration::from_nanos);
        assert_eq!(times.map(duration), ["10s", "250ms", "1.5µs", "20ns"]);
    }
}
