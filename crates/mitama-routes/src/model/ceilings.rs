//! Saturation. A counter that only rises, and is only compared with numbers, need not be counted past the
//! greatest of them: no test can tell the higher values apart.
//!
//! Wrapping could, so this is done only where all numbers are small, and only at increments that
//! run at most once. The counter is then understated by too little for the difference to wrap.

use super::{Blocks, Order};
use crate::expression::{as_increment, as_range_test, reads};
use crate::indices::Block;
use index_vec::IndexVec;
use mitama_vm::{Expr, Op, Operator};

const LARGEST_NUMBER: i32 = 1 << 20;
const LARGEST_STEP: i32 = 16;

/// The most by which a saturated counter is understated.
pub(crate) const MOST_UNDERSTATED: i32 = LARGEST_NUMBER * LARGEST_STEP;

/// For each block that increments such a counter, the least value that stands for all higher ones.
pub(super) fn find(blocks: &Blocks<'_>, order: &Order) -> IndexVec<Block, Option<i32>> {
    let program = blocks.program;
    let may_repeat = blocks.len() > LARGEST_NUMBER as usize
        || (0..program.variables().len()).any(|variable| program.is_global(variable))
        || blocks.all().any(|block| blocks.callee(block).is_some());
    let mut ceilings = vec![(!may_repeat).then_some(0); program.variables().len()];
    for op in program.ops() {
        match op {
            Op::Branch { condition, .. } => note_tests(condition, &mut ceilings),
            Op::Set { variable, value } => match (value, as_increment(*variable, value)) {
                (Expr::Constant(..=LARGEST_NUMBER), _) | (_, Some(0..=LARGEST_STEP)) => {}
                _ => reads(value)
                    .into_iter()
                    .chain([*variable])
                    .for_each(|variable| ceilings[variable] = None),
            },
            Op::Roll { variable, sides: LARGEST_NUMBER.. } => ceilings[*variable] = None,
            _ => {}
        }
    }
    let ceiling = |block| match blocks.op(block) {
        Op::Set { variable, .. } if order.outermost[block].is_none() => ceilings[*variable],
        _ => None,
    };
    blocks.all().map(ceiling).collect()
}

/// Whether a variable only moves in small steps, and always from far short of where it would wrap.
pub(super) fn is_slow_to_wrap(blocks: &Blocks<'_>, variable: usize, writers: &[Block]) -> bool {
    const FAR: i32 = 1 << 30;
    let (mut values, mut steps) = (vec![0], vec![0]);
    for &writer in writers {
        match blocks.op(writer) {
            &Op::Set { value: Expr::Constant(value), .. } | &Op::Roll { sides: value, .. } => {
                values.push(value)
            }
            Op::Set { value, .. } => steps.push(as_increment(variable, value).unwrap_or(i32::MAX)),
            _ => {}
        }
    }
    let is_far = |step: i32| values.iter().all(|value| value.saturating_mul(step.signum()) <= FAR);
    steps.sort_unstable();
    steps.dedup();
    steps.iter().all(|&step| step.unsigned_abs() <= (FAR / LARGEST_NUMBER) as u32 && is_far(step))
}

fn note_tests(condition: &Expr, ceilings: &mut [Option<i32>]) {
    match (condition, as_range_test(condition)) {
        (_, Some((variable, low, high, _))) => {
            let number = if high == i32::MAX { low } else { high };
            ceilings[variable] = ceilings[variable]
                .filter(|_| number < LARGEST_NUMBER && (low, high) != (i32::MIN, i32::MAX))
                .map(|ceiling| ceiling.max(number + 1));
        }
        (Expr::Binary(Operator::And | Operator::Or, operands), _) => {
            operands.iter().for_each(|operand| note_tests(operand, ceilings))
        }
        _ => reads(condition).into_iter().for_each(|variable| ceilings[variable] = None),
    }
}
