//! What all routes share: parameters, failures, and work that stops when nobody waits for it.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Deserializer};

use super::App;
use super::scene::{Parameters, Scene};

/// Reads a parameter as the command line would.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(text: D) -> Result<T, D::Error> {
    String::deserialize(text)?.parse().map_err(serde::de::Error::custom)
}

/// An error, which the page gets as plain text.
pub struct Failure(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, format!("{:#}", self.0)).into_response()
    }
}

/// Is raised when the browser gives up a request.
pub type Cancel = Arc<AtomicBool>;

/// Runs `work` on another thread, with a scene whose reads stop if the browser gives up.
/// The server drops this future when the request's connection closes.
pub async fn blocking<T: Send + 'static>(
    app: Arc<App>,
    parameters: Parameters,
    work: impl FnOnce(&Scene) -> Result<T> + Send + 'static,
) -> Result<T, Failure> {
    struct RaiseOnDrop(Cancel);

    impl Drop for RaiseOnDrop {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let flag = RaiseOnDrop(Cancel::default());
    let scene = Scene::new(app, parameters, Arc::clone(&flag.0));
    Ok(tokio::task::spawn_blocking(move || work(&scene)).await.context("the work stopped unexpectedly")??)
}
