//! The shape of an input, as a statement describes it.

/// What a reader of the input section found.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub nodes: Vec<Node>,
    /// Sentences about the input that belong to no line.
    pub sentences: Vec<String>,
    /// What may restrict the input and was not understood.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Line(Line),
    /// Several tests are a repeat too.
    Repeat(Indices, Vec<Node>),
    /// Exactly one of these.
    Either(Vec<Vec<Node>>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Line {
    pub items: Vec<Item>,
    /// The formulas, each between `$`s, and the sentences that came with this line. A name in them
    /// means this line's item before another's, and so does "the string" or "these numbers".
    pub sentences: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Literal(String),
    Variable(Variable),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable {
    /// Without running indices: `a` for `a_{i,j}`, but `x_1` and `s_x` for single values.
    pub name: String,
    pub kind: Kind,
    /// Of an array on one line.
    pub indices: Option<Indices>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// The constraints and the samples decide.
    #[default]
    Unknown,
    Integer,
    Real,
    /// A string, a word or one character.
    Text,
    /// With `indices`: that many characters and no spaces, which the statement names one by one.
    Joined,
}

/// The first and the last index, as formulas without `$`s, such as `2` and `n - 1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Indices {
    pub first: String,
    pub last: String,
}

impl Indices {
    /// From 1.
    pub fn up_to(last: impl Into<String>) -> Self {
        Self { first: "1".into(), last: last.into() }
    }
}

impl Item {
    pub fn single(name: impl Into<String>, kind: Kind) -> Self {
        Self::Variable(Variable { name: name.into(), kind, indices: None })
    }

    pub fn array(name: impl Into<String>, kind: Kind, indices: Indices) -> Self {
        Self::Variable(Variable { name: name.into(), kind, indices: Some(indices) })
    }
}
