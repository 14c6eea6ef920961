//! The cases that are worth mutating: a few for each kind of answer at each size, and the samples.
//!
//! The rarer a kind is, the more often its cases are picked. Nothing here depends on time.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::novelty::{Novelty, WHOLE};
use super::wheel::Strand;
use crate::cases::{AnswerKind, CaseResult};
use crate::spec::{Values, scramble};
use crate::text;

const LARGEST_SIZE: u64 = 128;
const MOST_VALUES: usize = 512;
const MOST_NICHES: usize = 8192;
const CASES_IN_A_NICHE: usize = 8;
/// A niche takes another case whenever it has been hit this much more often, so that it drifts.
const TURNOVER: u64 = 8;
/// One parent in so many is a sample.
const SAMPLE_RARITY: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    kind: AnswerKind,
    size: u8,
    /// Where two lengths vary, a `Yes` may be rare only when both are large, or only one is.
    tokens: u8,
    /// A small edit has changed the kind of its answer, so it lies on a border between two.
    is_on_border: bool,
}

/// Shared with the pools, so that a round copies none.
type Members = Arc<Vec<Arc<Values>>>;

struct Niche {
    key: Key,
    hits: u64,
    next_intake: u64,
    cases: Members,
}

/// What one round draws its parents from.
pub(super) struct Pool {
    pub novelty: Novelty,
    samples: Arc<Vec<Values>>,
    /// With the sum of the weights up to each.
    niches: Vec<(u64, AnswerKind, Members)>,
}

/// Takes in results, and makes a pool of them.
#[derive(Default)]
pub(super) struct Keeper {
    pub novelty: Novelty,
    samples: Arc<Vec<Values>>,
    niches: Vec<Niche>,
    places: FxHashMap<Key, usize>,
    /// The niche and the index of each case that is to be taken in at the round's end.
    intake: Vec<(usize, u64)>,
}

/// The count itself up to a bound, and from there one step for each doubling.
fn coarse(count: u64, exact: u64) -> u8 {
    (if count <= exact { count } else { exact + 1 + u64::from((count / exact).ilog2()) }) as u8
}

fn is_small(case: &Values) -> bool {
    case.columns.iter().map(Vec::len).sum::<usize>() <= MOST_VALUES
}

/// Spares the reading of a package's hundreds of long tests. It leaves room for literal tokens.
pub(super) fn may_be_small(input: &[u8]) -> bool {
    let most = 8 * MOST_VALUES;
    text::tokens(input).enumerate().all(|(at, token)| at < most && token.len() < most)
}

impl Pool {
    /// A parent, and the kind of its answer if that is known.
    pub fn pick(&self, dice: u64) -> Option<(&Values, Option<AnswerKind>)> {
        let any = |len: usize| (scramble(dice) % len as u64) as usize;
        if !self.samples.is_empty()
            && (self.niches.is_empty() || dice.is_multiple_of(SAMPLE_RARITY))
        {
            return Some((&self.samples[any(self.samples.len())], None));
        }
        let ticket = dice / SAMPLE_RARITY % self.niches.last()?.0;
        let (_, kind, cases) = &self.niches[self.niches.partition_point(|it| it.0 <= ticket)];
        Some((&cases[any(cases.len())], Some(*kind)))
    }
}

impl Keeper {
    pub fn new(samples: impl Iterator<Item = Values>) -> Self {
        let samples = Arc::new(samples.filter(is_small).collect());
        Self { samples, ..Self::default() }
    }

    /// Notes a case that was compared.
    pub fn note(&mut self, index: u64, result: &CaseResult) {
        if result.size > LARGEST_SIZE {
            return;
        }
        let (kind, size) = (result.answer, coarse(result.size, 12));
        let tokens = if size > 12 { 0 } else { coarse(result.tokens.into(), 32) };
        let is_on_border = result.parent.is_some_and(|it| it != kind);
        let key = Key { kind, size, tokens, is_on_border };
        let place = match self.places.get(&key) {
            Some(&place) => place,
            None if self.niches.len() == MOST_NICHES => return,
            None => {
                self.niches.push(Niche { key, hits: 0, next_intake: 0, cases: Arc::default() });
                *self.places.entry(key).or_insert(self.niches.len() - 1)
            }
        };
        let niche = &mut self.niches[place];
        niche.hits += 1;
        if niche.hits > niche.next_intake {
            niche.next_intake = niche.hits + niche.hits / TURNOVER;
            self.intake.push((place, index));
        }
    }

    /// `values_at` makes the case of an index again.
    pub fn pool(&mut self, mut values_at: impl FnMut(u64) -> Option<Values>) -> Pool {
        for (place, index) in self.intake.drain(..) {
            let Some(case) = values_at(index).filter(is_small) else { continue };
            let cases = Arc::make_mut(&mut self.niches[place].cases);
            if cases.len() == CASES_IN_A_NICHE {
                cases.remove(0);
            }
            cases.push(Arc::new(case));
        }
        let mut sum = 0;
        let weighed = self.niches.iter().filter(|niche| !niche.cases.is_empty()).map(|niche| {
            // A longer case costs more, and an edit means less to it.
            let handicap = u64::from(niche.key.size.saturating_sub(12)).pow(2) + 1;
            let share = self.novelty.share(Strand::Mutant, niche.key.size.into());
            sum += 1 + (1 << 20) * share / WHOLE / (niche.hits + 16).isqrt() / handicap;
            (sum, niche.key.kind, Arc::clone(&niche.cases))
        });
        let niches = weighed.collect();
        Pool { novelty: self.novelty.clone(), samples: Arc::clone(&self.samples), niches }
    }
}
