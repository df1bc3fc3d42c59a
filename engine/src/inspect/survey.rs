//! How high and how low the ground of a dimension gets.

use orogen_frontend::terrain::Scope;

use super::unshown;
use crate::{Diagnostic, Dimension, Error, Function, Options, Packs, Sampler, Step, Volume};

/// The columns along each side of the wide grid.
const WIDE_SIDE: u32 = 64;
/// The blocks between them. It is a multiple of the usual cell size, and falls in step with no noise.
const WIDE_STEP: u32 = 100;
/// The same for the grids around the highest and the lowest of those, which reach about as far as their neighbours.
const CLOSE_SIDE: u32 = 48;
const CLOSE_STEP: u32 = 4;

/// A column of ground.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// Its `[x, z]`.
    pub position: [i32; 2],
    /// One above its highest block whose density is above zero, or the bottom of the terrain.
    pub height: i32,
}

/// The heights of the ground, as far as some thousands of columns around the origin show them.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The lowest of the columns that have ground, if any has.
    pub lowest: Option<Column>,
    /// The highest.
    pub highest: Option<Column>,
    /// The share of the columns that are solid at the top of the terrain, from 0 to 1.
    pub at_ceiling: f64,
    /// The share that have no ground.
    pub empty: f64,
    /// Whether the ground reaches the top of the terrain, and the dimension's type has no roof to explain that.
    pub is_cut: bool,
    /// A warning if it is cut.
    pub warning: Option<Diagnostic>,
}

/// The options that choose each world of the packs: their dimensions, those of the presets that they add, and the noise
/// settings that they add for no dimension. If `options` choose a world, it is that one alone.
pub fn worlds(packs: &Packs, options: &Options) -> Vec<Options> {
    if options.dimension.is_some() || options.settings.is_some() {
        return vec![options.clone()];
    }
    let others = unshown(packs, options, None);
    let in_preset = |preset: Option<String>| {
        let ids = packs.0.dimension_ids(preset.as_deref());
        ids.into_iter().map(move |id| Options {
            dimension: Some(id),
            preset: preset.clone(),
            ..options.clone()
        })
    };
    let presets = [options.preset.clone()].into_iter().chain(others.presets.into_iter().map(Some));
    let settings = others.settings.into_iter().map(|id| Options { settings: Some(id), ..options.clone() });
    presets.flat_map(in_preset).chain(settings).collect()
}

/// The errors for files that no pack names, and that the game's code reads for the chunks of `dimension`. Without the
/// game's data there are none, since it would supply them.
pub fn absent_files(dimension: &Dimension) -> Vec<Diagnostic> {
    let packs = &dimension.packs().0;
    if !packs.has_vanilla() {
        return Vec::new();
    }
    let failure = packs.dimension_terrain(dimension.resolved(), Scope::UpTo(Step::Terrain)).err();
    let found = failure.into_iter().flat_map(|failure| failure.diagnostics);
    Diagnostic::all(found.filter(|found| found.code == "unknown-id"))
}

/// Measures the ground of `dimension` in the world with `seed`.
pub fn survey(dimension: &Dimension, seed: i64) -> Result<Survey, Error> {
    let density = dimension.function("noise_router.final_density")?;
    let range = dimension.terrain_range();
    let mut sampler = density.sampler(seed);
    let mut columns = grid(&mut sampler, dimension, [0, 0], WIDE_SIDE, WIDE_STEP)?;
    let count = |height: i32| columns.iter().filter(|column| column.height == height).count() as f64;
    let empty = count(range.start) / columns.len() as f64;
    let at_ceiling = if range.is_empty() { 0.0 } else { count(range.end) / columns.len() as f64 };

    let extremes = |columns: &[Column]| {
        let with_ground = columns.iter().copied().filter(|column| column.height > range.start);
        [
            with_ground.clone().min_by_key(|column| column.height),
            with_ground.max_by_key(|column| column.height),
        ]
    };
    for extreme in extremes(&columns).into_iter().flatten() {
        columns.extend(grid(&mut sampler, dimension, extreme.position, CLOSE_SIDE, CLOSE_STEP)?);
    }
    let [lowest, highest] = extremes(&columns);
    let may_have_roof = dimension.has_ceiling() || dimension.id().is_none();
    let cut_at = highest.filter(|column| column.height == range.end && !may_have_roof);
    let warning = cut_at.map(|column| cut_warning(dimension, &density, column, seed));
    Ok(Survey { lowest, highest, at_ceiling, empty, is_cut: cut_at.is_some(), warning })
}

/// A square of columns around `centre`.
fn grid(
    sampler: &mut Sampler,
    dimension: &Dimension,
    centre: [i32; 2],
    side: u32,
    step: u32,
) -> Result<Vec<Column>, Error> {
    let range = dimension.terrain_range();
    let [west, north] = centre.map(|at| at - (side / 2 * step) as i32);
    let mut heights = vec![range.start; (side * side) as usize];
    if !range.is_empty() {
        let volume =
            Volume::new([west, range.start, north], [side, range.len() as u32, side], [step, 1, step])?;
        sampler.heights(&volume, &mut heights)?;
    }
    let position = |index: u32| [west + (index % side * step) as i32, north + (index / side * step) as i32];
    Ok((0..).zip(heights).map(|(index, height)| Column { position: position(index), height }).collect())
}

/// Points at the outermost function of the latest pack, which is where an author can do something about it.
fn cut_warning(dimension: &Dimension, density: &Function, column: Column, seed: i64) -> Diagnostic {
    let [x, z] = column.position;
    let message = format!(
        "the ceiling of `{}` cuts its ground off flat at y = {}, as at {x},{z} with the seed {seed}",
        dimension.id().unwrap_or_default(),
        column.height - 1,
    );
    let help = "lower the ground, or raise `height` in the noise settings and the dimension type; if it is a roof, \
                set the type's `has_ceiling`";
    let warning = orogen_frontend::diagnostic::Diagnostic::warning("cut-by-ceiling", message).with_help(help);
    let graph = density.0.program.graph();
    let nodes = density.0.named.iter().map(|function| function.node).chain([density.0.root]);
    let places = nodes.filter_map(|node| graph.origin(node)).map(|place| place.value());
    let latest = places
        .max_by_key(|value| value.document().pack().and_then(|pack| dimension.packs().0.level_of(pack)));
    Diagnostic(match latest {
        Some(value) => value.locate(warning),
        None => warning,
    })
}
