//! Draws the values of a shape. This is the policy of `t1` seeds, which `tests/golden.rs` pins.
//!
//! Each case first draws its habits: how often values come again, which variants occur, where its
//! numbers lie and what its alphabet is. So one case is all ties, and the next has none.

mod chars;
mod ints;
mod lists;
mod reals;

use super::shape::{ENDLESS, Form, Id, ROOT, Shape};
use super::value::{Value, word_of_real};
use crate::spec::anatomy::{MAGNITUDES, RandomStream, Reach};
use chars::Alphabet;
use ints::Spread;

/// Below this many parts, a recursive value ends as soon as it can.
const DEEPEST: u32 = 80;
/// The chances of a habit are so many in this many.
const CHANCES: i128 = 16;
/// A value of more parts comes again only if it is near the root, since copies take time.
const SMALL_VALUE: u64 = 24;
const ROOMY: u64 = 30;
const MOST_PLAIN_VALUES: u64 = 1 << 13;
const MOST_REMEMBERED: usize = 8;
/// The values of a case that probes a size.
const SMALL_NUMBER: u128 = 9;

pub(crate) struct Generator<'s, 'b> {
    shape: &'s Shape,
    pub random: RandomStream<'b>,
    size: u64,
    /// How far a number may be from the simplest one.
    cap: u128,
    /// Collections are as long as the size allows.
    is_full: bool,
    /// It has no habits: all its values are drawn alike, and apart.
    is_plain: bool,
    /// How long a collection inside another may be, however many of them there are.
    inner_size: u64,
    echoes: Echoes,
    /// What most nodes follow.
    spread: Spread,
    alphabet: Option<Alphabet>,
    /// By node, drawn when first needed.
    habits: Vec<Habit>,
    ints: Vec<i128>,
    reals: Vec<f64>,
    /// By class.
    earlier: Vec<Vec<Value>>,
    made: u64,
    /// Once it has made so many, all else is as small as it can be.
    most_values: u64,
    depth: u32,
}

/// The chances that a value is taken from an earlier one.
#[derive(Default)]
struct Echoes {
    scalar: i128,
    compound: i128,
}

#[derive(Clone, Default)]
struct Habit {
    spread: Option<Spread>,
    /// For variants, and for the sides of a `bool` or an option.
    weights: Vec<u8>,
    /// Its neighbouring fields of one type are in order, as a range's ends are.
    is_ordered: Option<bool>,
}

impl<'s, 'b> Generator<'s, 'b> {
    pub fn new(shape: &'s Shape, mut random: RandomStream<'b>, size: u64) -> Self {
        Self {
            shape,
            size,
            cap: u128::MAX,
            is_full: false,
            is_plain: false,
            inner_size: random
                .pick(&[2, 3, 4, 8, 8, 32])
                .min(size)
                .min((4096 / size.max(1)).max(2)),
            echoes: Echoes {
                scalar: random.pick(&[0, 0, 1, 2, 4, 8]),
                compound: random.pick(&[0, 0, 2, 5, 10]),
            },
            spread: Spread::draw(&mut random, size),
            alphabet: None,
            habits: vec![Habit::default(); shape.nodes.len()],
            ints: Vec::new(),
            reals: Vec::new(),
            earlier: Vec::new(),
            made: 0,
            most_values: shape[ROOT].weight.saturating_add(size + 16).saturating_mul(64),
            depth: 0,
            random,
        }
    }

    pub fn reaching(mut self, reach: Reach) -> Self {
        match reach {
            Reach::UpTo(rung) => self.cap = MAGNITUDES[rung] as u128,
            Reach::Probe(rung) => {
                (self.cap, self.is_full) = (MAGNITUDES[rung] as u128, true);
                self.spread = self.random.pick(&[Spread::Uniform, Spread::Edges]);
            }
            Reach::SizeProbe => (self.cap, self.is_full) = (SMALL_NUMBER, true),
            // Plain cases find what needs many values that differ, and that takes room.
            Reach::Free if self.random.one_in(if self.size < ROOMY { 12 } else { 2 }) => {
                (self.is_plain, self.echoes) = (true, Echoes::default());
                self.spread = self.random.pick(&[Spread::Uniform, Spread::Logarithmic]);
                self.alphabet = self.random.one_in(2).then_some(Alphabet::Mixed);
                if self.random.one_in(4) {
                    self.inner_size = self.size.min(MOST_PLAIN_VALUES / self.size.max(1)).max(2);
                }
            }
            Reach::Free => {}
        }
        self
    }

    /// A value that follows new habits, since the old ones may have led to a refusal.
    pub fn fresh(&mut self, id: Id) -> Value {
        self.change_habits();
        self.value(id)
    }

    fn change_habits(&mut self) {
        self.habits.fill(Habit::default());
        (self.spread, self.alphabet) = (Spread::draw(&mut self.random, self.size), None);
    }

    pub fn value(&mut self, id: Id) -> Value {
        self.made = 0;
        self.draw(id, self.size)
    }

    /// `room` bounds a collection's length, and the number of steps in a recursive value.
    fn draw(&mut self, id: Id, room: u64) -> Value {
        let node = &self.shape[id];
        let is_spent = self.depth >= DEEPEST || self.made > self.most_values;
        let (room, before) = (if is_spent { 0 } else { room }, self.made);
        self.made += 1;
        if node.form.is_scalar() {
            return Value::leaf(id, self.word(id));
        }
        if !is_spent && let Some(value) = self.echo(id) {
            return value;
        }
        self.depth += 1;
        let value = match node.form {
            Form::Enum => self.variant(id, room),
            form if form.is_list() => self.list(id, room),
            _ => self.record(id, room),
        };
        self.depth -= 1;
        if self.made - before <= SMALL_VALUE || (self.depth == 1 && !node.is_recursive) {
            self.remember(&value);
        }
        value
    }

    fn word(&mut self, id: Id) -> i128 {
        match self.shape[id].form {
            Form::Bool => self.choose(id, 2, |_| true).unwrap_or(0) as i128,
            Form::Char => self.char(id),
            Form::F32 | Form::F64 => word_of_real(self.real(id)),
            _ => self.int(id),
        }
    }

    fn has_chance(&mut self, chances: i128) -> bool {
        chances > 0 && self.random.below(CHANCES) >= CHANCES - chances
    }

    fn remember(&mut self, value: &Value) {
        if self.echoes.compound == 0 || self.depth == 0 || value.parts.is_empty() {
            return;
        }
        let class = self.shape[value.node].class;
        self.earlier.resize(self.earlier.len().max(class + 1), Vec::new());
        let earlier = &mut self.earlier[class];
        if earlier.len() < MOST_REMEMBERED {
            earlier.push(value.clone());
        } else if self.random.one_in(4) {
            earlier[self.random.index(MOST_REMEMBERED)] = value.clone();
        }
    }

    /// An earlier value of the same type, or nearly that.
    fn echo(&mut self, id: Id) -> Option<Value> {
        let node = &self.shape[id];
        let count = self.earlier.get(node.class).map(Vec::len).filter(|&count| count > 0)?;
        // Keys are mostly strings, and an operation's twin says less than its key's does.
        if !self.has_chance(self.echoes.compound / if node.form.is_collection() { 1 } else { 3 }) {
            return None;
        }
        let mut value = self.earlier[node.class][self.random.index(count)].clone();
        while self.random.one_in(2) {
            self.tweak(&mut value);
        }
        value.each(&mut |_| self.made += 1);
        self.shape.fit(id, &mut value).then_some(value)
    }

    /// Makes one small change somewhere in a value, which may then be outside its limits.
    pub fn tweak(&mut self, value: &mut Value) {
        let (form, len) = (self.shape[value.node].form, value.parts.len());
        if form.is_collection() && (len == 0 || self.random.one_in(2)) {
            self.edit_list(value);
        } else if len == 0 || (matches!(form, Form::Enum | Form::Option) && self.random.one_in(4)) {
            *value = self.draw(value.node, 1);
        } else {
            let at = self.random.index(len);
            self.tweak(&mut value.parts[at]);
        }
    }

    /// One of a node's alternatives. In half of all cases some are rare, or never occur.
    fn choose(&mut self, id: Id, count: usize, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        let (weights, random) = (&mut self.habits[id].weights, &mut self.random);
        if weights.is_empty() {
            let choices: &[u8] =
                if !self.is_plain && random.one_in(2) { &[0, 0, 1, 4, 4, 12] } else { &[1] };
            weights.extend((0..count).map(|_| random.pick(choices)));
        }
        let open = || (0..count).filter(|&at| is_open(at));
        let floor = u8::from(open().all(|at| weights[at] == 0));
        let weight = |at: usize| usize::from(weights[at].max(floor));
        let mut ticket = random.index(open().map(weight).sum());
        open().find(|&at| ticket.checked_sub(weight(at)).map(|rest| ticket = rest).is_none())
    }

    /// Whether a recursive value with this much room goes on.
    fn recurses(&mut self, room: u64) -> bool {
        room > 0 && (self.is_full || !self.random.one_in(i128::from(room) + 4))
    }

    fn variant(&mut self, id: Id, room: u64) -> Value {
        let (shape, node) = (self.shape, &self.shape[id]);
        let recurses = node.is_recursive && self.recurses(room);
        let is_open = |at: usize| {
            let body = &shape[node.parts[at]];
            body.weight != ENDLESS && (!node.is_recursive || body.is_recursive == recurses)
        };
        let chosen = self.choose(id, node.parts.len(), is_open);
        let at = chosen.unwrap_or_else(|| shape.lightest_variant(id));
        let room = match shape[node.parts[at]].is_recursive {
            true => room.saturating_sub(1),
            false if node.is_recursive => self.inner_size,
            false => room,
        };
        Value { node: id, word: at as i128, parts: vec![self.draw(node.parts[at], room)] }
    }

    fn record(&mut self, id: Id, room: u64) -> Value {
        let (shape, node) = (self.shape, &self.shape[id]);
        let shares_room = |part: Id| node.is_recursive && shape[part].is_recursive;
        let mut shares = self.share(room, node.parts.iter().filter(|&&it| shares_room(it)).count());
        let mut parts = Vec::with_capacity(node.parts.len());
        for &part in &node.parts {
            let own = if node.is_recursive { self.inner_size } else { room };
            parts.push(self.draw(part, shares.pop_if(|_| shares_room(part)).unwrap_or(own)));
        }
        if node.parts.len() > 1 {
            self.order_fields(id, &mut parts);
        }
        Value::of_parts(id, parts)
    }

    /// Cuts the room into so many pieces at random.
    fn share(&mut self, room: u64, count: usize) -> Vec<u64> {
        let mut cuts: Vec<_> = (1..count).map(|_| self.random.index(room as usize + 1)).collect();
        cuts.sort_unstable();
        cuts.extend((count > 0).then_some(room as usize));
        let mut last = 0;
        cuts.into_iter().map(|cut| (cut - std::mem::replace(&mut last, cut)) as u64).collect()
    }

    fn order_fields(&mut self, id: Id, parts: &mut [Value]) {
        if !*self.habits[id].is_ordered.get_or_insert_with(|| self.random.one_in(3))
            || self.is_plain
        {
            return;
        }
        let shape = self.shape;
        let kind = |it: &Value| (shape[it.node].form, shape[it.node].span, shape[it.node].reals);
        let are_alike = |a: &Value, b: &Value| kind(a).0.is_scalar() && kind(a) == kind(b);
        for run in parts.chunk_by_mut(are_alike).filter(|run| run.len() > 1) {
            let mut sorted = run.to_vec();
            sorted.sort_by(|a, b| shape.compare(a, b));
            run.iter_mut().zip(sorted).for_each(|(field, value)| field.word = value.word);
        }
    }
}
