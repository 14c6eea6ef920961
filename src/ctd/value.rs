//! Integers and reals of any size, and strings. Reals are exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive, Zero};

use crate::text::legible;

/// Arithmetic on longer numbers would take minutes, and could not be stopped.
const MOST_DIGITS: u64 = 200_000;
const MOST_BITS: u64 = MOST_DIGITS * 10 / 3;
/// The same where fractions are reduced, which takes a time that is the square of their length.
const MOST_DIGITS_OF_A_FRACTION: u64 = 10_000;
const LONGEST_SHOWN: usize = 40;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Small(i64),
    /// It does not fit [`Value::Small`].
    Big(Arc<BigInt>),
    Real(Arc<BigRational>),
    Text(Arc<[u8]>),
}

/// The error is the cause.
pub(super) type Outcome<T = Value> = Result<T, String>;

fn too_long() -> String {
    format!("a number may have at most {MOST_DIGITS} digits")
}

fn digits(text: &str) -> Outcome<BigInt> {
    (text.len() as u64 <= MOST_DIGITS + 1).then(|| text.parse().ok()).flatten().ok_or_else(too_long)
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(number.into()), Self::Small)
    }
}

impl Value {
    /// Of digits, perhaps after a minus.
    pub fn integer(text: &str) -> Outcome {
        text.parse().map(Self::Small).or_else(|_| digits(text).map(Self::from))
    }

    /// The same, perhaps with a point and an exponent.
    pub fn real(text: &str) -> Outcome {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<i32>().map_err(|_| too_long())?;
        let shift = i64::from(exponent) - decimals.len() as i64;
        if shift.unsigned_abs() > MOST_DIGITS {
            return Err(too_long());
        }
        let (number, scale) =
            (digits(&[whole, decimals].concat())?, BigInt::from(10).pow(shift.unsigned_abs()));
        Ok(Self::Real(Arc::new(match shift {
            ..0 => BigRational::new_raw(number, scale),
            _ => (number * scale).into(),
        })))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// About how many bits it holds.
    pub fn bits(&self) -> u64 {
        match self {
            Self::Small(number) => (u64::BITS - number.unsigned_abs().leading_zeros()).into(),
            Self::Big(number) => number.bits(),
            Self::Real(number) => number.numer().bits().max(number.denom().bits()),
            Self::Text(text) => 8 * text.len() as u64,
        }
    }

    fn big(&self) -> Option<BigInt> {
        match self {
            Self::Small(number) => Some((*number).into()),
            Self::Big(number) => Some(BigInt::clone(number)),
            _ => None,
        }
    }

    fn fraction(&self) -> Option<BigRational> {
        match self {
            Self::Real(number) => Some(BigRational::clone(number)),
            _ => self.big().map(BigRational::from),
        }
    }

    pub fn apply(&self, operator: char, other: &Self) -> Outcome {
        if let (Self::Small(a), Self::Small(b)) = (self, other)
            && let Some(result) = small(*a, operator, *b)
        {
            return Ok(Self::Small(result));
        }
        let (Some(a), Some(b)) = (self.fraction(), other.fraction()) else {
            return Err(format!("`{operator}` takes numbers, not {self} and {other}"));
        };
        let is_whole = self.is_integer() && other.is_integer();
        let result = match operator {
            '/' | '%' if b.is_zero() => return Err(format!("{self} is divided by zero")),
            '^' => self.power(a, other)?,
            '+' if is_whole => Self::from(a.numer() + b.numer()),
            '-' if is_whole => Self::from(a.numer() - b.numer()),
            '*' if is_whole => Self::from(a.numer() * b.numer()),
            '/' if is_whole => Self::from(a.numer() / b.numer()),
            '%' if is_whole => Self::from(a.numer() % b.numer()),
            _ if self.bits().max(other.bits()) > MOST_DIGITS_OF_A_FRACTION * 10 / 3 => {
                return Err(format!(
                    "`{operator}` takes reals of at most {MOST_DIGITS_OF_A_FRACTION} digits"
                ));
            }
            '+' => Self::Real((a + b).into()),
            '-' => Self::Real((a - b).into()),
            '*' => Self::Real((a * b).into()),
            '/' => Self::Real((a / b).into()),
            _ => return Err(format!("`{operator}` takes integers, not {self} and {other}")),
        };
        if result.bits() > MOST_BITS { Err(too_long()) } else { Ok(result) }
    }

    fn power(&self, base: BigRational, exponent: &Self) -> Outcome {
        let Some(times) = exponent.big().and_then(|it| it.to_u64()) else {
            return Err(format!("an exponent is an integer from 0 to 2^64 - 1, not {exponent}"));
        };
        if self.bits().saturating_sub(1).saturating_mul(times) > MOST_BITS {
            return Err(too_long());
        }
        let power = Pow::pow(base, times);
        Ok(if self.is_integer() { power.into_raw().0.into() } else { Self::Real(power.into()) })
    }
}

/// `None` wherever there is more to it.
fn small(a: i64, operator: char, b: i64) -> Option<i64> {
    match operator {
        '+' => a.checked_add(b),
        '-' => a.checked_sub(b),
        '*' => a.checked_mul(b),
        '/' => a.checked_div(b),
        '%' => a.checked_rem(b),
        _ => a.checked_pow(b.try_into().ok()?),
    }
}

/// Numbers go by their values, whatever their kinds, and come before all strings.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => match self.fraction().zip(other.fraction()) {
                // The fractions' own comparison recurses, as deep as they are long.
                Some((a, b)) => (a.numer() * b.denom()).cmp(&(b.numer() * a.denom())),
                None => self.is_text().cmp(&other.is_text()),
            },
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// Only integers are hashed, as indices.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(number) => number.hash(state),
            Self::Big(number) => number.hash(state),
            Self::Real(_) | Self::Text(_) => {}
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(number) => number.fmt(f),
            Self::Big(number) if number.bits() <= 3 * LONGEST_SHOWN as u64 => number.fmt(f),
            Self::Big(number) => write!(f, "a number of {} bits", number.bits()),
            Self::Real(number) => write!(f, "{:?}", number.to_f64().unwrap_or(f64::NAN)),
            Self::Text(text) => {
                let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST_SHOWN)]);
                let more = if text.len() > LONGEST_SHOWN { "…" } else { "" };
                write!(f, "\"{}{more}\"", legible(&start.replace('\n', "\\n")))
            }
        }
    }
}
