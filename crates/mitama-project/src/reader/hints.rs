//! What the solver can tell a reader.

use crate::edition::Edition;
use crate::game::Game;
use crate::{Beat, Bookmark, Error, Mark, Verdict, Way, Wording};
use mitama_routes::Outline;
use serde::{Deserialize, Serialize};

/// All that a player can come to, by playing the story or the gallery's scenes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Reach {
    /// The first page of each message, in story order.
    pub lines: Vec<Mark>,
    /// How many more messages are neither known to be reached, nor known not to be.
    pub undecided: usize,
    /// The story's endings.
    pub endings: Vec<Mark>,
}

/// A way that the solver has found, before it is put into a translation's words as a [`Hint`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
pub struct Trail {
    along: Bookmark,
    address: usize,
}

/// The way to something that a reader has not seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hint {
    /// Where it leads.
    pub bookmark: Bookmark,
    /// Whose story it starts, if the game has several.
    pub lead: Option<Wording>,
    /// The title of the chapter or place that it leads to.
    pub title: Option<Wording>,
    /// The decisions on the way, as a [backlog](crate::Project::backlog) has them.
    pub decisions: Vec<Beat>,
}

impl Game {
    pub fn reach(&self) -> Result<Reach, Error> {
        let (program, replays) = (self.program(), self.replays());
        let mut rank = vec![usize::MAX; program.scripts().len()];
        for (place, script) in
            Outline::new(program, &self.starts()?).scripts().into_iter().enumerate()
        {
            rank[script] = place;
        }
        let script_of = |address: usize| program.sources()[address].script;
        let in_order = |mut addresses: Vec<usize>| {
            addresses.sort_by_key(|&address| {
                (replays.contains(&script_of(address)), rank[script_of(address)])
            });
            addresses.into_iter()
        };
        self.with_analysis(|analysis| {
            let starts = || program.messages().iter().map(|message| message.start);
            let with = |verdict| {
                starts().filter(|&start| analysis.verdict(start) == verdict).collect::<Vec<_>>()
            };
            let endings =
                in_order(analysis.endings()).filter(|&end| !replays.contains(&script_of(end)));
            Reach {
                lines: in_order(with(Verdict::Reached))
                    .map(|start| Mark::of_message(self, start))
                    .collect(),
                undecided: with(Verdict::Undecided).len(),
                endings: endings.map(|end| Mark::of_stop(self, end)).collect(),
            }
        })
    }

    /// A way through the story comes before one through a replay.
    pub fn way_to_any(&self, marks: &[Mark]) -> Result<Option<Trail>, Error> {
        let (program, replays) = (self.program(), self.replays());
        let is_ending = |mark: &Mark| mark.0.starts_with("ending/");
        let places = |mark| {
            Mark::addresses(mark, self).into_iter().map(move |address| (address, is_ending(mark)))
        };
        let mut places = Vec::from_iter(marks.iter().flat_map(places));
        places.sort_by_key(|&(address, _)| replays.contains(&program.sources()[address].script));
        self.with_analysis(|analysis| {
            places.into_iter().find_map(|(address, is_ending)| {
                let way = if is_ending {
                    analysis.way_to_ending(address)
                } else {
                    analysis.walkthrough(address)
                };
                Some(Trail { along: Bookmark::along(&Way::of(program, &way?)), address })
            })
        })
    }
}

impl Edition<'_> {
    pub fn hint(self, Trail { along, address }: &Trail) -> Result<Option<Hint>, Error> {
        let Some(bookmark) = self.arrival(along, *address) else { return Ok(None) };
        let has_several = self.game.program().openings().len() > 1;
        Ok(Some(Hint {
            lead: self.lead(&along.start).filter(|_| has_several),
            title: self.scene(&bookmark)?.title,
            decisions: self.decisions(&bookmark)?,
            bookmark,
        }))
    }
}
