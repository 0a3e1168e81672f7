//! What a game's files suggest about each row of the manual's page of assumptions.

use super::Assumption;
use super::files::Oddities;
use crate::Project;
use crate::find::variables::accesses;
use mitama_game::ScriptFile;
use mitama_script::{
    Command, DiagnosticKind, Keyword, Message, Statement, StatementKind, TokenKind,
};
use mitama_vm::{Effect, Expr, Op, Operator, Program, SourceKind, needs_file, plain_colour};
use std::collections::{BTreeSet, HashSet};
use tssystem::expr;
use tssystem::scenario::{Instruction, Opcode, Scenario};

/// The game meets an assumption if any of the `occasions` occurs. `clues` only add to the picture.
fn row(name: &'static str, occasions: &[(&str, usize)], clues: &[(&str, usize)]) -> Assumption {
    let evidence =
        occasions.iter().chain(clues).map(|&(what, count)| (what.into(), count)).collect();
    Assumption { name, met: occasions.iter().any(|&(_, count)| count > 0), evidence }
}

pub(super) fn of_scripts(
    project: &Project,
    files: &[ScriptFile],
    odd: &Oddities,
) -> Vec<Assumption> {
    let program = project.program();
    let statements = || files.iter().flat_map(|file| file.script.statements());
    let ops = |is_one: &dyn Fn(&Op) -> bool| program.ops().iter().filter(|op| is_one(op)).count();
    let doubts = |kind| {
        files
            .iter()
            .flat_map(|file| file.script.diagnostics())
            .filter(|doubt| doubt.kind == kind)
            .count()
    };
    let words = |words: &[&str]| {
        statements().filter(|one| word(one).is_some_and(|word| words.contains(&word))).count()
    };
    let messages = |is_one: &dyn Fn(&Message) -> bool| {
        statements()
            .filter(|one| matches!(&one.kind, StatementKind::Message(message) if is_one(message)))
            .count()
    };
    let pages = |is_one: &dyn Fn(&str) -> bool| {
        messages(&|message| message.pages.iter().any(|page| is_one(&page.text)))
    };
    let scripts =
        |is_one: &dyn Fn(&ScriptFile) -> bool| files.iter().filter(|file| is_one(file)).count();
    let jumps = |is_one: &dyn Fn(&ScriptFile, &str) -> bool| {
        let own = |file| jump_labels(file).filter(|label| is_one(file, label)).count();
        files.iter().map(own).sum::<usize>()
    };
    let is_special = |label: &str| matches!(label, "G_OVER" | "LOAD");
    let special_labels = program
        .scripts()
        .iter()
        .flat_map(|script| &script.labels)
        .filter(|label| is_special(&label.0));
    let speakers = statements().filter_map(|statement| match &statement.kind {
        StatementKind::Message(message) => Some(&message.speaker.as_ref()?.text),
        _ => None,
    });
    let indented = |file: &ScriptFile| {
        file.script.text().lines().any(|line| line.starts_with([' ', '\t', '\u{3000}']))
    };
    let padded = |file: &ScriptFile| {
        file.script.tokens().last().is_some_and(|last| last.kind == TokenKind::Padding)
    };
    let lands_on_command = |file: &ScriptFile, label: &str| {
        file.script
            .resolve(label)
            .is_some_and(|index| word(&file.script.statements()[index]).is_some())
    };
    let cues = ops(&|op| matches!(op, Op::Effect(Effect::Voice { .. } | Effect::Sound { .. })));
    let draws_nothing = |op: &Op| matches!(op, Op::Effect(Effect::Image { name, .. }) if !needs_file(name) && plain_colour(name).is_none());
    let is_demo = usize::from(project.game.demo_script().is_some());
    vec![
        row("equal-names", &[("entries with an earlier one's name", odd.equal_names)], &[]),
        row(
            "short-audio",
            &[("sounds that claim more frames than they hold", odd.short_sounds)],
            &[],
        ),
        row(
            "padding",
            &[
                ("scripts with leading blanks", scripts(&indented)),
                ("scripts with padding at the end", scripts(&padded)),
            ],
            &[],
        ),
        row(
            "nested-quotes",
            &[("messages with quotes inside", pages(&|text| text.contains(['「', '」'])))],
            &[],
        ),
        row("unclosed-quote", &[("unclosed messages", doubts(DiagnosticKind::UnclosedQuote))], &[]),
        row(
            "cues",
            &[(
                "messages with Latin letters or digits in brackets, taken as text",
                pages(&has_near_cue),
            )],
            &[("cues and sounds", cues)],
        ),
        row(
            "labels",
            &[
                ("labels defined twice", doubts(DiagnosticKind::DuplicateLabel)),
                (
                    "jumps to no label of that exact name",
                    jumps(&|file, label| file.script.resolve(label).is_none()),
                ),
            ],
            &[],
        ),
        row(
            "jump-to-command",
            &[("jumps that land on a command's word", jumps(&lands_on_command))],
            &[],
        ),
        row(
            "bad-arguments",
            &[("lines whose arguments do not fit", doubts(DiagnosticKind::BadArguments))],
            &[],
        ),
        shake_ends(files),
        row(
            "game-over",
            &[("G_OVER and LOAD lines", special_labels.count())],
            &[("jumps to them", jumps(&|_, label| is_special(label)))],
        ),
        unset_variables("engine-flags", program, true),
        row("speakers", &[("different speakers", HashSet::<_>::from_iter(speakers).len())], &[]),
        row(
            "page-mark",
            &[("messages of several pages", messages(&|message| message.pages.len() > 1))],
            &[],
        ),
        row(
            "copy-and-wrap",
            &[("EQUF lines", words(&["EQUF"]))],
            &[("INC and DEC lines", words(&["INC", "DEC"]))],
        ),
        row(
            "unknown-effects",
            &[("EVT, SPRATE, UIW and GSB lines", words(&["EVT", "SPRATE", "UIW", "GSB"]))],
            &[],
        ),
        row("empty-pictures", &[("uses of BG and ZZ", ops(&draws_nothing))], &[]),
        row(
            "demo-sounds",
            &[("mitama.ini files that name a script", is_demo)],
            &[(".wav files", odd.wav_files)],
        ),
        row(
            "half-width",
            &[(
                "messages with half-width letters",
                pages(&|text| text.contains(|c: char| c.is_ascii_graphic())),
            )],
            &[],
        ),
    ]
}

pub(super) fn of_scenario(
    project: &Project,
    scenario: &Scenario,
    odd: &Oddities,
) -> Vec<Assumption> {
    let program = project.program();
    let all = Vec::from_iter(scenario.instructions());
    let count =
        |is_one: &dyn Fn(&Instruction<'_>) -> bool| all.iter().filter(|one| is_one(one)).count();
    let of = |opcode| count(&|one| one.opcode == opcode);
    let pairs = |is_one: &dyn Fn(Opcode, Opcode) -> bool| {
        all.windows(2).filter(|pair| is_one(pair[0].opcode, pair[1].opcode)).count()
    };
    let leaves = |opcode| [Opcode::JUMP, Opcode::EXIT, Opcode::SELECT].contains(&opcode);
    let has_negative = |one: &Instruction<'_>| {
        let is_negative =
            |token: &expr::Token| matches!(token.kind(), expr::TokenKind::Number(..0));
        one.opcode.takes_formula()
            && expr::decode(one.argument).is_ok_and(|tokens| tokens.iter().any(is_negative))
    };
    let expressions = |is_one: fn(&Expr) -> bool| {
        let has_one = |op: &&Op| matches!(op, Op::Set { value: expr, .. } | Op::Branch { condition: expr, .. } if is_one(expr));
        program.ops().iter().filter(has_one).count()
    };
    let is_nested = |expr: &Expr| matches!(expr, Expr::Binary(_, sides) if sides.iter().any(|side| matches!(side, Expr::Binary(..))));
    let mut arithmetic = unset_variables("expressions", program, false);
    for (what, count) in [
        ("expressions with several operators", expressions(is_nested)),
        ("expressions that divide", expressions(divides)),
    ] {
        arithmetic.met |= count > 0;
        arithmetic.evidence.insert(what.into(), count);
    }
    let scenes = program.sources().iter().filter(|source| source.kind == SourceKind::Label).count();
    vec![
        row(
            "first-scene",
            &[("scenes", scenes)],
            &[(
                "scenes that play can run into",
                pairs(&|before, next| next == Opcode::SCENE && !leaves(before)),
            )],
        ),
        row(
            "text-box",
            &[
                ("return instructions", of(Opcode::RETURN)),
                ("begin instructions", of(Opcode::BEGIN)),
            ],
            &[(
                "returns right before a begin",
                pairs(&|a, b| (a, b) == (Opcode::RETURN, Opcode::BEGIN)),
            )],
        ),
        row(
            "exit",
            &[("exit instructions", of(Opcode::EXIT))],
            &[("call instructions", of(Opcode::CALL))],
        ),
        row(
            "guarded-menu",
            &[("menus right after an if", pairs(&|a, b| (a, b) == (Opcode::IF, Opcode::CHOOSE)))],
            &[],
        ),
        row(
            "unknown-opcodes",
            &[("instructions with an unknown opcode", count(&|one| one.opcode.name().is_none()))],
            &[(
                "of those, with a scene's name for their argument",
                count(&|one| one.opcode.name().is_none() && program.script(&one.text()).is_some()),
            )],
        ),
        arithmetic,
        row(
            "negative-numbers",
            &[("expressions with a negative number token", count(&has_negative))],
            &[],
        ),
        row(
            "save-names",
            &[("variables in a global.sav beside the game", odd.saved_names.0)],
            &[("of those, with a NUL counted in the name", odd.saved_names.1)],
        ),
        row(
            "line-feeds",
            &[(
                "runs of text with a line feed",
                count(&|one| one.opcode == Opcode::TEXT && one.argument.contains(&b'\n')),
            )],
            &[],
        ),
        row(
            "opcode-0102",
            &[("instructions 0102", of(Opcode(0x102)))],
            &[(
                "of those, with Japanese in them",
                count(&|one| one.opcode == Opcode(0x102) && !one.argument.is_ascii()),
            )],
        ),
    ]
}

fn shake_ends(files: &[ScriptFile]) -> Assumption {
    let (mut lone, mut after_shake, mut before_text, mut closing) = (0, 0, 0, 0);
    for statements in files.iter().map(|file| file.script.statements()) {
        let mut is_shaking = false;
        for (index, statement) in statements.iter().enumerate() {
            let closer = match &statement.kind {
                StatementKind::Menu(menu) => menu.closer.map(Keyword::name),
                _ => None,
            };
            closing += usize::from(closer == Some("SHAEND"));
            if word(statement) == Some("SHAEND") {
                // Text that only a label leads to says nothing about whether play goes on.
                let is_stop = |one: &&Statement| {
                    matches!(one.kind, StatementKind::Label(_) | StatementKind::Message(_))
                        || word(one) == Some("SHAEND")
                };
                let next = statements[index + 1..].iter().find(is_stop);
                lone += 1;
                after_shake += usize::from(is_shaking);
                before_text += usize::from(
                    next.is_some_and(|next| matches!(next.kind, StatementKind::Message(_))),
                );
            }
            is_shaking = word(statement) == Some("SHA")
                || is_shaking && word(statement).or(closer) != Some("SHAEND");
        }
    }
    let clues = [
        ("of those, after a SHA", after_shake),
        ("of those, with text after them", before_text),
        ("SHAEND lines that close a menu", closing),
    ];
    row("shaend", &[("SHAEND lines outside a menu", lone)], &clues)
}

/// A flag's number is no secret, but a variable's name might be, so only flags are `named`.
fn unset_variables(name: &'static str, program: &Program, named: bool) -> Assumption {
    let (writes, reads): (Vec<_>, Vec<_>) = accesses(program).partition(|access| access.is_write);
    let written = BTreeSet::from_iter(writes.iter().map(|access| access.variable));
    let reads = Vec::from_iter(reads.into_iter().filter(|read| !written.contains(&read.variable)));
    let unset = BTreeSet::from_iter(reads.iter().map(|read| read.variable));
    let mut assumption =
        row(name, &[("variables that are read and never written", unset.len())], &[]);
    for read in reads.iter().filter(|_| named) {
        let what =
            format!("reads of {}, which is never written", program.variables()[read.variable]);
        *assumption.evidence.entry(what).or_default() += 1;
    }
    assumption
}

fn word(statement: &Statement) -> Option<&'static str> {
    match &statement.kind {
        StatementKind::Command(line) => Some(line.keyword.name()),
        _ => None,
    }
}

fn jump_labels(file: &ScriptFile) -> impl Iterator<Item = &str> {
    let labels = file.script.statements().iter().flat_map(|statement| {
        match (&statement.kind, statement.command()) {
            (StatementKind::Menu(menu), _) => {
                menu.options.iter().map(|option| &option.label).collect()
            }
            (
                _,
                Some(
                    Command::Jump { label }
                    | Command::JumpIf { label, .. }
                    | Command::JumpIfSet { label, .. },
                ),
            ) => vec![label],
            _ => Vec::new(),
        }
    });
    labels.map(|label| label.text.as_str())
}

fn has_near_cue(text: &str) -> bool {
    let insides = text.split('（').skip(1).filter_map(|rest| Some(rest.split_once('）')?.0));
    insides.into_iter().any(|inside| {
        !inside.is_empty()
            && inside
                .chars()
                .map(mitama_cp932::narrow)
                .all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

fn divides(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(operator, sides) if matches!(operator, Operator::Divide | Operator::Remainder) || sides.iter().any(divides))
}
