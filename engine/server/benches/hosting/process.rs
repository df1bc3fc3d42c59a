//! Child processes, and what they use.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

/// This program, run as `child`. It is killed when this is dropped.
pub struct Process(Child);

impl Process {
    /// Returns once the child has printed a line, and with that line.
    pub fn start(args: &[&str]) -> (Self, String) {
        let mut command = Command::new(env::current_exe().unwrap());
        let mut child = Self(command.arg("child").args(args).stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(child.0.stdout.take().unwrap()).lines().next();
        (child, line.expect("the child failed").unwrap())
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// `VmRSS` is a process's resident memory, and `VmHWM` the peak of that.
pub fn megabytes(process: u32, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// The processor time of a process's living threads.
pub fn processor_seconds(process: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    threads.map(|thread| thread_seconds(&thread.path().to_string_lossy())).sum()
}

/// The processor time of the thread with this folder in `/proc`. A process's own stands for its first thread.
pub fn thread_seconds(folder: &str) -> f64 {
    let line = fs::read_to_string(format!("{folder}/schedstat")).ok();
    line.and_then(|line| line.split(' ').next()?.parse::<f64>().ok()).map_or(0.0, |nanos| nanos / 1e9)
}
