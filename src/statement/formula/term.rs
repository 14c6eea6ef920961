//! What a formula says, in the statement's own names.

use std::ops::RangeInclusive;

use crate::statement::layout::Indices;

/// The subscript that stands for the dots in `a_1, …, a_n`.
pub(in crate::statement) const RUNNING: &str = "ι";

#[derive(Clone, Debug, PartialEq)]
pub(in crate::statement) struct Symbol {
    pub base: String,
    /// Each is a formula.
    pub subscripts: Vec<String>,
    /// What [`RUNNING`] runs over.
    pub range: Option<Indices>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::statement) enum Term {
    Number(String),
    Quoted(String),
    Symbol(Symbol),
    Binary(Box<Term>, char, Box<Term>),
    /// A function of the spec, or `-`, `|` or `floor`.
    Call(&'static str, Vec<Term>),
    Tuple(Vec<Term>),
    Set(Vec<Term>),
    Dots,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::statement) enum Condition {
    /// Lists of terms, and the relations between them.
    Chain(Vec<Vec<Term>>, Vec<char>),
    In(Term, Vec<Term>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Symbol {
    pub fn plain(base: &str) -> Self {
        Self { base: base.to_owned(), subscripts: Vec::new(), range: None }
    }
}

impl Term {
    pub fn number(value: impl ToString) -> Self {
        Self::Number(value.to_string())
    }

    pub fn with(self, operator: char, right: Term) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    /// With the sign that a person would write.
    pub fn shifted(self, by: i128) -> Self {
        match by {
            0 => self,
            _ => self.with(if by < 0 { '-' } else { '+' }, Self::number(by.unsigned_abs())),
        }
    }

    pub fn inside(self, function: &'static str) -> Self {
        Self::Call(function, vec![self])
    }

    pub fn related(self, relation: char, right: Term) -> Condition {
        Condition::Chain(vec![vec![self], vec![right]], vec![relation])
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    pub fn parts(&self) -> Vec<&Term> {
        match self {
            Self::Binary(left, _, right) => vec![left, right],
            Self::Call(_, parts) | Self::Tuple(parts) | Self::Set(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn symbols(&self) -> Vec<&Symbol> {
        self.symbol().into_iter().chain(self.parts().into_iter().flat_map(Self::symbols)).collect()
    }

    pub fn map(&self, change: &mut impl FnMut(&Symbol) -> Symbol) -> Term {
        let mut all = |parts: &[Term]| parts.iter().map(|part| part.map(change)).collect();
        match self {
            Self::Call(name, parts) => Self::Call(name, all(parts)),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::Set(parts) => Self::Set(all(parts)),
            Self::Symbol(symbol) => Self::Symbol(change(symbol)),
            Self::Binary(left, sign, right) => left.map(change).with(*sign, right.map(change)),
            other => other.clone(),
        }
    }

    pub fn differs_only_in_subscripts(&self, other: &Term) -> bool {
        let bare = |term: &Term| term.map(&mut |symbol| Symbol::plain(&symbol.base));
        bare(self) == bare(other)
    }

    fn replace(&mut self, name: &Term, value: &Term) {
        match self {
            _ if self == name => self.clone_from(value),
            Self::Binary(left, _, right) => {
                [left, right].into_iter().for_each(|it| it.replace(name, value))
            }
            Self::Call(_, parts) => parts.iter_mut().for_each(|it| it.replace(name, value)),
            _ => {}
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.value(&|_| None)
    }

    pub fn value(&self, of: &dyn Fn(&Symbol) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Symbol(symbol) => of(symbol),
            Self::Binary(left, operator, right) => {
                let (left, right) = (left.value(of)?, right.value(of)?);
                match operator {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '%' => left.checked_rem_euclid(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
            Self::Call(name, parts) => {
                let values: Option<Vec<_>> = parts.iter().map(|part| part.value(of)).collect();
                match (*name, &values?[..]) {
                    ("-", [value]) => value.checked_neg(),
                    ("floor", [value]) => Some(*value),
                    ("min", values) => values.iter().copied().min(),
                    ("max", values) => values.iter().copied().max(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// How much greater this is than `other`, if that is the same whatever the names stand for.
    pub fn excess_over(&self, other: &Term) -> Option<i128> {
        let at = |trial: u64| {
            let of = |symbol: &Symbol| {
                let hash = xxhash_rust::xxh3::xxh3_64_with_seed(symbol.base.as_bytes(), trial);
                Some(i128::from(hash % 23 + 2))
            };
            self.value(&of)?.checked_sub(other.value(&of)?)
        };
        let excess = at(0)?;
        (1..6).all(|trial| at(trial) == Some(excess)).then_some(excess)
    }

    /// The term that runs from this one to `last`, from which it differs in one subscript.
    pub fn running_to(&self, last: &Term) -> Option<Term> {
        let mut ends = last.symbols().into_iter();
        let mut changes = Vec::new();
        let term = self.map(&mut |symbol| {
            let (mut symbol, mut end) = (symbol.clone(), ends.next().unwrap_or(symbol).clone());
            split_pairs(&mut symbol.subscripts, &mut end.subscripts);
            let mut count = usize::from(symbol.subscripts.len() != end.subscripts.len()) * 2;
            for (first, last) in symbol.subscripts.iter_mut().zip(end.subscripts) {
                if *first != last {
                    let first = std::mem::replace(first, RUNNING.into());
                    symbol.range = Some(Indices { first, last });
                    count += 1;
                }
            }
            changes.push(count);
            symbol
        });
        (self.differs_only_in_subscripts(last) && changes.iter().max() == Some(&1)).then_some(term)
    }
}

/// Reads the ends of a row, `a_{i1}` and `a_{im}`, as having two subscripts each.
fn split_pairs(first: &mut Vec<String>, last: &mut Vec<String>) {
    let ([start], [end]) = (&first[..], &last[..]) else { return };
    let Some((row, "0" | "1")) = start.split_at_checked(1) else { return };
    if let Some(column) = end.strip_prefix(row).filter(|column| !column.is_empty()) {
        (*first, *last) = (vec![row.into(), start[1..].into()], vec![row.into(), column.into()]);
    }
}

/// One term for `a_1, a_2, …, a_n`, or for `a_1, a_2, a_3` with none left out.
pub(in crate::statement) fn run_of(terms: &[Term]) -> Option<Term> {
    let (first, last) = (terms.first()?, terms.last()?);
    let index = |term: &Term| {
        let run = first.running_to(term)?;
        let range = run.symbols().into_iter().find_map(|symbol| symbol.range.clone())?;
        Some(range.last.parse::<i128>().ok().zip(range.first.parse::<i128>().ok()))
    };
    let written = terms.iter().take_while(|term| **term != Term::Dots).count();
    let is_in_step = |(at, term): (usize, &Term)| match index(term) {
        Some(Some((here, start))) => at >= written || here.checked_sub(start) == Some(at as i128),
        Some(None) => written < terms.len(),
        None => *term == Term::Dots,
    };
    let is_run = terms.len() > 2 && terms.iter().enumerate().skip(1).all(is_in_step);
    first.running_to(last).filter(|_| is_run)
}

/// The longest run that the dots at this place are in, and the places that it takes.
pub(in crate::statement) fn run_around(
    terms: &[Term],
    dots: usize,
) -> Option<(RangeInclusive<usize>, Term)> {
    let ends = || (dots + 1..terms.len().min(dots + 4)).rev();
    let mut spans =
        (dots.saturating_sub(4)..dots).flat_map(|start| ends().map(move |end| start..=end));
    spans.find_map(|span| Some((span.clone(), run_of(&terms[span])?)))
}

impl Condition {
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Chain(links, _) => links.iter().flatten().collect(),
            Self::In(term, members) => [term].into_iter().chain(members).collect(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// With `value` in the place of each `name`.
    pub fn replace(&mut self, name: &Term, value: &Term) {
        match self {
            Self::Chain(links, _) => {
                links.iter_mut().flatten().for_each(|it| it.replace(name, value))
            }
            Self::In(term, _) => term.replace(name, value),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter_mut().for_each(|it| it.replace(name, value))
            }
        }
    }

    pub fn symbols(&self) -> Vec<&Symbol> {
        self.terms().into_iter().flat_map(Term::symbols).collect()
    }

    /// The two sides, if this is one relation between two terms.
    pub fn sides(&self, relation: char) -> Option<(&Term, &Term)> {
        let Self::Chain(links, relations) = self else { return None };
        let [left, right] = &links[..] else { return None };
        (relations[0] == relation && left.len() * right.len() == 1).then(|| (&left[0], &right[0]))
    }
}
