use super::*;
use crate::spec::Spec;

const MILLISECOND: u64 = 1_000_000;

fn cell(size: u8, magnitude: u8) -> Cell {
    Cell { size, magnitude, held: Held::NONE }
}

fn traits() -> Traits {
    Traits { slow_oracle: Some(Duration::from_millis(50)), is_sampled: true, ..Traits::default() }
}

fn ladder() -> Ladder {
    Ladder::new(traits(), Duration::from_secs(10), Frontier::default())
}

/// Records a new input.
fn record(ladder: &mut Ladder, cell: Cell, nanos: u64) -> bool {
    let (is_slow, hash) = (nanos > 50 * MILLISECOND, ladder.slow_inputs.len() as u64);
    ladder.record(0, &CaseResult { cell, nanos, is_slow, hash, size: 1, ..CaseResult::default() })
}

#[test]
fn slow_cases_close_what_is_larger_in_both_ways_and_a_resumed_run_remembers() {
    let mut ladder = ladder();
    assert!(!record(&mut ladder, cell(9, 3), 80 * MILLISECOND));
    assert!(record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
    let resumed = Ladder::new(traits(), Duration::from_secs(10), ladder.frontier().clone());
    for gate in [ladder.gate(), resumed.gate()] {
        assert!(gate.is_closed(cell(10, 3)) && gate.is_closed(cell(127, 127)));
        assert!(!gate.is_closed(cell(9, 127)) && !gate.is_closed(cell(127, 2)));
    }
}

#[test]
fn one_slow_input_closes_nothing_and_those_of_one_size_close_no_other() {
    let mut ladder = ladder();
    let same = CaseResult { cell: cell(2, 3), is_slow: true, hash: 99, ..CaseResult::default() };
    (0..5).for_each(|index| assert!(!ladder.record(index, &same)));
    assert!(!ladder.gate().is_closed(cell(2, 3)));
    record(&mut ladder, cell(2, 3), 80 * MILLISECOND);
    let resumed = Ladder::new(traits(), Duration::from_secs(10), ladder.frontier().clone());
    for gate in [ladder.gate(), resumed.gate()] {
        assert!(gate.is_closed(cell(2, 9)) && !gate.is_closed(cell(3, 9)));
    }
}

#[test]
fn a_slow_case_among_many_fast_ones_closes_nothing() {
    let mut ladder = ladder();
    record(&mut ladder, cell(50, 3), 80 * MILLISECOND);
    (0..40).for_each(|_| _ = record(&mut ladder, cell(12, 3), 1000));
    assert!(!record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
    assert!(record(&mut ladder, cell(10, 3), 80 * MILLISECOND));
}

#[test]
fn costly_cells_wait_until_cheap_ones_have_had_their_share_but_probes_do_not() {
    let mut ladder = ladder();
    record(&mut ladder, cell(1, 0), 1000);
    (0..30).for_each(|_| _ = record(&mut ladder, cell(20, 0), 20 * MILLISECOND));
    ladder.update(Duration::from_millis(601), None);
    let gate = ladder.gate();
    assert_eq!([1, 20].map(|size| gate.bars(cell(size, 0), false)), [None, Some(Fate::Thinned)]);
    assert_eq!(gate.bars(cell(25, 3), false), Some(Fate::Thinned));
    assert!(!gate.wants_any_like(cell(20, 0), false) && gate.bars(cell(20, 0), true).is_none());
    ladder.update(Duration::from_millis(400), None);
    assert_eq!(ladder.gate().bars(cell(20, 0), false), None);
}

#[test]
fn what_is_slow_with_a_variable_held_is_slow_without_and_not_the_other_way() {
    let spec = Spec::compile("", "a b | 1 <= a, b <= 1e9", "").unwrap();
    let ([a, b], mut ladder) = (spec.lanes().try_into().unwrap(), ladder());
    for size in [1, 0] {
        record(&mut ladder, Cell { held: a, ..cell(size, 9) }, 80 * MILLISECOND);
    }
    let is_closed = |held| ladder.gate().is_closed(Cell { held, ..cell(0, 9) });
    assert_eq!([a, Held::NONE, b].map(is_closed), [true, true, false]);
    assert_eq!(ladder.edge(Held::NONE).magnitude, Some(8));
}
