//! Random play, for whatever the solver had no budget to reach.

use crate::blocks::Blocks;
use crate::{Turn, Walkthrough};
use mitama_vm::{Decision, Expr, Machine, Op, Question};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const MOST_WALKS: usize = 20_000;
const MOST_TURNS: usize = 50_000;

#[derive(Debug, Default)]
pub(crate) struct Wanderings {
    walks: Vec<Walkthrough>,
    /// For each block that was met: the walk, and how many of its turns lead there.
    met: Vec<Option<(usize, usize)>>,
}

impl Wanderings {
    pub fn new(blocks: &Blocks<'_>, starts: &[usize], mut steps: u64) -> Self {
        let (program, mut dice) = (blocks.program, Pcg32::new(0, 0));
        let mut below = |bound: usize| dice.next_u32() as usize % bound;
        let mut block_starting_at = vec![None; program.ops().len()];
        (0..blocks.len())
            .for_each(|block| block_starting_at[blocks.addresses(block).start] = Some(block));
        let numbers = tested_numbers(blocks);
        let has_globals =
            (0..program.variables().len()).any(|variable| program.is_global(variable));

        let mut this = Self { walks: Vec::new(), met: vec![None; blocks.len()] };
        for &start in starts.iter().cycle().take(MOST_WALKS) {
            let (mut machine, mut walk, mut found_new) = (
                Machine::new(program, start),
                Walkthrough::new(program, start, Vec::new(), 0),
                false,
            );
            while steps > 0 && walk.turns.len() < MOST_TURNS {
                steps -= 1;
                let address = machine.address();
                if let Some(met @ None) =
                    block_starting_at[address].map(|block| &mut this.met[block])
                {
                    (*met, found_new) = (Some((this.walks.len(), walk.turns.len())), true);
                }
                let decision = match machine.question() {
                    Some(Question::Menu(choices)) => Decision::Choose(below(choices.len())),
                    Some(Question::Roll { sides }) if below(2) == 0 => {
                        Decision::Roll(below(sides as usize) as i32)
                    }
                    Some(Question::Roll { sides }) => {
                        Decision::Roll(numbers[below(numbers.len())].clamp(0, sides - 1))
                    }
                    Some(_) => [Decision::Win, Decision::Lose][below(2)],
                    None if machine.is_at_end() && has_globals && below(16) > 0 => Decision::New,
                    None if !machine.is_at_end() && machine.step().is_ok() => continue,
                    None => break,
                };
                walk.turns.push(Turn { address, decision, matters: true });
                if machine.answer(decision).is_err() {
                    break;
                }
            }
            this.walks.extend(found_new.then_some(walk));
        }
        this
    }

    pub fn reaches(&self, block: usize) -> bool {
        self.met.get(block).is_some_and(Option::is_some)
    }

    pub fn walkthrough(&self, block: usize) -> Option<Walkthrough> {
        let (walk, turns) = (*self.met.get(block)?)?;
        Some(Walkthrough {
            start: self.walks[walk].start,
            turns: self.walks[walk].turns[..turns].to_vec(),
            max_steps: None,
        })
    }
}

/// The numbers in conditions, and their neighbours: the rolls most likely to open something.
fn tested_numbers(blocks: &Blocks<'_>) -> Vec<i32> {
    let condition = |block| {
        if let Op::Branch { condition, .. } = blocks.last(block).1 { Some(condition) } else { None }
    };
    let (mut numbers, mut pending): (_, Vec<&Expr>) =
        (vec![0], (0..blocks.len()).filter_map(condition).collect());
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Constant(number) => {
                numbers.extend([-1, 0, 1].map(|near| number.wrapping_add(near)))
            }
            Expr::Binary(_, operands) => pending.extend(operands.iter()),
            Expr::Variable(_) => {}
        }
    }
    numbers
}
