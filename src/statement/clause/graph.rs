//! Finds a graph's edges in a layout, and gives the clauses for what is said of the graph.

use super::site::Site;
use super::{Aspect, Clause, Form};
use crate::statement::formula::Term;
use crate::statement::layout::Kind;
use crate::statement::sentence::{Scope, Trait};
use crate::statement::sheet::{Axis, RowId, Sheet, VarId};

pub(in crate::statement) struct Graphs<'a> {
    sheet: &'a Sheet,
    /// In the order of the input. Pairs that are only queries come after the edges.
    all: Vec<Edges>,
    is_directed: bool,
    may_have_loops: bool,
    /// Whether each vertex names an earlier one, which makes a tree.
    has_parents: bool,
}

/// A repeat of one line, with two values that have the same limits.
struct Edges {
    repeat: RowId,
    ends: [VarId; 2],
    vertices: String,
    is_from_zero: bool,
    /// Whether there is one fewer than there are vertices.
    could_be_tree: bool,
}

impl<'a> Graphs<'a> {
    pub fn new(
        sheet: &'a Sheet,
        clauses: &[&Clause],
        is_directed: bool,
        has_no_loops: bool,
    ) -> Self {
        let all: Vec<Edges> =
            (0..sheet.rows.len()).filter_map(|repeat| Edges::of(sheet, clauses, repeat)).collect();
        let ends_differ =
            all.first().is_some_and(|edges| clauses.iter().any(|it| edges.ends_differ(sheet, it)));
        let has_parents = clauses.iter().any(|it| {
            [" < i", " <= i"]
                .iter()
                .any(|end| it.form.to_string().trim_end_matches("-1").ends_with(end))
        });
        Self { sheet, all, is_directed, has_parents, may_have_loops: !has_no_loops && !ends_differ }
    }

    pub fn has_edges(&self) -> bool {
        !self.all.is_empty()
    }

    /// A clause for each list of edges that could be a tree.
    pub fn trees(&self) -> impl Iterator<Item = Clause> {
        self.all.iter().filter(|it| it.could_be_tree).map(|edges| self.clause(edges, "tree", None))
    }

    /// `row` is the line that the sentence came with.
    pub fn lower(&self, said: &Trait, row: Option<RowId>) -> Option<Vec<Clause>> {
        if self.all.is_empty() && *said == Trait::Tree && self.has_parents {
            return Some(Vec::new());
        }
        self.of_edges(said, row).map(|clause| vec![clause])
    }

    fn of_edges(&self, said: &Trait, row: Option<RowId>) -> Option<Clause> {
        let trees: Vec<&Edges> = self.all.iter().filter(|it| it.could_be_tree).collect();
        let is_own =
            |it: &&&Edges| row.is_some_and(|row| self.sheet.rows[row].parent == Some(it.repeat));
        let edges = match (said, &trees[..]) {
            (Trait::Tree, [only]) => only,
            (Trait::Tree, _) => *trees.iter().find(is_own)?,
            _ => self
                .all
                .iter()
                .find(|it| it.vertices.parse::<u8>().is_err())
                .or(self.all.first())?,
        };
        let [u, v] = edges.ends.map(|var| self.sheet.vars[var].name.clone());
        let flag = match said {
            Trait::Tree => return Some(self.clause(edges, "tree", None)),
            Trait::Connected | Trait::Reachable | Trait::Acyclic
                if edges.could_be_tree && !self.is_directed =>
            {
                return Some(self.clause(edges, "tree", None));
            }
            Trait::NoLoops => return Some(Clause::related(edges.repeat + 1, u, '≠', v)),
            Trait::NoMultipleEdges if self.may_have_loops => {
                let key = if self.is_directed {
                    format!("{u}, {v}")
                } else {
                    format!("min({u}, {v}), max({u}, {v})")
                };
                return Some(Clause::other(edges.repeat, format!("distinct(({key}))")));
            }
            Trait::NoMultipleEdges => "simple".into(),
            Trait::Reachable if self.is_directed => "strongly_connected".into(),
            Trait::Connected | Trait::Reachable => "connected".into(),
            Trait::Acyclic => "acyclic".into(),
            Trait::Bipartite => "bipartite".into(),
            Trait::Path(from, to) => {
                let scope = Scope::default();
                let site = Site::new(self.sheet, &scope, edges.repeat, &[from, to])?;
                format!("path({}, {})", site.spell(from)?, site.spell(to)?)
            }
        };
        Some(self.clause(edges, "graph", Some(flag)))
    }

    fn clause(&self, edges: &Edges, name: &'static str, flag: Option<String>) -> Clause {
        let [u, v] = edges.ends.map(|var| &self.sheet.vars[var].name);
        let more = [
            (self.is_directed && name == "graph").then_some("directed"),
            edges.is_from_zero.then_some("from0"),
        ];
        let flags = flag.into_iter().chain(more.into_iter().flatten().map(String::from)).collect();
        let form = Form::Graph(name, format!("{}, {u}, {v}", edges.vertices), flags);
        let tells = edges.ends.iter().flat_map(|&var| [(var, Aspect::Lower), (var, Aspect::Upper)]);
        Clause { row: edges.repeat, form, tells: tells.collect() }
    }
}

impl Edges {
    fn of(sheet: &Sheet, clauses: &[&Clause], repeat: RowId) -> Option<Self> {
        let [line] = sheet.children(Some(repeat))[..] else { return None };
        let (first, last) = sheet.ends(Axis::Rounds(repeat))?;
        // `n - 1` edges, or `2k - 1`
        let sizes = [Some(last.clone()), last.parts().first().copied().cloned()];
        let count = last.with('-', first).with('+', Term::number(1));
        let scope = Scope::default();
        let tree_size =
            sizes.into_iter().flatten().find(|size| size.excess_over(&count) == Some(1));
        let tree_size =
            tree_size.and_then(|size| Site::in_round(sheet, &scope, repeat).spell(&size));
        let mut vars = sheet.vars_of(line);
        vars.retain(|&var| {
            matches!(sheet.vars[var].kind, Kind::Unknown | Kind::Integer)
                && !sheet.vars[var].is_array()
        });
        let edges = |ends: &[VarId], (vertices, is_from_zero): (String, bool)| {
            let could_be_tree = tree_size.as_ref() == Some(&vertices);
            Self { repeat, ends: [ends[0], ends[1]], vertices, is_from_zero, could_be_tree }
        };
        let labels = |var: VarId| labels(sheet, clauses, var);
        let limited = vars.windows(2).find_map(|ends| {
            Some(edges(ends, labels(ends[0]).filter(|it| labels(ends[1]).as_ref() == Some(it))?))
        });
        let is_free =
            |var: &VarId| clauses.iter().all(|it| !it.tells.contains(&(*var, Aspect::Upper)));
        let is_from_zero =
            |ends: &[VarId]| ends.iter().any(|&it| sheet.vars[it].seen.iter().any(|it| it == "0"));
        limited.or_else(|| {
            let ends = vars.get(..2).filter(|ends| ends.iter().all(is_free))?;
            Some(edges(ends, (tree_size.clone()?, is_from_zero(ends))))
        })
    }

    fn ends_differ(&self, sheet: &Sheet, clause: &Clause) -> bool {
        let Form::Chain(links, relations) = &clause.form else { return false };
        let is_end =
            |link: &Vec<String>| self.ends.iter().any(|&var| sheet.vars[var].name == link[0]);
        links
            .windows(2)
            .zip(relations)
            .any(|(pair, sign)| pair.iter().all(is_end) && "<>≠".contains(*sign))
    }
}

/// How many vertices a value can name, if a variable says that, and whether the first is 0.
fn labels(sheet: &Sheet, clauses: &[&Clause], var: VarId) -> Option<(String, bool)> {
    clauses.iter().filter(|clause| clause.row == sheet.vars[var].row).find_map(|clause| {
        let Form::Chain(links, relations) = &clause.form else { return None };
        let (first, last) = (&links[0][0], &links[links.len() - 1][0]);
        links[1..links.len() - 1]
            .iter()
            .any(|link| link[0] == sheet.vars[var].name)
            .then_some(())?;
        let (vertices, is_from_zero) =
            match (first.as_str(), relations[0], relations[relations.len() - 1]) {
                ("1", '≤', '≤') => (last.as_str(), false),
                ("0", '≤', '<') => (last.as_str(), true),
                ("0", '≤', '≤') => (last.strip_suffix("-1")?, true),
                _ => return None,
            };
        let is_count = vertices.parse::<u8>().is_ok()
            || sheet.vars.iter().any(|it| it.name == vertices.trim_start_matches("2*"));
        is_count.then(|| (vertices.to_owned(), is_from_zero))
    })
}
