//! Names an address in a way that survives translation, and notices any other change.

use super::SnapshotError;
use crate::{Op, Program, SourceKind, Target, TextOp};
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Position {
    pub script: String,
    statement: u32,
    /// Which of the statement's ops, such as its second page.
    part: usize,
    /// The script's [`fingerprint`].
    logic: String,
}

/// Converts between addresses and positions, and fingerprints each script once.
pub(super) struct Positions<'p> {
    program: &'p Program,
    fingerprints: HashMap<usize, String>,
}

impl<'p> Positions<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, fingerprints: HashMap::new() }
    }

    pub fn name(&mut self, address: usize) -> Position {
        let source = self.program.sources[address];
        Position {
            script: self.program.scripts[source.script].name.clone(),
            statement: source.statement,
            part: address - self.ops_of(source.script, source.statement).start,
            logic: self.logic(source.script).clone(),
        }
    }

    pub fn find(&mut self, position: &Position) -> Result<usize, SnapshotError> {
        let script = self
            .program
            .script(&position.script)
            .ok_or_else(|| SnapshotError::MissingScript(position.script.clone()))?;
        let ops = self.ops_of(script, position.statement);
        if *self.logic(script) != position.logic || ops.is_empty() {
            return Err(SnapshotError::LogicChanged(position.script.clone()));
        }
        // A translation may have fewer pages.
        Ok(ops.start + position.part.min(ops.len() - 1))
    }

    fn ops_of(&self, script: usize, statement: u32) -> std::ops::Range<usize> {
        let sources = &self.program.sources;
        sources.partition_point(|source| (source.script, source.statement) < (script, statement))
            ..sources
                .partition_point(|source| (source.script, source.statement) <= (script, statement))
    }

    fn logic(&mut self, script: usize) -> &String {
        self.fingerprints.entry(script).or_insert_with(|| fingerprint(self.program, script))
    }
}

/// FNV-1a over what each statement does, without its text or its assets' names.
///
/// Stored snapshots hold this value, so what goes into it must never change.
fn fingerprint(program: &Program, script: usize) -> String {
    let place = |address: usize| {
        let source = program.sources[address];
        format!("{}:{}", program.scripts[source.script].name, source.statement)
    };
    let target = |target: &Target| target.address().map_or("?".into(), place);
    let names = &program.variables;
    let describe = |address: usize| match &program.ops[address] {
        _ if program.sources[address].kind == SourceKind::Message => "message".into(),
        Op::Pass | Op::Say { .. } => "pass".into(),
        Op::Text(TextOp::Clear) => "clear".into(),
        Op::Text(TextOp::Show) => "show".into(),
        Op::Text(_) => "text".into(),
        Op::Effect(effect) => effect.name().into(),
        Op::Set { variable, value } => format!("{} = {}", names[*variable], value.describe(names)),
        Op::Jump(to) => format!("jump {}", target(to)),
        Op::Branch { condition, then, .. } => {
            format!("if {} {}", condition.describe(names), target(then))
        }
        Op::Call(to) => format!("call {}", target(to)),
        Op::Return => "return".into(),
        Op::End => "end".into(),
        menu @ Op::Menu(_) => {
            format!("menu {}", menu.targets().map(target).collect::<Vec<_>>().join(" "))
        }
        Op::Roll { variable, sides } => format!("roll {} {sides}", names[*variable]),
        Op::Battle { .. } => "battle".into(),
    };

    let ops = program.scripts[script].ops.clone();
    let ends_statement = |&address: &usize| {
        address + 1 == ops.end
            || program.sources[address].statement != program.sources[address + 1].statement
    };
    let bytes = ops
        .clone()
        .filter(ends_statement)
        .flat_map(|address| (describe(address) + "\n").into_bytes());
    let hash = bytes.fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    });
    format!("{hash:016x}")
}
