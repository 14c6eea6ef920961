//! Runs a script along one input.

use std::cell::Cell;
use std::sync::Arc;

use super::pattern::Pattern;
use super::read::{self, found};
use super::tree::{Action, Command, Expr, Loop, Place, Regex, Rounds, Test};
use super::value::Value;
use super::variables::{Indices, Variables};
use super::{Script, Stop};
use crate::text::line_and_column;

/// The clock is read after so much work. A command is one unit, and so is a word of a value.
const WORK_BETWEEN_CLOCKS: u64 = 64;

type Run<T = ()> = Result<T, Stop>;

pub(super) struct Machine<'m> {
    script: &'m Script,
    input: &'m [u8],
    at: usize,
    variables: Variables<'m>,
    /// The last regular expression that a variable gave.
    computed: Option<Arc<Pattern>>,
    work: Cell<u64>,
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
        Self { script, input, at: 0, variables, computed: None, work: 0.into(), memory, must_stop }
    }

    pub fn run(mut self) -> Run {
        self.block(&self.script.commands)
    }

    fn block(&mut self, commands: &[Command]) -> Run {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, Command { line, action }: &Command) -> Run {
        self.spend(1)?;
        match action {
            Action::Loop(it) => self.repeat(it, *line),
            Action::If(test, yes, no) => {
                let holds = self.on(*line, |it| it.holds(test))?;
                self.block(if holds { yes } else { no })
            }
            _ => self.on(*line, |it| it.act(action)),
        }
    }

    /// Inside expressions and matches too, since one command can run for hours.
    fn spend(&self, work: u64) -> Run {
        self.work.update(|done| done + work);
        if self.work.get() < WORK_BETWEEN_CLOCKS {
            return Ok(());
        }
        self.work.set(0);
        if (self.must_stop)() { Err(Stop::Halted) } else { Ok(()) }
    }

    fn spent_on(&self, value: Value) -> Run<Value> {
        self.spend(1 + value.bits() / 64).map(|()| value)
    }

    /// Gives the cause of a refusal its places.
    fn on<T>(&mut self, line: usize, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let start = self.at;
        work(self).map_err(|stop| {
            let Stop::Refused(cause) = stop else { return stop };
            let (row, column) = line_and_column(self.input, start);
            Stop::Refused(format!(
                "line {row}, column {column}: {cause} (line {line} of the script)"
            ))
        })
    }

    fn repeat(&mut self, it: &Loop, line: usize) -> Run {
        let mut count = 0;
        for round in 0.. {
            self.spend(1)?;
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
    fn act(&mut self, action: &Action) -> Run {
        let rest = &self.input[self.at..];
        let expected = |what: String| Err(format!("expected {what}, found {}", found(rest)).into());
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
                match pattern.longest(rest, || self.spend(1))? {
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
    fn compute(&mut self, action: &Action) -> Run {
        match action {
            Action::Assert(test) if !self.holds(test)? => {
                return Err("an assertion fails".to_owned().into());
            }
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

    fn pattern(&mut self, regex: &Regex) -> Run<Arc<Pattern>> {
        let source = match regex {
            Regex::Compiled(pattern) => return Ok(pattern.clone()),
            Regex::Computed(source) => self.value(source)?,
        };
        if let Some(known) = self.computed.as_ref().filter(|it| it.source == source) {
            return Ok(known.clone());
        }
        self.spend(WORK_BETWEEN_CLOCKS)?;
        Ok(self.computed.insert(Pattern::new(source)?.into()).clone())
    }

    fn store(&mut self, place: Option<&Place>, value: Value) -> Run {
        if let Some(place) = place {
            self.variables.set(place.name, self.indices(place)?, value);
        }
        if self.variables.bytes > self.memory { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    fn indices(&self, place: &Place) -> Run<Indices> {
        place.indices.iter().map(|index| self.integer(index)).collect()
    }

    fn holds(&mut self, test: &Test) -> Run<bool> {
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
                (left, right) => {
                    return Err(format!("{left} cannot be compared with {right}").into());
                }
            },
            Test::IsEof => next.is_none(),
            Test::Match(bytes) => self.text(bytes)?.iter().any(|byte| Some(byte) == next),
            Test::Unique(names) => {
                self.spend(WORK_BETWEEN_CLOCKS)?;
                self.variables.require_unique(names).map(|()| true)?
            }
            Test::InArray(value, name) => self.variables.contains(*name, &self.value(value)?)?,
        })
    }

    fn value(&self, expr: &Expr) -> Run<Value> {
        self.spent_on(match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Variable(place) => self.variables.get(place.name, &self.indices(place)?)?,
            Expr::Length(text) => Value::Small(self.text(text)?.len() as i64),
            Expr::Negated(inner) => Value::Small(0).apply('-', &self.value(inner)?)?,
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, right)| {
                    self.spent_on(left.apply(*operator, &self.value(right)?)?)
                })?
            }
        })
    }

    fn integer(&self, expr: &Expr) -> Run<Value> {
        let value = self.value(expr)?;
        if value.is_integer() {
            Ok(value)
        } else {
            Err(format!("{value} is not an integer").into())
        }
    }

    fn number(&self, expr: &Expr) -> Run<Value> {
        let value = self.value(expr)?;
        if value.is_text() { Err(format!("{value} is not a number").into()) } else { Ok(value) }
    }

    fn count(&self, expr: &Expr) -> Run<usize> {
        match self.value(expr)? {
            Value::Small(count @ 0..=0xffff_ffff) => Ok(count as usize),
            other => Err(format!("a count is an integer from 0 to 2^32 - 1, not {other}").into()),
        }
    }

    fn text(&self, expr: &Expr) -> Run<Arc<[u8]>> {
        match self.value(expr)? {
            Value::Text(text) => Ok(text),
            other => Err(format!("{other} is not a string").into()),
        }
    }
}

fn within((value, length): (Value, usize), [low, high]: [Value; 2]) -> Run<(Value, usize)> {
    match low <= value && value <= high {
        true => Ok((value, length)),
        false => Err(format!("{value} is not between {low} and {high}").into()),
    }
}
