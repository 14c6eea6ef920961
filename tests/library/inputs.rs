use std::panic::{AssertUnwindSafe, catch_unwind};

use gainsay::{FromInput, Input, Spec};

fn input(spec: &str, text: &str) -> Input {
    Spec::new(spec).unwrap().input(text).unwrap()
}

fn complaint<T: FromInput>(input: &Input, name: &str) -> String {
    let payload = catch_unwind(AssertUnwindSafe(|| drop(input.get::<T>(name)))).unwrap_err();
    *payload.downcast().unwrap()
}

#[test]
fn each_loop_around_a_name_adds_a_vec() {
    let spec = "t | 1 <= t <= 9\nrepeat t\n  n | 0 <= n <= 9\n  a[n] | -1e30 <= a <= 1e30";
    let input = input(spec, "3\n2\n-5 100000000000000000000\n0\n\n1\n7\n");
    assert_eq!(input.get::<u8>("t"), 3);
    assert_eq!(input.get::<Vec<usize>>("n"), [2, 0, 1]);
    assert_eq!(input.get::<Vec<Vec<i128>>>("a"), [vec![-5, 10_i128.pow(20)], vec![], vec![7]]);
}

#[test]
fn strings_words_and_reals_are_read_as_such() {
    let spec = "repeat 2\n  row | row in [.#]; len(row) == 2\n\
                op x | op in {\"add\", \"del\"}; decimals(x, 3); -9 <= x <= 9";
    let input = input(spec, ".#\n##\ndel -0.125");
    assert_eq!(input.get::<Vec<String>>("row"), [".#", "##"]);
    assert_eq!(input.get::<Vec<Vec<char>>>("row")[0], ['.', '#']);
    assert_eq!(input.get::<Vec<Vec<u8>>>("row")[1], b"##");
    assert_eq!((input.get::<String>("op"), input.get::<f64>("x")), ("del".to_owned(), -0.125));
}

#[test]
fn a_name_follows_the_alternative_that_was_taken() {
    let spec = "repeat 3\n  either\n    1 l x | 1 <= l, x <= 9\n    2 l | 1 <= l <= 9";
    let input = input(spec, "2 4\n1 5 6\n2 7");
    assert_eq!(input.get::<Vec<u8>>("either"), [1, 0, 1]);
    assert_eq!(input.get::<Vec<u8>>("l"), [4, 5, 7]);
    assert_eq!(input.get::<Vec<Option<u8>>>("x"), [None, Some(6), None]);
    assert!(complaint::<Vec<u8>>(&input, "x").contains("ask for an `Option`"));
}

#[test]
fn asking_for_what_is_not_there_names_the_cause() {
    let spec =
        "size | 1 <= size <= 999\nrepeat 1\n  x | 1 <= x <= 9\nrepeat 1\n  x y | 1 <= x, y <= 9";
    let input = input(spec, "300\n1\n2 3");
    assert!(complaint::<u64>(&input, "sise").ends_with("did you mean `size`?"));
    assert_eq!(complaint::<u8>(&input, "size"), "cannot read `size` as u8: 300 does not fit");
    assert!(
        complaint::<Vec<String>>(&input, "size").starts_with("cannot read `size` as Vec<String>")
    );
    assert!(complaint::<u8>(&input, "y").contains("one more `Vec`"));
    assert!(complaint::<Vec<u8>>(&input, "x").contains("rename one"));
}

#[test]
fn an_invalid_input_is_refused_with_its_place() {
    let error = Spec::new(crate::WINDOWS).unwrap().input("2 1\n5 0").unwrap_err();
    assert!(error.to_string().starts_with("line 2, column 3"), "{error}");
}
