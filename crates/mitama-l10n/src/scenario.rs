//! Scenarios of Tropical Kiss: their entries, and patching them.

use crate::record::Written;
use crate::slips::{Setting, tidy};
use crate::style::unwritable;
use crate::wrap::text_of;
use crate::{Catalog, Entry, EntryKind, Patched, Problem, Style, Translation};
use mitama_script::Encoding;
use std::collections::{BTreeMap, HashMap};
use tssystem::scenario::{Opcode, Scenario, Scene};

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
                pieces(scenario, &scene).into_iter().map(|piece| piece.entry),
            );
        }
        catalog
    }
}

fn pieces(scenario: &Scenario, scene: &Scene) -> Vec<Piece> {
    let at = |index: usize| scenario.instruction(index).expect("an index of this scenario");
    let single = |holder: usize, kind, text| Piece {
        entry: Entry::new((holder - scene.instructions.start + 1) as u32, kind, text),
        holder,
        merged: Vec::new(),
        speaker: None,
    };

    let mut found = Vec::new();
    for message in scenario.messages(scene) {
        let mut piece = single(message.first, EntryKind::Message, message.text);
        piece.entry.speaker = message.speaker.map(|speaker| at(speaker).text().into());
        piece.entry.voices = message.voices.iter().map(|&voice| at(voice).text().into()).collect();
        found.push(Piece { merged: message.others, speaker: message.speaker, ..piece });
    }
    for index in scene.instructions.clone() {
        if at(index).opcode == Opcode::TITLE {
            found.push(single(index, EntryKind::Title, at(index).text().into()));
        }
        let options = scenario.options(index).unwrap_or_default();
        for ([text, _], holder) in options.into_iter().zip((index + 1..).step_by(2)) {
            found.push(single(holder, EntryKind::Option, text.text().into()));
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
        let failure =
            |message| Patched::new(None, vec![Problem::error("unproved", "the scenario", message)]);
        let found: Vec<Piece> =
            scenario.scenes().into_iter().flat_map(|scene| pieces(scenario, &scene)).collect();
        if !found.iter().map(|piece| &piece.entry.text).eq(self
            .catalog
            .entries
            .iter()
            .map(|entry| &entry.text))
        {
            return failure("this is not the scenario that the catalog was made from".into());
        }

        // New text by instruction, where `None` removes it.
        let mut changes = Changes::new();
        let mut problems = Vec::new();
        let mut spell = |written: &Written, setting: Setting<'_>| {
            let letters = style.spell(&tidy(written, setting, &mut problems)?, Encoding::CP932);
            let text = text_of(&letters);
            problems.extend(unwritable(&text, Encoding::CP932, &written.place));
            Some(if setting.has_lines { style.wrapped(&letters) } else { text })
        };
        let mut names = HashMap::new();
        for (entry, piece) in found.iter().enumerate() {
            let has_lines = piece.entry.kind == EntryKind::Message;
            let setting = Setting { has_lines, ..Setting::plain(&piece.entry.text) };
            if let Some(text) = self.text(entry).and_then(|written| spell(written, setting)) {
                changes.insert(piece.holder, Some(text));
                changes.extend(piece.merged.iter().map(|&index| (index, None)));
            }
            if let Some((speaker, name)) = piece.speaker.zip(self.name(entry)) {
                names.entry(speaker).or_insert(name);
            }
        }
        for (index, instruction) in scenario.instructions().enumerate() {
            if instruction.opcode == Opcode::SPEAKER
                && let Some(name) =
                    names.remove(&index).or_else(|| self.speakers.name(&instruction.text()))
                && let name = (Written { text: name.text.trim().into(), ..name })
                && let Some(text) = spell(&name, Setting::plain(&instruction.text()))
            {
                changes.insert(index, Some(text));
            }
        }
        if problems.iter().any(|problem| problem.is_error) {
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
