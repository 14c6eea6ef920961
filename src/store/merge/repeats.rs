//! Warns of runs that only repeated the cases of others.

use super::Part;
use crate::log::Summary;
use crate::store::HashKind;
use crate::text::count;
use crate::vocabulary::Role;

/// Names those of `repeats` that `part` is counted in place of.
pub(super) fn by_seed(part: &Part, repeats: &[Part]) -> Option<String> {
    let own = Vec::from_iter(repeats.iter().filter(|other| part.has_the_cases_of(other)));
    let more = match own.len().checked_sub(1)? {
        0 => String::new(),
        more => format!(" and {}", count(more as u64, "other run")),
    };
    let (first, name) = (own[0].name(), part.name());
    Some(format!("{first}{more} ran the same cases as {name}, which alone is counted"))
}

/// With `--sequential-seeds`, or a generator that ignores its seed, only the inputs show it.
pub(super) fn by_inputs(joined: &Summary, counted: &[Part]) -> Option<String> {
    let runs = counted.iter().flat_map(|part| part.summaries().zip(&part.state.positions));
    // Only hashes of one kind can be compared, and the counts are estimates.
    let runs =
        runs.filter(|(own, at)| own.name == joined.name && at.distinct.hash == HashKind::default());
    let shares = Vec::from_iter(runs.map(|(own, _)| own.distinct as f64 / joined.distinct as f64));
    let above = |least: f64| shares.iter().filter(|&&share| share > least).count();
    let has_generator = joined.programs.iter().any(|program| program.role == Role::Generator);
    (has_generator && above(0.5) > 1 && above(0.95) > 0).then(|| {
        format!(
            "the runs of {} ran the same cases: together they have hardly more inputs than one",
            joined.name
        )
    })
}
