//! Learns a type's shape from its `Deserialize`.
//!
//! The shape starts as one unknown node. The type is fed a value that reaches an unknown node, and
//! what it asks for there is that node. It ends when the type has taken a value through every node.

use anyhow::{Result, anyhow, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::generate::Generator;
use super::shape::{ENDLESS, Form, Id, Node, ROOT, Shape};
use super::snag::{Cause, Snag};
use super::value::{Path, Value};
use crate::spec::anatomy::RandomStream;

/// How many values a type may refuse in a row.
const PATIENCE: u64 = 5000;
const MOST_NODES: usize = 5000;
/// Whether the type takes a value. An error is a panic.
pub(super) type Feed<'f> = &'f dyn Fn(&Shape, &Value) -> Result<Result<(), Snag>>;

/// The parts of the shape that lead from its root to a node.
type Route = Vec<usize>;

struct Tracer<'f> {
    shape: Shape,
    feed: Feed<'f>,
    /// The first node of each type. A variant's body has its enum's own.
    classes: FxHashMap<(&'static str, &'static str, &'static [&'static str], Form, usize), Id>,
}

pub(super) fn trace(feed: Feed) -> Result<Shape> {
    let shape = Shape { nodes: vec![Node::default()] };
    let mut tracer = Tracer { shape, feed, classes: FxHashMap::default() };
    let mut taken = FxHashSet::default();
    loop {
        tracer.shape.analyse();
        if tracer.shape[ROOT].weight == ENDLESS {
            bail!("it has no finite value");
        }
        if tracer.shape.nodes.len() > MOST_NODES {
            bail!("it has more than {MOST_NODES} fields and variants");
        }
        let mut routes = tracer.routes();
        routes.retain(|(id, _)| !taken.contains(id));
        let unknown = routes.iter().find(|(id, _)| tracer.shape[*id].form == Form::Unknown);
        let Some((id, route)) = unknown.or(routes.first()) else { return Ok(tracer.shape) };
        if tracer.probe(route)? {
            if tracer.shape[*id].form == Form::Unknown {
                bail!("its `Deserialize` ignores a part of what it is given");
            }
            taken.insert(*id);
        }
    }
}

impl Tracer<'_> {
    /// The shortest to each node that a finite value can reach.
    fn routes(&self) -> Vec<(Id, Route)> {
        let (mut routes, mut seen) = (vec![(ROOT, Route::new())], FxHashSet::from_iter([ROOT]));
        let mut next = 0;
        while let Some((id, route)) = routes.get(next).cloned() {
            for (at, &part) in self.shape[id].parts.iter().enumerate() {
                if self.shape[part].weight != ENDLESS && seen.insert(part) {
                    routes.push((part, [&route[..], &[at]].concat()));
                }
            }
            next += 1;
        }
        routes
    }

    /// Says whether the type took a value that follows the route. If not, the shape has grown.
    fn probe(&mut self, route: &[usize]) -> Result<bool> {
        let mut value = self.shape.least(ROOT);
        for attempt in 0.. {
            self.steer(&mut value, route);
            let Err(snag) = (self.feed)(&self.shape, &value)? else { break };
            let path = snag.path();
            match snag.cause {
                Cause::Asked(id, node, parts, visitor) => self.learn(id, *node, parts, visitor),
                Cause::Alias if path.last().is_some_and(|&at| at > 0) => {
                    let (at, owner) = (path[path.len() - 1], value.at(&path[..path.len() - 1]));
                    let node = &mut self.shape.nodes[owner.node];
                    node.names.remove(at);
                    node.parts.remove(at);
                }
                Cause::Refused(_) if attempt < PATIENCE => {
                    let random = RandomStream::seeded(attempt, 0);
                    let mut generator = Generator::new(&self.shape, random, 1 + attempt % 40);
                    let refused = value.at_mut(&path);
                    *refused = generator.fresh(refused.node);
                    continue;
                }
                _ => return Err(complaint(&self.shape, &value, &snag)),
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn steer(&self, mut value: &mut Value, route: &[usize]) {
        for &at in route {
            let node = &self.shape[value.node];
            if node.form == Form::Enum && value.word != at as i128 {
                *value = self.shape.least_of_variant(value.node, at);
            } else if value.parts.is_empty() {
                value.parts.push(self.shape.least(node.parts[0]));
            }
            value = &mut value.parts[if node.form == Form::Enum { 0 } else { at }];
        }
    }

    fn learn(&mut self, id: Id, mut node: Node, parts: usize, visitor: &'static str) {
        let key = (visitor, node.name, node.labels, node.form, parts);
        node.class = *self.classes.entry(key).or_insert(id);
        let is_body = |it: &Node| it.form == Form::Enum && it.parts.contains(&id);
        // A scalar or a variant keeps a node of its own, so that each can have a bias of its own.
        if node.class != id && !node.form.is_scalar() && !self.shape.nodes.iter().any(is_body) {
            let uses = self.shape.nodes.iter_mut().flat_map(|it| &mut it.parts);
            return uses.filter(|part| **part == id).for_each(|part| *part = node.class);
        }
        node.parts = match node.form {
            Form::Text => vec![self.add(Form::Char, 0)],
            Form::Bytes => vec![self.add(Form::BYTE, 0)],
            Form::Map => vec![self.add(Form::Tuple, 2)],
            _ => (0..parts).map(|_| self.add(Form::Unknown, 0)).collect(),
        };
        self.shape.nodes[id] = node;
    }

    fn add(&mut self, form: Form, parts: usize) -> Id {
        let parts = (0..parts).map(|_| self.add(Form::Unknown, 0)).collect();
        let id = self.shape.nodes.len();
        self.shape.nodes.push(Node { parts, class: id, ..Node::of(form) });
        id
    }
}

/// Names the place at fault, and the cause.
pub(super) fn complaint(shape: &Shape, value: &Value, snag: &Snag) -> anyhow::Error {
    let place = match place(shape, value, snag.path()) {
        place if place.is_empty() => place,
        place => format!("at `{place}`, "),
    };
    match snag.cause {
        Cause::Refused(_) => anyhow!("{place}it refused every value that was tried ({snag})"),
        _ => anyhow!("{place}{snag}"),
    }
}

fn place(shape: &Shape, mut value: &Value, path: Path) -> String {
    let mut names = Vec::new();
    for at in path {
        let node = &shape[value.node];
        match node.form {
            Form::Enum => names.push(node.names[value.word as usize].to_owned()),
            Form::Struct => names.extend(node.names.get(at).map(|&name| name.to_owned())),
            Form::Tuple | Form::TupleStruct => names.push(at.to_string()),
            // A flattened struct is read as a map.
            Form::Map if shape[value.parts[at].parts[0].node].form == Form::Unknown => break,
            _ => {}
        }
        let Some(part) = value.parts.get(at) else { break };
        value = part;
    }
    names.join(".")
}
