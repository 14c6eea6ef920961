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

pub(super) const STRANDS: usize = 7;
const SHARES: [(Strand, u64); STRANDS] = [
    (Strand::Main, 8),
    (Strand::Side, 3),
    (Strand::Exact, 2),
    (Strand::Mutant, 5),
    (Strand::Planted, 2),
    (Strand::Listed, 20),
    (Strand::Varied, 5),
];

pub(super) struct Wheel {
    /// One turn: each slot's strand, and its place among that strand's slots.
    slots: Vec<(Strand, u64)>,
    /// How many slots each strand has.
    shares: [u64; STRANDS],
}

impl Wheel {
    pub fn new(has: impl Fn(Strand) -> bool) -> Self {
        let mut wheel = Self { slots: Vec::new(), shares: Default::default() };
        for (strand, share) in SHARES.into_iter().filter(|&(strand, _)| has(strand)) {
            wheel.slots.extend((0..share).map(|place| (strand, place)));
            wheel.shares[strand as usize] = share;
        }
        wheel
    }

    pub fn has(&self, strand: Strand) -> bool {
        self.shares[strand as usize] > 0
    }

    /// The strand of an index, and how many earlier indices that strand has had.
    pub fn at(&self, index: u64) -> (Strand, u64) {
        let Some(past) = index.checked_sub(PRELUDE) else { return (Strand::Main, index) };
        let (strand, place) = self.slots[(past % self.slots.len() as u64) as usize];
        (strand, self.steps_by(strand, index) + place)
    }

    /// How many indices a strand has had in the whole turns before this index.
    pub fn steps_by(&self, strand: Strand, index: u64) -> u64 {
        let turns = index.saturating_sub(PRELUDE) / self.slots.len() as u64;
        let prelude = if strand == Strand::Main { index.min(PRELUDE) } else { 0 };
        turns * self.shares[strand as usize] + prelude
    }
}
