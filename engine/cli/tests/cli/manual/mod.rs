//! The examples in the manual work, and its links lead somewhere. `docs/contributing.md` has the conventions.
#![cfg(unix)]

mod reader;
mod rust;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};

use orogen_testkit::test_data;

use self::reader::Reader;

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let files =
        [checkout().join("docs"), checkout()].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The info string and the text of each fenced block.
fn fenced(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_at(block.find('\n').unwrap()))
}

#[test]
fn every_command_does_what_its_page_shows() {
    let mut outcomes = Vec::new();
    let data = test_data();
    for (path, page) in pages() {
        let mut reader = Reader::new(data.as_deref());
        let on_page = |fault| format!("{}: {fault}", path.file_name().unwrap().display());
        for (info, text) in fenced(&page) {
            if let Some((_, file)) = info.split_once(" file=") {
                reader.folder.write(file, format!("{}\n", &text[1..]));
            } else if info == "console" {
                let steps = reader.steps(text);
                outcomes.extend(steps.into_iter().map(|step| reader.follow(step).map_err(on_page)));
            } else if ["", "sh", "bash", "shell"].contains(&info) {
                let script = text.replace("\\\n", "");
                let lines = script.lines().filter(|line| !line.trim().is_empty());
                outcomes.extend(lines.map(|line| tools::follow(&mut reader, line).map_err(on_page)));
            }
        }
    }
    assert!(outcomes.len() > 30, "only {} commands were found", outcomes.len());
    let faults: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split("\n```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|l| l.starts_with('#') && anchor(l) == fragment);
            if !target.exists() || !(fragment.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))
            {
                broken.push(format!("{}: {link}", path.file_name().unwrap().display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
