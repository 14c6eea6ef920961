//! A layout as the rows of a spec, with its variables and what each row can see.

use std::cell::RefCell;

use super::formula::{self, Symbol, Term, token};
use super::layout::{Indices, Item, Kind, Node};

pub(super) type RowId = usize;
pub(super) type VarId = usize;

/// Words of the spec, which cannot name a value.
const RESERVED: &str = "repeat either case hidden in or and if then not mod min max abs len sum \
                        count prev gcd let set";

/// In items and blocks.
const LARGEST: usize = 120;

#[derive(Default)]
pub(super) struct Sheet {
    pub rows: Vec<Row>,
    pub vars: Vec<Var>,
    /// The axes that a clause has called by an index, and the names that those got.
    indexed: RefCell<Vec<(Axis, String)>>,
}

pub(super) struct Row {
    pub parent: Option<RowId>,
    pub shape: Shape,
    pub sentences: Vec<String>,
}

pub(super) enum Shape {
    Line(Vec<Cell>),
    Repeat(Indices),
    Either,
    Case,
}

pub(super) enum Cell {
    Literal(String),
    Var(VarId),
}

pub(super) struct Var {
    /// As the statement has it. Its subscripts are part of the name.
    pub symbol: Symbol,
    /// As the spec has it.
    pub name: String,
    pub row: RowId,
    pub kind: Kind,
    pub indices: Option<Indices>,
    /// Its tokens in the samples.
    pub seen: Vec<String>,
}

/// What a subscript runs along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Rounds(RowId),
    Elements(VarId),
    Characters(VarId),
}

impl Var {
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Joined)
    }

    pub fn is_array(&self) -> bool {
        self.indices.is_some() && self.kind != Kind::Joined
    }

    pub fn term(&self) -> Term {
        Term::Symbol(self.symbol.clone())
    }
}

impl Sheet {
    /// None if it is empty, or larger than any statement's.
    pub fn of(nodes: &[Node]) -> Option<Self> {
        let mut sheet = Self::default();
        (1..=LARGEST).contains(&size(nodes)).then(|| sheet.add(nodes, None))?;
        Some(sheet)
    }

    fn open(&mut self, parent: Option<RowId>, shape: Shape) -> Option<RowId> {
        self.rows.push(Row { parent, shape, sentences: Vec::new() });
        Some(self.rows.len() - 1)
    }

    fn add(&mut self, nodes: &[Node], parent: Option<RowId>) {
        for node in nodes {
            match node {
                Node::Line(line) => {
                    let row = self.rows.len();
                    // Its variables look at the row that they are in.
                    self.open(parent, Shape::Line(Vec::new()));
                    let cells = line.items.iter().map(|item| self.cell(item, row)).collect();
                    self.rows[row].shape = Shape::Line(cells);
                    self.rows[row].sentences.clone_from(&line.sentences);
                }
                Node::Repeat(indices, body) => {
                    let header = self.open(parent, Shape::Repeat(indices.clone()));
                    self.add(body, header);
                }
                Node::Either(alternatives) => {
                    let header = self.open(parent, Shape::Either);
                    for body in alternatives {
                        let case = self.open(header, Shape::Case);
                        self.add(body, case);
                    }
                }
            }
        }
    }

    fn cell(&mut self, item: &Item, row: RowId) -> Cell {
        let variable = match item {
            Item::Literal(text) => return Cell::Literal(text.clone()),
            Item::Variable(variable) => variable,
        };
        let symbol = match &token::formula(&variable.name, &|_| true)[..] {
            [token::Token::Symbol(symbol)] => symbol.clone(),
            _ => Symbol::plain(&variable.name),
        };
        let spelled = (symbol.base.clone() + &symbol.subscripts.concat()).replace('\'', "2");
        let mut name = spelled.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, 'x');
        }
        let is_free = |name: &String| {
            !RESERVED.split_whitespace().any(|word| word == name)
                && self.vars.iter().all(|var| var.name != *name || self.are_rivals(var.row, row))
        };
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let (kind, indices) = (variable.kind, variable.indices.clone());
        self.vars.push(Var { symbol, name, row, kind, indices, seen: Vec::new() });
        Cell::Var(self.vars.len() - 1)
    }

    /// Whether the rows belong to different alternatives.
    fn are_rivals(&self, one: RowId, other: RowId) -> bool {
        let case = |row| self.blocks(row).find(|&it| matches!(self.rows[it].shape, Shape::Case));
        case(one).zip(case(other)).is_some_and(|(one, other)| one != other)
    }

    /// The blocks around a row, from the inside.
    pub fn blocks(&self, row: RowId) -> impl Iterator<Item = RowId> {
        std::iter::successors(self.rows[row].parent, |&row| self.rows[row].parent)
    }

    pub fn repeats(&self, row: RowId) -> impl Iterator<Item = RowId> {
        self.blocks(row).filter(|&block| matches!(self.rows[block].shape, Shape::Repeat(_)))
    }

    pub fn children(&self, parent: Option<RowId>) -> Vec<RowId> {
        (0..self.rows.len()).filter(|&row| self.rows[row].parent == parent).collect()
    }

    pub fn vars_of(&self, row: RowId) -> Vec<VarId> {
        (0..self.vars.len()).filter(|&var| self.vars[var].row == row).collect()
    }

    pub fn sees(&self, from: RowId, row: RowId) -> bool {
        row <= from
            && self.rows[row].parent.is_none_or(|block| self.blocks(from).any(|it| it == block))
    }

    /// Whether this repeat goes over the tests of a file, which no subscript counts.
    pub fn is_tests(&self, row: RowId) -> bool {
        self.children(None) == [0, row] && self.vars_of(0).len() == 1 && self.rows.len() > 3
    }

    pub fn is_name(&self, name: &str) -> bool {
        self.vars.iter().any(|var| var.symbol.base.trim_end_matches('\'') == name)
    }

    pub fn term(&self, latex: &str) -> Option<Term> {
        formula::term(latex, &|name| self.is_name(name))
    }

    /// The variables that a symbol can mean. Those whose whole name it spells come alone.
    pub fn named(&self, symbol: &Symbol) -> Vec<VarId> {
        let all = |is_meant: &dyn Fn(&Symbol) -> bool| -> Vec<VarId> {
            (0..self.vars.len()).filter(|&var| is_meant(&self.vars[var].symbol)).collect()
        };
        let tagged =
            all(&|it: &Symbol| !it.subscripts.is_empty() && without_tags(symbol, it).is_some());
        if !tagged.is_empty() {
            return tagged;
        }
        // Of an array `a` and a value `a`, the subscript tells which is meant.
        let mut vars: Vec<VarId> =
            all(&|it: &Symbol| it.subscripts.is_empty() && it.base == symbol.base);
        let fits = |var: &VarId| self.is_many(*var) != symbol.subscripts.is_empty();
        if vars.iter().any(fits) {
            vars.retain(fits);
        }
        vars
    }

    pub fn has(&self, symbol: &Symbol) -> bool {
        !self.named(symbol).is_empty()
    }

    pub fn has_text(&self, symbol: &Symbol) -> bool {
        self.named(symbol).iter().any(|&var| self.vars[var].is_text())
    }

    /// Whether it comes again and again within one test.
    pub fn is_repeated(&self, var: &Var) -> bool {
        self.repeats(var.row).any(|row| !self.is_tests(row))
    }

    /// Whether a statement would give the variable a subscript.
    pub fn is_many(&self, var: VarId) -> bool {
        let Var { row, indices, .. } = &self.vars[var];
        let is_round = |block: RowId| {
            matches!(self.rows[block].shape, Shape::Repeat(_)) && !self.is_tests(block)
        };
        indices.is_some() || self.rows[*row].parent.is_some_and(is_round)
    }

    /// Whether an array or a repeat ends at this variable.
    pub fn is_count(&self, var: VarId) -> bool {
        let rounds = (0..self.rows.len()).map(Axis::Rounds);
        let mut axes = rounds.chain((0..self.vars.len()).map(Axis::Elements));
        axes.any(|axis| self.ends(axis).is_some_and(|(_, last)| last == self.vars[var].term()))
    }

    /// The last variable of that name that `row` sees.
    pub fn find(&self, symbol: &Symbol, row: RowId) -> Option<VarId> {
        self.named(symbol).into_iter().rfind(|&var| self.sees(row, self.vars[var].row))
    }

    /// From the outside.
    pub fn axes(&self, var: VarId) -> Vec<Axis> {
        let Var { row, kind, indices, .. } = &self.vars[var];
        let mut axes: Vec<Axis> = self.repeats(*row).map(Axis::Rounds).collect();
        axes.reverse();
        let own = if *kind == Kind::Joined { Axis::Characters(var) } else { Axis::Elements(var) };
        axes.extend(indices.as_ref().map(|_| own));
        axes
    }

    pub fn indices(&self, axis: Axis) -> Option<&Indices> {
        match axis {
            Axis::Rounds(row) => match &self.rows[row].shape {
                Shape::Repeat(indices) => Some(indices),
                _ => None,
            },
            Axis::Elements(var) => self.vars[var].indices.as_ref(),
            Axis::Characters(var) => {
                self.vars[var].indices.as_ref().filter(|_| self.vars[var].kind == Kind::Joined)
            }
        }
    }

    /// The first index and the last.
    pub fn ends(&self, axis: Axis) -> Option<(Term, Term)> {
        let Indices { first, last } = self.indices(axis)?;
        self.term(first).zip(self.term(last))
    }

    /// The row on which a clause speaks of the whole axis.
    pub fn row_of(&self, axis: Axis) -> RowId {
        match axis {
            Axis::Rounds(row) => row,
            Axis::Elements(var) | Axis::Characters(var) => self.vars[var].row,
        }
    }

    pub fn declared_index(&self, axis: Axis) -> Option<String> {
        self.indexed.borrow().iter().find(|(it, _)| *it == axis).map(|(_, name)| name.clone())
    }

    /// Declares the index if it is new.
    pub fn index(&self, axis: Axis) -> String {
        self.declared_index(axis).unwrap_or_else(|| {
            let mut indexed = self.indexed.borrow_mut();
            let is_free = |name: &String| {
                self.vars.iter().all(|var| var.name != *name)
                    && indexed.iter().all(|(_, it)| it != name)
            };
            let names = ["i", "j", "k"].map(String::from).into_iter();
            let name =
                names.chain((2..).map(|it| format!("i{it}"))).find(is_free).unwrap_or_default();
            indexed.push((axis, name.clone()));
            name
        })
    }
}

/// The subscripts of `symbol` that are left once it has spelled `name`.
pub(super) fn without_tags<'a>(symbol: &'a Symbol, name: &Symbol) -> Option<&'a [String]> {
    let (all, tags) = (&symbol.subscripts[..], &name.subscripts[..]);
    all.strip_suffix(tags).or(all.strip_prefix(tags)).filter(|_| symbol.base == name.base)
}

fn size(nodes: &[Node]) -> usize {
    let of = |node: &Node| match node {
        Node::Line(line) => line.items.len(),
        Node::Repeat(_, body) => 1 + size(body),
        Node::Either(alternatives) => alternatives.iter().map(|body| 1 + size(body)).sum(),
    };
    nodes.iter().map(of).sum()
}
