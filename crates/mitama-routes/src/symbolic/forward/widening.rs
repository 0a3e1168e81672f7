//! Widening with thresholds. A variable that still grows after many laps of a loop jumps ahead to the
//! next number that the game compares it with, so that the loop settles.

use super::Run;
use crate::budget::Limited;
use crate::indices::{Level, SiteId};
use crate::model::Range;
use crate::symbolic::diagram::Set;
use std::collections::BTreeMap;

/// The exact laps after each widening, in which a counter can pass its limit by its last step.
const LAPS_OF_GRACE: usize = 2;

/// After this many widenings at one site, thresholds are skipped.
const MOST_THRESHOLDS: usize = 8;

/// What widening has done at one site.
#[derive(Default)]
pub(super) struct Widening {
    /// The variables that may now have any value in a range, whatever the others have.
    ranges: BTreeMap<Level, Range>,
    times: usize,
    /// How many layers the site had when it was last widened.
    layers: usize,
}

impl Run<'_> {
    /// The new states of a site, and any that widening adds.
    pub(super) fn widen(&mut self, site: SiteId, mut states: Set) -> Limited<Set> {
        let variables = &self.model.variables;
        let flow = &mut self.flow;
        let seen = flow.states_of(site)?;
        let layers = flow.sites[site].layers.len();
        if layers <= self.pass.laps {
            return Ok(states);
        }
        let widening = self.widenings.entry(site).or_default();
        if layers <= widening.layers + LAPS_OF_GRACE && widening.times < MOST_THRESHOLDS {
            return Ok(states);
        }

        let mut has_grown = false;
        for level in flow.slice.followed(self.model, flow.sites[site].block) {
            // A flag has only a few values. A sum has no entry in these tables.
            if variables.computed.get(level) == Some(&false) {
                continue;
            }
            let new = flow.diagrams.project(states, level)?;
            let old = flow.diagrams.project(seen, level)?;
            if flow.diagrams.difference(new, old)? != Set::EMPTY {
                let variable =
                    variables.by_level.get(level).filter(|_| widening.times < MOST_THRESHOLDS);
                let thresholds =
                    variable.map_or(&[][..], |&variable| &variables.thresholds[variable]);
                let range = widened(
                    flow.diagrams.hull(old, level)?,
                    flow.diagrams.hull(new, level)?,
                    thresholds,
                );
                widening.ranges.insert(level, range);
                has_grown = true;
            }
        }
        widening.times += usize::from(has_grown);
        widening.layers = layers;

        for (&level, &(low, high)) in &widening.ranges {
            let (least, most) = flow.diagrams.hull(states, level)?;
            states = flow.diagrams.assign(states, level, low.min(least), high.max(most))?;
            flow.ran_out_of_laps = true;
        }
        flow.diagrams.difference(states, seen)
    }
}

/// Each end of `old` that `new` has passed moves on to the next threshold.
fn widened(old: Range, new: Range, thresholds: &[i32]) -> Range {
    let below =
        || thresholds.iter().rev().copied().find(|&number| number <= new.0).unwrap_or(i32::MIN);
    let above = || thresholds.iter().copied().find(|&number| number >= new.1).unwrap_or(i32::MAX);
    (if new.0 < old.0 { below() } else { old.0 }, if new.1 > old.1 { above() } else { old.1 })
}
