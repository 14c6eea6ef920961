//! What the values of a type look like: a graph, with a cycle for each recursive type.

use std::cmp::Ordering;
use std::ops::Index;

use rustc_hash::FxHashSet;

use super::span::Span;
use super::value::{Value, word_of_real};

pub(crate) type Id = usize;

pub(crate) const ROOT: Id = 0;
/// The weight of a type that has no finite value.
pub(crate) const ENDLESS: u64 = u64::MAX;

/// The types of serde's data model. The body of a variant is a unit, newtype, tuple or struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// The type has not yet said.
    #[default]
    Unknown,
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    F32,
    F64,
    Char,
    Text,
    Bytes,
    Option,
    Seq,
    /// Its elements are pairs.
    Map,
    Unit,
    UnitStruct,
    Newtype,
    Tuple,
    TupleStruct,
    Struct,
    Enum,
}

impl Form {
    pub const BYTE: Self = Self::Int { bits: 8, is_signed: false };

    pub fn is_int(self) -> bool {
        matches!(self, Self::Int { .. })
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_scalar(self) -> bool {
        self.is_int() || self.is_real() || matches!(self, Self::Bool | Self::Char)
    }

    /// It has some number of elements, all of one type.
    pub fn is_list(self) -> bool {
        self.is_collection() || self == Self::Option
    }

    pub fn is_collection(self) -> bool {
        matches!(self, Self::Text | Self::Bytes | Self::Seq | Self::Map)
    }

    /// All that a scalar's word, or a list's length, can be.
    pub fn span(self) -> Span {
        match self {
            Self::Int { bits, is_signed } => Span::of_bits(bits, is_signed),
            Self::Bool | Self::Option => Span::new(0, 1),
            Self::Char => Span::new(0, u32::from(char::MAX).into()),
            _ => Span::of_bits(32, false),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub form: Form,
    pub name: &'static str,
    /// The names of the fields or variants as serde lists them, aliases and all.
    pub labels: &'static [&'static str],
    /// One of those for each part.
    pub names: Vec<&'static str>,
    /// Its fields, the bodies of its variants, or its one type of element.
    pub parts: Vec<Id>,
    /// No two of its elements, or of their keys, are equal.
    pub is_keyed: bool,
    /// Nodes of one class are of one type, though their limits may differ.
    pub class: usize,
    pub span: Span,
    /// With none, a real number may be NaN too.
    pub reals: Option<(f64, f64)>,
    /// How many values its least value is made of.
    pub weight: u64,
    pub is_recursive: bool,
}

impl Node {
    pub fn of(form: Form) -> Self {
        Self { form, span: form.span(), is_keyed: form == Form::Map, ..Self::default() }
    }

    /// The node of a value's part at this place.
    pub fn part(&self, word: i128, at: usize) -> Option<Id> {
        let at = match self.form {
            Form::Enum => usize::try_from(word).ok()?,
            form if form.is_list() => 0,
            _ => at,
        };
        self.parts.get(at).copied()
    }

    pub fn key<'v>(&self, element: &'v Value) -> &'v Value {
        if self.form == Form::Map { &element.parts[0] } else { element }
    }

    pub fn drop_repeated_keys(&self, elements: &mut Vec<Value>) {
        if self.is_keyed {
            let mut keys = FxHashSet::default();
            elements.retain(|element| keys.insert(self.key(element).clone()));
        }
    }

    /// The nearest number that its type can hold.
    pub fn rounded(&self, real: f64) -> f64 {
        if self.form == Form::F32 { f64::from(real as f32) } else { real }
    }

    /// Whether the value's own word and number of parts are within the limits.
    fn allows(&self, value: &Value) -> bool {
        let (word, len) = (value.word, value.parts.len());
        match self.form {
            Form::F32 | Form::F64 => {
                self.reals.is_none_or(|(low, high)| (low..=high).contains(&value.real()))
                    && word_of_real(self.rounded(value.real())) == word
            }
            Form::Char => self.span.contains(word) && char::from_u32(word as u32).is_some(),
            Form::Enum => len == 1,
            form if form.is_scalar() => self.span.contains(word),
            form if form.is_list() => self.span.contains(len as i128),
            _ => len == self.parts.len(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub nodes: Vec<Node>,
}

impl Index<Id> for Shape {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Shape {
    /// Works out each node's weight, and whether it is recursive.
    pub fn analyse(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.weight = ENDLESS);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for id in (0..self.nodes.len()).rev() {
                let weight = self.weight_of_parts(&self[id]).saturating_add(1);
                has_changed |= std::mem::replace(&mut self.nodes[id].weight, weight) != weight;
            }
        }
        for id in 0..self.nodes.len() {
            self.nodes[id].is_recursive = self.leads_to_itself(id);
        }
    }

    fn weight_of_parts(&self, node: &Node) -> u64 {
        let weights = node.parts.iter().map(|&part| self[part].weight);
        match node.form {
            Form::Enum => weights.min().unwrap_or(ENDLESS),
            form if form.is_list() => weights.sum::<u64>().saturating_mul(node.span.low as u64),
            _ => weights.fold(0, u64::saturating_add),
        }
    }

    fn leads_to_itself(&self, id: Id) -> bool {
        let (mut seen, mut stack) = (FxHashSet::default(), self[id].parts.clone());
        while let Some(next) = stack.pop() {
            if seen.insert(next) {
                stack.extend(&self[next].parts);
            }
        }
        seen.contains(&id)
    }

    /// The simplest value of a node that is not endless. The type may refuse it.
    pub fn least(&self, id: Id) -> Value {
        let node = &self[id];
        match node.form {
            Form::F32 | Form::F64 => {
                let real = node.reals.map_or(0.0, |(low, high)| 0f64.clamp(low, high));
                Value::leaf(id, word_of_real(real))
            }
            Form::Char if node.span.contains('a' as i128) => Value::leaf(id, 'a' as i128),
            Form::Enum => self.least_of_variant(id, self.lightest_variant(id)),
            form if form.is_scalar() => Value::leaf(id, node.span.origin()),
            form if form.is_list() => {
                Value::of_parts(id, (0..node.span.low).map(|_| self.least(node.parts[0])).collect())
            }
            _ => Value::of_parts(id, node.parts.iter().map(|&part| self.least(part)).collect()),
        }
    }

    pub fn least_of_variant(&self, id: Id, variant: usize) -> Value {
        Value { node: id, word: variant as i128, parts: vec![self.least(self[id].parts[variant])] }
    }

    pub fn lightest_variant(&self, id: Id) -> usize {
        let bodies = &self[id].parts;
        (0..bodies.len()).min_by_key(|&at| self[bodies[at]].weight).unwrap_or(0)
    }

    /// Makes a value of the node's class one of the node itself. Says whether its limits allow that.
    pub fn fit(&self, id: Id, value: &mut Value) -> bool {
        let (node, word) = (&self[id], value.word);
        value.node = id;
        let fits = |(at, part)| node.part(word, at).is_some_and(|id| self.fit(id, part));
        let mut keys = FxHashSet::default();
        node.allows(value)
            && value.parts.iter_mut().enumerate().all(fits)
            && (!node.is_keyed || value.parts.iter().all(|part| keys.insert(node.key(part))))
    }

    /// The order that `derive(Ord)` would give.
    pub fn compare(&self, a: &Value, b: &Value) -> Ordering {
        let node = &self[a.node];
        let own = match node.form {
            Form::F32 | Form::F64 => a.real().total_cmp(&b.real()),
            _ => node.span.offset(a.word).cmp(&node.span.offset(b.word)),
        };
        let mut parts = a.parts.iter().zip(&b.parts).map(|(a, b)| self.compare(a, b));
        own.then_with(|| parts.find(|it| it.is_ne()).unwrap_or(a.parts.len().cmp(&b.parts.len())))
    }
}
