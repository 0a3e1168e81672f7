//! Reviewing along the routes that players take.

use crate::edition::Edition;
use crate::itinerary::Itinerary;
use crate::story::address_of;
use crate::workspace::Workspace;
use crate::{Bookmark, Cover, Error};
use mitama_l10n::{Column, Entry, Id, Progress, Standing};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How many lines are shown before one that follows a gap.
const LEAD_IN: usize = 3;

/// One line of a [proofreading](crate::Project::proofreading).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Proof {
    /// The line.
    pub id: Id,
    /// It is shown only so that the lines after it make sense.
    pub is_lead_in: bool,
    /// Lines were skipped before it, or another play-through has begun.
    pub follows_gap: bool,
    /// Which run comes to it, and after how many decisions.
    pub way: (u32, u32),
}

/// How far the lines on one way to an ending have come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct EndingProgress {
    /// The ending's `script:line`.
    pub ending: String,
    /// Of the lines that a player reads on the way, each counted once.
    #[serde(flatten)]
    pub progress: Progress,
}

impl Workspace {
    pub fn proofreading(&self, stage: Column) -> Result<Vec<Proof>, Error> {
        let entries = self.game.catalog().entries();
        let is_due = |entry: &Entry| {
            let work = self.translation().work(&entry.id).unwrap_or_default();
            work.standing(&entry.source) != Standing::Untranslated
                && !self.overtaken().reviewed(entry, &work).is_done_for(stage)
        };
        let (mut is_due, mut proofs) =
            (Vec::from_par_iter(entries.par_iter().map(is_due)), Vec::new());
        for (run, Itinerary { readings, .. }) in (0..).zip(self.game.itineraries(Cover::Messages)?)
        {
            let mut shown = 0;
            for (at, reading) in readings.iter().enumerate() {
                if !std::mem::take(&mut is_due[reading.line as usize]) {
                    continue;
                }
                let first = at.saturating_sub(LEAD_IN).max(shown);
                proofs.extend((first..=at).map(|index| Proof {
                    id: entries[readings[index].line as usize].id.clone(),
                    is_lead_in: index < at,
                    follows_gap: index == first && (first > shown || first == 0),
                    way: (run, readings[index].decisions),
                }));
                shown = at + 1;
            }
        }
        Ok(proofs)
    }

    pub fn progress_by_ending(&self) -> Result<Vec<EndingProgress>, Error> {
        let entries = self.game.catalog().entries();
        let count = |Itinerary { goal, readings, .. }: &Itinerary| {
            let lines = BTreeSet::from_iter(readings.iter().map(|reading| reading.line as usize));
            let ids = lines.into_iter().map(|line| &entries[line].id);
            EndingProgress {
                ending: self.game.program().place(*goal).to_string(),
                progress: self.translation().progress_of(ids, self.overtaken()),
            }
        };
        Ok(self.game.itineraries(Cover::Endings)?.par_iter().map(count).collect())
    }
}

impl Edition<'_> {
    pub fn bookmark_of(self, proof: &Proof) -> Option<Bookmark> {
        let (run, decisions) = (proof.way.0 as usize, proof.way.1 as usize);
        let mut along = self.game.itineraries(Cover::Messages).ok()?.get(run)?.end.clone();
        along.route.0.truncate(decisions);
        self.arrival(
            &along,
            address_of(self.game.program(), self.game.catalog().entry(&proof.id)?)?,
        )
    }
}
