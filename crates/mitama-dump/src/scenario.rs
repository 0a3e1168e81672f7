//! A scenario for people to read.

use tssystem::expr::{self, Expr, Formula, Operator, Record};
use tssystem::listing;
use tssystem::scenario::{Instruction, Scenario, Scene};

/// An instruction that cannot work as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Its scene.
    pub script: String,
    /// Its place there, with `scene` as line 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

/// Finds undefined and duplicate scenes, broken `choose` blocks and malformed expressions.
pub fn faults(scenario: &Scenario) -> Vec<Fault> {
    let scenes = scenario.scenes();
    let places: Vec<_> = places(&scenes).collect();
    let locate = |fault: listing::Fault| {
        let (script, line) = places[fault.index];
        Fault { script: script.into(), line, message: fault.message }
    };
    listing::faults(scenario).into_iter().map(locate).collect()
}

/// One instruction on one line, to quote in a message.
pub fn instruction_line(instruction: &Instruction<'_>) -> String {
    let argument = formula_of(instruction).map(|formula| format!(" \"{formula}\""));
    format!("{}{}", instruction.opcode, argument.unwrap_or_else(|| quoted(instruction)))
}

/// Each instruction's scene, and its line there.
pub(crate) fn places(scenes: &[Scene]) -> impl Iterator<Item = (&str, usize)> {
    scenes
        .iter()
        .flat_map(|scene| (1..=scene.instructions.len()).map(|line| (scene.key.as_str(), line)))
}

pub(crate) fn formula_of(instruction: &Instruction<'_>) -> Option<Formula> {
    instruction.opcode.takes_formula().then(|| instruction.formula())?.ok()
}

pub(crate) fn trees(scenario: &Scenario) -> String {
    outline(scenario, |instruction| formula_of(instruction).map(|formula| tree(&formula)))
}

pub(crate) fn tokens(scenario: &Scenario) -> String {
    outline(scenario, |instruction| {
        instruction.opcode.takes_formula().then(|| records(instruction))?
    })
}

/// One line for each instruction, and under each expression whatever `detail` makes of it.
fn outline(scenario: &Scenario, detail: impl Fn(&Instruction<'_>) -> Option<String>) -> String {
    let describe = |(instruction, (scene, line)): (Instruction<'_>, (&str, usize))| {
        let argument = detail(&instruction).unwrap_or_else(|| quoted(&instruction));
        format!("{scene}:{line}  {}{argument}\n", instruction.opcode)
    };
    scenario.instructions().zip(places(&scenario.scenes())).map(describe).collect()
}

fn quoted(instruction: &Instruction<'_>) -> String {
    if instruction.argument.is_empty() {
        String::new()
    } else {
        format!(" {:?}", instruction.text())
    }
}

fn records(instruction: &Instruction<'_>) -> Option<String> {
    let records = Record::read_all(instruction.argument)
        .ok()?
        .into_iter()
        .zip(expr::decode(instruction.argument).ok()?);
    Some(
        records
            .map(|(record, token)| {
                format!("\n    type {:#04x}  {}", record.type_number, token.text())
            })
            .collect(),
    )
}

fn tree(formula: &Formula) -> String {
    fn node(expr: &Expr, depth: usize) -> String {
        let label = match expr {
            Expr::Negate(operand) => format!("negate{}", node(operand, depth + 1)),
            Expr::Binary(operator, left, right) => {
                format!("{}{}{}", operator.symbol(), node(left, depth + 1), node(right, depth + 1))
            }
            leaf => leaf.to_string(),
        };
        format!("\n{}{label}", "  ".repeat(depth))
    }
    match formula {
        Formula::Condition(condition) => node(condition, 2),
        Formula::Assignment(set) => format!(
            "\n    {}\n      {}{}",
            assignment_symbol(set.operator),
            set.name,
            node(&set.value, 3)
        ),
    }
}

pub(crate) fn assignment_symbol(operator: Option<Operator>) -> String {
    format!("{}=", operator.map_or("", Operator::symbol))
}
