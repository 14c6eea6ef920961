//! Shares the workers' time between cheap cases and costly ones.

use std::time::Duration;

/// A case that takes this much more than a few of the quickest is in that tier of cost.
const TIERS: [Duration; 3] = [Duration::ZERO, Duration::from_micros(50), Duration::from_millis(1)];
/// The cheapest tier gets this many times the time of each other, which may run ahead by an allowance.
const CHEAP_FOR_EACH_COSTLY: u32 = 3;
const COSTLY_ALLOWANCE: Duration = Duration::from_millis(500);
pub(super) const COSTLIEST: usize = TIERS.len() - 1;

#[derive(Default)]
pub(super) struct Tiers {
    least_nanos: Option<u64>,
    /// For each tier, the workers' time, and what its cases have taken since that was last shared out.
    spent: [Duration; TIERS.len()],
    unshared: [u64; TIERS.len()],
}

impl Tiers {
    /// The tiers are measured from the least cost that is noted.
    pub fn note_cost(&mut self, nanos: u64) {
        self.least_nanos = Some(self.least_nanos.map_or(nanos, |least| least.min(nanos)));
    }

    pub fn of(&self, nanos: u64) -> usize {
        let usual = self.least_nanos.unwrap_or(nanos).saturating_mul(4);
        let extra = Duration::from_nanos(nanos.saturating_sub(usual));
        TIERS.iter().rposition(|&least| extra >= least).unwrap_or(0)
    }

    pub fn charge(&mut self, nanos: u64) {
        self.unshared[self.of(nanos)] += nanos;
    }

    /// Divides a worker's time as the charges since the last call were divided.
    pub fn share_out(&mut self, worked: Duration) {
        let unshared = std::mem::take(&mut self.unshared);
        let all = unshared.iter().sum::<u64>().max(1) as f64;
        let costly = [1, 2].map(|tier| worked.mul_f64(unshared[tier] as f64 / all));
        let shares = [worked.saturating_sub(costly.iter().sum()), costly[0], costly[1]];
        self.spent.iter_mut().zip(shares).for_each(|(spent, share)| *spent += share);
    }

    pub fn credit_cheapest(&mut self, time: Duration) {
        self.spent[0] += time;
    }

    /// Whether each tier has had more than a costly one is due.
    pub fn are_ahead(&self) -> [bool; TIERS.len()] {
        let due = self.spent[0] / CHEAP_FOR_EACH_COSTLY + COSTLY_ALLOWANCE;
        self.spent.map(|spent| spent > due)
    }
}
