//! What a client is told when its request fails.

use axum::Json;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use orogen::world::WorldError;
use serde::Serialize;

/// A refusal or a failure. It never names a path on the server.
#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    /// The HTTP status, which messages on the socket carry too.
    pub status: u16,
    pub message: String,
}

impl Fault {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status: status.as_u16(), message: message.to_string() }
    }

    /// What a client may know of a world's error.
    pub fn of(error: &WorldError) -> Self {
        match error {
            WorldError::Engine(orogen::Error::Request(message)) => Self::bad_request(message),
            WorldError::Exists(_) | WorldError::Locked(_) => {
                Self::new(StatusCode::CONFLICT, "a world with this id is stored, but could not be opened")
            }
            WorldError::Full(_) => Self::new(StatusCode::INSUFFICIENT_STORAGE, "the server's disk is full"),
            WorldError::TooLarge { .. } => {
                Self::new(StatusCode::INSUFFICIENT_STORAGE, "the world has reached its size limit")
            }
            WorldError::DamagedChunk { chunk: [x, z], .. } => {
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("chunk {x},{z} is damaged"))
            }
            _ => Self::internal(),
        }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn internal() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log says why")
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, Json(self)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Fault {
            fn from(rejection: $rejection) -> Self {
                Self::new(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(BytesRejection, PathRejection, WebSocketUpgradeRejection);
