//! Properties of random specs with hidden values, sets, tokens with parts and lines of text.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{assert_gives, reference, seeded_runner};
use crate::spec::anatomy::RandomStream;
use crate::spec::{CaseSeed, Mutator, Spec};

const QUERIES: &[&str] = &[
    "2 x | 0 <= x <= n; x not in S; add(S, x)",
    "3 x | 0 <= x <= 2; x in S; remove(S, x)",
    "4 | len(S) >= 1; remove(S, first(S))",
    "5 | remove(S, max(S)); add(S, n)",
    "6 k | 1 <= k <= len(S); k <= 2",
    "7 x:y | 0 <= x, y <= 2; x in S; y not in S",
    "8 b[n] | 0 <= b <= 2; b in S; remove(S, last(S))",
];

const LINES: &[&str] = &[
    "u/v | 0 <= u <= v <= 2; padded(v, 2)",
    "{c d} | 0 <= c <= n; 0 <= d <= 1; padded(c, 2)",
    "{w \"=\" z} | w in [ab]; len(w) <= n; 0 <= z <= 1",
    "s | s in [a ]; 0 <= len(s) <= 3",
    "l[hidden m] | 0 <= m <= n; 0 <= l <= 1",
    "e[hidden f] 0 | f <= 2; 0 <= e <= 2; sorted(e)",
    "t | 0 <= t <= 2; t == sum(i for i in 1..n) - 1",
];

const HIDDEN: &[&str] = &[
    "hidden h | 0 <= h <= 2 / g | 0 <= g <= 2; g != h; h <= n",
    "hidden h[n] | 0 <= h <= 1 / g | g == sum(h)",
    "hidden h[n] | permutation(h) / g[n] | 0 <= g <= 2; g[h[i]] == h[i+1]",
    "hidden h | 0 <= h <= 2; h not in S; add(S, h) / g | 0 <= g <= 2; g in S",
    "hidden h[2] | 0 <= h <= 1 / g[k in 1..n] | g == sum(h[i] for i in 1..k)",
    "repeat n /     hidden h | 0 <= h <= 2 / repeat j in 1..n /     g | g == h[j]/2",
];

/// Its numbers are from 0 to 2.
fn random_spec() -> impl Strategy<Value = String> {
    let parts = (
        select(&["set", "multiset"][..]),
        subsequence(QUERIES, 0..=2),
        subsequence(LINES, 0..=1),
        subsequence(HIDDEN, 0..=1),
    );
    parts.prop_map(|(set, queries, lines, hidden)| {
        let mut text = format!("n | 1 <= n <= 2\nhidden {set} S\n");
        if !queries.is_empty() {
            let queries = [&["1 x | 0 <= x <= 2; add(S, x)"], &queries[..]].concat();
            text += &format!("repeat n\n    either\n        {}\n", queries.join("\n        "));
        }
        let hidden = hidden.join("").replace(" / ", "\n");
        format!("{text}{}\n{hidden}", lines.join(""))
    })
}

#[test]
fn cases_and_their_mutants_are_valid_and_can_be_proved() {
    let checked = Cell::new(0);
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let (mut generator, mut mutator) = (spec.generator(), Mutator::new(&spec));
        let mut draw = RandomStream::seeded(randomness, 0);
        for step in 0..6 {
            let case = generator.values(CaseSeed::g1(2, randomness / 2 + step)).expect(&text);
            for values in [case].into_iter().chain(mutator.mutate(case, &mut draw)) {
                let input = assert_gives(&spec, values);
                let proof = spec.recover(&input).unwrap().unwrap();
                prop_assert_eq!(assert_gives(&spec, &proof), input);
                checked.update(|count| count + 1);
            }
        }
        Ok(())
    };
    seeded_runner(200).run(&(random_spec(), any::<u64>()), check).unwrap();
    assert!(checked.get() > 1500, "{checked:?}");
}

#[test]
fn the_enumerator_and_the_reader_agree_with_the_reference() {
    let tally: [Cell<u32>; 2] = Default::default();
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let listed = Vec::from_iter(spec.enumerate().flatten());
        let short = listed.iter().filter(|input| super::token_count(input) <= 7).cloned();
        let expected = reference::all_inputs(spec.model(), &[0, 1, 2], 7);
        let odd = expected.symmetric_difference(&short.collect()).next().cloned();
        prop_assert_eq!(odd.map(String::from_utf8), None);
        let all = BTreeSet::from_iter(&listed);
        prop_assert_eq!(all.len(), listed.len());
        let mut draw = RandomStream::seeded(randomness, 0);
        for _ in 0..40 {
            let mut input = listed[draw.index(listed.len())].clone();
            let at = draw.index(input.len());
            input[at] = draw.pick(if input[at].is_ascii_digit() { b"0123" } else { b"a :\n" });
            let is_valid = spec.read_strictly(&input).is_ok() && spec.recover(&input).is_ok();
            prop_assert_eq!(is_valid, all.contains(&input), "{}", input.escape_ascii());
            prop_assert_eq!(
                is_valid,
                reference::accepts(spec.model(), &input),
                "{}",
                input.escape_ascii()
            );
            tally[usize::from(is_valid)].update(|count| count + 1);
        }
        Ok(())
    };
    seeded_runner(120).run(&(random_spec(), any::<u64>()), check).unwrap();
    assert!(tally.iter().all(|count| count.get() > 500), "{tally:?}");
}
