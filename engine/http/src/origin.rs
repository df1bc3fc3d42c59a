//! Sites, as browsers name them.

use std::str::FromStr;

use axum::http::Uri;

/// A site, such as `https://example.org`, in the form that browsers give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    scheme: Scheme,
    /// The host, and the port unless it is the scheme's own.
    authority: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    Http,
    Https,
}

impl Scheme {
    fn without_own_port(self, authority: &str) -> &str {
        let port = match self {
            Self::Http => ":80",
            Self::Https => ":443",
        };
        authority.strip_suffix(port).unwrap_or(authority)
    }
}

impl Origin {
    /// Whether a `Host` header, in lower case, names this site. A proxy may spell out the scheme's own port.
    pub(crate) fn is_at(&self, host: &str) -> bool {
        self.authority == self.scheme.without_own_port(host)
    }
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a site without a path, such as https://example.org";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let scheme = match (uri.scheme_str(), uri.path()) {
            (Some("http"), "/") => Scheme::Http,
            (Some("https"), "/") => Scheme::Https,
            _ => return Err(EXPECTED),
        };
        let authority = uri.authority().ok_or(EXPECTED)?.as_str();
        Ok(Self { scheme, authority: scheme.without_own_port(authority).into() })
    }
}
