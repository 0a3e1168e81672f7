//! The scene table, and the rule by which a program gets one.

use super::{Opcode, Scenario};
use crate::fields::{Fields, put_number, put_string};
use crate::{Error, decode_text};
use std::borrow::Cow;

/// A row of the scene table. Offsets count from the start of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneEntry {
    pub(crate) name: Vec<u8>,
    pub(crate) offset: u32,
    /// The file counts the frames twice. This is the count that nothing depends on.
    pub(crate) stated_frames: u32,
    pub(crate) frames: Vec<u32>,
}

impl SceneEntry {
    /// The scene's name.
    pub fn name(&self) -> Cow<'_, str> {
        decode_text(&self.name)
    }

    /// The offset of its `scene` instruction.
    pub fn offset(&self) -> u32 {
        self.offset
    }

    /// The offsets at which its frames start.
    pub fn frames(&self) -> &[u32] {
        &self.frames
    }

    pub(super) fn read(fields: &mut Fields<'_>) -> Result<Self, Error> {
        Ok(Self {
            offset: fields.number("a scene's offset")?,
            stated_frames: fields.number("a scene's frame count")?,
            name: fields.string("a scene's name")?.to_vec(),
            frames: fields
                .list("a scene's frame list", |fields| fields.number("a frame's offset"))?,
        })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        put_number(out, self.offset);
        put_number(out, self.stated_frames);
        put_string(out, &self.name);
        put_number(out, self.frames.len() as u32);
        self.frames.iter().for_each(|&frame| put_number(out, frame));
    }
}

/// Builds the table for a program.
///
/// By rule, a frame starts after `scene`, and after each `return` or `jump` that no `if` guards,
/// unless the scene ends there. `starts_frame` gets each offset and the rule's answer for it, and
/// has the last word.
pub(crate) fn derive(
    scenario: &Scenario,
    mut starts_frame: impl FnMut(u32, bool) -> bool,
) -> Vec<SceneEntry> {
    let (mut table, mut guarded) = (Vec::new(), false);
    let mut instructions = scenario.instructions().peekable();
    while let Some(instruction) = instructions.next() {
        let scene_goes_on = instructions.peek().is_some_and(|next| next.opcode != Opcode::SCENE);
        let by_rule = match instruction.opcode {
            Opcode::SCENE => {
                let (name, offset) = (instruction.argument.to_vec(), instruction.offset);
                table.push(SceneEntry { name, offset, stated_frames: 0, frames: Vec::new() });
                true
            }
            Opcode::RETURN | Opcode::JUMP => !guarded && scene_goes_on,
            _ => false,
        };
        if let Some(entry) = table.last_mut()
            && starts_frame(instruction.end(), by_rule)
        {
            entry.frames.push(instruction.end());
            entry.stated_frames += 1;
        }
        guarded = instruction.opcode == Opcode::IF;
    }
    table
}

pub(crate) fn by_rule(scenario: &Scenario) -> Vec<SceneEntry> {
    derive(scenario, |_, by_rule| by_rule)
}
