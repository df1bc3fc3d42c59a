//! Where a value is wanted, and by which of the game's evaluators.

use orogen_frontend::axes::Axis;
use orogen_frontend::density::graph::Mode;

use crate::Volume;

/// A volume, in coordinates that do not wrap: the far corner of a cell may lie past the last `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grid {
    pub min: [i64; 3],
    pub size: [i64; 3],
    pub step: [i64; 3],
}

impl From<&Volume> for Grid {
    fn from(volume: &Volume) -> Self {
        Self {
            min: volume.min().map(i64::from),
            size: volume.size().map(i64::from),
            step: volume.step().map(i64::from),
        }
    }
}

/// Which evaluator is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Path {
    /// The point path of 26.3.
    Point,
    /// The volume path of 26.3, for one sample of this volume.
    Volume(Grid),
    /// The old era's one evaluator.
    Old(Mode),
}

/// Everything about a read that a node's value can depend on, bar the seed and the hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub block: [i64; 3],
    pub path: Path,
}

impl Place {
    pub fn new(block: [i32; 3], path: Path) -> Self {
        Self { block: block.map(i64::from), path }
    }

    /// The block as a leaf or a hook sees it.
    pub fn wrapped(&self) -> [i32; 3] {
        self.block.map(|coordinate| coordinate as i32)
    }

    /// What the input of a `slice` is asked for.
    pub fn sliced(mut self, axis: Axis, coordinate: i32) -> Self {
        self.block[axis as usize] = coordinate.into();
        if let Path::Volume(grid) = &mut self.path {
            grid.min[axis as usize] = coordinate.into();
            grid.size[axis as usize] = 1;
        }
        self
    }

    /// A lone sample at `block`, taken on behalf of this one.
    pub fn probe(&self, block: [i32; 3]) -> Self {
        let path = match self.path {
            Path::Point | Path::Volume(_) => Path::Point,
            Path::Old(Mode::Bare) => Path::Old(Mode::Bare),
            Path::Old(_) => Path::Old(Mode::Probe),
        };
        Self::new(block, path)
    }
}
