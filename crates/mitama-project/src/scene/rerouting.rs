//! Takes a saved route through another release of a mod, with no option that the player did not take.

use super::walk::{Halt, Walk};
use super::{Bookmark, Mark, Taken};
use crate::Error;
use crate::edition::Edition;
use mitama_vm::{Decision, Op, Route};

/// A loop may wait for some other roll than the one that is made for the player.
const MOST_NEW_TURNS: usize = 1000;

/// A saved decision, with its option if it took one.
type Turn = (Decision, Option<Taken>);

struct Answer {
    decision: Decision,
    /// How many of the saved decisions it uses up.
    spent: usize,
    /// It is the next of them, and its option has not changed.
    is_same: bool,
}

impl Edition<'_> {
    /// The bookmark of a place with its options wherever they now are, and whether all its questions
    /// are as they were. If it has no answer to a menu, it stands at that menu.
    pub(super) fn rerouted(
        self,
        saved: &Bookmark,
        place: &Mark,
    ) -> Result<(Bookmark, bool), Error> {
        if saved.around.is_none() {
            return Ok((saved.clone(), true));
        }
        let mut options = saved.options.iter().copied();
        let turn = |&decision: &Decision| {
            (decision, matches!(decision, Decision::Choose(_)).then(|| options.next()).flatten())
        };
        let turns = Vec::from_iter(saved.route.0.iter().map(turn));
        let (mut walk, mut left, mut is_same) = (Walk::new(self, saved)?, &turns[..], true);
        // New rolls after the last saved decision count only if they lead to the place.
        let mut needed = 0;
        while walk.turns.len() < turns.len() + MOST_NEW_TURNS {
            let is_there = |walk: &Walk<'_>, halt: &Halt<'_>| {
                left.is_empty() && walk.place_of(halt).statement() == place.statement()
            };
            let halt =
                walk.until(|walk, halt| !matches!(halt, Halt::Page(_)) || is_there(walk, halt));
            if is_there(&walk, &halt) {
                needed = walk.turns.len();
                break;
            }
            let mut answers = self.answers(&halt, left).into_iter();
            let Some(answer) = answers.find(|answer| walk.pass_with(&halt, Some(answer.decision)))
            else {
                break;
            };
            if !left.is_empty() {
                needed = walk.turns.len();
            }
            (left, is_same) = (&left[answer.spent..], is_same && answer.is_same);
        }
        let route = Route(walk.turns[..needed].iter().map(|&(_, decision)| decision).collect());
        let page = if left.is_empty() { saved.page } else { usize::MAX };
        Ok((Bookmark { route, page, ..saved.clone() }, is_same && left.is_empty()))
    }

    /// The best first. A roll or a battle that is new is played as the reader would by itself.
    fn answers(self, halt: &Halt<'_>, turns: &[Turn]) -> Vec<Answer> {
        let (program, &Halt::Question { address }) = (self.game.program(), halt) else {
            return Vec::new();
        };
        let new = match &program.ops()[address] {
            Op::Menu(options) => {
                return Vec::from_iter(choice(&Taken::all(program, options), turns));
            }
            Op::Roll { .. } => Some(Decision::Roll(0)),
            Op::Battle { .. } => Some(Decision::Win),
            _ => None,
        };
        let saved =
            turns.first().map(|&(decision, _)| Answer { decision, spent: 1, is_same: true });
        let new = new.map(|decision| Answer { decision, spent: 0, is_same: false });
        saved.into_iter().chain(new).collect()
    }
}

/// The next saved option may have been moved or reworded. If this is not its menu at all, that menu
/// may be gone, and a later option may be for this one.
fn choice(menu: &[Taken], turns: &[Turn]) -> Option<Answer> {
    let choose = |number, at: usize, is_same| Answer {
        decision: Decision::Choose(number),
        spent: at + 1,
        is_same,
    };
    for (at, taken) in turns.iter().enumerate().filter_map(|(at, turn)| Some((at, turn.1?))) {
        let leads_alike = |option: &Taken| option.label == taken.label;
        let is_old = |option: &Taken| taken.may_have_stood_beside(option);
        if let Some(same) = menu.iter().position(|one| leads_alike(one) && one.words == taken.words)
        {
            return Some(choose(same, at, at == 0));
        }
        if let Some(reworded) =
            menu.iter().position(|one| at == 0 && leads_alike(one) && !is_old(one))
        {
            return Some(choose(reworded, at, false));
        }
        if menu.iter().any(is_old) {
            return None;
        }
    }
    None
}
