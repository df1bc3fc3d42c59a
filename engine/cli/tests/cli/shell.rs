//! How the binary behaves among other programs.

use std::io::Read;
use std::process::Stdio;

use crate::support::*;

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    for line in [
        "",
        "sample",
        "sample 1,2",
        "sample 0,0,0 --threads 0",
        "sample 0,0,0 --limit speed=1",
        "fill",
        "fill --min 0,0,0",
        "fill --chunk 0,0 --step 2,2,2",
        "fill --min 0,0,0 --size 1,0,1",
        "blocks --chunk 0,0",
        "blocks --chunk 0,0 --out b --function noise_router.depth",
        "bench --chunks 0",
    ] {
        folder.fails(2, line);
    }
}

#[test]
fn a_wrong_coordinate_says_what_is_wrong() {
    for (line, cause) in [
        ("sample -1.5,2,3", "`-1.5` is not a whole number"),
        ("sample 1,2,2147483648", "32 bits"),
        ("render --size 0,4", "`0` must be at least 1"),
        ("render --size 4,-4", "`-4` must be at least 1"),
    ] {
        assert_mentions(&Folder::new().fails(2, line), &[cause]);
    }
}

#[test]
fn the_last_of_a_repeated_option_wins() {
    let folder = Folder::new();
    assert_eq!(folder.ok("sample 9,60,9 --seed 1 --seed -2"), folder.ok("sample 9,60,9 --seed -2"));
}

#[test]
fn bad_input_exits_with_1_and_names_the_cause() {
    let folder = Folder::new();
    for (line, cause) in [
        ("sample 0,0,0 --pack absent.zip", "absent.zip"),
        ("sample 0,0,0 --function orogen:absent", "orogen:absent"),
        ("sample 0,0,0 --settings t:absent", "t:absent"),
        ("sample --points absent.csv", "absent.csv"),
        ("fill --chunk 200000000,0", "32-bit"),
        ("fill --chunk 0,0 --out absent/chunk.npy", "no folder absent"),
    ] {
        assert_mentions(&folder.fails(1, line), &["error", cause]);
    }
}

#[test]
fn a_failed_command_leaves_the_old_output_alone() {
    let folder = Folder::new();
    folder.write("chunk.npy", "precious");
    folder.fails(1, "fill --chunk 0,0 --out chunk.npy --limit work_per_read=10");
    assert_eq!(folder.read("chunk.npy"), b"precious");
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link() {
    let folder = Folder::new();
    folder.write("real.bin", "old");
    std::os::unix::fs::symlink("real.bin", folder.path("link.bin")).unwrap();
    folder.ok("sample 0,0,0 --function noise_router.temperature --out link.bin");
    assert_eq!(folder.read("real.bin").len(), 4);
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let folder = Folder::new();
    let mut command = folder.command("fill --chunk 0,0");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(Ran(child.wait_with_output().unwrap()).status(0).stderr(), "");
}

#[test]
fn colour_is_used_only_when_wanted() {
    let folder = Folder::new();
    let coloured = |variables: &[(&str, &str)]| {
        let mut command = folder.command("sample 0,0,0 --function t:absent");
        command.env_remove("NO_COLOR").envs(variables.iter().copied());
        Ran(command.output().unwrap()).stderr().contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_mentions(&Folder::new().ok(&format!("completions {shell}")), &["heights", "no-prune"]);
    }
}
