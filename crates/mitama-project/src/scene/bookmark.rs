//! Places in a play-through.

use super::{Mark, Surroundings, Taken};
use crate::Way;
use crate::solve::as_text;
use mitama_vm::{Route, Snapshot};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;

/// One beat of one play-through: a page, a question or an ending.
///
/// It holds how to get there, so it outlives edits to the game. If its route no longer
/// fits, it stands for the last beat that play comes to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Bookmark {
    /// The script or scene that play starts at.
    pub start: String,
    /// A target that play leaps to first. The stage and the variables are then only a guess.
    pub sketch: Option<String>,
    /// A saved state that play goes on from, in place of the top of `start`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "_typescript", ts(type = "unknown", optional))]
    pub state: Option<Box<Snapshot>>,
    /// What earlier play-throughs have left, as in a `global.sav`.
    #[serde(default)]
    pub globals: BTreeMap<String, i32>,
    /// Each load of a save on the way that brought other values of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "_typescript", ts(as = "Option<Vec<Load>>", optional))]
    pub loads: Vec<Load>,
    /// The decisions since the start.
    #[serde(serialize_with = "as_text", deserialize_with = "route_of_text")]
    #[cfg_attr(feature = "_typescript", ts(type = "string"))]
    pub route: Route,
    /// In a mod, each option that those took, by which its next release finds it again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "_typescript", ts(type = "unknown", optional))]
    pub options: Vec<Taken>,
    /// In a mod, the same for the beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "_typescript", ts(type = "unknown", optional))]
    pub around: Option<Surroundings>,
    /// How many pages have been read since the last decision.
    pub page: usize,
    /// The step budget that the route takes, if the usual one is too small.
    pub max_steps: Option<u64>,
}

/// Globals that came into a play-through as it was loaded. They count once the saved beat is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Load {
    /// How many decisions had been taken.
    pub decisions: usize,
    /// The beat.
    pub place: Mark,
    /// The new values.
    pub globals: BTreeMap<String, i32>,
}

/// What a reader does at a [`Bookmark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Move {
    /// Turns this many pages, or as many as there are before a question.
    Next(usize),
    /// Goes back by this many beats.
    Back(usize),
    /// Takes the option or the roll with this number, from 0. A battle is won with 0 and lost with
    /// any other. After an ending, a new game starts.
    Choose(usize),
}

fn route_of_text<'de, D: Deserializer<'de>>(text: D) -> Result<Route, D::Error> {
    String::deserialize(text)?.parse().map_err(serde::de::Error::custom)
}

impl Bookmark {
    /// The first beat after the last decision of a way.
    pub(crate) fn along(way: &Way) -> Self {
        Self { route: way.route.clone(), max_steps: way.max_steps, ..Self::at_top(&way.start) }
    }

    /// The first beat of a play-through from a saved state.
    pub fn of_state(state: Snapshot) -> Self {
        Self { state: Some(state.into()), ..Self::at_top("") }
    }

    /// The first beat of a play-through from the top of a script.
    pub fn at_top(start: &str) -> Self {
        Self {
            start: start.into(),
            sketch: None,
            state: None,
            globals: BTreeMap::new(),
            loads: Vec::new(),
            route: Route::default(),
            options: Vec::new(),
            around: None,
            page: 0,
            max_steps: None,
        }
    }
}
