//! A spec with hidden values: what is said of an input that does not show them.

use crate::folder::{Folder, text};

const SPEC: &str = "hidden p q | 1e6 <= p <= q <= 1e9\nn | n == p * q\n";
/// The product of the two greatest primes below 10^9.
const LARGE: &str = "999999866000004473\n";

/// The solution is wrong from 10^15 on.
fn task() -> Folder {
    let program = |bug| {
        format!(
            "#include <stdio.h>\nint main() {{ long n; scanf(\"%ld\", &n); printf(\"%ld\", n{bug}); }}"
        )
    };
    Folder::empty()
        .with("input.spec", SPEC)
        .with("brute.c", program(""))
        .with("sol.c", program(" + (n >= 1000000000000000)"))
}

#[test]
fn a_failure_shrinks_by_values_that_its_text_does_not_show() {
    let failure = task().run("").failure();
    let least: u64 = text(&failure["input"]["text"]).trim().parse().unwrap();
    // One step down in either factor passes, and takes off no more than the other factor.
    assert!((0..1_000_000_000).contains(&(least - 10_u64.pow(15))), "{least}");
}

#[test]
fn validate_says_what_it_knows_and_no_more() {
    let folder = task().with("least.in", "1000000000000\r\n").with("large.in", LARGE);
    folder.gainsay("validate --input least.in").exits(0).says("least.in is valid");
    folder.gainsay("validate --input large.in").exits(0).says("large.in may be valid");
    folder.write("input.spec", SPEC.replace("1e6", "2").replace("1e9", "99"));
    folder.write("prime.in", "97\n");
    folder.gainsay("validate --input prime.in").exits(1).says("no hidden values");
    folder.gainsay("shrink --input prime.in").exits(2).says("no hidden values");
}

#[test]
fn an_input_that_cannot_be_proved_is_shrunk_with_a_warning() {
    let run = task().with("large.in", LARGE).gainsay("shrink --input large.in --no-diagnosis");
    run.exits(1).says("taken on trust").says("1000000");
}
