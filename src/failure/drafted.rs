//! Shrinks a generator's case by a spec that is drafted from the generator's other cases.

use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::cases::{self, Drawn, Stream};
use crate::digest::quick_hash;
use crate::draft::{self, Conjecture};
use crate::program::{Cancel, ExecutionMode};
use crate::shrink::{self, Reduction, Step};
use crate::task::{Pace, Task};

/// How many cases a draft rests on: from a fast path, and from fresh processes.
const CASES: (usize, usize) = (200, 50);
/// Large cases show a rule as well as many small ones do.
const BYTES: usize = 2 << 20;
/// Making them gets one part in this many of the time that is left.
const TIME_SHARE: u32 = 4;

/// None if the task has a spec or no generator, or no spec can describe the cases.
pub(super) fn conjecture(task: &Task, failing: &[u8], cancel: &Cancel) -> Option<Conjecture> {
    let generator = task.generators.first().filter(|_| task.spec.is_none() && !cancel.is_due())?;
    let count = if generator.mode() == ExecutionMode::Spawn { CASES.1 } else { CASES.0 };
    let now = Instant::now();
    let deadline = cancel.deadline.map(|end| now + end.saturating_duration_since(now) / TIME_SHARE);
    let (source, in_time) =
        (cases::source_of(task, Stream::default()).ok()?, Cancel { deadline, ..cancel.clone() });
    let (mut inputs, mut bytes) = (vec![failing.to_vec()], 0);
    let mut seen = FxHashSet::from_iter([quick_hash(failing)]);
    let drawn = cases::each(&*source, Pace::Fast, &in_time).take(count).map_while(Result::ok);
    for case in drawn.filter_map(Drawn::into_case) {
        bytes += case.input.len();
        inputs.extend(seen.insert(quick_hash(&case.input)).then_some(case.input));
        if bytes > BYTES {
            break;
        }
    }
    draft::conjecture(&inputs)
}

/// A validator knows better than any rule that may be chance, so beside one those go in the end.
pub(super) fn shrink(task: &Task, conjecture: &Conjecture, reduction: &mut Reduction) -> Step {
    let loose = task.validators.first().map(|_| &conjecture.loose);
    let mut specs = conjecture.strict.iter().chain(loose);
    specs.try_fold(false, |_, spec| shrink::by_spec(reduction, spec))
}
