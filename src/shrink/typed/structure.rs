//! Passes that delete, replace and move whole values.

use super::order::Key;
use super::{Failure, MIDDLING_LIST, PARTNERS, SMALL_CASE, Shrinker, Step};
use crate::typed::{ENDLESS, Form, Shape, Value};

/// A list this short has runs of every length deleted, at every place.
pub(super) const SHORT_LIST: usize = 16;
/// How many descendants may take a value's place.
const HEIRS: usize = 64;

impl Failure {
    /// Those of the places whose values are of the type of that at `place`.
    fn kin<'f>(
        &'f self,
        shape: &'f Shape,
        place: usize,
        places: impl Iterator<Item = usize> + 'f,
    ) -> impl Iterator<Item = usize> + 'f {
        let class = move |place| shape[self.at(place).node].class;
        places.filter(move |&other| class(other) == class(place))
    }

    fn later_kin<'f>(&'f self, shape: &'f Shape, place: usize) -> impl Iterator<Item = usize> + 'f {
        let [_, later] = self.after(place);
        self.kin(shape, place, later.take(SMALL_CASE)).take(PARTNERS)
    }
}

/// Half of the length, a quarter, and so on down to one.
pub(super) fn halves(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len.div_ceil(2)), |&run| (run > 1).then(|| run.div_ceil(2)))
}

impl Shrinker<'_, '_> {
    pub(super) fn make_least(&mut self, place: usize) -> Step {
        let (now, node) = self.look(place);
        // In a large case it is cheaper to go by runs of elements.
        if node.form.is_scalar() || (place > 0 && now.paths.len() > SMALL_CASE) {
            return Ok(false);
        }
        let least = self.shape.least(now.at(place).node);
        Ok(least != *now.at(place) && self.offer([now.with(place, least)])?)
    }

    /// Replaces a recursive value by one inside it.
    pub(super) fn hoist(&mut self, place: usize) -> Step {
        let (shape, mut has_shrunk) = (self.shape, false);
        while self.look(place).1.is_recursive {
            let now = self.current.clone();
            let [inside, _] = now.after(place);
            let mut heirs: Vec<_> = now.kin(shape, place, inside).collect();
            heirs.sort_by_key(|&heir| now.paths[heir].len());
            if !self
                .offer(heirs.iter().take(HEIRS).map(|&it| now.with(place, now.at(it).clone())))?
            {
                break;
            }
            has_shrunk = true;
        }
        Ok(has_shrunk)
    }

    pub(super) fn delete_runs(&mut self, place: usize) -> Step {
        let (now, node) = self.look(place);
        let len = now.at(place).parts.len();
        if !node.form.is_list() || len as i128 == node.span.low {
            return Ok(false);
        }
        let mut has_shrunk = false;
        let runs: Vec<_> =
            if len <= SHORT_LIST { (1..=len).rev().collect() } else { halves(len).collect() };
        for run in runs {
            let stride = if len <= SHORT_LIST { 1 } else { run };
            let delete = |parts: &mut Vec<Value>, from: usize| {
                parts.drain(from..parts.len().min(from + run));
            };
            // To delete either of two equal runs is the same.
            let is_new = |parts: &[Value], from: usize| {
                from < stride
                    || parts.get(from..from + run) != parts.get(from - stride..from - stride + run)
            };
            has_shrunk |= self.edit_runs(place, (run, stride), is_new, delete)?;
        }
        Ok(has_shrunk)
    }

    /// Makes runs of a long list's elements the least that they can be.
    pub(super) fn clear_runs(&mut self, place: usize) -> Step {
        let (now, node) = self.look(place);
        let len = now.at(place).parts.len();
        if !node.form.is_collection() || len < 2 {
            return Ok(false);
        }
        let (least, mut has_shrunk) = (self.shape.least(node.parts[0]), false);
        for run in [len].into_iter().chain(halves(len)) {
            let is_new =
                |parts: &[Value], from| parts.iter().skip(from).take(run).any(|it| *it != least);
            let clear = |parts: &mut Vec<Value>, from| {
                parts.iter_mut().skip(from).take(run).for_each(|part| part.clone_from(&least));
            };
            has_shrunk |= self.edit_runs(place, (run, run), is_new, clear)?;
        }
        Ok(has_shrunk)
    }

    /// Goes through a list from its end, so that an edit leaves the runs before it in place. In a
    /// large case it gives up once many edits in a row have not helped.
    fn edit_runs(
        &mut self,
        place: usize,
        (run, stride): (usize, usize),
        is_new: impl Fn(&[Value], usize) -> bool,
        edit: impl Fn(&mut Vec<Value>, usize),
    ) -> Step {
        let len = self.current.at(place).parts.len();
        let mut end = if stride == run { len } else { (len + 1).saturating_sub(run) };
        let mut has_shrunk = false;
        loop {
            let now = self.current.clone();
            let parts = &now.at(place).parts;
            let starts = (0..end.min(parts.len())).step_by(stride).rev();
            let starts = starts.filter(|&from| is_new(parts, from)).take(SMALL_CASE);
            let edits =
                starts.clone().map(|from| now.edited(place, |it| edit(&mut it.parts, from)));
            let Some(at) = self.first_smaller(edits)? else { return Ok(has_shrunk) };
            (end, has_shrunk) = (starts.clone().nth(at).unwrap_or(0), true);
        }
    }

    /// Deletes two elements that are apart, as a push and its pop are, or the elements at one
    /// index of two lists.
    pub(super) fn delete_two(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        let len = now.at(place).parts.len();
        if !node.form.is_collection() || len > MIDDLING_LIST {
            return Ok(false);
        }
        let pairs =
            (0..len).flat_map(|first| (first + 2..len).take(PARTNERS).map(move |it| [it, first]));
        let apart =
            pairs.map(|pair| now.edited(place, |list| drop(pair.map(|it| list.parts.remove(it)))));
        let [_, later] = now.after(place);
        let lists: Vec<_> =
            later.filter(|&it| shape[now.at(it).node].form.is_collection()).collect();
        let is_as_long = |it: &usize| now.at(*it).parts.len() == len;
        let mut groups = vec![lists.iter().copied().filter(is_as_long).collect()];
        groups.extend(lists.iter().take(PARTNERS).map(|&it| vec![it]));
        let now = &*now;
        let across = groups.iter().flat_map(|group: &Vec<usize>| {
            (0..len).map(move |at| {
                let mut value = now.value.clone();
                // From the last, since a deletion moves what follows it.
                for &list in group.iter().rev().chain([&place]) {
                    let parts = &mut value.at_mut(&now.paths[list]).parts;
                    parts.drain(at.min(parts.len())..(at + 1).min(parts.len()));
                }
                value
            })
        });
        self.offer(apart.chain(across))
    }

    /// Shortens a collection together with all that equal it, as the uses of one key do.
    pub(super) fn edit_equals(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        let own = now.at(place);
        if node.form.is_scalar() || own.parts.is_empty() {
            return Ok(false);
        }
        let [_, later] = now.after(place);
        let is_equal = |&it: &usize| shape.compare(now.at(it), own).is_eq();
        let equals: Vec<_> = now.kin(shape, place, later).filter(is_equal).collect();
        if equals.is_empty() {
            return Ok(false);
        }
        let deletions = (0..own.parts.len()).filter(|_| node.form.is_list()).map(|at| {
            let mut shorter = own.clone();
            shorter.parts.remove(at);
            shorter
        });
        let others =
            [shape.least(own.node)].into_iter().chain(deletions).chain(variants(shape, own));
        self.offer(others.map(|other| {
            let mut value = now.with(place, other.clone());
            equals.iter().for_each(|&it| value.at_mut(&now.paths[it]).clone_from(&other));
            value
        }))
    }

    pub(super) fn change_variant(&mut self, place: usize) -> Step {
        let now = self.current.clone();
        self.offer(variants(self.shape, now.at(place)).into_iter().map(|it| now.with(place, it)))
    }

    /// Moves the elements of a collection, or the last of them, to a later one of its type.
    pub(super) fn join(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        let len = now.at(place).parts.len();
        if !node.form.is_collection() || len == 0 {
            return Ok(false);
        }
        let moves = now.later_kin(shape, place).flat_map(|other| [(other, 0), (other, len - 1)]);
        self.offer(moves.map(|(other, from)| {
            let mut value = now.edited(place, |list| list.parts.truncate(from));
            let moved = now.at(place).parts[from..].iter().cloned();
            value.at_mut(&now.paths[other]).parts.splice(..0, moved);
            value
        }))
    }

    pub(super) fn sort(&mut self, place: usize) -> Step {
        let ((now, node), shape) = (self.look(place), self.shape);
        if !node.form.is_collection() || now.at(place).parts.len() < 2 {
            return Ok(false);
        }
        self.offer([
            now.edited(place, |list| list.parts.sort_by_cached_key(|it| Key::of(shape, it))),
            now.edited(place, |list| list.parts.reverse()),
        ])
    }

    /// Exchanges a value with a later one of its type.
    pub(super) fn swap(&mut self, place: usize) -> Step {
        let (now, shape) = (self.current.clone(), self.shape);
        let others = now.later_kin(shape, place).filter(|&other| now.at(other) != now.at(place));
        self.offer(others.map(|other| {
            let mut value = now.with(place, now.at(other).clone());
            value.at_mut(&now.paths[other]).clone_from(now.at(place));
            value
        }))
    }
}

/// An enum's variants that may be smaller: with their least fields, and with those of this one
/// where the types agree.
fn variants(shape: &Shape, value: &Value) -> Vec<Value> {
    let (node, mut variants) = (&shape[value.node], Vec::new());
    if node.form != Form::Enum {
        return variants;
    }
    let weight = Key::of(shape, value).weight as u64;
    for (variant, &body) in node.parts.iter().enumerate() {
        if shape[body].weight == ENDLESS || shape[body].weight >= weight {
            continue;
        }
        let least = shape.least_of_variant(value.node, variant);
        let fields = &value.parts[0].parts;
        let orders = [Vec::from_iter(fields), fields.iter().rev().collect()];
        let heirs = orders.map(|mut fields| {
            let mut heir = least.clone();
            for field in &mut heir.parts[0].parts {
                let is_alike = |it: &&Value| shape[it.node].class == shape[field.node].class;
                if let Some(at) = fields.iter().position(is_alike) {
                    field.clone_from(fields.remove(at));
                }
            }
            heir
        });
        variants.extend([least].into_iter().chain(heirs));
    }
    variants.dedup();
    variants.retain(|it| it != value);
    variants
}
