//! What all routes share: the choice of terrain, failures, and work that stops when nobody waits for it.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use orogen::{Function, Sampler};
use serde::{Deserialize, Deserializer};

use super::App;
use crate::graph::FINAL_DENSITY;

/// What a page is looking at.
#[derive(Deserialize)]
pub struct Scene {
    seed: Option<String>,
    pub settings: Option<String>,
    /// A function to show instead of the terrain.
    pub layer: Option<String>,
}

impl Scene {
    pub fn seed(&self, app: &App) -> i64 {
        self.seed.as_deref().and_then(orogen::parse_seed).unwrap_or(app.seed)
    }

    /// The name of the function that it shows.
    pub fn name(&self) -> &str {
        self.layer.as_deref().unwrap_or(FINAL_DENSITY)
    }

    pub fn function(&self, app: &App) -> Result<Function> {
        app.workbench.function(self.settings.as_deref(), self.name()).usable()
    }

    pub fn sampler(&self, app: &App, cancel: Cancel) -> Result<Sampler> {
        let mut sampler = self.function(app)?.sampler(self.seed(app));
        sampler.set_cancel_flag(Some(cancel));
        Ok(sampler)
    }
}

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

/// Runs `work` on another thread. The server drops this future when the request's connection closes.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce(Cancel) -> Result<T> + Send + 'static,
) -> Result<T, Failure> {
    struct RaiseOnDrop(Cancel);

    impl Drop for RaiseOnDrop {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let flag = RaiseOnDrop(Cancel::default());
    let cancel = Arc::clone(&flag.0);
    Ok(tokio::task::spawn_blocking(|| work(cancel)).await.context("the work stopped unexpectedly")??)
}
