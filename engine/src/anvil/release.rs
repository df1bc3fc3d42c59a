//! The releases that a save can be for, and how their saves differ.

use orogen_frontend::version::GameVersion;

use super::{ExportError, refusal};

/// A release of the game. It trusts a file's data version, so that must match the way in which the file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Release {
    pub name: &'static str,
    pub data_version: i32,
}

const V1_21_9: i32 = 4554;
const V26_1: i32 = 4786;
const V26_3: i32 = 5023;

/// Oldest first.
const RELEASES: [(&str, i32); 17] = [
    ("1.21", 3953),
    ("1.21.1", 3955),
    ("1.21.2", 4080),
    ("1.21.3", 4082),
    ("1.21.4", 4189),
    ("1.21.5", 4325),
    ("1.21.6", 4435),
    ("1.21.7", 4438),
    ("1.21.8", 4440),
    ("1.21.9", V1_21_9),
    ("1.21.10", 4556),
    ("1.21.11", 4671),
    ("26.1", V26_1),
    ("26.1.1", 4788),
    ("26.1.2", 4790),
    ("26.2", 4903),
    ("26.3", V26_3),
];

impl Release {
    fn all() -> impl DoubleEndedIterator<Item = Self> {
        RELEASES.into_iter().map(|(name, data_version)| Self { name, data_version })
    }

    #[cfg(feature = "world")]
    pub fn newest() -> Self {
        Self::all().next_back().expect("there are releases")
    }

    /// The release with this name, or else the first with this pack format.
    pub fn find(text: &str) -> Result<Self, ExportError> {
        let format = text.parse().ok();
        let found = Self::all().find(|release| release.name == text.trim());
        found.or_else(|| Self::all().find(|release| Some(release.format()) == format)).ok_or_else(|| {
            refusal(format!("saves can be written for the releases from 1.21 to 26.3, and not for `{text}`"))
        })
    }

    /// The format of its data packs.
    pub fn format(self) -> GameVersion {
        self.name.parse().expect("the frontend knows every release")
    }

    /// Whether `level.dat` has the spawn as one compound.
    pub fn has_spawn_compound(self) -> bool {
        self.data_version >= V1_21_9
    }

    /// Whether every dimension is under `dimensions`, and the generators have a file of their own.
    pub fn has_new_layout(self) -> bool {
        self.data_version >= V26_1
    }

    /// The keys of a block's id and of its properties, in a palette.
    pub fn block_keys(self) -> [&'static str; 2] {
        if self.data_version >= V26_3 { ["id", "properties"] } else { ["Name", "Properties"] }
    }

    /// The status of a chunk that has its caves, and waits for its features.
    pub fn status_after_carvers(self) -> &'static str {
        if self.data_version >= V26_3 { "minecraft:terrain" } else { "minecraft:carvers" }
    }

    /// Where a save has the region files of the dimension with the full id `dimension`.
    pub fn region_folder(self, dimension: &str) -> String {
        match dimension {
            "minecraft:overworld" if !self.has_new_layout() => "region".to_owned(),
            "minecraft:the_nether" if !self.has_new_layout() => "DIM-1/region".to_owned(),
            "minecraft:the_end" if !self.has_new_layout() => "DIM1/region".to_owned(),
            _ => format!("dimensions/{}/region", dimension.replacen(':', "/", 1)),
        }
    }
}
