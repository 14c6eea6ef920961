//! Turns a spec's text into a tree.

mod clause;
mod latex;
mod layout;
mod lexer;
mod logic;
mod names;
mod subscripts;
mod tokens;

use super::error::{Span, SpecFault, SpecText};

/// The spec's lines, and its extra clauses.
pub(crate) fn parse(source: &SpecText) -> Result<(Vec<Statement>, Vec<Term>), SpecFault> {
    let (mut statements, mut extra) =
        (layout::parse_spec(source)?, layout::parse_extra_clauses(source)?);
    subscripts::resolve(&mut statements, &mut extra)?;
    Ok((statements, extra))
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub clauses: Vec<Term>,
    pub body: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Line(Vec<Item>),
    /// A line that is not written.
    Hidden(Vec<Item>),
    Set {
        name: Name,
        has_copies: bool,
    },
    Repeat(Extent),
    RepeatHidden(Name),
    Either,
    Case,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Literal(String),
    Value(Name, Option<Box<Extent>>),
    /// One token, and how the spec writes it.
    Parts(Vec<Item>, String, Span),
}

/// How far an array or a `repeat` runs.
#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Count(Term),
    /// As many as there are.
    Hidden(Name),
    Indexed {
        index: Name,
        first: Term,
        last: Term,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

/// An expression or a clause.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TermKind {
    /// `units / 10^decimals`.
    Number {
        units: i128,
        decimals: u32,
    },
    Quoted(String),
    Name(String),
    Subscript(Box<Term>, Box<Term>),
    /// `a_{i,j}`, which [`parse`] turns into a name or subscripts.
    Below(String, Vec<Term>),
    Call(String, Vec<Term>),
    /// `|x|`: a length or an absolute value.
    Bars(Box<Term>),
    Arithmetic(Box<Term>, Operator, Box<Term>),
    List(Vec<Term>),
    /// A list in brackets. It is one value only where it equals, or differs from, another.
    Tuple(Vec<Term>),
    Chain(Vec<Term>, Vec<Relation>),
    InSet(Box<Term>, Vec<Term>),
    InAlphabet(Box<Term>, Vec<u8>),
    All(Vec<Term>),
    Any(Vec<Term>),
    Not(Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl StatementKind {
    pub fn is_block(&self) -> bool {
        !matches!(self, Self::Line(_) | Self::Hidden(_) | Self::Set { .. })
    }

    /// The values that a line declares, in order.
    pub fn names(&self) -> Vec<&Name> {
        fn names(item: &Item) -> Vec<&Name> {
            match item {
                Item::Literal(_) => Vec::new(),
                Item::Value(name, _) => vec![name],
                Item::Parts(parts, ..) => parts.iter().flat_map(names).collect(),
            }
        }
        let (Self::Line(items) | Self::Hidden(items)) = self else { return Vec::new() };
        items.iter().flat_map(names).collect()
    }
}

impl Relation {
    /// Whether it is `==` or `!=`, which need no order.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal)
    }
}

impl Term {
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The arguments, if it is a call of this function.
    pub fn arguments_of(&self, function: &str) -> Option<&[Term]> {
        match &self.kind {
            TermKind::Call(name, arguments) if name == function => Some(arguments),
            _ => None,
        }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self.kind, TermKind::Tuple(_))
    }

    /// The members of a comma list or a tuple, or else the term itself.
    pub fn members(&self) -> &[Term] {
        match &self.kind {
            TermKind::List(members) | TermKind::Tuple(members) => members,
            _ => std::slice::from_ref(self),
        }
    }

    /// The term as one tuple or a comma list of them, if it is either.
    pub fn tuples(&self) -> Option<&[Term]> {
        let tuples = if self.is_tuple() { std::slice::from_ref(self) } else { self.members() };
        tuples.iter().all(Term::is_tuple).then_some(tuples)
    }

    pub fn children(&self) -> Vec<&Term> {
        use TermKind::*;
        match &self.kind {
            Number { .. } | Quoted(_) | Name(_) => Vec::new(),
            Bars(inner) | InAlphabet(inner, _) | Not(inner) => vec![inner],
            Subscript(left, right) | Arithmetic(left, _, right) => vec![left, right],
            Call(_, terms)
            | Below(_, terms)
            | List(terms)
            | Tuple(terms)
            | Chain(terms, _)
            | All(terms)
            | Any(terms) => terms.iter().collect(),
            InSet(subject, members) => std::iter::once(&**subject).chain(members).collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Term> {
        use TermKind::*;
        match &mut self.kind {
            Number { .. } | Quoted(_) | Name(_) => Vec::new(),
            Bars(inner) | InAlphabet(inner, _) | Not(inner) => vec![inner],
            Subscript(left, right) | Arithmetic(left, _, right) => vec![left, right],
            Call(_, terms)
            | Below(_, terms)
            | List(terms)
            | Tuple(terms)
            | Chain(terms, _)
            | All(terms)
            | Any(terms) => terms.iter_mut().collect(),
            InSet(subject, members) => std::iter::once(&mut **subject).chain(members).collect(),
        }
    }

    /// The term and all that are inside it.
    pub fn descendants(&self) -> Vec<&Term> {
        let inner = self.children().into_iter().flat_map(Term::descendants);
        std::iter::once(self).chain(inner).collect()
    }

    /// The names in this term, leaving out the parts for which `skip` holds.
    pub fn names(&self, skip: &impl Fn(&Term) -> bool) -> Vec<&str> {
        match self.name() {
            Some(name) => vec![name],
            None if skip(self) => Vec::new(),
            None => self.children().into_iter().flat_map(|child| child.names(skip)).collect(),
        }
    }
}
