//! The bundled tasks. Each is `solvers/NAME.rs`, `solvers/NAME.spec`, `brute/NAME.rs` and a line here.

use anyhow::{Context, Result, bail};

use crate::input::{Input, Solver};
use crate::spec::{Spec, write_integer};
use crate::task::Actor;
use crate::text;
use crate::vocabulary::Role;

macro_rules! bundle {
    ($($name:literal => $module:ident,)*) => {
        #[path = "../../solvers"]
        mod solvers {
            $(pub mod $module;)*
        }

        #[path = "../../brute"]
        mod brute {
            $(pub mod $module;)*
        }

        const TASKS: &[Bundled] = &[$(Bundled {
            name: $name,
            module: stringify!($module),
            spec: include_str!(concat!("../../solvers/", stringify!($module), ".spec")),
            solver: solvers::$module::solve,
            oracle: brute::$module::solve,
            oracle_limit: brute::$module::LIMIT,
        },)*];
    };
}

bundle! {
    "rotation-column" => rotation_column,
    "move-to-front" => move_to_front,
    "tournament-bribes" => tournament_bribes,
}

pub(crate) struct Bundled {
    name: &'static str,
    module: &'static str,
    pub spec: &'static str,
    pub solver: fn(&Input) -> String,
    pub oracle: fn(&Input) -> String,
    pub oracle_limit: &'static str,
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    TASKS.iter().map(|task| task.name)
}

/// Its first line is a comment that says what the task is.
pub(crate) fn spec_text(name: &str) -> Option<&'static str> {
    find(name).ok().map(|task| task.spec)
}

/// The solver and the oracle, which are named after their files.
pub(super) fn actors(name: &str) -> Result<[Actor; 2]> {
    let task = find(name)?;
    let solver = Solver::new(task.solver).reading(Some(task.compile("")?));
    let oracle = Solver::new(task.oracle).limited_to(Some(task.compile(task.oracle_limit)?));
    Ok([
        Actor::new(Role::Solution, format!("solvers/{}.rs", task.module), solver),
        Actor::new(Role::Oracle, format!("brute/{}.rs", task.module), oracle),
    ])
}

/// The answer of the solver, or else of the oracle.
pub(crate) fn solve(name: &str, brute: bool, input: &[u8]) -> Result<Vec<u8>> {
    let task = find(name)?;
    let read = Input::new(Some(task.compile("")?), input);
    if let Some(fault) = read.fault() {
        bail!("the input is not valid: {fault}");
    }
    if brute && task.compile(task.oracle_limit)?.read(input).is_err() {
        bail!(
            "this input is too large for the oracle, which takes {}: leave out --brute",
            task.oracle_limit
        );
    }
    Ok(if brute { task.oracle } else { task.solver }(&read).into_bytes())
}

pub(crate) fn find(name: &str) -> Result<&'static Bundled> {
    TASKS.iter().find(|task| task.name == name).with_context(|| {
        let advice = match text::nearest(name, names()) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => format!("they are {}", Vec::from_iter(names()).join(", ")),
        };
        format!("`{name}` is not a bundled task: {advice}")
    })
}

impl Bundled {
    fn compile(&self, clauses: &str) -> Result<Spec> {
        Ok(Spec::compile(&format!("{}.spec", self.name), self.spec, clauses)?)
    }
}

/// The numbers with `separator` between them, and a final newline.
fn joined(numbers: impl IntoIterator<Item = usize>, separator: char) -> String {
    let mut text = Vec::with_capacity(64);
    numbers.into_iter().for_each(|it| write_integer(it as i128, separator as u8, &mut text));
    text.pop();
    text.push(b'\n');
    String::from_utf8(text).expect("the separator is ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::CaseSeed;

    /// Task, input and answer, where `/` is a line break.
    const SAMPLES: [(&str, &str, &str); 8] = [
        ("rotation-column", "5/2/2 4", "2/4/1/5/3/"),
        ("rotation-column", "5/1/1", "Chybny vstup/"),
        ("rotation-column", "10/3/3 8 6", "3/8/6/1/2/5/4/9/10/7/"),
        ("rotation-column", "3/0", "2/3/1/"),
        ("rotation-column", "4/2/3 3", "Chybny vstup/"),
        ("move-to-front", "5 6/2 2 1 3 5 2", "2 5 3 1 4/"),
        ("tournament-bribes", "4 2/1 3 4", "1 1 2 2/"),
        ("tournament-bribes", "1 7//", "0/"),
    ];

    #[test]
    fn solvers_and_oracles_print_the_samples_byte_for_byte() {
        for (task, input, answer) in SAMPLES {
            for brute in [false, true] {
                let output = solve(task, brute, input.replace('/', "\n").as_bytes()).unwrap();
                assert_eq!(String::from_utf8(output).unwrap().replace('\n', "/"), answer);
            }
        }
    }

    #[test]
    fn an_oracle_refuses_a_larger_input_than_it_states() {
        let error = solve("rotation-column", true, b"11\n0\n").unwrap_err().to_string();
        assert!(error.contains("too large") && error.contains("n <= 10"), "{error}");
    }

    #[test]
    fn a_good_share_of_rotation_columns_have_an_answer_at_every_size() {
        let task = find("rotation-column").unwrap();
        let spec = task.compile("").unwrap();
        let mut generator = spec.generator();
        for size in [2, 4, 8, 30, 300, 3000, 100_000] {
            // An empty start always has an answer, and so would prove nothing.
            let has_answer = |&randomness: &u64| {
                let mut bytes = Vec::new();
                generator.write(CaseSeed::g1(size, randomness), &mut bytes).unwrap();
                let input = Input::new(Some(spec.clone()), &bytes);
                input.get::<usize>("m") > 0 && !(task.solver)(&input).starts_with("Chybny")
            };
            let answered = (0..200).filter(has_answer).count();
            assert!(answered >= 30, "only {answered} of 200 cases of size {size} have an answer");
        }
    }
}
