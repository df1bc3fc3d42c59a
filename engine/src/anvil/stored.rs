//! A stored world, with its edits.

use std::collections::BTreeMap;
use std::ops::Range;

use orogen_frontend::dimension::OVERWORLD;
use orogen_frontend::source::json::Document;
use orogen_frontend::source::pack::{Registry, full_id};
use serde_json::{Value, json};

use super::chunk::ChunkFormat;
use super::pipeline::{Chunks, Source};
use super::release::Release;
use super::save::Contents;
use super::setup::Setup;
use super::{Export, ExportError, ExportOptions, files, refusal, region};
use crate::world::{StoredPack, Survey, WorldInfo, WorldReader};
use crate::{Limits, Options, PacksBuilder, Step, embedded};

/// The heights of the game's overworld, and those that any dimension may have.
const OVERWORLD_HEIGHTS: Range<i32> = -64..320;
const POSSIBLE_HEIGHTS: Range<i32> = -2032..2032;

/// The type of a dimension that is too tall for the game's overworld.
const TALL_TYPE: &str = "orogen:tall";

impl Export {
    /// All the chunks that a stored world has, with their edits. The blocks and biomes of the built-in generators
    /// become the game's nearest ones.
    ///
    /// The game continues the terrain of a `minecraft_v2` world, if the save is for the world's version. It has no
    /// generator for any other, so there is void around the export.
    ///
    /// # Errors
    /// If the world is damaged, has no chunks or is too tall for the game, `options.game` is not a release from 1.21
    /// to 26.3, or `options.packs` are not the world's.
    pub fn of_world(world: WorldReader, options: &ExportOptions) -> Result<Self, ExportError> {
        let info = world.info();
        let pack = world.pack();
        let of_pack = pack.and_then(|pack| Release::find(&pack.game).ok());
        let asked = options.game.as_deref().map(Release::find).transpose()?;
        let release = asked.or(of_pack).unwrap_or_else(Release::newest);
        let is_packs_version = of_pack.is_some_and(|own| own.format() == release.format());
        let continued = pack.filter(|pack| pack.dimension.is_some() && is_packs_version);

        let own_heights = info.min_y..info.min_y.saturating_add_unsigned(info.height);
        let (setup, heights) = match (continued, &options.packs) {
            (Some(pack), Some(packs)) => (with_whole_packs(pack, packs, info.seed)?, own_heights),
            (Some(pack), None) => (with_stored_files(pack, info.seed)?, own_heights),
            (None, None) => in_the_void(info, own_heights, release)?,
            (None, Some(_)) => {
                return Err(refusal(
                    "packs go only with a minecraft_v2 world, in a save for its own version",
                ));
            }
        };

        let survey = world.survey(region::SIDE)?;
        let middle = survey.nearest_to_origin;
        let middle =
            middle.ok_or_else(|| refusal("the world has no chunks to export yet; generate some first"))?;
        let terrain = files::fingerprint([info.id.as_str(), info.generator_id()]);
        Ok(Self {
            contents: Contents { terrain, revision: survey.revision },
            setup,
            format: ChunkFormat {
                release,
                finished: options.finished,
                min_y: heights.start,
                height: heights.len() as u32,
            },
            name: options.name.clone(),
            source: Box::new(Stored { world, survey, middle }),
        })
    }
}

fn with_whole_packs(stored: &StoredPack, packs: &PacksBuilder, seed: i64) -> Result<Setup, ExportError> {
    let dimension = packs.clone().game(&stored.game).open()?.dimension(&stored.choose(Options::default()))?;
    let terrain = dimension.terrain(Step::Terrain)?;
    let differs = |path: &&String| terrain.files().get(*path) != stored.files.get(*path);
    if let Some(path) = stored.files.keys().chain(terrain.files().keys()).find(differs) {
        return Err(refusal(format!("these are not the packs that the world was made from: {path} differs")));
    }
    Setup::of_packs(&dimension, &terrain, seed)
}

/// The world keeps only the files that its terrain reads, and the game refuses a reference to any other.
fn with_stored_files(stored: &StoredPack, seed: i64) -> Result<Setup, ExportError> {
    let packs = stored.open(PacksBuilder::default())?;
    let mut own_files = stored.files.clone();
    for preset in packs.0.ids(Registry::WorldPreset) {
        own_files.remove(&Registry::WorldPreset.path(&preset));
    }
    for biome in packs.biome_ids() {
        if let Some(file) = own_files.get_mut(&Registry::Biome.path(&biome))
            && let Some(trimmed) = without_foreign_features(file)
        {
            *file = trimmed;
        }
    }

    let id = stored.dimension.as_deref().unwrap_or(OVERWORLD);
    let mut setup = Setup::vanilla(seed);
    setup.choose(&packs, id, &stored.choose(Options::default()), &mut own_files)?;
    setup.add_own_pack(own_files, packs.0.game());
    if id != embedded::DIMENSION {
        let note = "the save has only the pack files that shape terrain; for a pack's own trees and other features, \
                    export with the packs that the world was made from";
        setup.notes.push(note.to_owned());
    }
    Ok(setup)
}

/// A biome's file with only those features that are named in the game's namespace, if it has others.
fn without_foreign_features(file: &[u8]) -> Option<Vec<u8>> {
    let original = Document::parse(None, "", file, &Limits::default()).ok()?.root().to_serde()?;
    let is_the_games =
        |feature: &&Value| feature.as_str().is_some_and(|id| full_id(id).starts_with("minecraft:"));
    let trim = |step: &Value| match step.as_array() {
        Some(features) => features.iter().filter(is_the_games).cloned().collect(),
        None => json!([]),
    };
    let mut biome = original.clone();
    biome["features"] = original.get("features")?.as_array()?.iter().map(trim).collect::<Value>();
    (biome != original).then(|| biome.to_string().into_bytes())
}

/// An overworld that generates nothing, and its heights.
fn in_the_void(
    info: &WorldInfo,
    own: Range<i32>,
    release: Release,
) -> Result<(Setup, Range<i32>), ExportError> {
    let heights = own.start.min(OVERWORLD_HEIGHTS.start)..own.end.max(OVERWORLD_HEIGHTS.end);
    if heights.start < POSSIBLE_HEIGHTS.start || heights.end > POSSIBLE_HEIGHTS.end {
        return Err(refusal(format!(
            "the world runs from y = {} to {}, and the game allows only {} to {}",
            own.start,
            own.end - 1,
            POSSIBLE_HEIGHTS.start,
            POSSIBLE_HEIGHTS.end - 1
        )));
    }
    let mut setup = Setup::vanilla(info.seed);
    let overworld = &mut setup.definitions[OVERWORLD];
    overworld["generator"] = json!({"type": "minecraft:flat", "settings": {
        "layers": [], "biome": "minecraft:the_void", "features": false, "lakes": false, "structure_overrides": [],
    }});
    if heights != OVERWORLD_HEIGHTS {
        overworld["type"] = TALL_TYPE.into();
        let file = (Registry::DimensionType.path(TALL_TYPE), tall_type(&heights).to_string().into_bytes());
        setup.add_own_pack(BTreeMap::from([file]), release.format());
    }
    setup.notes.push(match info.dimension {
        Some(_) => format!(
            "the world's packs are not for {}, so void surrounds it, and their own biomes become plains",
            release.name
        ),
        None => format!("the game has no generator for {}, so void surrounds it", info.generator_id()),
    });
    Ok((setup, heights))
}

/// An overworld's type, with the fields of every release. The game ignores those that it does not know.
fn tall_type(heights: &Range<i32>) -> Value {
    json!({
        "min_y": heights.start, "height": heights.len(), "logical_height": heights.len(),
        "coordinate_scale": 1, "ambient_light": 0, "has_skylight": true, "has_ceiling": false,
        "infiniburn": "#minecraft:infiniburn_overworld",
        "monster_spawn_light_level": 0, "monster_spawn_block_light_limit": 0,
        // Up to 1.21.10.
        "natural": true, "ultrawarm": false, "piglin_safe": false, "bed_works": true, "respawn_anchor_works": false,
        "has_raids": true, "effects": OVERWORLD,
        // From 1.21.11, and from 26.1.
        "timelines": "#minecraft:in_overworld",
        "attributes": {"minecraft:visual/sky_color": "#78a7ff", "minecraft:visual/fog_color": "#c0d8ff"},
        "default_clock": OVERWORLD, "has_ender_dragon_fight": false,
    })
}

struct Stored {
    world: WorldReader,
    survey: Survey,
    middle: [i32; 2],
}

impl Source for Stored {
    fn count(&self) -> u64 {
        self.survey.chunks
    }

    fn middle(&self) -> [i32; 2] {
        self.middle
    }

    fn regions(&self) -> Box<dyn Iterator<Item = [i32; 2]> + '_> {
        Box::new(self.survey.squares.iter().copied())
    }

    fn positions_in(&self, region: [i32; 2]) -> Result<Vec<[i32; 2]>, ExportError> {
        Ok(self.world.positions_in(region::area(region))?)
    }

    fn chunks(&self, positions: Vec<[i32; 2]>) -> Result<Chunks, ExportError> {
        Ok(Box::new(self.world.load(&positions)?.map(|chunk| chunk.map_err(ExportError::from))))
    }
}
