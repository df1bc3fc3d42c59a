//! Notices when a pack is saved.
//!
//! The system's events tell of most saves at once. They miss linked files, folders that are deleted and made again,
//! network drives and bursts that overflow a queue, so a slow poll runs beside them.

mod events;
mod stamp;

use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use self::events::{Change, Events};
use self::stamp::Stamp;
use crate::output;

/// On Windows, a folder that is watched keeps those above it from being renamed, and on some drives from being
/// deleted. That would break the tools that build packs, so there the poll works alone.
const HAS_EVENTS: bool = !cfg!(windows);

/// The shortest time between two polls of a root.
const POLL: Duration = Duration::from_millis(if HAS_EVENTS { 1000 } else { 100 });

/// Where a poll is slow, the rest after it is this many times as long.
const REST: u32 = 20;

/// Calls `changed` from another thread after each change to one of the packs or files at `paths`.
pub fn start(paths: &[PathBuf], changed: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut watch = Watch::new(paths)?;
    let home = env::current_dir();
    thread::spawn(move || {
        loop {
            watch.wait();
            // If the current folder was deleted and made again, relative paths still lead into the old one.
            if let Ok(home) = &home {
                _ = env::set_current_dir(home);
            }
            changed();
        }
    });
    Ok(())
}

/// One pack or file.
struct Root {
    path: PathBuf,
    /// How it was when its last change was reported.
    stamp: Stamp,
    /// Each root has its own, so that a large folder does not hold up a small one.
    next_poll: Instant,
}

impl Root {
    fn new(path: PathBuf) -> Self {
        Self { stamp: Stamp::of(on_disk(&path)), path, next_poll: Instant::now() + POLL }
    }

    /// Whether it has changed since the last call.
    fn poll(&mut self) -> bool {
        let start = Instant::now();
        let stamp = Stamp::of(on_disk(&self.path));
        self.next_poll = Instant::now() + POLL.max(REST * start.elapsed());
        std::mem::replace(&mut self.stamp, stamp) != stamp
    }
}

/// The archive that `path` leads into, or else `path`.
fn on_disk(path: &Path) -> &Path {
    path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path)
}

struct Watch {
    roots: Vec<Root>,
    events: Events,
}

impl Watch {
    fn new(paths: &[PathBuf]) -> io::Result<Self> {
        let roots =
            paths.iter().map(|path| path::absolute(path).map(Root::new)).collect::<io::Result<_>>()?;
        let mut watch = Self { roots, events: Events::default() };
        if let Err(error) = watch.listen() {
            output::warn(format_args!("a save may take a second to show, because watching fails: {error}"));
        }
        Ok(watch)
    }

    /// Asks for events from wherever the roots now are.
    fn listen(&mut self) -> notify::Result<()> {
        if !HAS_EVENTS {
            return Ok(());
        }
        self.events.listen(self.roots.iter().map(|root| on_disk(&root.path).canonicalize().ok()).collect())
    }

    /// Returns after the next change.
    fn wait(&mut self) {
        let must_listen_again = loop {
            let next_poll = self.roots.iter().map(|root| root.next_poll).min();
            let changes = self.events.next_save(next_poll.unwrap_or_else(|| Instant::now() + POLL));
            if !changes.is_empty() {
                // The poll must not report this save a second time.
                for (index, root) in self.roots.iter_mut().enumerate() {
                    if changes.iter().any(|change| change.root == index) {
                        root.poll();
                    }
                }
                break changes.iter().any(|&Change { ends_watch, .. }| ends_watch);
            }
            if self.poll() {
                break true;
            }
        };
        if must_listen_again {
            // The poll covers whatever cannot be watched.
            _ = self.listen();
        }
    }

    /// Polls the roots that are due, and says whether any has changed.
    fn poll(&mut self) -> bool {
        let now = Instant::now();
        let due = self.roots.iter_mut().filter(|root| root.next_poll <= now);
        due.map(Root::poll).filter(|&changed| changed).count() > 0
    }
}

/// Whether a file or folder of this name belongs to an editor or to version control.
fn is_scratch(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc;

    use tempfile::TempDir;

    use super::*;

    /// Long enough for a busy machine. Only a failing test waits for it.
    const DEADLINE: Duration = Duration::from_secs(60);

    fn write(path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Watches `pack`. The result waits until a change is reported while `file` holds a text, or is missing.
    fn watch(pack: &Path, file: &Path) -> impl Fn(Option<&str>) + use<> {
        let mut watch = Watch::new(&[pack.to_owned()]).unwrap();
        let file = file.to_owned();
        let (sender, texts) = mpsc::channel();
        thread::spawn(move || {
            loop {
                watch.wait();
                _ = sender.send(fs::read_to_string(&file).ok());
            }
        });
        move |text| while texts.recv_timeout(DEADLINE).expect("no change is reported").as_deref() != text {}
    }

    #[test]
    fn a_pack_is_followed_after_its_parent_is_rebuilt() {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("build/out/pack/data/a.json");
        write(&file, "1");
        let sees = watch(&folder.path().join("build/out/pack"), &file);
        fs::remove_dir_all(folder.path().join("build")).unwrap();
        sees(None);
        for text in ["22", "333"] {
            write(&file, text);
            sees(Some(text));
        }
    }

    #[test]
    fn a_path_into_an_archive_follows_the_archive() {
        let folder = TempDir::new().unwrap();
        let archive = folder.path().join("x.zip");
        write(&archive, "1");
        let sees = watch(&archive.join("sub/pack"), &archive);
        write(&archive, "22");
        sees(Some("22"));
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_file_is_followed_among_links_that_loop() {
        let folder = TempDir::new().unwrap();
        let pack = folder.path().join("pack");
        let target = folder.path().join("elsewhere/a.json");
        write(&pack.join("pack.mcmeta"), "{}");
        write(&target, "1");
        std::os::unix::fs::symlink(&target, pack.join("a.json")).unwrap();
        for name in ["left", "right"] {
            std::os::unix::fs::symlink(&pack, pack.join(name)).unwrap();
        }
        let sees = watch(&pack, &target);
        write(&target, "22");
        sees(Some("22"));
    }

    #[test]
    fn the_poll_passes_over_the_files_of_editors() {
        let folder = TempDir::new().unwrap();
        write(&folder.path().join("data/a.json"), "1");
        let before = Stamp::of(folder.path());
        for name in [".git/index", "data/a.json~", "data/#a.json#"] {
            write(&folder.path().join(name), "2");
        }
        assert_eq!(Stamp::of(folder.path()), before);
        write(&folder.path().join("data/b.json"), "1");
        assert_ne!(Stamp::of(folder.path()), before);
    }
}
