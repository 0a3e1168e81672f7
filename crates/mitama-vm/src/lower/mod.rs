//! From each dialect to the one program form. What is assumed about an engine's behaviour is
//! decided here, and noted in the program where it bears on control flow.

#[cfg(feature = "mitama")]
mod mitama;
#[cfg(feature = "tssystem")]
mod tropical_kiss;

use crate::{Dialect, Expr, Op, Operator, Program, ScriptInfo, Source, SourceKind, Target};
use mitama_cp932::names::NameMap;
use std::collections::{BTreeSet, HashMap};

/// Collects ops. Until [`Builder::finish`], targets hold keys of the lowering's own choosing.
struct Builder {
    program: Program,
    variable_by_name: HashMap<String, usize>,
    /// Where the next op comes from.
    source: Source,
}

impl Builder {
    fn new(dialect: Dialect) -> Self {
        Self {
            program: Program {
                dialect,
                ops: Vec::new(),
                sources: Vec::new(),
                scripts: Vec::new(),
                script_by_name: NameMap::default(),
                messages: Vec::new(),
                variables: Vec::new(),
                problems: Vec::new(),
                assumptions: BTreeSet::new(),
                leaving_words: HashMap::new(),
                first_readings: HashMap::new(),
            },
            variable_by_name: HashMap::new(),
            source: Source {
                script: 0,
                line: 1,
                end_line: 1,
                statement: 0,
                kind: SourceKind::Implicit,
            },
        }
    }

    fn address(&self) -> usize {
        self.program.ops.len()
    }

    fn start_script(&mut self, name: String) {
        (self.source.script, self.source.statement) = (self.program.scripts.len(), 0);
        self.program.script_by_name.insert(&name, self.source.script);
        self.program.scripts.push(ScriptInfo {
            name,
            ops: self.address()..self.address(),
            labels: Vec::new(),
        });
    }

    fn locate(&mut self, line: u32, end_line: u32, kind: SourceKind) {
        self.source = Source { line, end_line, kind, ..self.source };
    }

    fn push(&mut self, op: Op) {
        self.program.ops.push(op);
        self.program.sources.push(self.source);
        self.program.scripts[self.source.script].ops.end += 1;
    }

    fn push_implicit_end(&mut self, line: u32) {
        self.locate(line, line, SourceKind::Implicit);
        self.push(Op::End);
    }

    fn variable(&mut self, name: &str) -> usize {
        *self.variable_by_name.entry(name.into()).or_insert_with(|| {
            self.program.variables.push(name.into());
            self.program.variables.len() - 1
        })
    }

    fn assume(&mut self, assumption: &str) {
        if !self.program.assumptions.contains(assumption) {
            self.program.assumptions.insert(assumption.into());
        }
    }

    /// Turns every key into its address.
    fn finish(mut self, addresses: &[usize]) -> Program {
        let link = |target: &mut Target| {
            if let Target::Address(key) = target {
                *key = addresses[*key];
            }
        };
        for op in &mut self.program.ops {
            match op {
                Op::Jump(target) | Op::Call(target) => link(target),
                Op::Branch { then, otherwise, .. } => {
                    link(then);
                    *otherwise = addresses[*otherwise];
                }
                Op::Menu(choices) => choices.iter_mut().for_each(|choice| link(&mut choice.target)),
                _ => {}
            }
        }
        self.program
    }
}

fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}
