//! Stacks of data packs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, LoadError};
use crate::host::NodeType;
use crate::limits::Limits;
use crate::version::GameVersion;

/// Where a pack is.
#[derive(Clone, Debug)]
pub enum PackSource {
    /// A folder, zip, client jar or server jar.
    Path(PathBuf),
    /// Files by their paths in the pack, such as `data/t/worldgen/noise/n.json`.
    Memory {
        /// What messages call the pack.
        name: String,
        /// Paths and contents.
        files: Vec<(String, Cow<'static, [u8]>)>,
    },
    /// The bytes of a zip or jar.
    Archive {
        /// What messages call the pack.
        name: String,
        /// The whole archive.
        bytes: Arc<[u8]>,
    },
}

/// How a stack of packs is read.
#[derive(Clone, Default)]
pub struct PackOptions {
    /// Whose rules apply. By default the packs tell, and with no packs it is 26.3.
    pub game: Option<GameVersion>,
    /// Overlay folders to switch on, above those that apply by themselves.
    pub overlays: Vec<String>,
    /// The limits on loading.
    pub limits: Limits,
    /// The host's node types, by id.
    pub node_types: BTreeMap<String, Arc<dyn NodeType>>,
}

/// A kind of file that ids name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after its folder")]
pub enum Registry {
    DensityFunction,
    Noise,
    NoiseSettings,
}

/// An open stack of packs. Files are read when a load reaches them.
#[derive(Debug)]
pub struct Packs {}

impl Packs {
    /// Opens `sources`, of which a later one wins. There may be none.
    pub fn open(_sources: Vec<PackSource>, _options: PackOptions) -> Result<Self, LoadError> {
        unimplemented!()
    }

    /// Whose rules apply.
    pub fn game(&self) -> GameVersion {
        unimplemented!()
    }

    /// The limits that the packs were opened with.
    pub fn limits(&self) -> &Limits {
        unimplemented!()
    }

    /// What was odd about the packs themselves.
    pub fn warnings(&self) -> &[Diagnostic] {
        unimplemented!()
    }

    /// The full ids of a registry's files, sorted.
    pub fn ids(&self, _registry: Registry) -> Vec<String> {
        unimplemented!()
    }

    /// Whether a registry has a file for `id`.
    pub fn contains(&self, _registry: Registry, _id: &str) -> bool {
        unimplemented!()
    }
}
