//! What was last loaded from packs that keep changing.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use orogen::{Error, Function, Options, Packs, Terrain};
use tokio::sync::watch;

use crate::graph::{FINAL_DENSITY, GraphArgs};

/// How many functions, and how many terrains, are kept.
const KEPT: usize = 32;

/// The packs of the command line. Whatever has loaded once stays in use while its files are broken.
pub struct Workbench {
    pub graph: GraphArgs,
    /// Changes with every save. It starts at the time, so that a page also notices a restart.
    pub revision: watch::Sender<u64>,
    shelves: Mutex<Shelves>,
}

#[derive(Default)]
struct Shelves {
    packs: Latest<Packs>,
    functions: Shelf<Function>,
    terrains: Shelf<Terrain>,
}

/// The outcome of loading one thing again and again.
#[derive(Clone)]
pub struct Latest<T> {
    /// What the last load that succeeded gave, and its revision.
    pub good: Option<(T, u64)>,
    /// Why the last load failed, if it did.
    pub error: Option<String>,
    tried: u64,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { good: None, error: None, tried: 0 }
    }
}

impl<T: Clone> Latest<T> {
    fn refresh(&mut self, revision: u64, load: impl FnOnce() -> Result<T, String>) -> Self {
        if self.tried != revision {
            self.error = load().map(|value| self.good = Some((value, revision))).err();
            self.tried = revision;
        }
        self.clone()
    }

    pub fn value(&self) -> Option<&T> {
        self.good.as_ref().map(|(value, _)| value)
    }

    /// The last good value, or the error if there has never been one.
    pub fn usable(self) -> anyhow::Result<T> {
        self.good.map(|(value, _)| value).ok_or_else(|| anyhow::Error::msg(self.error.unwrap_or_default()))
    }
}

/// By settings and name, the most recently used last.
struct Shelf<T>(Vec<(Key, Latest<T>)>);

type Key = (Option<String>, String);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Shelf<T> {
    fn slot(&mut self, key: Key) -> &mut Latest<T> {
        let known = self.0.iter().position(|(other, _)| *other == key);
        let slot = known.map_or_else(|| (key, Latest::default()), |index| self.0.remove(index));
        self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
        &mut self.0.push_mut(slot).1
    }
}

impl Workbench {
    pub fn new(graph: GraphArgs) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_millis() as u64);
        Self { graph, revision: watch::Sender::new(now), shelves: Mutex::default() }
    }

    /// Notes that the files have changed. They are read again when they are next wanted.
    pub fn invalidate(&self) {
        self.revision.send_modify(|revision| *revision += 1);
    }

    pub fn packs(&self) -> Latest<Packs> {
        self.open().1
    }

    pub fn function(&self, settings: Option<&str>, name: &str) -> Latest<Function> {
        let load = |packs: &Packs, options: &Options| {
            // Any other name could be a path, and a page may read no file that the command line did not name.
            if ![FINAL_DENSITY, &self.graph.function].contains(&name)
                && !layers(packs).iter().any(|id| id == name)
            {
                return Err(Error::Request(format!("the packs have no function `{name}`")));
            }
            packs.function(name, options)
        };
        self.load(|shelves| &mut shelves.functions, settings, name, load)
    }

    pub fn terrain(&self, settings: Option<&str>) -> Latest<Terrain> {
        self.load(|shelves| &mut shelves.terrains, settings, "", Packs::terrain)
    }

    fn open(&self) -> (MutexGuard<'_, Shelves>, Latest<Packs>) {
        let mut shelves = self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        let revision = *self.revision.borrow();
        let packs =
            shelves.packs.refresh(revision, || self.graph.builder().open().map_err(|e| e.to_string()));
        (shelves, packs)
    }

    fn load<T: Clone>(
        &self,
        shelf: fn(&mut Shelves) -> &mut Shelf<T>,
        settings: Option<&str>,
        name: &str,
        load: impl FnOnce(&Packs, &Options) -> Result<T, Error>,
    ) -> Latest<T> {
        let (mut shelves, packs) = self.open();
        let mut options = self.graph.options();
        options.settings = settings.map(str::to_owned).or(options.settings);
        // The default goes by its id, so that it is the same slot whether or not a page names it.
        let id = options.settings.as_deref().or_else(|| packs.value()?.default_settings());
        let slot = shelf(&mut shelves).slot((id.map(str::to_owned), name.to_owned()));
        slot.refresh(packs.tried, || match (&packs.error, packs.value()) {
            (None, Some(packs)) => load(packs, &options).map_err(|error| error.to_string()),
            (error, _) => Err(error.clone().unwrap_or_default()),
        })
    }
}

/// The names of all functions: the settings' entries, then the files.
pub fn layers(packs: &Packs) -> Vec<String> {
    [orogen::inspect::entries(packs), packs.function_ids()].concat()
}
