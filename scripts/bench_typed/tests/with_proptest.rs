//! The tests as a user of proptest writes them.

use bench_typed::{bitmaps::*, graphs::*, ranges::*, ratios::*, strings::*};
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #[test]
    fn gaps(case: gaps::Case) {
        prop_assert_eq!(gaps::real(&case), gaps::model(&case));
    }

    #[test]
    fn inclusive_gaps(case: inclusive_gaps::Case) {
        prop_assert_eq!(inclusive_gaps::real(&case), inclusive_gaps::model(&case));
    }

    #[test]
    fn equality(case: equality::Case) {
        prop_assert_eq!(equality::real(&case), equality::model(&case));
    }

    #[test]
    fn multibyte(case: multibyte::Case) {
        prop_assert_eq!(multibyte::real(&case), multibyte::model(&case));
    }

    #[test]
    fn damerau(case: damerau::Case) {
        prop_assert_eq!(damerau::real(&case), damerau::model(&case));
    }

    #[test]
    fn jaro_of_equals(case: jaro_of_equals::Case) {
        prop_assert!(jaro_of_equals::holds(&case));
    }

    #[test]
    fn jaro_transpositions(case: jaro_transpositions::Case) {
        prop_assert!(jaro_transpositions::holds(&case));
    }

    #[test]
    fn winkler_prefix(case: winkler_prefix::Case) {
        prop_assert!(winkler_prefix::holds(&case));
    }

    #[test]
    fn checked_div(case: checked_div::Case) {
        prop_assert!(checked_div::holds(&case));
    }

    #[test]
    fn remove_node(case: remove_node::Case) {
        prop_assert_eq!(remove_node::real(&case), remove_node::model(&case));
    }

    #[test]
    fn floyd_warshall(case in vec((0..12u32, 0..12u32), 0..100)) {
        prop_assert_eq!(floyd_warshall::real(&case), floyd_warshall::model(&case));
    }

    #[test]
    fn spfa(case in vec((0..12u32, 0..12u32, any::<u16>()), 0..100)) {
        prop_assert_eq!(spfa::real(&case), spfa::model(&case));
    }

    #[test]
    fn reverse(case: reverse::Case) {
        prop_assert!(reverse::holds(&case));
    }

    #[test]
    fn advance_to(case: advance_to::Case) {
        prop_assert_eq!(advance_to::real(&case), advance_to::model(&case));
    }

    #[test]
    fn nth(case: nth::Case) {
        prop_assert_eq!(nth::real(&case), nth::model(&case));
    }

    #[test]
    fn remove_smallest(case: remove_smallest::Case) {
        prop_assert_eq!(remove_smallest::real(&case), remove_smallest::model(&case));
    }
}
