//! The functions that give a value.

use super::arrangement::FREQUENCY_USAGE;
use super::expression::{Value, aligned};
use super::structure::PROPERTIES;
use super::{Lowering, Site};
use crate::spec::error::SpecFault;
use crate::spec::expr::{Expr, Place};
use crate::spec::model::{BlockKind, VarId};
use crate::spec::syntax::{Operator, Term};
use crate::text;

const FUNCTIONS: [&str; 9] =
    ["abs", "len", "prev", "sum", "count", "min", "max", "gcd", "frequency"];

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        site: &Site,
        function: &str,
        arguments: &[Term],
        call: &Term,
    ) -> Result<Value, SpecFault> {
        let usage = match (function, arguments) {
            ("abs", [inner]) => {
                let (expr, decimals) = self.number(site, inner)?;
                return Ok(Value::Number(Expr::Abs(Box::new(expr)), decimals));
            }
            ("len", [item]) => return self.length(site, item),
            ("prev", [item]) => return self.previous(site, item),
            ("sum" | "min" | "max" | "gcd", [_]) | ("count", [_] | [_, _]) => {
                return self.fold(site, function, arguments, call.span);
            }
            ("min" | "max", [first, rest @ ..]) => {
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                let mut best = self.number(site, first)?;
                for next in rest {
                    let (left, right, decimals) = aligned(best, self.number(site, next)?);
                    best = (left.with(operator, right), decimals);
                }
                return Ok(Value::Number(best.0, best.1));
            }
            ("gcd", _) => {
                let mut divisor = self.integer(site, &arguments[0])?;
                for next in &arguments[1..] {
                    divisor = divisor.with(Operator::Gcd, self.integer(site, next)?);
                }
                return Ok(Value::Number(divisor, 0));
            }
            ("frequency", _) => FREQUENCY_USAGE.to_owned(),
            ("count", _) => {
                "write `count(a > 0)`, `count(a, 0)`, or `count(2)` for the lines that start with 2"
                    .to_owned()
            }
            _ if FUNCTIONS.contains(&function) => format!("`{function}` takes one argument"),
            _ if PROPERTIES.contains(&function) => {
                format!("`{function}` is a clause of its own; set it apart with `;`")
            }
            _ if site.find(function).is_some() => {
                format!("`{function}` is no function; write a product as `{function} * (...)`")
            }
            _ => unknown_function(function),
        };
        Err(call.span.fault(usage))
    }

    pub(super) fn length(&mut self, site: &Site, item: &Term) -> Result<Value, SpecFault> {
        match self.value(site, item)? {
            Value::Item(mut places, mut loops) if !loops.is_empty() => {
                let block = &self.model.blocks[loops.pop().unwrap_or_default()];
                if let (BlockKind::Text, Expr::Var(length)) = (block.kind, &block.count) {
                    places.truncate(1);
                    places[0].var = *length;
                    return Ok(Value::Item(places, loops));
                }
                Ok(Value::Number(block.count.clone(), 0))
            }
            _ => Err(item.span.fault("`len` takes an array or a string; make a string with a clause such as `s in [a-z]`")),
        }
    }

    fn previous(&mut self, site: &Site, item: &Term) -> Result<Value, SpecFault> {
        let misuse = || item.span.fault("`prev` takes a name that is declared inside a `repeat`");
        let Value::Item(places, loops) = self.value(site, item)? else { return Err(misuse()) };
        let model = &self.model;
        let repeat_of = |var: VarId| {
            model
                .ancestry(model.vars[var].block)
                .find(|&b| model.blocks[b].kind == BlockKind::Repeat)
        };
        let own = &model.vars[places[0].var];
        let (repeat, loops) = match (repeat_of(places[0].var), &loops[..]) {
            (Some(repeat), _) => (repeat, loops),
            (None, [array, inner @ ..]) => (*array, inner.to_vec()),
            (None, []) => return Err(misuse()),
        };
        // The round before may have taken another branch, with a variable of the same name.
        let namesakes = (0..model.vars.len()).filter(|&var| {
            let other = &model.vars[var];
            let alike = other.name == own.name && other.format == own.format;
            var == places[0].var
                || (alike && loops.is_empty() && model.loop_around(other.block) == Some(repeat))
        });
        if places[0].step(repeat).is_some() {
            return Err(misuse());
        }
        let mut steps = places[0].steps.clone();
        steps.push((repeat, Expr::Index(repeat).minus(1)));
        Ok(Value::Item(namesakes.map(|var| Place { var, steps: steps.clone() }).collect(), loops))
    }
}

pub(super) fn unknown_function(function: &str) -> String {
    let known = FUNCTIONS.into_iter().chain(PROPERTIES);
    match text::nearest(function, known.clone()) {
        Some(nearest) => format!("there is no `{function}`; did you mean `{nearest}`?"),
        None => {
            format!("there is no `{function}`; a spec has {}", known.collect::<Vec<_>>().join(", "))
        }
    }
}
