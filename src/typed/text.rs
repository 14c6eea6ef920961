//! A case as text, which is one line of RON.

use std::sync::LazyLock;

use anyhow::Result;
use ron::Options;
use ron::ser::PrettyConfig;
use serde::de::DeserializeOwned;
use serde::ser::{
    Serialize, SerializeStruct, SerializeStructVariant, SerializeTuple, SerializeTupleVariant,
    Serializer,
};

use super::shape::{Form, Shape};
use super::value::Value;

/// Far above the depth of any case that is generated, and far below that of a thread's stack.
const DEEPEST: usize = 512;

pub(super) fn options() -> Options {
    Options::default().with_recursion_limit(DEEPEST)
}

pub(crate) fn decode<T: DeserializeOwned>(input: &[u8]) -> Result<T> {
    Ok(options().from_bytes(input)?)
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    static ONE_LINE: LazyLock<PrettyConfig> = LazyLock::new(|| {
        PrettyConfig::new().compact_arrays(true).compact_maps(true).compact_structs(true)
    });
    let mut text = options().to_string_pretty(value, ONE_LINE.clone())?;
    // RON escapes what is in a string, but writes a `char` as it is.
    if text.contains('\'') {
        let escape = |it: char| match it {
            ' '..='~' => it.to_string(),
            _ => it.escape_debug().to_string(),
        };
        text = text.chars().map(escape).collect();
    }
    text.push('\n');
    Ok(text.into_bytes())
}

/// A value is written from its shape and not from its type, whose order may be a `HashMap`'s.
#[derive(Clone, Copy)]
pub(super) struct Written<'v>(pub &'v Shape, pub &'v Value);

impl<'v> Written<'v> {
    fn part(self, at: usize) -> Self {
        Self(self.0, &self.1.parts[at])
    }

    fn parts(self) -> impl Iterator<Item = Self> {
        self.1.parts.iter().map(move |part| Self(self.0, part))
    }

    fn fields(self) -> impl Iterator<Item = (&'static str, Self)> {
        self.0[self.1.node].names.iter().copied().zip(self.parts())
    }

    fn variant<S: Serializer>(self, out: S) -> Result<S::Ok, S::Error> {
        let (node, index, body) = (&self.0[self.1.node], self.1.word as u32, self.part(0));
        let (name, variant, len) = (node.name, node.names[index as usize], body.1.parts.len());
        match self.0[body.1.node].form {
            Form::Newtype => out.serialize_newtype_variant(name, index, variant, &body.part(0)),
            Form::Tuple => {
                let mut out = out.serialize_tuple_variant(name, index, variant, len)?;
                body.parts().try_for_each(|part| out.serialize_field(&part))?;
                out.end()
            }
            Form::Struct => {
                let mut out = out.serialize_struct_variant(name, index, variant, len)?;
                body.fields().try_for_each(|(name, part)| out.serialize_field(name, &part))?;
                out.end()
            }
            _ => out.serialize_unit_variant(name, index, variant),
        }
    }
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (node, value) = (&self.0[self.1.node], self.1);
        match node.form {
            Form::Bool => out.serialize_bool(value.word != 0),
            Form::Int { is_signed: true, .. } => out.serialize_i128(value.word),
            Form::Int { .. } => out.serialize_u128(value.word as u128),
            Form::F32 => out.serialize_f32(value.real() as f32),
            Form::F64 => out.serialize_f64(value.real()),
            Form::Char => out.serialize_char(value.char()),
            Form::Text => out.serialize_str(&value.string()),
            Form::Bytes => out.serialize_bytes(&value.bytes()),
            Form::Option => self.parts().next().serialize(out),
            Form::Seq => out.collect_seq(self.parts()),
            Form::Map => out.collect_map(self.parts().map(|pair| (pair.part(0), pair.part(1)))),
            Form::Unknown | Form::Unit | Form::UnitStruct => out.serialize_unit(),
            Form::Newtype => out.serialize_newtype_struct(node.name, &self.part(0)),
            Form::Tuple | Form::TupleStruct => {
                let mut out = out.serialize_tuple(value.parts.len())?;
                self.parts().try_for_each(|part| out.serialize_element(&part))?;
                out.end()
            }
            Form::Struct => {
                let mut out = out.serialize_struct(node.name, value.parts.len())?;
                self.fields().try_for_each(|(name, part)| out.serialize_field(name, &part))?;
                out.end()
            }
            Form::Enum => self.variant(out),
        }
    }
}
