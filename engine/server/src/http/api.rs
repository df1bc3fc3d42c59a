//! The routes for programs.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{FromRequestParts, Path, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use orogen::BlockState;
use orogen::generators::{GeneratedChunk, GeneratorId, TestWorld};
use orogen::world::NewWorld;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::border::Border;
use crate::fault::Fault;
use crate::host::Host;
use crate::hosted::Hosted;
use crate::protocol::{VERSION, messages};
use crate::socket;

/// A server that has not ticked for this long is unhealthy.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Each player has such a buffer, and nearly all that they send is a short move.
const READ_BUFFER_BYTES: usize = 4096;

type Shared = State<Arc<Host>>;
type Body = Result<Bytes, BytesRejection>;
type Parameters<T> = Result<Path<T>, PathRejection>;

pub fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .route("/api/v1/generators", get(generators))
        .route("/api/v1/worlds", get(worlds).post(create_world))
        .route("/api/v1/worlds/{id}", get(world))
        .route("/api/v1/worlds/{id}/chunks/{x}/{z}", get(chunk))
        .route("/api/v1/worlds/{id}/blocks", post(edit))
        .route("/api/v1/worlds/{id}/play", get(play))
}

/// Proof that a request has the token.
struct Admin;

impl FromRequestParts<Arc<Host>> for Admin {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, host: &Arc<Host>) -> Result<Self, Fault> {
        let credentials =
            parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        host.check_token(bearer.map(|(_, token)| token.trim())).map(|()| Self)
    }
}

async fn health(State(host): Shared) -> Result<Json<Value>, Fault> {
    if host.metrics.since_last_tick() > LONGEST_PAUSE {
        return Err(Fault::new(StatusCode::SERVICE_UNAVAILABLE, "the tick has stalled"));
    }
    Ok(Json(json!({"status": "ok", "version": env!("CARGO_PKG_VERSION"), "protocol": VERSION})))
}

async fn metrics(State(host): Shared) -> impl IntoResponse {
    let text = host.metrics.to_text(&host.catalog.all());
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

async fn generators() -> Json<Value> {
    let for_players = GeneratorId::BUILT_IN.iter().filter(|id| id.test_world().is_none());
    let generators: Vec<_> = for_players.map(|id| json!({"id": id.as_str(), "name": id.name()})).collect();
    let tests: Vec<_> =
        TestWorld::ALL.iter().map(|test| json!({"id": test.id, "name": test.generator.name()})).collect();
    Json(json!({"default": GeneratorId::default().as_str(), "generators": generators, "test_worlds": tests}))
}

async fn worlds(State(host): Shared) -> Json<Vec<Value>> {
    Json(host.catalog.all().iter().map(|hosted| describe_world(hosted)).collect())
}

async fn world(State(host): Shared, id: Parameters<String>) -> Result<Json<Value>, Fault> {
    Ok(Json(describe_world(&*host.world(&id?)?)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an `id`")]
struct Creation {
    id: String,
    generator: Option<String>,
    copy_of: Option<String>,
}

async fn create_world(State(host): Shared, _: Admin, body: Body) -> Result<impl IntoResponse, Fault> {
    let Creation { id, generator, copy_of } = messages::from_json(&body?).map_err(Fault::bad_request)?;
    let new = match (generator, copy_of) {
        (None, None) => NewWorld::new(&id, GeneratorId::default()),
        (Some(generator), None) => NewWorld::new(&id, generator.parse().map_err(Fault::bad_request)?),
        (None, Some(original)) => {
            let unknown = || Fault::bad_request(format!("there is no test world {original:?}"));
            NewWorld::test_copy(&id, TestWorld::find(&original).ok_or_else(unknown)?)
        }
        (Some(_), Some(_)) => return Err(Fault::bad_request("give `generator` or `copy_of`, not both")),
    };
    let new = new.map_err(Fault::bad_request)?;
    let hosted = host.wait_for(move |host| host.create_world(&new)).await?;
    Ok((StatusCode::CREATED, Json(describe_world(&hosted))))
}

async fn chunk(State(host): Shared, path: Parameters<(String, i32, i32)>) -> Result<Response, Fault> {
    let Path((id, x, z)) = path?;
    let hosted = host.world(&id)?;
    messages::within_border([x.saturating_mul(16), 0, z.saturating_mul(16)]).map_err(Fault::bad_request)?;
    hosted.check_border([x, z])?;
    let turn = Arc::clone(&host.chunk_requests).acquire_owned().await;
    host.wait_for(move |host| {
        let _turn = turn;
        let chunk = hosted.world.chunk([x, z]).map_err(|error| host.explain(error))?;
        Ok(Json(describe_chunk(&chunk)).into_response())
    })
    .await
}

async fn edit(
    State(host): Shared,
    _: Admin,
    id: Parameters<String>,
    body: Body,
) -> Result<StatusCode, Fault> {
    let hosted = host.world(&id?)?;
    let blocks = messages::parse_edit(&body?).map_err(Fault::bad_request)?;
    host.wait_for(move |host| host.edit(&hosted, blocks)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn play(
    State(host): Shared,
    id: Parameters<String>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Fault> {
    let hosted = host.world(&id?)?;
    let bounds = host.config.bounds;
    // This comes first. A browser hides why a socket was refused, so a page asks again without the upgrade.
    let seat = Arc::clone(&host.seats).try_acquire_owned().map_err(|_| {
        let message = format!("the server is full, and its limit on players is {}", bounds.players);
        Fault::new(StatusCode::SERVICE_UNAVAILABLE, message)
    })?;
    let upgrade = upgrade?.max_message_size(bounds.message_bytes).max_frame_size(bounds.message_bytes);
    Ok(upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(async move |socket| {
        socket::play(socket, host, hosted).await;
        drop(seat);
    }))
}

pub fn describe_world(hosted: &Hosted) -> Value {
    let info = hosted.world.info();
    json!({
        "id": info.id,
        "generator": info.generator.as_str(),
        "generator_name": info.generator.name(),
        "min_y": info.min_y,
        "height": info.height,
        "spawn": hosted.arrival(),
    "border": hosted.border.map(Border::describe),
        "settings": info.settings,
        "drowning": info.generator.drowning(),
    })
}

fn describe_chunk(chunk: &GeneratedChunk) -> Value {
    let blocks = chunk.blocks();
    let sections = (blocks.min_y() >> 4..).zip(blocks.sections()).map(|(y, section)| {
        let palette: Vec<_> = section.palette().iter().map(BlockState::as_str).collect();
        json!({"y": y, "palette": palette, "indices": section.indices().map(|indices| &indices[..])})
    });
    let surface = chunk.surface().map(|surface| {
        let biomes: Vec<_> = surface.biomes().iter().map(|biome| biome.name()).collect();
        json!({"corner_heights": surface.corner_heights()[..], "biomes": biomes})
    });
    let markers = chunk
        .markers()
        .iter()
        .map(|marker| json!({"kind": marker.kind.as_str(), "position": marker.position}));
    json!({
        "position": blocks.position(),
        "sections": sections.collect::<Vec<_>>(),
        "ocean_floor": blocks.ocean_floor()[..],
        "world_surface": blocks.world_surface()[..],
        "surface": surface,
        "biomes": blocks.biomes().map(|quarts| json!({"palette": blocks.biome_ids(), "indices": quarts})),
        "markers": markers.collect::<Vec<_>>(),
    })
}
