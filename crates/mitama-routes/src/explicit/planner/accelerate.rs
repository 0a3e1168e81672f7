//! Loop acceleration. If one lap only adds to some variables, many laps add a multiple of that, so
//! long as every test on the way keeps coming out the same.

use crate::bounds::Bounds;
use crate::budget::Limited;
use crate::explicit::trail::Move;
use crate::explicit::{Runner, State};
use crate::expression::{as_increment, written};
use crate::indices::Block;
use crate::model::{Blocks, Range};
use mitama_vm::Op;

/// The state after up to `laps` more of the lap that `moves` make from `start` to `end`.
pub(super) fn repeat_lap(
    runner: &mut Runner<'_, '_>,
    start: &State,
    end: &State,
    moves: &[Move],
    laps: u64,
) -> Limited<Option<State>> {
    // Each block that the lap runs, and the values at its top.
    let mut path: Vec<(Block, Box<[i32]>)> = Vec::new();
    let mut state = start.clone();
    for &choice in moves {
        let next = runner
            .take(&state, choice, |state, _| path.push((state.block, state.values.clone())))?;
        let Some(next) = next else { return Ok(None) };
        state = next;
    }
    let gains: Vec<i64> = end
        .values
        .iter()
        .zip(&start.values)
        .map(|(&after, &before)| i64::from(after) - i64::from(before))
        .collect();

    let blocks = &runner.model.blocks;
    let halved =
        std::iter::successors(Some(laps.min(i32::MAX as u64) as u32), |laps| Some(laps / 2));
    for laps in halved.take_while(|&laps| laps > 1) {
        runner.budget.spend(path.len() + gains.len())?;
        let moved = |values: &[i32], variable: usize| {
            i32::try_from(i64::from(values[variable]) + gains[variable] * i64::from(laps)).ok()
        };
        let Some(values) = (0..gains.len()).map(|variable| moved(&end.values, variable)).collect()
        else {
            continue;
        };
        // At each block, a variable runs from its value in the first lap to its value in the last.
        let repeats = |(block, values): &(Block, Box<[i32]>)| {
            let range_of = |variable: usize| {
                let last = moved(values, variable);
                last.map_or((i32::MIN, i32::MAX), |last| {
                    (last.min(values[variable]), last.max(values[variable]))
                })
            };
            acts_alike(blocks, *block, &gains, &range_of)
        };
        if path.iter().all(repeats) {
            let way = runner.known.trails.repeat(start.way, end.way, laps);
            return Ok(Some(State { values, way, ..end.clone() }));
        }
    }
    Ok(None)
}

/// Whether a block does the same in every lap, given the range of each variable over all of them.
fn acts_alike(
    blocks: &Blocks<'_>,
    block: Block,
    gains: &[i64],
    range_of: &impl Fn(usize) -> Range,
) -> bool {
    match blocks.op(block) {
        Op::Branch { condition, .. } => {
            Bounds::of(condition, range_of).as_condition().is_definite()
        }
        Op::Set { variable, value } if as_increment(*variable, value).is_some() => true,
        Op::Set { variable, value } => {
            gains[*variable] == 0 && Bounds::of(value, range_of).is_definite()
        }
        op => written(op).is_none_or(|variable| gains[variable] == 0),
    }
}
