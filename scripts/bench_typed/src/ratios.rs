//! num-rational 0.2.3.

/// `checked_div` panics on zero over zero, and on the least numerator.
pub mod checked_div {
    use num_rational::Ratio;
    use num_traits::CheckedDiv;

    pub type Case = (i32, i32);

    pub fn holds(&(a, b): &Case) -> bool {
        let quotient = Ratio::from(a).checked_div(&Ratio::from(b));
        let wide = i64::from;
        quotient.is_none_or(|it| wide(*it.numer()) * wide(b) == wide(*it.denom()) * wide(a))
    }
}
