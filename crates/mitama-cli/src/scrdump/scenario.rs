use super::{ScrDump, json_lists};
use crate::console::Console;
use serde_json::{Value, json};
use tssystem::expr::{self, Expr, Formula, Operator, Record};
use tssystem::listing::{self, Detail, Fault};
use tssystem::scenario::{Instruction, Scenario};

/// Each instruction's scene and its line there.
type Places = Vec<(String, usize)>;

pub(super) fn dump(options: &ScrDump, console: &Console, scenario: &Scenario) -> String {
    let places: Places = scenario
        .scenes()
        .into_iter()
        .flat_map(|scene| (1..=scene.instructions.len()).map(move |line| (scene.key.clone(), line)))
        .collect();
    let faults = listing::faults(scenario);
    if !scenario.is_encrypted() {
        console.note(format_args!("{} is a decrypted copy", options.file.display()));
    }
    for fault in &faults {
        let (scene, line) = &places[fault.index];
        console.warn(format_args!("{}: {scene}:{line}: {}", options.file.display(), fault.message));
    }
    match options {
        ScrDump { json: true, .. } => json(scenario, &places, &faults),
        ScrDump { ast: true, .. } => outline(scenario, &places, |instruction| {
            instruction.formula().ok().map(|formula| tree(&formula))
        }),
        ScrDump { tokens: true, .. } => outline(scenario, &places, records),
        _ => listing::print(scenario, if options.exact { Detail::Exact } else { Detail::Readable }),
    }
}

/// One line for each instruction, and under each expression whatever `detail` makes of it.
fn outline(
    scenario: &Scenario,
    places: &Places,
    detail: impl Fn(&Instruction<'_>) -> Option<String>,
) -> String {
    let describe = |(instruction, (scene, line)): (Instruction<'_>, &(String, usize))| {
        let argument =
            match instruction.opcode.takes_formula().then(|| detail(&instruction)).flatten() {
                Some(detail) => detail,
                None if instruction.argument.is_empty() => String::new(),
                None => format!(" {:?}", instruction.text()),
            };
        format!("{scene}:{line}  {}{argument}\n", instruction.opcode)
    };
    scenario.instructions().zip(places).map(describe).collect()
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

fn assignment_symbol(operator: Option<Operator>) -> String {
    format!("{}=", operator.map_or("", Operator::symbol))
}

/// Inner nodes are made without `json!`, which would copy each subtree once per level.
fn expr_json(expr: &Expr) -> Value {
    match expr {
        Expr::Number(value) => json!({"kind": "number", "value": value}),
        Expr::Variable(name) => json!({"kind": "variable", "name": name}),
        Expr::Negate(operand) => {
            Value::from_iter([("kind", "negate".into()), ("operand", expr_json(operand))])
        }
        Expr::Binary(operator, left, right) => {
            let fields = [
                ("kind", "binary".into()),
                ("operator", operator.symbol().into()),
                ("left", expr_json(left)),
                ("right", expr_json(right)),
            ];
            Value::from_iter(fields)
        }
    }
}

fn json(scenario: &Scenario, places: &Places, faults: &[Fault]) -> String {
    let mut variables = scenario.variables().map(Value::from);
    let mut scenes = scenario.scene_table().iter().map(
        |entry| json!({"name": entry.name(), "offset": entry.offset(), "frames": entry.frames()}),
    );
    let mut statements = scenario.instructions().zip(places).map(|(instruction, (scene, line))| {
        let Instruction { opcode, offset, .. } = instruction;
        let mut value = json!({
            "script": scene,
            "line": line,
            "offset": offset,
            "opcode": opcode.0,
            "name": opcode.to_string(),
        });
        match opcode.takes_formula().then(|| instruction.formula()) {
            Some(Ok(formula)) => {
                value["text"] = formula.to_string().into();
                value["expression"] = match &formula {
                    Formula::Condition(condition) => expr_json(condition),
                    Formula::Assignment(set) => json!({
                        "kind": "assign",
                        "operator": assignment_symbol(set.operator),
                        "name": set.name,
                        "value": expr_json(&set.value),
                    }),
                };
            }
            _ => value["text"] = instruction.text().into(),
        }
        value
    });
    let mut diagnostics = faults.iter().map(|fault| {
        json!({
            "severity": "warning",
            "script": places[fault.index].0,
            "line": places[fault.index].1,
            "message": fault.message,
        })
    });
    json_lists(vec![
        ("variables", &mut variables),
        ("scenes", &mut scenes),
        ("statements", &mut statements),
        ("diagnostics", &mut diagnostics),
    ])
}
