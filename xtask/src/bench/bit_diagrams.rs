//! The solver's baseline: the same search on a general-purpose BDD crate, with flags as bits.
//!
//! It has the advantages of knowing only Mitama's flags, and of taking them to lie in 0 to 127.

use anyhow::{Result, bail};
use biodivine_lib_bdd::{Bdd, BddVariable, BddVariableSet};
use mitama_vm::{Expr, Op, Operator, Program, Target};
use std::collections::BTreeSet;

const WIDE: usize = 7;

struct Flags {
    space: BddVariableSet,
    /// Each flag's bits, lowest first. One that only ever holds 0 or 1 has one.
    bits: Vec<Vec<BddVariable>>,
}

impl Flags {
    fn new(program: &Program) -> Self {
        let mut widths = vec![1; program.variables().len()];
        for op in program.ops() {
            match op {
                Op::Set { value: Expr::Constant(0 | 1), .. } => {}
                Op::Set { variable, .. } | Op::Roll { variable, .. } => widths[*variable] = WIDE,
                _ => {}
            }
        }
        let space = BddVariableSet::new_anonymous(widths.iter().sum::<usize>() as u16);
        let mut all = space.variables().into_iter();
        Self {
            bits: widths.into_iter().map(|width| all.by_ref().take(width).collect()).collect(),
            space,
        }
    }

    fn spelt(&self, flag: usize, value: i32) -> Vec<(BddVariable, bool)> {
        self.bits[flag]
            .iter()
            .zip(0..)
            .map(|(&bit, place)| (bit, value >> place & 1 == 1))
            .collect()
    }

    fn such_that(&self, flag: usize, holds: impl Fn(i32) -> bool) -> Bdd {
        let values = (0..1 << self.bits[flag].len()).filter(|&value| holds(value));
        values.fold(self.space.mk_false(), |set, value| {
            set.or(&self.space.mk_true().select(&self.spelt(flag, value)))
        })
    }

    fn condition(&self, expr: &Expr) -> Result<Bdd> {
        Ok(match expr {
            Expr::Variable(flag) => self.such_that(*flag, |value| value != 0),
            Expr::Binary(operator, operands) => match &**operands {
                [left, right] if *operator == Operator::And => {
                    self.condition(left)?.and(&self.condition(right)?)
                }
                &[Expr::Variable(flag), Expr::Constant(number)] => {
                    self.such_that(flag, |value| operator.apply(value, number) == Some(1))
                }
                _ => bail!("the baseline cannot test {expr:?}"),
            },
            Expr::Constant(_) => bail!("the baseline cannot test {expr:?}"),
        })
    }

    /// A ripple-carry increment, `amount` times over.
    fn add(&self, mut states: Bdd, flag: usize, amount: i32) -> Bdd {
        for _ in 0..amount.rem_euclid(1 << WIDE) {
            let (mut sum, mut carrying) = (self.space.mk_false(), states);
            for &bit in &self.bits[flag] {
                sum = sum.or(&carrying.var_restrict(bit, false).var_select(bit, true));
                carrying = carrying.var_restrict(bit, true).var_select(bit, false);
            }
            states = sum.or(&carrying);
        }
        states
    }
}

fn successors(program: &Program, address: usize) -> Vec<usize> {
    let op = &program.ops()[address];
    let onwards = (!matches!(op, Op::Jump(_) | Op::Menu(_) | Op::End)).then_some(address + 1);
    op.targets().filter_map(Target::address).chain(onwards).collect()
}

/// For each address, a bit for each flag that may yet be read.
fn live_flags(program: &Program) -> Vec<u128> {
    fn read(expr: &Expr) -> u128 {
        match expr {
            Expr::Constant(_) => 0,
            Expr::Variable(flag) => 1 << flag,
            Expr::Binary(_, operands) => read(&operands[0]) | read(&operands[1]),
        }
    }
    let (mut live, mut changed) = (vec![0; program.ops().len()], true);
    while std::mem::take(&mut changed) {
        for (address, op) in program.ops().iter().enumerate().rev() {
            let after =
                successors(program, address).into_iter().fold(0, |flags, next| flags | live[next]);
            let before = match op {
                Op::Branch { condition, .. } => after | read(condition),
                Op::Set { variable, value } if after >> variable & 1 == 1 => {
                    after & !(1 << variable) | read(value)
                }
                Op::Roll { variable, .. } | Op::Battle { variable, .. } => after & !(1 << variable),
                _ => after,
            };
            changed |= std::mem::replace(&mut live[address], before) != before;
        }
    }
    live
}

/// Whether each address can be reached.
pub(super) fn reachable(program: &Program, starts: &[usize]) -> Result<Vec<bool>> {
    anyhow::ensure!(program.variables().len() <= 128, "the baseline follows at most 128 flags");
    let (flags, live) = (Flags::new(program), live_flags(program));
    let bits_of = |mask: u128| {
        flags
            .bits
            .iter()
            .enumerate()
            .filter(move |(flag, _)| mask >> flag & 1 == 1)
            .flat_map(|(_, bits)| bits.clone())
    };
    let (mut reached, mut seen, mut pending) =
        (vec![false; live.len()], vec![flags.space.mk_false(); live.len()], BTreeSet::new());
    // Scripts are taken in the order of the story, which is that of a search that waits for joins.
    let rank = story_order(program, starts);
    for address in starts.iter().map(|&script| program.scripts()[script].ops.start) {
        seen[address] = flags
            .space
            .mk_true()
            .select(&bits_of(live[address]).map(|bit| (bit, false)).collect::<Vec<_>>());
        pending.insert((rank[address], address));
    }
    let targets: BTreeSet<usize> =
        program.ops().iter().flat_map(Op::targets).filter_map(Target::address).collect();
    while let Some((_, first)) = pending.pop_first() {
        let is_plain = |address: usize| {
            matches!(program.ops()[address], Op::Pass | Op::Say { .. } | Op::Effect(_))
                && !targets.contains(&(address + 1))
        };
        let address = (first..).find(|&address| !is_plain(address)).unwrap_or(first);
        reached[first..=address].fill(true);
        let (states, op) = (seen[first].clone(), &program.ops()[address]);
        for (index, next) in successors(program, address).into_iter().enumerate() {
            let freed = |flag: usize| states.exists(&flags.bits[flag]);
            let after = match op {
                Op::Set { variable, .. }
                | Op::Roll { variable, .. }
                | Op::Battle { variable, .. }
                    if live[next] >> variable & 1 == 0 =>
                {
                    states.clone()
                }
                &Op::Set { variable, value: Expr::Constant(value) } => {
                    freed(variable).select(&flags.spelt(variable, value))
                }
                Op::Set { variable, value: Expr::Binary(_, operands) } => match operands[1] {
                    Expr::Constant(amount) => flags.add(states.clone(), *variable, amount),
                    _ => bail!("the baseline can only add numbers"),
                },
                Op::Set { .. } => bail!("the baseline cannot copy flags"),
                &Op::Roll { variable, sides } => {
                    freed(variable).and(&flags.such_that(variable, |value| value < sides))
                }
                &Op::Battle { variable, .. } => {
                    freed(variable).and(&flags.such_that(variable, |value| value < 2))
                }
                Op::Branch { condition, then: Target::Address(_), .. } if index == 0 => {
                    states.and(&flags.condition(condition)?)
                }
                Op::Branch { condition, .. } => states.and_not(&flags.condition(condition)?),
                _ => states.clone(),
            };
            let dying: Vec<_> = bits_of(live[address] & !live[next]).collect();
            let joined =
                seen[next].or(&if dying.is_empty() { after } else { after.exists(&dying) });
            if std::mem::replace(&mut seen[next], joined) != seen[next] {
                pending.insert((rank[next], next));
            }
        }
    }
    Ok(reached)
}

/// Each address's place in reverse postorder, with the lines of one script kept in their order.
fn story_order(program: &Program, starts: &[usize]) -> Vec<usize> {
    let (mut finished, mut seen) =
        (vec![0; program.scripts().len()], vec![false; program.scripts().len()]);
    let (mut pending, mut left): (Vec<_>, _) =
        (starts.iter().map(|&script| (script, false)).collect(), finished.len());
    while let Some((script, done)) = pending.pop() {
        if done {
            left -= 1;
            finished[script] = left;
        } else if !std::mem::replace(&mut seen[script], true) {
            let targets = program.ops()[program.scripts()[script].ops.clone()]
                .iter()
                .flat_map(Op::targets)
                .filter_map(Target::address);
            pending.push((script, true));
            pending.extend(targets.map(|address| (program.sources()[address].script, false)));
        }
    }
    program.sources().iter().map(|source| finished[source.script]).collect()
}
