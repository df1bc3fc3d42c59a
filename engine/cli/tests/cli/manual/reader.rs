//! Follows the commands of a page, as its reader would.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::support::*;

/// The names that the manual gives to a user's files, and the packs of the test data that stand in for them.
const STAND_INS: [(&str, &str); 4] = [
    ("26.3.jar", "vanilla-26.3"),
    ("26.2.jar", "vanilla-26.2"),
    ("1.21.11.jar", "vanilla-1.21.11"),
    ("tectonic.zip", "tectonic-3-fork"),
];

/// The programs that pages use and that a machine may lack.
const TOOLS: [&str; 2] = ["curl", "sqlite3"];

/// Where the manual says that `orogen serve` is.
const SERVER: &str = "http://127.0.0.1:8642";
const LOOPBACK: &str = "http://127.0.0.1:";

/// Runs one page's commands, in order and in one folder.
pub struct Reader {
    pub folder: Folder,
    has_data: bool,
    /// The last server that the page started with `&`.
    server: Option<Server>,
}

/// A running `orogen view` or `orogen serve`, which is stopped when it is dropped.
struct Server {
    process: Child,
    url: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Reader {
    pub fn new(data: Option<&Path>) -> Self {
        let folder = Folder::new();
        for (data, (name, pack)) in data.iter().flat_map(|data| STAND_INS.map(|names| (data, names))) {
            symlink(data.join("packs").join(pack), folder.path(name)).unwrap();
        }
        Self { folder, has_data: data.is_some(), server: None }
    }

    fn shell(&self, line: &str) -> Command {
        let folder = Path::new(BINARY).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.folder.path("")).env("PATH", path).env("NO_COLOR", "1");
        shell.env("OROGEN_TOKEN", "the-token-of-the-manual").env("no_proxy", "*");
        shell
    }

    /// The steps of a block, up to the first that needs missing data. Later ones may build on that one.
    pub fn steps<'a>(&self, block: &'a str) -> Vec<&'a str> {
        let can_run = |step: &&str| self.has_data || !STAND_INS.iter().any(|(name, _)| step.contains(name));
        block.split("\n$ ").skip(1).take_while(can_run).collect()
    }

    /// `step` is a command, and then the output that the page shows for it. An error says what happened instead.
    pub fn follow(&mut self, step: &str) -> Result<(), String> {
        let step = step.replace("\\\n", "");
        let (line, shown) = step.split_once('\n').unwrap_or((&step, ""));
        if ["orogen view", "orogen serve"].iter().any(|start| line.starts_with(start)) {
            return self.start_server(line);
        }
        if let Some(tool) = TOOLS.iter().find(|tool| line.contains(*tool) && !self.has(tool)) {
            // The test harness would swallow `eprintln!`.
            let _ = writeln!(io::stderr(), "SKIPPED {line}: {tool} is not installed");
            return Ok(());
        }
        let script = match &self.server {
            Some(server) => line.replace(SERVER, &server.url),
            None if line.contains(SERVER) => return Err(format!("{line}\nfollows no `orogen serve &`")),
            None => line.to_owned(),
        };
        let ran = Ran(self.shell(&script).output().unwrap());
        let status = i32::from(line.ends_with("# fails"));
        let outputs = [ran.stdout(), ran.stderr() + &ran.stdout()];
        let is_shown = shown.trim().is_empty() || outputs.iter().any(|output| matches(output, shown));
        let passed = ran.0.status.code() == Some(status) && is_shown;
        passed.then_some(()).ok_or_else(|| format!("{line}\n{}\n{}", ran.0.status, outputs[1]))
    }

    fn has(&self, tool: &str) -> bool {
        self.shell(&format!("command -v {tool}")).output().unwrap().status.success()
    }

    /// It takes any free port, whichever the page names. Without `&`, it is stopped once it has printed its URL.
    fn start_server(&mut self, line: &str) -> Result<(), String> {
        self.server = None;
        let mut words: Vec<_> = line.split_whitespace().take_while(|word| *word != "#").collect();
        let stays = words.pop_if(|word| *word == "&").is_some();
        if let Some(option) = words.iter().position(|&word| word == "--listen") {
            words.drain(option..option + 2);
        }
        let mut command = self.shell(&format!("exec {} --listen 127.0.0.1:0 2>server.log", words.join(" ")));
        let process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Server { process, url: String::new() };
        let mut lines = BufReader::new(server.process.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            let (_, rest) = line.split_once(LOOPBACK)?;
            Some(rest.chars().take_while(char::is_ascii_digit).collect::<String>())
        });
        let log = || String::from_utf8_lossy(&self.folder.read("server.log")).into_owned();
        let port = port.ok_or_else(|| format!("{line}\nit printed no URL\n{}", log()))?;
        server.url = format!("{LOOPBACK}{port}");
        self.server = stays.then_some(server);
        Ok(())
    }
}

/// Whether `output` is `shown`, in which `…` stands for any text.
fn matches(output: &str, shown: &str) -> bool {
    let mut parts = shown.trim_end().split('…');
    let Some(rest) = output.trim_end().strip_prefix(parts.next().unwrap()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)).is_some_and(|rest| rest.ends_with(last))
}
