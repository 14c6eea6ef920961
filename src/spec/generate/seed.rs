//! The token that names one generated case.

use std::fmt;
use std::str::FromStr;

use super::held::Held;
use super::random::scramble;
use super::schedule::MAGNITUDES;

/// The sampling policy that a seed names. Any change to what a seed gives needs a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    G1,
    G2,
}

impl Version {
    const ALL: [Self; 2] = [Self::G1, Self::G2];

    fn name(self) -> &'static str {
        match self {
            Self::G1 => "g1",
            Self::G2 => "g2",
        }
    }
}

/// The randomness modulo this says how large the values may be; see [`Reach`].
const CODES: u64 = 200;
const PROBES: u64 = 64;
const FREE: u64 = 128;
const SIZE_PROBE: u64 = CODES - 1;
/// Above the code lie these bits of chance. In `g2`, one for exact lengths and the held set follow.
const CHANCE_BITS: u32 = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaseSeed {
    pub version: Version,
    /// How far each length may go above its least.
    pub size: u64,
    pub randomness: u64,
}

/// How far a case's values go. The numbers are rungs of [`MAGNITUDES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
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

    pub fn g2(size: u64, randomness: u64) -> Self {
        Self { version: Version::G2, size, randomness }
    }

    pub(super) fn new(size: u64, reach: Reach, entropy: u64) -> Self {
        let code = match reach {
            Reach::UpTo(rung) => rung as u64,
            Reach::Probe(rung) => PROBES + rung as u64,
            Reach::SizeProbe => SIZE_PROBE,
            Reach::Free => FREE + entropy % (SIZE_PROBE - FREE),
        };
        Self::g2(size, (entropy >> (u64::BITS - CHANCE_BITS)) * CODES + code)
    }

    pub fn holding(self, held: Held) -> Self {
        self.with_flags(u64::from(held.0) << 1)
    }

    /// Its lengths are the size itself, and not anything up to that.
    pub fn of_exact_size(self, size: u64) -> Self {
        Self { size, ..self.with_flags(1) }
    }

    fn with_flags(self, flags: u64) -> Self {
        let added = flags & !self.flags();
        Self { randomness: self.randomness + (added << CHANCE_BITS) * CODES, ..self }
    }

    fn flags(self) -> u64 {
        match self.version {
            Version::G1 => 0,
            Version::G2 => (self.randomness / CODES) >> CHANCE_BITS,
        }
    }

    pub fn held(self) -> Held {
        Held(((self.flags() >> 1) % (1 << Held::BITS)) as u16)
    }

    pub(super) fn is_exact(self) -> bool {
        self.flags() & 1 == 1
    }

    /// It is the step of a climb, on which the cases that follow rely.
    pub fn is_probe(self) -> bool {
        matches!(self.reach(), Reach::Probe(_) | Reach::SizeProbe)
    }

    pub fn reach(self) -> Reach {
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
            let seed = Self::new(3 + scramble(entropy) % 8, Reach::Free, entropy);
            return Ok(Self { version: Version::G1, ..seed });
        }
        let malformed = || {
            format!("`{text}` is no case seed; one looks like `g2-17-90210`, or is a plain number")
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
