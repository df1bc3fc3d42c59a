//! The routes that answer in JSON about the packs.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use orogen::{Diagnostic, Function, Packs, Terrain};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Failure, Scene, blocking};
use super::workbench::layers;
use crate::draw::{Window, World, map};
use crate::explanation::Report;
use crate::graph::{FINAL_DENSITY, settings_of};

/// Loads all that a scene may need, so that each part has a good version before a save breaks it.
pub async fn state(State(app): State<Arc<App>>, Query(scene): Query<Scene>) -> Result<Json<Value>, Failure> {
    blocking(move |_| {
        let (workbench, settings) = (&app.workbench, scene.settings.as_deref());
        let revision = *workbench.revision.borrow();
        let (packs, shown) = (workbench.packs(), workbench.function(settings, scene.name()));
        let terrain = workbench.terrain(settings);
        workbench.function(settings, FINAL_DENSITY);

        let world = shown.value().and_then(Function::settings);
        let mut warnings = packs.value().map(Packs::warnings).unwrap_or_default();
        let of_terrain = terrain.value().filter(|_| scene.layer.is_none()).map(Terrain::warnings);
        warnings.extend_from_slice(of_terrain.or(shown.value().map(Function::warnings)).unwrap_or_default());
        Ok(Json(json!({
            "revision": revision,
            "version": shown.good.as_ref().map(|good| good.1),
            "terrain_version": terrain.good.as_ref().map(|good| good.1),
            "error": shown.error.as_ref().or(terrain.error.as_ref().filter(|_| world.is_some())),
            "warnings": warnings.iter().map(Diagnostic::to_string).collect::<Value>(),
            "game": packs.value().map(Packs::game),
            "seed": app.seed.to_string(),
            "layer": (!workbench.graph.is_terrain()).then_some(&workbench.graph.function),
            "layers": packs.value().map(layers).unwrap_or_default(),
            "all_settings": packs.value().map(Packs::settings_ids).unwrap_or_default(),
            "world": world.map(|world| {
                json!({"id": world.id, "min_y": world.min_y, "height": world.height, "sea_level": world.sea_level})
            }),
        })))
    })
    .await
}

#[derive(Deserialize)]
pub struct Known {
    revision: u64,
}

/// Answers once the packs are no longer at the revision that the page knows.
pub async fn changes(State(app): State<Arc<App>>, Query(known): Query<Known>) -> Result<Json<u64>, Failure> {
    let mut revisions = app.workbench.revision.subscribe();
    Ok(Json(*revisions.wait_for(|&revision| revision != known.revision).await?))
}

#[derive(Deserialize)]
pub struct Place {
    x: i32,
    z: i32,
    y: Option<i32>,
    /// Without `y`, the block is the highest solid one up to here.
    top: Option<i32>,
}

pub async fn explain(
    State(app): State<Arc<App>>,
    Query(scene): Query<Scene>,
    Query(Place { x, z, y, top }): Query<Place>,
) -> Result<Json<Value>, Failure> {
    blocking(move |cancel| {
        let function = scene.function(&app)?;
        let surface = || {
            let world = World::new(settings_of(&function)?).up_to(top)?;
            let column = Window::new([x.into(), z.into()], [1, 1], 1)?;
            let heights = map::heights(scene.sampler(&app, cancel)?, &world, &column, &|_| ())?;
            anyhow::Ok((heights[0] - 1).max(world.min_y))
        };
        let block = [x, y.map_or_else(surface, Ok)?, z];
        Ok(Json(Report::new(&function, scene.name(), scene.seed(&app), block)?.to_json()))
    })
    .await
}
