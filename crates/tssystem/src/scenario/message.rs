//! Which instructions make up one message. Stored translations depend on this grouping.

use super::{Opcode, Scenario, Scene};
use std::mem::take;

/// These could keep one part of a message from being shown with the next.
const SEPARATORS: [Opcode; 9] = [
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

/// Text that is always shown together. It runs on through ruby, voices and other effects.
///
/// Its numbers are indices of instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Its first `text`.
    pub first: usize,
    /// Its other runs of text, and its ruby.
    pub others: Vec<usize>,
    /// The `speaker` in force.
    pub speaker: Option<usize>,
    /// Each `voice` since the message before.
    pub voices: Vec<usize>,
    /// All its text, without readings. It is never empty.
    pub text: String,
    /// The instruction after it and the effects that go with it, such as its `return`.
    pub end: usize,
}

impl Scenario {
    /// The messages of one of this scenario's scenes, in order.
    pub fn messages(&self, scene: &Scene) -> Vec<Message> {
        let mut gatherer = Gatherer::default();
        let mut index = scene.instructions.start;
        while let Some(instruction) =
            self.instruction(index).filter(|_| index < scene.instructions.end)
        {
            let opcode = instruction.opcode;
            let before = index.checked_sub(1).and_then(|before| self.instruction(before));
            let is_guarded = before.is_some_and(|before| before.opcode == Opcode::IF);
            let is_part = opcode == Opcode::TEXT || !is_guarded && instruction.ruby().is_some();
            gatherer.parts.extend(is_part.then_some(index));
            if SEPARATORS.contains(&opcode) || is_part && is_guarded {
                gatherer.end_message(self, index + usize::from(is_part));
            }
            match opcode {
                Opcode::BEGIN => gatherer.speaker = None,
                Opcode::SPEAKER => {
                    gatherer.speaker = (!instruction.argument.is_empty()).then_some(index);
                }
                Opcode::VOICE => gatherer.voices.push(index),
                Opcode::CHOOSE => index += 2 * self.options(index).map_or(0, |all| all.len()),
                _ => {}
            }
            index += 1;
        }
        gatherer.end_message(self, scene.instructions.end);
        gatherer.messages
    }
}

#[derive(Default)]
struct Gatherer {
    messages: Vec<Message>,
    parts: Vec<usize>,
    speaker: Option<usize>,
    voices: Vec<usize>,
}

impl Gatherer {
    fn end_message(&mut self, scenario: &Scenario, end: usize) {
        let as_text =
            |index| scenario.instruction(index).filter(|part| part.opcode == Opcode::TEXT);
        let mut others = take(&mut self.parts);
        let Some(position) = others.iter().position(|&part| as_text(part).is_some()) else {
            return;
        };
        let text: String =
            others.iter().filter_map(|&part| as_text(part)).map(|part| part.text()).collect();
        let first = others.remove(position);
        let voices = take(&mut self.voices);
        if !text.is_empty() {
            self.messages.push(Message { first, others, speaker: self.speaker, voices, text, end });
        }
    }
}
