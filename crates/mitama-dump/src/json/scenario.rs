use super::Lists;
use crate::scenario::{assignment_symbol, faults, formula_of, places};
use serde::Serialize;
use std::borrow::Cow;
use tssystem::expr::{Expr, Formula};
use tssystem::scenario::Scenario;

#[derive(Serialize)]
struct Scene<'a> {
    name: Cow<'a, str>,
    offset: u32,
    frames: &'a [u32],
}

#[derive(Serialize)]
struct Statement<'a> {
    script: &'a str,
    line: usize,
    offset: u32,
    opcode: u32,
    name: String,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    expression: Option<Node>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Node {
    Number { value: i32 },
    Variable { name: String },
    Negate { operand: Box<Node> },
    Binary { operator: &'static str, left: Box<Node>, right: Box<Node> },
    Assign { operator: String, name: String, value: Box<Node> },
}

#[derive(Serialize)]
struct Diagnostic {
    severity: &'static str,
    script: String,
    line: usize,
    message: String,
}

pub(crate) fn scenario(scenario: &Scenario) -> String {
    let table = scenario.scene_table().iter();
    let rows =
        table.map(|row| Scene { name: row.name(), offset: row.offset(), frames: row.frames() });
    let scenes = scenario.scenes();
    let statements =
        scenario.instructions().zip(places(&scenes)).map(|(instruction, (script, line))| {
            let formula = formula_of(&instruction);
            Statement {
                script,
                line,
                offset: instruction.offset,
                opcode: instruction.opcode.0,
                name: instruction.opcode.to_string(),
                text: formula
                    .as_ref()
                    .map_or_else(|| instruction.text().into(), Formula::to_string),
                expression: formula.map(|formula| match formula {
                    Formula::Condition(condition) => *node(&condition),
                    Formula::Assignment(set) => Node::Assign {
                        operator: assignment_symbol(set.operator),
                        value: node(&set.value),
                        name: set.name,
                    },
                }),
            }
        });
    let diagnostics = faults(scenario).into_iter().map(|fault| Diagnostic {
        severity: "warning",
        script: fault.script,
        line: fault.line,
        message: fault.message,
    });
    let lists = Lists::default().with("variables", scenario.variables()).with("scenes", rows);
    lists.with("statements", statements).with("diagnostics", diagnostics).finish()
}

fn node(expr: &Expr) -> Box<Node> {
    Box::new(match expr {
        Expr::Number(value) => Node::Number { value: *value },
        Expr::Variable(name) => Node::Variable { name: name.clone() },
        Expr::Negate(operand) => Node::Negate { operand: node(operand) },
        Expr::Binary(operator, left, right) => {
            Node::Binary { operator: operator.symbol(), left: node(left), right: node(right) }
        }
    })
}
