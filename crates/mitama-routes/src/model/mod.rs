//! What is worked out once about a program's shape, for every pass to use.

mod blocks;
mod calls;
mod ceilings;
mod clocks;
mod dominators;
mod facts;
mod order;
mod variables;

pub(crate) use blocks::{Blocks, ExitKind, onwards};
pub(crate) use calls::{Frame, Stacks};
pub(crate) use ceilings::MOST_UNDERSTATED;
pub(crate) use clocks::clocks;
pub(crate) use dominators::Dominators;
pub(crate) use facts::{Fact, Range, facts_on_edge};
pub(crate) use order::Order;
pub(crate) use variables::Variables;

#[derive(Debug)]
pub(crate) struct Model<'p> {
    pub blocks: Blocks<'p>,
    pub order: Order,
    pub variables: Variables,
}

impl<'p> Model<'p> {
    pub fn new(blocks: Blocks<'p>, starts: &[usize]) -> Self {
        let order = Order::new(&blocks);
        let variables = Variables::new(&blocks, starts, &order);
        Self { blocks, order, variables }
    }
}
