//! What a cell's style says about its content, and the two styles of our own sheets.

use super::looks::{Look, hash_of, hash_of_colour};
use super::package::MAIN;
use super::xml::{Element, Result, Splices, Xml};
use std::collections::HashMap;

/// Excel allows 65,490 styles.
const MAX_ELEMENTS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub is_date: bool,
    pub look: Look,
}

#[derive(Debug, Default)]
pub(super) struct Styles {
    cells: Vec<Style>,
    fonts: usize,
    /// Those that conditional formats give.
    rules: Vec<Look>,
}

/// Indices of styles.
#[derive(Clone, Copy, Default)]
pub(super) struct OurStyles {
    /// The text format keeps a spreadsheet from turning what is typed into a number or a formula.
    pub text: usize,
    pub heading: usize,
}

impl Styles {
    pub fn read(text: &str) -> Result<Self> {
        let (mut dates, mut fonts, mut cells) = (HashMap::new(), Vec::<Style>::new(), Vec::new());
        let (mut xml, mut fills, mut borders) = (Xml::new(text), Vec::new(), Vec::new());
        let mut rules = Vec::new();
        while let Some(list) = xml.next()? {
            if list.name() == "dxf" && rules.len() < MAX_ELEMENTS {
                rules.push(look_of_rule(&mut xml, &list)?);
            }
            if !matches!(list.name(), "numFmts" | "fonts" | "fills" | "borders" | "cellXfs") {
                continue;
            }
            while let Some(element) = xml.next_in(&list)? {
                let format = element.number("numFmtId").unwrap_or(0);
                match (element.name(), fonts.last_mut()) {
                    ("numFmt", _) => _ = dates.insert(format, is_date_format(&element)),
                    ("font", _) => fonts.push(Style::default()),
                    (_, Some(font)) if list.name() == "fonts" => font.look.set(&element),
                    ("fill", _) => fills.push(u64::from(!fills.is_empty())),
                    // The first fill is none, whatever it says.
                    ("fgColor", _) => {
                        if let [_, .., fill] = &mut fills[..] {
                            *fill = hash_of_colour(&element);
                        }
                    }
                    ("border", _) => borders.push(0),
                    (side @ ("left" | "right" | "top" | "bottom"), _) => {
                        let line = element.attribute("style").filter(|line| line != "none");
                        if let Some((border, line)) = borders.last_mut().zip(line) {
                            *border ^= hash_of((side, line));
                        }
                    }
                    ("xf", _) => {
                        let index = |name| element.number(name).unwrap_or(0) as usize;
                        let mut font = fonts.get(index("fontId")).copied().unwrap_or_default();
                        font.look.fill = fills.get(index("fillId")).copied().unwrap_or(0);
                        font.look.border = borders.get(index("borderId")).copied().unwrap_or(0);
                        let is_usual_date = matches!(format, 14..=22 | 27..=36 | 45..=47 | 50..=58);
                        let is_date = dates.get(&format).copied().unwrap_or(is_usual_date);
                        cells.push(Style { is_date, ..font });
                    }
                    _ => {}
                }
                if dates.len() + fonts.len() + fills.len() + borders.len() + cells.len()
                    > MAX_ELEMENTS
                {
                    return Err(format!("it is over the limit of {MAX_ELEMENTS} styles").into());
                }
            }
        }
        Ok(Self { cells, fonts: fonts.len(), rules })
    }

    pub fn get(&self, index: u32) -> Style {
        self.cells.get(index as usize).copied().unwrap_or_default()
    }

    pub fn of_rule(&self, index: u32) -> Look {
        self.rules.get(index as usize).copied().unwrap_or_default()
    }

    /// Adds our styles to the part that these were read from.
    pub fn with_ours(&self, text: &str) -> Result<(String, OurStyles)> {
        let (mut xml, mut splices) = (Xml::new(text), Splices::default());
        while let Some(list) = xml.next()? {
            let (x, bold) = (list.prefix(), self.fonts);
            let (count, children) = match list.name() {
                "fonts" => (bold + 1, format!("<{x}font><{x}b/>{}</{x}font>", typeface(x))),
                "cellXfs" => {
                    let plain = r#"fillId="0" borderId="0" xfId="0""#;
                    let text = format!(
                        r#"<{x}xf numFmtId="49" fontId="0" {plain} applyNumberFormat="1" applyAlignment="1"><{x}alignment vertical="top" wrapText="1"/></{x}xf>"#
                    );
                    let heading =
                        format!(r#"<{x}xf numFmtId="0" fontId="{bold}" {plain} applyFont="1"/>"#);
                    (self.cells.len() + 2, text + &heading)
                }
                _ => continue,
            };
            if list.is_closed {
                return Ok((text.into(), OurStyles::default()));
            }
            splices.replace(
                list.opening.clone(),
                list.opening_with("count", Some(&count.to_string())),
            );
            splices.append(text, &list, xml.close(&list)?, &children);
        }
        let ours = OurStyles { text: self.cells.len(), heading: self.cells.len() + 1 };
        Ok((splices.apply(text), ours))
    }
}

fn look_of_rule(xml: &mut Xml<'_>, rule: &Element<'_>) -> Result<Look> {
    let mut look = Look::default();
    while let Some(property) = xml.next_in(rule)? {
        match property.name() {
            "bgColor" => look.fill = hash_of_colour(&property),
            _ => look.set(&property),
        }
    }
    Ok(look)
}

/// The least that Excel accepts.
pub(super) fn blank() -> String {
    let plain = r#"numFmtId="0" fontId="0" fillId="0" borderId="0""#;
    let fill = |pattern| format!(r#"<fill><patternFill patternType="{pattern}"/></fill>"#);
    [
        format!(r#"<styleSheet xmlns="{MAIN}"><fonts count="1"><font>{}</font></fonts>"#, typeface("")),
        format!(r#"<fills count="2">{}{}</fills>"#, fill("none"), fill("gray125")),
        r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#.into(),
        format!(r#"<cellStyleXfs count="1"><xf {plain}/></cellStyleXfs>"#),
        format!(r#"<cellXfs count="1"><xf {plain} xfId="0"/></cellXfs>"#),
        r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#.into(),
        "</styleSheet>".into(),
    ]
    .concat()
}

fn typeface(x: &str) -> String {
    format!(r#"<{x}sz val="11"/><{x}name val="Calibri"/><{x}family val="2"/>"#)
}

/// Whether a format has a part of a date or a time, outside its quotes and brackets.
fn is_date_format(element: &Element<'_>) -> bool {
    let code = element.attribute("formatCode").unwrap_or_default();
    let mut characters = code.chars();
    while let Some(character) = characters.next() {
        match character.to_ascii_lowercase() {
            '"' => _ = characters.find(|&c| c == '"'),
            '[' => _ = characters.find(|&c| c == ']'),
            '\\' | '_' | '*' => _ = characters.next(),
            'y' | 'm' | 'd' | 'h' | 's' => return true,
            _ => {}
        }
    }
    false
}
