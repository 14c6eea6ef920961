//! The structures that ordinary seeds and named shapes give.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{assert_valid, numbers, random_spec, reference, seeded_runner, spec};
use crate::spec::{CaseSeed, Spec};

const ARRAY: &str = "n | 1 <= n <= 2e5 / a[n] | 1 <= a <= 1e9";
const POINTS: &str = "n | 1 <= n <= 1e5 / repeat n | distinct((x, y)) /  x y | -1e9 <= x, y <= 1e9";

/// Valid cases of ordinary seeds whose values are free.
fn ordinary(text: &str, size: u64, count: u64) -> Vec<String> {
    let spec = spec(text);
    let mut generator = spec.generator();
    let write = |step| {
        let mut input = Vec::new();
        generator.write(CaseSeed::g2(size, 200 * step + 128), &mut input).unwrap();
        assert_valid(&spec, &input);
        String::from_utf8(input).unwrap()
    };
    (0..count).map(write).collect()
}

fn shaped(text: &str, name: &str, size: u64) -> Vec<i64> {
    let (spec, mut input) = (spec(text), Vec::new());
    let shape = spec.shapes().into_iter().find(|shape| shape.to_string() == name).expect(name);
    spec.generator().write_shaped(size, shape, None, 1, &mut input).unwrap();
    assert_valid(&spec, &input);
    numbers(std::str::from_utf8(&input).unwrap())
}

type Point = (i128, i128);

fn pairs(values: &[i64]) -> Vec<Point> {
    values.chunks(2).map(|point| (point[0].into(), point[1].into())).collect()
}

/// How many corners the lower and the upper chain of the convex hull have.
fn hull(mut points: Vec<Point>) -> [usize; 2] {
    points.sort_unstable();
    [(); 2].map(|()| {
        let mut chain: Vec<Point> = Vec::new();
        for &c in &points {
            while let [.., a, b] = chain[..]
                && (b.0 - a.0) * (c.1 - a.1) <= (b.1 - a.1) * (c.0 - a.0)
            {
                chain.pop();
            }
            chain.push(c);
        }
        points.reverse();
        chain.len() - 1
    })
}

#[test]
fn points_come_convex_lopsided_and_collinear_in_one_loop_or_two_arrays() {
    let arrays = "n | 1 <= n <= 1e5 / x[n] | 0 <= x <= 1e6 / y[n] | 0 <= y <= 1e6";
    let zipped = |values: &[i64]| {
        let (xs, ys) = values.split_at(values.len() / 2);
        xs.iter().zip(ys).map(|(&x, &y)| (x.into(), y.into())).collect()
    };
    for (text, read) in [(POINTS, pairs as fn(&[i64]) -> Vec<Point>), (arrays, zipped)] {
        let sets = ordinary(text, 100, 600).into_iter().map(|it| read(&numbers(&it)[1..]));
        let hulls = Vec::from_iter(sets.filter(|it| it.len() > 40).map(|it| (it.len(), hull(it))));
        let convex = hulls.iter().filter(|(len, [lower, upper])| lower + upper == *len);
        let lopsided = convex.clone().filter(|(len, [a, b])| 5 * a.min(b) < *len).count();
        assert!(lopsided >= 3 && convex.count() >= lopsided + 8, "{text}");
        assert!(hulls.iter().any(|(_, chains)| *chains == [1, 1]), "{text}");
    }
}

#[test]
fn a_convex_shape_has_as_many_corners_as_its_box_allows() {
    let corners = |text| hull(pairs(&shaped(text, "convex", 20_000)[1..])).iter().sum::<usize>();
    assert!(corners(POINTS) >= 19_999);
    // No polygon in this box has 600.
    assert!(corners(&POINTS.replace("1e9", "1000")) > 200);
    let lattice = pairs(&shaped(POINTS, "lattice", 10_000)[1..]);
    let lines = |axis: fn(&Point) -> i128| BTreeSet::from_iter(lattice.iter().map(axis)).len();
    assert!(lines(|it| it.0) * lines(|it| it.1) < 10_200);
    let circle = pairs(&shaped(POINTS, "circle", 1000)[1..]);
    assert!(
        circle.iter().all(|(x, y)| ((x * x + y * y).isqrt() - 1_000_000_000).abs() <= 2_000_000)
    );
}

#[test]
fn a_bare_majority_and_a_near_tie_come_in_groups_and_mixed() {
    let mut kinds = BTreeSet::new();
    for input in ordinary(ARRAY, 300, 3000) {
        let (values, mut counts) = (numbers(&input).split_off(1), BTreeMap::new());
        values.iter().for_each(|value| *counts.entry(value).or_insert(0) += 1);
        let mut counts = Vec::from_iter(counts.into_values());
        counts.sort_unstable();
        let is_grouped = values.chunk_by(|a, b| a == b).count() == counts.len();
        match counts[..] {
            _ if values.len() < 100 => false,
            [_, _, .., most] if most == values.len() / 2 + 1 => {
                kinds.insert(("majority", is_grouped))
            }
            [least, _, .., most] if least > 20 && most == least + 1 => {
                kinds.insert(("tie", is_grouped))
            }
            _ => false,
        };
    }
    assert_eq!(kinds.len(), 4, "{kinds:?}");
}

#[test]
fn later_lines_name_what_earlier_ones_did() {
    let points = "q | 1 <= q <= 1e5 / repeat q /  either /   1 x y | 1 <= x, y <= 1e9 /   2 a b | 1 <= a, b <= 1e9";
    let words = "q | 1 <= q <= 1e5 / repeat q /  either /   1 s | s in [a-z]; 20 <= len(s) <= 40 /   2 t | t in [a-z]; 20 <= len(t) <= 40";
    for text in [points, words] {
        let reuses = |input: &&String| {
            let with = |op| BTreeSet::from_iter(input.lines().filter_map(|it| it.strip_prefix(op)));
            let (added, asked) = (with("1 "), with("2 "));
            let is_varied =
                |line: &&&str| line.len() > 16 && BTreeSet::from_iter(line.bytes()).len() > 7;
            added.len() > 6 && added.intersection(&asked).filter(is_varied).count() >= 2
        };
        assert!(ordinary(text, 40, 1000).iter().filter(reuses).count() >= 3, "{text}");
    }
}

#[test]
fn parent_arrays_take_the_shapes_of_trees() {
    let parents = "n | 1 <= n <= 1e5 / p[i in 2..n] | 1 <= p < i";
    assert_eq!(shaped(parents, "path", 6), [6, 1, 2, 3, 4, 5]);
    assert_eq!(shaped(parents, "binary tree", 7), [7, 1, 1, 2, 2, 3, 3]);
    assert_eq!(shaped(parents, "broom", 8), [8, 1, 2, 3, 4, 4, 4, 4]);
    let later = "n | 1 <= n <= 1e5 / repeat i in 1..n-1 /  p | i < p <= n";
    assert_eq!(shaped(later, "path", 5), [5, 2, 3, 4, 5]);
    assert_eq!(shaped(later, "star", 5), [5, 5, 5, 5, 5]);
    let or_none = "n | 1 <= n <= 1e5 / p[i in 1..n] | p == -1 or 1 <= p < i";
    assert_eq!(shaped(or_none, "path", 4), [4, -1, 1, 2, 3]);

    let trees = Vec::from_iter(ordinary(parents, 200, 300).iter().map(|input| numbers(input)));
    for parent in [|vertex: i64| vertex - 1, |vertex| vertex / 2, |_| 1] {
        let is_it =
            |tree: &Vec<i64>| tree[0] > 50 && (2..).zip(&tree[1..]).all(|(v, &p)| p == parent(v));
        assert!(trees.iter().any(is_it));
    }
}

#[test]
fn a_tree_whose_children_must_differ_is_built_at_any_size() {
    for clauses in
        ["distinct(b) /  a b | a < b", "distinct(a) /  a b | a < b", "distinct(a) /  a b"]
    {
        let text = format!("n | 2 <= n <= 2e5 / repeat n-1 | tree(n, a, b); {clauses}");
        assert_eq!(shaped(&text, "random", 5000)[0], 5000, "{clauses}");
        assert!(ordinary(&text, 300, 20).iter().any(|input| numbers(input)[0] > 200));
    }
}

#[test]
fn a_graph_that_need_not_be_connected_still_has_its_star() {
    for graph in ["| graph(n, u, v, simple) /  u v", "/  u v | 1 <= u, v <= n"] {
        for size in 100..110 {
            let ends = shaped(&format!("n m | 1 <= n, m <= 1e5 / repeat m {graph}"), "star", size);
            assert!(ends.iter().filter(|&&end| end == 1).count() >= 99, "{graph}");
        }
    }
}

/// How many times over a queue-based Bellman-Ford from vertex 1 scans the edges.
fn scans(graph: &[i64]) -> usize {
    let n = graph[0] as usize;
    let mut around = vec![Vec::new(); n + 1];
    for edge in graph[2..].chunks(3) {
        around[edge[0] as usize].push((edge[1] as usize, edge[2]));
        around[edge[1] as usize].push((edge[0] as usize, edge[2]));
    }
    let (mut distance, mut queued) = (vec![i64::MAX; n + 1], vec![false; n + 1]);
    let (mut queue, mut scanned) = (VecDeque::from([1]), 0);
    distance[1] = 0;
    while let Some(from) = queue.pop_front() {
        (queued[from], scanned) = (false, scanned + around[from].len());
        for &(to, weight) in &around[from] {
            if distance[from] + weight < distance[to] {
                distance[to] = distance[from] + weight;
                queue.extend((!std::mem::replace(&mut queued[to], true)).then_some(to));
            }
        }
    }
    scanned / (2 * graph[1] as usize)
}

#[test]
fn weighted_graphs_are_hard_on_a_queue_of_improved_vertices() {
    for ends in ["| graph(n, u, v, simple, connected) /  u v w |", "/  u v w | 1 <= u, v <= n;"] {
        let text = format!("n m | 2 <= n <= 1e5; 1 <= m <= 1e5 / repeat m {ends} 1 <= w <= 1e9");
        assert!(scans(&shaped(&text, "random", 8000)) < 5);
        for name in ["thin grid", "triangles", "hub"] {
            let scans = scans(&shaped(&text, name, 8000));
            assert!(scans > 20, "{name}: {scans} for {ends}");
        }
        assert!(ordinary(&text, 400, 200).iter().any(|input| scans(&numbers(input)) > 15));
    }
}

#[test]
fn every_value_is_present_where_there_is_room() {
    let present = |text| BTreeSet::from_iter(shaped(text, "every value present", 500).split_off(1));
    assert_eq!(present("n | 1 <= n <= 500 / a[n] | -200 <= a <= 200"), (-200..=200).collect());
    assert_eq!(present("n | 1 <= n <= 500 / repeat n /  a | 1 <= a <= n"), (1..=500).collect());
    assert_eq!(present(ARRAY), (1..=500).collect());
}

#[test]
fn tests_come_as_one_huge_and_as_many_small_among_the_first_shapes() {
    for sum in ["", "| sum(n) <= 1000"] {
        let text = format!(
            "t | 1 <= t <= 100 / repeat t {sum} /  n | 1 <= n <= 1000 /  a[n] | 0 <= a <= 9"
        );
        let first = spec(&text).shapes().into_iter().take(4);
        let starts =
            Vec::from_iter(first.map(|it| shaped(&text, &it.to_string(), 1000)[..2].to_vec()));
        assert!(
            starts.contains(&vec![1, 1000]) && starts.iter().any(|it| it[0] == 100),
            "{starts:?}"
        );
    }
    let grid = "h w | 1 <= h, w <= 1000; h * w <= 1000 / repeat h /  a[w] | 0 <= a <= 9";
    assert_eq!(shaped(grid, "wide", 1000)[..2], [1, 1000]);
    assert_eq!(shaped(grid, "tall", 1000)[..2], [1000, 1]);
}

#[test]
fn every_shape_and_ordinary_seed_of_a_random_spec_is_valid() {
    let check = |text: String| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let mut generator = spec.generator();
        for (step, shape) in (0..).zip(spec.shapes()) {
            let (size, mut inputs) = (1 + step % 7 * 3, [Vec::new(), Vec::new()]);
            let made = [
                generator.write_shaped(size, shape, None, step, &mut inputs[0]),
                generator.write(CaseSeed::g2(size, 37 * step), &mut inputs[1]),
            ];
            for (input, _) in
                inputs.iter().zip(made).filter(|(it, made)| made.is_ok() && it.len() < 300)
            {
                proptest::prop_assert!(reference::accepts(spec.model(), input), "{shape}");
            }
        }
        Ok(())
    };
    seeded_runner(100).run(&random_spec(40), check).unwrap();
}

#[test]
fn structures_keep_to_the_widest_and_the_narrowest_ranges() {
    for range in
        ["-1e36 <= x, y <= 1e36", "0 <= x, y <= 1", "x, y in {1, 5, 9}", "-9 <= x, y <= -2"]
    {
        for edges in ["/  x y", "| graph(n, u, v, directed) /  u v x y"] {
            let text = format!("n m | 1 <= n <= 99; 0 <= m <= 99 / repeat m {edges} | {range}");
            [1, 3, 5, 60].into_iter().for_each(|size| drop(ordinary(&text, size, 150)));
        }
    }
}

#[test]
fn some_cases_have_short_intervals_only() {
    let cases = ordinary("n | 1 <= n <= 1e5 / repeat 20 /  l r | 1 <= l <= r <= n", 200, 300);
    let is_spread_and_short = |case: &&String| {
        let intervals = pairs(&numbers(case)[1..]);
        BTreeSet::from_iter(&intervals).len() > 12 && intervals.iter().all(|(l, r)| r - l < 4)
    };
    assert!(cases.iter().filter(is_spread_and_short).count() >= 15);
}

#[test]
fn a_parabola_is_convex_or_concave_but_for_rounding() {
    let values = &shaped(ARRAY, "parabola", 300)[1..];
    let bends = Vec::from_iter(values.windows(3).map(|it| it[0] - 2 * it[1] + it[2]));
    assert!(bends.iter().max().unwrap() - bends.iter().min().unwrap() <= 4, "{bends:?}");
    assert_ne!(values[0] + values[298], 2 * values[149]);
}

#[test]
fn some_cases_have_numbers_that_read_alike_when_joined() {
    let has_both = |case: &&String| [1, 11].iter().all(|it| numbers(case)[1..].contains(it));
    let is_of_ones =
        |case: &&String| case.lines().nth(1).unwrap().bytes().all(|it| b"1 ".contains(&it));
    assert!(ordinary(ARRAY, 6, 1000).iter().filter(has_both).filter(is_of_ones).count() >= 2);
}

#[test]
fn a_parameter_goes_to_its_ends_while_the_array_stays_random() {
    let text = "n k | 1 <= k <= n <= 2e5 / a[n] | 1 <= a <= 1e9";
    for (name, k) in [("least parameters", 1), ("largest parameters", 500)] {
        let case = shaped(text, name, 500);
        assert!(case[..2] == [500, k] && BTreeSet::from_iter(&case).len() > 400, "{name}");
    }
}
