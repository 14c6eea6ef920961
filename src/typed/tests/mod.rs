mod bias;
mod golden;
mod limits;
mod types;

use serde::de::DeserializeOwned;

use super::{Blueprint, Domain, Shaped, Supply, TypedSeed, decode};

pub(crate) fn shaped(domain: &Domain) -> &Shaped {
    match &domain.supply {
        Supply::Shape(shaped) => shaped,
        #[cfg(feature = "proptest")]
        Supply::Strategy(_) => panic!("a strategy has no shape"),
    }
}

/// The cases of a run's first steps. Each is checked to be one that could be stored and shrunk.
fn cases_of<T: DeserializeOwned + 'static>(blueprint: &Blueprint<T>, steps: u64) -> Vec<T> {
    let domain = blueprint.domain().unwrap();
    let (shaped, schedule) = (shaped(&domain), shaped(&domain).schedule());
    let made =
        (0..steps).filter_map(|step| shaped.make(TypedSeed(schedule.seed(1, step))).unwrap());
    let case = |input: Vec<u8>| {
        let text = String::from_utf8(input.clone()).unwrap();
        assert!(!text.trim_end_matches('\n').contains(char::is_control), "{text:?}");
        assert_eq!(domain.refusal(&input), None, "{text}");
        let again = shaped.text_if_admitted(&shaped.read(&input).unwrap()).unwrap();
        assert_eq!(String::from_utf8(again).unwrap(), text);
        decode(&input).unwrap()
    };
    made.map(|made| case(made.input)).collect()
}

fn cases<T: DeserializeOwned + 'static>(steps: u64) -> Vec<T> {
    cases_of(&Blueprint::default(), steps)
}

fn complaint<T: DeserializeOwned + 'static>(blueprint: &Blueprint<T>) -> String {
    format!("{:#}", blueprint.domain().err().expect("it was accepted"))
}

/// Asserts of each pattern or condition that some case meets it.
macro_rules! assert_some {
    ($cases:expr, $($pattern:pat $(if $guard:expr)?),+ $(,)?) => {{
        let cases = &$cases;
        $(assert!(
            cases.iter().any(|case| matches!(case, $pattern $(if $guard)?)),
            "no case is {}",
            stringify!($pattern $(if $guard)?)
        );)+
    }};
}
use assert_some;
