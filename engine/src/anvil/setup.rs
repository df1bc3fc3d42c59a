//! What the game needs to go on where the export ends: the seed, the dimensions and the packs.

use std::collections::BTreeMap;

use orogen_frontend::diagnostic::LoadError;
use orogen_frontend::dimension::{OVERWORLD, default_definitions};
use orogen_frontend::source::pack::{Registry, full_id};
use orogen_frontend::version::GameVersion;
use serde_json::Value;

use super::datapack::DataPack;
use super::{ExportError, files, refusal};
use crate::{Dimension, Error, Options, Packs, Terrain, embedded};

/// The name of the pack that has the files which Orogen adds.
const OWN_PACK: &str = "orogen";

pub(super) struct Setup {
    pub seed: i64,
    /// The full id of the exported dimension, in the save.
    pub dimension: String,
    /// An object with the definition of each dimension, by its id.
    pub definitions: Value,
    /// The lowest first.
    pub packs: Vec<DataPack>,
    pub notes: Vec<String>,
}

impl Setup {
    /// The game's own three dimensions, of which the overworld is exported.
    pub fn vanilla(seed: i64) -> Self {
        Self {
            seed,
            dimension: OVERWORLD.to_owned(),
            definitions: default_definitions(),
            packs: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// A world with all the dimensions of the packs, and a copy of each pack.
    pub fn of_packs(dimension: &Dimension, terrain: &Terrain, seed: i64) -> Result<Self, ExportError> {
        let packs = dimension.packs();
        let options = dimension.options();
        let id = dimension.id().ok_or_else(|| refusal("no dimension has these noise settings"))?;
        let mut setup = Self::vanilla(seed);
        for other in packs.0.dimension_ids(options.preset.as_deref()) {
            if let Some(definition) = packs.0.definition(&other, options.preset.as_deref()) {
                setup.definitions[other] = definition;
            }
        }

        let copies = packs.0.copies().map_err(|error| Error::from(LoadError { diagnostics: vec![error] }))?;
        for mut copy in copies {
            if copy.name == embedded::NAME {
                // The built-in generators' functions have a node type that the game lacks.
                copy.files.retain(|path, _| terrain.files().contains_key(path));
                copy.files.remove(&Registry::Dimension.path(embedded::DIMENSION));
                copy.name = OWN_PACK.to_owned();
            }
            setup.packs.push(DataPack::new(
                &copy.name,
                copy.is_archive,
                copy.files,
                packs.0.game(),
                &setup.packs,
            ));
        }
        if let Some(name) = packs.0.unpacked_game() {
            setup
                .notes
                .push(format!("`{name}` is taken for the game's own data, so the save has no copy of it"));
        }
        let mut own_files = BTreeMap::new();
        setup.choose(packs, id, options, &mut own_files)?;
        setup.add_own_pack(own_files, packs.0.game());
        Ok(setup)
    }

    /// Makes `id` the exported dimension, as `packs` and `options` define it. `own_files` go above all packs.
    pub fn choose(
        &mut self,
        packs: &Packs,
        id: &str,
        options: &Options,
        own_files: &mut BTreeMap<String, Vec<u8>>,
    ) -> Result<(), ExportError> {
        let has_file = packs.0.contains(Registry::Dimension, id);
        let path = Registry::Dimension.path(id);
        self.dimension = id.to_owned();
        match packs.0.definition(id, options.preset.as_deref()) {
            Some(mut definition) => {
                if let Some(settings) = &options.settings {
                    definition["generator"]["settings"] = full_id(settings).into();
                    // In the game a dimension's file wins over `level.dat`.
                    own_files.extend(has_file.then(|| (path.clone(), definition.to_string().into_bytes())));
                }
                // Players start in the overworld, and the embedded pack's dimension has the same height.
                if id == embedded::DIMENSION && !packs.dimensions().iter().any(|id| id == OVERWORLD) {
                    definition["type"] = OVERWORLD.into();
                    own_files.remove(&path);
                    self.definitions = self.definitions_without(id);
                    self.dimension = OVERWORLD.to_owned();
                }
                self.definitions[&self.dimension] = definition;
            }
            // The game will read the file itself.
            None if has_file && options.settings.is_none() => {}
            None => {
                return Err(refusal(format!(
                    "the definition of {id} nests too deeply for a save; give its noise settings a file of their own"
                )));
            }
        }
        if !self.is_overworld() {
            self.notes.push(format!(
                "players start in the overworld; `/execute in {id} run tp @s ~ ~ ~` leads here"
            ));
        }
        Ok(())
    }

    fn definitions_without(&self, id: &str) -> Value {
        let all = self.definitions.as_object().into_iter().flatten();
        all.filter(|(other, _)| *other != id)
            .map(|(other, definition)| (other.clone(), definition.clone()))
            .collect()
    }

    pub fn add_own_pack(&mut self, files: BTreeMap<String, Vec<u8>>, game: GameVersion) {
        if !files.is_empty() {
            self.packs.push(DataPack::new(OWN_PACK, false, files, game, &self.packs));
        }
    }

    pub fn is_overworld(&self) -> bool {
        self.dimension == OVERWORLD
    }

    /// Of the definitions and the packs' contents.
    pub fn fingerprint(&self) -> u32 {
        let definitions = self.definitions.to_string();
        let files = self.packs.iter().flat_map(|pack| &pack.files);
        let pieces = files.flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        files::fingerprint(pieces.chain([definitions.as_bytes()]))
    }
}
