//! The order in which a player meets the scripts, and the choice that leads to each passage.

use crate::expression::{evaluate, reads, written};
use crate::indices::Block;
use crate::model::Blocks;
use index_vec::IndexVec;
use mitama_vm::{Expr, Op, Program};
use std::collections::HashMap;

/// An option: the address of its menu, and its index there.
type Choice = (usize, usize);

/// A story's shape, as a reader would describe it. It takes no solving, and proves nothing.
#[derive(Debug)]
pub struct Outline<'p> {
    blocks: Blocks<'p>,
    /// What the starts lead to. But for loops, a block comes after all that lead to it.
    order: Vec<Block>,
    choices: IndexVec<Block, Option<Choice>>,
}

impl<'p> Outline<'p> {
    /// Follows the story from each of these scripts in turn.
    pub fn new(program: &'p Program, starts: &[usize]) -> Self {
        let blocks = Blocks::new(program, &[]);
        let mut this =
            Self { order: story_order(&blocks, starts), choices: blocks.table(None), blocks };
        this.choices = this.follow_choices(&HashMap::new());
        this.choices = this.follow_choices(&this.setters());
        this
    }

    /// The indices of the scripts that the starts lead to, in story order.
    pub fn scripts(&self) -> Vec<usize> {
        let program = self.blocks.program;
        let mut is_met = vec![false; program.scripts().len()];
        let scripts =
            self.order.iter().map(|&block| program.sources()[self.blocks.last(block).0].script);
        scripts.filter(|&script| !std::mem::replace(&mut is_met[script], true)).collect()
    }

    /// The latest choice that an address depends on, directly or through a flag that only that
    /// choice sets: the address of its menu, and the index of the option.
    ///
    /// # Panics
    /// If there is no such op.
    pub fn choice_before(&self, address: usize) -> Option<(usize, usize)> {
        self.choices[self.blocks.at(address)]
    }

    /// Grows a tree of choices, each below the one that led to its menu. Where ways join, what is
    /// left is their nearest common ancestor.
    fn follow_choices(
        &self,
        setters: &HashMap<usize, Option<Choice>>,
    ) -> IndexVec<Block, Option<Choice>> {
        // Each node has its parent, which comes before it.
        let mut tree = vec![(0, None)];
        let mut nodes = self.blocks.table(None);
        let mut choices = self.blocks.table(None);
        let zeros = vec![0; self.blocks.program.variables().len()];
        for &block in &self.order {
            let here = *nodes[block].get_or_insert(0);
            choices[block] = tree[here].1;
            let (address, op) = self.blocks.last(block);
            let edges: Vec<(Block, Option<Choice>)> = match op {
                Op::Menu(options) => {
                    let targets = options.iter().map(|option| option.target.address()).zip(0..);
                    targets
                        .filter_map(|(to, index)| {
                            Some((self.blocks.at(to?), Some((address, index))))
                        })
                        .collect()
                }
                _ => {
                    let setter = |next| {
                        let Op::Branch { condition, .. } = op else { return None };
                        let &[variable] = &reads(condition)[..] else { return None };
                        let by_default = evaluate(condition, &zeros)? != 0;
                        (*setters.get(&variable)?)
                            .filter(|_| self.blocks.outcome(block, next) == Some(!by_default))
                    };
                    self.blocks.onward(block).map(|next| (next, setter(next))).collect()
                }
            };
            for (next, choice) in edges {
                tree.extend(choice.map(|_| (here, choice)));
                let mut ours = if choice.is_some() { tree.len() - 1 } else { here };
                let theirs = nodes[next].get_or_insert(ours);
                while ours != *theirs {
                    if ours > *theirs { ours = tree[ours].0 } else { *theirs = tree[*theirs].0 }
                }
            }
        }
        choices
    }

    /// For each variable that is written, the one choice that all its writes follow, if there is one.
    fn setters(&self) -> HashMap<usize, Option<Choice>> {
        let mut setters = HashMap::new();
        for &block in &self.order {
            let (op, choice) = (self.blocks.op(block), self.choices[block]);
            let only_clears = matches!(op, Op::Set { value: Expr::Constant(0), .. });
            if let Some(variable) = written(op).filter(|_| !only_clears) {
                setters.entry(variable).or_insert(choice).take_if(|first| Some(*first) != choice);
            }
        }
        setters
    }
}

/// Reverse postorder from each start. Later options are searched first, so they end up later.
fn story_order(blocks: &Blocks<'_>, starts: &[usize]) -> Vec<Block> {
    let mut is_seen = blocks.table(false);
    let mut order = Vec::new();
    let ahead = |block| {
        Vec::from_iter(
            blocks.callee(block).into_iter().chain(blocks.successors[block].iter().copied()),
        )
    };
    for start in starts.iter().map(|&script| blocks.of_script(script)) {
        let first = order.len();
        let is_new = !std::mem::replace(&mut is_seen[start], true);
        let mut path = Vec::from_iter(is_new.then(|| (start, ahead(start))));
        while let Some((block, rest)) = path.last_mut() {
            match rest.pop() {
                Some(next) if std::mem::replace(&mut is_seen[next], true) => {}
                Some(next) => path.push((next, ahead(next))),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order[first..].reverse();
    }
    order
}
