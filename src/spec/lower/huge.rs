//! Whole constants of any size, of the form `m * 10^k + c`.

use crate::spec::limits;
use crate::spec::syntax::{Operator, Term, TermKind};

/// `offset` has fewer digits, so that beyond these it changes only how a run of zeros or nines ends.
const LOW_DIGITS: i128 = 40;

/// `lead * 10^zeros + offset`. One that an ordinary number can hold is all in `lead`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constant {
    lead: i128,
    zeros: i128,
    offset: i128,
}

impl Constant {
    pub const ZERO: Self = Self { lead: 0, zeros: 0, offset: 0 };

    fn new(mut lead: i128, mut zeros: i128) -> Option<Self> {
        while lead != 0 && lead % 10 == 0 {
            (lead, zeros) = (lead / 10, zeros + 1);
        }
        let power = u32::try_from(zeros).ok().and_then(|zeros| 10_i128.checked_pow(zeros));
        match power.and_then(|power| lead.checked_mul(power)).or((lead == 0).then_some(0)) {
            Some(lead) if lead.abs() <= limits::VALUE => Some(Self { lead, ..Self::ZERO }),
            _ if zeros == 0 || lead.abs() > limits::VALUE => None,
            _ => (zeros < limits::CASE_VALUES as i128).then_some(Self { lead, zeros, offset: 0 }),
        }
    }

    pub fn of(term: &Term) -> Option<Self> {
        let (left, operator, right) = match &term.kind {
            TermKind::Number { units, decimals: 0 } => return Self::new(*units, 0),
            TermKind::Arithmetic(left, operator, right) => {
                (Self::of(left)?, operator, Self::of(right)?)
            }
            _ => return None,
        };
        match operator {
            Operator::Add | Operator::Subtract => {
                let right = if *operator == Operator::Add { right } else { right.negated() };
                let (large, small) = if left.is_huge() { (left, right) } else { (right, left) };
                large.plus(small.small()?)
            }
            Operator::Multiply if left.offset == 0 && right.offset == 0 => {
                let [(a, a_zeros), (b, b_zeros)] = [left, right].map(Self::significant);
                Self::new(a.checked_mul(b)?, a_zeros + b_zeros)
            }
            Operator::Power if left.offset == 0 => {
                let ((lead, zeros), power) =
                    (left.significant(), u32::try_from(right.small()?).ok()?);
                Self::new(lead.checked_pow(power)?, zeros * i128::from(power))
            }
            _ => None,
        }
    }

    /// The lead without its own zeros, and all the zeros.
    fn significant(self) -> (i128, i128) {
        let own =
            (1..37).take_while(|&it| self.lead != 0 && self.lead % 10_i128.pow(it) == 0).count();
        (self.lead / 10_i128.pow(own as u32), self.zeros + own as i128)
    }

    pub fn is_huge(self) -> bool {
        self.zeros > 0
    }

    fn small(self) -> Option<i128> {
        (!self.is_huge()).then_some(self.lead)
    }

    pub fn negated(self) -> Self {
        Self { lead: -self.lead, offset: -self.offset, ..self }
    }

    /// `None` if the sum has no such form.
    pub fn plus(self, small: i128) -> Option<Self> {
        let sum = if self.is_huge() {
            Self { offset: self.offset + small, ..self }
        } else {
            Self { lead: self.lead + small, ..self }
        };
        (sum.lead.abs().max(sum.offset.abs()) <= limits::VALUE + 1).then_some(sum)
    }

    pub fn is_negative(self) -> bool {
        self.lead < 0
    }

    /// The digits of its magnitude from the left: each digit, and how often it comes in a row.
    pub fn runs(self) -> Vec<(u8, i128)> {
        let written =
            format!("{}{}", self.lead.abs(), "0".repeat(self.zeros.min(LOW_DIGITS) as usize));
        let (mut carry, mut runs) = (self.offset * self.lead.signum(), Vec::<(u8, i128)>::new());
        for (place, digit) in (1..).zip(written.bytes().rev().chain(*b"00")) {
            let sum = carry + i128::from(digit - b'0');
            let count = if place == LOW_DIGITS { 1 + (self.zeros - LOW_DIGITS).max(0) } else { 1 };
            carry = sum.div_euclid(10);
            match (runs.last_mut(), b'0' + sum.rem_euclid(10) as u8) {
                (Some((last, len)), digit) if *last == digit => *len += count,
                (_, digit) => runs.push((digit, count)),
            }
        }
        runs.pop_if(|(digit, _)| *digit == b'0');
        runs.reverse();
        if runs.is_empty() { vec![(b'0', 1)] } else { runs }
    }

    pub fn len(self) -> i128 {
        self.runs().iter().map(|(_, count)| count).sum()
    }

    /// Sorts as the numbers do.
    pub fn rank(self) -> Vec<i128> {
        let sign = self.lead.signum();
        let runs = self.runs();
        // A longer run of a digit is the greater one if a lesser digit ends the other.
        let keys = runs.iter().enumerate().flat_map(|(at, &(digit, count))| {
            let rises = runs.get(at + 1).is_some_and(|(next, _)| *next > digit);
            [digit.into(), rises.into(), if rises { -count } else { count }]
        });
        std::iter::once(self.len()).chain(keys).map(|key| sign * key).collect()
    }
}
