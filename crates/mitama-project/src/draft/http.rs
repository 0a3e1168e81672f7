//! The only code that opens a connection, and it is there only with the feature `http`.

use super::protocol::Response;

/// No response came.
pub(super) struct Lost {
    pub cause: String,
    /// Something listens at the address.
    pub was_reached: bool,
}

#[cfg(feature = "http")]
#[derive(Clone)]
pub(super) struct Client(ureq::Agent);

#[cfg(feature = "http")]
impl Client {
    /// A model on a slow computer takes minutes, and may have other requests before this one.
    const ANSWER_TIME: std::time::Duration = std::time::Duration::from_secs(20 * 60);
    const CONNECT_TIME: std::time::Duration = std::time::Duration::from_secs(10);
    const MAX_BODY_BYTES: u64 = 8 << 20;

    /// Whether an address is encrypted, and its host. `None` if it is no address of a web server.
    pub fn host_of(url: &str) -> Result<Option<(bool, String)>, String> {
        let parts = |uri: ureq::http::Uri| {
            let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
            Some((scheme == "https", uri.host().filter(|host| !host.is_empty())?.to_lowercase()))
        };
        Ok(url.parse().ok().and_then(parts))
    }

    /// It follows no redirect, which would take the key and the text to a host that nobody named.
    pub fn new(may_use_proxy: bool) -> Self {
        #[allow(
            deprecated,
            reason = "the other provider needs CMake and NASM to build for Windows"
        )]
        let crypto = rustls::crypto::ring::default_provider().into();
        let config = ureq::Agent::config_builder()
            .tls_config(
                ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build(),
            )
            .proxy(ureq::Proxy::try_from_env().filter(|_| may_use_proxy))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(Self::CONNECT_TIME))
            .timeout_global(Some(Self::ANSWER_TIME))
            .user_agent(concat!("mitama/", env!("CARGO_PKG_VERSION")));
        Self(config.build().into())
    }

    pub fn post(&self, url: &str, key: Option<&str>, json: &str) -> Result<Response, Lost> {
        let mut request = self.0.post(url).content_type("application/json");
        if let Some(key) = key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(json).map_err(lost)?;
        let [retry_after, location] = ["Retry-After", "Location"]
            .map(|name| Some(response.headers().get(name)?.to_str().ok()?.to_owned()));
        let body = response.body_mut().with_config().limit(Self::MAX_BODY_BYTES).read_to_vec();
        Ok(Response {
            status: response.status().as_u16(),
            retry_after,
            location,
            body: body.map_err(lost)?,
        })
    }
}

#[cfg(feature = "http")]
fn lost(error: ureq::Error) -> Lost {
    use std::io::ErrorKind::{
        BrokenPipe, ConnectionAborted, ConnectionRefused, ConnectionReset, InvalidData,
        UnexpectedEof,
    };
    let (cause, was_reached) = match &error {
        ureq::Error::Io(io) => match io.kind() {
            ConnectionRefused => ("nothing listens there; is the server started?".into(), false),
            BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
                ("the connection was cut".into(), true)
            }
            InvalidData => (format!("no encrypted connection could be made: {io}"), false),
            _ => (io.to_string(), false),
        },
        ureq::Error::Timeout(ureq::Timeout::Connect) => ("nothing answers there".into(), false),
        ureq::Error::Timeout(_) => ("it has not answered for 20 minutes".into(), false),
        ureq::Error::BodyExceedsLimit(_) => ("its answer is over the limit of 8 MiB".into(), true),
        other => (other.to_string(), false),
    };
    Lost { cause, was_reached }
}

/// There is none.
#[cfg(not(feature = "http"))]
#[derive(Clone)]
pub(super) struct Client;

#[cfg(not(feature = "http"))]
impl Client {
    const ABSENT: &str = "this program was built without the feature `http` of mitama-project";

    pub fn host_of(_: &str) -> Result<Option<(bool, String)>, String> {
        Err(Self::ABSENT.into())
    }

    pub fn new(_: bool) -> Self {
        Self
    }

    pub fn post(&self, _: &str, _: Option<&str>, _: &str) -> Result<Response, Lost> {
        Err(Lost { cause: Self::ABSENT.into(), was_reached: false })
    }
}
