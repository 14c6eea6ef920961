//! A script as the parser leaves it.

use std::cmp::Ordering;
use std::sync::Arc;

use super::pattern::Pattern;
use super::value::Value;

/// A variable's number.
pub(super) type Name = usize;

pub(super) struct Command {
    pub line: usize,
    pub action: Action,
}

pub(super) enum Action {
    Byte(u8),
    Eof,
    Int { range: [Expr; 2], into: Option<Place> },
    Float { range: [Expr; 2], decimals: Option<Box<[Expr; 2]>>, into: Option<Place>, form: Form },
    Text(Expr),
    Regex { pattern: Regex, into: Option<Place> },
    Assert(Test),
    Set(Vec<(Place, Expr)>),
    Unset(Vec<Name>),
    Loop(Box<Loop>),
    If(Test, Vec<Command>, Vec<Command>),
}

/// Whether a real has an exponent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Any,
    Fixed,
    Scientific,
}

pub(super) enum Regex {
    Compiled(Arc<Pattern>),
    Computed(Expr),
}

pub(super) struct Loop {
    pub counter: Option<Place>,
    pub rounds: Rounds,
    pub separator: Option<Command>,
    pub body: Vec<Command>,
}

pub(super) enum Rounds {
    Count(Expr),
    While(Test),
}

pub(super) struct Place {
    pub name: Name,
    pub indices: Vec<Expr>,
}

pub(super) enum Expr {
    Constant(Value),
    Variable(Place),
    Length(Box<Expr>),
    Negated(Box<Expr>),
    /// From left to right. Each operator is its character.
    Chain(Box<Expr>, Vec<(char, Expr)>),
}

pub(super) enum Test {
    Not(Box<Test>),
    /// From left to right. Each later test comes with whether it follows `&&`.
    Chain(Box<Test>, Vec<(bool, Test)>),
    Compare(Expr, fn(Ordering) -> bool, Expr),
    IsEof,
    Match(Expr),
    Unique(Vec<Name>),
    InArray(Expr, Name),
}
