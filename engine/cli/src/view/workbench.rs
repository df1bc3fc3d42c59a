//! What was last loaded from packs that keep changing.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use orogen::{Biomes, Dimension, Error, Function, Options, Packs, Step, Terrain};
use tokio::sync::watch;

use super::shelf::{Latest, Shelf};
use crate::graph::{FINAL_DENSITY, GraphArgs};

/// The packs of the command line. Whatever has loaded once stays in use while its files are broken.
pub struct Workbench {
    pub graph: GraphArgs,
    /// Changes with every save. It starts at the time, so that a page also notices a restart.
    pub revision: watch::Sender<u64>,
    shelves: Mutex<Shelves>,
}

/// The world that a page asks for. If it names neither part, the command line's is meant.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Choice {
    pub dimension: Option<String>,
    pub settings: Option<String>,
}

/// What a loaded thing is kept under.
#[derive(PartialEq, Eq)]
struct Key {
    choice: Choice,
    /// A function's name. Other things have none.
    name: String,
}

#[derive(Default)]
struct Shelves {
    packs: Latest<Packs>,
    dimensions: Shelf<Key, Dimension>,
    functions: Shelf<Key, Function>,
    fills: Shelf<Key, Terrain>,
    terrains: Shelf<Key, Terrain>,
    biomes: Shelf<Key, Biomes>,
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
        self.refresh_packs(&mut self.lock())
    }

    pub fn dimension(&self, choice: &Choice) -> Latest<Dimension> {
        self.load(|shelves| &mut shelves.dimensions, choice, "", Packs::dimension)
    }

    pub fn function(&self, choice: &Choice, name: &str) -> Latest<Function> {
        let load = |packs: &Packs, options: &Options| {
            // Any other name could be a path, and a page may read no file that the command line did not name.
            let is_offered = [FINAL_DENSITY, &self.graph.function].contains(&name)
                || function_names(packs).iter().chain(&noise_names(packs)).any(|id| id == name)
                || packs.noise_ids().iter().any(|id| id == name);
            if !is_offered {
                return Err(Error::Request(format!(
                    "the packs have no function `{name}`, and no such noise"
                )));
            }
            match packs.dimension(options) {
                Ok(dimension) => dimension.function(name),
                Err(error) if orogen::inspect::is_entry(name) => Err(error),
                // A function with a file of its own can be read in packs that make no world.
                Err(_) => packs.function(name, options),
            }
        };
        self.load(|shelves| &mut shelves.functions, choice, name, load)
    }

    /// The noise step alone.
    pub fn fill(&self, choice: &Choice) -> Latest<Terrain> {
        let load = |packs: &Packs, options: &Options| packs.dimension(options)?.bare_terrain();
        self.load(|shelves| &mut shelves.fills, choice, "", load)
    }

    /// Every step.
    pub fn terrain(&self, choice: &Choice) -> Latest<Terrain> {
        let load = |packs: &Packs, options: &Options| packs.dimension(options)?.terrain(Step::Terrain);
        self.load(|shelves| &mut shelves.terrains, choice, "", load)
    }

    pub fn biomes(&self, choice: &Choice) -> Latest<Biomes> {
        let load = |packs: &Packs, options: &Options| packs.dimension(options)?.biomes();
        self.load(|shelves| &mut shelves.biomes, choice, "", load)
    }

    fn lock(&self) -> MutexGuard<'_, Shelves> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refresh_packs(&self, shelves: &mut Shelves) -> Latest<Packs> {
        let revision = *self.revision.borrow();
        shelves.packs.refresh(revision, || self.graph.builder().open().map_err(|error| error.to_string()))
    }

    fn load<T: Clone>(
        &self,
        shelf: fn(&mut Shelves) -> &mut Shelf<Key, T>,
        choice: &Choice,
        name: &str,
        load: impl FnOnce(&Packs, &Options) -> Result<T, Error>,
    ) -> Latest<T> {
        let mut options = self.graph.options();
        if *choice != Choice::default() {
            options.dimension.clone_from(&choice.dimension);
            options.settings.clone_from(&choice.settings);
        }
        let mut shelves = self.lock();
        let packs = self.refresh_packs(&mut shelves);
        let slot = shelf(&mut shelves).slot(Key { choice: choice.clone(), name: name.to_owned() });
        slot.refresh(packs.tried(), || match (packs.error(), packs.value()) {
            (None, Some(packs)) => load(packs, &options).map_err(|error| error.to_string()),
            (error, _) => Err(error.unwrap_or_default().to_owned()),
        })
    }
}

/// The names of all functions: the settings' entries, then the files.
pub fn function_names(packs: &Packs) -> Vec<String> {
    [orogen::inspect::entries(packs), packs.function_ids()].concat()
}

/// The names of all noises, in the form that no function has.
pub fn noise_names(packs: &Packs) -> Vec<String> {
    packs.noise_ids().iter().map(|id| format!("noise/{id}")).collect()
}
