//! Runs a script along one input.

use std::sync::Arc;

use super::pattern::Pattern;
use super::read::{self, found};
use super::tree::{Action, Command, Expr, Loop, Place, Regex, Rounds, Test};
use super::value::{Outcome, Value};
use super::variables::{Indices, Variables};
use super::{Script, Stop};
use crate::text::line_and_column;

/// The clock is read once in so many steps.
const STEPS: u64 = 16;

pub(super) struct Machine<'m> {
    script: &'m Script,
    input: &'m [u8],
    at: usize,
    variables: Variables<'m>,
    /// The last regular expression that a variable gave.
    computed: Option<Pattern>,
    steps: u64,
    memory: u64,
    must_stop: &'m dyn Fn() -> bool,
}

impl<'m> Machine<'m> {
    pub fn new(
        script: &'m Script,
        input: &'m [u8],
        memory: u64,
        must_stop: &'m dyn Fn() -> bool,
    ) -> Self {
        let variables = Variables::new(&script.names);
        Self { script, input, at: 0, variables, computed: None, steps: 0, memory, must_stop }
    }

    pub fn run(mut self) -> Result<(), Stop> {
        self.block(&self.script.commands)
    }

    fn block(&mut self, commands: &[Command]) -> Result<(), Stop> {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, Command { line, action }: &Command) -> Result<(), Stop> {
        self.step()?;
        match action {
            Action::Loop(it) => self.repeat(it, *line),
            Action::If(test, yes, no) => {
                let holds = self.on(*line, |it| it.holds(test))?;
                self.block(if holds { yes } else { no })
            }
            _ => self.on(*line, |it| it.act(action)),
        }
    }

    fn step(&mut self) -> Result<(), Stop> {
        self.steps += 1;
        if self.variables.bytes > self.memory {
            return Err(Stop::OutOfMemory);
        }
        if self.steps.is_multiple_of(STEPS) && (self.must_stop)() {
            Err(Stop::Halted)
        } else {
            Ok(())
        }
    }

    /// Gives the cause of a refusal its places.
    fn on<T>(
        &mut self,
        line: usize,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Result<T, Stop> {
        let start = self.at;
        work(self).map_err(|cause| {
            let (row, column) = line_and_column(self.input, start);
            Stop::Refused(format!(
                "line {row}, column {column}: {cause} (line {line} of the script)"
            ))
        })
    }

    fn repeat(&mut self, it: &Loop, line: usize) -> Result<(), Stop> {
        let mut count = 0;
        for round in 0.. {
            self.step()?;
            let goes_on = self.on(line, |machine| {
                machine.store(it.counter.as_ref(), Value::Small(round as i64))?;
                match &it.rounds {
                    Rounds::While(test) => return machine.holds(test),
                    Rounds::Count(times) if round == 0 => count = machine.count(times)?,
                    Rounds::Count(_) => {}
                }
                Ok(round < count)
            })?;
            if !goes_on {
                break;
            }
            if let Some(separator) = it.separator.as_ref().filter(|_| round > 0) {
                self.command(separator)?;
            }
            self.block(&it.body)?;
        }
        Ok(())
    }

    /// Any action that holds no commands.
    fn act(&mut self, action: &Action) -> Outcome<()> {
        let rest = &self.input[self.at..];
        let expected = |what: String| Err(format!("expected {what}, found {}", found(rest)));
        let ((value, length), into) = match action {
            Action::Byte(byte) if rest.first() == Some(byte) => ((Value::Small(0), 1), &None),
            Action::Byte(byte) => return expected(found(&[*byte])),
            Action::Eof if !rest.is_empty() => return expected(found(&[])),
            Action::Int { range: [low, high], into } => {
                (within(read::integer(rest)?, [self.integer(low)?, self.integer(high)?])?, into)
            }
            Action::Float { range: [low, high], decimals, into, form } => {
                let decimals = match decimals.as_deref() {
                    Some([fewest, most]) => Some([self.count(fewest)?, self.count(most)?]),
                    None => None,
                };
                let range = [self.number(low)?, self.number(high)?];
                (within(read::real(rest, *form, decimals)?, range)?, into)
            }
            Action::Text(text) => match self.text(text)? {
                text if rest.starts_with(&text) => ((Value::Small(0), text.len()), &None),
                text => return expected(Value::Text(text).to_string()),
            },
            Action::Regex { pattern, into } => {
                let pattern = self.pattern(pattern)?;
                match pattern.longest(rest) {
                    Some(length) => ((Value::Text(rest[..length].into()), length), into),
                    None => return expected(format!("a match of {}", pattern.source)),
                }
            }
            _ => return self.compute(action),
        };
        self.at += length;
        self.store(into.as_ref(), value)
    }

    /// An action that reads nothing.
    fn compute(&mut self, action: &Action) -> Outcome<()> {
        match action {
            Action::Assert(test) if !self.holds(test)? => return Err("an assertion fails".into()),
            Action::Set(pairs) => {
                for (place, value) in pairs {
                    self.store(Some(place), self.value(value)?)?;
                }
            }
            Action::Unset(names) => names.iter().for_each(|&name| self.variables.unset(name)),
            _ => {}
        }
        Ok(())
    }

    fn pattern<'p>(&'p mut self, regex: &'p Regex) -> Outcome<&'p Pattern> {
        let source = match regex {
            Regex::Compiled(pattern) => return Ok(pattern),
            Regex::Computed(source) => self.value(source)?,
        };
        let known = self.computed.take().filter(|it| it.source == source);
        Ok(self.computed.insert(known.map_or_else(|| Pattern::new(source), Ok)?))
    }

    fn store(&mut self, place: Option<&Place>, value: Value) -> Outcome<()> {
        if let Some(place) = place {
            self.variables.set(place.name, self.indices(place)?, value);
        }
        Ok(())
    }

    fn indices(&self, place: &Place) -> Outcome<Indices> {
        place.indices.iter().map(|index| self.integer(index)).collect()
    }

    fn holds(&mut self, test: &Test) -> Outcome<bool> {
        let next = self.input.get(self.at);
        Ok(match test {
            Test::Not(test) => !self.holds(test)?,
            Test::Chain(first, rest) => {
                let mut holds = self.holds(first)?;
                for (is_and, test) in rest {
                    if holds == *is_and {
                        holds = self.holds(test)?;
                    }
                }
                holds
            }
            Test::Compare(left, is_met, right) => match (self.value(left)?, self.value(right)?) {
                (left, right) if left.is_text() == right.is_text() => is_met(left.cmp(&right)),
                (left, right) => return Err(format!("{left} cannot be compared with {right}")),
            },
            Test::IsEof => next.is_none(),
            Test::Match(bytes) => self.text(bytes)?.iter().any(|byte| Some(byte) == next),
            Test::Unique(names) => self.variables.require_unique(names).map(|()| true)?,
            Test::InArray(value, name) => self.variables.contains(*name, &self.value(value)?)?,
        })
    }

    fn value(&self, expr: &Expr) -> Outcome {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Variable(place) => self.variables.get(place.name, &self.indices(place)?),
            Expr::Length(text) => Ok(Value::Small(self.text(text)?.len() as i64)),
            Expr::Negated(inner) => Value::Small(0).apply('-', &self.value(inner)?),
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, right)| {
                    left.apply(*operator, &self.value(right)?)
                })
            }
        }
    }

    fn integer(&self, expr: &Expr) -> Outcome {
        let value = self.value(expr)?;
        if value.is_integer() { Ok(value) } else { Err(format!("{value} is not an integer")) }
    }

    fn number(&self, expr: &Expr) -> Outcome {
        let value = self.value(expr)?;
        if value.is_text() { Err(format!("{value} is not a number")) } else { Ok(value) }
    }

    fn count(&self, expr: &Expr) -> Outcome<usize> {
        match self.value(expr)? {
            Value::Small(count @ 0..=0xffff_ffff) => Ok(count as usize),
            other => Err(format!("a count is an integer from 0 to 2^32 - 1, not {other}")),
        }
    }

    fn text(&self, expr: &Expr) -> Outcome<Arc<[u8]>> {
        match self.value(expr)? {
            Value::Text(text) => Ok(text),
            other => Err(format!("{other} is not a string")),
        }
    }
}

fn within((value, length): (Value, usize), [low, high]: [Value; 2]) -> Outcome<(Value, usize)> {
    match low <= value && value <= high {
        true => Ok((value, length)),
        false => Err(format!("{value} is not between {low} and {high}")),
    }
}
