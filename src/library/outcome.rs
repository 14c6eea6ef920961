//! What a property, a step or a checker returns.

use std::any::type_name;
use std::fmt::Debug;

use crate::program::catch_panic;
use crate::text::string_in;

/// What a property, a step or a checker may return. It cannot be implemented outside this crate.
///
/// | Type | Fails if |
/// |---|---|
/// | `bool` | it is `false` |
/// | `()` | never: the function fails by a panic, as that of `assert_eq!` |
/// | a `Result` of one of these | it is an `Err`, which is shown by `Debug`, or what it holds fails |
pub trait Outcome: Verify {}

impl<T: Verify> Outcome for T {}

// These two are `pub` only because `Outcome` mentions them. No path outside the crate leads here.

pub trait Verify {
    fn verify(self) -> Result<(), Objection>;
}

pub enum Objection {
    /// The reason may be empty.
    Wrong(String),
    /// It is the test that is at fault.
    SetUp(String),
}

impl Objection {
    /// Puts what has gone wrong before the reason.
    pub(super) fn after(self, what: &str) -> Self {
        match self {
            Self::Wrong(why) if why.is_empty() => Self::Wrong(what.into()),
            Self::Wrong(why) => Self::Wrong(format!("{what}: {why}")),
            fault => fault,
        }
    }
}

impl Verify for () {
    fn verify(self) -> Result<(), Objection> {
        Ok(())
    }
}

impl Verify for bool {
    fn verify(self) -> Result<(), Objection> {
        if self { Ok(()) } else { Err(Objection::Wrong(String::new())) }
    }
}

impl<T: Verify, E: Debug + 'static> Verify for Result<T, E> {
    fn verify(self) -> Result<(), Objection> {
        self.map_err(|error| {
            let why = string_in(&error).map_or_else(|| format!("{error:?}"), str::to_owned);
            // By its name, since a test may use proptest without this crate's feature.
            if type_name::<E>().ends_with("::TestCaseError") && why.starts_with("Reject(") {
                Objection::SetUp("`prop_assume!` cannot refuse a case here: call `assume`".into())
            } else {
                Objection::Wrong(why)
            }
        })?
        .verify()
    }
}

/// A checker's panic is an assertion about the answer, and no crash of the function under test.
pub(super) fn verdict_of<R: Outcome>(check: impl FnOnce() -> R) -> Result<(), Objection> {
    catch_panic(|| check().verify()).unwrap_or_else(|panic| Err(Objection::Wrong(panic)))
}
