//! The functions that aquifers read.

use super::{Probed, Root};
use crate::density::graph::{Era, Mode, Node};
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::settings::Entry;
use crate::version::GameVersion;

/// The old era keeps the deep dark dry: no pool forms where the erosion is below this, and the depth above the next.
pub(crate) const DEEP_DARK_EROSION: f32 = -0.225;
pub(crate) const DEEP_DARK_DEPTH: f32 = 0.9;

/// The functions that aquifers read, apart from the surface level.
#[derive(Clone, Debug)]
pub struct Aquifers {
    /// The noise of the barriers between pools, as the noise step reads it.
    pub barrier: Root,
    /// The same as carvers read it, which are not walking the chunk's cells.
    pub carver_barrier: Root,
    /// Whether a site is flooded, has a level of its own, or is dry.
    pub floodedness: Probed,
    /// The level of its own.
    pub spread: Probed,
    /// Whether a deep pool is lava.
    pub lava: Probed,
    /// Where no pool forms. 1.18.2 has no such test.
    pub exclusion: Option<Exclusion>,
}

/// A site holds no fluid where a function is above a threshold.
#[derive(Clone, Copy, Debug)]
pub struct Exclusion {
    /// The function.
    pub function: Probed,
    /// The threshold.
    pub threshold: f64,
}

impl Loader<'_> {
    pub(super) fn aquifers(&mut self, file: &mut SettingsFile) -> Option<Aquifers> {
        let barrier = self.entry(file, Entry::Barrier);
        let floodedness = self.entry(file, Entry::FluidLevelFloodedness);
        let spread = self.entry(file, Entry::FluidLevelSpread);
        let lava = self.entry(file, Entry::Lava);
        let exclusion = self.exclusion(file)?;
        Some(Aquifers {
            barrier: Root { node: barrier?, mode: Mode::Walk },
            carver_barrier: Root { node: barrier?, mode: Mode::Probe },
            floodedness: self.probed(floodedness?),
            spread: self.probed(spread?),
            lava: self.probed(lava?),
            exclusion: (self.report.game >= GameVersion::V1_19).then_some(exclusion),
        })
    }

    fn exclusion(&mut self, file: &mut SettingsFile) -> Option<Exclusion> {
        if self.graph.era == Era::Modern {
            let function = self.entry(file, Entry::Exclusion)?;
            return Some(Exclusion { function: self.probed(function), threshold: 0.0 });
        }
        let erosion = self.entry(file, Entry::Erosion);
        let depth = self.entry(file, Entry::Depth);
        let zero = self.graph.push(Node::Constant(0.0));
        let depth_if_eroded = self.graph.push(Node::RangeChoice {
            input: erosion?,
            min_inclusive: f64::NEG_INFINITY,
            max_exclusive: DEEP_DARK_EROSION.into(),
            when_in_range: depth?,
            when_out_of_range: zero,
        });
        Some(Exclusion { function: self.probed(depth_if_eroded), threshold: DEEP_DARK_DEPTH.into() })
    }
}
