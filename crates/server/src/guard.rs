//! Keeping other sites out. A page elsewhere can make a browser send requests here, under its own Origin or,
//! if it has its name resolve to this machine, under its own Host.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::error::ApiError;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The names that the server answers to.
#[derive(Clone)]
pub struct Hosts {
    /// The value of `--host`.
    host_option: String,
    /// A server that listens on every address accepts any IP address as its Host, since DNS rebinding needs a name.
    address: IpAddr,
}

impl Hosts {
    pub fn new(host_option: &str, address: IpAddr) -> Hosts {
        Hosts { host_option: host_option.trim_matches(['[', ']']).to_owned(), address }
    }

    fn has(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            let is_ours = |address: IpAddr| {
                address.is_loopback() || address == self.address || self.address.is_unspecified()
            };
            ["localhost", &self.host_option].iter().any(|known| known.eq_ignore_ascii_case(name))
                || name.parse().is_ok_and(is_ours)
        })
    }

    fn reason_to_refuse(&self, headers: &HeaderMap, path: &str) -> Option<&'static str> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(host) = text("host").filter(|host| self.has(host)) else {
            return Some("the server does not answer to that host name; start it with --host to give it one");
        };
        let is_foreign = text("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
            || path.starts_with("/api/")
                && matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));
        is_foreign.then_some("the server does not answer other sites' pages")
    }
}

pub async fn check(State(hosts): State<Hosts>, request: Request, next: Next) -> Response {
    let mut response = match hosts.reason_to_refuse(request.headers(), request.uri().path()) {
        Some(reason) => ApiError(StatusCode::FORBIDDEN, reason.to_owned()).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
    ]);
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_every_address_answers_to_any_address_but_to_no_new_name() {
        let (private, open) =
            (Hosts::new("127.0.0.1", [127, 0, 0, 1].into()), Hosts::new("0.0.0.0", [0; 4].into()));
        let answers = |host| [&private, &open].map(|hosts| hosts.has(host));
        assert_eq!(["LocalHost:80", "[::1]:7593"].map(answers), [[true; 2]; 2]);
        assert!(Hosts::new("lab.example", [192, 0, 2, 7].into()).has("192.0.2.7:7593"));
        assert_eq!(answers("192.0.2.7:7593"), [false, true]);
        assert_eq!(["localhost.example", "127.0.0.1.example", ""].map(answers), [[false; 2]; 3]);
    }
}
