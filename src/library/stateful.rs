//! Tests of a structure beside its model, one operation after another.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::outcome::Objection;
use super::typed::{Held, Notebook, Test};
use super::{Outcome, Task};
use crate::program::catch_panic;

/// Tests a real structure beside a model of it, on sequences of operations.
///
/// `start` makes both, anew for each case. `step` applies one operation to both, and says whether
/// they agree, as a [`property`](crate::property) does. A failure lists the steps up to the one that fails.
///
/// ```
/// use std::collections::VecDeque;
///
/// #[derive(Debug, serde::Serialize, serde::Deserialize)]
/// enum Op { Push(u8), Pop }
///
/// gainsay::stateful("deque", || (VecDeque::new(), Vec::new()), |real, model, op| match op {
///     Op::Push(x) => (real.push_back(*x), model.push(*x)).0,
///     Op::Pop => assert_eq!(real.pop_back(), model.pop()),
/// })
/// .check();
/// ```
pub fn stateful<Real, Model, Op, R>(
    name: &str,
    start: impl Fn() -> (Real, Model) + Send + Sync + 'static,
    step: impl Fn(&mut Real, &mut Model, &Op) -> R + Send + Sync + 'static,
) -> Task<Vec<Op>>
where
    Op: Debug + Serialize + DeserializeOwned + 'static,
    R: Outcome,
{
    let test = Test::without_a_model(move |ops: &Vec<Op>, notebook| {
        let (mut real, mut model) = start();
        for op in ops {
            take(op, notebook, || step(&mut real, &mut model, op))?;
        }
        Ok(if ops.is_empty() { Held::Vacuously } else { Held::Truly })
    });
    Task::of_test(name, test)
}

/// Like [`stateful`], where what can be done next depends on the model's state.
///
/// `choose` makes each generated `Choice` into an operation that suits the model as it is, or into
/// `None` to skip it. So every sequence is valid, however it is shrunk.
///
/// ```
/// use std::collections::VecDeque;
///
/// #[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
/// enum Op { Push(u8), RemoveAt(usize) }
///
/// gainsay::stateful_with(
///     "deque",
///     || (VecDeque::new(), Vec::new()),
///     |model, op: &Op| match *op {
///         Op::RemoveAt(any) => any.checked_rem(model.len()).map(Op::RemoveAt),
///         other => Some(other),
///     },
///     |real, model, op| match *op {
///         Op::Push(x) => (real.push_back(x), model.push(x)).0,
///         Op::RemoveAt(at) => assert_eq!(real.remove(at), Some(model.remove(at))),
///     },
/// )
/// .check();
/// ```
pub fn stateful_with<Real, Model, Choice, Op, R>(
    name: &str,
    start: impl Fn() -> (Real, Model) + Send + Sync + 'static,
    choose: impl Fn(&Model, &Choice) -> Option<Op> + Send + Sync + 'static,
    step: impl Fn(&mut Real, &mut Model, &Op) -> R + Send + Sync + 'static,
) -> Task<Vec<Choice>>
where
    Choice: Serialize + DeserializeOwned + 'static,
    Op: Debug,
    R: Outcome,
{
    let test = Test::without_a_model(move |choices: &Vec<Choice>, notebook| {
        let ((mut real, mut model), mut held) = (start(), Held::Vacuously);
        for choice in choices {
            let chosen = catch_panic(|| choose(&model, choice));
            if let Some(op) = chosen.map_err(|it| Objection::SetUp(format!("`choose` {it}")))? {
                take(&op, notebook, || step(&mut real, &mut model, &op))?;
                held = Held::Truly;
            }
        }
        Ok(held)
    });
    Task::of_test(name, test)
}

/// Takes one step. It is noted first, since it may never end.
fn take<R: Outcome>(
    op: &impl Debug,
    notebook: &Notebook,
    step: impl FnOnce() -> R,
) -> Result<(), Objection> {
    notebook.write(|| {
        let op = format!("{op:?}");
        |notes| {
            notes.steps.push(op);
            notes.is_in_a_step = true;
        }
    });
    step().verify().map_err(|objection| objection.after("the step fails"))?;
    notebook.write(|| |notes| notes.is_in_a_step = false);
    Ok(())
}
