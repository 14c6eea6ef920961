//! Properties of random specs, with the reference walk as their oracle.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;

use super::random_specs::random_arithmetic;
use super::{cases, random_spec, recipes, reference, seeded_runner, spec};
use crate::spec::anatomy::{RandomStream, repair};
use crate::spec::error::SpecText;
use crate::spec::{CaseSeed, Spec, SpecError, lower, syntax};

#[test]
fn every_generated_case_is_valid_and_reads_back_as_it_was_written() {
    let (generated, missed) = (Cell::new(0), Cell::new(0));
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let mut generator = spec.generator();
        for (step, size) in (0..).zip([1, 2, 3, 5, 8, 8, 13, 40]) {
            let mut input = Vec::new();
            if generator.write(CaseSeed::g1(size, randomness / 2 + 37 * step), &mut input).is_err()
            {
                missed.set(missed.get() + 1);
                continue;
            }
            prop_assert!(reference::accepts(spec.model(), &input), "{}", input.escape_ascii());
            prop_assert_eq!(spec.read(&input).map(|case| spec.write(&case)), Ok(input));
            generated.set(generated.get() + 1);
        }
        Ok(())
    };
    seeded_runner(300).run(&(random_spec(40), any::<u64>()), check).unwrap();
    assert!(
        generated.get() > 1500 && missed.get() * 50 < generated.get(),
        "{generated:?} {missed:?}"
    );
}

/// A spec with its short inputs by the reference walk, unless it is refused. Trial may miss a rare
/// input, but the solver may call a spec empty only if it is.
fn with_inputs(text: &str, numbers: &[i128], tokens: usize) -> Option<(Spec, BTreeSet<Vec<u8>>)> {
    let (statements, _) = syntax::parse(&SpecText::new("random", text, "")).unwrap();
    let inputs =
        reference::all_inputs(&lower::lower(&statements, &[]).ok()?.model, numbers, tokens);
    let check = |error: &SpecError| {
        assert!(inputs.is_empty() || !error.to_string().contains("no input can meet"), "{error}")
    };
    Some((Spec::compile("random", text, "").inspect_err(check).ok()?, inputs))
}

#[test]
fn enumeration_has_no_repeats_or_gaps() {
    let compared = Cell::new(0);
    let check = |text: String| {
        let Some((spec, expected)) = with_inputs(&text, &[0, 1, 2], 8) else { return Ok(()) };
        let is_short = |input: &Vec<u8>| super::token_count(input) <= 8;
        let mut listed: Vec<_> = spec.enumerate().flatten().take_while(is_short).collect();
        listed.sort();
        let odd = expected.symmetric_difference(&listed.iter().cloned().collect()).next().cloned();
        prop_assert_eq!(odd.map(String::from_utf8), None);
        prop_assert_eq!(listed.len(), expected.len());
        compared.set(compared.get() + listed.len());
        Ok(())
    };
    seeded_runner(300).run(&random_spec(2), check).unwrap();
    assert!(compared.get() > 3000, "{compared:?}");
}

#[test]
fn arithmetic_is_solved_without_losing_or_admitting_a_value() {
    let (compared, numbers) = (Cell::new(0), Vec::from_iter(-4..=4));
    let check = |text: String| {
        let Some((spec, expected)) = with_inputs(&text, &numbers, 3) else { return Ok(()) };
        let listed: BTreeSet<_> = spec.enumerate().flatten().collect();
        let odd = expected.symmetric_difference(&listed).next().cloned();
        prop_assert_eq!(odd.map(String::from_utf8), None);
        for code in 0..9 * 9 * 9 {
            let input = format!("{} {} {}\n", code / 81 - 4, code / 9 % 9 - 4, code % 9 - 4);
            let is_valid = expected.contains(input.as_bytes());
            prop_assert_eq!(spec.read(input.as_bytes()).is_ok(), is_valid, "{}", input);
        }
        compared.set(compared.get() + expected.len());
        Ok(())
    };
    seeded_runner(400).run(&random_arithmetic(), check).unwrap();
    assert!(compared.get() > 20_000, "{compared:?}");
}

/// The input with a token or a line changed, dropped, repeated or moved.
fn mutated(input: &str, draw: &mut RandomStream) -> String {
    let words = |line: &str| line.split_whitespace().map(str::to_owned).collect();
    let mut lines: Vec<Vec<String>> = input.lines().map(words).collect();
    let tokens = lines.concat();
    if tokens.is_empty() {
        return "0\n".to_owned();
    }
    let (row, other_row) = (draw.index(lines.len()), draw.index(lines.len()));
    let (at, other) = (draw.index(lines[row].len()), tokens[draw.index(tokens.len())].clone());
    match draw.below(12) {
        0 => drop(lines.remove(row)),
        1 => lines.insert(other_row, lines[row].clone()),
        2 => lines.swap(row, other_row),
        kind if kind == 3 || lines[row].is_empty() => lines[row].insert(at, other),
        4 => drop(lines[row].remove(at)),
        5 | 6 => lines[row][at] = other,
        _ => lines[row][at] = nudged(&lines[row][at], draw),
    }
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

fn nudged(token: &str, draw: &mut RandomStream) -> String {
    if let Ok(number) = token.parse::<i128>() {
        return draw.pick(&[number - 1, number + 1, number * 2, -number, 0]).to_string();
    }
    let (mut letters, at) = (token.as_bytes().to_vec(), draw.index(token.len()));
    let letter = draw.pick(token.as_bytes());
    match draw.below(4) {
        0 if letters.len() > 1 => drop(letters.remove(at)),
        1 => letters.insert(at, letter),
        2 => letters[at] = letter + 1,
        _ => letters[at] = letter,
    }
    String::from_utf8(letters).unwrap()
}

/// Compares the readers on mutants of a valid input, and counts those refused and those accepted.
fn compare_readers(spec: &Spec, input: &str, draw: &mut RandomStream, tally: &[Cell<u32>; 2]) {
    for _ in 0..12 {
        let mut mutant = mutated(input, draw);
        if draw.one_in(3) {
            mutant = mutated(&mutant, draw);
        }
        let is_valid = reference::accepts(spec.model(), mutant.as_bytes());
        let read = spec.read_strictly(mutant.as_bytes());
        assert_eq!(read.is_ok(), is_valid, "{:?}\n{}\n{mutant}", read.err(), spec.text());
        if let Ok(values) = spec.read(mutant.as_bytes()) {
            assert!(
                reference::accepts(spec.model(), &spec.write(&values)),
                "{}\n{mutant}",
                spec.text()
            );
        }
        tally[usize::from(is_valid)].update(|count| count + 1);
    }
}

/// Some small cases of a random spec, if it has any.
fn small_cases(spec: &Spec, randomness: u64) -> Vec<String> {
    let write = |size| {
        let mut input = Vec::new();
        spec.generator().write(CaseSeed::g1(size, randomness), &mut input).ok()?;
        String::from_utf8(input).ok()
    };
    [1, 2, 4, 7].into_iter().filter_map(write).collect()
}

#[test]
fn the_reader_accepts_exactly_what_the_reference_does() {
    let tally = Default::default();
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let mut draw = RandomStream::seeded(randomness, 0);
        for input in small_cases(&spec, randomness) {
            compare_readers(&spec, &input, &mut draw, &tally);
        }
        Ok(())
    };
    seeded_runner(400).run(&(random_spec(6), any::<u64>()), check).unwrap();
    assert!(tally.iter().all(|count| count.get() > 2000), "{tally:?}");
}

#[test]
fn the_readers_agree_on_strings_reals_and_every_recipe() {
    let pinned = super::golden::PINNED.map(|(_, text)| spec(text));
    let (mut draw, tally) = (RandomStream::seeded(1, 0), Default::default());
    for spec in recipes().into_iter().map(|(spec, _)| spec).chain(pinned) {
        for input in cases(&spec, 40, 6) {
            compare_readers(&spec, &input, &mut draw, &tally);
        }
    }
    assert!(tally.iter().all(|count| count.get() > 2000), "{tally:?}");
}

#[test]
fn whatever_is_repaired_is_valid() {
    let changed = Cell::new(0);
    let check = |(text, randomness): (String, u64)| {
        let Ok(spec) = Spec::compile("random", &text, "") else { return Ok(()) };
        let (mut draw, mut state) = (RandomStream::seeded(randomness, 0), spec.state());
        for input in small_cases(&spec, randomness) {
            let mut draft = spec.read(input.as_bytes()).unwrap();
            for _ in 0..4 {
                let var = draw.index(draft.columns.len());
                let at = draw.index(draft.columns[var].len());
                if let Some(value) = draft.columns[var].get_mut(at) {
                    *value = draw.between(-1, 7);
                }
                if repair(&mut state, &draft) {
                    let repaired = spec.write(&state.values);
                    let is_valid = reference::accepts(spec.model(), &repaired);
                    prop_assert!(is_valid, "{}", repaired.escape_ascii());
                    changed.update(|count| count + usize::from(state.values != draft));
                }
            }
        }
        Ok(())
    };
    seeded_runner(300).run(&(random_spec(6), any::<u64>()), check).unwrap();
    assert!(changed.get() > 1000, "{changed:?}");
}
