//! A value of any type, in one form.

use super::shape::Id;

/// The places of the parts that lead from a value to one inside it.
pub(crate) type Path = Vec<usize>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub node: Id,
    /// An integer, a code point, the bits of an `f64`, or the index of a variant.
    pub word: i128,
    /// Fields, elements, or the body of a variant.
    pub parts: Vec<Value>,
}

impl Value {
    pub fn leaf(node: Id, word: i128) -> Self {
        Self { node, word, parts: Vec::new() }
    }

    pub fn of_parts(node: Id, parts: Vec<Self>) -> Self {
        Self { node, word: 0, parts }
    }

    pub fn real(&self) -> f64 {
        f64::from_bits(self.word as u64)
    }

    pub fn char(&self) -> char {
        char::from_u32(self.word as u32).unwrap_or_default()
    }

    pub fn string(&self) -> String {
        self.parts.iter().map(Self::char).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.parts.iter().map(|byte| byte.word as u8).collect()
    }

    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |value, &at| &value.parts[at])
    }

    pub fn at_mut(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |value, &at| &mut value.parts[at])
    }

    /// Visits it and all inside it, each before its parts.
    pub fn each<'v>(&'v self, visit: &mut impl FnMut(&'v Self)) {
        visit(self);
        self.parts.iter().for_each(|part| part.each(visit));
    }

    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.parts.iter_mut().for_each(|part| part.each_mut(visit));
    }

    /// In the order of [`Self::each`].
    pub fn paths(&self) -> Vec<Path> {
        let (mut paths, mut stack) = (Vec::new(), vec![(self, Path::new())]);
        while let Some((value, path)) = stack.pop() {
            let parts = value.parts.iter().enumerate().rev();
            stack.extend(parts.map(|(at, part)| (part, [&path[..], &[at]].concat())));
            paths.push(path);
        }
        paths
    }
}

/// Text keeps only the sign of a NaN, so no word has more.
pub(crate) fn word_of_real(real: f64) -> i128 {
    if real.is_nan() { f64::NAN.copysign(real) } else { real }.to_bits().into()
}
