//! Carvers, which cut caves and canyons into a chunk after its surface.
//!
//! Both eras load into the same shapes. What the old one has in its code arrives here as providers and sets.

mod block_set;
mod load;
mod provider;
#[cfg(test)]
mod tests;

pub use self::block_set::BlockSet;
pub use self::provider::{FloatProvider, IntProvider, Normal, Weighted};
use crate::block::BlockId;
use crate::source::json::Place;

/// The carvers of a dimension's biomes.
#[derive(Clone, Debug)]
pub struct Carvers {
    /// Each carver once.
    pub carvers: Vec<Carver>,
    /// Each distinct list that a biome has, as indices into `carvers`. A carver's place in its list seeds it.
    pub lists: Vec<Vec<usize>>,
    /// For each biome of the palette, an index into `lists`.
    pub list_of_biome: Vec<usize>,
    /// The sets that [`Cut`]s refer to.
    pub sets: Vec<BlockSet>,
    /// The blocks that a repair acts on: dirt.
    pub soil: BlockSet,
    /// The order in which the blocks that were reached are changed.
    pub order: CutOrder,
    /// How an angle finds its entry in the table of sines.
    pub sine_index: SineIndex,
}

/// The order in which the blocks that carvers reach are changed. Only repairs can tell the two apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutOrder {
    /// Each by the first carver that reaches it, in the order of reaching. This is the old era's.
    AsReached,
    /// Column by column, with each unbroken run from its top down. All carvers then have the same [`Cut`].
    ByRuns,
}

/// The type in which an angle is scaled to an index of the table of sines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SineIndex {
    /// `f32`, up to 1.21.10.
    Single,
    /// `f64`.
    Double,
}

/// One carver.
#[derive(Clone, Debug)]
pub struct Carver {
    /// Its id, unless it is written out in a biome.
    pub id: Option<String>,
    /// Where it is written.
    pub place: Place,
    /// The chance that a chunk starts it.
    pub probability: f32,
    /// The height at which it starts.
    pub y: IntProvider,
    /// Which blocks it reaches from there.
    pub shape: Shape,
    /// What it does to them.
    pub cut: Cut,
}

/// The two kinds of carver.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each holds the type of its name")]
pub enum Shape {
    Cave(Cave),
    Canyon(Canyon),
}

/// Rooms and winding tunnels.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields carry the names that 26.3's packs use")]
pub struct Cave {
    pub count: IntProvider,
    pub horizontal_radius_multiplier: FloatProvider,
    pub vertical_radius_multiplier: FloatProvider,
    pub start_vertical_radius_multiplier: FloatProvider,
    pub room_vertical_radius_multiplier: FloatProvider,
    pub floor_level: FloatProvider,
    pub thickness: FloatProvider,
    pub weird_thickness_bias: bool,
}

/// One tall cleft with ledges.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields carry the names that 26.3's packs use")]
pub struct Canyon {
    pub vertical_rotation: FloatProvider,
    pub y_scale: FloatProvider,
    pub thickness: FloatProvider,
    pub distance_factor: FloatProvider,
    pub horizontal_radius_factor: FloatProvider,
    pub width_smoothness: i32,
    pub vertical_radius_default_factor: f32,
    pub vertical_radius_center_factor: f32,
}

/// What a carver does to the blocks that it reaches.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The blocks that it changes, as an index into [`Carvers::sets`].
    pub replaceable: usize,
    /// Likewise, the blocks after which it repairs the soil that it lays bare further down.
    pub turf: usize,
    /// It fills blocks with lava up to this height, inclusive.
    pub lava_level: Option<i32>,
    /// What it fills higher blocks with. `None` leaves that to the aquifers.
    pub filling: Option<BlockId>,
}

impl Carver {
    /// Whether its start draws normal numbers. They come in pairs, and the game keeps the spare for the next carver
    /// of the chunk, so what such a carver does depends on which chunk is being carved.
    pub fn draws_normals(&self) -> bool {
        let floats: &[&FloatProvider] = match &self.shape {
            Shape::Cave(cave) if cave.count.draws_normals() => return true,
            Shape::Cave(cave) => &[
                &cave.horizontal_radius_multiplier,
                &cave.vertical_radius_multiplier,
                &cave.start_vertical_radius_multiplier,
                &cave.room_vertical_radius_multiplier,
                &cave.floor_level,
                &cave.thickness,
            ],
            Shape::Canyon(canyon) => {
                &[&canyon.vertical_rotation, &canyon.y_scale, &canyon.thickness, &canyon.distance_factor]
            }
        };
        self.y.draws_normals() || floats.iter().any(|float| matches!(float, FloatProvider::Normal(_)))
    }

    /// What a message calls it.
    pub fn name(&self) -> String {
        match &self.id {
            Some(id) => format!("the carver {id}"),
            None => format!("the carver at {}", self.place),
        }
    }
}
