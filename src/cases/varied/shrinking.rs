//! Shrinks an input of a package that has no spec but a draft, if that.

use crate::draft;
use crate::shrink::{Reduction, Step, by_spec, by_text};
use crate::task::Task;

/// What the draft leaves longer than this fails by its length, and no edit of its text would help.
const SHORT_INPUT: usize = 2000;
/// A new draft is made of an input up to this length, and of so many short tests.
const LONGEST_TO_DRAFT: usize = 1 << 20;
const TESTS_TO_DRAFT: usize = 12;

/// The draft may not read the input, or may keep it from the least, so its text has a turn too.
pub(in crate::cases) fn shrink(task: &Task, reduction: &mut Reduction) -> Step {
    let by_draft =
        |it: &mut Reduction| task.spec.as_ref().map_or(Ok(false), |spec| by_spec(it, spec));
    let was_read = by_draft(reduction)?;
    // Under --where, only the draft can tell which inputs are meant.
    if task.whole_spec.is_some() || (was_read && reduction.best().len() > SHORT_INPUT) {
        return Ok(true);
    }
    let has_shrunk = by_text(reduction)?;
    if (has_shrunk || !was_read) && !by_draft(reduction)? {
        by_new_draft(task, reduction)?;
    }
    Ok(true)
}

/// It takes this input in, and so can renumber what points into an array, as no edit of text does.
fn by_new_draft(task: &Task, reduction: &mut Reduction) -> Step<()> {
    if reduction.best().len() > LONGEST_TO_DRAFT {
        return Ok(());
    }
    let tests =
        task.hints.inputs.iter().filter(|test| test.len() <= SHORT_INPUT).take(TESTS_TO_DRAFT);
    let inputs = Vec::from_iter(tests.cloned().chain([reduction.best().to_vec()]));
    if let Some(conjecture) = draft::conjecture(&inputs) {
        by_spec(reduction, &conjecture.loose)?;
        by_text(reduction)?;
    }
    Ok(())
}
