//! Shrinks without a spec, by steering a Python generator's calls to `random`.
//!
//! Every candidate is printed by the generator itself, so it is as valid as the original.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{Effort, Halt, Reduction, Step};
use crate::program::{Choice, ExecutionMode, Program, Recording, SteeredGenerator};

/// How many of the first draws, and of those just before a loop, may be the loop's count.
const COUNTS_TO_TRY: usize = 4;
/// How many of the first draws are tested for being a count. Beyond them, any draw may be one.
const DRAWS_TO_PROBE: usize = 200;

/// Shrinks the best input, which is `seed`'s. False if the generator is not Python, or does not
/// print that input again.
pub(crate) fn by_choices(reduction: &mut Reduction, generator: &Program, seed: u64) -> Step<bool> {
    let started = SteeredGenerator::start(generator, seed, reduction.cancel())?;
    reduction.check_cancel()?;
    let Some((generator, first)) = started.filter(|(_, first)| first.output == reduction.best())
    else {
        return Ok(false);
    };
    let mut view = ChoiceView {
        reduction,
        generator,
        original: first.draws.clone(),
        draws: first.draws,
        steered: HashSet::new(),
        hasher: RandomState::new(),
        rng: ChaCha8Rng::seed_from_u64(seed),
    };
    match view.shrink() {
        // A steered generator may print what breaks a helper, and the failure in hand matters more.
        Ok(()) | Err(Halt::Broken(_)) => Ok(true),
        Err(Halt::Cancelled) => Err(Halt::Cancelled),
    }
}

/// A reduction, seen as a generator's choices.
struct ChoiceView<'a, 'r> {
    reduction: &'a mut Reduction<'r>,
    generator: SteeredGenerator,
    original: Vec<Choice>,
    /// The choices that give the best input.
    draws: Vec<Choice>,
    /// Hashes of the lists of choices that the generator has been given.
    steered: HashSet<u64>,
    hasher: RandomState,
    rng: ChaCha8Rng,
}

impl ChoiceView<'_, '_> {
    fn shrink(&mut self) -> Step<()> {
        while self.delete_iterations()? | self.lower_together()? | self.lower_each()?
            || self.search_afresh()?
        {}
        Ok(())
    }

    fn run(&mut self, choices: &[Vec<Choice>]) -> Step<Vec<Option<Recording>>> {
        let recordings = self.generator.run(choices, self.reduction.cancel())?;
        self.reduction.check_cancel()?;
        Ok(recordings)
    }

    /// Keeps the first candidate whose output is smaller and still fails.
    fn try_in_order(&mut self, candidates: impl IntoIterator<Item = Vec<Choice>>) -> Step {
        let mut candidates = candidates.into_iter();
        // Batches grow, as the longer nothing works, the less is lost by running ahead.
        for batch_size in (0..).map(|failures: u32| 1 << failures.min(5)) {
            let unseen =
                candidates.by_ref().filter(|it| self.steered.insert(self.hasher.hash_one(it)));
            let batch: Vec<_> = unseen.take(batch_size).collect();
            if batch.is_empty() {
                break;
            }
            let mut recordings: Vec<_> = self.run(&batch)?.into_iter().flatten().collect();
            let inputs: Vec<&[u8]> = recordings.iter().map(|it| &*it.output).collect();
            if let Some(at) = self.reduction.offer(&inputs)? {
                self.draws = recordings.swap_remove(at).draws;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lowers one draw at a time. Lowering a count cuts its loop short.
    fn lower_each(&mut self) -> Step {
        let (mut at, mut improved) = (0, false);
        while let Some(draw) = self.draws.get(at) {
            let (draws, values) = (self.draws.clone(), values_below(draw.value));
            let lowered = self.try_in_order(values.map(|value| with_value(&draws, at, value)))?;
            improved |= lowered;
            at += usize::from(!lowered);
        }
        Ok(improved)
    }

    /// Lowers the draws that have one range together, keeping their order or their equalities.
    fn lower_together(&mut self) -> Step {
        let mut improved = false;
        for max in self.draws.iter().map(|draw| draw.max).collect::<BTreeSet<_>>() {
            let draws = self.draws.clone();
            let in_range = || draws.iter().filter(|draw| draw.max == max).map(|draw| draw.value);
            let values: Vec<_> = in_range().collect::<BTreeSet<_>>().into_iter().collect();
            let map = |change: &dyn Fn(u64) -> u64| {
                let changed = |it: &Choice| Choice { value: change(it.value), ..*it };
                draws.iter().map(|it| if it.max == max { changed(it) } else { *it }).collect()
            };
            let whole = [
                map(&|_| 0),
                map(&|value| values.partition_point(|&other| other < value) as u64),
                map(&|value| value - values[0]),
                map(&|value| value / 2),
            ];
            let repeated = values.iter().filter(|&&it| in_range().filter(|&v| v == it).count() > 1);
            let equals = repeated.flat_map(|&old| values_below(old).map(move |new| (old, new)));
            let equals = equals.map(|(old, new)| map(&|it| if it == old { new } else { it }));
            improved |= self.try_in_order(whole.into_iter().chain(equals))?;
        }
        Ok(improved)
    }

    /// The draws that, lowered by one, make the generator draw less. Also the sites whose range
    /// varies, as those are likely to draw positions.
    fn find_counts(&mut self) -> Step<(Vec<usize>, BTreeSet<u64>)> {
        let draws = self.draws.clone();
        let lowerable = (0..draws.len()).filter(|&at| draws[at].value > 0);
        let (probed, mut counts): (Vec<_>, Vec<_>) = lowerable.partition(|&at| at < DRAWS_TO_PROBE);
        let probes: Vec<_> =
            probed.iter().map(|&at| with_value(&draws, at, one_lower(draws[at]))).collect();
        let mut ranges: BTreeSet<_> = draws.iter().map(|draw| (draw.site, draw.max)).collect();
        for (at, recording) in probed.into_iter().zip(self.run(&probes)?) {
            if let Some(recording) = recording.filter(|it| it.draws.len() < draws.len()) {
                counts.push(at);
                ranges.extend(recording.draws.iter().map(|draw| (draw.site, draw.max)));
            }
        }
        counts.sort_unstable();
        let sites: Vec<_> = ranges.into_iter().map(|(site, _)| site).collect();
        Ok((counts, sites.windows(2).filter(|it| it[0] == it[1]).map(|it| it[0]).collect()))
    }

    /// Deletes iterations of a loop, in halving chunks, and lowers its count to match. An
    /// iteration is what lies between two draws at one site.
    fn delete_iterations(&mut self) -> Step {
        let mut improved = false;
        let (mut counts, mut positions) = self.find_counts()?;
        let mut chunk = (self.draws.len() / 2).next_power_of_two();
        while chunk > 0 {
            let mut start = 0;
            while start < self.draws.len() {
                let candidates = deletions(&self.draws, start, chunk, &counts, &positions);
                if self.try_in_order(candidates)? {
                    improved = true;
                    (counts, positions) = self.find_counts()?;
                } else {
                    start += 1;
                }
            }
            chunk /= 2;
        }
        Ok(improved)
    }

    /// Where no edit helps, tries new cases with lower counts and small values. The budget is a
    /// number of cases, so that the result repeats.
    fn search_afresh(&mut self) -> Step {
        let budget = match self.generator.mode() {
            _ if self.reduction.effort() == Effort::Passes => return Ok(false),
            ExecutionMode::Spawn => 200,
            ExecutionMode::ForkServer => 1000,
            _ => 8000,
        };
        // A tiny case has few below it, and a large one is slow to generate.
        let length = self.draws.len();
        let budget = budget * length.clamp(3, 16).pow(2) / 256 * 50 / length.max(50);
        let (counts, _) = self.find_counts()?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.rng.next_u64());
        let (draws, original) = (self.draws.clone(), self.original.clone());
        self.try_in_order((0..budget).map(|_| redraw(&draws, &original, &counts, &mut rng)))
    }
}

/// Ways to delete `chunk` iterations from `start` on.
fn deletions(
    draws: &[Choice],
    start: usize,
    chunk: usize,
    counts: &[usize],
    positions: &BTreeSet<u64>,
) -> Vec<Vec<Choice>> {
    let is_same_site = |at: &usize| draws[*at].site == draws[start].site;
    let index = (0..start).filter(is_same_site).count();
    let end = (start + 1..draws.len()).filter(is_same_site).nth(chunk - 1);
    // The last iteration has no next draw to mark its end, so take it as one draw long.
    let end = end.or((chunk == 1).then_some(start + 1)).filter(|_| index % chunk == 0);
    let Some(end) = end else { return Vec::new() };
    let rest = [&draws[..start], &draws[end..]].concat();
    let (index, chunk) = (index as u64, chunk as u64);

    let earlier = counts.iter().filter(|&&at| at < start && draws[at].value >= chunk);
    let likely = earlier.clone().rev().take(COUNTS_TO_TRY).chain(earlier.take(COUNTS_TO_TRY));
    let mut candidates = Vec::new();
    for &count in likely {
        let shorter = with_value(&rest, count, draws[count].value - chunk);
        // Positions past the gap move up. They may count from before the loop's first iteration.
        let renumbered = [index, index + 1].map(|gap| {
            let mut draws = shorter.clone();
            for draw in draws[count + 1..].iter_mut().filter(|it| positions.contains(&it.site)) {
                draw.value -= draw.value.saturating_sub(gap).min(chunk);
            }
            draws
        });
        candidates.push(shorter);
        candidates.extend(renumbered);
    }
    candidates.push(rest); // as for a loop that retries until a draw fits
    candidates
}

/// Nudges the counts, mostly down, and draws some or all of the other values again.
fn redraw(
    best: &[Choice],
    original: &[Choice],
    counts: &[usize],
    rng: &mut ChaCha8Rng,
) -> Vec<Choice> {
    const CAPS: [u64; 6] = [1, 2, 3, 5, 9, u64::MAX];
    let mut up_to = |max: u64| rng.next_u64() % max.saturating_add(1);
    let mut caps = BTreeMap::new();
    let one_in = [1, 1, 2, 5][up_to(3) as usize];
    // The original's draws are spares, for a loop that grows or a branch that is new.
    let spares = original.iter().take(2 * best.len() + 16);
    let mut draws: Vec<_> = best.iter().chain(spares).copied().collect();
    for (at, draw) in draws.iter_mut().enumerate() {
        let cap = *caps.entry(draw.site).or_insert_with(|| CAPS[up_to(5) as usize]);
        if counts.binary_search(&at).is_ok() {
            draw.value = match up_to(5) {
                0 => up_to(draw.value),
                1 | 2 => one_lower(*draw),
                3 => draw.value.saturating_add(1),
                _ => draw.value,
            };
        } else if at >= best.len() || up_to(one_in - 1) == 0 {
            draw.value = up_to(cap.min(draw.max.saturating_add(u64::from(draw.max == 0))));
        }
    }
    draws
}

/// A very wide draw, such as a float, needs a larger step to have any effect.
fn one_lower(draw: Choice) -> u64 {
    draw.value - if draw.max >> 32 == 0 { 1 } else { draw.value.div_ceil(2) }
}

fn with_value(draws: &[Choice], at: usize, value: u64) -> Vec<Choice> {
    let mut draws = draws.to_vec();
    draws[at].value = value;
    draws
}

/// The smallest few, and then steps that close in on the value.
fn values_below(value: u64) -> impl Iterator<Item = u64> {
    let steps = std::iter::successors(Some(value / 2), |step| Some(step / 2));
    (0..value.min(10)).chain(steps.take_while(|&step| step > 0).map(move |step| value - step))
}
