//! What the kernel's text calls its gates and asks.

use super::{Ask, Gate};
use crate::density::graph::NoiseId;
use crate::material::{BiomeSet, Material};
use crate::terrain::TerrainGraph;

/// A longer list of biomes ends in a count.
const BIOMES_SHOWN: usize = 3;

pub(super) struct Names<'a> {
    pub material: &'a Material,
    pub terrain: &'a TerrainGraph,
}

impl Names<'_> {
    pub fn biome_count(&self) -> usize {
        self.terrain.biomes.as_ref().map_or(0, |biomes| biomes.palette.len())
    }

    pub fn gate(&self, gate: &Gate) -> String {
        match gate {
            Gate::Biomes(biomes) => format!("near({})", self.biomes(biomes)),
            Gate::Vein(vein) => format!("near({vein})"),
        }
    }

    pub fn ask(&self, ask: &Ask) -> String {
        let block = |block| short(self.terrain.palette.state(block).as_str());
        match ask {
            Ask::Paint(state) => format!("paint({})", block(*state)),
            Ask::PaintBands(_) => "paint(bands)".to_owned(),
            Ask::PaintVein(vein) => {
                format!("paint({vein} of {})", block(self.material.rules.veins[*vein].blocks.ore))
            }
            Ask::InBiomes(biomes) => format!("in({})", self.biomes(biomes)),
            Ask::Cold => "cold".to_owned(),
            Ask::Draw(gradient) => {
                let name = short(&self.material.rules.random_names[gradient.name]);
                format!("draw({name}, {}..{})", gradient.true_at_and_below, gradient.false_at_and_above)
            }
            Ask::InRange(range) => {
                format!("noise_3d({}, {:?}..{:?})", self.noise(range.noise), range.min, range.max)
            }
            Ask::ColumnNoise(noise) => format!("noise({})", self.noise(*noise)),
            Ask::SecondaryDepth(_, range) => format!("secondary_depth({range})"),
            Ask::Steep => "steep".to_owned(),
        }
    }

    fn noise(&self, noise: NoiseId) -> &str {
        short(&self.terrain.graph.noises[noise].id)
    }

    fn biomes(&self, set: &BiomeSet) -> String {
        let palette = self.terrain.biomes.as_ref().map_or(&[][..], |biomes| &biomes.palette);
        let shown = set.members().iter().take(BIOMES_SHOWN);
        let names: Vec<&str> = shown.map(|&biome| short(&palette[usize::from(biome)].id)).collect();
        match set.members().len() - names.len() {
            0 => names.join(" "),
            more => format!("{} +{more}", names.join(" ")),
        }
    }
}

fn short(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}
