//! Keeps other web sites from using the server through its user's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn own_page_only(request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers(), request.uri().path()) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    ]);
    response
}

fn refusal(headers: &HeaderMap, path: &str) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A site can point a name of its own at this address, but it cannot own an address or `localhost`.
    let Some(host) = text("host").filter(|host| is_address(host)) else {
        return Some("open this page by its IP address, or as localhost");
    };
    let foreign_origin = text("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    // Pictures are fetched without an origin. A link from elsewhere to the page itself is fine.
    let foreign_site = path != "/" && matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));
    (foreign_origin || foreign_site).then_some("this server answers only its own page")
}

fn is_address(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost") || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}
