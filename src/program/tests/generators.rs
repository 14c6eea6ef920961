//! The clock and entropy that a generator sees derive from its seed.

use std::collections::BTreeSet;

use super::*;

/// Every word of the output must differ from seed to seed, and be the same in every mode.
fn assert_follows_its_seed(program: &Program) {
    let calls = [0, 1, 2, 3].map(|seed| Call { seed: Some(seed), ..Call::default() });
    let results = assert_agrees(program, &calls, ExecutionMode::Rewind);
    program.demote(ExecutionMode::Rewind, "to test the next mode");
    assert_eq!(assert_agrees(program, &calls, ExecutionMode::ForkServer), results);
    assert!(results.iter().all(|(end, _)| *end == End::Exited(0)), "{results:?}");
    for index in 0..results[0].1.split_whitespace().count().max(1) {
        let words = results.iter().map(|(_, output)| output.split_whitespace().nth(index));
        assert_eq!(words.collect::<BTreeSet<_>>().len(), calls.len(), "word {index}: {results:?}");
    }
}

#[test]
fn a_cpp_generator_follows_its_seed_even_in_global_initialisers() {
    requires!("g++");
    let source = r#"#include <chrono>
        #include <cstdio>
        #include <random>
        using namespace std::chrono;
        std::mt19937 steady(steady_clock::now().time_since_epoch().count());
        std::mt19937 wall(system_clock::now().time_since_epoch().count());
        unsigned device = std::random_device()();
        int main(int, char **arguments) {
            printf("%lu %lu %u %s", steady(), wall(), device, arguments[1]);
        #ifdef __x86_64__
            printf(" %llu", __builtin_ia32_rdtsc());
        #endif
        }"#;
    assert_follows_its_seed(&Task::with(&[("gen.cpp", source)]).build_generator("gen.cpp"));
}

#[test]
fn a_c_generator_follows_its_seed() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <sys/time.h>
        #include <time.h>
        #include <unistd.h>
        int main(void) {
            struct timeval now;
            gettimeofday(&now, NULL);
            printf("%d %ld %ld %ld %d", rand(), time(NULL), clock(), (long)now.tv_usec, getpid());
        }"#;
    assert_follows_its_seed(&Task::with(&[("gen.c", source)]).build_generator("gen.c"));
}

/// As `testlib.h` does, which seeds its own generator from the arguments.
#[test]
fn a_generator_may_forbid_rand_and_srand() {
    requires!("g++");
    let source = r#"#include <cstdio>
        #include <cstdlib>
        int rand() noexcept { abort(); }
        void srand(unsigned) noexcept { abort(); }
        int main(int, char **arguments) { printf("%s %ld", arguments[1], random()); }"#;
    let task = Task::with(&[("gen.cpp", source)]);
    assert_follows_its_seed(&task.build_generator("gen.cpp"));
    for (fresh, sanitize) in [(true, false), (false, true)] {
        let options = BuildOptions { generator: true, fresh, sanitize, ..Default::default() };
        let program = task.try_build("gen.cpp", &options).unwrap();
        let call = Call { seed: Some(7), ..Call::default() };
        let execution = run_all(&mut *program.executor(), &[call], &patient()).remove(0);
        assert_eq!((execution.end, &execution.stdout[..2]), (End::Exited(0), &b"7 "[..]));
    }
}

#[test]
fn a_python_generator_follows_its_seed() {
    requires!("python3");
    let source = "import os, random, time
from datetime import datetime
print(random.random(), random.Random().random(), random.SystemRandom().random())
random.seed()
print(random.random(), time.time(), time.time_ns(), os.urandom(4).hex(), os.getpid())
print(datetime.now().timestamp())";
    let task = Task::with(&[("gen.py", source)]);
    assert_follows_its_seed(&task.build_generator("gen.py"));
}

#[test]
fn the_seed_is_the_last_argument_unless_it_is_placed() {
    requires!("python3");
    let task = Task::with(&[("gen.py", "import sys\nprint(*sys.argv[1:])")]);
    let call = [Call { seed: Some(7), ..Call::default() }];
    for (command, output) in [("gen.py 10", "10 7\n"), ("gen.py -s={seed} 10", "-s=7 10\n")] {
        assert_eq!(
            assert_agrees(&task.build_generator(command), &call, ExecutionMode::Rewind)[0].1,
            output
        );
    }
}
