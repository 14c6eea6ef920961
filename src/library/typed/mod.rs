//! Tests whose cases and answers are Rust values.
//!
//! Answers never become text, so one function runs the model and the code under test, and compares.
//! To the engine that is a solution, which says whether the test holds. Its oracle runs the model
//! alone, so that the model's slowness and crashes are never blamed on the code under test.

mod actors;
mod notes;
mod test;
mod values;

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::answers::{agree, diff, disagreement};
use super::outcome::{Objection, verdict_of};
use super::{Outcome, Parts, Task};
use crate::program::{Function, catch_panic};
use crate::task;
pub(super) use actors::MODEL;
pub(super) use notes::{Doubts, Notebook, Notes};
pub(super) use test::{Held, Test};
use test::{Runnable, Stage};
use values::MakeDomain;
pub(super) use values::Values;

pub(super) struct Typed {
    test: Arc<dyn Runnable>,
    domain: MakeDomain,
}

/// Tests that `real` gives the same answer as `model` on every value of a type.
///
/// ```
/// fn largest(values: &[i64]) -> Option<i64> {
///     values.iter().copied().reduce(|best, value| if value > best { value } else { best })
/// }
///
/// gainsay::compare("largest", |v: &Vec<i64>| largest(v), |v| v.iter().copied().max()).check();
/// ```
///
/// `==` decides, whatever the answers print as. Only where neither is equal to itself, as with a
/// NaN in each, do they agree if they print alike. The model is trusted: if it panics, or gives two
/// answers to one case, that is an error in the test and no failure of `real`.
pub fn compare<T, A>(
    name: &str,
    real: impl Fn(&T) -> A + Send + Sync + 'static,
    model: impl Fn(&T) -> A + Send + Sync + 'static,
) -> Task<T>
where
    T: Serialize + DeserializeOwned + 'static,
    A: PartialEq + Debug + 'static,
{
    let check = |_: &T, output: &A, expected: &A, notebook: &Notebook| {
        if agree(output, expected) {
            return Ok(());
        }
        let mut why = "";
        notebook.write(|| {
            why = disagreement(output, expected);
            let diff = diff(output, expected);
            |notes| notes.diff = diff
        });
        Err(Objection::Wrong(why.into()))
    };
    Task::of_test(name, Test { agree: Some(agree), ..against_a_model(real, model, check) })
}

/// Like [`compare`], where `check` decides whether an answer is right.
///
/// It gets the case, the answer of `real` and that of `model`, which may be of another type.
///
/// ```
/// gainsay::compare_by(
///     "any largest",
///     |v: &Vec<u8>| (0..v.len()).max_by_key(|&at| v[at]),
///     |v| v.iter().copied().max(),
///     |v, at, largest| at.map(|at| v[at]) == *largest,
/// )
/// .check();
/// ```
pub fn compare_by<T, A, B, R>(
    name: &str,
    real: impl Fn(&T) -> A + Send + Sync + 'static,
    model: impl Fn(&T) -> B + Send + Sync + 'static,
    check: impl Fn(&T, &A, &B) -> R + Send + Sync + 'static,
) -> Task<T>
where
    T: Serialize + DeserializeOwned + 'static,
    A: Debug + 'static,
    B: Debug + 'static,
    R: Outcome,
{
    let check = move |case: &T, output: &A, expected: &B, _: &Notebook| {
        let verdict = verdict_of(|| check(case, output, expected));
        verdict.map_err(|objection| objection.after("the checker rejects the answer"))
    };
    Task::of_test(name, against_a_model(real, model, check))
}

/// Tests that something holds for every value of a type.
///
/// `holds` returns a `bool` or a `Result`, or else asserts; see [`Outcome`].
///
/// ```
/// gainsay::property("parse", |x: &i64| x.to_string().parse().map(|back: i64| back == *x)).check();
/// ```
pub fn property<T, R>(name: &str, holds: impl Fn(&T) -> R + Send + Sync + 'static) -> Task<T>
where
    T: Serialize + DeserializeOwned + 'static,
    R: Outcome,
{
    let test = Test::without_a_model(move |case, _| {
        holds(case).verify().map_err(|objection| objection.after("the property does not hold"))?;
        Ok(Held::Truly)
    });
    Task::of_test(name, test)
}

fn against_a_model<T, A: Debug, B: Debug>(
    real: impl Fn(&T) -> A + Send + Sync + 'static,
    model: impl Fn(&T) -> B + Send + Sync + 'static,
    check: impl Fn(&T, &A, &B, &Notebook) -> Result<(), Objection> + Send + Sync + 'static,
) -> Test<T, B> {
    let verify = move |case: &T, expected: Option<&B>, notebook: &Notebook| {
        let output = match expected {
            Some(_) => real(case),
            None => match catch_panic(|| real(case)) {
                Ok(output) => output,
                Err(_) => return Ok(Held::Vacuously),
            },
        };
        let verdict = match expected {
            Some(expected) => check(case, &output, expected, notebook),
            None => Err(Objection::Wrong("the model panics, and the function does not".into())),
        };
        verdict.map(|()| Held::Truly).inspect_err(|_| {
            notebook.write(|| {
                let output = format!("{output:?}");
                |notes| notes.output = Some(output)
            });
        })
    };
    Test { model: Box::new(model), has_model: true, verify: Box::new(verify), agree: None }
}

impl Typed {
    /// Gives the task its cases and its actors. Returns the whole test as one function.
    pub fn equip(
        &self,
        parts: &Parts,
        task: &mut task::Task,
        doubts: &Arc<Doubts>,
    ) -> Result<Function> {
        ensure!(
            self.test.has_model() || !parts.panics_agree,
            "`panics_agree` needs a model to agree with: use `compare`"
        );
        let domain = Arc::new((self.domain)(doubts)?);
        task.typed = Some(Arc::clone(&domain));
        let (test, panics_agree, doubts) =
            (Arc::clone(&self.test), parts.panics_agree, Arc::clone(doubts));
        let functions = actors::Functions { test, domain, panics_agree, doubts };
        let encore = functions.of(Stage::Whole);
        functions.cast(task);
        Ok(encore)
    }
}
