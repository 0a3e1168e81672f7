//! The things that a tour is to show, and which of them the machine meets on a route.

use super::Cover;
use crate::indices::Block;
use crate::model::Blocks;
use crate::{Analysis, Verdict, Walkthrough};
use index_vec::IndexVec;
use mitama_cp932::names;
use mitama_vm::{AssetKind, CharacterAction, Effect, Machine, Op, Program, SourceKind};
use std::collections::BTreeMap;

/// Goals are numbered in order of their first address.
pub(super) struct Goals {
    /// For each goal, the addresses of which any will do.
    addresses: Vec<Vec<usize>>,
    by_address: Vec<Option<usize>>,
    /// An `exit` that returns from a call is no ending.
    are_endings: bool,
}

impl Goals {
    pub fn new(analysis: &Analysis<'_>, cover: Cover) -> Self {
        let program = analysis.program();
        let mut addresses: Vec<Vec<usize>> = match cover {
            Cover::Messages => program.messages().iter().map(|ops| vec![ops.start]).collect(),
            Cover::Pictures => pictures(program),
            Cover::Endings => {
                let called = called_blocks(analysis.blocks());
                let is_lost_ending = |&address: &usize| {
                    matches!(program.ops()[address], Op::End | Op::Return)
                        && program.sources()[address].kind != SourceKind::Implicit
                        && !called[analysis.blocks().at(address)]
                        && analysis.verdict(address) != Verdict::Reached
                };
                let lost = (0..program.ops().len()).filter(is_lost_ending);
                lost.chain(analysis.endings()).map(|address| vec![address]).collect()
            }
        };
        addresses.sort_unstable();
        let mut by_address = vec![None; program.ops().len()];
        for (goal, addresses) in addresses.iter().enumerate() {
            addresses.iter().for_each(|&address| by_address[address] = Some(goal));
        }
        Self { addresses, by_address, are_endings: cover == Cover::Endings }
    }

    pub fn len(&self) -> usize {
        self.addresses.len()
    }

    pub fn addresses(&self, goal: usize) -> &[usize] {
        &self.addresses[goal]
    }

    /// The goals that a route meets, each once.
    pub fn seen(&self, program: &Program, way: &Walkthrough) -> Vec<usize> {
        let sights = self.first_seen(program, way, &mut vec![false; self.len()]);
        sights.into_iter().filter_map(|(_, address)| self.by_address[address]).collect()
    }

    /// Replays a route, and gives its [sights](super::Run::sights).
    pub fn first_seen(
        &self,
        program: &Program,
        way: &Walkthrough,
        is_seen: &mut [bool],
    ) -> Vec<(usize, usize)> {
        let mut sights = Vec::new();
        way.watch(&mut Machine::new(program, way.start), |turns, machine| {
            if let Some(goal) = self.by_address[machine.address()]
                && (!self.are_endings || machine.is_at_end())
                && !std::mem::replace(&mut is_seen[goal], true)
            {
                sights.push((turns, machine.address()));
            }
        });
        sights
    }
}

/// The blocks that a call leads to, where an `exit` is a return.
fn called_blocks(blocks: &Blocks<'_>) -> IndexVec<Block, bool> {
    let mut called = blocks.table(false);
    let mut pending = Vec::from_iter(blocks.all().filter_map(|block| blocks.callee(block)));
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut called[block], true) {
            pending.extend(&blocks.successors[block]);
        }
    }
    called
}

fn pictures(program: &Program) -> Vec<Vec<usize>> {
    let mut by_name = BTreeMap::<String, Vec<usize>>::new();
    for (address, op) in program.ops().iter().enumerate() {
        let name = match (op, op.asset()) {
            (_, Some((AssetKind::Image, name))) => name,
            (Op::Effect(Effect::Character { action: CharacterAction::Show, argument }), _) => {
                argument
            }
            _ => continue,
        };
        by_name.entry(names::key(name)).or_default().push(address);
    }
    by_name.into_values().collect()
}
