//! A right solution is not blamed for what the machine, or another program, does.

use crate::folder::{Folder, text};

#[test]
fn a_stack_that_is_less_than_was_asked_is_named() {
    let folder = Folder::solving("volatile char deep[20 << 20]; deep[0] = 0; s += deep[0];");
    let run = |flags: &str| {
        folder.shell(&format!(
            "ulimit -s 8192; gainsay run --json --cases 9 --no-shrink --no-diagnosis {flags}"
        ))
    };
    let words = "the stack is only 8 MiB, not 256 MiB";
    let report = run("").exits(1).report();
    assert!(report["warnings"].to_string().contains(words), "{report:#}");
    assert!(text(&report["failures"][0]["message"]).contains(words), "{report:#}");
    assert!(!run("--stack 8M").exits(1).stdout.contains("the stack is only"));
}
