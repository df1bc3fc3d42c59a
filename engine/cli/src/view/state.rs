//! The routes that answer in JSON about the packs.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use orogen::{Biomes, Diagnostic, Dimension, Function, Packs, Terrain};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Failure, blocking};
use super::scene::{Layer, Parameters, Scene};
use super::shelf::Latest;
use super::workbench::function_names;
use crate::draw::Window;
use crate::explanation::Report;
use crate::graph::FINAL_DENSITY;

#[derive(Deserialize)]
pub struct Panels {
    /// Whether the cross-section is open.
    #[serde(default)]
    section: bool,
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

/// Loads all that a scene shows, so that each part has a good version before a save breaks it.
pub async fn state(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(panels): Query<Panels>,
) -> Result<Json<Value>, Failure> {
    let default_seed = app.seed;
    blocking(app, parameters, move |scene| {
        let workbench = scene.workbench();
        let graph = &workbench.graph;
        let revision = *workbench.revision.borrow();
        let packs = workbench.packs();
        let dimension = workbench.dimension(&scene.choice);

        let layer = layer_outcome(scene);
        let density = Outcome::of(&workbench.function(&scene.choice, FINAL_DENSITY), Function::warnings);
        let blocks = dimension.value().map(|_| blocks_outcome(scene, &panels));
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
        Layer::Heights | Layer::Function(_) => {
            Outcome::of(&workbench.function(&scene.choice, scene.function_name()), Function::warnings)
        }
        Layer::Surface => Outcome::of(&workbench.terrain(&scene.choice), Terrain::warnings),
        Layer::Biomes => Outcome::of(&workbench.biomes(&scene.choice), Biomes::warnings),
    }
}

/// The blocks that a cross-section has. The later steps take a while to load, so they wait until one is open.
fn blocks_outcome(scene: &Scene, panels: &Panels) -> Outcome {
    let mut fill = Outcome::of(&scene.workbench().fill(&scene.choice), Terrain::warnings);
    if !panels.section {
        return fill;
    }
    let terrain = Outcome::of(&scene.workbench().terrain(&scene.choice), Terrain::warnings);
    if terrain.version.is_some() {
        return terrain;
    }
    let bare =
        |error| format!("The cross-section is of bare rock, because the later steps do not load.\n{error}");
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
    /// Without `y`, the block is the one that a map shows, up to here.
    top: Option<i32>,
}

pub async fn explain(
    State(app): State<Arc<App>>,
    Query(parameters): Query<Parameters>,
    Query(Place { x, z, y, top }): Query<Place>,
) -> Result<Json<Value>, Failure> {
    blocking(app, parameters, move |scene| {
        let name = scene.function_name();
        let function = scene.workbench().function(&scene.choice, name).usable()?;
        let surface = || {
            let ground = scene.ground(top)?;
            let tops = ground.tops(&Window::new([x.into(), z.into()], [1, 1], 1)?, &|_| ())?;
            anyhow::Ok((tops[0].ground - 1).max(ground.world().min_y))
        };
        let block = [x, y.map_or_else(surface, Ok)?, z];
        let mut report = Report::new(&function, name, scene.seed, block)?.to_json();
        if name == FINAL_DENSITY {
            report["made"] = how_made(scene, block).into();
        }
        Ok(Json(report))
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
