//! A text task's checker, which the judge calls as it calls a testlib program.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Outcome;
use super::outcome::{Objection, verdict_of};
use crate::input::{Input, PANIC_AS_AN_ANSWER};
use crate::program::{Call, Cancel, End, Execution, Executor, Function, Limits};
use crate::spec::Spec;
use crate::task::{Actor, Executable, Pace};
use crate::vocabulary::Role;

/// testlib's status for a wrong answer.
const WRONG: End = End::Exited(1);

type Check = dyn Fn(&Input, &str, &str) -> Result<(), Objection> + Send + Sync;

pub(super) struct Checker(Arc<Check>);

/// Hands a function the files that a call names, which are the input, the output and the answer.
struct WithFiles<T>(T);

impl Checker {
    pub fn new<R: Outcome>(
        check: impl Fn(&Input, &str, &str) -> R + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |input, output, answer| {
            if ![output, answer].contains(&PANIC_AS_AN_ANSWER) {
                return verdict_of(|| check(input, output, answer));
            }
            (output == answer)
                .then_some(())
                .ok_or(Objection::Wrong("only one of them panics".into()))
        }))
    }

    pub fn actor(&self, spec: Option<Spec>) -> Actor {
        let check = Arc::clone(&self.0);
        let function = Function::new(move || {
            let (check, mut input) = (Arc::clone(&check), Input::new(spec.clone(), b""));
            move |files: &[u8], words: &mut String| {
                let [text, output, answer]: [String; 3] =
                    serde_json::from_slice(files).map_err(|error| error.to_string())?;
                input.replace(text.as_bytes());
                match check(&input, &output, &answer) {
                    Ok(()) => {}
                    Err(Objection::Wrong(why)) => *words = why + "\n",
                    Err(Objection::SetUp(why)) => return Err(why),
                }
                Ok(())
            }
        });
        Actor::new(Role::Checker, "checker", WithFiles(function)).titled("the checker")
    }
}

impl Executable for WithFiles<Function> {
    fn executor(&self, _: Pace) -> Box<dyn Executor> {
        Box::new(WithFiles(self.0.executor()))
    }
}

impl Executor for WithFiles<Box<dyn Executor>> {
    fn run(&mut self, calls: &[Call], limits: &Limits, cancel: &Cancel) -> Result<Vec<Execution>> {
        let pack = |call: &Call| {
            let file = |name| call.files.iter().find(|(own, _)| own == name);
            let files = call.args.iter().filter_map(file);
            serde_json::to_vec(&Vec::from_iter(files.map(|it| String::from_utf8_lossy(it.1))))
        };
        let packed = calls.iter().map(pack).collect::<Result<Vec<_>, _>>()?;
        let calls = Vec::from_iter(packed.iter().map(|stdin| Call { stdin, ..Call::default() }));
        let with_status = |execution: Execution| match execution.end {
            End::Exited(0) if !execution.stdout.is_empty() => {
                Ok(Execution { end: WRONG, ..execution })
            }
            End::Declined => Err(anyhow!("{}", String::from_utf8_lossy(&execution.stderr))),
            _ => Ok(execution),
        };
        self.0.run(&calls, limits, cancel)?.into_iter().map(with_status).collect()
    }
}
