use super::syntax::{self, Line, from_hex, unescape};
use super::{TERMINATOR, VERSION, faults};
use crate::decode_text;
use crate::expr::{self, ErrorKind, ExprError, Formula, TypeNumbers};
use crate::scenario::{Opcode, Scenario, SceneEntry, table};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A line of a listing that cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct ListingError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
    /// The operator whose [type number](TypeNumbers) is needed, if that is what is wrong.
    pub unknown_operator: Option<String>,
}

impl ListingError {
    fn at(self, line: usize) -> Self {
        Self { line, ..self }
    }
}

fn mistake(message: impl ToString) -> ListingError {
    ListingError { line: 0, message: message.to_string(), unknown_operator: None }
}

fn bad_expression(error: ExprError) -> ListingError {
    let unknown_operator = match &error.kind {
        ErrorKind::UnknownType(operator) => Some(operator.clone()),
        _ => None,
    };
    ListingError { unknown_operator, ..mistake(error) }
}

/// Assembles a listing, or gives all its errors in order.
///
/// Numbers in `types` take precedence over the listing's own `#@ operator` lines.
pub fn assemble(listing: &str, types: &TypeNumbers) -> Result<Scenario, Vec<ListingError>> {
    if !listing.contains('\n') && listing.trim_end().contains('\r') {
        let message = "the lines end in CR alone: save the listing with LF or CRLF";
        return Err(vec![mistake(message).at(1)]);
    }
    let mut assembler =
        Assembler { given_types: types.clone(), types: types.clone(), ..Assembler::default() };
    assembler.scenario.terminator = TERMINATOR.to_vec();
    let mut errors = Vec::new();
    for (text, line) in listing.trim_start_matches('\u{FEFF}').lines().zip(1..) {
        let outcome =
            syntax::line(text).map_err(mistake).and_then(|parsed| assembler.line(&parsed, line));
        errors.extend(outcome.err().map(|error| error.at(line)));
    }
    let located = faults(&assembler.scenario)
        .into_iter()
        .filter_map(|fault| Some(mistake(fault.message).at(*assembler.checked.get(&fault.index)?)));
    errors.extend(located);
    errors.sort_by_key(|error| error.line);
    if errors.is_empty() { Ok(assembler.finish()) } else { Err(errors) }
}

#[derive(Default)]
struct Assembler {
    scenario: Scenario,
    given_types: TypeNumbers,
    types: TypeNumbers,
    /// The line of each instruction whose faults are errors.
    checked: HashMap<usize, usize>,
    /// The instructions whose expressions were encoded from text.
    encoded: Vec<usize>,
    against_rule: HashMap<u32, bool>,
    rows: Option<Vec<SceneEntry>>,
    /// For each offset that the listing shows, where that line is now.
    moves: BTreeMap<u32, u32>,
}

impl Assembler {
    fn line(&mut self, line: &Line<'_>, number: usize) -> Result<(), ListingError> {
        if let Some(offset) = line.offset {
            self.moves.entry(offset).or_insert(self.scenario.end());
        }
        let Some(name) = line.name else {
            return line
                .directive
                .map_or(Ok(()), |directive| self.directive(directive))
                .map_err(mistake);
        };
        let named = Opcode::from_name(name);
        let numbered =
            || u32::from_str_radix(name, 16).ok().filter(|_| name.len() >= 4).map(Opcode);
        let opcode = named.or_else(numbered).ok_or_else(|| {
            mistake(format!("`{name}` is neither an opcode's name nor four hex digits"))
        })?;

        let index = self.scenario.instructions().len();
        let mut argument = unescape(line.argument.unwrap_or_default()).map_err(mistake);
        if named.is_some_and(Opcode::takes_formula) {
            argument = argument
                .and_then(|text| self.formula(opcode, &decode_text(&text), line.directive, index));
        }
        if named.is_some() && argument.is_ok() {
            self.checked.insert(index, number);
        }
        // A bad argument still leaves its instruction, so that the block around it stays whole.
        self.scenario.push(opcode, argument.as_deref().unwrap_or_default()).map_err(mistake)?;
        argument.map(drop)
    }

    fn formula(
        &mut self,
        opcode: Opcode,
        text: &str,
        hex: Option<&str>,
        index: usize,
    ) -> Result<Vec<u8>, ListingError> {
        let mut encode = || {
            let tokens = expr::tokenize(text)?;
            match opcode {
                Opcode::SET => Formula::assignment(&tokens).map(drop)?,
                _ => Formula::condition(&tokens).map(drop)?,
            }
            let exact = hex.and_then(|hex| from_hex(hex.trim()));
            exact
                .filter(|records| expr::decode(records).is_ok_and(|spelt| spelt == tokens))
                .map(Ok)
                .unwrap_or_else(|| {
                    self.encoded.push(index);
                    expr::encode(text, &self.types)
                })
        };
        encode().map_err(bad_expression)
    }

    fn directive(&mut self, directive: &str) -> Result<(), String> {
        let number = |text: &str, radix| {
            u32::from_str_radix(text, radix).map_err(|_| format!("`{text}` is not a number"))
        };
        match (syntax::fields(directive).as_slice(), &mut self.rows) {
            (["version", version], _) => {
                if number(version, 10)? > VERSION {
                    return Err(format!(
                        "this listing is of version {version}, which needs a newer assembler"
                    ));
                }
            }
            (["operator", symbol, type_number], _) => {
                let given = self.given_types.iter().find(|(given, _)| given == symbol);
                let type_number = given.map_or(number(type_number, 10)?, |(_, number)| number);
                self.types.set(symbol, type_number).map_err(|error| error.to_string())?;
            }
            (["variable", name], _) => self.scenario.variables.push(unescape(name)?),
            ([word @ ("frame" | "no-frame")], _) => {
                self.against_rule.insert(self.scenario.end(), *word == "frame");
            }
            (["rows"], rows) => *rows = Some(Vec::new()),
            (["row", name, offset, count, frames @ ..], Some(rows)) => rows.push(SceneEntry {
                name: unescape(name)?,
                offset: number(offset, 16)?,
                stated_frames: number(count, 16)?,
                frames: frames.iter().map(|frame| number(frame, 16)).collect::<Result<_, _>>()?,
            }),
            (["terminator", bytes], _) => {
                self.scenario.terminator = unescape(bytes)?;
                if self.scenario.terminator.iter().take(4).any(|&byte| byte != 0) {
                    return Err("a terminator must start with opcode 0".into());
                }
            }
            (["trailer", bytes], _) => self.scenario.trailer = unescape(bytes)?,
            (["decrypted"], _) => self.scenario.decrypted = true,
            _ => return Err("this `#@` directive is not known; start a comment with `# `".into()),
        }
        Ok(())
    }

    fn finish(self) -> Scenario {
        let Self { mut scenario, moves, against_rule, .. } = self;
        scenario.variables.extend(scenario.new_variables(&scenario.variables, self.encoded));
        let derived = table::derive(&scenario, |offset, by_rule| {
            against_rule.get(&offset).copied().unwrap_or(by_rule)
        });
        scenario.table = match self.rows {
            None => derived,
            Some(mut rows) => {
                for row in &mut rows {
                    for offset in row.frames.iter_mut().chain([&mut row.offset]) {
                        let shown = moves.range(..=*offset).next_back();
                        *offset =
                            shown.map_or(*offset, |(old, new)| new.wrapping_add(*offset - old));
                    }
                }
                // A scene on a line without an offset is new.
                let old_lines: HashSet<u32> = moves.into_values().collect();
                rows.extend(derived.into_iter().filter(|entry| !old_lines.contains(&entry.offset)));
                rows
            }
        };
        scenario
    }
}
