//! Surface levels: cheap estimates of the ground's height, made without caves.

use std::ops::Range;

use super::{Probed, Root};
use crate::axes::Axis;
use crate::density::graph::{BinaryKind, CacheKind, Era, Mode, Node, NodeId};
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::settings::{Entry, Settings};

/// Before 1.21.9 the ground is where `initial_density_without_jaggedness` is above this, which is 25/64.
pub(crate) const GROUND_DENSITY: f64 = 0.390625;
/// 1.18.2 first takes this, 45/64, from that function, clamps it and applies the slides. Later packs do so themselves.
pub(crate) const DENSITY_OFFSET: f64 = 0.703125;
pub(crate) const DENSITY_CLAMP: f64 = 64.0;

/// Far beyond any dimension, and far from the ends of an `i32`.
const MODERATE_HEIGHTS: Range<f64> = -1e6..1e6;

/// The estimate that aquifers read, and in the old era surface rules too. It has one value for each quart, at y = 0.
#[derive(Clone, Debug)]
pub struct SurfaceLevel {
    /// Its floor is the level.
    pub function: Probed,
    /// Before 1.21.9, what `function` scans over the settings' heights. It gives less than their lowest y if it
    /// finds nothing.
    pub scan: Option<Scan>,
    /// How the quarts near a chunk are read. The others are read as points.
    pub near: NearLevels,
    /// Whether aquifers stop some way above the highest level around a chunk.
    pub has_ceiling: bool,
    /// Whether every level is known to be so near zero that no sum with it wraps.
    pub is_moderate: bool,
    /// Whether structures can change it.
    pub reads_beardifier: bool,
}

/// A search for the highest ground, down from the top of the heights that are filled.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    /// Above zero in the ground.
    pub ground: Probed,
    /// The distance between the heights that are tried.
    pub step: i32,
}

/// How the surface levels near a chunk are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearLevels {
    /// As points.
    Points,
    /// As one volume, of all the quarts in which a site of the chunk's aquifers can lie.
    Volume {
        /// Whether any part of that volume has the values of the whole.
        is_divisible: bool,
    },
}

/// Where surface rules get the estimate that `above_preliminary_surface` tests.
#[derive(Clone, Copy, Debug)]
pub enum GroundEstimate {
    /// It is interpolated between the [`SurfaceLevel`]s at the chunk's corners.
    Corners,
    /// It is this function, read as a volume at y = 0.
    Volume(Root),
    /// The same, where the function does no more than interpolate between the [`SurfaceLevel`]s at the chunk's corners.
    VolumeOfCorners(Root),
}

impl Loader<'_> {
    pub(super) fn has_surface_level(&self, file: &SettingsFile, settings: &Settings) -> bool {
        settings.aquifers_enabled || self.graph.era == Era::Old && self.has_ground_estimate(file)
    }

    pub(super) fn has_ground_estimate(&self, file: &SettingsFile) -> bool {
        let entry = match self.graph.era {
            Era::Old => file.surface_entry(self.report.game),
            Era::Modern => Entry::ChunkSurfaceLevel,
        };
        file.written(entry, self.graph.era).is_some()
    }

    pub(super) fn ground_estimate(
        &mut self,
        file: &mut SettingsFile,
        level: Option<&SurfaceLevel>,
    ) -> Option<GroundEstimate> {
        if self.graph.era == Era::Old {
            return Some(GroundEstimate::Corners);
        }
        let node = self.entry(file, Entry::ChunkSurfaceLevel)?;
        let root = Root { node, mode: Mode::Bare };
        match level.is_some_and(|level| self.interpolates_over_chunks(node, level)) {
            true => Some(GroundEstimate::VolumeOfCorners(root)),
            false => Some(GroundEstimate::Volume(root)),
        }
    }

    /// Whether `node` interpolates `level` between the corners of chunks, and a level is its function's very value.
    fn interpolates_over_chunks(&self, node: NodeId, level: &SurfaceLevel) -> bool {
        let Node::Interpolated { input, cell_size_xz: 16, .. } = *self.resolved(node) else { return false };
        let search = self.resolved(input);
        std::ptr::eq(search, self.resolved(level.function.outside.node))
            && matches!(search, Node::FindTopSurface { .. })
            && matches!(level.near, NearLevels::Volume { is_divisible: true })
    }

    pub(super) fn surface_level(
        &mut self,
        file: &mut SettingsFile,
        settings: &Settings,
    ) -> Option<SurfaceLevel> {
        let entry = match self.graph.era {
            Era::Old => file.surface_entry(self.report.game),
            Era::Modern => Entry::SurfaceLevel,
        };
        let mut level = self.entry(file, entry)?;
        let mut scan = None;
        if entry == Entry::InitialDensityWithoutJaggedness {
            let ground = self.ground_function(level, settings);
            let step = settings.cell?[1];
            let upper_bound = self.graph.push(Node::Constant(settings.extent().end().into()));
            // No step of the scan is odd, so this result can only mean that it found nothing.
            let lower_bound = settings.min_y - 1;
            let search =
                Node::FindTopSurface { density: ground, upper_bound, lower_bound, cell_height: step };
            level = self.graph.push(search);
            scan = Some(Scan { ground: self.probed_at_quarts(ground), step });
        }
        let near = match self.graph.era {
            Era::Old => NearLevels::Points,
            Era::Modern => NearLevels::Volume {
                is_divisible: !self.reaches(level, |node| matches!(node, Node::Interpolated { .. })),
            },
        };
        Some(SurfaceLevel {
            function: self.probed_at_quarts(level),
            // The ceiling came with the surface level as a function of its own.
            has_ceiling: scan.is_none(),
            is_moderate: self.is_moderate(level),
            scan,
            near,
            reads_beardifier: self.reaches(level, |node| matches!(node, Node::Beardifier)),
        })
    }

    /// Whether `level` is a search that starts from a height which is clamped to [`MODERATE_HEIGHTS`].
    fn is_moderate(&self, level: NodeId) -> bool {
        let Node::FindTopSurface { upper_bound, .. } = *self.resolved(level) else { return false };
        matches!(*self.resolved(upper_bound), Node::Clamp { min, max, .. }
            if MODERATE_HEIGHTS.contains(&min) && MODERATE_HEIGHTS.contains(&max))
    }

    /// The function that is above zero where the scan takes `density` for ground.
    fn ground_function(&mut self, mut density: NodeId, settings: &Settings) -> NodeId {
        if let Some(slides) = settings.slides {
            let input = self.minus(density, DENSITY_OFFSET);
            let input = self.graph.push(Node::Clamp { input, min: -DENSITY_CLAMP, max: DENSITY_CLAMP });
            density = self.graph.push(Node::Slide { input, slides: Box::new(slides) });
        }
        self.minus(density, GROUND_DENSITY)
    }

    fn minus(&mut self, input: NodeId, amount: f64) -> NodeId {
        let negated = self.graph.push(Node::Constant(-amount));
        self.graph.push(Node::Binary(BinaryKind::Add, input, negated))
    }

    /// At a quart's own column, a flat cache changes nothing but the height.
    fn probed_at_quarts(&self, root: NodeId) -> Probed {
        let mut probed = self.probed(root);
        if probed.window_matters {
            let axes = self.graph.axes();
            probed.window_matters = self.reaches(
                root,
                |node| matches!(node, Node::Cache(CacheKind::Flat, input) if axes[*input].has(Axis::Y)),
            );
        }
        probed
    }
}
