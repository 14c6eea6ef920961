//! What "smaller" means for a typed case.

use std::sync::LazyLock;

use crate::typed::{Form, Node, Shape, Value};

/// Up to here every whole number is a float.
pub(super) const WHOLE: f64 = (1u64 << 53) as f64;

/// ASCII from its plainest character on. All others follow in the order of their code points.
static ASCII: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut ascii: Vec<u8> = (0..128).collect();
    ascii.sort_by_key(|it| {
        let kinds = [it.is_ascii_lowercase(), it.is_ascii_uppercase(), it.is_ascii_digit()];
        (kinds.map(|is_of_kind| !is_of_kind), it.is_ascii_control(), !it.is_ascii_whitespace())
    });
    ascii
});

/// Fewer values, and then simpler ones from the left.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub weight: usize,
    ranks: Vec<Rank>,
}

/// How far a value is from the simplest, and whether it is on the negative side.
pub(super) type Rank = (u128, bool);

impl Key {
    pub fn of(shape: &Shape, value: &Value) -> Self {
        let mut ranks = Vec::new();
        value.each(&mut |value| ranks.push(rank(&shape[value.node], value)));
        Self { weight: ranks.len(), ranks }
    }
}

pub(super) fn rank(node: &Node, value: &Value) -> Rank {
    match node.form {
        Form::Bool | Form::Int { .. } => node.span.distance(value.word),
        Form::F32 | Form::F64 => {
            (rank_of_real(node, value.real()), value.real().is_sign_negative())
        }
        Form::Char => {
            let place = ASCII.iter().position(|&it| i128::from(it) == value.word);
            (place.map_or(value.word as u128, |place| place as u128), false)
        }
        Form::Enum => (value.word as u128, false),
        _ => (value.parts.len() as u128, false),
    }
}

/// The word of a scalar of this rank. For a real number, the rank is that of a whole one.
pub(super) fn word_at(node: &Node, (distance, is_below): Rank) -> i128 {
    match node.form {
        Form::F32 | Form::F64 => {
            let real = node.rounded(distance as f64);
            crate::typed::word_of_real(if is_below { -real } else { real })
        }
        Form::Char => ASCII.get(distance as usize).map_or(distance as i128, |&it| it.into()),
        _ if is_below => node.span.origin().wrapping_sub_unsigned(distance),
        _ => node.span.origin().wrapping_add_unsigned(distance),
    }
}

/// Whole numbers; then others by their digits, exponent and mantissa; then infinity and NaN.
fn rank_of_real(node: &Node, real: f64) -> u128 {
    if !real.is_finite() {
        return u128::MAX - u128::from(real.is_infinite());
    }
    if real.fract() == 0.0 && real.abs() <= WHOLE {
        return real.abs() as u128;
    }
    let (mantissa, exponent) = decimal(node, real);
    u128::from(mantissa.ilog10() + 1) << 96
        | u128::from(exponent.unsigned_abs()) << 64
        | u128::from(mantissa)
}

/// The digits of a finite number as it is printed, and the power of ten that they are times.
pub(super) fn decimal(node: &Node, real: f64) -> (u64, i32) {
    let text = match node.form {
        Form::F32 => format!("{:e}", real.abs() as f32),
        _ => format!("{:e}", real.abs()),
    };
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let digits = digits.replace('.', "");
    (digits.parse().unwrap_or(1), exponent.parse().unwrap_or(0) + 1 - digits.len() as i32)
}
