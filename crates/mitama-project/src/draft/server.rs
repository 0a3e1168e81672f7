//! A language model's server, and what to do when it does not answer.

use super::briefing::Request;
use super::http::{Client, Lost};
use super::protocol::{self, Failure, Reply, Shape};
use crate::Error;
use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const KEY_VARIABLE: &str = "MITAMA_API_KEY";
const PATH: &str = "/chat/completions";

/// A shorter key is a stand-in such as `none`, which a translation may well contain.
const SHORTEST_SECRET: usize = 8;

/// How often a request is sent again after the server or the network has failed.
const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// How long one request waits for a server that says that it is busy.
const PATIENCE: Duration = Duration::from_secs(15 * 60);

/// A server that speaks OpenAI's API, and one of its models.
#[derive(Clone)]
pub struct Server {
    base: String,
    model: String,
    key: Option<String>,
    client: Client,
    learnt: Arc<Mutex<Learnt>>,
}

/// What the answers so far have shown.
#[derive(Clone, Copy, Default)]
struct Learnt {
    shape: Shape,
    has_answered: bool,
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("base", &self.base)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

impl Server {
    /// `url` is the base of the API, such as `http://localhost:8080/v1`. Any key is taken from the
    /// environment's `MITAMA_API_KEY`. Nothing is sent yet.
    ///
    /// # Errors
    /// If the address or the key is malformed, or the key would cross the internet unencrypted. Also
    /// if this crate was built without its feature `http`.
    pub fn new(url: &str, model: &str) -> Result<Self, Error> {
        let refuse = |message: &str| Err(Error::Draft(message.into()));
        let base = url.trim().trim_end_matches('/').trim_end_matches(PATH);
        let key = std::env::var_os(KEY_VARIABLE)
            .map(|key| key.to_string_lossy().trim().trim_matches('"').to_owned());
        let key = key.filter(|key| !key.is_empty());
        if base.contains(['@', '?', '#']) {
            return refuse(
                "the server's address may have no `@`, `?` or `#`; a key goes in MITAMA_API_KEY",
            );
        }
        let Some((is_encrypted, host)) = Client::host_of(base).map_err(Error::Draft)? else {
            return refuse(
                "the server's address must look like http://localhost:8080/v1, with its http:// or https://",
            );
        };
        if model.trim().is_empty() {
            return refuse("the model needs a name");
        }
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return refuse("MITAMA_API_KEY has a space or a character that no key has");
        }
        if key.is_some() && !is_encrypted && !is_nearby(&host) {
            return refuse(
                "the key would cross the internet unencrypted: start the address with https://",
            );
        }
        let client = Client::new(!is_nearby(&host));
        Ok(Self {
            base: base.into(),
            model: model.trim().into(),
            key,
            client,
            learnt: Arc::default(),
        })
    }

    pub(super) fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(key) => text.replace(key, "[key]"),
            None => text.into(),
        }
    }

    pub(super) fn is_key_in(&self, text: &str) -> bool {
        self.key.as_ref().is_some_and(|key| key.len() >= SHORTEST_SECRET && text.contains(key))
    }

    /// What the model wrote.
    pub(super) fn ask(&self, request: &Request, signals: &Signals) -> Result<String, Failure> {
        let fatal = |cause: &str| {
            Failure::Fatal(format!("cannot use the server at {}: {cause}", self.base))
        };
        let (started, mut failures, mut waits) = (Instant::now(), 0, 0);
        let mut shape = lock(&self.learnt).shape;
        loop {
            signals.wait()?;
            let body = protocol::body(&self.model, request, shape);
            let sent =
                self.client.post(&format!("{}{PATH}", self.base), self.key.as_deref(), &body);
            let has_answered = lock(&self.learnt).has_answered;
            let (reply, is_lost) = match sent {
                Ok(response) => (response.meaning(|words| self.without_key(words)), false),
                Err(Lost { cause, was_reached: false }) if !has_answered => {
                    return Err(fatal(&cause));
                }
                Err(Lost { cause, .. }) => (Reply::Broken(cause), true),
            };
            let looser = [Shape::Json, Shape::Free].into_iter().find(|&other| other > shape);
            match (reply, looser) {
                (Reply::Answer { content, tokens }, _) => {
                    *lock(&self.learnt) = Learnt { shape, has_answered: true };
                    signals.count(tokens);
                    return content.map_err(Failure::Unanswered);
                }
                (Reply::Failed(Failure::Fatal(cause)), _) => return Err(fatal(&cause)),
                (Reply::Failed(failure), _) => return Err(failure),
                (Reply::Busy(said, asked), _) => {
                    let time = asked.unwrap_or_default().max(if asked.is_some() {
                        FIRST_WAIT
                    } else {
                        backoff(waits)
                    });
                    if started.elapsed().saturating_add(time) > PATIENCE {
                        return Err(fatal(&format!(
                            "it stays busy for over 15 minutes, so run this again later: {said}"
                        )));
                    }
                    signals.pause(time, format!("the server is busy: {said}"));
                    waits += 1;
                }
                (Reply::WrongShape(_), Some(looser)) => shape = looser,
                // Some servers do not say that the shape is what they mind, or crash on it.
                (Reply::Rejected(_), Some(looser)) if !has_answered => shape = looser,
                (Reply::Broken(said), looser) if failures < RETRIES => {
                    shape = looser
                        .filter(|_| !has_answered && !is_lost && failures > 0)
                        .unwrap_or(shape);
                    signals.pause(backoff(failures), format!("the server has failed: {said}"));
                    failures += 1;
                }
                (Reply::Broken(said), _) => return Err(fatal(&said)),
                (Reply::WrongShape(said) | Reply::Rejected(said), _) => {
                    signals.count(0);
                    return Err(if has_answered {
                        Failure::Unanswered(said)
                    } else {
                        fatal(&said)
                    });
                }
            }
        }
    }
}

fn backoff(earlier: u32) -> Duration {
    FIRST_WAIT.saturating_mul(2_u32.saturating_pow(earlier)).min(LONGEST_WAIT)
}

/// This computer, or one on its own network.
fn is_nearby(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) => {
            address.is_loopback() || address.is_private() || address.is_unspecified()
        }
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => {
            !host.contains('.')
                || [".local", ".localhost", ".lan"].iter().any(|end| host.ends_with(end))
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the workers of one run share. If one of them is told to wait, they all do.
#[derive(Default)]
pub(super) struct Signals {
    state: Mutex<State>,
    stopped: Condvar,
}

#[derive(Default)]
struct State {
    is_stopped: bool,
    pause: Option<(Instant, String)>,
    requests: usize,
    tokens: u64,
}

impl Signals {
    pub fn stop(&self) {
        lock(&self.state).is_stopped = true;
        self.stopped.notify_all();
    }

    /// The answers so far, their tokens, and the reason for any pause.
    pub fn tally(&self) -> (usize, u64, Option<String>) {
        let state = lock(&self.state);
        (state.requests, state.tokens, state.pause.as_ref().map(|(_, reason)| reason.clone()))
    }

    fn count(&self, tokens: u64) {
        let mut state = lock(&self.state);
        (state.requests, state.tokens) = (state.requests + 1, state.tokens.saturating_add(tokens));
        state.pause.take_if(|(end, _)| *end <= Instant::now());
    }

    fn pause(&self, time: Duration, reason: String) {
        let mut state = lock(&self.state);
        state.pause = state.pause.take().max(Some((Instant::now() + time, reason)));
    }

    fn wait(&self) -> Result<(), Failure> {
        let mut state = lock(&self.state);
        while !state.is_stopped {
            let left = state
                .pause
                .as_ref()
                .and_then(|(end, _)| end.checked_duration_since(Instant::now()));
            let Some(left) = left else { return Ok(()) };
            state =
                self.stopped.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        Err(Failure::Stopped)
    }
}

#[cfg(test)]
mod tests {
    use super::is_nearby;

    #[test]
    fn only_this_network_may_see_a_key_unencrypted() {
        for host in [
            "localhost",
            "127.0.0.1",
            "[::1]",
            "192.168.1.20",
            "10.0.0.2",
            "gaming-pc",
            "box.local",
        ] {
            assert!(is_nearby(host), "{host}");
        }
        for host in ["example.com", "localhost.example.com", "203.0.113.7", "[2001:db8::1]"] {
            assert!(!is_nearby(host), "{host}");
        }
    }
}
