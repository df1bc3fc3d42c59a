//! Keeps the pages of other sites from using a server through their visitors' browsers.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

use crate::Origin;

/// A page loads only its own server's files, and no other site may frame it.
const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const WRONG_HOST: &str = "this server does not answer to that host name; use its IP address, or localhost";
const WRONG_ORIGIN: &str = "pages of that origin may not use this server";

/// Who may use a server.
pub struct Guard {
    /// The names that it answers to.
    pub names: HostNames,
    /// Other sites whose pages may use it.
    pub guests: Vec<Origin>,
    /// Makes the body of a refusal from its reason.
    pub refusal: fn(&'static str) -> Response,
}

/// The names that a server answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostNames {
    /// `localhost`, IP addresses and the guests' names. Any site can point a name of its own at this machine, and
    /// its pages would then be of our origin.
    Known,
    /// All, for a server that is meant for the public, under names that it is not told.
    Any,
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    /// The server's own page, a link that the user followed, or no browser at all.
    Admitted,
    /// The page of a guest, which the browser shows the answer only if that names it.
    Guest,
    Refused(&'static str),
}

impl Guard {
    /// Puts `routes` behind the guard, and gives every answer the headers that browsers need.
    pub fn around(self, routes: Router) -> Router {
        routes.layer(middleware::from_fn_with_state(Arc::new(self), check))
    }

    fn judge(&self, headers: &HeaderMap) -> Verdict {
        let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        // A browser always names the host. A health check over HTTP/1.0 need not.
        let host = text("host").map(str::to_ascii_lowercase);
        if host.as_deref().is_some_and(|host| !self.answers_to(host)) {
            return Verdict::Refused(WRONG_HOST);
        }
        match text("origin").map(str::parse::<Origin>) {
            Some(Ok(origin)) if self.guests.contains(&origin) => Verdict::Guest,
            Some(Ok(origin)) if host.is_some_and(|host| origin.is_at(&host)) => Verdict::Admitted,
            // Images, scripts and frames come without an origin, and so do links.
            None if !matches!(text("sec-fetch-site"), Some("cross-site" | "same-site")) => Verdict::Admitted,
            None if text("sec-fetch-dest") == Some("document") => Verdict::Admitted,
            _ => Verdict::Refused(WRONG_ORIGIN),
        }
    }

    fn answers_to(&self, host: &str) -> bool {
        self.names == HostNames::Any || is_local(host) || self.guests.iter().any(|guest| guest.is_at(host))
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let verdict = guard.judge(request.headers());
    let guest = request.headers().get(header::ORIGIN).filter(|_| verdict == Verdict::Guest).cloned();
    let mut response = match verdict {
        Verdict::Refused(reason) => (StatusCode::FORBIDDEN, (guard.refusal)(reason)).into_response(),
        Verdict::Guest if request.method() == Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
        Verdict::Guest | Verdict::Admitted => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = guest {
        let allowed = HeaderValue::from_static("authorization, content-type");
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, allowed);
    }
    response
}

/// Whether `host` is a name that no other site can own.
fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        authority.host() == "localhost" || authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    fn judge(names: HostNames, lines: &[&'static str]) -> Verdict {
        let header = |line: &&'static str| {
            let (name, value) = line.split_once(": ").unwrap();
            (header::HeaderName::from_static(name), HeaderValue::from_static(value))
        };
        let guests = vec!["https://maps.example".parse().unwrap()];
        Guard { names, guests, refusal: IntoResponse::into_response }
            .judge(&lines.iter().map(header).collect())
    }

    #[test]
    fn only_a_public_server_answers_to_any_name() {
        let stranger = ["host: other.example", "origin: http://other.example"];
        assert_eq!(judge(HostNames::Known, &stranger), Refused(WRONG_HOST));
        assert_eq!(judge(HostNames::Any, &stranger), Admitted);
        for host in ["host: LocalHost:80", "host: [::1]:7676", "host: maps.example", "host: maps.example:443"]
        {
            assert_eq!(judge(HostNames::Known, &[host]), Admitted, "{host}");
        }
        for host in ["host: maps.example:80", "host: localhost.other.example", "host: "] {
            assert_eq!(judge(HostNames::Known, &[host]), Refused(WRONG_HOST), "{host}");
        }
    }

    #[test]
    fn a_page_must_be_of_the_host_or_of_a_guest() {
        for (lines, verdict) in [
            (&[][..], Admitted),
            (&["origin: https://other.example"], Refused(WRONG_ORIGIN)),
            (&["host: play.example:443", "origin: https://play.example"], Admitted),
            (&["host: play.example:443", "origin: http://play.example"], Refused(WRONG_ORIGIN)),
            (&["host: play.example", "origin: https://maps.example"], Guest),
            (&["sec-fetch-site: same-site", "sec-fetch-dest: iframe"], Refused(WRONG_ORIGIN)),
        ] {
            assert_eq!(judge(HostNames::Any, lines), verdict, "{lines:?}");
        }
    }
}
