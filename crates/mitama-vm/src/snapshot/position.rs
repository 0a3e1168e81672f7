//! Names an address in a way that survives translation, and notices any other change.

use super::SnapshotError;
use super::fingerprint::fingerprint;
use crate::Program;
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
