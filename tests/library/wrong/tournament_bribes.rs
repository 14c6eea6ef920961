use gainsay::Input;

use super::printed;

super::list! {
    forgets_that_joining_shifts_the_row: 3,
    bribes_every_stronger_player: 5,
    meets_the_first_of_each_block: 5,
    stops_before_the_final: 3,
    takes_blocks_to_grow_by_one: 9,
    keeps_strengths_in_16_bits: 3,
}

/// For each place, adds up `cost` of the block that is met in each round.
fn each_place(input: &Input, cost: impl Fn(&[u32], u32, usize) -> usize) -> String {
    let (n, k, others): (usize, u32, Vec<u32>) =
        (input.get("n"), input.get("k"), input.get("others"));
    printed((0..n).map(|place| {
        let round_cost = |round: usize| {
            let start = ((place >> round) ^ 1) << round;
            let start = start - usize::from(start > place);
            cost(&others[start..start + (1 << round)], k, round)
        };
        (0..n.ilog2() as usize).map(round_cost).sum()
    }))
}

fn any_stronger(block: &[u32], k: u32) -> usize {
    usize::from(block.iter().any(|&strength| strength > k))
}

fn forgets_that_joining_shifts_the_row(input: &Input) -> String {
    let (n, k, mut row): (usize, u32, Vec<u32>) =
        (input.get("n"), input.get("k"), input.get("others"));
    row.push(0);
    printed((0..n).map(|place| {
        let block = |round: u32| &row[((place >> round) ^ 1) << round..][..1 << round];
        (0..n.ilog2()).map(|round| any_stronger(block(round), k)).sum()
    }))
}

fn bribes_every_stronger_player(input: &Input) -> String {
    each_place(input, |block, k, _| block.iter().filter(|&&strength| strength > k).count())
}

fn meets_the_first_of_each_block(input: &Input) -> String {
    each_place(input, |block, k, _| any_stronger(&block[..1], k))
}

fn stops_before_the_final(input: &Input) -> String {
    let n: usize = input.get("n");
    each_place(input, |block, k, _| if 2 * block.len() < n { any_stronger(block, k) } else { 0 })
}

fn takes_blocks_to_grow_by_one(input: &Input) -> String {
    each_place(input, |block, k, round| any_stronger(&block[..round + 1], k))
}

fn keeps_strengths_in_16_bits(input: &Input) -> String {
    each_place(input, |block, k, _| usize::from(block.iter().any(|&other| other as u16 > k as u16)))
}
