//! Reads a case's text as a [`Value`] of a shape.

use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

use super::shape::{Form, Id, Node, Shape};
use super::value::{Value, word_of_real};

#[derive(Clone, Copy)]
pub(super) struct Reader<'s>(pub &'s Shape, pub Id);

impl<'s> Reader<'s> {
    fn node(self) -> &'s Node {
        &self.0[self.1]
    }

    fn part(self, at: usize) -> Option<Self> {
        self.node().part(0, at).map(|id| Self(self.0, id))
    }

    fn first(self) -> Self {
        Self(self.0, self.node().parts[0])
    }

    fn of(self, parts: Vec<Value>) -> Value {
        Value::of_parts(self.1, parts)
    }

    fn of_words(self, words: impl Iterator<Item = i128>) -> Value {
        self.of(words.map(|word| Value::leaf(self.first().1, word)).collect())
    }

    fn fields<'de, A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut parts = vec![None; self.node().parts.len()];
        while let Some(at) = input.next_key_seed(Name(self.node()))? {
            match at.and_then(|at| Some((at, self.part(at)?))) {
                Some((at, field)) => parts[at] = Some(input.next_value_seed(field)?),
                None => drop(input.next_value::<IgnoredAny>()?),
            }
        }
        // The type has taken the text, so a field that is missing has a default.
        let or_least = |(part, &id): (Option<_>, _)| part.unwrap_or_else(|| self.0.least(id));
        Ok(self.of(parts.into_iter().zip(&self.node().parts).map(or_least).collect()))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        let (Node { form, name, labels, parts, .. }, leaf) =
            (self.node(), |word| Value::leaf(self.1, word));
        match form {
            Form::Bool => bool::deserialize(input).map(|it| leaf(it.into())),
            Form::Int { is_signed: true, .. } => i128::deserialize(input).map(leaf),
            Form::Int { .. } => u128::deserialize(input).map(|it| leaf(it as i128)),
            Form::F32 => f32::deserialize(input).map(|it| leaf(word_of_real(it.into()))),
            Form::F64 => f64::deserialize(input).map(|it| leaf(word_of_real(it))),
            Form::Char => char::deserialize(input).map(|it| leaf(it as i128)),
            Form::Text => input.deserialize_str(self),
            Form::Bytes => input.deserialize_bytes(self),
            Form::Option => input.deserialize_option(self),
            Form::Seq => input.deserialize_seq(self),
            Form::Map => input.deserialize_map(self),
            Form::Unknown | Form::Unit => input.deserialize_unit(self),
            Form::UnitStruct => input.deserialize_unit_struct(name, self),
            Form::Newtype => input.deserialize_newtype_struct(name, self),
            Form::Tuple => input.deserialize_tuple(parts.len(), self),
            Form::TupleStruct => input.deserialize_tuple_struct(name, parts.len(), self),
            Form::Struct => input.deserialize_struct(name, labels, self),
            Form::Enum => input.deserialize_enum(name, labels, self),
        }
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.node().form)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(self.of_words(text.chars().map(|it| it as i128)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
        Ok(self.of_words(bytes.iter().map(|&it| it.into())))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(self.of(Vec::new()))
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(self.of(Vec::new()))
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        Ok(self.of(vec![self.first().deserialize(input)?]))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        self.visit_some(input)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut parts = Vec::new();
        while let Some(reader) = self.part(parts.len())
            && let Some(part) = input.next_element_seed(reader)?
        {
            parts.push(part);
        }
        Ok(self.of(parts))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        if self.node().form == Form::Struct {
            return self.fields(input);
        }
        let (pair, mut pairs) = (self.first(), Vec::new());
        let [key, value] = [0, 1].map(|at| Self(self.0, pair.node().parts[at]));
        while let Some(entry) = input.next_entry_seed(key, value)? {
            pairs.push(pair.of(<[_; 2]>::from(entry).into()));
        }
        Ok(self.of(pairs))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<Value, A::Error> {
        let (variant, input) = input.variant_seed(Name(self.node()))?;
        let variant = variant.ok_or_else(|| A::Error::custom("there is no such variant"))?;
        let body = Self(self.0, self.node().parts[variant]);
        let body = match body.node().form {
            Form::Newtype => body.of(vec![input.newtype_variant_seed(body.first())?]),
            Form::Tuple => input.tuple_variant(body.node().parts.len(), body)?,
            Form::Struct => input.struct_variant(body.node().labels, body)?,
            _ => input.unit_variant().map(|()| body.of(Vec::new()))?,
        };
        Ok(Value { word: variant as i128, ..self.of(vec![body]) })
    }
}

/// Reads the name of one of a node's parts as its place.
struct Name<'s>(&'s Node);

impl<'de> DeserializeSeed<'de> for Name<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Name<'_> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    /// An alias follows the name that stands for it.
    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        let mut labels = self.0.labels.iter().rev().skip_while(|&&label| label != name);
        Ok(labels.find_map(|label| self.0.names.iter().position(|it| it == label)))
    }
}
