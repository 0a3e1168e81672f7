//! Names for what a reader has come across, which no translation changes.

use super::Surroundings;
use crate::game::Game;
use mitama_game::assets::key;
use mitama_vm::{AssetKind, Op};
use serde::{Deserialize, Serialize};

/// A page, a question, an ending, a picture or a track, such as `line/yr1_00/12` or `picture/cg01`.
///
/// A statement goes by its number in its script or, in a mod, by a hash of its words.
/// A message's second page is `line/yr1_00/12.1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
pub struct Mark(pub(crate) String);

impl Mark {
    /// The page that the op at an address is part of.
    pub(crate) fn of_page(game: &Game, address: usize) -> Option<Self> {
        let program = game.program();
        let message = &program.messages()[program.message_at(program.place(address))?];
        let before = program.ops().get(message.start..address).unwrap_or_default();
        let Self(first) = Self::of_message(game, message.start);
        Some(match before.iter().filter(|op| matches!(op, Op::Say { .. })).count() {
            0 => Self(first),
            page => Self(format!("{first}.{page}")),
        })
    }

    pub(crate) fn of_message(game: &Game, start: usize) -> Self {
        Self::of_statement("line", game, start)
    }

    /// A question, an ending, or the statement at which play fails.
    pub(crate) fn of_stop(game: &Game, address: usize) -> Self {
        let is_ending = matches!(game.program().ops()[address], Op::End | Op::Return);
        Self::of_statement(if is_ending { "ending" } else { "question" }, game, address)
    }

    /// `None` for what no gallery has.
    pub(crate) fn of_asset((kind, name): (AssetKind, &str)) -> Option<Self> {
        match kind {
            AssetKind::Image => Some(Self(format!("picture/{}", key(name)))),
            AssetKind::Music => Some(Self(format!("music/{}", key(name)))),
            _ => None,
        }
    }

    fn of_statement(sort: &str, game: &Game, address: usize) -> Self {
        let script = game.program().place(address).script;
        Self(format!("{sort}/{script}/{}", number_of(game, address)))
    }

    /// What a mod's next release needs to [find it again](Self::found_in).
    pub(crate) fn surroundings(&self, game: &Game) -> Option<Surroundings> {
        let address = *game.is_marked_by_text.then(|| self.addresses(game))?.first()?;
        Some(game.numbers_by_text().get(&address)?.around)
    }

    /// The same statement as this game marks it, and whether that is sure. This mark may have its
    /// plain number, or be from another release of a mod.
    pub(crate) fn found_in(
        &self,
        game: &Game,
        around: Option<Surroundings>,
    ) -> Option<(Self, bool)> {
        let (head, old_number) = self.statement().rsplit_once('/')?;
        let (number, is_sure) = match around.filter(|_| game.is_marked_by_text) {
            Some(around) => {
                let program = game.program();
                let ops = program.scripts()[program.script(head.split_once('/')?.1)?].ops.clone();
                let script = ops.filter_map(|address| game.numbers_by_text().get(&address));
                around.pick(old_number.parse().ok()?, script)?
            }
            None => (number_of(game, *self.addresses(game).first()?), true),
        };
        let page = &self.0[self.statement().len()..];
        Some((Self(format!("{head}/{number}{page}")), is_sure))
    }

    /// Its `script:line`, if the game has it.
    pub(crate) fn target(&self, game: &Game) -> Option<String> {
        Some(game.program().place(*self.addresses(game).first()?).to_string())
    }

    /// It is the same for all the pages of a message.
    pub(crate) fn statement(&self) -> &str {
        let page = self.0.rsplit_once('.').filter(|(_, page)| !page.contains('/'));
        page.map_or(&self.0, |(statement, _)| statement)
    }

    /// The first op of its statement, or each op that names its picture or track.
    pub(crate) fn addresses(&self, game: &Game) -> Vec<usize> {
        let program = game.program();
        let Some((script, number)) =
            self.statement().split_once('/').and_then(|(_, at)| at.rsplit_once('/'))
        else {
            let names_it = |op: &Op| op.asset().and_then(Self::of_asset).as_ref() == Some(self);
            let ops = program.ops().iter().enumerate();
            return ops.filter(|(_, op)| names_it(op)).map(|(address, _)| address).collect();
        };
        let statement = number.parse().ok();
        let mut ops =
            program.script(script).map_or(0..0, |script| program.scripts()[script].ops.clone());
        let numbers = |address| [number_of(game, address), program.sources()[address].statement];
        Vec::from_iter(ops.find(|&address| numbers(address).map(Some).contains(&statement)))
    }
}

fn number_of(game: &Game, address: usize) -> u32 {
    let by_text = game.is_marked_by_text.then(|| game.numbers_by_text().get(&address)).flatten();
    by_text.map_or(game.program().sources()[address].statement, |by_text| by_text.number)
}
