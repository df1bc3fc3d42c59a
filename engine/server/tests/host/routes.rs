//! The HTTP routes, and who may use them.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

use orogen::generators::{GeneratorId, TestWorld};
use orogen::world::{NewWorld, World};
use orogen::{Options, Packs};
use orogen_server::{Config, Server};
use serde_json::json;
use tempfile::TempDir;

use crate::{Running, TOKEN, assert_refused, one_block};

#[test]
fn each_test_world_can_be_booted_into_and_leaves_nothing_stored() {
    for test in TestWorld::ALL {
        let home = TempDir::new().unwrap();
        let server = Running::in_folder(home.path(), |config| config.default_world = Some(test.id.into()));
        let world = &server.get("/api/v1/worlds").json(200)[0];
        assert_eq!([&world["id"], &world["generator"]], [test.id, test.generator.as_str()]);
        assert_eq!(world["settings"]["mob_spawning"], "no_mobs");
        assert_eq!(fs::read_dir(&home).unwrap().count(), 0);
    }
}

#[test]
fn a_server_that_cannot_do_as_it_is_told_does_not_start() {
    let [home, first, second] = [(); 3].map(|()| TempDir::new().unwrap());
    for folder in [&first, &second] {
        World::create(folder, &NewWorld::new("test-farm", GeneratorId::FlatV1).unwrap()).unwrap();
    }
    let refusal = |adjust: &dyn Fn(&mut Config)| {
        let mut config = Config { folders: vec![first.path().into()], ..Config::new(home.path(), TOKEN) };
        adjust(&mut config);
        Server::start(config).err().unwrap().to_string()
    };
    let running = Running::start(|_| {});
    for (message, words) in [
        (refusal(&|config| config.default_world = Some("test-falt".into())), "\"test-flat\""),
        (refusal(&|config| config.default_world = Some("test-farm".into())), "a stored world has it too"),
        (refusal(&|config| config.folders.push(second.path().into())), "as an earlier one does"),
        (refusal(&|config| config.folders.push(home.path().into())), "there is no world in"),
        (refusal(&|config| config.token = "two words".into()), "the token must be"),
        (refusal(&|config| config.bounds.radius = 129), "from 0 to 128"),
        (refusal(&|config| config.listen = running.address), "cannot listen on"),
    ] {
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_admin_creates_worlds_that_outlast_the_server() {
    let home = TempDir::new().unwrap();
    let server = Running::in_folder(home.path(), |config| config.bounds.worlds = 4);
    let create = |body| server.post("worlds", body);
    for headers in [&[][..], &["authorization: Bearer guess"], &["authorization: Basic sesame"]] {
        assert_eq!(server.send("POST /api/v1/worlds", headers, r#"{"id": "mine"}"#).status, 401);
    }
    assert_eq!(create(json!({"id": "new"})).json(201)["generator"], "biome_v2");
    let copy = create(json!({"id": "course", "copy_of": "test-parkour"})).json(201);
    assert_eq!([&copy["generator"], &copy["settings"]["dungeon_rifts"]], ["test_parkour_v1", "never"]);

    for (body, status, words) in [
        (json!({"id": "mine", "generator": "test_flat_v1"}), 400, "not for players' worlds"),
        (json!({"id": "mine", "generator": "minecraft"}), 400, "data packs"),
        (json!({"id": "mine", "generator": "biome_v3"}), 400, "biome_v2"),
        (json!({"id": "mine", "copy_of": "new"}), 400, "no test world"),
        (json!({"id": "mine", "generator": "flat_v1", "copy_of": "test-flat"}), 400, "not both"),
        (json!({"id": " "}), 400, "not blank"),
        (json!({"id": ".."}), 400, "a URL cannot hold"),
        (json!({"name": "mine"}), 400, "unknown field"),
        (json!({"id": "new"}), 409, "already"),
        (json!({"id": "test-flat"}), 409, "kept for a test world"),
    ] {
        assert_refused(&create(body).json(status), status, words);
    }

    let odd = "../<b>é";
    create(json!({"id": odd, "generator": "flat_v1"})).json(201);
    assert_eq!(server.get("/api/v1/worlds/..%2F%3Cb%3E%C3%A9").json(200)["id"], odd);
    assert_refused(&create(json!({"id": "fifth"})).json(409), 409, "limit on worlds is 4");
    let names: Vec<_> = fs::read_dir(&home).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(
        names.len() == 4
            && names.iter().all(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit))
    );

    drop(server);
    let mut ids =
        Running::in_folder(home.path(), |config| config.default_world = Some("new".into())).world_ids();
    ids[1..].sort();
    assert_eq!(ids, ["new", odd, "course", "world"]);
}

#[test]
fn chunks_are_read_by_anyone_and_edited_with_the_token() {
    let server = Running::start(|_| {});
    let edit = json!({"blocks": one_block([-15, 18, 35], "furnace[lit=true]")});
    assert_eq!(server.send("POST /api/v1/worlds/test-flat/blocks", &[], &edit.to_string()).status, 401);
    assert_eq!(server.post("worlds/test-flat/blocks", edit).status, 204);
    let too_high = json!({"blocks": one_block([0, 4000, 0], "dirt")});
    assert_refused(&server.post("worlds/test-flat/blocks", too_high).json(400), 400, "outside the world");

    let chunk = server.get("/api/v1/worlds/test-flat/chunks/-1/2").json(200);
    let section = chunk["sections"].as_array().unwrap().iter().find(|section| section["y"] == 1).unwrap();
    let index = section["indices"][3 * 256 + 16 + 2].as_u64().unwrap() as usize;
    assert_eq!(section["palette"][index], "minecraft:furnace[lit=true]");
    assert_eq!([&chunk["world_surface"][3 * 16 + 1], &chunk["world_surface"][0]], [19, 0]);

    for (route, status) in [
        ("worlds/nowhere/chunks/0/0", 404),
        ("worlds/test-flat/chunks/0/half", 400),
        ("worlds/test-flat/chunks/2147483647/0", 400),
        ("worlds/test-flat/play", 400),
        ("nothing", 404),
    ] {
        let refusal = server.send(&format!("GET /api/v1/{route}"), &[], "");
        assert!(refusal.json(status)["message"].is_string(), "{route}");
    }
    assert_refused(&server.send("DELETE /api/v1/worlds/test-flat", &[], "").json(405), 405, "method");
}

#[test]
fn a_minecraft_v2_world_is_served_with_its_biomes() {
    let folder = TempDir::new().unwrap();
    let dimension = Packs::embedded().dimension(&Options::default()).unwrap();
    let world = World::create(&folder, &NewWorld::minecraft_v2("land", &dimension, 3).unwrap()).unwrap();
    let stored = world.chunk([-1, 2]).unwrap();
    world.close().unwrap();

    let server = Running::start(|config| config.folders.push(folder.path().into()));
    let chunk = server.get("/api/v1/worlds/land/chunks/-1/2").json(200);
    assert_eq!(chunk["biomes"]["palette"], json!(stored.blocks().biome_ids()));
    assert_eq!(chunk["biomes"]["indices"], json!(stored.blocks().biomes().unwrap()));
}

#[test]
fn it_reports_its_health_and_generators() {
    let server = Running::start(|_| {});
    assert_eq!(server.get("/health").json(200)["status"], "ok");
    server.await_metric("orogen_tick_seconds_count", |ticks| ticks > 1.0);
    assert!(server.get("/metrics").metric("orogen_tick_seconds{quantile=\"0.99\"}") > 0.0);
    let offered = server.get("/api/v1/generators").json(200);
    let ids: Vec<_> = offered["generators"].as_array().unwrap().iter().map(|choice| &choice["id"]).collect();
    assert_eq!(ids, ["flat_v1", "hills_v1", "biome_v1", "biome_v2"]);
}

#[test]
fn a_health_check_need_not_name_the_host() {
    let server = Running::start(|_| {});
    let mut stream = TcpStream::connect(server.address).unwrap();
    stream.write_all(b"GET /health HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
}

#[test]
fn pages_of_other_sites_are_refused_unless_they_are_listed() {
    let server = Running::start(|config| config.origins = vec!["HTTPS://Maps.example:443/".parse().unwrap()]);
    let own = format!("origin: http://{}", server.address);
    for (headers, status) in [
        (&[own.as_str()][..], 200),
        (&["host: localhost:8642", "origin: http://localhost:8642"], 200),
        (&["host: maps.example"], 200),
        (&["host: maps.example:443"], 200),
        (&["host: maps.example:444"], 403),
        (&["sec-fetch-site: cross-site", "sec-fetch-dest: document"], 200),
        (&["sec-fetch-site: cross-site", "sec-fetch-dest: image"], 403),
        (&["origin: https://other.example"], 403),
        (&["origin: http://maps.example"], 403),
        (&["origin: null"], 403),
        (&["host: other.example", "origin: http://other.example"], 403),
    ] {
        assert_eq!(server.send("GET /api/v1/worlds", headers, "").status, status, "{headers:?}");
    }
    let socket = server.send("GET /api/v1/worlds/test-flat/play", &["origin: https://other.example"], "");
    assert_eq!(socket.status, 403);
    let preflight = server.send("OPTIONS /api/v1/worlds", &["origin: https://maps.example"], "");
    assert!(preflight.status == 204 && preflight.head.contains("allow-origin: https://maps.example"));
    assert!(server.get("/").head.contains("content-security-policy: default-src 'self'"));
}

#[test]
fn a_new_id_must_be_told_from_the_others_by_eye() {
    let folder = TempDir::new().unwrap();
    World::create(&folder, &NewWorld::new("old\u{200b} ", GeneratorId::FlatV1).unwrap()).unwrap();
    let server = Running::start(|config| config.folders.push(folder.path().into()));
    assert_eq!(server.get("/api/v1/worlds/old%E2%80%8B%20").status, 200);

    let create = |id| server.post("worlds", json!({"id": id, "generator": "flat_v1"}));
    for id in ["alpha", "Alpha", "caf\u{e9} noir", "\u{2764}\u{fe0f}\u{200d}\u{1f525}"] {
        assert_eq!(create(id).json(201)["id"], id);
    }
    for (id, status, words) in [
        ("alpha ", 400, "a space"),
        ("\u{a0}alpha", 400, "a space"),
        ("al  pha", 400, "two in a row"),
        ("\u{3164}", 400, "U+3164"),
        ("al\u{200d}pha", 400, "U+200D"),
        ("\u{202e}ahpla", 400, "U+202E"),
        ("\u{430}lpha", 409, "looks too like \"alpha\""),
        ("cafe\u{301}\u{a0}noir", 409, "looks too like"),
        ("old", 409, "looks too like"),
        ("test-f\u{430}rm", 409, "looks too like \"test-farm\""),
    ] {
        assert_refused(&create(id).json(status), status, words);
    }
}

#[test]
fn a_stored_world_with_a_test_worlds_id_is_served_with_a_warning() {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let folder = TempDir::new().unwrap();
    let new = NewWorld::test_copy("test-bridge", TestWorld::find("test-bridge").unwrap()).unwrap();
    World::create(&folder, &new).unwrap().set_blocks(&[([0, 0, 0], "glass".parse().unwrap())]).unwrap();

    let server = Running::start(|config| {
        config.folders.push(folder.path().into());
        config.default_world = Some("test-bridge".into());
        config.warn = |message| WARNINGS.lock().unwrap().push(message.into());
    });
    assert!(WARNINGS.lock().unwrap().concat().contains("\"test-bridge\" is a stored world"));
    assert!(server.get("/api/v1/worlds/test-bridge/chunks/0/0").body.contains("minecraft:glass"));
}
