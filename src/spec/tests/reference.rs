//! The plain meaning of a model, which the solver and the fast walk are tested against.
//!
//! It writes an input value by value, checks every clause, and backtracks. It is slow on purpose:
//! it has no analysis, and shares only arithmetic with the code that it judges.

use std::collections::{BTreeMap, BTreeSet};

use crate::spec::expr::{Cond, Expr, Place, apply};
use crate::spec::graph::GraphFlags;
use crate::spec::model::{
    ActionKind, BlockId, BlockKind, Fold, Format, Model, NodeKind, Presence, ROOT, Var, VarId,
};
use crate::spec::parts::Part;
use crate::spec::sets::{Change, End};
use crate::spec::values::Values;

/// Whether `input` is valid, in its exact layout, with hidden values from 0 to 3.
pub(crate) fn accepts(model: &Model, input: &[u8]) -> bool {
    inputs(model, &Exactly(input)).any(|written| written == input)
}

/// Every valid input of up to `tokens` tokens, whose numbers are all among `numbers`.
pub(crate) fn all_inputs(model: &Model, numbers: &[i128], tokens: usize) -> BTreeSet<Vec<u8>> {
    inputs(model, &Short { numbers, tokens }).collect()
}

/// The input of these values, if they are valid.
pub(crate) fn input_of(model: &Model, values: &Values) -> Option<Vec<u8>> {
    inputs(model, values).next()
}

/// Says which inputs to look among.
trait Guide {
    /// The values to try for a variable next.
    fn options(&self, walk: &Walk, var: VarId) -> Vec<i128>;
    fn can_start_with(&self, written: &[u8]) -> bool;
}

impl Guide for Values {
    fn options(&self, walk: &Walk, var: VarId) -> Vec<i128> {
        let so_far = walk.values.range((var, Vec::new())..(var + 1, Vec::new())).count();
        self.columns[var].get(so_far).copied().into_iter().collect()
    }

    fn can_start_with(&self, _: &[u8]) -> bool {
        true
    }
}

struct Exactly<'a>(&'a [u8]);

impl Guide for Exactly<'_> {
    fn options(&self, walk: &Walk, var: VarId) -> Vec<i128> {
        let (rest, own) = (&self.0[walk.written.len()..], &walk.model.vars[var]);
        let ahead = rest.strip_prefix(b" ").unwrap_or(rest);
        let token = ahead.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let line = ahead.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let number = |text: &[u8]| String::from_utf8_lossy(text).replace('.', "").parse().ok();
        match &own.format {
            Format::Char if own.is_hidden() => (32..127).collect(),
            Format::Integer | Format::Real(_) | Format::Length | Format::Rounds(_)
                if own.is_hidden() =>
            {
                up_to(4)
            }
            Format::Integer | Format::Real(_) if own.presence == Presence::Part => {
                let starts = (1..=token.len()).filter_map(|len| number(&token[..len]));
                BTreeSet::from_iter(starts).into_iter().collect()
            }
            Format::Length if own.presence == Presence::Part => up_to(token.len() + 1),
            Format::Length if own.presence == Presence::RestOfLine => {
                vec![line.len() as i128]
            }
            Format::Integer | Format::Real(_) => number(token).into_iter().collect(),
            Format::Char => rest.first().map(|&letter| letter.into()).into_iter().collect(),
            Format::Length => vec![token.len() as i128, 0],
            Format::Rounds(list) if walk.model.blocks[*list].kind == BlockKind::Array => {
                up_to(super::token_count(line) + 1)
            }
            Format::Rounds(_) => up_to(rest.iter().filter(|&&byte| byte == b'\n').count() + 1),
            Format::Word(words) => up_to(words.len()),
            Format::Selector(branches) => up_to(branches.len()),
        }
    }

    fn can_start_with(&self, written: &[u8]) -> bool {
        self.0.starts_with(written)
    }
}

struct Short<'a> {
    numbers: &'a [i128],
    tokens: usize,
}

impl Guide for Short<'_> {
    fn options(&self, walk: &Walk, var: VarId) -> Vec<i128> {
        match &walk.model.vars[var].format {
            Format::Integer | Format::Real(_) => self.numbers.to_vec(),
            Format::Char => (32..127).collect(),
            Format::Length | Format::Rounds(_) => up_to(self.tokens + 1),
            Format::Word(words) => up_to(words.len()),
            Format::Selector(branches) => up_to(branches.len()),
        }
    }

    fn can_start_with(&self, written: &[u8]) -> bool {
        super::token_count(written) <= self.tokens
    }
}

fn up_to(count: usize) -> Vec<i128> {
    (0..count as i128).collect()
}

/// Walks once for each combination of the guide's options.
fn inputs(model: &Model, guide: &dyn Guide) -> impl Iterator<Item = Vec<u8>> {
    let mut next = Some(Vec::new());
    let walks = std::iter::from_fn(move || {
        let mut walk = Walk {
            model,
            guide,
            options: next.take()?,
            depth: 0,
            written: Vec::new(),
            rounds: vec![0; model.blocks.len()],
            values: BTreeMap::new(),
            counts: BTreeMap::new(),
            terms: vec![Vec::new(); model.totals.len()],
            claimed: vec![BTreeSet::new(); model.groups],
            sets: vec![Vec::new(); model.sets.len()],
            parts: &[],
        };
        let is_valid = walk.round(ROOT).is_some();
        while walk.options.pop_if(|left| left.len() <= 1).is_some() {}
        if walk.options.last_mut().and_then(Vec::pop).is_some() {
            next = Some(walk.options);
        }
        Some(is_valid.then_some(walk.written))
    });
    walks.flatten()
}

/// A round of each block from the root inwards.
type Path = Vec<usize>;

/// Why an expression has no value.
enum Gap {
    NoSuchElement,
    Undefined,
}

/// Its steps give `None` once the input cannot be valid.
struct Walk<'a> {
    model: &'a Model,
    guide: &'a dyn Guide,
    /// What is left to try for each value so far. The last of each list is the one in use.
    options: Vec<Vec<i128>>,
    depth: usize,
    written: Vec<u8>,
    /// The current round of each block.
    rounds: Vec<usize>,
    values: BTreeMap<(VarId, Path), i128>,
    /// The rounds of a loop, by the path of its parent.
    counts: BTreeMap<(BlockId, Path), i128>,
    terms: Vec<Vec<i128>>,
    claimed: Vec<BTreeSet<Vec<Vec<i128>>>>,
    /// The members of each set, in the order in which they came.
    sets: Vec<Vec<Vec<Vec<i128>>>>,
    /// What is still to come of the current token.
    parts: &'a [Part],
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Walk<'_> {
    fn round(&mut self, block: BlockId) -> Option<()> {
        let model = self.model;
        for node in &model.blocks[block].nodes {
            match &node.kind {
                NodeKind::Begin | NodeKind::Silent => {}
                NodeKind::Parts(token) => {
                    self.write_token("")?;
                    self.parts = &token.parts;
                }
                NodeKind::Literal(text) => self.write_token(text)?,
                NodeKind::EndLine => self.write(b"\n")?,
                NodeKind::Value(var) | NodeKind::Either(var) => self.value(*var)?,
                NodeKind::Loop(inner) => {
                    self.repeat(*inner, self.eval(&model.blocks[*inner].count).unwrap_or(0))?
                }
            }
            // A string's length comes before its characters, and the next literal after them.
            let is_in_string = model.blocks[block].kind == BlockKind::Text
                || matches!(node.kind, NodeKind::Value(var) if model.vars[var].format == Format::Length);
            while !is_in_string && let [Part::Literal(text), rest @ ..] = self.parts {
                self.write(text.as_bytes())?;
                self.parts = rest;
            }
            node.actions.iter().try_for_each(|action| self.perform(&action.kind, &action.over))?;
        }
        Some(())
    }

    fn write(&mut self, bytes: &[u8]) -> Option<()> {
        self.written.extend(bytes);
        require(self.guide.can_start_with(&self.written))
    }

    fn write_token(&mut self, token: &str) -> Option<()> {
        if self.written.last().is_some_and(|&last| last != b'\n') {
            self.written.push(b' ');
        }
        self.write(token.as_bytes())
    }

    fn value(&mut self, var: VarId) -> Option<()> {
        let &Var { ref format, block, presence, width, size_of, .. } = &self.model.vars[var];
        if self.depth == self.options.len() {
            let size = size_of.map(|set| vec![self.sets[set].len() as i128]);
            self.options.push(size.unwrap_or_else(|| self.guide.options(self, var)));
        }
        let value = *self.options[self.depth].last()?;
        self.depth += 1;
        self.values.insert((var, self.path(block)), value);
        let mut write_token = |text: &str| match self.parts {
            [] => self.write_token(text),
            [_, rest @ ..] => {
                self.parts = rest;
                self.write(text.as_bytes())
            }
        };
        let sign = if value < 0 { "-" } else { "" };
        match format {
            _ if presence == Presence::Hidden => Some(()),
            Format::Integer => write_token(&format!("{sign}{:0width$}", value.abs())),
            &Format::Real(decimals) => {
                let digits = format!("{:01$}", value.abs(), decimals as usize + 1);
                let (whole, fraction) = digits.split_at(digits.len() - decimals as usize);
                write_token(&format!("{sign}{whole}.{fraction}"))
            }
            Format::Word(words) => write_token(&words[value as usize]),
            Format::Char => self.write(&[value as u8]),
            Format::Length if value > 0 => write_token(""),
            Format::Length | Format::Rounds(_) => Some(()),
            Format::Selector(branches) => (0..)
                .zip(branches)
                .try_for_each(|(at, &branch)| self.repeat(branch, (at == value).into())),
        }
    }

    fn repeat(&mut self, id: BlockId, count: i128) -> Option<()> {
        let block = &self.model.blocks[id];
        self.counts.insert((id, self.path(block.parent)), count.max(0));
        block.totals.iter().for_each(|&total| self.terms[total].clear());
        block.groups.iter().for_each(|&group| self.claimed[group].clear());
        let mut edges = Vec::new();
        for round in 0..count {
            self.rounds[id] = round as usize;
            self.round(id)?;
            let end = |var| self.values[&(var, self.path(id))];
            edges.extend(block.graph.as_ref().map(|graph| graph.ends.map(end)));
        }
        for arrangement in &block.arrangements {
            let column = |var: VarId| {
                let own = self.model.vars[var].block;
                let owner = self.path(self.model.blocks[own].parent);
                let value = |at| self.values[&(var, [&owner[..], &[at as usize]].concat())];
                Vec::from_iter((0..self.count(own).unwrap_or(0)).map(value))
            };
            let demand = arrangement.demand.evaluated(|it| self.eval(it).unwrap_or(0));
            require(super::plain_arrangements::holds(demand, arrangement.columns.map(column)))?;
        }
        require(block.graph.as_ref().is_none_or(|graph| {
            is_graph(graph.flags, self.eval(&graph.vertices).unwrap_or(0), &edges)
        }))
    }

    fn perform(&mut self, action: &ActionKind, over: &[BlockId]) -> Option<()> {
        if let [block, inner @ ..] = over {
            return (0..self.count(*block).unwrap_or(0)).try_for_each(|round| {
                self.rounds[*block] = round as usize;
                self.perform(action, inner)
            });
        }
        match action {
            ActionKind::Check(cond) => require(self.holds(cond))?,
            ActionKind::Claim(group, key) => {
                if let Ok(key) = key.iter().map(|part| self.sequence(part)).collect() {
                    require(self.claimed[*group].insert(key))?;
                }
            }
            ActionKind::Forget(group) => self.claimed[*group].clear(),
            ActionKind::Add(total, term) => {
                let term = self.eval(term).ok();
                self.terms[*total].extend(term);
            }
            ActionKind::Balanced(var) => {
                let letters = self.sequence(&Expr::Text(Place { var: *var, steps: Vec::new() }));
                let mut text: String = letters.ok()?.iter().map(|&it| it as u8 as char).collect();
                while text.contains("()") {
                    text = text.replace("()", "");
                }
                require(text.is_empty())?;
            }
            ActionKind::Member { set, parts, is_inside } => require(match self.member(parts) {
                Ok(member) => self.sets[*set].contains(&member) == *is_inside,
                Err(gap) => matches!(gap, Gap::NoSuchElement),
            })?,
            ActionKind::Change(set, change) => self.change(*set, change),
        }
        Some(())
    }

    fn member(&self, parts: &[Expr]) -> Result<Vec<Vec<i128>>, Gap> {
        parts.iter().map(|part| self.sequence(part)).collect()
    }

    fn change(&mut self, set: usize, change: &Change) {
        let members = &self.sets[set];
        let place = |member: &Vec<Vec<i128>>| members.iter().position(|it| it == member);
        let gone = match change {
            Change::Clear => return self.sets[set].clear(),
            Change::Add(parts) => {
                let is_new = |it: &_| self.model.sets[set].has_copies || place(it).is_none();
                let new = self.member(parts).ok().filter(is_new);
                return self.sets[set].extend(new);
            }
            Change::Remove(parts) => self.member(parts).ok().as_ref().and_then(place),
            Change::Take(End::Oldest) => (0..members.len()).next(),
            Change::Take(End::Newest) => (0..members.len()).next_back(),
            Change::Take(End::Least) => members.iter().min().and_then(place),
            Change::Take(End::Greatest) => members.iter().max().and_then(place),
        };
        gone.into_iter().for_each(|at| drop(self.sets[set].remove(at)));
    }

    fn path(&self, block: BlockId) -> Path {
        let mut path: Path = self.model.ancestry(block).map(|block| self.rounds[block]).collect();
        path.reverse();
        path
    }

    /// The path of `block` that a place's steps lead to.
    fn path_by(&self, block: BlockId, place: &Place) -> Result<Path, Gap> {
        if !place.steps.iter().any(|(stepped, _)| self.model.encloses(*stepped, block)) {
            return Ok(self.path(block));
        }
        let mut path = self.path_by(self.model.blocks[block].parent, place)?;
        path.push(match place.step(block) {
            Some(round) => usize::try_from(self.eval(round)?).map_err(|_| Gap::NoSuchElement)?,
            None if self.model.blocks[block].kind == BlockKind::Branch => 0,
            None => return Err(Gap::NoSuchElement),
        });
        Ok(path)
    }

    fn stored(&self, var: VarId, path: Path) -> Result<i128, Gap> {
        self.values.get(&(var, path)).copied().ok_or(Gap::NoSuchElement)
    }

    fn count(&self, block: BlockId) -> Result<i128, Gap> {
        let parent = self.path(self.model.blocks[block].parent);
        self.counts.get(&(block, parent)).copied().ok_or(Gap::NoSuchElement)
    }

    fn eval(&self, expr: &Expr) -> Result<i128, Gap> {
        let block_of = |var: VarId| self.model.vars[var].block;
        match expr {
            Expr::Const(value) => Ok(*value),
            Expr::Var(var) => self.stored(*var, self.path(block_of(*var))),
            Expr::At(place) => self.stored(place.var, self.path_by(block_of(place.var), place)?),
            Expr::Index(block) => Ok(self.rounds[*block] as i128),
            Expr::Remaining(block) => Ok(self.count(*block)? - 1 - self.rounds[*block] as i128),
            Expr::Total(total) => {
                let terms = self.terms[*total].iter().copied();
                match self.model.totals[*total].fold {
                    Fold::Sum => Ok(terms.sum()),
                    Fold::Min => terms.min().ok_or(Gap::NoSuchElement),
                    Fold::Max => terms.max().ok_or(Gap::NoSuchElement),
                    Fold::Gcd => Ok(terms.fold(0, crate::spec::expr::gcd)),
                }
            }
            Expr::Flag(cond) => Ok(self.holds(cond).into()),
            Expr::Abs(inner) => Ok(self.eval(inner)?.abs()),
            Expr::FirstOf(options) => {
                options.iter().find_map(|it| self.eval(it).ok()).ok_or(Gap::NoSuchElement)
            }
            Expr::Binary(operator, left, right) => {
                apply(*operator, self.eval(left)?, self.eval(right)?).ok_or(Gap::Undefined)
            }
            Expr::Text(_) | Expr::Quoted(_) => Err(Gap::Undefined),
        }
    }

    /// The characters of a string, or a number by itself.
    fn sequence(&self, expr: &Expr) -> Result<Vec<i128>, Gap> {
        match expr {
            Expr::Quoted(letters) => Ok(letters.clone()),
            Expr::Text(place) => {
                let block = self.model.vars[place.var].block;
                let owner = self.path_by(self.model.blocks[block].parent, place)?;
                let length = self.counts.get(&(block, owner.clone())).ok_or(Gap::NoSuchElement)?;
                let letter =
                    |at: i128| self.stored(place.var, [&owner[..], &[at as usize]].concat());
                (0..*length).map(letter).collect()
            }
            number => Ok(vec![self.eval(number)?]),
        }
    }

    fn holds(&self, cond: &Cond) -> bool {
        let verdict = || {
            Ok(match cond {
                Cond::AtMost(a, b) => self.eval(a)? <= self.eval(b)?,
                Cond::Equal(a, b) => self.eval(a)? == self.eval(b)?,
                Cond::Unequal(a, b) => self.eval(a)? != self.eval(b)?,
                Cond::Same(a, b, same) => (self.sequence(a)? == self.sequence(b)?) == *same,
                Cond::Within(expr, ranges) => {
                    let value = self.eval(expr)?;
                    ranges.iter().any(|range| (range.low..=range.high).contains(&value))
                }
                Cond::Prime(expr) => {
                    u64::try_from(self.eval(expr)?).is_ok_and(primal_check::miller_rabin)
                }
                Cond::All(parts) => parts.iter().all(|part| self.holds(part)),
                Cond::Any(parts) => parts.iter().any(|part| self.holds(part)),
            })
        };
        verdict().unwrap_or_else(|gap| matches!(gap, Gap::NoSuchElement))
    }
}

/// Ordinary clauses keep the labels in range.
fn is_graph(flags: GraphFlags, vertices: i128, edges: &[[i128; 2]]) -> bool {
    let both_ways = |edges: &[[i128; 2]]| -> Vec<_> {
        edges.iter().flat_map(|&[u, v]| [[u, v], [v, u]]).collect()
    };
    let arcs = |edges: &[[i128; 2]]| if flags.directed { edges.to_vec() } else { both_ways(edges) };
    let fits = |(at, &[u, v]): (usize, &[i128; 2])| {
        let earlier = &edges[..at];
        let leads_back = |arcs: &[[i128; 2]], parity| reached(arcs, v).contains(&(u, parity));
        !(flags.simple && (u == v || arcs(earlier).contains(&[u, v]))
            || flags.acyclic && (leads_back(&arcs(earlier), 0) || leads_back(&arcs(earlier), 1))
            || flags.bipartite && leads_back(&both_ways(earlier), 0))
    };
    let from_first = reached(&both_ways(edges), flags.first_label());
    let part: BTreeSet<_> = from_first.iter().map(|(vertex, _)| vertex).collect();
    edges.iter().enumerate().all(fits) && (!flags.connected || part.len() as i128 >= vertices)
}

/// The end of each walk from `start`, with the parity of its length.
pub(super) fn reached(arcs: &[[i128; 2]], start: i128) -> BTreeSet<(i128, u8)> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![(start, 0)]);
    while let Some((vertex, parity)) = pending.pop() {
        if reached.insert((vertex, parity)) {
            pending
                .extend(arcs.iter().filter(|arc| arc[0] == vertex).map(|arc| (arc[1], 1 - parity)));
        }
    }
    reached
}
