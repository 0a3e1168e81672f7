//! Scenarios of Tropical Kiss: their entries, and patching them.

use crate::style::unwritable;
use crate::translation::Written;
use crate::{Catalog, Entry, EntryKind, Patched, Problem, Style, Translation};
use mitama_script::Encoding;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use tssystem::scenario::{Opcode, Scenario};

/// An entry, and the instructions that make it up.
struct Piece {
    entry: Entry,
    /// The instruction that takes the new text.
    holder: usize,
    /// Further runs of text and ruby, which go when it is translated.
    merged: Vec<usize>,
    /// The `speaker` instruction in force.
    speaker: Option<usize>,
}

impl Catalog {
    /// The text of a scenario. Each scene counts as a script.
    pub fn of_scenario(scenario: &Scenario) -> Self {
        let mut catalog = Self::default();
        for scene in scenario.scenes() {
            catalog.add_script(
                &scene.key,
                pieces(scenario, scene.instructions).into_iter().map(|piece| piece.entry),
            );
        }
        catalog
    }
}

/// A message runs on through voices and other effects, but not past anything that could keep one
/// part of it from being shown with the next.
fn pieces(scenario: &Scenario, scene: Range<usize>) -> Vec<Piece> {
    let at = |index: usize| scenario.instruction(index).expect("an index of this scenario");
    let is_guarded = |index: usize| index > 0 && at(index - 1).opcode == Opcode::IF;
    let single = |holder: usize, kind, text| Piece {
        entry: Entry::new((holder - scene.start + 1) as u32, kind, text),
        holder,
        merged: Vec::new(),
        speaker: None,
    };

    let (mut found, mut run, mut voices, mut speaker, mut next) =
        (Vec::new(), Vec::new(), Vec::new(), None, scene.start);
    while next <= scene.end {
        let (index, opcode) =
            (next, if next < scene.end { at(next).opcode } else { Opcode::SCENE });
        next += 1;
        let joins_run = opcode == Opcode::TEXT
            || opcode == Opcode::META && at(index).ruby().is_some() && !is_guarded(index);
        run.extend(joins_run.then_some(index));
        let parts = [
            Opcode::BEGIN,
            Opcode::RETURN,
            Opcode::SPEAKER,
            Opcode::IF,
            Opcode::JUMP,
            Opcode::CALL,
            Opcode::EXIT,
            Opcode::CHOOSE,
            Opcode::SCENE,
        ];
        if parts.contains(&opcode) || joins_run && is_guarded(index) {
            let mut merged = std::mem::take(&mut run);
            if let Some(first) = merged.iter().position(|&index| at(index).opcode == Opcode::TEXT) {
                let text = merged
                    .iter()
                    .map(|&index| at(index))
                    .filter(|part| part.opcode == Opcode::TEXT)
                    .map(|part| part.text())
                    .collect();
                let mut piece = single(merged.remove(first), EntryKind::Message, text);
                piece.entry.speaker = speaker.map(|speaker| at(speaker).text().into());
                piece.entry.voices = std::mem::take(&mut voices);
                found.push(Piece { merged, speaker, ..piece });
            }
        }
        match opcode {
            Opcode::BEGIN => speaker = None,
            Opcode::SPEAKER => speaker = (!at(index).argument.is_empty()).then_some(index),
            Opcode::VOICE => voices.push(at(index).text().into()),
            Opcode::TITLE => found.push(single(index, EntryKind::Title, at(index).text().into())),
            Opcode::CHOOSE => {
                for [text, _] in scenario.options(index).unwrap_or_default() {
                    found.push(single(next, EntryKind::Option, text.text().into()));
                    next += 2;
                }
            }
            _ => {}
        }
    }
    found.retain(|piece| !piece.entry.text.is_empty());
    found.sort_by_key(|piece| piece.holder);
    found
}

impl Translation<'_> {
    /// Patches the scenario that the catalog was made from.
    ///
    /// A translated message becomes one `text`, without ruby. The result has been written, parsed
    /// again and compared with `scenario`.
    pub fn patch_scenario(&self, scenario: &Scenario, style: &Style) -> Patched<Scenario> {
        let failure = |message| Patched::new(None, vec![Problem::error("the scenario", message)]);
        let found: Vec<Piece> = scenario
            .scenes()
            .into_iter()
            .flat_map(|scene| pieces(scenario, scene.instructions))
            .collect();
        if !found.iter().map(|piece| &piece.entry.text).eq(self
            .catalog
            .entries
            .iter()
            .map(|entry| &entry.text))
        {
            return failure("this is not the scenario that the catalog was made from".into());
        }

        // New text by instruction, where `None` removes it.
        let (mut changes, mut names, mut problems) = (BTreeMap::new(), HashMap::new(), Vec::new());
        let mut spell = |written: &Written, is_message: bool| {
            let text = style.spell(&written.text, Encoding::CP932);
            problems.extend(
                unwritable(&text, Encoding::CP932)
                    .map(|fault| Problem::error(&written.place, fault)),
            );
            Some(if is_message { style.wrapped(&text) } else { text })
        };
        for (entry, piece) in found.iter().enumerate().rev() {
            if let Some(written) = self.text(entry) {
                changes
                    .insert(piece.holder, spell(written, piece.entry.kind == EntryKind::Message));
                changes.extend(piece.merged.iter().map(|&index| (index, None)));
            }
            names.extend(piece.speaker.zip(self.name(entry)));
        }
        for (index, speaker) in scenario
            .instructions()
            .enumerate()
            .filter(|(_, instruction)| instruction.opcode == Opcode::SPEAKER)
        {
            changes.extend(
                names
                    .remove(&index)
                    .or_else(|| self.speaker(&speaker.text()))
                    .map(|name| (index, spell(&name, false))),
            );
        }
        if !problems.is_empty() {
            return Patched::new(None, problems);
        }
        match apply(scenario, &changes) {
            Ok(patched) if is_proved(scenario, &patched, &changes) => {
                Patched::new(Some(patched), problems)
            }
            Ok(_) => failure(
                "the patched scenario would not read back as it should, so it is not written"
                    .into(),
            ),
            Err(error) => failure(error.to_string()),
        }
    }
}

type Changes = BTreeMap<usize, Option<String>>;

fn apply(scenario: &Scenario, changes: &Changes) -> Result<Scenario, Box<dyn std::error::Error>> {
    let mut edit = scenario.edit();
    for (&index, change) in changes {
        match change.as_ref().zip(scenario.instruction(index)) {
            Some((text, old)) => edit.replace(
                index,
                old.opcode,
                Encoding::CP932.encode(text).map_err(tssystem::Unencodable)?,
            ),
            None => edit.remove(index),
        }
    }
    Ok(Scenario::parse(&edit.finish()?.to_bytes())?)
}

/// Whether only text differs, and every scene and frame still starts before the same instruction.
fn is_proved(old: &Scenario, new: &Scenario, changes: &Changes) -> bool {
    let kept: Vec<_> = old
        .instructions()
        .enumerate()
        .filter(|(index, _)| changes.get(index) != Some(&None))
        .collect();
    let reads_back = kept.len() == new.instructions().len()
        && kept.iter().zip(new.instructions()).all(|((index, before), after)| {
            before.opcode == after.opcode
                && changes.get(index).map_or(before.argument == after.argument, |text| {
                    text.as_deref() == Some(&after.text())
                })
        });

    let (old_starts, new_starts): (Vec<u32>, Vec<u32>) = kept
        .iter()
        .map(|(_, before)| before.offset)
        .zip(new.instructions().map(|after| after.offset))
        .unzip();
    let table = |scenario: &Scenario, starts: &[u32]| {
        let row = |entry: &tssystem::scenario::SceneEntry| {
            let offsets = [entry.offset()].into_iter().chain(entry.frames().iter().copied());
            (
                entry.name().into_owned(),
                offsets
                    .map(|offset| starts.partition_point(|&start| start < offset))
                    .collect::<Vec<_>>(),
            )
        };
        scenario.scene_table().iter().map(row).collect::<Vec<_>>()
    };
    reads_back
        && table(old, &old_starts) == table(new, &new_starts)
        && old.variables().eq(new.variables())
}
