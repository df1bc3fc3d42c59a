//! The routes that draw.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Cancel, Failure, Scene, blocking, parsed};
use crate::args::Coords;
use crate::draw::section::Source;
use crate::draw::{Picture, Window, World, field, map};
use crate::graph::settings_of;

/// A tile's side in pixels, as in `tiles.js`. It is small so that the first one comes soon.
const TILE: u32 = 128;

/// The most pixels that a section has each way.
const SECTION: u32 = 2048;

/// The side of the grid of samples that a layer's colours are fitted to.
const FIT: u32 = 48;

#[derive(Deserialize)]
pub struct Area {
    /// For a tile its number, and for a legend the block in the middle.
    x: i32,
    z: i32,
    /// Blocks from one pixel or sample to the next.
    scale: NonZeroU32,
    /// The plane of a layer, or the top of a map.
    y: Option<i32>,
    /// The values at the ends of a layer's legend.
    #[serde(default)]
    least: f64,
    #[serde(default)]
    greatest: f64,
}

pub async fn tile(
    State(app): State<Arc<App>>,
    Query(scene): Query<Scene>,
    Query(area): Query<Area>,
) -> Result<Response, Failure> {
    picture(app, move |app, cancel| {
        let scale = area.scale.get();
        let min =
            [area.x, area.z].map(|tile| i64::from(tile).saturating_mul(i64::from(TILE) * i64::from(scale)));
        let (window, sampler) = (Window::new(min, [TILE; 2], scale)?, scene.sampler(app, cancel)?);
        if scene.layer.is_none() {
            let world = World::new(settings_of(sampler.function())?).up_to(area.y)?;
            return map::draw(sampler, &world, &window, &|_| ());
        }
        let values = field::values(sampler, &window, area.y.unwrap_or(field::DEFAULT_Y), &|_| ())?;
        Ok(field::draw(&values, window.size(), [area.least, area.greatest]))
    })
    .await
}

/// Ascending values with their colours: heights for the map, and for a layer the range that it has in an area.
pub async fn legend(
    State(app): State<Arc<App>>,
    Query(scene): Query<Scene>,
    Query(area): Query<Area>,
) -> Result<Json<Value>, Failure> {
    blocking(move |cancel| {
        let stops = if scene.layer.is_none() {
            map::legend(&World::new(settings_of(&scene.function(&app)?)?))
        } else {
            let window = Window::around([area.x, area.z], [FIT; 2], area.scale.get())?;
            let y = area.y.unwrap_or(field::DEFAULT_Y);
            let values = field::values(scene.sampler(&app, cancel)?, &window, y, &|_| ())?;
            field::legend(field::finite_range(&values).unwrap_or_default())
        };
        Ok(Json(stops.into_iter().map(|(value, colour)| json!([value, colour.to_string()])).collect()))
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
        let (from, to) = (self.from.0, self.to.0);
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).clamp(1, SECTION - 1);
        let along = |step: u32, axis: usize| {
            let (from, to) = (f64::from(from[axis]), f64::from(to[axis]));
            (from + (to - from) * f64::from(step) / f64::from(steps)).round() as i32
        };
        (0..=steps).map(|step| [along(step, 0), along(step, 1)]).collect()
    }
}

pub async fn section(
    State(app): State<Arc<App>>,
    Query(scene): Query<Scene>,
    Query(line): Query<Line>,
) -> Result<Response, Failure> {
    picture(app, move |app, cancel| {
        let terrain = app.workbench.terrain(scene.settings.as_deref()).usable()?;
        let (mut filler, world) = (terrain.filler(scene.seed(app)), World::new(terrain.settings()));
        filler.set_cancel_flag(Some(cancel));
        let rows = world.height.clamp(1, SECTION);
        crate::draw::section::draw(Source::Blocks(filler), &world, &line.columns(), rows, &|_| ())
    })
    .await
}

async fn picture(
    app: Arc<App>,
    draw: impl FnOnce(&App, Cancel) -> Result<Picture> + Send + 'static,
) -> Result<Response, Failure> {
    let turn = Arc::clone(&app.turns).acquire_owned().await?;
    blocking(move |cancel| {
        let picture = draw(&app, cancel)?;
        drop(turn);
        Ok(([(CONTENT_TYPE, "image/png")], picture.to_png()).into_response())
    })
    .await
}
