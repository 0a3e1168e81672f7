//! Going from beat to beat, and what is seen and heard there.

use crate::saves::Saved;
use crate::{Answer, Host, Result};
use mitama_project::{Beat, Bookmark, Cue, Move, Scene};
use serde::{Deserialize, Serialize};

/// How far back the backlog goes. The page says so when it is full.
const BACKLOG_BEATS: usize = 200;

/// Where a reader wants to be.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    /// At a bookmark.
    Bookmark(Bookmark),
    /// A move away from one.
    Step {
        /// Where the reader is.
        from: Bookmark,
        /// The move.
        step: Move,
    },
    /// Where a game was saved.
    Saved(Saved),
}

/// What is at a [`Destination`].
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
pub struct Visit {
    /// The scene.
    pub scene: Scene,
    /// Why it may not be what was asked for.
    pub doubt: Option<String>,
}

/// Plays to a destination.
///
/// # Errors
/// If it names a script that the game lacks, or an option leads nowhere.
pub fn visit(host: &impl Host, destination: Destination) -> Result<Visit> {
    const MOVED: &str =
        "The game has changed since this was saved, so this may not be where you were.";
    host.with(|project| {
        let (bookmark, doubt) = match destination {
            Destination::Bookmark(bookmark) => (bookmark, None),
            Destination::Step { from, step } => (project.after(&from, step)?, None),
            Destination::Saved(saved) => {
                let resumed = saved.find_in(project)?;
                (resumed.bookmark, (!resumed.is_sure).then(|| MOVED.into()))
            }
        };
        Ok(Visit { scene: project.scene(&bookmark)?, doubt })
    })
}

pub(crate) fn backlog(host: &impl Host, bookmark: Bookmark) -> Result<Vec<Beat>> {
    Ok(host.with(|project| project.backlog(&bookmark, BACKLOG_BEATS))?)
}

#[derive(Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
pub(crate) struct Frame {
    bookmark: Bookmark,
    /// `None` is the picture that stays.
    cut: Option<usize>,
}

pub(crate) fn picture(host: &impl Host, Frame { bookmark, cut }: Frame) -> Result<Answer> {
    Ok(host.with(|project| project.picture(&bookmark, cut.unwrap_or(usize::MAX)))?.into())
}

pub(crate) fn sound(host: &impl Host, cue: Cue) -> Result<Answer> {
    Ok(host.with(|project| project.sound(&cue))?.into())
}
