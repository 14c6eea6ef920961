//! A typed test, and the functions of bytes that run its stages.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::actors::Functions;
use super::notes::Notebook;
use crate::library::outcome::Objection;
use crate::program::{Function, catch_panic};
use crate::text::explain;
use crate::typed::decode;

/// All that the engine sees of an answer.
pub(super) const HOLDS: &str = "holds\n";
const FAILS: &str = "fails\n";

/// A model is asked again so often, while that is quick, before the judge trusts its answer.
const MOST_REPEATS: usize = 16;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(crate) enum Held {
    Truly,
    /// There was nothing to compare.
    Vacuously,
}

/// It gets no answer where the model has panicked.
type Verify<T, B> = dyn Fn(&T, Option<&B>, &Notebook) -> Result<Held, Objection> + Send + Sync;

pub(crate) struct Test<T, B> {
    pub(super) model: Box<dyn Fn(&T) -> B + Send + Sync>,
    pub(super) has_model: bool,
    pub(super) verify: Box<Verify<T, B>>,
    /// If the model has only one right answer, the way to tell that it keeps to it.
    pub(super) agree: Option<fn(&B, &B) -> bool>,
}

pub(super) enum Stage {
    Model,
    Whole,
    /// Three calls for one case, so that each has its own time: the model, the code under test,
    /// and the model again.
    InTurn(Notebook),
}

/// A test of any type. A function of it declines a case on which the test is at fault.
pub(super) trait Runnable: Send + Sync {
    fn has_model(&self) -> bool;

    fn function(self: Arc<Self>, stage: Stage, options: Functions) -> Function;
}

impl<T> Test<T, ()> {
    pub fn without_a_model(
        verify: impl Fn(&T, &Notebook) -> Result<Held, Objection> + Send + Sync + 'static,
    ) -> Self {
        let verify = move |case: &T, _: Option<&()>, notebook: &Notebook| verify(case, notebook);
        Self { model: Box::new(|_| ()), has_model: false, verify: Box::new(verify), agree: None }
    }
}

impl<T: DeserializeOwned + 'static, B: Debug + 'static> Runnable for Test<T, B> {
    fn has_model(&self) -> bool {
        self.has_model
    }

    fn function(self: Arc<Self>, stage: Stage, options: Functions) -> Function {
        let stage = Arc::new(stage);
        Function::new(move || {
            let (test, stage, options) = (Arc::clone(&self), Arc::clone(&stage), options.clone());
            let (mut asked, mut is_verified) = (None, false);
            move |input: &[u8], output: &mut String| {
                *output += match (&*stage, &asked) {
                    (Stage::Model, _) if options.panics_agree => {
                        test.ask(read(|| decode(input))?, true).map(|_| HOLDS)?
                    }
                    (Stage::Model, _) => {
                        read(|| decode(input)).map(|case| (test.model)(&case)).map(|_| HOLDS)?
                    }
                    (Stage::Whole, _) => {
                        let case = read(|| options.domain.recall(input))?;
                        let asked = test.ask(case, options.panics_agree)?;
                        test.verify(&asked, &Notebook::default(), &options)?
                    }
                    (Stage::InTurn(notebook), None) => {
                        test.note_answer(
                            asked.insert(test.ask(read(|| decode(input))?, options.panics_agree)?),
                            notebook,
                        );
                        HOLDS
                    }
                    (Stage::InTurn(notebook), Some(asked)) if !is_verified => {
                        is_verified = true;
                        test.verify(asked, notebook, &options)?
                    }
                    (Stage::InTurn(_), Some(asked)) => test.ask_again(asked).map(|()| HOLDS)?,
                };
                Ok(())
            }
        })
    }
}

/// A case, and the model's answer or its panic.
struct Asked<T, B> {
    case: T,
    answer: Result<B, String>,
}

fn read<T>(decode: impl FnOnce() -> anyhow::Result<T>) -> Result<T, String> {
    let case = catch_panic(|| decode().map_err(|error| explain(&error)));
    case.flatten().map_err(|why| format!("a case cannot be read: {why}"))
}

impl<T: DeserializeOwned, B: Debug> Test<T, B> {
    fn ask(&self, case: T, may_panic: bool) -> Result<Asked<T, B>, String> {
        match catch_panic(|| (self.model)(&case)) {
            Err(panic) if !may_panic => Err(format!("the model {panic}")),
            answer => Ok(Asked { case, answer }),
        }
    }

    fn note_answer(&self, asked: &Asked<T, B>, notebook: &Notebook) {
        notebook.write(|| {
            let shown = asked.answer.as_ref().map_or_else(String::clone, |it| format!("{it:?}"));
            let expected = self.has_model.then_some(shown);
            |notes| notes.expected = expected
        });
    }

    fn verify(
        &self,
        asked: &Asked<T, B>,
        notebook: &Notebook,
        options: &Functions,
    ) -> Result<&'static str, String> {
        match (self.verify)(&asked.case, asked.answer.as_ref().ok(), notebook) {
            Ok(held) => {
                options.doubts.note(held);
                Ok(HOLDS)
            }
            Err(Objection::Wrong(why)) => {
                notebook.write(|| |notes| notes.cause = Some(why));
                Ok(FAILS)
            }
            Err(Objection::SetUp(why)) => Err(why),
        }
    }

    fn ask_again(&self, Asked { case, answer }: &Asked<T, B>) -> Result<(), String> {
        let (Some(agree), Ok(first)) = (self.agree, answer) else { return Ok(()) };
        let started = Instant::now();
        let repeats = (0..MOST_REPEATS).take_while(|_| started.elapsed() < TIME_FOR_REPEATS);
        match repeats.map(|_| (self.model)(case)).find(|again| !agree(again, first)) {
            Some(again) => Err(format!(
                "the model gives two different answers to one input, {first:?} and {again:?}. If \
                 both are right, as with a HashMap's order, use `compare_by`"
            )),
            None => Ok(()),
        }
    }
}
