//! Surface levels: cheap estimates of the ground's height, one for each quart.
//!
//! They are most of an aquifer's cost, and neighbouring chunks need mostly the same ones, so a worker keeps
//! them. A chunk reads the quarts near it in one way and the rest in another (26.3's two paths, or the old era's
//! window of flat caches), and the two can disagree. Each way therefore has a table of its own.

use std::ops::Range;

use orogen_frontend::axes::Axis;
use orogen_frontend::density::graph::{BinaryKind, CacheKind, Era, Graph, Mode, Node, NodeId};
use orogen_frontend::settings::{Entry, Settings};
use orogen_runtime::{Context, Error, Hooks, Program, Query, Sampler, Volume};

use super::floor;
use super::probe::{Batch, Quarts, reaches};

/// The nodes that give the surface level.
#[derive(Clone, Copy)]
pub(super) struct Level {
    root: NodeId,
    /// Before 1.21.9, the function that is above zero in the ground, which `root` scans.
    ground: Option<NodeId>,
}

/// Finds the surface level among the settings' functions, or builds the scan that the game has in its code.
pub(super) fn derive_level(graph: &mut Graph, settings: &Settings) -> Option<Level> {
    if let Some(root) = settings.entry(Entry::SurfaceLevel).or(settings.entry(Entry::PreliminarySurfaceLevel))
    {
        return Some(Level { root, ground: None });
    }
    let minus = |graph: &mut Graph, input, amount: f64| {
        let amount = graph.push(Node::Constant(-amount));
        graph.push(Node::Binary(BinaryKind::Add, input, amount))
    };
    let mut density = settings.entry(Entry::InitialDensityWithoutJaggedness)?;
    if let Some(slides) = settings.slides {
        let input = minus(graph, density, 0.703125);
        let input = graph.push(Node::Clamp { input, min: -64.0, max: 64.0 });
        density = graph.push(Node::Slide { input, slides: Box::new(slides) });
    }
    let density = minus(graph, density, 0.390625);
    let upper_bound = graph.push(Node::Constant((settings.min_y + settings.height).into()));
    // No step of the scan is odd, so this result can only mean that it found nothing.
    let lower_bound = settings.min_y - 1;
    let root = graph.push(Node::FindTopSurface {
        density,
        upper_bound,
        lower_bound,
        cell_height: settings.cell?[1],
    });
    Some(Level { root, ground: Some(density) })
}

pub(super) struct SurfaceFunction {
    far: Reader,
    near: Near,
    reads_beardifier: bool,
}

enum Near {
    /// As the far quarts.
    Same,
    /// The old era's window.
    Window(Reader),
    /// 26.3's volume around the chunk. A part of it has the values of the whole if it is `divisible`.
    Volume { divisible: bool },
}

struct Reader {
    level: Sampler,
    /// The ground function and the step of the scan.
    scan: Option<(Sampler, i32)>,
}

impl SurfaceFunction {
    pub fn new(program: &Program, settings: &Settings, Level { root, ground }: Level) -> Self {
        let graph = program.graph();
        let reader = |mode| Reader {
            level: program.sampler(root, mode),
            scan: ground.zip(settings.cell).map(|(ground, [_, step])| (program.sampler(ground, mode), step)),
        };
        let near = match graph.era {
            Era::Modern => Near::Volume {
                divisible: !reaches(graph, root, |node| matches!(node, Node::Interpolated { .. })),
            },
            Era::Old => {
                // On a quart, a flat cache changes nothing but the height.
                let axes = graph.axes();
                let snaps = |node: &Node| matches!(node, Node::Cache(CacheKind::Flat, input) if axes[*input].has(Axis::Y));
                if reaches(graph, root, snaps) { Near::Window(reader(Mode::Probe)) } else { Near::Same }
            }
        };
        let reads_beardifier = reaches(graph, root, |node| matches!(node, Node::Beardifier));
        Self { far: reader(Mode::Bare), near, reads_beardifier }
    }

    /// Whether aquifers stop at a ceiling, which came with the surface level as a function of its own.
    pub fn has_ceiling(&self) -> bool {
        self.far.scan.is_none()
    }

    /// Whether levels may differ from those without hooks.
    pub fn depends_on(&self, hooks: &Hooks) -> bool {
        hooks.blend_alpha.is_some()
            || hooks.blend_offset.is_some()
            || hooks.blend_density.is_some()
            || (self.reads_beardifier && hooks.beardifier.is_some())
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        match &self.near {
            Near::Same => {}
            Near::Window(reader) => reader.level.prepare(context, Query::Points)?,
            Near::Volume { .. } => self.far.level.prepare(context, Query::Fill)?,
        }
        self.far.level.prepare(context, Query::Points)
    }
}

/// The quarts of every site that a block of `chunk` can belong to.
pub(super) fn around(chunk: [i32; 2]) -> Quarts {
    Quarts { min: chunk.map(|chunk| 4 * chunk - 4), side: 11 }
}

/// A table wraps round after this many quarts, which is more than one chunk's needs span.
const SIDE: usize = 64;

/// Levels by quart. Empty until first written.
#[derive(Default)]
struct Table(Vec<([i32; 2], i32)>);

impl Table {
    fn slot([x, z]: [i32; 2]) -> usize {
        (z as usize % SIDE) * SIDE + x as usize % SIDE
    }

    #[inline]
    fn get(&self, quart: [i32; 2]) -> Option<i32> {
        self.0.get(Self::slot(quart)).filter(|entry| entry.0 == quart).map(|entry| entry.1)
    }

    fn insert(&mut self, quart: [i32; 2], level: i32) {
        if self.0.is_empty() {
            self.0.resize(SIDE * SIDE, ([i32::MIN; 2], 0));
        }
        self.0[Self::slot(quart)] = (quart, level);
    }
}

/// A worker's surface levels, as the chunk that it is filling sees them.
#[derive(Default)]
pub(super) struct Surface {
    near: Table,
    far: Table,
    near_quarts: Quarts,
    /// The heights that are being filled, which the scan before 1.21.9 keeps to.
    heights: Range<i32>,
    wanted: Vec<[i32; 2]>,
    /// One bit for each slot that a wanted quart has.
    claimed: Vec<u64>,
    batch: Batch,
    values: Vec<f64>,
}

impl Surface {
    pub fn forget(&mut self) {
        self.near.0.clear();
        self.far.0.clear();
    }

    /// Turns to `chunk`, and computes the levels of the quarts that are near it.
    pub fn begin(
        &mut self,
        function: &SurfaceFunction,
        chunk: [i32; 2],
        heights: Range<i32>,
        context: &mut Context,
    ) -> Result<(), Error> {
        if heights != self.heights && function.far.scan.is_some() {
            self.forget();
        }
        self.heights = heights;
        self.drop_wanted();
        match &function.near {
            Near::Same => Ok(()),
            Near::Window(reader) => {
                self.near_quarts = Quarts::window(chunk);
                self.near_quarts.iter().for_each(|quart| self.want(quart));
                self.read(reader, context)
            }
            &Near::Volume { divisible } => {
                self.near_quarts = around(chunk);
                self.read_volume(&function.far.level, divisible, context)
            }
        }
    }

    /// The level of `quart`, if it has been computed.
    #[inline]
    pub fn get(&self, quart: [i32; 2]) -> Option<i32> {
        if self.near_quarts.contains(quart) { self.near.get(quart) } else { self.far.get(quart) }
    }

    /// The level of a quart that was wanted before the last [`compute`](Self::compute).
    #[inline]
    pub fn level(&self, quart: [i32; 2]) -> i32 {
        self.get(quart).expect("a chunk's quarts do not evict one another")
    }

    /// Asks the next [`compute`](Self::compute) for the level of `quart`.
    #[inline]
    pub fn want(&mut self, quart: [i32; 2]) {
        let slot = Table::slot(quart);
        if self.claimed[slot / 64] >> (slot % 64) & 1 == 0 && self.get(quart).is_none() {
            self.claimed[slot / 64] |= 1 << (slot % 64);
            self.wanted.push(quart);
        }
    }

    pub fn compute(&mut self, function: &SurfaceFunction, context: &mut Context) -> Result<(), Error> {
        self.read(&function.far, context)
    }

    fn drop_wanted(&mut self) {
        self.wanted.clear();
        self.claimed.clear();
        self.claimed.resize(SIDE * SIDE / 64, 0);
    }

    fn read(&mut self, reader: &Reader, context: &mut Context) -> Result<(), Error> {
        let points = self.wanted.iter().map(|&[x, z]| [4 * x, 0, 4 * z]).enumerate();
        self.values.clear();
        self.values.extend(self.batch.of(points).sample(&reader.level, context)?.map(|(_, value)| value));
        for (&quart, &value) in self.wanted.iter().zip(&self.values) {
            let mut level = floor(value);
            if let Some((ground, step)) = &reader.scan {
                // The compiled scan tries multiples of the step, from the top of the settings' range.
                if level > self.heights.end || self.heights.end % step != 0 {
                    let heights = (self.heights.start..=self.heights.end).rev().step_by(*step as usize);
                    let points = heights.map(|y| (y as usize, [4 * quart[0], y, 4 * quart[1]]));
                    let top = self.batch.of(points).sample(ground, context)?.find(|&(_, value)| value > 0.0);
                    level = top.map_or(i32::MAX, |(y, _)| y as i32);
                } else if level < self.heights.start {
                    level = i32::MAX;
                }
            }
            if self.near_quarts.contains(quart) { &mut self.near } else { &mut self.far }
                .insert(quart, level);
        }
        self.drop_wanted();
        Ok(())
    }

    /// Reads the least rectangle that holds every missing near quart.
    fn read_volume(
        &mut self,
        sampler: &Sampler,
        divisible: bool,
        context: &mut Context,
    ) -> Result<(), Error> {
        let (mut min, mut max) = ([i32::MAX; 2], [i32::MIN; 2]);
        for [x, z] in self.near_quarts.iter().filter(|&quart| !divisible || self.near.get(quart).is_none()) {
            (min, max) = ([min[0].min(x), min[1].min(z)], [max[0].max(x), max[1].max(z)]);
        }
        if min > max {
            return Ok(());
        }
        let [width, depth] = [0, 1].map(|axis| (max[axis] - min[axis] + 1) as u32);
        let volume = Volume::new([4 * min[0], 0, 4 * min[1]], [width, 1, depth], [4, 1, 4])?;
        self.values.resize(volume.samples(), 0.0);
        sampler.fill(context, &volume, &mut self.values)?;
        for (z, row) in (min[1]..).zip(self.values.chunks_exact(width as usize)) {
            (min[0]..).zip(row).for_each(|(x, &value)| self.near.insert([x, z], floor(value)));
        }
        Ok(())
    }
}
