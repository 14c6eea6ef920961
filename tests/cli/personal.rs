//! Settings from parent folders and the user's own.

use std::os::unix::fs::chown;

use crate::folder::{Folder, c_sum, found};

const PERSONAL: &str = "../config/gainsay/gainsay.toml";

fn defining(offset: i32) -> String {
    format!("[languages.c]\nflags = [\"-DOFFSET={offset}\"]\n")
}

#[test]
fn the_nearest_file_wins_key_by_key() {
    requires!("cc");
    let folder = Folder::solving("s += OFFSET;").with(PERSONAL, defining(0));
    folder.run("").passes();
    folder.write("../gainsay.toml", defining(1));
    folder.run("").failure();
    folder.write("gainsay.toml", "[languages.c]\ncompiler = \"cc\"\n");
    folder.run("sol.c").failure();
    folder.write("sol.gainsay.toml", defining(0));
    folder.run("sol.c").passes();
}

#[test]
fn only_languages_and_limits_are_inherited() {
    requires!("cc");
    let above = "oracle = \"none.c\"\nwhere = \"n > 99\"\nfuture = 1\noutput_limit = \"2B\"\n";
    let folder = Folder::solving("").with("../gainsay.toml", above).with("brute.c", c_sum(""));
    assert_eq!(folder.finds(""), found("output-limit", "1\n10\n"));
    folder.write(PERSONAL, "jobs = 3\n");
    folder.run("").says("`jobs` in ").says("has no effect");
    folder.write("../gainsay.toml", "timeout = \"soon\"\n");
    folder.run("").blames("gainsay.toml: `timeout = \"soon\"` cannot be used");
}

#[test]
fn a_path_starts_from_the_file_that_has_it() {
    requires!("cc");
    let folder = Folder::sum()
        .with("sol.c", format!("#include <mine.h>\n{}", c_sum("")))
        .with("../lib/mine.h", "")
        .with("../gainsay.toml", "[languages.c]\nflags = [\"-Ilib\"]\n");
    folder.run("").passes();
}

#[test]
fn another_users_file_is_not_read() {
    requires!("cc");
    let folder = Folder::solving("").with("../gainsay.toml", "output_limit = \"1B\"\n");
    folder.run("").failure();
    // Only root can give a file away.
    if chown(folder.path("../gainsay.toml"), Some(54321), None).is_ok() {
        folder.run("").says("is not read, as another user owns it").passes();
    }
}
