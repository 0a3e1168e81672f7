//! A hash of what a script does, without its text or its assets' names.
//!
//! Saved states hold this value, so what goes into it must never change. That is why this file
//! spells every word itself, and uses no name that is shown to people.

use crate::{Effect, Expr, Op, Operator, Program, SourceKind, Target, TextOp};

/// FNV-1a over one line for each statement.
pub(super) fn fingerprint(program: &Program, script: usize) -> String {
    let ops = program.scripts[script].ops.clone();
    let ends_statement = |&address: &usize| {
        address + 1 == ops.end
            || program.sources[address].statement != program.sources[address + 1].statement
    };
    let lines = ops.clone().filter(ends_statement).map(|address| line(program, address) + "\n");
    let hash = lines.flat_map(String::into_bytes).fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    });
    format!("{hash:016x}")
}

fn line(program: &Program, address: usize) -> String {
    let place = |target: &Target| match target.address().map(|address| program.sources[address]) {
        Some(source) => format!("{}:{}", program.scripts[source.script].name, source.statement),
        None => "?".into(),
    };
    let names = &program.variables;
    match program.first_readings.get(&address).unwrap_or(&program.ops[address]) {
        _ if program.sources[address].kind == SourceKind::Message => "message".into(),
        Op::Pass | Op::Say { .. } => "pass".into(),
        Op::Text(TextOp::Clear) => "clear".into(),
        Op::Text(TextOp::Show) => "show".into(),
        Op::Text(_) => "text".into(),
        Op::Effect(effect) => effect_word(effect).into(),
        Op::Set { variable, value } => format!("{} = {}", names[*variable], spell(value, names)),
        Op::Jump(to) => format!("jump {}", place(to)),
        Op::Branch { condition, then, .. } => {
            format!("if {} {}", spell(condition, names), place(then))
        }
        Op::Call(to) => format!("call {}", place(to)),
        Op::Return => "return".into(),
        Op::End => "end".into(),
        menu @ Op::Menu(_) => {
            format!("menu {}", menu.targets().map(place).collect::<Vec<_>>().join(" "))
        }
        Op::Roll { variable, sides } => format!("roll {} {sides}", names[*variable]),
        Op::Battle { .. } => "battle".into(),
    }
}

fn effect_word(effect: &Effect) -> &'static str {
    match effect {
        Effect::Image { .. } => "image",
        Effect::Erase { .. } => "erase",
        Effect::EraseAll => "erase-all",
        Effect::Transition(_) => "transition",
        Effect::Music { .. } => "music",
        Effect::Sound { .. } => "sound",
        Effect::Voice { .. } => "voice",
        Effect::Wait { .. } => "wait",
        Effect::Fade { .. } => "fade",
        Effect::Shake { .. } => "shake",
        Effect::Title { .. } => "title",
        Effect::Party { .. } => "party",
        Effect::Map { .. } => "map",
        Effect::Level { .. } => "level",
        Effect::SavePoint => "save-point",
        Effect::Character { .. } => "character",
        Effect::Video { .. } => "video",
        Effect::Raw { .. } => "raw",
    }
}

fn spell(expr: &Expr, names: &[String]) -> String {
    let (operator, operands) = match expr {
        Expr::Constant(value) => return value.to_string(),
        Expr::Variable(variable) => return names[*variable].clone(),
        Expr::Binary(operator, operands) => (*operator, operands),
    };
    let is_logical = |operator| matches!(operator, Operator::And | Operator::Or);
    let [left, right] = operands.each_ref().map(|operand| match operand {
        Expr::Binary(inner, _)
            if !is_logical(operator) || is_logical(*inner) && *inner != operator =>
        {
            format!("({})", spell(operand, names))
        }
        _ => spell(operand, names),
    });
    let sign = match operator {
        Operator::Or => "||",
        Operator::And => "&&",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Remainder => "%",
    };
    format!("{left} {sign} {right}")
}
