//! Shares a run's indices among the ways of making a case.

/// The main lane has the first indices to itself. In these it climbs to the largest values.
pub(crate) const PRELUDE: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strand {
    /// The seeds of the lane that holds nothing.
    Main,
    /// Those of the other lanes, in turn.
    Side,
    /// A seed whose lengths are just its size, which may be a hint.
    Exact,
    Mutant,
    /// A seed's case with hints put into it.
    Planted,
    Listed,
    /// What is made from a package's tests.
    Varied,
}

const SHARES: [(Strand, u64); 7] = [
    (Strand::Main, 8),
    (Strand::Side, 3),
    (Strand::Exact, 2),
    (Strand::Mutant, 5),
    (Strand::Planted, 2),
    (Strand::Listed, 20),
    (Strand::Varied, 5),
];

/// One turn: each slot's strand, its place among that strand's slots, and how many those are.
pub(super) struct Wheel(Vec<(Strand, u64, u64)>);

impl Wheel {
    pub fn new(has: impl Fn(Strand) -> bool) -> Self {
        let shares = SHARES.into_iter().filter(|&(strand, _)| has(strand));
        let slots = |(strand, share)| (0..share).map(move |place| (strand, place, share));
        Self(shares.flat_map(slots).collect())
    }

    pub fn has(&self, strand: Strand) -> bool {
        self.0.iter().any(|slot| slot.0 == strand)
    }

    /// The strand of an index, and how many earlier indices that strand has had.
    pub fn at(&self, index: u64) -> (Strand, u64) {
        let Some(past) = index.checked_sub(PRELUDE) else { return (Strand::Main, index) };
        let (strand, place, _) = self.0[(past % self.0.len() as u64) as usize];
        (strand, self.steps_by(strand, index) + place)
    }

    /// How many indices a strand has had in the whole turns before this index.
    pub fn steps_by(&self, strand: Strand, index: u64) -> u64 {
        let turns = index.saturating_sub(PRELUDE) / self.0.len() as u64;
        let share = self.0.iter().find(|slot| slot.0 == strand).map_or(0, |slot| slot.2);
        turns * share + if strand == Strand::Main { index.min(PRELUDE) } else { 0 }
    }
}
