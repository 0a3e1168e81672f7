//! Takes a saved route through another release of a mod, with no option that the player did not take.

use super::Bookmark;
use super::numbers::numbers_of_option;
use super::walk::{Halt, Walk};
use crate::Error;
use crate::edition::Edition;
use mitama_vm::{Decision, Op, Route};

/// A saved decision, with the [numbers](numbers_of_option) of its option if it took one.
type Turn = (Decision, Option<[u32; 2]>);

impl Edition<'_> {
    /// The bookmark with its options wherever they now are, and whether all its questions are as they
    /// were. If it has no answer to a question, it stands at that question.
    pub(super) fn rerouted(self, saved: &Bookmark) -> Result<(Bookmark, bool), Error> {
        if saved.options.is_empty() {
            return Ok((saved.clone(), true));
        }
        let mut options = saved.options.iter().copied();
        let turn = |&decision: &Decision| {
            (decision, matches!(decision, Decision::Choose(_)).then(|| options.next()).flatten())
        };
        let turns = Vec::from_iter(saved.route.0.iter().map(turn));
        let (mut walk, mut left, mut is_same) = (Walk::new(self, saved)?, &turns[..], true);
        while !left.is_empty() {
            let halt = walk.until(|_, halt| !matches!(halt, Halt::Page(_)));
            let answer = self.answer(&halt, left);
            match answer.filter(|answer| walk.pass_with(&halt, Some(answer.decision))) {
                Some(answer) => {
                    (left, is_same) = (&left[answer.spent..], is_same && answer.is_same)
                }
                None => break,
            }
        }
        let route = Route(walk.turns.iter().map(|&(_, decision)| decision).collect());
        let page = if left.is_empty() { saved.page } else { usize::MAX };
        Ok((Bookmark { route, page, ..saved.clone() }, is_same && left.is_empty()))
    }

    /// The next option may have been moved or reworded. Failing that, its menu may be gone.
    fn answer(self, halt: &Halt<'_>, turns: &[Turn]) -> Option<Answer> {
        let (program, &Halt::Question { address }) = (self.game.program(), halt) else {
            return None;
        };
        let Op::Menu(options) = &program.ops()[address] else {
            let at = turns.iter().position(|(_, option)| option.is_none())?;
            return Some(Answer { decision: turns[at].0, spent: at + 1, is_same: at == 0 });
        };
        let options =
            Vec::from_iter(options.iter().map(|option| numbers_of_option(program, option)));
        let choose = |number, at: usize, is_same| Answer {
            decision: Decision::Choose(number),
            spent: at + 1,
            is_same,
        };
        let same = |at: usize| {
            let number = options.iter().position(|&option| Some(option) == turns[at].1)?;
            Some(choose(number, at, at == 0))
        };
        let reworded = || {
            let [_, label] = turns[0].1?;
            Some(choose(options.iter().position(|&[_, own]| own == label)?, 0, false))
        };
        same(0).or_else(reworded).or_else(|| (1..turns.len()).find_map(same))
    }
}

struct Answer {
    decision: Decision,
    /// How many of the saved decisions it uses up.
    spent: usize,
    /// It is the next of them, and its option has not changed.
    is_same: bool,
}
