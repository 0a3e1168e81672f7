use super::syntax::{quote, to_hex};
use super::{TERMINATOR, VERSION, faults};
use crate::expr::{self, TypeNumbers};
use crate::scenario::{Instruction, Opcode, Scenario, table};
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Write};

/// How much a listing says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Enough to assemble a program that does the same.
    Readable,
    /// Enough to assemble the very same bytes. The listing can still be edited.
    Exact,
}

/// Lists a scenario. Whatever it holds, [`assemble`](super::assemble()) accepts the result.
pub fn print(scenario: &Scenario, detail: Detail) -> String {
    let mut printer = Printer {
        scenario,
        exact: detail == Detail::Exact,
        types: scenario.type_numbers(),
        out: String::new(),
    };
    printer.listing().expect("writing to a string cannot fail");
    printer.out
}

struct Printer<'a> {
    scenario: &'a Scenario,
    exact: bool,
    types: TypeNumbers,
    out: String,
}

impl Printer<'_> {
    fn listing(&mut self) -> fmt::Result {
        let scenario = self.scenario;
        let frames: HashSet<u32> =
            scenario.table.iter().flat_map(|entry| entry.frames.iter().copied()).collect();
        let mut against_rule = HashMap::new();
        let regular = scenario.table
            == table::derive(scenario, |offset, by_rule| {
                let is_frame = frames.contains(&offset);
                if is_frame != by_rule {
                    against_rule.insert(offset, if is_frame { "frame" } else { "no-frame" });
                }
                is_frame
            });
        self.header(!regular)?;

        let faults: HashMap<_, _> =
            faults(scenario).into_iter().map(|fault| (fault.index, fault.message)).collect();
        let listed: HashSet<String> = scenario.variables().map(Into::into).collect();
        for (index, instruction) in scenario.instructions().enumerate() {
            if instruction.opcode == Opcode::SCENE {
                writeln!(self.out, "\n# {}", instruction.text().replace(char::is_control, " "))?;
            }
            write!(self.out, "\t({:08x})   ", instruction.offset)?;
            match faults.get(&index) {
                Some(fault) => self.unchecked(instruction, fault)?,
                None if instruction.opcode.takes_formula() => self.formula(instruction, &listed)?,
                None if instruction.argument.is_empty() => {
                    write!(self.out, "{}", instruction.opcode)?
                }
                None => write!(self.out, "{:16}{}", instruction.opcode, argument(instruction))?,
            }
            writeln!(self.out)?;
            if let Some(directive) =
                against_rule.get(&instruction.end()).filter(|_| self.exact && regular)
            {
                writeln!(self.out, "#@ {directive}")?;
            }
        }
        writeln!(self.out, "\t({:08x})", scenario.end())
    }

    fn header(&mut self, pin_table: bool) -> fmt::Result {
        let Self { scenario, out, .. } = self;
        writeln!(out, "#@ version {VERSION}")?;
        for (symbol, number) in self.types.iter() {
            writeln!(out, "#@ operator \"{symbol}\" {number}")?;
        }
        if self.exact
            || scenario.variables != scenario.new_variables(&[], 0..scenario.instructions().len())
        {
            scenario
                .variables
                .iter()
                .try_for_each(|name| writeln!(out, "#@ variable {}", quote(name)))?;
        }
        if !self.exact {
            return Ok(());
        }
        if pin_table {
            writeln!(out, "#@ rows")?;
            for entry in &scenario.table {
                write!(
                    out,
                    "#@ row {} {:x} {:x}",
                    quote(&entry.name),
                    entry.offset,
                    entry.stated_frames
                )?;
                entry.frames.iter().try_for_each(|frame| write!(out, " {frame:x}"))?;
                writeln!(out)?;
            }
        }
        if scenario.terminator != TERMINATOR {
            writeln!(out, "#@ terminator {}", quote(&scenario.terminator))?;
        }
        if !scenario.trailer.is_empty() {
            writeln!(out, "#@ trailer {}", quote(&scenario.trailer))?;
        }
        if scenario.decrypted {
            writeln!(out, "#@ decrypted")?;
        }
        Ok(())
    }

    fn formula(&mut self, instruction: Instruction<'_>, listed: &HashSet<String>) -> fmt::Result {
        let tokens = expr::decode(instruction.argument).unwrap_or_default();
        let text = expr::to_text(&tokens);
        let Ok(plain) = expr::encode(&text, &self.types) else {
            return self.unchecked(instruction, "a name cannot be written again");
        };
        write!(self.out, "{:16}\"{text}\"", instruction.opcode)?;
        // Records given in hex add no variable to the table.
        let unlisted = tokens
            .iter()
            .any(|token| token.kind() == expr::TokenKind::Name && !listed.contains(token.text()));
        if self.exact && (plain != instruction.argument || unlisted) {
            write!(self.out, " #@ {}", to_hex(instruction.argument))?;
        }
        Ok(())
    }

    fn unchecked(&mut self, instruction: Instruction<'_>, reason: &str) -> fmt::Result {
        let (number, reason) =
            (format!("{:04X}", instruction.opcode.0), reason.replace(char::is_control, " "));
        write!(self.out, "{number:16}{} # {}: {reason}", argument(instruction), instruction.opcode)
    }
}

/// The count of a `choose` is a number, whatever character it would be.
fn argument(instruction: Instruction<'_>) -> String {
    match (instruction.opcode, instruction.argument) {
        (Opcode::CHOOSE, [count]) => format!("\"\\x{count:X}\""),
        (_, bytes) => quote(bytes),
    }
}
