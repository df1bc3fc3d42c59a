//! Notices when a pack is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, EventKind, RecursiveMode, Watcher};

/// An editor saves in several steps. A save is over after this long without one.
const QUIET: Duration = Duration::from_millis(15);

/// Changes that never pause are still reported this often.
const PATIENCE: Duration = Duration::from_millis(500);

/// Calls `changed` from another thread after each change to one of the files or folders at `paths`.
pub fn start(paths: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<()> {
    let roots: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let (sender, changes) = mpsc::channel();
    let watched = roots.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if let Some(change) = event.map_or(Some(Change::Inside), |event| Change::of(&event, &watched)) {
            // The receiver lives as long as the watcher.
            let _ = sender.send(change);
        }
    })?;
    for root in &roots {
        watch(&mut watcher, root).with_context(|| format!("cannot watch {}", root.display()))?;
    }

    std::thread::spawn(move || {
        while let Ok(first) = changes.recv() {
            let start = Instant::now();
            let more = std::iter::from_fn(|| changes.recv_timeout(QUIET).ok());
            let greatest = more.take_while(|_| start.elapsed() < PATIENCE).fold(first, Change::max);
            if greatest == Change::Replaced {
                // A root that is missing now fails here. Its parent's watch reports when it comes back.
                roots.iter().for_each(|root| drop(watch(&mut watcher, root)));
            }
            changed();
        }
    });
    Ok(())
}

/// The parent is watched too, because editors and build tools replace a file or folder instead of writing to it.
fn watch(watcher: &mut impl Watcher, root: &Path) -> notify::Result<()> {
    let parent = root.parent().map_or(Ok(()), |parent| watcher.watch(parent, RecursiveMode::NonRecursive));
    if root.is_dir() { watcher.watch(root, RecursiveMode::Recursive) } else { parent }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Inside,
    /// A root itself changed, which may have ended the watch on it.
    Replaced,
}

impl Change {
    fn of(event: &Event, roots: &[PathBuf]) -> Option<Self> {
        if matches!(event.kind, EventKind::Access(_)) {
            return None;
        }
        let within =
            event.paths.iter().flat_map(|path| roots.iter().filter_map(|root| path.strip_prefix(root).ok()));
        let change = |path: &Path| if path.as_os_str().is_empty() { Self::Replaced } else { Self::Inside };
        within
            .filter(|path| !is_scratch(path))
            .map(change)
            .max()
            .or(event.need_rescan().then_some(Self::Replaced))
    }
}

/// Whether it belongs to an editor or to version control.
fn is_scratch(path: &Path) -> bool {
    path.iter()
        .map(|name| name.to_string_lossy())
        .any(|name| name.starts_with(['.', '#']) || name.ends_with('~'))
}
