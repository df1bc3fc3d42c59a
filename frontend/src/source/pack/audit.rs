//! What only a check asks of the packs, and the mistakes in the order of a stack.

use rustc_hash::FxHashSet;

use super::id::Registry;
use super::layer::Layer;
use super::single::Files;
use super::{Pack, Packs};
use crate::diagnostic::Diagnostic;
use crate::version::GameVersion;

/// The noises that the game's surface step reads by itself. A pack that stands alone has its own of each.
const SURFACE_NOISES: [&str; 9] = [
    "minecraft:badlands_pillar",
    "minecraft:badlands_pillar_roof",
    "minecraft:badlands_surface",
    "minecraft:clay_bands_offset",
    "minecraft:iceberg_pillar",
    "minecraft:iceberg_pillar_roof",
    "minecraft:iceberg_surface",
    "minecraft:surface",
    "minecraft:surface_secondary",
];

impl Packs {
    /// A warning if `pack`, which has `files` and is about to go on top, seems to belong lower down.
    pub(super) fn order_warning(&self, pack: &Pack, files: &Files) -> Option<Diagnostic> {
        let is_surface_noise = |(registry, id): &&(Registry, String)| {
            *registry == Registry::Noise && SURFACE_NOISES.contains(&id.as_str())
        };
        let loser = |(registry, id): &(Registry, String)| Some(&self.packs[self.winner(*registry, id)?.pack]);
        let name = pack.name();
        let (message, help) = if pack.meta.jar.is_some() {
            let replaced = files.keys().filter(|key| !key.0.is_tags() && !is_surface_noise(key));
            replaced.filter_map(loser).find(|loser| loser.meta.jar.is_none())?;
            (
                format!("the game's data in `{name}` replaces files of an earlier pack"),
                "a later pack wins, so give the jar first",
            )
        } else {
            let losers = files.keys().filter(is_surface_noise).filter_map(loser);
            if losers.filter(|loser| loser.is_vanilla()).count() < SURFACE_NOISES.len() || pack.is_vanilla() {
                return None;
            }
            (
                format!(
                    "`{name}` replaces all nine of the game's surface noises, which changes the soil, clay bands, pillars and icebergs of every dimension"
                ),
                "if it has them only so that it can stand alone, give it before the game's data, or remove them",
            )
        };
        Some(Diagnostic::warning("pack-order", message).with_help(help))
    }

    /// A warning for each folder that the game would ignore for a symbolic link, as it has done since 1.20.
    pub(crate) fn link_warnings(&self) -> Vec<Diagnostic> {
        let checked =
            self.packs.iter().filter(|pack| pack.meta.is_data_pack() && self.game >= GameVersion::V1_20);
        checked.filter_map(|pack| pack.container.link_warning()).collect()
    }

    /// The ids of the placed features in any pack or overlay. Their files are never read.
    pub(crate) fn placed_features(&self) -> FxHashSet<String> {
        let mut ids = FxHashSet::default();
        for pack in &self.packs {
            for folder in pack.overlay_folders().unwrap_or_default().into_iter().chain([String::new()]) {
                ids.extend(
                    Layer::unread_ids(&pack.container, &folder, "worldgen/placed_feature")
                        .unwrap_or_default(),
                );
            }
        }
        ids
    }

    /// Whether the pack called `name` says that it is for a version before 1.18.2.
    pub(crate) fn claims_to_be_too_old(&self, name: &str) -> bool {
        let format = self.level_of(name).and_then(|level| self.packs[level].meta.format());
        format.is_some_and(|format| format < GameVersion::V1_18_2)
    }

    /// Whether the pack called `name` is the data of another version of the game than the one whose rules apply. It then
    /// only stands in for that version's.
    pub(crate) fn is_a_stand_in(&self, name: &str) -> bool {
        let Some(pack) = self.level_of(name).map(|level| &self.packs[level]) else { return false };
        pack.meta.jar.or(pack.meta.format()).is_some_and(|format| format != self.game) && pack.is_vanilla()
    }

    /// Whether the pack called `name` is made of files in memory.
    pub(crate) fn is_in_memory(&self, name: &str) -> bool {
        self.level_of(name).is_some_and(|level| self.packs[level].container.is_in_memory())
    }
}
