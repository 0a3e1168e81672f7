//! Keeps out other users of this computer, and other pages in the browser.

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use constant_time_eq::constant_time_eq;
use std::io;
use std::net::SocketAddr;

#[derive(Debug)]
pub(crate) struct Guard {
    host: String,
    origin: String,
    secret: String,
}

impl Guard {
    pub fn new(socket: SocketAddr) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)?;
        // Browsers leave the default port out.
        let host = if socket.port() == 80 { socket.ip().to_string() } else { socket.to_string() };
        Ok(Self { origin: format!("http://{host}"), host, secret: hex::encode(secret) })
    }

    pub fn address(&self) -> String {
        format!("{}/{}/", self.origin, self.secret)
    }

    /// Another `Host` is a sign of DNS rebinding, and another `Origin` is another site's page.
    pub fn admits(&self, path: &str, headers: &HeaderMap) -> bool {
        let secret = path.split('/').nth(1).unwrap_or_default();
        constant_time_eq(secret.as_bytes(), self.secret.as_bytes())
            && headers.get_all(HOST).iter().eq([&self.host])
            && headers.get_all(ORIGIN).iter().all(|origin| *origin == self.origin)
    }
}
