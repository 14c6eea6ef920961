//! Finds the simplest layouts that all samples follow.
//!
//! Each part has a cost, which is lower the more often statements have it. A cheapest-first search
//! goes through the samples in step. The body of a loop is searched for in the same way, in the
//! loop's first rounds, and then has to hold for all the others.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::layout::{Count, Cursor, Line, Part, integer, is_count, query_kinds};

pub(super) type Cost = i32;

const SINGLES: [Cost; 8] = [100, 130, 160, 210, 260, 310, 360, 410];
const ARRAY: Cost = 110;
const SINGLE_BEFORE_ARRAY: Cost = 40;
const REPEAT: Cost = 80;
const QUERIES: Cost = 300;
const UNTIL_END: Cost = 330;
const UNTIL_LAST_LINE: Cost = 250;
const FIXED_COUNT: Cost = 240;
const REUSED_COUNT: Cost = 30;
const TESTS_AS_A_SIZE: Cost = 250;
/// The forms of a count, as times, plus and cost: `n`, `n-1`, `n+1`, `2*n`.
const FORMS: [(i128, i128, Cost); 4] = [(1, 0, 0), (1, -1, 35), (1, 1, 80), (2, 0, 80)];

/// How much dearer than the cheapest a layout may be, and still win by what its values show.
const SLACK: Cost = 200;
/// Tried in turn, so that a long sample does not use up the work on far-fetched layouts.
const BUDGETS: [Cost; 5] = [450, 650, 900, 1300, 3000];
const FINALISTS: (usize, usize) = (4, 24);
const LINES_IN_THE_FINAL: usize = 100_000;
/// How many of the latest single values may be a count.
const COUNTS_IN_REACH: usize = 8;
const WAYS_TO_ONE_PLACE: usize = 8;
/// The most parts in a row and the most layouts tried: in the input, in a loop, in a loop's loop.
const BREADTH: [(usize, usize); 3] = [(16, 2000), (8, 120), (2, 8)];
/// In lines passed. It ends the search in samples that have no layout.
const WORK: usize = 20_000_000;
/// To try a part at all is as much work as to pass this many lines.
const WORK_OF_A_TRY: usize = 40;

#[derive(Clone)]
pub(super) struct Layout {
    pub parts: Vec<Part>,
    pub cost: Cost,
}

/// The start of a layout, and where it has got to in each sample.
#[derive(Clone)]
struct Attempt<'a> {
    layout: Layout,
    cursors: Vec<Cursor<'a>>,
}

/// The layouts that cover every sample to its end, cheapest first. A loop that no value counts
/// costs `uncounted` more than it does in a statement's samples.
pub(super) fn layouts<'a>(samples: &'a [Vec<Line<'a>>], uncounted: Cost) -> Vec<Layout> {
    let cursors: Vec<Cursor> = samples.iter().map(|lines| Cursor::new(lines)).collect();
    let (mut search, mut found) = (Search { work_left: WORK, uncounted }, Vec::new());
    for budget in BUDGETS {
        let wanted = found.first().map(|best: &Layout| best.cost + SLACK);
        let place = Place { depth: 0, counted: Vec::new(), budget: wanted.unwrap_or(budget) };
        let more = search.explore(cursors.clone(), place);
        // If the work ran out, the earlier search may have got further.
        if search.work_left > 0 || found.is_empty() {
            found = more;
        }
        if wanted.is_some() || found.first().is_some_and(|best| best.cost + SLACK <= budget) {
            break;
        }
    }
    // Each is then gone through value by value, and long samples leave little doubt anyway.
    let lines: usize = samples.iter().map(Vec::len).sum();
    found.truncate((LINES_IN_THE_FINAL / lines.max(1)).clamp(FINALISTS.0, FINALISTS.1));
    found
}

struct Search {
    work_left: usize,
    uncounted: Cost,
}

/// Where parts are being looked for.
struct Place {
    /// How many loops are around it.
    depth: usize,
    /// The slots of the scope that count something already.
    counted: Vec<usize>,
    /// The most that the parts from here on may cost.
    budget: Cost,
}

impl Place {
    fn after(&self, attempt: &Attempt<'_>) -> Self {
        let Layout { parts, cost } = &attempt.layout;
        let is_counted = |&slot: &usize| self.counted.contains(&slot) || is_count(parts, slot);
        let counted = (0..attempt.cursors[0].scope.len()).filter(is_counted).collect();
        Self { depth: self.depth, counted, budget: self.budget - cost }
    }

    fn in_loop(&self, cost: Cost) -> Self {
        Self { depth: self.depth + 1, counted: self.counted.clone(), budget: self.budget - cost }
    }
}

impl Attempt<'_> {
    fn lines_left(&self) -> impl Iterator<Item = usize> {
        self.cursors.iter().map(|cursor| cursor.rest.len())
    }

    fn is_at_end(&self) -> bool {
        self.lines_left().all(|left| left == 0)
    }
}

impl Search {
    /// At depth 0, the layouts that reach the end. Inside a loop, all that fit so far.
    fn explore(&mut self, cursors: Vec<Cursor<'_>>, mut place: Place) -> Vec<Layout> {
        let (most_parts, most_tries) = BREADTH[place.depth];
        let start = Attempt { layout: Layout { parts: Vec::new(), cost: 0 }, cursors };
        let mut queue = BTreeMap::from([((0, 0), start)]);
        let mut arrivals: HashMap<Vec<usize>, usize> = HashMap::new();
        let (mut found, mut queued, mut tries) = (Vec::new(), 0, 0);
        while let Some(((cost, _), attempt)) = queue.pop_first()
            && cost <= place.budget
        {
            let (length, at_end) = (attempt.layout.parts.len(), attempt.is_at_end());
            let arrived = arrivals.entry(attempt.lines_left().collect()).or_default();
            *arrived += 1;
            if !at_end && (*arrived > WAYS_TO_ONE_PLACE || tries >= most_tries) {
                continue;
            }
            tries += 1;
            if length > 0 && (at_end || place.depth > 0) {
                found.push(attempt.layout.clone());
            }
            if at_end || length == most_parts || self.work_left == 0 {
                continue;
            }
            for (part, cost) in self.next_parts(&attempt.cursors, &place.after(&attempt)) {
                let Some(longer) = self.extend(&attempt, part, cost) else { continue };
                if place.depth == 0 && longer.is_at_end() {
                    place.budget = place.budget.min(longer.layout.cost + SLACK);
                }
                queued += 1;
                queue.insert((longer.layout.cost, queued), longer);
            }
        }
        found
    }

    fn extend<'a>(&mut self, attempt: &Attempt<'a>, part: Part, cost: Cost) -> Option<Attempt<'a>> {
        let mut cursors = Vec::new();
        let mut moved = false;
        self.work_left = self.work_left.saturating_sub(WORK_OF_A_TRY);
        for before in &attempt.cursors {
            let mut cursor = before.clone();
            let passed = cursor.pass(&part);
            self.work_left =
                self.work_left.saturating_sub(1 + before.rest.len() - cursor.rest.len());
            passed?;
            moved |= cursor.rest.len() < before.rest.len();
            cursors.push(cursor);
        }
        let mut layout = attempt.layout.clone();
        layout.parts.push(part);
        layout.cost += cost;
        moved.then_some(Attempt { layout, cursors })
    }

    /// The parts that may come next. Most will not fit.
    fn next_parts(&mut self, cursors: &[Cursor<'_>], place: &Place) -> Vec<(Part, Cost)> {
        let mut parts = lines(cursors, &place.counted);
        if place.depth + 1 < BREADTH.len() {
            parts.extend(self.counted_loops(cursors, place));
        }
        if place.depth == 0 {
            parts.extend(self.loops_to_the_end(cursors, place));
        }
        parts.retain(|(_, cost)| *cost <= place.budget);
        parts
    }

    fn counted_loops(&mut self, cursors: &[Cursor<'_>], place: &Place) -> Vec<(Part, Cost)> {
        let mut loops = counts(cursors[0].scope.len(), &place.counted);
        let left = cursors[0].rest.len();
        let are_as_long = cursors.len() > 1 && cursors.iter().all(|it| it.rest.len() == left);
        loops.extend(
            (place.depth == 0 && are_as_long)
                .then_some((Count::Fixed(left), FIXED_COUNT + self.uncounted)),
        );
        // Loops that the same samples enter have the same bodies to choose from.
        let mut bodies: HashMap<Vec<bool>, Vec<Layout>> = HashMap::new();
        let mut parts = Vec::new();
        for (count, cost) in loops {
            let fits =
                |cursor: &Cursor| count.value(&cursor.scope).filter(|&n| n <= cursor.rest.len());
            let Some(rounds) = cursors.iter().map(fits).collect::<Option<Vec<usize>>>() else {
                continue;
            };
            if rounds.iter().all(|&rounds| rounds == 0) {
                continue;
            }
            let entered = || cursors.iter().zip(&rounds).filter(|(_, rounds)| **rounds > 0);
            let kinds = query_kinds(entered().flat_map(|(cursor, &rounds)| &cursor.rest[..rounds]));
            if kinds.is_some_and(|kinds| kinds.iter().any(|kind| kind.1 != kinds[0].1)) {
                parts.push((Part::Queries(count), QUERIES + cost));
            }
            let who_enters = rounds.iter().map(|&rounds| rounds > 0).collect();
            let bodies = bodies.entry(who_enters).or_insert_with(|| {
                let first_rounds = entered().map(|(cursor, _)| cursor.clone()).collect();
                self.explore(first_rounds, place.in_loop(REPEAT))
            });
            for body in bodies {
                let reuse = match body.parts.len() {
                    _ if !count.slot().is_some_and(|slot| is_count(&body.parts, slot)) => 0,
                    1 => REUSED_COUNT,
                    _ => TESTS_AS_A_SIZE,
                };
                let cost = REPEAT + cost + body.cost + reuse;
                parts.push((Part::Repeat(count, Rc::from(&body.parts[..])), cost));
            }
        }
        parts
    }

    fn loops_to_the_end(&mut self, cursors: &[Cursor<'_>], place: &Place) -> Vec<(Part, Cost)> {
        let is_stop = |token: &str| integer(token).map_or(token.len() <= 4, |number| number <= 0);
        let last = cursors[0].rest.last().filter(|line| line.tokens().all(is_stop));
        let last_line = last.is_some_and(|last| {
            let ends_so = |cursor: &Cursor| {
                cursor.rest.last().is_some_and(|it| it.tokens().eq(last.tokens()))
            };
            (cursors.len() > 1 || integer(last.token(0)).is_some()) && cursors.iter().all(ends_so)
        });
        let cost = if last_line { UNTIL_LAST_LINE } else { UNTIL_END + self.uncounted };
        let entered = cursors.iter().filter(|cursor| cursor.rest.len() > usize::from(last_line));
        let bodies = self.explore(entered.cloned().collect(), place.in_loop(cost)).into_iter();
        bodies
            .map(|body| {
                (Part::UntilEnd { body: Rc::from(body.parts), last_line }, cost + body.cost)
            })
            .collect()
    }
}

fn lines(cursors: &[Cursor<'_>], counted: &[usize]) -> Vec<(Part, Cost)> {
    let width = cursors[0].rest.first().map_or(0, |line| line.width);
    let mut parts = Vec::new();
    match width.checked_sub(1).map(|index| SINGLES.get(index)) {
        Some(Some(&cost)) => parts.push((Part::Line { singles: width, array: None }, cost)),
        Some(None) => {
            let array = Some(Count::Fixed(width));
            parts.push((Part::Line { singles: 0, array }, ARRAY + FIXED_COUNT));
        }
        None => {}
    }
    for (singles, extra) in (0..=width.min(3)).zip((0..).step_by(SINGLE_BEFORE_ARRAY as usize)) {
        for (count, cost) in counts(cursors[0].scope.len() + singles, counted) {
            parts.push((Part::Line { singles, array: Some(count) }, ARRAY + extra + cost));
        }
    }
    parts
}

fn counts(visible: usize, counted: &[usize]) -> Vec<(Count, Cost)> {
    let slots = visible.saturating_sub(COUNTS_IN_REACH)..visible;
    let forms = |slot: usize| {
        let reuse = if counted.contains(&slot) { REUSED_COUNT } else { 0 };
        FORMS.map(|(times, plus, cost)| (Count::Of { slot, times, plus }, cost + reuse))
    };
    slots.flat_map(forms).collect()
}
