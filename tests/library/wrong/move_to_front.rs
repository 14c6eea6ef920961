use gainsay::Input;

use super::printed;

super::list! {
    looks_only_at_the_last_n_moves: 6,
    orders_by_the_first_move: 5,
    swaps_with_the_top: 3,
    drops_only_adjacent_repeats: 5,
    takes_a_move_for_a_position: 4,
    has_no_room_for_item_n: 3,
}

fn read(input: &Input) -> (usize, Vec<usize>) {
    (input.get("n"), input.get("moves"))
}

fn first_of_each(items: impl IntoIterator<Item = usize>, room: usize) -> Vec<usize> {
    let mut seen = vec![false; room];
    items.into_iter().filter(|&item| !std::mem::replace(&mut seen[item], true)).collect()
}

fn looks_only_at_the_last_n_moves(input: &Input) -> String {
    let (n, moves) = read(input);
    printed(first_of_each(moves.into_iter().rev().take(n).chain(1..=n), n + 1))
}

fn orders_by_the_first_move(input: &Input) -> String {
    let (n, moves) = read(input);
    printed(first_of_each(first_of_each(moves, n + 1).into_iter().rev().chain(1..=n), n + 1))
}

fn swaps_with_the_top(input: &Input) -> String {
    let (n, moves) = read(input);
    let mut stack: Vec<usize> = (1..=n).collect();
    for moved in moves {
        let place = stack.iter().position(|&item| item == moved).unwrap();
        stack.swap(0, place);
    }
    printed(stack)
}

fn drops_only_adjacent_repeats(input: &Input) -> String {
    let (n, mut moves) = read(input);
    moves.dedup();
    printed(moves.iter().rev().copied().chain((1..=n).filter(|item| !moves.contains(item))))
}

fn takes_a_move_for_a_position(input: &Input) -> String {
    let (n, moves) = read(input);
    let mut stack: Vec<usize> = (1..=n).collect();
    for position in moves {
        stack[..position].rotate_right(1);
    }
    printed(stack)
}

fn has_no_room_for_item_n(input: &Input) -> String {
    let (n, moves) = read(input);
    printed(first_of_each(moves.into_iter().rev().chain(1..=n), n))
}
