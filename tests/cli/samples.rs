//! Which files are a sample's answer.

use crate::folder::Folder;

fn replayed(folder: &Folder) -> serde_json::Value {
    folder.run("").passes()["tasks"][0]["replayed"].clone()
}

#[test]
fn a_program_beside_an_input_is_no_answer() {
    let folder = Folder::solving("").with("a.in", "1\n5\n");
    for make in [
        "cc sol.c",
        "chmod -x a.out",
        r"printf 'MZ\220\000' >a.out",
        r"printf '#!/bin/sh\ncat\n' >a.out; chmod +x a.out",
    ] {
        folder.shell(make).exits(0);
        assert_eq!(replayed(&folder), 0, "{make}");
    }
}

#[test]
fn text_is_an_answer_whatever_its_mode_and_encoding() {
    let folder = Folder::solving("").with("a.in", "1\n5\n");
    for answer in [&b"5\n"[..], b"\xff\xfe5\0\r\0\n\0"] {
        folder.write("a.out", answer);
        folder.shell("chmod +x a.out").exits(0);
        assert_eq!(replayed(&folder), 1);
    }
}
