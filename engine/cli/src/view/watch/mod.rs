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

/// The shortest time between two polls.
const POLL: Duration = Duration::from_secs(1);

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
}

impl Root {
    /// Whether it has changed since the last call.
    fn poll(&mut self) -> bool {
        let stamp = Stamp::of(on_disk(&self.path));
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
    next_poll: Instant,
}

impl Watch {
    fn new(paths: &[PathBuf]) -> io::Result<Self> {
        let root = |path| path::absolute(path).map(|path| Root { stamp: Stamp::of(on_disk(&path)), path });
        let roots = paths.iter().map(root).collect::<io::Result<_>>()?;
        let mut watch = Self { roots, events: Events::default(), next_poll: Instant::now() + POLL };
        if let Err(error) = watch.listen() {
            output::warn(format_args!("a save may take a second to show, because watching fails: {error}"));
        }
        Ok(watch)
    }

    /// Asks for events from wherever the roots now are.
    fn listen(&mut self) -> notify::Result<()> {
        self.events.listen(self.roots.iter().map(|root| on_disk(&root.path).canonicalize().ok()).collect())
    }

    /// Returns after the next change.
    fn wait(&mut self) {
        let must_listen_again = loop {
            let changes = self.events.next_save(self.next_poll);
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

    /// Whether any root has changed.
    fn poll(&mut self) -> bool {
        let start = Instant::now();
        let changed = self.roots.iter_mut().map(Root::poll).filter(|&changed| changed).count();
        self.next_poll = Instant::now() + POLL.max(REST * start.elapsed());
        changed > 0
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
        for text in ["2", "3"] {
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
        write(&archive, "2");
        sees(Some("2"));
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
