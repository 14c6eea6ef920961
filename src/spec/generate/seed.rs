//! The token that names one generated case.

use std::fmt;
use std::str::FromStr;

use super::random::scramble;
use super::schedule::MAGNITUDES;

/// The sampling policy that a seed names. Any change to what a seed gives needs a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    G1,
}

impl Version {
    const ALL: [Self; 1] = [Self::G1];

    fn name(self) -> &'static str {
        match self {
            Self::G1 => "g1",
        }
    }
}

/// The randomness modulo this says how large the values may be; see [`Reach`].
const CODES: u64 = 200;
const PROBES: u64 = 64;
const FREE: u64 = 128;
const SIZE_PROBE: u64 = CODES - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaseSeed {
    pub version: Version,
    /// How far each length may go above its least.
    pub size: u64,
    pub randomness: u64,
}

/// How far a case's values go. The numbers are rungs of [`MAGNITUDES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reach {
    UpTo(usize),
    /// Values as large as the rung allows, to learn whether the oracle copes.
    Probe(usize),
    /// Lengths as large as the size allows, and small values.
    SizeProbe,
    Free,
}

impl CaseSeed {
    pub fn g1(size: u64, randomness: u64) -> Self {
        Self { version: Version::G1, size, randomness }
    }

    pub(super) fn new(size: u64, reach: Reach, entropy: u64) -> Self {
        let code = match reach {
            Reach::UpTo(rung) => rung as u64,
            Reach::Probe(rung) => PROBES + rung as u64,
            Reach::SizeProbe => SIZE_PROBE,
            Reach::Free => FREE + entropy % (SIZE_PROBE - FREE),
        };
        Self::g1(size, (entropy >> 36) * CODES + code)
    }

    pub(super) fn reach(self) -> Reach {
        let rung = |code: u64| (code as usize).min(MAGNITUDES.len() - 1);
        match self.randomness % CODES {
            code @ ..PROBES => Reach::UpTo(rung(code)),
            code @ PROBES..FREE => Reach::Probe(rung(code - PROBES)),
            SIZE_PROBE => Reach::SizeProbe,
            _ => Reach::Free,
        }
    }
}

impl fmt::Display for CaseSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.version.name(), self.size, self.randomness)
    }
}

impl FromStr for CaseSeed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(number) = text.parse() {
            let entropy = scramble(number);
            return Ok(Self::new(3 + scramble(entropy) % 8, Reach::Free, entropy));
        }
        let malformed = || {
            format!("`{text}` is no case seed; one looks like `g1-17-90210`, or is a plain number")
        };
        let [version, size, randomness] = text.split('-').collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        let known = Version::ALL.into_iter().find(|known| known.name() == version);
        if known.is_none()
            && version.strip_prefix('g').is_some_and(|number| number.parse::<u32>().is_ok())
        {
            let known = Version::ALL.map(Version::name).join(", ");
            return Err(format!(
                "`{text}` is from generator {version}, and this gainsay has only {known}; upgrade it"
            ));
        }
        match (known, size.parse(), randomness.parse()) {
            (Some(version), Ok(size), Ok(randomness)) => Ok(Self { version, size, randomness }),
            _ => Err(malformed()),
        }
    }
}
