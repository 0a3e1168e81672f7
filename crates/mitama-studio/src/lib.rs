#![doc = include_str!("../README.md")]

mod analysis;
mod book;
mod calls;
mod drafting;
mod guard;
mod http;
mod page;
mod places;
mod session;

use guard::Guard;
use mitama_project::Options;
use places::Places;
use session::Session;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

/// A game that is open, and a port on this computer that waits for a browser.
#[derive(Debug)]
pub struct Studio {
    listener: TcpListener,
    guard: Guard,
    session: Session,
}

/// Why the studio could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game or the translation cannot be opened.
    #[error(transparent)]
    Project(#[from] mitama_project::Error),
    /// The system gives no port, or not the one that was asked for.
    #[error("cannot listen on 127.0.0.1: {0}")]
    Listen(#[from] io::Error),
}

impl Studio {
    /// Opens a game, and takes a port on the loopback address: the one given, or else a free one.
    ///
    /// Without `translation`, it is `GAME-translation` beside the game. If that folder holds none yet,
    /// the page offers to start one.
    ///
    /// # Errors
    /// If the game or the translation's settings cannot be read, or the port is taken.
    pub fn open(
        game: &Path,
        options: Options,
        translation: Option<&Path>,
        port: Option<u16>,
    ) -> Result<Self, Error> {
        let places = Places::new(game, translation);
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => listen(port)?,
            None => listen(places.usual_port()).or_else(|_| listen(0))?,
        };
        let guard = Guard::new(listener.local_addr()?)?;
        Ok(Self { listener, guard, session: Session::open(places, options)? })
    }

    /// The address to open. Whoever has it can read the game and change the translation.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers requests until the process ends.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn serve(self) -> Result<(), Error> {
        Ok(http::serve(self.listener, self.guard, self.session)?)
    }
}

/// What the limits on nesting assume. Threads other than the first get less by default.
const STACK_BYTES: usize = 8 << 20;
