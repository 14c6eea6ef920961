//! Puts the numbers and words that a task names into its cases.

use super::Mutator;
use crate::spec::Spec;
use crate::spec::expr::Expr;
use crate::spec::generate::RandomStream;
use crate::spec::model::{Format, VarId};
use crate::spec::values::Values;

/// What a task's programs and samples name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
    /// The samples' inputs.
    pub inputs: Vec<Vec<u8>>,
}

/// The hints that suit each variable.
pub(crate) struct Planter(Vec<(VarId, Suited)>);

enum Suited {
    Numbers(Vec<i128>),
    Words(Vec<Vec<i128>>),
}

impl Planter {
    /// `None` if no hint suits any variable.
    pub fn new(spec: &Spec, hints: &Hints) -> Option<Self> {
        let suited = |var: VarId| {
            let (format, domain) =
                (&spec.model().vars[var].format, &spec.analysis().vars[var].domain);
            if *format == Format::Char {
                let words = hints.words.iter().map(|it| Vec::from_iter(it.bytes().map(i128::from)));
                let words =
                    Vec::from_iter(words.filter(|it| it.iter().all(|&c| domain.contains(c))));
                return (!words.is_empty()).then_some((var, Suited::Words(words)));
            }
            // One that is out of range may still be the sum of two values.
            let reach = 2 * domain.hull().low.abs().max(domain.hull().high.abs());
            let unit = 10_i128.pow(format.decimals());
            let numbers = hints.numbers.iter().filter_map(|number| number.checked_mul(unit));
            let numbers = Vec::from_iter(numbers.filter(|number| number.abs() <= reach));
            (format.is_number() && !spec.profile().is_size(var) && !numbers.is_empty())
                .then_some((var, Suited::Numbers(numbers)))
        };
        let suited = Vec::from_iter((0..spec.model().vars.len()).filter_map(suited));
        (!suited.is_empty()).then_some(Self(suited))
    }
}

impl Mutator<'_> {
    /// The parent with some hints in it, if that can be repaired.
    pub fn plant(
        &mut self,
        parent: &Values,
        planter: &Planter,
        draw: &mut RandomStream,
    ) -> Option<&Values> {
        self.draft.clone_from(parent);
        for _ in 0..draw.pick(&[1, 1, 2, 2, 3, 6]) {
            match &planter.0[draw.index(planter.0.len())] {
                (var, Suited::Numbers(numbers)) => {
                    self.plant_number(*var, draw.pick(numbers), draw)
                }
                (var, Suited::Words(words)) => {
                    self.plant_word(*var, &words[draw.index(words.len())], draw)
                }
            }
        }
        if draw.one_in(4) {
            self.edit(draw);
        }
        self.repaired()
    }

    fn plant_number(&mut self, var: VarId, hint: i128, draw: &mut RandomStream) {
        let (range, columns) = (self.spec.analysis().range(var), &mut self.draft.columns);
        let elsewhere = &columns[draw.pick(&[var, var, var.saturating_sub(1)])];
        let other = elsewhere.get(draw.index(elsewhere.len())).copied().unwrap_or(0);
        let multiples = range.high / hint.abs().max(1);
        let value = match draw.below(12) {
            0 => hint - other,
            1 => hint + other,
            2 => hint * (1 + draw.logarithmic(multiples.max(1))),
            3 => draw.pick(&[hint / 2, hint.abs().isqrt(), hint / other.abs().max(1)]),
            4 if range.low < 0 => -hint,
            _ => hint,
        };
        let (value, column) = (range.nearest(value + draw.pick(&[0, 0, -1, 1])), &mut columns[var]);
        if draw.one_in(12) {
            column.fill(value);
        } else if !column.is_empty() {
            let at = draw.index(column.len());
            column[at] = value;
        }
    }

    /// As a whole string, or at its start, its end or anywhere in it.
    fn plant_word(&mut self, var: VarId, word: &[i128], draw: &mut RandomStream) {
        let model = self.spec.model();
        let block = model.vars[var].block;
        let chosen = draw.index(self.draft.round_count(model.blocks[block].parent));
        let old = self.draft.rounds(block, chosen);
        if old.is_empty() {
            return;
        }
        let anywhere = draw.index(old.len());
        let start = draw.pick(&[0, 0, old.len(), old.len().saturating_sub(word.len()), anywhere]);
        let len = (start + word.len()).max(if draw.one_in(2) { old.len() } else { 0 });
        self.draft.rearrange(model, block, |owner, letters| {
            if owner == chosen {
                letters.resize(len, old.start);
            }
        });
        self.draft.columns[var][old.start + start..][..word.len()].copy_from_slice(word);
        if let Expr::Var(length) = model.blocks[block].count
            && model.vars[length].block == model.blocks[block].parent
        {
            self.draft.columns[length][chosen] = len as i128;
        }
    }
}
