//! What `t1` seeds give. If this fails, the change needs a new version of seeds.
#![allow(dead_code)]

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroU8;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Blueprint, Domain, TypedSeed, shaped};
use crate::digest::content_id;
use crate::spec::CaseSeed;

#[derive(Deserialize)]
enum Expression {
    Add(Box<Self>, Box<Self>),
    Call { name: String, arguments: Vec<Self> },
    Real(f64, f32),
    Flag(Option<bool>),
}

/// Of a case for each kind of seed, at several sizes.
fn digest<T: DeserializeOwned + 'static>(blueprint: &Blueprint<T>) -> String {
    let domain = blueprint.domain().unwrap();
    let seeds = (0..1200).map(|n| CaseSeed::g2([1, 3, 6, 12, 5, 40, 2][n % 7], n as u64 * 7919));
    let made = seeds.filter_map(|seed| shaped(&domain).make(TypedSeed(seed)).unwrap());
    content_id(&made.flat_map(|made| made.input).collect::<Vec<_>>())
}

#[test]
fn seeds_give_what_they_always_gave() {
    let mut limited = Blueprint::<(HashSet<i8>, Vec<(f64, char)>)>::default();
    limited.length("0", 3..9);
    limited.limit("0", -5..20);
    limited.limit("1", -1.0..1e6);
    limited.limit("1", 'a'..='z');
    let digests = [
        digest(&Blueprint::<Vec<(i64, i64, u128)>>::default()),
        digest(&Blueprint::<(BTreeMap<String, NonZeroU8>, Vec<Vec<u8>>)>::default()),
        digest(&Blueprint::<Expression>::default()),
        digest(&limited),
    ];
    assert_eq!(digests, ["d8f2ba8373e8", "f45c052fde87", "1191c1253bda", "7cb47ff6e941"]);
}

#[test]
fn a_seed_is_read_as_it_is_printed() {
    let seed: TypedSeed = "t1-4-90150".parse().unwrap();
    assert_eq!(seed.to_string(), "t1-4-90150");
    let domain = Domain::of::<Vec<(u16, Option<String>)>>().unwrap();
    let input = shaped(&domain).make(seed).unwrap().unwrap().input;
    assert_eq!(
        String::from_utf8(input).unwrap().trim_end(),
        r#"[(1, Some("\n\u{11}.w")), (0, Some("Ufo?")), (1, Some("fo?\"")), (3, Some("\nf.w"))]"#
    );
    for wrong in ["g2-4-90150", "t2-4-1", "t1-4", "t1-99999999999-1", ""] {
        assert!(wrong.parse::<TypedSeed>().is_err(), "{wrong}");
    }
}
