//! Why an id has no file.

use super::id::{Registry, full_id, is_valid_id, split};
use super::tree::join;
use super::{Pack, Packs, meta};
use crate::version::GameVersion;

/// Noises that only the game's own data has.
const VANILLA_ONLY: [&str; 3] = ["clay_bands_offset", "iceberg_pillar", "soul_sand_layer"];

impl Pack {
    /// Whether it is the game's own data.
    pub(super) fn is_vanilla(&self) -> bool {
        VANILLA_ONLY.iter().all(|id| self.container.has_file(&Registry::Noise.path(id)))
    }
}

impl Packs {
    /// Whether the game's own data is among the packs. Terrain packs replace many of its files, but leave
    /// alone the noises of its surface rules, which nothing else refers to.
    pub fn has_vanilla(&self) -> bool {
        let is_given = |id: &str| {
            self.contains(Registry::Noise, id) || self.hidden.contains_key(&(Registry::Noise, full_id(id)))
        };
        VANILLA_ONLY.into_iter().all(is_given)
    }

    /// Whether the game's own data has a file for `id`, or might if it were given.
    pub(crate) fn may_be_vanilla(&self, registry: Registry, id: &str) -> bool {
        split(id).0 == "minecraft"
            && self.vanilla().is_none_or(|pack| pack.container.has_file(&registry.path(id)))
    }

    /// The name of the pack that is the game's own data, if one is.
    pub(crate) fn game_pack(&self) -> Option<&str> {
        self.vanilla().map(Pack::name)
    }

    /// Whether the game's data has its placed features, which an export for terrain alone leaves out.
    pub(crate) fn has_the_games_features(&self) -> bool {
        const IN_EVERY_VERSION: &str = "data/minecraft/worldgen/placed_feature/ore_dirt.json";
        self.vanilla().is_some_and(|pack| pack.container.has_file(IN_EVERY_VERSION))
    }

    fn vanilla(&self) -> Option<&Pack> {
        self.packs.iter().find(|pack| pack.is_vanilla())
    }

    /// The ids of a registry's files that are surely not the game's own, sorted.
    pub fn added_ids(&self, registry: Registry) -> Vec<String> {
        let mut ids = self.ids(registry);
        ids.retain(|id| !self.may_be_vanilla(registry, id));
        ids
    }

    /// What to do about `id` having no file, if the packs show a cause: a filter, an overlay that is off, or
    /// the game's data not being given.
    pub fn explain_absence(&self, registry: Registry, id: &str) -> Option<String> {
        if !is_valid_id(id) {
            return None;
        }
        if let Some(&pack) = self.hidden.get(&(registry, full_id(id))) {
            return Some(format!(
                "the `filter` in the `{}` of `{}` hides it",
                meta::MCMETA,
                self.packs[pack].name()
            ));
        }
        let needs_vanilla = split(id).0 == "minecraft" && !self.has_vanilla();
        if needs_vanilla {
            return Some(match self.packs.iter().find(|pack| pack.meta.jar.is_some()) {
                Some(jar) if self.game.major <= GameVersion::V1_19.major => format!(
                    "the vanilla data is missing: jars before 1.19.3, as `{}` seems to be, do not hold it; \
                     export it with the game's data generator, and pass its `generated` folder first with `--pack`",
                    jar.name()
                ),
                Some(_) => return None,
                None => format!(
                    "the vanilla data was not given: pass the client or server jar of Minecraft {} first, as \
                     in `--pack .minecraft/versions/{0}/{0}.jar`",
                    self.game
                ),
            });
        }
        let path = registry.path(id);
        self.packs.iter().rev().find_map(|pack| {
            let folders = pack.overlay_folders().ok()?;
            let folder = folders.iter().find(|folder| pack.container.has_file(&join(folder, &path)))?;
            Some(format!("`{}` has it in an overlay that is off: pass `--overlay {folder}`", pack.name()))
        })
    }
}
