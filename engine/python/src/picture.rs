//! Pictures.

use anyhow::{Context, Result, anyhow};
use numpy::{IntoPyArray, PyArray1};
use orogen::{Biomes, Dimension, Step, Terrain};
use orogen_cli::shared::{Host, Shot, View};
use pyo3::prelude::*;

use crate::dimension::Parts;
use crate::function::Function;
use crate::world::World;

/// The options of `orogen render`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    view: String,
    center: [i32; 2],
    size: Option<[u32; 2]>,
    scale: Option<u32>,
    y: Option<i32>,
    legend: bool,
    radius: Option<u8>,
    is_terrain: bool,
}

/// The red, green, blue and alpha of each pixel, the width, and the PNG file if that was asked for.
type Drawn<'py> = (Bound<'py, PyArray1<u8>>, u32, Option<Vec<u8>>);

#[pyfunction]
pub fn render<'py>(
    py: Python<'py>,
    world: &World,
    function: &Function,
    options: Options,
    wants_png: bool,
) -> PyResult<Drawn<'py>> {
    let function = function.function.clone();
    let (picture, png) = world.query(py, None, move |world, cancel_flag| {
        let Options { view, center, size, scale, y, legend, radius, is_terrain } = options;
        let view = View::named(&view).context("there is no such view")?;
        let shot =
            Shot { view, seed: world.seed, center, size, scale, y, legend, radius, is_terrain, cancel_flag };
        // An argument has the name of its option.
        shot.check_usage().map_err(|error| anyhow!(error.to_string().replace("--", "")))?;
        let picture = shot.draw(&Loader { parts: &world.parts, function })?;
        let png = wants_png.then(|| picture.to_png());
        Ok((picture, png))
    })?;
    let width = picture.width();
    Ok((orogen_draw::into_rgba(picture).into_pyarray(py), width, png))
}

struct Loader<'a> {
    parts: &'a Parts,
    function: orogen::Function,
}

impl Host for Loader<'_> {
    fn dimension(&self) -> Result<Dimension> {
        Ok(self.parts.dimension.clone())
    }

    fn function(&self) -> Result<orogen::Function> {
        Ok(self.function.clone())
    }

    fn biomes(&self) -> Result<Biomes> {
        self.parts.biomes()
    }

    fn bare_terrain(&self) -> Result<Terrain> {
        self.parts.terrain(Step::Noise)
    }

    fn terrain(&self) -> Result<Terrain> {
        self.parts.terrain(Step::Terrain)
    }

    fn warn(&self, message: String) {
        self.parts.warn(message);
    }

    fn report_fallback(&self, reason: Option<&str>) {
        self.parts.report_fallback(reason);
    }
}
