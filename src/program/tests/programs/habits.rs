//! The input picks one of the habits that contest programs have, or one of their bugs.

use std::cell::Cell;
use std::collections::HashSet;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

static RUNS: AtomicU32 = AtomicU32::new(1);
thread_local!(static LOCAL_RUNS: Cell<u32> = const { Cell::new(0) });

fn descend(depth: u64) -> u64 {
    let frame = black_box([depth; 1000]);
    if depth == 0 {
        0
    } else {
        descend(depth - 1) + black_box(frame)[9]
    }
}

fn in_thread(depth: u64) {
    let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(move || descend(depth));
    println!("{}", thread.unwrap().join().unwrap());
}

fn main() {
    println!("before");
    let habit = std::io::read_to_string(std::io::stdin()).unwrap();
    match &*habit {
        "panic" => panic!("oh no"),
        "caught" => println!("{}", std::panic::catch_unwind(|| panic!()).is_err()),
        "index" => println!("{}", [1, 2][black_box(2)]),
        "status" => std::process::exit(259),
        "abort" => std::process::abort(),
        "overflow" => println!("{}", descend(u64::MAX)),
        "null" => unsafe { black_box(8 as *mut u8).write_volatile(1) },
        "refused" => drop(black_box(vec![1u8; 1 << 50])),
        "grow" => println!(
            "{}",
            black_box(Vec::from_iter((0..900_000).filter(|it| it % 3 > 0))).iter().sum::<u64>()
        ),
        "leak" => {
            let block = black_box(vec![0u8; 1 << 20].leak());
            println!("{}", std::mem::replace(&mut block[99_999], 1));
            black_box(block);
        }
        "unflushed" => return print!("no newline"),
        "hash" => println!("{}", HashSet::from([1, 2, 1]).len()),
        "order" => println!("{:?}", HashSet::<u8>::from_iter(0..50)),
        "file" => println!("{}", std::fs::read_to_string("/dev/stdin").unwrap()),
        "thread" => in_thread(100),
        "deep-thread" => in_thread(u64::MAX),
        _ => {}
    }
    LOCAL_RUNS.set(LOCAL_RUNS.get() + 1);
    println!("{habit} {} {}", RUNS.fetch_add(1, Ordering::Relaxed), LOCAL_RUNS.get());
}
