//! Where terrain ends, where it fails, and where players arrive on it.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use orogen::world::{NewWorld, World};
use orogen::{Batch, NodeFunction, NodeType, Options, Packs};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::{Running, assert_refused, one_block};

/// A node that panics while its flag is raised.
#[derive(Clone, Default)]
struct Fuse(Arc<AtomicBool>);

impl NodeType for Fuse {
    fn build(&self, _: &Map<String, Value>) -> Result<Arc<dyn NodeFunction>, String> {
        Ok(Arc::new(self.clone()))
    }
}

impl NodeFunction for Fuse {
    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]) {
        if self.0.load(Ordering::Relaxed) {
            resume_unwind(Box::new("the fuse has blown"));
        }
        out.iter_mut().zip(batch.positions()).for_each(|(density, &[_, y, _])| *density = f64::from(70 - y));
    }
}

#[test]
fn terrain_that_failed_reaches_those_who_stayed_and_those_who_come() {
    let fuse = Fuse::default();
    let builder = || Packs::builder().node_type("test:fuse", fuse.clone());
    let file = "data/orogen/worldgen/density_function/overworld/final_density.json";
    let meta = r#"{"pack": {"description": "", "min_format": 121, "max_format": 121}}"#;
    let packs =
        builder().embedded().memory("fused", [(file, r#"{"type": "test:fuse"}"#), ("pack.mcmeta", meta)]);
    let terrain = packs.open().unwrap().terrain(&Options::default()).unwrap();
    let folder = TempDir::new().unwrap();
    let server = Running::start(|config| {
        config.world.packs = builder();
        World::create_with(&folder, &NewWorld::minecraft("land", &terrain, 0).unwrap(), &config.world)
            .unwrap();
        config.folders.push(folder.path().into());
    });

    fuse.0.store(true, Ordering::Relaxed);
    let mut early = server.join("land");
    early.settle([50, 4, 0], 1);
    assert_eq!(early.view.reasons, ["the server failed; its log says why"; 7]);

    let mut late = server.join("land");
    fuse.0.store(false, Ordering::Relaxed);
    early.read_until(|view| view.sections.values().all(|payload| !payload.is_empty()));
    late.settle([50, 4, 0], 1);
    assert!(late.view.reasons.is_empty() && late.view.sections == early.view.sections);
}

#[test]
fn nothing_is_made_or_changed_beyond_the_border() {
    let server = Running::start(|config| config.bounds.border = Some(10));
    let mut player = server.join("test-flat");
    assert_eq!(player.hello["world"]["border"], json!({"min": [-16, -16], "max": [31, 31]}));
    player.settle([1, 0, 0], 1);
    assert_eq!(player.view.reasons, ["this is beyond the world's border"]);
    assert!(player.view.sections[&[2, 0, 0]].is_empty());

    assert_refused(&player.ask(json!({"type": "move", "position": [32, 0, 0]})), 400, "border");
    assert_refused(&server.get("/api/v1/worlds/test-flat/chunks/0/-2").json(400), 400, "border");
    let edit = server.post("worlds/test-flat/blocks", json!({"blocks": one_block([-17, 0, 0], "dirt")}));
    assert_refused(&edit.json(400), 400, "border");
    assert_eq!(server.get("/metrics").metric("orogen_chunks_generated_total"), 4.0);
}

#[test]
fn a_world_at_its_size_limit_serves_and_edits_what_it_has() {
    let home = TempDir::new().unwrap();
    Running::in_folder(home.path(), |_| {}).join("world").settle([0, 0, 0], 0);

    let server = Running::in_folder(home.path(), |config| config.world.max_bytes = Some(1));
    let mut player = server.join("world");
    player.settle([0, 0, 0], 1);
    assert_eq!(player.view.reasons, ["the world has reached its size limit"; 4]);
    assert_refused(&server.get("/api/v1/worlds/world/chunks/9/9").json(507), 507, "size limit");
    assert_eq!(
        server.post("worlds/world/blocks", json!({"blocks": one_block([1, 1, 1], "dirt")})).status,
        204
    );
    assert_eq!(server.get("/metrics").metric("orogen_chunks_generated_total"), 0.0);
}

fn spawn_of(server: &Running) -> [i32; 3] {
    serde_json::from_value(server.join("plain").hello["world"]["spawn"].take()).unwrap()
}

/// Fills a box, given by its first and last block.
fn fill(server: &Running, min: [i32; 3], max: [i32; 3], state: &str) {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| min[axis]..=max[axis]);
    let columns = xs.flat_map(|x| zs.clone().map(move |z| (x, z)));
    let blocks =
        columns.flat_map(|(x, z)| ys.clone().map(move |y| json!({"position": [x, y, z], "state": state})));
    assert_eq!(server.post("worlds/plain/blocks", json!({"blocks": blocks.collect::<Vec<_>>()})).status, 204);
}

#[test]
fn players_arrive_on_the_surface_whatever_is_dug_or_built() {
    let home = TempDir::new().unwrap();
    let server = Running::in_folder(home.path(), |_| {});
    server.post("worlds", json!({"id": "plain", "copy_of": "test-flat"})).json(201);
    let [x, y, z] = spawn_of(&server);

    fill(&server, [x, y, z], [x, y + 4, z], "stone");
    assert_eq!(spawn_of(&server), [x, y + 5, z], "on the pillar");
    fill(&server, [x, y - 6, z], [x, y + 4, z], "air");
    assert_eq!(spawn_of(&server), [x - 1, y, z], "beside the shaft");
    fill(&server, [x - 1, y - 1, z], [x - 1, y - 1, z], "lava");
    assert_eq!(spawn_of(&server), [x, y, z - 1], "not on lava");
    fill(&server, [x - 9, y - 3, z - 9], [x + 9, y - 1, z + 9], "air");
    assert_eq!(spawn_of(&server), [x - 10, y, z], "on the pit's rim, in the next chunk");

    drop(server);
    assert_eq!(spawn_of(&Running::in_folder(home.path(), |_| {})), [x - 10, y, z]);
}
