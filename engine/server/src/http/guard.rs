//! Keeps the pages of other sites from using a server through their visitors' browsers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

use crate::Origin;
use crate::fault::Fault;

struct Policy {
    on_loopback: bool,
    origins: Vec<Origin>,
}

/// Makes `routes`, which are served on `address`, refuse requests from the pages of any site but their own and
/// `origins`.
pub fn guard(routes: Router, address: SocketAddr, origins: Vec<Origin>) -> Router {
    let policy = Arc::new(Policy { on_loopback: address.ip().is_loopback(), origins });
    routes.layer(middleware::from_fn_with_state(policy, check))
}

async fn check(State(policy): State<Arc<Policy>>, request: Request, next: Next) -> Response {
    let guest = match policy.admit(request.headers()) {
        Ok(guest) => guest,
        Err(reason) => return Fault::new(StatusCode::FORBIDDEN, reason).into_response(),
    };
    let is_preflight = guest.is_some() && request.method() == Method::OPTIONS;
    let mut response =
        if is_preflight { StatusCode::NO_CONTENT.into_response() } else { next.run(request).await };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = guest {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            HeaderValue::from_static("authorization, content-type"),
        );
    }
    response
}

impl Policy {
    /// Says why a request is refused, or else returns its origin if that is one of the listed sites.
    fn admit(&self, headers: &HeaderMap) -> Result<Option<HeaderValue>, &'static str> {
        let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let host = text("host").unwrap_or_default().to_ascii_lowercase();
        // Any site can point a name of its own at this machine, and its pages would then be of our origin.
        if self.on_loopback && !is_local(&host) && !self.origins.iter().any(|origin| origin.authority == host)
        {
            return Err("this server does not answer to that host name");
        }
        match text("origin").map(str::parse::<Origin>) {
            Some(Ok(origin)) if self.origins.contains(&origin) => Ok(headers.get(header::ORIGIN).cloned()),
            Some(Ok(origin)) if origin.authority == host => Ok(None),
            // Images, scripts and frames come without an origin. A link that the user follows is fine.
            None if !matches!(text("sec-fetch-site"), Some("cross-site" | "same-site")) => Ok(None),
            None if text("sec-fetch-dest") == Some("document") => Ok(None),
            _ => Err("pages of that origin may not use this server"),
        }
    }
}

/// Whether `host` is a name that no other site can own.
fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        authority.host() == "localhost" || authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}
