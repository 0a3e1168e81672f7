//! Finds states from which no decisions lead out of a loop.

use super::diagram::{Level, Set};
use super::flow::{Change, Via};
use super::{Flow, Goal, Limited, Solver};
use crate::blocks::Blocks;
use crate::components::{components, membership};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// With too many states, a counter can take 2³² laps to settle. Past this many the search gives
/// the loop the benefit of the doubt.
const MOST_LAPS: usize = 256;

/// A loop that cannot be left.
#[derive(Debug)]
pub(crate) struct Trap {
    /// Each site of the loop, as stack and block, with the states that are caught there.
    sites: Vec<(usize, usize, Set)>,
}

impl Trap {
    pub fn blocks(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().map(|&(_, block, _)| block)
    }
}

/// All steps between two sites that make one change.
struct Link {
    from: usize,
    to: usize,
    change: Change,
    before: Set,
    /// The variables that are first followed on the way.
    born: Vec<Level>,
}

impl Solver {
    /// The traps in a complete flow that is exact or has too many states.
    pub fn traps(&mut self, blocks: &Blocks<'_>, flow: &Flow) -> Limited<Vec<Trap>> {
        let mut grouped = BTreeMap::<_, Vec<Set>>::new();
        for step in flow.steps.iter().filter(|step| step.via != Via::NewPlayThrough) {
            if let Some(layer) = step.layer {
                grouped
                    .entry((flow.layers[layer].site, step.site, step.change))
                    .or_default()
                    .push(step.before);
            }
        }
        let mut successors = vec![Vec::new(); flow.sites.len()];
        grouped.keys().for_each(|&(from, to, _)| successors[from].push(to));
        let loops = components(flow.sites.len(), |site| successors[site].iter().copied());
        let loop_of = membership(&loops);
        let in_loop =
            |site: usize| loops[loop_of[site]].len() > 1 || successors[site].contains(&site);

        let (mut links, mut ways_out) = (Vec::new(), vec![Vec::new(); flow.sites.len()]);
        for ((from, to, change), before) in grouped {
            if loop_of[from] == loop_of[to] {
                links.push(Link {
                    from,
                    to,
                    change,
                    before: self.diagrams.union_all(&before)?,
                    born: self.variables.born(blocks, flow.sites[from].block, flow.sites[to].block),
                });
            } else {
                ways_out[from].extend(before);
            }
        }
        flow.exits.iter().for_each(|exit| ways_out[flow.layers[exit.layer].site].push(exit.states));
        let mut caught = vec![Set::EMPTY; flow.sites.len()];
        let mut freed = BTreeMap::new();
        for site in (0..flow.sites.len()).filter(|&site| in_loop(site)) {
            caught[site] = flow.sites[site].seen;
            freed.insert(site, self.diagrams.union_all(&ways_out[site])?);
        }

        // What only leads into a trap is no part of its loop, and may have a loop of its own.
        let mut traps = Vec::new();
        while !freed.is_empty() {
            self.set_free(flow, &links, &mut caught, freed)?;
            let found = self.innermost_loops(&links, &caught)?;
            freed = found.iter().flatten().map(|&site| (site, caught[site])).collect();
            let describe =
                |&site: &usize| (flow.sites[site].stack, flow.sites[site].block, caught[site]);
            traps.extend(
                found.iter().map(|sites| Trap { sites: sites.iter().map(describe).collect() }),
            );
        }
        Ok(traps)
    }

    /// Removes the `freed` states from `caught`, and all that can lead to them.
    fn set_free(
        &mut self,
        flow: &Flow,
        links: &[Link],
        caught: &mut [Set],
        mut freed: BTreeMap<usize, Set>,
    ) -> Limited<()> {
        let (mut incoming, mut laps) =
            (FxHashMap::<usize, Vec<&Link>>::default(), vec![0; caught.len()]);
        self.diagrams.spend(links.len() + caught.len())?;
        links.iter().for_each(|link| incoming.entry(link.to).or_default().push(link));
        // Sweeping backwards through the sites lets each take in all that is due at once.
        let mut position = usize::MAX;
        while let Some((&site, &states)) =
            freed.range(..position).next_back().or_else(|| freed.last_key_value())
        {
            freed.remove(&site);
            position = site;
            laps[site] += 1;
            let states = if flow.exact || laps[site] < MOST_LAPS {
                self.diagrams.intersection(states, caught[site])?
            } else {
                caught[site]
            };
            caught[site] = self.diagrams.difference(caught[site], states)?;
            for link in incoming.get(&site).into_iter().flatten().filter(|_| states != Set::EMPTY) {
                let (earlier, due) =
                    (self.leading_to(link, states)?, freed.entry(link.from).or_default());
                *due = self.diagrams.union(*due, earlier)?;
            }
        }
        Ok(())
    }

    /// The loops of caught states that lead to no other.
    fn innermost_loops(&mut self, links: &[Link], caught: &[Set]) -> Limited<Vec<Vec<usize>>> {
        let mut successors = vec![BTreeSet::new(); caught.len()];
        for link in links {
            if self.diagrams.intersection(link.before, caught[link.from])? != Set::EMPTY
                && caught[link.to] != Set::EMPTY
            {
                successors[link.from].insert(link.to);
            }
        }
        let mut found = components(caught.len(), |site| successors[site].iter().copied());
        let loop_of = membership(&found);
        found.retain(|sites| {
            sites.iter().all(|&site| {
                !successors[site].is_empty()
                    && successors[site].iter().all(|&next| loop_of[next] == loop_of[site])
            })
        });
        Ok(found)
    }

    /// The states that take a link and land in `states`.
    fn leading_to(&mut self, link: &Link, states: Set) -> Limited<Set> {
        self.diagrams.spend(1)?;
        let zeros = self.diagrams.zeros(link.born.iter().copied())?;
        let states = self.diagrams.intersection(states, zeros)?;
        let states = self.diagrams.forget(states, &link.born)?;
        let undone = match link.change {
            Change::None => states,
            Change::Add(level, amount) => {
                self.diagrams.shift(states, level, amount.wrapping_neg())?
            }
            Change::Assign(level, low, high) => {
                let landed = self.diagrams.restrict(states, level, low, high)?;
                self.diagrams.forget(landed, &[level])?
            }
        };
        self.diagrams.intersection(undone, link.before)
    }

    /// The earliest block of a trap at which `flow` has a caught state, and that state.
    pub fn goal_in(&mut self, flow: &Flow, trap: &Trap) -> Limited<Option<(usize, Goal)>> {
        for &(stack, block, caught) in &trap.sites {
            let Some(&site) = flow.site_numbers.get(&(stack, block)) else { continue };
            for &layer in &flow.sites[site].layers {
                let both = self.diagrams.intersection(flow.layers[layer].states, caught)?;
                if let Some(cube) = self.diagrams.find(both, &[], &self.variables.live(block)) {
                    return Ok(Some((block, Goal { layer, cube })));
                }
            }
        }
        Ok(None)
    }
}
