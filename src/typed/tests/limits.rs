#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Blueprint, assert_some, cases_of, complaint};

#[derive(Deserialize)]
struct Point {
    x: i32,
    y: f32,
}

#[derive(Deserialize)]
enum Op {
    Move { from: Point, to: Option<Point> },
    Name(String),
    Grid(Vec<Vec<u128>>, u8),
    Twice(Box<Op>),
}

#[test]
fn a_limit_holds_at_its_path_and_nowhere_else() {
    let mut blueprint = Blueprint::<Vec<Op>>::default();
    blueprint.length("", 1..4);
    blueprint.limit("to.x", -3..3);
    blueprint.limit("y", 0.1..0.7);
    blueprint.limit("Name", 'b'..='d');
    blueprint.length("Name", 2..);
    blueprint.length("Grid.0.*", 2..=2);
    blueprint.limit("Grid", 5..);
    blueprint.limit("Grid.1", 250..1000);
    let mut ops = Vec::new();
    for list in cases_of(&blueprint, 2000) {
        assert!((1..4).contains(&list.len()));
        for mut op in list {
            while let Op::Twice(inner) = op {
                op = *inner;
            }
            assert!(match &op {
                Op::Move { from, to } =>
                    (0.1..0.7).contains(&f64::from(from.y))
                        && to.iter().all(|to| (-3..3).contains(&to.x)),
                Op::Name(name) => name.len() >= 2 && name.chars().all(|it| "bcd".contains(it)),
                Op::Grid(rows, last) =>
                    *last >= 250 && rows.iter().all(|row| row.len() == 2 && row[0] >= 5),
                Op::Twice(_) => false,
            });
            ops.push(op);
        }
    }
    assert_some!(
        ops,
        Op::Move { from: Point { x: 1000.., .. }, to: Some(Point { x: -3 | 2, .. }) },
        Op::Grid(rows, 255) if rows.len() > 2,
        Op::Grid(rows, _) if rows.concat().contains(&u128::MAX),
    );
}

#[test]
fn a_position_counts_from_the_case() {
    let mut blueprint = Blueprint::<(u8, (u8, u8), BTreeMap<u8, u8>)>::default();
    blueprint.limit("0", ..1);
    blueprint.limit("2.0", ..9);
    let cases = cases_of(&blueprint, 300);
    assert!(cases.iter().all(|case| case.0 == 0 && case.2.keys().all(|&key| key < 9)));
    assert_some!(cases, (_, (9.., _), map) if map.values().any(|&value| value > 9));
}

#[test]
fn a_limit_on_the_top_of_a_recursive_value_leaves_the_rest() {
    let mut blueprint = Blueprint::<(Op,)>::default();
    blueprint.length("0.Name", ..1);
    let cases = cases_of(&blueprint, 300);
    assert!(!cases.iter().any(|(op,)| matches!(op, Op::Name(name) if !name.is_empty())));
    assert_some!(cases, (Op::Twice(op),) if matches!(&**op, Op::Name(name) if !name.is_empty()));
}

#[test]
fn a_set_has_its_least_length_in_distinct_members() {
    let mut blueprint = Blueprint::<BTreeSet<u8>>::default();
    blueprint.length("", 20..);
    let sets = cases_of(&blueprint, 300);
    assert!(sets.len() > 200 && sets.iter().all(|set| set.len() >= 20), "{}", sets.len());
}

#[test]
fn a_limit_that_cannot_hold_is_an_error() {
    let check = |words: &str, limit: fn(&mut Blueprint<Vec<Op>>)| {
        let mut blueprint = Blueprint::default();
        limit(&mut blueprint);
        assert!(complaint(&blueprint).contains(words), "{}", complaint(&blueprint));
    };
    check("no such place; its fields and variants are Grid, Move", |it| it.limit("z", 0..1));
    check("`y` of `Vec<Op>`: there is no integer there", |it| it.limit("y", 0..1));
    check("no collection or string", |it| it.length("x", 0..1));
    check("no value of the type", |it| it.limit("x", 5..5));
    check("no value of the type", |it| it.limit("Grid.1", 256..));
    check("no value of the type", |it| it.limit("y", f64::NAN..));
    check("no value of the type", |it| it.limit("Name", '\u{d7ff}'..'\u{d7ff}'));
    check("beyond i128", |it| it.limit("Grid", ..u128::MAX));
    check("more than 1048576 values", |it| it.length("Name", 1 << 30..));
}
