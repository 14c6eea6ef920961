//! The numbers of shards, and those that a merge lacks.

use std::collections::{BTreeMap, BTreeSet};

const JOB_UNIT: u64 = 1_000_000_000;
/// Above any scheduler's index. It keeps most numbers that a user picks from looking nested.
const INDICES: u64 = 10_000_000;
const MOST_RANGES_SHOWN: usize = 10;

/// The shard of a job of GNU parallel, counted from 1, that runs inside one index of an array.
pub(crate) fn nested_shard(index: u64, job: u64) -> Option<u64> {
    job.checked_mul(JOB_UNIT)?.checked_add(index).filter(|_| index < INDICES)
}

/// Takes each shard's seed and number, and gives a warning for each series with gaps.
pub(super) fn gaps(shards: impl Iterator<Item = (Option<u64>, u64)>) -> Vec<String> {
    let mut by_seed = BTreeMap::<_, BTreeSet<u64>>::new();
    for (seed, number) in shards {
        by_seed.entry(seed).or_default().insert(number);
    }
    // Shards that were given no `--seed` have one each, and are one series all the same.
    let lone = by_seed.extract_if(.., |_, numbers| numbers.len() == 1);
    let lone = BTreeSet::from_iter(lone.flat_map(|(_, numbers)| numbers));
    let is_only_series = by_seed.len() + usize::from(!lone.is_empty()) == 1;
    let warnings = by_seed.iter().chain([(&None, &lone)]).flat_map(|(seed, numbers)| {
        let seed = seed.filter(|_| !is_only_series);
        gaps_in_series(numbers, &seed.map_or(String::new(), |seed| format!(" of seed {seed}")))
    });
    warnings.collect()
}

fn gaps_in_series(numbers: &BTreeSet<u64>, whose: &str) -> Vec<String> {
    let mut plain = Vec::new();
    let mut jobs_by_index = BTreeMap::<u64, Vec<u64>>::new();
    for &number in numbers {
        match (number / JOB_UNIT, number % JOB_UNIT) {
            // After job 0, a missing job 1 is a gap too.
            (job @ 1.., index @ ..INDICES) => {
                jobs_by_index.entry(index).or_insert(vec![0]).push(job);
            }
            _ => plain.push(number),
        }
    }
    let indices = Vec::from_iter(jobs_by_index.keys().copied());
    let of_jobs = jobs_by_index
        .iter()
        .map(|(index, jobs)| missing("job", jobs, &format!(" of array task {index}{whose}")));
    let others = [missing("shard", &plain, whose), missing("array task", &indices, whose)];
    others.into_iter().chain(of_jobs).flatten().collect()
}

/// Names what lies between some rising numbers.
fn missing(noun: &str, numbers: &[u64], whose: &str) -> Option<String> {
    let gaps = numbers.windows(2).map(|pair| (pair[0] + 1, pair[1] - 1));
    let gaps = Vec::from_iter(gaps.filter(|(first, last)| first <= last));
    let range = |&(first, last): &(u64, u64)| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    };
    let mut list = Vec::from_iter(gaps.iter().take(MOST_RANGES_SHOWN).map(range)).join(", ");
    let unshown: u64 = gaps.iter().skip(MOST_RANGES_SHOWN).map(|gap| gap.1 - gap.0 + 1).sum();
    if unshown > 0 {
        list += &format!(" and {unshown} more");
    }
    match gaps[..] {
        [] => None,
        [(first, last)] if first == last => Some(format!("{noun} {list}{whose} is missing")),
        _ => Some(format!("{noun}s {list}{whose} are missing")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_one_seed(numbers: impl IntoIterator<Item = u64>) -> Vec<String> {
        gaps(numbers.into_iter().map(|number| (Some(7), number)))
    }

    #[test]
    fn any_gaps_take_one_short_line() {
        assert_eq!(of_one_seed([6, 5, 7]), [""; 0]);
        assert_eq!(of_one_seed([0, u64::MAX]), ["shards 1 to 18446744073709551614 are missing"]);
        assert_eq!(
            of_one_seed((0..=1000).step_by(2)),
            ["shards 1, 3, 5, 7, 9, 11, 13, 15, 17, 19 and 490 more are missing"]
        );
    }

    #[test]
    fn each_seed_has_its_own_series_unless_no_two_shards_share_one() {
        let of = |shards: &[(u64, u64)]| gaps(shards.iter().map(|it| (Some(it.0), it.1)));
        assert_eq!(of(&[(7, 0), (7, 1), (8, 0), (8, 2)]), ["shard 1 of seed 8 is missing"]);
        assert_eq!(of(&[(7, 0), (8, 1), (9, 3)]), ["shard 2 is missing"]);
    }

    #[test]
    fn nested_shards_lack_whole_tasks_or_single_jobs() {
        let shards = [(0, 1), (0, 2), (1, 2), (3, 1)];
        assert_eq!(
            of_one_seed(shards.map(|(index, job)| nested_shard(index, job).unwrap())),
            ["array task 2 is missing", "job 1 of array task 1 is missing"]
        );
        assert_eq!((nested_shard(INDICES, 1), nested_shard(0, u64::MAX)), (None, None));
    }
}
