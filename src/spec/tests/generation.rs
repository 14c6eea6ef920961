use super::{assert_valid, cases, numbers, spec};
use crate::spec::{CaseSeed, size_rung};

fn largest(text: &str) -> Vec<i64> {
    let (spec, mut input) = (spec(text), Vec::new());
    spec.generator().write_largest(1, &mut input).unwrap();
    assert_valid(&spec, &input);
    numbers(std::str::from_utf8(&input).unwrap())
}

#[test]
fn tight_limits_are_met_at_full_size() {
    let graph = |flags: &str| {
        format!("n m | 1 <= n <= 300; 0 <= m <= 1e6 / repeat m | graph(n, u, v, {flags}) /     u v")
    };
    let tight = [
        ("n k | power_of_two(n); n <= 2^16; 1 <= k <= 2^16 / a[n-1] | 1 <= a <= 2^16; distinct(k, a)".to_owned(), vec![1 << 16]),
        ("n | 1 <= n <= 1e6 / a[n] | 1 <= a <= 5e4; increasing(a)".into(), vec![50_000]),
        ("n | 1 <= n <= 1e6 / a[n] | 2 <= a <= 1e9; sum(a) <= 100_001".into(), vec![50_000]),
        ("n | 1 <= n <= 1e6 / repeat n | distinct((x, y)) /     x y | 1 <= x, y <= 200".into(), vec![40_000]),
        ("n | 1 <= n <= 1e6 / repeat n | distinct(x, y) /     x y | 1 <= x, y <= 2e4".into(), vec![10_000]),
        ("n | 1 <= n <= 1e6 / repeat n /     l r | 1 <= l < r <= 6e4; prev(r) < l".into(), vec![30_000]),
        ("n m | 1 <= n, m <= 1e5; n * m <= 1e5 / repeat n /     a[m] | 0 <= a <= 1".into(), vec![100_000, 1]),
        ("n | 1 <= n <= 2e4 / a[n] | 0 <= a <= 1e9; sorted(a); sum(a) <= 1e9".into(), vec![20_000]),
        ("n m | 1 <= n <= 1e9; 0 <= m <= 1e4 / repeat m | graph(n, u, v, simple) /     u v".into(), vec![1_000_000_000, 10_000]),
        (graph("simple, connected"), vec![300, 300 * 299 / 2]),
        (graph("simple, directed"), vec![300, 300 * 299]),
        (graph("simple, directed, acyclic"), vec![300, 300 * 299 / 2]),
        (graph("simple, bipartite, connected"), vec![300, 150 * 150]),
        (graph("acyclic"), vec![300, 299]),
    ];
    for (text, start) in tight {
        assert_eq!(largest(&text)[..start.len()], start, "{text}");
        let spec = spec(&text);
        cases(&spec, 600, 200).iter().for_each(|input| assert_valid(&spec, input.as_bytes()));
    }
}

#[test]
fn the_largest_input_uses_up_a_shared_sum() {
    let values = largest(
        "t | 1 <= t <= 100 / repeat t | sum(n) <= 20_011 /     n | 1 <= n <= 20_011 /     a[n] | 0 <= a <= 1",
    );
    assert_eq!((values[0], values.len()), (100, 1 + 100 + 20_011));
}

#[test]
fn largest_inputs_spend_a_shared_limit_now_on_the_outer_length_and_now_on_the_inner() {
    let tests =
        "t | 1 <= t <= 100 / repeat t | sum(n) <= 2000 /  n | 1 <= n <= 2000 /  a[n] | 0 <= a <= 1";
    let grid = "h w | 1 <= h, w <= 2000; h * w <= 2000 / repeat h /  a[w] | 0 <= a <= 1";
    let unshared = "h w | 1 <= h, w <= 70 / repeat h /  a[w] | 0 <= a <= 1";
    for (text, start) in [(tests, "1\n2000\n"), (grid, "1 2000\n"), (unshared, "70 70\n")] {
        let mut input = Vec::new();
        assert_eq!(spec(text).generator().write_largest(2, &mut input).unwrap(), None);
        assert!(input.starts_with(start.as_bytes()), "{text}");
    }
}

#[test]
fn a_largest_input_reaches_the_limit_with_equal_values_or_says_that_it_has_not() {
    let made = |clause: &str| {
        let (spec, mut input) =
            (spec(&format!("s | s in [a-z]; 3 <= |s| <= 99; {clause}")), Vec::new());
        let shortfall = spec.generator().write_largest(1, &mut input).unwrap();
        (input.len() - 1, shortfall)
    };
    assert_eq!(made("|s| % 3 == 0; s[i] == s[i+|s|/3]"), (99, None));
    let (length, shortfall) = made("|s| % 3 == 0; s[i] == s[i+|s|/3]; s[1] != s[2] or |s| < 9");
    assert_eq!(shortfall, Some(format!("len(s) reached only {length} of 99")));
}

#[test]
fn a_sum_of_differences_is_used_up_by_varied_values() {
    for (term, line) in [("x - y", "x y"), ("x - y + 1", "y x")] {
        let values = largest(&format!(
            "t | 1 <= t <= 1000 / repeat t | sum({term}) <= 1e5 /  {line} | -1e9 <= y < x <= 1e9"
        ));
        let sum: i64 = values[1..].chunks(2).map(|pair| (pair[0] - pair[1]).abs()).sum();
        assert!(values[0] == 1000 && sum > 90_000, "{sum}");
        assert!(
            values.iter().any(|&it| it > 900_000_000) && values.iter().any(|&it| it < -900_000_000)
        );
    }
}

#[test]
fn small_cases_lean_to_what_breaks_programs() {
    let spec = spec("n | 1 <= n <= 2e5 / a[n] | -1e9 <= a <= 1e9");
    let arrays: Vec<_> =
        cases(&spec, 3000, 12).iter().map(|input| numbers(input).split_off(1)).collect();
    type Kind = fn(&[i64]) -> bool;
    let kinds: [(&str, Kind); 8] = [
        ("one element", |a| a.len() == 1),
        ("all equal", |a| a.len() > 3 && a.iter().all(|&x| x == a[0])),
        ("rising", |a| a.len() > 4 && a.is_sorted_by(|x, y| x < y)),
        ("falling", |a| a.len() > 4 && a.is_sorted_by(|x, y| x > y)),
        ("both ends", |a| a.contains(&1_000_000_000) && a.contains(&-1_000_000_000)),
        ("all negative", |a| a.len() > 3 && a.iter().all(|&x| x < 0)),
        ("zero among others", |a| a.contains(&0) && a.iter().any(|&x| x != 0)),
        ("large ties", |a| a.windows(2).any(|pair| pair[0] == pair[1] && pair[0].abs() > 1000)),
    ];
    for (name, is_kind) in kinds {
        let count = arrays.iter().filter(|array| is_kind(array)).count();
        assert!(count >= 10, "{name}: {count} of {}", arrays.len());
    }
}

#[test]
fn trees_come_as_paths_and_as_stars() {
    let spec = spec("n | 2 <= n <= 1e5 / repeat n-1 | tree(n, u, v) /     u v");
    let most_neighbours = |ends: &[i64]| {
        ends.iter().map(|end| ends.iter().filter(|&other| other == end).count()).max().unwrap()
    };
    let trees = cases(&spec, 2000, 40)
        .into_iter()
        .map(|input| numbers(&input))
        .filter(|tree| tree[0] >= 10);
    let degrees: Vec<_> =
        trees.map(|tree| (tree[0] as usize, most_neighbours(&tree[1..]))).collect();
    assert!(
        degrees.iter().any(|&(_, most)| most == 2)
            && degrees.iter().any(|&(n, most)| most == n - 1)
    );
}

#[test]
fn a_counted_value_turns_up_in_every_place() {
    let spec = spec("repeat 2 | count(r, \"A\") == 1 /     r | r in [.A]; len(r) == 3");
    let inputs = cases(&spec, 600, 99);
    for place in [0, 1, 2, 4, 5, 6] {
        assert!(
            inputs.iter().filter(|input| input.find('A') == Some(place)).count() > 50,
            "{place}"
        );
    }
}

#[test]
fn a_run_climbs_one_rung_at_a_time_to_the_top_and_mostly_stays_low() {
    let schedule = spec("n | 1 <= n <= 2e5 / a[n] | 1 <= a <= 1e9").schedule();
    let sizes: Vec<u64> = (0..120_000).map(|index| schedule.seed(3, index).size).collect();
    let highest = sizes.iter().fold(1, |highest, &size| {
        assert!(size_rung(size) <= size_rung(highest) + 1);
        highest.max(size)
    });
    assert_eq!(highest, 200_000);
    assert!(sizes.iter().filter(|&&size| size <= 20).count() * 10 > sizes.len() * 8);
}

#[test]
fn a_seed_reads_back_as_it_prints() {
    let seed = CaseSeed::g1(17, 90210);
    assert_eq!((seed.to_string(), "g1-17-90210".parse()), ("g1-17-90210".to_owned(), Ok(seed)));
    assert!("42".parse::<CaseSeed>().unwrap().size <= 10);
    assert!("g3-17-90210".parse::<CaseSeed>().unwrap_err().contains("upgrade"));
    assert!("g1-17".parse::<CaseSeed>().unwrap_err().contains("looks like"));
}
