//! The routes that draw the map, and say what its colours mean.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use orogen_draw::field::Span;
use orogen_draw::{Color, relief};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::App;
use super::request::{Failure, blocking};
use super::scene::{Layer, Parameters, Scene};
use crate::draw::{Picture, Window, field, surface, world_of};

/// A tile's side in pixels, as in `tiles.js`. It is small so that the first one comes soon.
const TILE: u32 = 128;

/// The side of the grid of samples that a legend is made from, as in `layer.js`.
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
    least: Option<f64>,
    greatest: Option<f64>,
}

impl Area {
    fn tile(&self) -> Result<Window> {
        let blocks = i64::from(TILE) * i64::from(self.scale.get());
        let min = [self.x, self.z].map(|tile| i64::from(tile).saturating_mul(blocks));
        Window::new(min, [TILE; 2], self.scale.get())
    }

    fn span(&self) -> Option<Span> {
        Some(Span { least: self.least?, greatest: self.greatest? })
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
    in_turn(app, parameters, move |scene| {
        let window = area.tile()?;
        Ok(png(&match scene.layer() {
            Layer::Heights => scene.ground(area.y)?.draw(&window, &|_| ())?,
            Layer::Surface => {
                let chunks = scene.chunks(&scene.workbench().terrain(&scene.choice).usable()?);
                surface::map(chunks, &scene.ground(area.y)?, &window, &|_| ())?
            }
            Layer::Biomes => scene.biome_map(&window, area.y)?.draw(),
            Layer::Function(name) => {
                let values = area.values(scene, name, &window)?;
                orogen_draw::field::draw(&values, window.size(), area.span().unwrap_or_default())
            }
        }))
    })
    .await
}

/// What the layer's colours mean: the `stops` of a ramp and named `entries`, each a pair of a meaning and a colour.
/// A function also has the least and greatest value that is `seen` in the area.
pub async fn legend(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(area): Query<Area>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let window = Window::around([area.x, area.z], [LEGEND_GRID; 2], area.scale.get())?;
        Ok(Json(match scene.layer() {
            Layer::Heights => {
                let world = world_of(&scene.workbench().dimension(&scene.choice).usable()?, area.y)?;
                let has_land = !world.is_cut || world.heights().end > world.sea_level;
                json!({
                    "stops": has_land.then(|| pairs(relief::legend(&world))),
                    "entries": world.is_cut.then(|| pairs(relief::legend_of_cut())),
                })
            }
            Layer::Surface => json!({}),
            Layer::Biomes => {
                let map = scene.biome_map(&window, area.y)?;
                json!({"entries": pairs(map.shares().iter().map(|share| (share.id, share.color)))})
            }
            Layer::Function(name) => {
                let seen = Span::of(&area.values(scene, name, &window)?);
                json!({
                    "stops": pairs(orogen_draw::field::legend(area.span().or(seen).unwrap_or_default())),
                    "seen": seen.map(|seen| [seen.least, seen.greatest]),
                })
            }
        }))
    })
    .await
}

fn pairs<T: Serialize>(colors: impl IntoIterator<Item = (T, Color)>) -> Value {
    colors.into_iter().map(|(meaning, color)| json!([meaning, color.to_string()])).collect()
}

/// Runs `draw` when the pictures that were asked for earlier leave room.
pub async fn in_turn(
    app: Arc<App>,
    parameters: Parameters,
    draw: impl FnOnce(&Scene) -> Result<Response> + Send + 'static,
) -> Result<Response, Failure> {
    let turn = Arc::clone(&app.turns).acquire_owned().await?;
    blocking(app, parameters, move |scene| {
        let _turn = turn;
        draw(scene)
    })
    .await
}

pub fn png(picture: &Picture) -> Response {
    ([(CONTENT_TYPE, "image/png")], picture.to_png()).into_response()
}
