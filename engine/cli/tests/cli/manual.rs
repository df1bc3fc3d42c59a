//! The commands in the manual work, and its links lead somewhere. `docs/contributing.md` has the conventions.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use orogen_testkit::test_data;

use crate::support::*;

/// The names that the manual gives to a user's files, and the packs of the test data that stand in for them.
const STAND_INS: [(&str, &str); 4] = [
    ("26.3.jar", "vanilla-26.3"),
    ("26.2.jar", "vanilla-26.2"),
    ("1.21.11.jar", "vanilla-1.21.11"),
    ("tectonic.zip", "tectonic-3-fork"),
];

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = [root.join("docs"), root].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The info string and the text of each fenced block.
fn fenced(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_at(block.find('\n').unwrap()))
}

/// Runs one page's commands, in order and in one folder.
struct Reader {
    folder: Folder,
    has_data: bool,
}

impl Reader {
    fn new(data: Option<&Path>) -> Self {
        let folder = Folder::new();
        for (data, (name, pack)) in data.iter().flat_map(|data| STAND_INS.map(|names| (data, names))) {
            symlink(data.join("packs").join(pack), folder.path(name)).unwrap();
        }
        Self { folder, has_data: data.is_some() }
    }

    fn shell(&self, line: &str) -> Command {
        let folder = Path::new(BINARY).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.folder.path("")).env("PATH", path).env("NO_COLOR", "1");
        shell
    }

    /// The steps of a block, up to the first that needs missing data. Later ones may build on that one.
    fn steps<'a>(&self, block: &'a str) -> impl Iterator<Item = &'a str> {
        let can_run = |step: &&str| self.has_data || !STAND_INS.iter().any(|(name, _)| step.contains(name));
        block.split("\n$ ").skip(1).take_while(can_run)
    }

    /// `step` is a command, and then the output that the page shows for it. An error says what happened instead.
    fn follow(&self, step: &str) -> Result<(), String> {
        let step = step.replace("\\\n", "");
        let (line, shown) = step.split_once('\n').unwrap_or((&step, ""));
        if ["orogen view", "orogen serve"].iter().any(|start| line.starts_with(start)) {
            return self.start_server(line);
        }
        let ran = Ran(self.shell(line).output().unwrap());
        let status = i32::from(line.ends_with("# fails"));
        let outputs = [ran.stdout(), ran.stderr() + &ran.stdout()];
        let is_shown = shown.trim().is_empty() || outputs.iter().any(|output| matches(output, shown));
        let passed = ran.0.status.code() == Some(status) && is_shown;
        passed.then_some(()).ok_or_else(|| format!("{line}\n{}\n{}", ran.0.status, outputs[1]))
    }

    /// It takes any free port, whichever the page names, and is stopped once it has printed its URL.
    fn start_server(&self, line: &str) -> Result<(), String> {
        let mut words: Vec<_> =
            line.split_whitespace().take_while(|word| !["#", "&"].contains(word)).collect();
        if let Some(option) = words.iter().position(|&word| word == "--listen") {
            words.drain(option..option + 2);
        }
        let mut command = self.shell(&format!("exec {} --listen 127.0.0.1:0", words.join(" ")));
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
        let started = lines.any(|line| line.contains("http://127.0.0.1:"));
        server.kill().unwrap();
        let ran = Ran(server.wait_with_output().unwrap());
        started.then_some(()).ok_or_else(|| format!("{line}\nit printed no URL\n{}", ran.stderr()))
    }
}

/// Whether `output` is `shown`, in which `…` stands for any text.
fn matches(output: &str, shown: &str) -> bool {
    let mut parts = shown.trim_end().split('…');
    let Some(rest) = output.trim_end().strip_prefix(parts.next().unwrap()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)).is_some_and(|rest| rest.ends_with(last))
}

#[test]
fn every_command_does_what_its_page_shows() {
    let (mut outcomes, data) = (Vec::new(), test_data());
    for (path, page) in pages() {
        let reader = Reader::new(data.as_deref());
        let on_page = |fault| format!("{}: {fault}", path.file_name().unwrap().display());
        for (info, text) in fenced(&page) {
            if let Some((_, file)) = info.split_once(" file=") {
                reader.folder.write(file, format!("{}\n", &text[1..]));
            } else if info == "console" {
                outcomes.extend(reader.steps(text).map(|step| reader.follow(step).map_err(on_page)));
            } else if ["", "sh", "bash", "shell"].contains(&info) {
                let untested =
                    text.lines().filter(|line| line.trim_start_matches("$ ").starts_with("orogen "));
                outcomes
                    .extend(untested.map(|line| Err(on_page(format!("{line}\nis not in a console block")))));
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
