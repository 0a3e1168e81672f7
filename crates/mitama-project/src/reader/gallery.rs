//! The pictures, scenes and music that reading unlocks.

use crate::edition::Edition;
use crate::game::Game;
use crate::{Error, Mark, Wording};
use mitama_game::assets::key;
use mitama_routes::entry_points;
use mitama_vm::{AssetKind, Effect, Op};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// All that there is to unlock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Gallery {
    /// Each picture, as a list of its variants.
    pub pictures: Vec<Vec<Exhibit>>,
    /// The scripts that replay a scene.
    pub scenes: Vec<Exhibit>,
    /// The tracks.
    pub music: Vec<Exhibit>,
}

/// One picture, scene or track.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Exhibit {
    /// What scripts call it.
    pub name: String,
    /// A scene's first title.
    pub title: Option<Wording>,
    /// Any of these unlocks it. If the story never shows it there are none, and any ending does.
    pub unlocked_by: Vec<Mark>,
}

impl Game {
    /// The scripts that only the gallery starts.
    pub(super) fn replays(&self) -> Vec<usize> {
        let (program, openings) = (self.program(), self.program().openings());
        let is_replay = |script: &usize| {
            !openings.contains(script) && self.engine.is_replay(&program.scripts()[*script].name)
        };
        entry_points(program).into_iter().filter(is_replay).collect()
    }
}

impl Edition<'_> {
    pub fn gallery(self) -> Result<Gallery, Error> {
        let (program, replays) = (self.game.program(), self.game.replays());
        let is_story = |address: usize| !replays.contains(&program.sources()[address].script);
        let story = program.ops().iter().enumerate().filter(|&(address, _)| is_story(address));
        let named = HashSet::<_>::from_iter(story.filter_map(|(_, op)| op.asset()));
        let in_story = HashSet::from_iter(named.into_iter().filter_map(Mark::of_asset));

        let mut pictures = BTreeMap::<_, Vec<Exhibit>>::new();
        for picture in self.exhibits(AssetKind::Image, &in_story)? {
            if let Some(name) = self.game.engine.gallery_name(&picture.name) {
                pictures.entry(key(name)).or_default().push(picture);
            }
        }
        let pictures = Vec::from_iter(pictures.into_values().map(with_unshown_variants));

        let mut copies = HashMap::<_, Vec<usize>>::new();
        for message in program.messages().iter().filter(|message| is_story(message.start)) {
            copies.entry(self.first_page(message)).or_default().push(message.start);
        }
        let scenes =
            replays.iter().map(|&script| self.replay(script, &copies, &in_story)).collect();
        Ok(Gallery { pictures, scenes, music: self.exhibits(AssetKind::Music, &in_story)? })
    }

    /// Every file of a kind that the game has.
    fn exhibits(self, kind: AssetKind, in_story: &HashSet<Mark>) -> Result<Vec<Exhibit>, Error> {
        let assets = self.assets()?;
        let named = self.game.program().ops().iter().filter_map(Op::asset);
        let named =
            HashSet::<_>::from_iter(named.filter(|&(own, _)| own == kind).map(|(_, name)| name));
        let found = named.into_iter().filter(|name| assets.find(kind, name).is_some());
        let names = found.map(String::from).chain(assets.names(kind));
        let exhibit = |name: String| {
            let mark = Mark::of_asset((kind, &name)).filter(|mark| in_story.contains(mark));
            Exhibit { name, title: None, unlocked_by: Vec::from_iter(mark) }
        };
        Ok(BTreeMap::from_iter(names.map(|name| (key(&name), name)))
            .into_values()
            .map(exhibit)
            .collect())
    }

    /// A replay is unlocked by the line that it shares with the fewest places in the story, or else
    /// by a picture of the gallery that it shows.
    fn replay(
        self,
        script: usize,
        copies: &HashMap<&str, Vec<usize>>,
        in_story: &HashSet<Mark>,
    ) -> Exhibit {
        let program = self.game.program();
        let (name, addresses) = (&program.scripts()[script].name, &program.scripts()[script].ops);
        let ops = &program.ops()[addresses.clone()];
        let messages =
            program.messages().iter().filter(|message| addresses.contains(&message.start));
        let shared = messages.rev().filter_map(|message| copies.get(self.first_page(message)));
        let unlocked_by = match shared.min_by_key(|starts| starts.len()) {
            Some(starts) => {
                starts.iter().map(|&start| Mark::of_message(self.game, start)).collect()
            }
            None => {
                let is_exhibit = |&(kind, name): &(AssetKind, &str)| {
                    kind == AssetKind::Image && self.game.engine.gallery_name(name).is_some()
                };
                let shown = ops.iter().filter_map(Op::asset).filter(is_exhibit);
                shown.filter_map(Mark::of_asset).filter(|mark| in_story.contains(mark)).collect()
            }
        };
        let title = ops.iter().find_map(|op| match op {
            Op::Effect(Effect::Title { text }) => {
                Some(self.wording(self.game.title_id(text), text))
            }
            _ => None,
        });
        Exhibit { name: name.clone(), title, unlocked_by }
    }
}

impl<'p> Edition<'p> {
    fn first_page(self, message: &Range<usize>) -> &'p str {
        let mut ops = self.game.program().ops()[message.clone()].iter();
        let text = ops.find_map(|op| match op {
            Op::Say { text, .. } if !text.is_empty() => Some(text.as_str()),
            _ => None,
        });
        text.unwrap_or_default()
    }
}

/// A variant that the story never shows is unlocked with any that it does.
fn with_unshown_variants(mut variants: Vec<Exhibit>) -> Vec<Exhibit> {
    let shown = Vec::from_iter(variants.iter().flat_map(|variant| variant.unlocked_by.clone()));
    for variant in variants.iter_mut().filter(|variant| variant.unlocked_by.is_empty()) {
        variant.unlocked_by.clone_from(&shown);
    }
    variants
}
