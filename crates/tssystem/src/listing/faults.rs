use crate::decode_text;
use crate::scenario::{Opcode, Scenario};
use std::collections::HashMap;

/// An instruction that cannot work as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The instruction's index.
    pub index: usize,
    /// What is wrong with it.
    pub message: String,
}

/// Finds undefined and duplicate scenes, broken `choose` blocks and malformed expressions.
pub fn faults(scenario: &Scenario) -> Vec<Fault> {
    let mut scenes = HashMap::new();
    for (index, scene) in
        scenario.instructions().enumerate().filter(|(_, i)| i.opcode == Opcode::SCENE)
    {
        scenes.entry(scene.text()).or_insert(index);
    }
    let (mut faults, mut menu_end) = (Vec::new(), 0);
    for (index, instruction) in scenario.instructions().enumerate() {
        let name = || decode_text(instruction.argument);
        let message = match instruction.opcode {
            Opcode::SCENE if scenes[&name()] != index => {
                format!("the scene `{}` is a duplicate: it is already defined", name())
            }
            Opcode::CHOOSE => match scenario.options(index) {
                Some(options) => {
                    menu_end = index + 2 * options.len();
                    continue;
                }
                None => {
                    // One message is enough for the whole block.
                    let in_block = |&i: &usize| {
                        scenario
                            .instruction(i)
                            .is_some_and(|i| matches!(i.opcode, Opcode::META | Opcode::SELECT))
                    };
                    menu_end = (index + 1..).take_while(in_block).last().unwrap_or(index);
                    "`choose` takes one byte, such as \"\\x2\", and that many pairs of `meta` and \
                     `select` must follow"
                        .into()
                }
            },
            Opcode::SELECT if index > menu_end => {
                "this `select` is not counted by any `choose`".into()
            }
            opcode if opcode.takes_scene() && !scenes.contains_key(&name()) => {
                format!("the scene `{}` is not defined", name())
            }
            opcode if opcode.takes_formula() => match instruction.formula() {
                Ok(_) => continue,
                Err(error) => error.to_string(),
            },
            _ => continue,
        };
        faults.push(Fault { index, message });
    }
    faults
}
