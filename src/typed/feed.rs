//! Hands a [`Value`] to a type's `Deserialize`, which takes it, refuses it, or asks for a part
//! that is not yet known.

use std::any::type_name;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::shape::{Form, Node, Shape};
use super::snag::{Cause, Snag};
use super::value::Value;

const ASKS_FOR_ANYTHING: &str = "it takes whatever the input holds (`deserialize_any`), as an enum \
    with `#[serde(untagged)]` or `#[serde(tag = …)]` does";
const IS_FLATTENED: &str = "it has a field with `#[serde(flatten)]`";
const VARIES: &str = "its type depends on another value, as with `#[serde(tag = …, content = …)]`";

type Fed<T> = Result<T, Snag>;
type Labels = &'static [&'static str];

#[derive(Clone, Copy)]
pub(super) struct Feeder<'v> {
    pub shape: &'v Shape,
    pub value: &'v Value,
}

impl<'v> Feeder<'v> {
    fn node(self) -> &'v Node {
        &self.shape[self.value.node]
    }

    fn part(self, at: usize) -> Self {
        Self { value: &self.value.parts[at], ..self }
    }

    fn feed<'de, S: DeserializeSeed<'de>>(self, at: usize, seed: S) -> Fed<S::Value> {
        seed.deserialize(self.part(at)).map_err(|snag| snag.inside(at))
    }

    fn expect<'de, V: Visitor<'de>>(self, form: Form, parts: usize) -> Fed<()> {
        self.expect_named::<V>(form, "", &[], parts)
    }

    fn expect_named<'de, V: Visitor<'de>>(
        self,
        form: Form,
        name: &'static str,
        labels: Labels,
        parts: usize,
    ) -> Fed<()> {
        let known = self.node();
        if known.form == Form::Unknown {
            let mut node = Node { name, labels, names: labels.to_vec(), ..Node::of(form) };
            // serde reads a set as it does a list.
            let container = type_name::<V::Value>().split('<').next().unwrap_or_default();
            node.is_keyed |= form == Form::Seq && container.ends_with("Set");
            return Err(Cause::Asked(self.value.node, node.into(), parts, type_name::<V>()).into());
        }
        let is_as_known = known.form == form && (name.is_empty() || known.name == name);
        if is_as_known { Ok(()) } else { Err(Cause::Opaque(VARIES).into()) }
    }

    fn visit_fields<'de, V: Visitor<'de>>(self, visitor: V) -> Fed<V::Value> {
        let mut fields = Parts { whole: self, next: 0 };
        visitor.visit_map(&mut fields).map_err(|snag| match snag.cause {
            Cause::Alias if snag.path().is_empty() => snag.inside(fields.next),
            _ => snag,
        })
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $int:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Fed<V::Value> {
            self.expect::<V>(Form::Int { bits: <$int>::BITS, is_signed: <$int>::MIN != 0 }, 0)?;
            visitor.$visit(self.value.word as $int)
        }
    )*};
}

macro_rules! unnamed {
    ($($method:ident($form:ident, $parts:literal) |$it:ident| $visit:ident($($given:expr)?);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Fed<V::Value> {
            let $it = self;
            $it.expect::<V>(Form::$form, $parts)?;
            visitor.$visit($($given)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Feeder<'_> {
    type Error = Snag;

    integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }

    unnamed! {
        deserialize_bool(Bool, 0) |it| visit_bool(it.value.word != 0);
        deserialize_f32(F32, 0) |it| visit_f32(it.value.real() as f32);
        deserialize_f64(F64, 0) |it| visit_f64(it.value.real());
        deserialize_char(Char, 0) |it| visit_char(it.value.char());
        deserialize_str(Text, 1) |it| visit_string(it.value.string());
        deserialize_string(Text, 1) |it| visit_string(it.value.string());
        deserialize_bytes(Bytes, 1) |it| visit_byte_buf(it.value.bytes());
        deserialize_byte_buf(Bytes, 1) |it| visit_byte_buf(it.value.bytes());
        deserialize_unit(Unit, 0) |it| visit_unit();
        deserialize_seq(Seq, 1) |it| visit_seq(Parts { whole: it, next: 0 });
        deserialize_map(Map, 1) |it| visit_map(&mut Parts { whole: it, next: 0 });
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Fed<V::Value> {
        self.expect::<V>(Form::Option, 1)?;
        if self.value.parts.is_empty() {
            return visitor.visit_none();
        }
        visitor.visit_some(self.part(0)).map_err(|snag| snag.inside(0))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, v: V) -> Fed<V::Value> {
        self.expect_named::<V>(Form::UnitStruct, name, &[], 0)?;
        v.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Fed<V::Value> {
        self.expect_named::<V>(Form::Newtype, name, &[], 1)?;
        visitor.visit_newtype_struct(self.part(0)).map_err(|snag| snag.inside(0))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Fed<V::Value> {
        self.expect::<V>(Form::Tuple, len)?;
        visitor.visit_seq(Parts { whole: self, next: 0 })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Fed<V::Value> {
        self.expect_named::<V>(Form::TupleStruct, name, &[], len)?;
        visitor.visit_seq(Parts { whole: self, next: 0 })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Labels,
        visitor: V,
    ) -> Fed<V::Value> {
        self.expect_named::<V>(Form::Struct, name, fields, fields.len())?;
        self.visit_fields(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Labels,
        visitor: V,
    ) -> Fed<V::Value> {
        self.expect_named::<V>(Form::Enum, name, variants, variants.len())?;
        visitor.visit_enum(self).map_err(|snag| snag.inside(0))
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, _: V) -> Fed<V::Value> {
        Err(Cause::Opaque(IS_FLATTENED).into())
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Fed<V::Value> {
        Err(Cause::Opaque(ASKS_FOR_ANYTHING).into())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Fed<V::Value> {
        self.deserialize_unit(visitor)
    }
}

struct Parts<'v> {
    whole: Feeder<'v>,
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Snag;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Fed<Option<S::Value>> {
        let at = self.next;
        self.next += 1;
        (at < self.whole.value.parts.len()).then(|| self.whole.feed(at, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Snag;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Fed<Option<S::Value>> {
        let Self { whole, next: at } = *self;
        let key = || match whole.node().form {
            Form::Map => whole.part(at).feed(0, seed).map_err(|snag| snag.inside(at)),
            _ => seed.deserialize(StrDeserializer::new(whole.node().names[at])),
        };
        (at < whole.value.parts.len()).then(key).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Fed<S::Value> {
        let Self { whole, next: at } = *self;
        self.next += 1;
        match whole.node().form {
            Form::Map => whole.part(at).feed(1, seed).map_err(|snag| snag.inside(at)),
            _ => whole.feed(at, seed),
        }
    }
}

impl<'de> de::EnumAccess<'de> for Feeder<'_> {
    type Error = Snag;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Fed<(S::Value, Self)> {
        let name = self.node().names[self.value.word as usize];
        Ok((seed.deserialize(StrDeserializer::<Snag>::new(name))?, self.part(0)))
    }
}

impl<'de> de::VariantAccess<'de> for Feeder<'_> {
    type Error = Snag;

    fn unit_variant(self) -> Fed<()> {
        self.expect::<de::IgnoredAny>(Form::Unit, 0)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Fed<S::Value> {
        if self.node().form == Form::Unknown {
            let node = Node::of(Form::Newtype).into();
            return Err(Cause::Asked(self.value.node, node, 1, type_name::<S>()).into());
        }
        self.feed(0, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Fed<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Labels, visitor: V) -> Fed<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
