//! The system's events about files.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::is_scratch;

/// An editor saves in several steps. A save is over after this long without one.
const QUIET: Duration = Duration::from_millis(15);

/// Changes that never pause are still reported this often.
const PATIENCE: Duration = Duration::from_millis(500);

/// Something happened to a root, or inside it.
#[derive(Clone, Copy)]
pub struct Change {
    /// Its index.
    pub root: usize,
    /// Whether the root itself changed, after which the system may say no more about it.
    pub ends_watch: bool,
}

pub struct Events {
    watcher: Option<RecommendedWatcher>,
    sender: Sender<Change>,
    changes: Receiver<Change>,
}

impl Default for Events {
    fn default() -> Self {
        let (sender, changes) = mpsc::channel();
        Self { watcher: None, sender, changes }
    }
}

impl Events {
    /// Listens to the real paths of those `roots` that exist, in place of any earlier ones.
    pub fn listen(&mut self, roots: Vec<Option<PathBuf>>) -> notify::Result<()> {
        let sender = self.sender.clone();
        let watched = roots.clone();
        // The poll finds what an error or an overflow has lost.
        let report = move |event: notify::Result<Event>| {
            for change in event.iter().flat_map(|event| changes_of(event, &watched)) {
                _ = sender.send(change);
            }
        };
        // Links can make a small folder endless, so they are left to the poll.
        let config = Config::default().with_follow_symlinks(false);
        let watcher = self.watcher.insert(RecommendedWatcher::new(report, config)?);
        roots.iter().flatten().map(|root| watch(watcher, root)).fold(Ok(()), Result::and)
    }

    /// The changes of the next save, or none if it has not begun by `deadline`.
    pub fn next_save(&self, deadline: Instant) -> Vec<Change> {
        let Ok(first) = self.changes.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
            return Vec::new();
        };
        let end = Instant::now() + PATIENCE;
        let more = || (Instant::now() < end).then(|| self.changes.recv_timeout(QUIET).ok()).flatten();
        std::iter::once(first).chain(std::iter::from_fn(more)).collect()
    }
}

/// The parent is watched too, because editors and build tools replace a file or folder instead of writing to it.
fn watch(watcher: &mut impl Watcher, root: &Path) -> notify::Result<()> {
    let parent = root.parent().map_or(Ok(()), |parent| watcher.watch(parent, RecursiveMode::NonRecursive));
    if root.is_dir() { watcher.watch(root, RecursiveMode::Recursive) } else { parent }
}

fn changes_of(event: &Event, roots: &[Option<PathBuf>]) -> Vec<Change> {
    if matches!(event.kind, EventKind::Access(_)) {
        return Vec::new();
    }
    let change = |path: &Path, root: usize| {
        let within = path.strip_prefix(roots[root].as_ref()?).ok()?;
        (!within.iter().any(is_scratch)).then_some(Change { root, ends_watch: within.as_os_str().is_empty() })
    };
    event.paths.iter().flat_map(|path| (0..roots.len()).filter_map(|root| change(path, root))).collect()
}
