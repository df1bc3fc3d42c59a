//! The `sh` blocks, which build, install, test or time the project from its checkout.
//!
//! A test cannot run the tests, and CI's other steps do the builds. So `cargo run` of the command is run with the
//! binary that is built already, and of any other line all that it names must exist.

use std::fs;
use std::path::PathBuf;

use super::checkout;
use super::reader::Reader;

const PROGRAMS: [&str; 9] = ["cargo", "cc", "export", "java", "javac", "npm", "pip", "python", "rustup"];
const FOLDERS: [&str; 5] = [".ci/", "benches/", "docs/", "engine/", "fuzz/"];

pub fn follow(reader: &mut Reader, line: &str) -> Result<(), String> {
    let command = line.split(" #").next().unwrap().trim();
    let words: Vec<_> = command.split_whitespace().skip_while(|word| word.contains('=')).collect();
    let value_of = |option| words.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1]);
    let Some(program) = words.first() else { return Ok(()) };
    let is_in_checkout = |word: &str| FOLDERS.iter().any(|folder| word.starts_with(folder));
    if !(PROGRAMS.contains(program) || is_in_checkout(program) || program.starts_with("target/")) {
        return Err(format!("{line}\nis not in a console block"));
    }

    if words.starts_with(&["cargo", "run"]) && value_of("-p").is_none_or(|package| package == "orogen-cli") {
        let (_, arguments) = line.split_once(" -- ").ok_or_else(|| format!("{line}\nhas no command"))?;
        // A picture of the default size takes long without a release build.
        return reader.follow(&format!("orogen {}", arguments.replacen("render", "render --size 64,64", 1)));
    }

    // A path may be quoted, and have a Python extra after it.
    let paths =
        words.iter().map(|word| word.trim_matches('\'').trim_start_matches("./").split('[').next().unwrap());
    let mut named: Vec<_> =
        paths.filter(|path| is_in_checkout(path)).map(|path| checkout().join(path)).collect();
    if let Some(package) = value_of("-p").filter(|_| *program == "cargo") {
        let folder = folder_of(package).ok_or_else(|| format!("{line}\nthere is no package {package}"))?;
        for (option, kind) in [("--example", "examples"), ("--bench", "benches"), ("--test", "tests")] {
            let target = value_of(option).map(|name| folder.join(kind).join(name));
            named.extend(target.map(|path| if path.is_dir() { path } else { path.with_extension("rs") }));
        }
    }
    match named.iter().find(|path| !path.exists()) {
        Some(path) => Err(format!("{line}\nthere is no {}", path.display())),
        None => Ok(()),
    }
}

/// The folder of one of the workspace's packages.
fn folder_of(package: &str) -> Option<PathBuf> {
    let workspace = fs::read_to_string(checkout().join("Cargo.toml")).unwrap();
    let (members, _) = workspace.split_once("members = [").unwrap().1.split_once(']').unwrap();
    let mut folders = members.split('"').skip(1).step_by(2).map(|member| checkout().join(member));
    let heading = format!("[package]\nname = \"{package}\"");
    folders.find(|folder| fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains(&heading))
}
