//! The tests that a package's generators print.

use anyhow::{Result, bail};

use super::Case;
use crate::program::{Call, Cancel, End};
use crate::task::{Fault, Pace, Recorded, Task};
use crate::vocabulary::Origin;

/// The test of one of [`Task::recorded`]; `None` if it is cancelled. This may compile.
pub(crate) fn recorded(task: &Task, nth: usize, cancel: &Cancel) -> Result<Option<Case>> {
    printed(task, &task.recorded[nth], cancel)
}

pub(super) fn printed(task: &Task, call: &Recorded, cancel: &Cancel) -> Result<Option<Case>> {
    let Recorded { generator, arguments, .. } = call;
    let args = &Vec::from_iter(arguments.iter().map(String::as_str));
    let (calls, limits) =
        ([Call { args, ..Call::default() }], task.helper_limits(task.oracle_timeout));
    let Some(run) = generator.executor(Pace::Fresh).run(&calls, &limits, cancel)?.pop() else {
        bail!("{generator} was asked to run, and did not");
    };
    let origin = Origin::Shaped(format!("`{call}`"));
    match run.end {
        End::Exited(0) => Ok(Some(Case::new(run.stdout, origin))),
        End::Cancelled => Ok(None),
        _ => Err(Fault::of(generator, &run).on(&origin, &[])),
    }
}
