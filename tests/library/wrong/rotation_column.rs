use gainsay::Input;

use super::printed;

super::list! {
    bars_only_fixed_points: 2,
    trusts_that_the_values_differ: 4,
    trusts_that_the_start_has_no_cycle: 3,
    refuses_a_start_that_is_the_whole_cycle: 3,
    looks_only_three_links_ahead: 2,
    misses_long_cycles_in_the_start: 5,
}

const IMPOSSIBLE: &str = "Chybny vstup";

fn read(input: &Input) -> (usize, Vec<usize>) {
    (input.get("n"), input.get("r"))
}

/// The length of the cycle that giving the next row `value` would close, if it would close one.
fn cycle(column: &[usize], value: usize) -> Option<usize> {
    let path = std::iter::successors(Some(value), |&row| column.get(row - 1).copied());
    path.take(column.len() + 1).position(|row| row == column.len() + 1).map(|links| links + 1)
}

fn has_cycle(start: &[usize], counts: impl Fn(usize) -> bool) -> bool {
    (0..start.len()).any(|row| cycle(&start[..row], start[row]).is_some_and(&counts))
}

fn has_repeat(start: &[usize]) -> bool {
    (0..start.len()).any(|row| start[..row].contains(&start[row]))
}

/// Gives each row the least unused value that closes no cycle of a barred length. The last
/// row takes what is left.
fn complete(n: usize, mut column: Vec<usize>, barred: impl Fn(usize) -> bool) -> String {
    while column.len() < n {
        let fits = |&value: &usize| {
            !column.contains(&value)
                && !cycle(&column, value).is_some_and(|len| column.len() + 1 < n && barred(len))
        };
        let Some(value) = (1..=n).find(fits) else { return IMPOSSIBLE.to_owned() };
        column.push(value);
    }
    printed(column)
}

fn bars_only_fixed_points(input: &Input) -> String {
    let (n, start) = read(input);
    if has_repeat(&start) || has_cycle(&start, |len| len < n) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |len| len == 1)
}

fn trusts_that_the_values_differ(input: &Input) -> String {
    let (n, start) = read(input);
    if has_cycle(&start, |len| len < n) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |_| true)
}

fn trusts_that_the_start_has_no_cycle(input: &Input) -> String {
    let (n, start) = read(input);
    if has_repeat(&start) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |_| true)
}

fn refuses_a_start_that_is_the_whole_cycle(input: &Input) -> String {
    let (n, start) = read(input);
    if has_repeat(&start) || has_cycle(&start, |_| true) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |_| true)
}

fn looks_only_three_links_ahead(input: &Input) -> String {
    let (n, start) = read(input);
    if has_repeat(&start) || has_cycle(&start, |len| len < n) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |len| len <= 3)
}

fn misses_long_cycles_in_the_start(input: &Input) -> String {
    let (n, start) = read(input);
    if has_repeat(&start) || has_cycle(&start, |len| len < n && len <= 2) {
        return IMPOSSIBLE.to_owned();
    }
    complete(n, start, |_| true)
}
