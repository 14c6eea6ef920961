//! The tests as a user of gainsay writes them.

use bench_typed::{bitmaps::*, graphs::*, ranges::*, ratios::*, strings::*};
use gainsay::{compare, property};

#[test]
fn gaps() {
    compare("gaps", gaps::real, gaps::model).check();
}

#[test]
fn inclusive_gaps() {
    compare("inclusive_gaps", inclusive_gaps::real, inclusive_gaps::model).check();
}

#[test]
fn equality() {
    compare("equality", equality::real, equality::model).check();
}

#[test]
fn multibyte() {
    compare("multibyte", multibyte::real, multibyte::model).check();
}

#[test]
fn damerau() {
    compare("damerau", damerau::real, damerau::model).check();
}

#[test]
fn jaro_of_equals() {
    property("jaro_of_equals", jaro_of_equals::holds).check();
}

#[test]
fn jaro_transpositions() {
    property("jaro_transpositions", jaro_transpositions::holds).check();
}

#[test]
fn winkler_prefix() {
    property("winkler_prefix", winkler_prefix::holds).check();
}

#[test]
fn checked_div() {
    property("checked_div", checked_div::holds).check();
}

#[test]
fn remove_node() {
    compare("remove_node", remove_node::real, remove_node::model).check();
}

#[test]
fn floyd_warshall() {
    compare("floyd_warshall", floyd_warshall::real, floyd_warshall::model).limit("", 0..12).check();
}

#[test]
fn spfa() {
    compare("spfa", spfa::real, spfa::model).limit("0", 0..12).limit("1", 0..12).check();
}

#[test]
fn reverse() {
    property("reverse", reverse::holds).check();
}

#[test]
fn advance_to() {
    compare("advance_to", advance_to::real, advance_to::model).check();
}

#[test]
fn nth() {
    compare("nth", nth::real, nth::model).check();
}

#[test]
fn remove_smallest() {
    compare("remove_smallest", remove_smallest::real, remove_smallest::model).check();
}
