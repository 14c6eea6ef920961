//! The driver by itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Each;
use crate::program::Cancel;
use crate::shrink::{Effort, Reduction, finish};

#[test]
fn only_smaller_inputs_run_and_none_runs_twice() {
    let (mut ran, cancel) = (Vec::new(), Cancel::default());
    let mut has_seven = Each(|input: &[u8]| {
        ran.push(input.to_vec());
        Ok(input.contains(&b'7'))
    });
    let mut reduction = Reduction::new(b"7 7 7".to_vec(), &mut has_seven, &cancel, Effort::Passes);
    assert_eq!(reduction.offer(&[b"7 7 7 7", b"1", b"1", b"7 8", b"7"]).unwrap(), Some(3));
    assert_eq!(reduction.offer(&[b"7 8", b"8 7", b"1"]).unwrap(), None);
    assert_eq!(reduction.into_best(), b"7 8");
    assert_eq!(ran, [&b"1"[..], b"7 8"]);
}

#[test]
fn a_larger_failure_is_remembered_but_is_not_the_best() {
    let (mut runs, cancel) = (0, Cancel::default());
    let mut always = Each(|_: &[u8]| {
        runs += 1;
        Ok(true)
    });
    let mut reduction = Reduction::new(b"5".to_vec(), &mut always, &cancel, Effort::Passes);
    for (input, best) in [(b"9", b"5"), (b"9", b"5"), (b"2", b"2"), (b"5", b"2")] {
        assert!(reduction.fails(input).unwrap());
        assert_eq!(reduction.best(), best);
    }
    assert_eq!(runs, 2);
}

#[test]
fn a_failure_that_arrives_with_the_cancellation_is_kept() {
    let flag = Arc::new(AtomicBool::new(false));
    let cancel = Cancel { flags: vec![Arc::clone(&flag)], deadline: None };
    let mut once = Each(|_: &[u8]| Ok(!flag.swap(true, Ordering::Relaxed)));
    let mut reduction = Reduction::new(b"5".to_vec(), &mut once, &cancel, Effort::Passes);
    assert_eq!(finish(reduction.fails(b"4")).unwrap(), Some(true));
    assert_eq!(finish(reduction.fails(b"3")).unwrap(), None);
    assert_eq!(reduction.best(), b"4");
}

#[test]
fn an_error_of_the_predicate_is_passed_on() {
    let (mut broken, cancel) = (Each(|_: &[u8]| anyhow::bail!("no oracle")), Cancel::default());
    let mut reduction = Reduction::new(b"5".to_vec(), &mut broken, &cancel, Effort::Passes);
    assert_eq!(finish(reduction.offer(&[b"4"])).unwrap_err().to_string(), "no oracle");
    assert_eq!(reduction.best(), b"5");
}
