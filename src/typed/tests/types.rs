//! Every kind of type gives cases that read back, or an error that says why not.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::CString;
use std::num::{NonZeroI8, NonZeroU64};
use std::ops::{Bound, Range, RangeInclusive};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::Deserialize;

use super::{Blueprint, Domain, assert_some, cases, complaint, shaped};
use crate::typed::ROOT;

#[test]
fn integers_of_every_width_reach_both_ends() {
    macro_rules! check {
        ($($int:ident)*) => {$(
            assert_some!(cases::<$int>(1500), &$int::MIN, &$int::MAX, 0, 1);
        )*};
    }
    check!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
}

#[test]
fn floats_have_their_special_values() {
    macro_rules! check {
        ($($float:ident)*) => {$(
            assert_some!(
                cases::<$float>(3000),
                it if it.is_nan(),
                &$float::INFINITY,
                &$float::NEG_INFINITY,
                &$float::MAX,
                it if *it == 0.0 && it.is_sign_negative(),
                it if it.is_subnormal(),
                0.01..0.09,
            );
        )*};
    }
    check!(f32 f64);
}

#[test]
fn the_standard_types_give_cases() {
    type Keyed = (HashMap<(u8, bool), Vec<char>>, BTreeMap<Option<String>, ()>, HashSet<i16>);
    assert_some!(cases::<Keyed>(300), (a, b, c) if a.len().min(b.len()).min(c.len()) > 5);
    type Wrapped = (Option<Option<()>>, Result<[u8; 3], (i8,)>, [u8; 0], Bound<u8>, Box<str>);
    assert_some!(cases::<Wrapped>(300), (Some(None), Err(_), ..), (Some(Some(())), Ok(_), ..));
    type Spans = (Range<u32>, RangeInclusive<i8>, PathBuf, CString);
    assert_some!(cases::<Spans>(300), it if it.0.len() > 3 && it.3.count_bytes() > 3);
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Even(u32);

impl TryFrom<u32> for Even {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        if number > 0 && number.is_multiple_of(2) { Ok(Self(number)) } else { Err("it is odd") }
    }
}

#[test]
fn what_a_type_refuses_is_drawn_again() {
    let lists = cases::<Vec<(Even, NonZeroI8, NonZeroU64)>>(500);
    assert!(lists.len() > 490, "{}", lists.len());
    assert_some!(lists, list if list.len() > 60);
    assert_some!(cases::<(Duration, SystemTime)>(500), it if it.0.as_secs() > 1 << 63);
    assert_some!(cases::<BTreeSet<NonZeroI8>>(300), set if set.len() > 9);
}

#[derive(Deserialize)]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    Many { children: Vec<Tree> },
    Named(BTreeMap<String, Tree>),
    Never(Never),
    Leaf,
}

#[derive(Deserialize)]
enum Never {}

impl Tree {
    fn depth(&self) -> usize {
        let below = match self {
            Self::Fork(left, right) => Some(left.depth().max(right.depth())),
            Self::Many { children } => children.iter().map(Self::depth).max(),
            Self::Named(children) => children.values().map(Self::depth).max(),
            Self::Never(_) | Self::Leaf => None,
        };
        below.map_or(0, |depth| depth + 1)
    }
}

#[derive(Deserialize)]
struct Link(u8, Option<Box<Link>>);

#[test]
fn recursive_types_end_whichever_variant_is_first() {
    let depths = Vec::from_iter(cases::<Tree>(1500).iter().map(Tree::depth));
    assert_some!(depths, 0, 1, 5, 12..);
    assert!(depths.iter().all(|&depth| depth < 60));
    let len = |link: &Link| std::iter::successors(Some(link), |it| it.1.as_deref()).count();
    assert_some!(Vec::from_iter(cases::<Link>(500).iter().map(len)), 1, 2, 30..);
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Attributes<T> {
    #[serde(alias = "a", alias = "z")]
    long_name: T,
    #[serde(default)]
    r#type: Marker,
    #[serde(skip)]
    cache: u8,
    id: Id,
}

#[derive(Default, Deserialize)]
struct Marker;

#[derive(Deserialize)]
struct Id(u16);

#[test]
fn attributes_and_generics_are_followed() {
    type Both = (Attributes<bool>, Attributes<Attributes<String>>);
    assert_some!(cases::<Both>(200), (a, b) if a.long_name && b.long_name.long_name.len() > 3);
    let domain = Domain::of::<Attributes<u8>>().unwrap();
    assert_eq!(domain.refusal(b"(z: 1, id: (2))"), None);
}

#[test]
fn what_serde_cannot_describe_is_named() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Int(u8),
    }
    #[derive(Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        One { x: u8 },
    }
    #[derive(Deserialize)]
    #[serde(tag = "kind", content = "body")]
    enum Adjacent {
        Int(u8),
        Text(String),
    }
    #[derive(Deserialize)]
    struct Flat {
        #[serde(flatten)]
        inner: Attributes<u8>,
    }
    #[derive(Deserialize)]
    struct Endless(Box<Endless>);
    macro_rules! check {
        ($($type:ty => $words:literal,)*) => {$(
            let said = complaint(&Blueprint::<$type>::default());
            assert!(said.contains($words), "{said}");
        )*};
    }
    check! {
        Vec<Attributes<Untagged>> => "`Vec<Attributes<Untagged>>`: at `",
        Untagged => "untagged",
        Option<Tagged> => "tag = ",
        Adjacent => "content = ",
        (u8, Flat) => "at `1`, it has a field with `#[serde(flatten)]`",
        serde_json::Value => "deserialize_any",
        Result<u8, std::net::SocketAddr> => "at `Err`, it refused every value that was tried (invalid socket",
        Endless => "no finite value",
        Never => "no finite value",
    }
}

#[test]
fn a_small_type_lists_each_value_once() {
    let mut blueprint =
        Blueprint::<(Option<bool>, Result<NonZeroI8, ()>, BTreeSet<bool>)>::default();
    blueprint.length("", ..=2);
    let domain = blueprint.domain().unwrap();
    let shaped = shaped(&domain);
    let all = (0..shaped.shape.count(ROOT).unwrap()).filter_map(|place| shaped.nth(place));
    let all = Vec::from_iter(all.map(|made| made.input));
    // A set of two is listed in both orders.
    assert_eq!([all.len(), BTreeSet::from_iter(&all).len()], [3 * 256 * 5; 2]);
}

#[test]
fn any_bytes_of_a_fuzzer_make_a_case() {
    let domain = Domain::of::<(Tree, Vec<f32>, String, i128)>().unwrap();
    let mut inputs = BTreeSet::new();
    for seed in 0..300 {
        let mut bytes = vec![[0, 255][seed % 2]; seed];
        fastrand::Rng::with_seed(seed as u64).fill(&mut bytes[..seed / 3 * (seed % 3)]);
        let input = domain.from_fuzzer(&bytes).unwrap().unwrap().input;
        assert_eq!(domain.refusal(&input), None);
        inputs.insert(input);
    }
    assert!(inputs.len() > 150, "{}", inputs.len());
}

#[test]
fn a_stored_case_that_no_longer_fits_is_refused_with_the_cause() {
    let mut blueprint = Blueprint::<Vec<Result<u8, bool>>>::default();
    blueprint.limit("Ok", ..10);
    blueprint.assume(|list| list.len() != 2);
    let domain = blueprint.domain().unwrap();
    let refusal = |text: &str| domain.refusal(text.as_bytes()).unwrap_or_default();
    assert_eq!(refusal("// by hand\r\n[ Ok(9), ]\r\n"), "");
    assert_eq!(refusal("[Ok(10)]"), "it is outside the test's limits");
    assert_eq!(refusal("[Ok(1), Ok(1)]"), "`assume` refuses it");
    let gone = refusal("[Gone(1)]");
    assert!(gone.starts_with("it does not fit the type `Vec<Result<u8, bool>>`: 1:"), "{gone}");
    assert!(gone.contains("`Gone`"), "{gone}");
    let deep = "Many(children: [".repeat(100_000);
    assert!(Domain::of::<Tree>().unwrap().refusal(deep.as_bytes()).unwrap().contains("recursion"));
}

#[test]
fn a_panic_in_an_assumption_is_an_error() {
    let mut blueprint = Blueprint::<Vec<u8>>::default();
    blueprint.assume(|_| panic!("no good"));
    assert!(complaint(&blueprint).contains("panicked (no good)"));
}
