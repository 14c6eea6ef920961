//! What the solver derives from a model. It makes a walk fast, and adds nothing to the meaning.

use super::domain::{Domain, Range};
use super::error::Span;
use super::expr::{Cond, Expr, Formula};
use super::model::{Model, VarId};

/// Numbered as the model's variables and totals are.
#[derive(Debug)]
pub(crate) struct Analysis {
    pub vars: Vec<Solved>,
    pub totals: Vec<SolvedTotal>,
}

/// The values that a variable may take, given those before it. No valid input is ruled out.
#[derive(Clone, Debug)]
pub(crate) struct Solved {
    /// What holds whatever came before.
    pub domain: Domain,
    /// Rules that give the same in every round of the loop around the variable.
    pub steady: Vec<Rule>,
    pub varying: Vec<Rule>,
    /// Limits that later rounds draw on too.
    pub shares: Vec<Share>,
    /// Conditions with a `gcd`, which no rule can state and a search nearby can meet.
    pub sought: Vec<Cond>,
    /// Whether a value that meets the rules is sure to pass the variable's checks.
    pub exact: bool,
    /// The last clause that narrowed it, to blame when nothing is left.
    pub blame: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    AtLeast(Expr),
    AtMost(Expr),
    Within(Vec<Range>),
    Congruent {
        modulus: Expr,
        residue: Expr,
    },
    /// No value fits unless this holds of the earlier ones.
    Given(Cond),
    /// All the rules of one of these.
    Any(Vec<Vec<Rule>>),
}

/// A limit that one value could use up, leaving the next `turns` values no choice.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub rule: Rule,
    pub turns: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct SolvedTotal {
    pub range: Range,
    /// Its limits, and how many terms may follow the current one, where the solver could tell.
    pub least: Vec<Expr>,
    pub most: Vec<Expr>,
    pub turns: Option<Expr>,
}

impl Analysis {
    /// How far apart a variable's ends are, in whole units.
    pub fn spread(&self, model: &Model, var: VarId) -> i128 {
        let range = self.range(var);
        (range.high - range.low) / 10_i128.pow(model.vars[var].format.decimals())
    }

    /// A loop's count; or what that must equal, if it is a variable that is tied.
    pub fn through_tie<'a>(&'a self, count: &'a Expr) -> &'a Expr {
        match count {
            Expr::Var(length) => self.vars[*length].tied_to().unwrap_or(count),
            _ => count,
        }
    }

    /// Where the solver starts: nothing is ruled out.
    pub fn unknown(model: &Model) -> Self {
        let total =
            SolvedTotal { range: Range::ALL, least: Vec::new(), most: Vec::new(), turns: None };
        Self {
            vars: model.vars.iter().map(|var| Solved::unknown(var.span)).collect(),
            totals: vec![total; model.totals.len()],
        }
    }

    pub fn range(&self, var: VarId) -> Range {
        self.vars[var].domain.hull()
    }
}

impl Solved {
    pub fn unknown(blame: Span) -> Self {
        let (steady, varying, shares, sought) = Default::default();
        Self { domain: Range::ALL.into(), steady, varying, shares, sought, exact: false, blame }
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.steady.iter().chain(&self.varying)
    }

    pub fn upper_limits(&self) -> impl Iterator<Item = &Expr> {
        self.rules()
            .filter_map(|rule| if let Rule::AtMost(limit) = rule { Some(limit) } else { None })
    }

    /// What it must equal, as `len(row)` must equal the width.
    pub fn tied_to(&self) -> Option<&Expr> {
        self.lower_limits().find(|low| self.upper_limits().any(|high| high == *low))
    }

    pub fn lower_limits(&self) -> impl Iterator<Item = &Expr> {
        self.rules()
            .filter_map(|rule| if let Rule::AtLeast(limit) = rule { Some(limit) } else { None })
    }
}

impl Rule {
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr)) {
        match self {
            Rule::AtLeast(limit) | Rule::AtMost(limit) => limit.visit(visitor),
            Rule::Within(_) => {}
            Rule::Congruent { modulus, residue } => {
                modulus.visit(visitor);
                residue.visit(visitor);
            }
            Rule::Given(cond) => cond.visit(visitor),
            Rule::Any(options) => options.iter().flatten().for_each(|rule| rule.visit(visitor)),
        }
    }

    pub fn has(&self, wanted: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |expr| found |= wanted(expr));
        found
    }
}
