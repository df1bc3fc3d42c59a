//! The commands in the manual work.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use orogen_testkit::test_data;

use crate::support::*;

/// The names that the manual gives to a user's files, and the packs of the test data that stand in for them.
const STAND_INS: [(&str, &str); 3] =
    [("26.3.jar", "vanilla-26.3"), ("1.21.11.jar", "vanilla-1.21.11"), ("tectonic.zip", "tectonic-3-fork")];

/// Runs each `$ ` line of the `console` blocks of a page, in order and in one folder. Where lines follow a
/// command, they must be its standard output.
pub fn run_page(page: &str) {
    let text =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    let (folder, data) = (Folder::new(), test_data());
    for (data, (name, pack)) in data.iter().flat_map(|data| STAND_INS.map(|names| (data, names))) {
        symlink(data.join("packs").join(pack), folder.path(name)).unwrap();
    }
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());

    let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!steps.is_empty(), "{page} has no commands");
    for step in steps {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        if data.is_none() && STAND_INS.iter().any(|(name, _)| line.contains(name)) {
            continue;
        }
        let mut shell = Command::new("sh");
        let ran =
            Ran(shell.args(["-c", line]).current_dir(folder.path("")).env("PATH", &path).output().unwrap());
        assert!(ran.0.status.success(), "{line}\n{}", ran.stderr());
        if !expected.trim().is_empty() {
            assert_eq!(ran.stdout().trim_end(), expected.trim_end(), "{line}");
        }
    }
}

#[test]
fn the_command_line_page() {
    run_page("docs/cli.md");
}
