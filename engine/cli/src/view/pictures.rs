//! The routes that draw, and say what their colours mean.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use orogen_draw::field::Span;
use orogen_draw::{Color, relief};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Failure, blocking, parsed};
use super::scene::{Layer, Parameters, Scene};
use crate::args::Coords;
use crate::draw::biomes::Share;
use crate::draw::section::Subject;
use crate::draw::{self, Picture, Source, Window, field, surface, world_of};

/// A tile's side in pixels, as in `tiles.js`. It is small so that the first one comes soon.
const TILE: u32 = 128;

/// The most pixels that a section has each way, which is about as wide as a screen.
const SECTION: u32 = 2048;

/// The side of the grid of samples that a legend is made from, as in `main.js`.
const LEGEND_GRID: u32 = 48;

#[derive(Deserialize)]
pub struct Area {
    /// For a tile its number, and otherwise the block in the middle.
    x: i32,
    z: i32,
    /// Blocks from one pixel or sample to the next.
    scale: NonZeroU32,
    /// The plane of a function or of the biomes, or the top of a map.
    y: Option<i32>,
    /// The values at the ends of a function's legend.
    #[serde(default)]
    least: f64,
    #[serde(default)]
    greatest: f64,
}

impl Area {
    fn tile(&self) -> Result<Window> {
        let blocks = i64::from(TILE) * i64::from(self.scale.get());
        let min = [self.x, self.z].map(|tile| i64::from(tile).saturating_mul(blocks));
        Window::new(min, [TILE; 2], self.scale.get())
    }

    fn around(&self, side: u32) -> Result<Window> {
        Window::around([self.x, self.z], [side; 2], self.scale.get())
    }

    fn values(&self, scene: &Scene, name: &str, window: &Window) -> Result<Vec<f64>> {
        field::values(scene.sampler(name)?, window, self.y.unwrap_or(field::DEFAULT_Y), &|_| ())
    }
}

pub async fn tile(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(area): Query<Area>,
) -> Result<Response, Failure> {
    picture(app, parameters, move |scene| {
        let window = area.tile()?;
        match scene.layer() {
            Layer::Heights => scene.ground(area.y)?.draw(&window, &|_| ()),
            Layer::Surface => {
                let chunks = scene.chunks(&scene.workbench().terrain(&scene.choice).usable()?);
                surface::map(chunks, &scene.ground(area.y)?, &window, &|_| ())
            }
            Layer::Biomes => Ok(scene.biome_map(&window, area.y)?.draw()),
            Layer::Function(name) => {
                let span = Span { least: area.least, greatest: area.greatest };
                Ok(orogen_draw::field::draw(&area.values(scene, name, &window)?, window.size(), span))
            }
        }
    })
    .await
}

/// Pairs of a meaning and its colour: ascending heights, the range that a function has in an area, or the ids of an
/// area's biomes, the commonest first. The surface has none.
pub async fn legend(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(area): Query<Area>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let stop = |(value, color): (f64, Color)| json!([value, color.to_string()]);
        let window = area.around(LEGEND_GRID)?;
        Ok(Json(match scene.layer() {
            Layer::Heights => {
                let world = world_of(&scene.workbench().dimension(&scene.choice).usable()?, None)?;
                relief::legend(&world).into_iter().map(stop).collect()
            }
            Layer::Surface => json!([]),
            Layer::Biomes => {
                let entry = |share: &Share| json!([share.id, share.color.to_string()]);
                scene.biome_map(&window, area.y)?.shares().iter().map(entry).collect()
            }
            Layer::Function(name) => {
                let span = Span::of(&area.values(scene, name, &window)?).unwrap_or_default();
                orogen_draw::field::legend(span).into_iter().map(stop).collect()
            }
        }))
    })
    .await
}

/// The id of the biome that the biome layer has at a block, when it is drawn at that scale.
pub async fn biome(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(area): Query<Area>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let map = scene.biome_map(&area.around(1)?, area.y)?;
        Ok(Json(json!(map.shares().first().map(|share| share.id))))
    })
    .await
}

#[derive(Deserialize)]
pub struct Line {
    #[serde(deserialize_with = "parsed")]
    from: Coords<2>,
    #[serde(deserialize_with = "parsed")]
    to: Coords<2>,
}

impl Line {
    /// Evenly spaced columns from one end to the other, every block of the way if there is room.
    fn columns(&self) -> Vec<[i32; 2]> {
        let [from, to] = [self.from.0, self.to.0];
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).clamp(1, SECTION - 1);
        let along = |step: u32, axis: usize| {
            let length = f64::from(to[axis]) - f64::from(from[axis]);
            (f64::from(from[axis]) + length * f64::from(step) / f64::from(steps)).round() as i32
        };
        (0..=steps).map(|step| [along(step, 0), along(step, 1)]).collect()
    }
}

/// In real blocks, or as bare rock if the later steps have never loaded.
pub async fn section(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(line): Query<Line>,
) -> Result<Response, Failure> {
    picture(app, parameters, move |scene| {
        let workbench = scene.workbench();
        let subject = match workbench.terrain(&scene.choice).value() {
            Some(terrain) => Subject::Blocks(scene.chunks(terrain)),
            None => Subject::Substances(Source::Fill(scene.filler(&workbench.fill(&scene.choice).usable()?))),
        };
        let world = world_of(&workbench.dimension(&scene.choice).usable()?, None)?;
        draw::section::draw(subject, &world, &line.columns(), world.height.min(SECTION), &|_| ())
    })
    .await
}

async fn picture(
    app: Arc<App>,
    parameters: Parameters,
    draw: impl FnOnce(&Scene) -> Result<Picture> + Send + 'static,
) -> Result<Response, Failure> {
    let turn = Arc::clone(&app.turns).acquire_owned().await?;
    blocking(app, parameters, move |scene| {
        let picture = draw(scene)?;
        drop(turn);
        Ok(([(CONTENT_TYPE, "image/png")], picture.to_png()).into_response())
    })
    .await
}
