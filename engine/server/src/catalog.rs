//! The worlds that are served.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::{fs, io};

use orogen::generators::{GeneratorId, TestWorld};
use orogen::world::{NewWorld, World, WorldError};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::hosted::Hosted;
use crate::{Config, ServeError, ids};

/// The id of the world that a server makes when it has no other.
const FIRST_WORLD: &str = "world";

/// How much of the hash of an id names a world's folder. It is enough that two ids never meet by chance.
const FOLDER_HASH_BYTES: usize = 8;

/// The worlds, the default first. None is ever removed.
pub struct Catalog {
    worlds: RwLock<Vec<Arc<Hosted>>>,
    /// Holds the test world that was booted into, which starts afresh each time.
    scratch: Option<TempDir>,
}

impl Catalog {
    pub fn open(config: &Config) -> Result<Self, ServeError> {
        let mut catalog = Self { worlds: RwLock::default(), scratch: None };
        for folder in &config.folders {
            catalog.open_world(folder, config)?;
        }
        for folder in created_worlds(config)? {
            if let Err(error) = catalog.open_world(&folder, config) {
                (config.warn)(&format!("a world is left out: {error}"));
            }
        }
        match config.default_world.as_deref() {
            Some(id) => catalog.boot_into(id, config)?,
            None if catalog.all().is_empty() => {
                catalog.create(&NewWorld::new(FIRST_WORLD, GeneratorId::default())?, config)?;
            }
            None => {}
        }
        Ok(catalog)
    }

    pub fn all(&self) -> Vec<Arc<Hosted>> {
        self.worlds.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn find(&self, id: &str) -> Option<Arc<Hosted>> {
        self.all().into_iter().find(|hosted| hosted.id() == id)
    }

    /// The id of a served world or a test world that `id` could be taken for.
    pub fn lookalike(&self, id: &str) -> Option<String> {
        self.known_ids().into_iter().find(|known| ids::look_alike(id, known))
    }

    /// Creates and serves a world. Its folder is named by a hash, so an id never becomes part of a path.
    pub fn create(&self, new: &NewWorld, config: &Config) -> Result<Arc<Hosted>, WorldError> {
        let hash: String =
            Sha256::digest(new.id())[..FOLDER_HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
        self.add(World::create_with(config.home.join(hash), new, &config.world)?, config)
    }

    /// Commits every world, and returns the first failure.
    pub fn flush(&self) -> Result<(), WorldError> {
        let results: Vec<_> = self.all().iter().map(|hosted| hosted.world.flush()).collect();
        results.into_iter().collect()
    }

    /// Those of the served worlds, and then of the test worlds.
    fn known_ids(&self) -> Vec<String> {
        let served = self.all().into_iter().map(|hosted| hosted.id().to_owned());
        served.chain(TestWorld::ALL.iter().map(|test| test.id.to_owned())).collect()
    }

    fn add(&self, world: World, config: &Config) -> Result<Arc<Hosted>, WorldError> {
        let hosted = Hosted::new(world, config)?;
        self.worlds.write().unwrap_or_else(PoisonError::into_inner).push(Arc::clone(&hosted));
        Ok(hosted)
    }

    fn open_world(&self, folder: &Path, config: &Config) -> Result<(), ServeError> {
        let world = World::open_with(folder, &config.world)?;
        let id = &world.info().id;
        if self.find(id).is_some() {
            let message =
                format!("the world in {} has the id {id:?}, as an earlier one does", folder.display());
            return Err(ServeError::Config(message));
        }
        self.add(world, config)?;
        Ok(())
    }

    fn boot_into(&mut self, id: &str, config: &Config) -> Result<(), ServeError> {
        match (self.find(id), TestWorld::find(id)) {
            (None, None) => {
                let ids = self.known_ids();
                return Err(ServeError::Config(format!("the default world {id:?} is not one of {ids:?}")));
            }
            (None, Some(test)) => {
                let scratch =
                    TempDir::with_prefix("orogen-").map_err(ServeError::system("make a temporary folder"))?;
                let world = World::create_with(&scratch, &NewWorld::test_copy(id, test)?, &config.world)?;
                self.add(world, config)?;
                self.scratch = Some(scratch);
            }
            (Some(hosted), Some(test)) if hosted.world.info().generator != test.generator => {
                return Err(ServeError::Config(format!(
                    "{id:?} is a test world's id, but a stored world has it too"
                )));
            }
            (Some(_), Some(_)) => (config.warn)(&format!(
                "{id:?} is a stored world, so it does not start afresh as the test world of that id would; \
                 it is served with its edits"
            )),
            (Some(_), None) => {}
        }
        self.worlds.get_mut().unwrap_or_else(PoisonError::into_inner).sort_by_key(|hosted| hosted.id() != id);
        Ok(())
    }
}

/// The worlds' folders in the server's home, oldest first, but for those that it was also given by name.
fn created_worlds(config: &Config) -> Result<Vec<PathBuf>, ServeError> {
    let listed =
        fs::read_dir(&config.home).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut folders: Vec<_> = match listed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        listed => listed.map_err(ServeError::system(format!("read {}", config.home.display())))?,
    };
    let given: Vec<_> = config.folders.iter().flat_map(fs::canonicalize).collect();
    folders.retain(|folder| {
        World::exists(folder) && fs::canonicalize(folder).is_ok_and(|real| !given.contains(&real))
    });
    folders.sort_by_cached_key(|folder| {
        (fs::metadata(folder).and_then(|facts| facts.created()).ok(), folder.clone())
    });
    Ok(folders)
}
