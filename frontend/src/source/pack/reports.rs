//! What the game's data generator wrote before 1.19.3, when the jars held no world-generation files.
//!
//! It put them under `reports`, and only the tags under `data`.

use super::container::Container;
use super::tree::join;
use crate::diagnostic::Diagnostic;
use crate::version::GameVersion;

/// Where each version wrote what a pack would have in `data/minecraft`.
const LAYOUTS: [(&str, GameVersion); 2] = [
    ("generated/reports/worldgen/minecraft", GameVersion::V1_18_2),
    ("generated/reports/minecraft", GameVersion::V1_19),
];

/// The generator's output, seen as a pack.
pub(super) struct Reports {
    /// The folder that stands for `data/minecraft`.
    folder: String,
    /// The version that has this layout.
    pub game: GameVersion,
}

impl Reports {
    /// Looks for either layout. `container` may be any of the folders on the way down it.
    pub fn find(container: &Container) -> Result<Option<Self>, Diagnostic> {
        let own_path = std::path::absolute(&container.name).unwrap_or_default();
        for (layout, game) in LAYOUTS {
            let steps: Vec<&str> = layout.split('/').collect();
            // The last two steps tell the layouts from one another, and from a pack's `data/minecraft`.
            let telling_end = steps[steps.len() - 2..].join("/");
            for first in 0..=steps.len() {
                let folder = steps[first..].join("/");
                if own_path.join(&folder).ends_with(&telling_end)
                    && !container.list(&join(&folder, "worldgen"))?.is_empty()
                {
                    return Ok(Some(Self { folder, game }));
                }
            }
        }
        Ok(None)
    }

    /// Where a pack's `path` is in the output.
    ///
    /// The dimensions of 1.18.2's output are left out. They are the game's own, but with a seed of 0 that would take
    /// the place of the world's.
    pub fn real_path(&self, path: &str) -> String {
        let inside = path.strip_prefix("data/minecraft/");
        let is_reported =
            |inside: &&str| matches!(inside.split('/').next(), Some("worldgen" | "dimension_type"));
        inside.filter(is_reported).map_or_else(|| path.to_owned(), |inside| join(&self.folder, inside))
    }
}
