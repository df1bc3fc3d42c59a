//! The routes that answer in JSON about the packs.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use orogen::{Biomes, Diagnostic, Dimension, Function, Packs, Terrain};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::audience::Interest;
use super::request::{Cancel, Failure, blocking};
use super::scene::{Layer, Parameters, Scene};
use super::shelf::Latest;
use super::workbench::{function_names, noise_names};
use crate::graph::FINAL_DENSITY;

/// A waiting page hears from the server this often, and so can tell when it hangs. `api.js` relies on it.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// The parts of an [`Interest`] that only this route is told.
#[derive(Deserialize)]
pub struct Page {
    #[serde(default)]
    page: String,
    #[serde(default)]
    blocks: bool,
}

/// How the loading of one part of a scene went.
struct Outcome {
    version: Option<u64>,
    error: Option<String>,
    warnings: Vec<String>,
}

impl Outcome {
    fn of<T: Clone>(latest: &Latest<T>, warnings: fn(&T) -> &[Diagnostic]) -> Self {
        let warnings = latest.value().map(warnings).unwrap_or_default();
        Self {
            version: latest.version(),
            error: latest.error().map(str::to_owned),
            warnings: warnings.iter().map(Diagnostic::to_string).collect(),
        }
    }
}

/// How the loading of all that a scene shows went.
struct Outcomes {
    layer: Outcome,
    density: Outcome,
    /// Packs that make no world have none.
    blocks: Option<Outcome>,
}

impl Outcomes {
    /// Loads every part, so that each has a good version before a save breaks it.
    fn load(scene: &Scene, finished_blocks: bool) -> Self {
        let workbench = scene.workbench();
        Self {
            layer: layer_outcome(scene),
            density: Outcome::of(&workbench.function(&scene.choice, FINAL_DENSITY), Function::warnings),
            blocks: workbench
                .dimension(&scene.choice)
                .value()
                .map(|_| blocks_outcome(scene, finished_blocks)),
        }
    }
}

/// Loads what every page shows. A hidden page asks for nothing, and would miss a good save before a broken one.
pub fn load_for_audience(app: &Arc<App>) {
    for Interest { parameters, blocks, .. } in app.audience.interests() {
        Outcomes::load(&Scene::new(Arc::clone(app), parameters, Cancel::default()), blocks);
    }
}

/// How the packs load, and what they offer.
pub async fn state(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(Page { page, blocks }): Query<Page>,
) -> Result<Json<Value>, Failure> {
    app.audience.note(Interest { page, parameters: parameters.clone(), blocks });
    let default_seed = app.seed;
    blocking(app, parameters, move |scene| {
        let workbench = scene.workbench();
        let graph = &workbench.graph;
        let revision = *workbench.revision.borrow();
        let packs = workbench.packs();
        let dimension = workbench.dimension(&scene.choice);

        let Outcomes { layer, density, blocks } = Outcomes::load(scene, blocks);
        let of_blocks = blocks.iter().flat_map(|blocks| blocks.warnings.iter().cloned());
        let of_packs = packs.value().map(Packs::warnings).unwrap_or_default();
        let mut warnings: Vec<_> = of_packs.iter().map(Diagnostic::to_string).collect();
        for warning in layer.warnings.iter().cloned().chain(of_blocks) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        let dimension_ids = |packs: &Packs| match &graph.preset {
            Some(preset) => packs.dimensions_of_preset(preset).unwrap_or_default(),
            None => packs.dimensions(),
        };
        Ok(Json(json!({
            "revision": revision,
            // The biomes at the surface move with the ground.
            "version": layer.version.map(|version| version.max(density.version.unwrap_or(0))),
            "terrain_version": blocks.as_ref().and_then(|blocks| blocks.version),
            "error": layer.error.or(blocks.and_then(|blocks| blocks.error)),
            "warnings": warnings,
            "game": packs.value().map(Packs::game),
            "seed": default_seed.to_string(),
            "settings": graph.settings,
            "layer": (!graph.is_terrain()).then_some(&graph.function),
            "layers": packs.value().map(function_names).unwrap_or_default(),
            "noises": packs.value().map(noise_names).unwrap_or_default(),
            "dimensions": packs.value().map(dimension_ids).unwrap_or_default(),
            "all_settings": packs.value().map(Packs::settings_ids).unwrap_or_default(),
            "world": dimension.value().map(describe),
        })))
    })
    .await
}

fn layer_outcome(scene: &Scene) -> Outcome {
    let workbench = scene.workbench();
    match scene.layer() {
        Layer::Heights => Outcome::of(&workbench.function(&scene.choice, FINAL_DENSITY), Function::warnings),
        Layer::Function(name) => Outcome::of(&workbench.function(&scene.choice, name), Function::warnings),
        Layer::Surface => Outcome::of(&workbench.terrain(&scene.choice), Terrain::warnings),
        Layer::Biomes => Outcome::of(&workbench.biomes(&scene.choice), Biomes::warnings),
    }
}

/// The later steps take a while to load, so they wait until `finished` blocks are wanted.
fn blocks_outcome(scene: &Scene, finished: bool) -> Outcome {
    let mut fill = Outcome::of(&scene.workbench().fill(&scene.choice), Terrain::warnings);
    if !finished {
        return fill;
    }
    let terrain = Outcome::of(&scene.workbench().terrain(&scene.choice), Terrain::warnings);
    if terrain.version.is_some() {
        return terrain;
    }
    let bare = |error| format!("The blocks are bare rock, because the later steps do not load.\n{error}");
    fill.warnings.extend(terrain.error.map(bare));
    fill
}

fn describe(dimension: &Dimension) -> Value {
    let heights = dimension.terrain_range();
    json!({
        "dimension": dimension.id(),
        "settings": dimension.settings().id,
        "min_y": heights.start,
        "height": heights.len(),
    })
}

#[derive(Deserialize)]
pub struct Known {
    revision: u64,
}

/// Answers with the revision once it is not the one that the page knows, or else after a [`HEARTBEAT`].
pub async fn changes(State(app): State<Arc<App>>, Query(known): Query<Known>) -> Json<u64> {
    let mut revisions = app.workbench.revision.subscribe();
    _ = tokio::time::timeout(HEARTBEAT, revisions.wait_for(|&revision| revision != known.revision)).await;
    Json(*app.workbench.revision.borrow())
}
