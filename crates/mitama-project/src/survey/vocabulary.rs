//! Which commands, opcodes and tokens occur, and with what shapes of argument.

use super::data::{Counts, Usage};
use mitama_game::ScriptFile;
use mitama_script::{DiagnosticKind, StatementKind, Word};
use std::collections::{BTreeMap, HashSet};
use tssystem::expr::{Record, TokenKind, TypeNumbers};
use tssystem::scenario::{Instruction, Scenario};

/// The arguments that are the engine's own words, and so may be shown.
const KEYWORDS: [&str; 21] = [
    "ON",
    "OFF",
    "L",
    "R",
    "C",
    "IN",
    "OUT",
    "STOP",
    "ALL",
    "&",
    "=",
    "<",
    ">",
    "同",
    "消去",
    "クロス",
    "ワイプ",
    "ワイプ2",
    "上下",
    "円1",
    "円2",
];

/// Further arguments are shown as `…`.
const MOST_ARGUMENTS: usize = 12;

/// Shapes by whether the word is known, and then by the word.
#[derive(Default)]
struct Vocabulary(BTreeMap<(bool, String), Counts<String>>);

impl Vocabulary {
    fn note(&mut self, known: bool, name: impl Into<String>, shape: String) {
        *self.0.entry((known, name.into())).or_default().entry(shape).or_default() += 1;
    }

    fn into_list(self) -> Vec<Usage> {
        let usage = |((known, name), shapes): (_, Counts<String>)| Usage {
            name,
            known,
            count: shapes.values().sum(),
            shapes,
        };
        self.0.into_iter().map(usage).collect()
    }
}

/// The commands, and the tokens.
pub(super) fn of_scripts(files: &[ScriptFile]) -> (Vec<Usage>, Vec<Usage>) {
    let (mut commands, mut tokens) = (Vocabulary::default(), Vocabulary::default());
    for ScriptFile { script, .. } in files {
        let doubts = script
            .diagnostics()
            .iter()
            .filter(|doubt| doubt.kind == DiagnosticKind::UnknownCommand);
        let doubted = HashSet::<u32>::from_iter(doubts.map(|doubt| doubt.line));
        for statement in script.statements() {
            match &statement.kind {
                StatementKind::Command(line) => {
                    let misfit = if line.command.is_some() { "" } else { " (does not fit)" };
                    commands.note(
                        line.command.is_some(),
                        line.keyword.name(),
                        shape(&line.arguments) + misfit,
                    );
                }
                StatementKind::Menu(menu) => {
                    let closer = menu.closer.map_or("no closer", |closer| closer.name());
                    commands.note(
                        true,
                        menu.keyword.name(),
                        format!("{} options, {closer}", menu.options.len()),
                    );
                }
                StatementKind::Label(label) if doubted.contains(&statement.line) => {
                    // A command word is a few capitals. Anything else might be the game's text.
                    let word = &label.name.text;
                    let is_capital = |byte: u8| {
                        byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_'
                    };
                    let is_like_one = word.len() <= 12 && word.bytes().all(is_capital);
                    commands.note(
                        false,
                        if is_like_one { word } else { "(another word)" },
                        shape(&label.arguments),
                    );
                }
                _ => {}
            }
        }
        let mut kinds = Vec::<(_, usize)>::new();
        for token in script.tokens() {
            match kinds.iter_mut().find(|(kind, _)| *kind == token.kind) {
                Some((_, count)) => *count += 1,
                None => kinds.push((token.kind, 1)),
            }
        }
        for (kind, count) in kinds {
            let shapes = tokens.0.entry((true, format!("{kind:?}").to_lowercase())).or_default();
            *shapes.entry(String::new()).or_default() += count;
        }
    }
    (commands.into_list(), tokens.into_list())
}

/// The opcodes, and the tokens of expressions.
pub(super) fn of_scenario(scenario: &Scenario) -> (Vec<Usage>, Vec<Usage>) {
    let (mut opcodes, mut tokens) = (Vocabulary::default(), Vocabulary::default());
    for instruction in scenario.instructions() {
        let opcode = instruction.opcode;
        opcodes.note(opcode.name().is_some(), opcode.to_string(), argument_shape(&instruction));
        let records = opcode.takes_formula().then(|| Record::read_all(instruction.argument).ok());
        for record in records.flatten().unwrap_or_default() {
            let token = record.token().ok();
            let name = token.as_ref().map_or("(not understood)", |token| match token.kind() {
                TokenKind::Name => "name",
                TokenKind::Number(_) => "number",
                _ => token.text(),
            });
            let usual = token.as_ref().and_then(|token| TypeNumbers::default().get(token));
            tokens.note(
                usual == Some(record.type_number),
                name,
                format!("type {:#04X}", record.type_number),
            );
        }
    }
    (opcodes.into_list(), tokens.into_list())
}

fn argument_shape(instruction: &Instruction<'_>) -> String {
    let text = instruction.text();
    match instruction.argument.len() {
        _ if instruction.opcode.takes_formula() => {
            if instruction.formula().is_ok() { "expression" } else { "expression (not understood)" }
                .into()
        }
        _ if instruction.ruby().is_some() => "ruby".into(),
        length if text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{FFFD}') => {
            format!("binary, length {length}")
        }
        _ if !text.is_ascii() => "text".into(),
        _ => shape_of(text.split([' ', ',']).filter(|word| !word.is_empty())),
    }
}

fn shape(arguments: &[Word]) -> String {
    shape_of(arguments.iter().map(|word| word.text.as_str()))
}

fn shape_of<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let shape = |(index, word): (usize, &str)| match KEYWORDS
        .iter()
        .find(|known| known.eq_ignore_ascii_case(word))
    {
        _ if index == MOST_ARGUMENTS => "…",
        Some(keyword) => keyword,
        None if word.parse::<i64>().is_ok() => "number",
        None if word.is_ascii() => "name",
        None => "text",
    };
    Vec::from_iter(words.take(MOST_ARGUMENTS + 1).enumerate().map(shape)).join(" ")
}
