//! The routes that tell of one column, or of one block.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use orogen_draw::{Cover, Top, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Failure, blocking};
use super::scene::{Layer, Parameters, Scene};
use crate::array::json_number;
use crate::draw::{Window, field};
use crate::explanation::Report;
use crate::graph::FINAL_DENSITY;

#[derive(Deserialize)]
pub struct Place {
    x: i32,
    z: i32,
    /// The plane of a function or of the biomes, or the top of a map, as for a tile.
    y: Option<i32>,
    /// The y of the block to explain. Without it, the block is the one that the map shows.
    block: Option<i32>,
    /// The scale of the tiles, at which a biome is that of the very pixel.
    scale: Option<NonZeroU32>,
}

/// The top of one column, as the map shows it.
struct Column {
    top: Top,
    world: World,
}

impl Column {
    fn at(scene: &Scene, place: &Place) -> Result<Self> {
        let ground = scene.ground(place.y.filter(|_| !scene.layer().is_plane()))?;
        let tops = ground.tops(&Window::around([place.x, place.z], [1, 1], 1)?, &|_| ())?;
        Ok(Self { top: tops[0], world: *ground.world() })
    }

    /// One above the highest solid block, if there is one.
    fn height(&self) -> Option<i32> {
        Some(self.top.ground).filter(|&ground| ground > self.world.min_y)
    }

    /// The y of the highest solid block, or of the top of a fluid that lies on nothing.
    fn top_block(&self) -> Option<i32> {
        (self.top.cover != Cover::Void).then(|| self.height().unwrap_or(self.top.surface()) - 1)
    }

    fn to_json(&self) -> Value {
        let cover = match self.top.cover {
            Cover::Open if self.world.cuts(self.top.ground) => "rock",
            Cover::Wall => "rock",
            Cover::Open => "open",
            Cover::Water => "water",
            Cover::Lava => "lava",
            Cover::Void => "void",
        };
        json!({"height": self.height(), "cover": cover, "depth": self.top.depth})
    }
}

/// What is under the pointer: the `ground`, and the layer's `biome` or `value`.
pub async fn column(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(place): Query<Place>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let mut answer = json!({"ground": Column::at(scene, &place).ok().map(|column| column.to_json())});
        match scene.layer() {
            Layer::Heights | Layer::Surface => {}
            Layer::Biomes => {
                let pixel =
                    Window::around([place.x, place.z], [1, 1], place.scale.map_or(1, NonZeroU32::get))?;
                answer["biome"] =
                    scene.biome_map(&pixel, place.y)?.shares().first().map(|share| share.id).into();
            }
            Layer::Function(name) => {
                let mut sampler = scene.sampler(name)?;
                let value = sampler.sample([place.x, place.y.unwrap_or(field::DEFAULT_Y), place.z])?;
                answer["value"] = json_number(value, sampler.function().precision());
            }
        }
        Ok(Json(answer))
    })
    .await
}

/// The `ground` of a column, and for its block at `y` how it was `made` and the reports of the `terrain` and of
/// the `layer`. A part that does not apply is null: void has no block, and some packs make no world.
pub async fn explain(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(place): Query<Place>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let column = Column::at(scene, &place).ok();
        let plane = place.y.filter(|_| scene.layer().is_plane());
        let y = place.block.or(plane).or_else(|| column.as_ref()?.top_block());
        let mut answer = json!({"ground": column.as_ref().map(Column::to_json), "y": y});
        let Some(y) = y else { return Ok(Json(answer)) };

        let block = [place.x, y, place.z];
        let function = |name| scene.workbench().function(&scene.choice, name);
        if let Some(density) = function(FINAL_DENSITY).value() {
            answer["terrain"] = Report::new(density, FINAL_DENSITY, scene.seed, block)?.to_json();
            answer["made"] = how_made(scene, block).into();
        }
        if let Layer::Function(name) = scene.layer() {
            answer["layer"] = Report::new(&function(name).usable()?, name, scene.seed, block)?.to_json();
        }
        Ok(Json(answer))
    })
    .await
}

/// What a block is, and what each step did to it. Without the later steps, or outside the world, there is no answer.
fn how_made(scene: &Scene, block: [i32; 3]) -> Option<Value> {
    let mut chunks = scene.chunks(scene.workbench().terrain(&scene.choice).value()?);
    let made = chunks.filler.explain(block, chunks.step).ok()?;
    let causes = made.causes.iter().map(|cause| format!("{}: {}", cause.state, cause.reason));
    Some(json!({"state": made.state.as_str(), "biome": made.biome, "causes": causes.collect::<Value>()}))
}
