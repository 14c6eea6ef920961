//! How settings from several places combine: flags, a problem's file, a folder's and those above.

use super::folder::Listing;
use super::settings::{FailureSettings, SearchSettings, Settings, TaskSettings};
use super::units::Timeout;
use crate::vocabulary::Role;

impl Settings {
    /// These settings, with `file`'s wherever they say nothing.
    pub(super) fn over(self, file: Self) -> Self {
        Self {
            search: self.search.over(file.search),
            failure: self.failure.over(file.failure),
            task: self.task.over(file.task),
        }
    }
}

impl SearchSettings {
    fn over(self, file: Self) -> Self {
        Self {
            seed: self.seed.or(file.seed),
            cases: self.cases.or(file.cases),
            time: self.time.or(file.time),
            exhaustive: self.exhaustive || file.exhaustive,
            jobs: self.jobs.or(file.jobs),
            keep_going: self.keep_going || file.keep_going,
            out: self.out.or(file.out),
            shard: self.shard.or(file.shard),
        }
    }
}

impl FailureSettings {
    fn over(self, file: Self) -> Self {
        Self {
            no_shrink: self.no_shrink || (file.no_shrink && self.shrink_time.is_none()),
            shrink_time: self.shrink_time.or(file.shrink_time),
            no_diagnosis: self.no_diagnosis || file.no_diagnosis,
        }
    }
}

impl TaskSettings {
    fn over(self, mut file: Self) -> Self {
        file.expect.extend(self.expect.clone());
        file.add_to_solutions(self.expect.into_keys());
        let either = |own: Vec<String>, other| if own.is_empty() { other } else { own };
        Self {
            no_oracle: self.no_oracle || (file.no_oracle && self.oracle.is_none()),
            solution: either(self.solution, file.solution),
            skip: [self.skip, file.skip].concat(),
            expect: file.expect,
            oracle: self.oracle.or(file.oracle),
            spec: self.spec.or(file.spec),
            clauses: either(self.clauses, file.clauses),
            subtask: self.subtask.or(file.subtask),
            subtasks: file.subtasks.into_iter().chain(self.subtasks).collect(),
            generator: either(self.generator, file.generator),
            sequential_seeds: self.sequential_seeds || file.sequential_seeds,
            validator: either(self.validator, file.validator),
            checker: self.checker.or(file.checker),
            interactor: self.interactor.or(file.interactor),
            protocol: self.protocol.or(file.protocol),
            full_score: self.full_score.or(file.full_score),
            objective: self.objective.or(file.objective),
            compare: self.compare.or(file.compare),
            ignore_case: self.ignore_case || file.ignore_case,
            timeout: self.timeout.into_iter().chain(file.timeout).reduce(Timeout::over),
            memory: self.memory.or(file.memory),
            stack: self.stack.or(file.stack),
            output_limit: self.output_limit.or(file.output_limit),
            oracle_timeout: self.oracle_timeout.or(file.oracle_timeout),
            input_file: self.input_file.or(file.input_file),
            output_file: self.output_file.or(file.output_file),
            flags: either(self.flags, file.flags),
            debug: self.debug,
            sanitize: self.sanitize || file.sanitize,
            fresh: self.fresh || file.fresh,
            corpus: self.corpus.or(file.corpus),
        }
    }

    /// Where none is named, they are found beside the folder's other solutions.
    pub(super) fn add_to_solutions(&mut self, names: impl Iterator<Item = String>) {
        for name in names {
            if !self.solution.is_empty() && !self.solution.contains(&name) {
                self.solution.push(name);
            }
        }
    }

    /// Makes a folder's settings those of one problem in it, whose own files come first.
    pub(super) fn make_way_for(&mut self, listing: &Listing, problem: &str) {
        self.solution.clear();
        self.expect.clear();
        self.subtasks.clear();
        self.corpus.iter_mut().for_each(|corpus| corpus.push(problem));
        self.spec.take_if(|_| listing.owns_spec);
        self.no_oracle &= !listing.owns(Role::Oracle);
        self.oracle.take_if(|_| listing.owns(Role::Oracle));
        self.generator.retain(|_| !listing.owns(Role::Generator) && !listing.owns_spec);
        self.validator.retain(|_| !listing.owns(Role::Validator));
        self.checker.take_if(|_| listing.owns(Role::Checker));
        self.interactor.take_if(|_| listing.owns(Role::Interactor));
    }
}
