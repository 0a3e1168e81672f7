//! What a cell's style says about its content, and the two styles of our own sheets.

use super::package::MAIN;
use super::xml::{Element, Result, Splices, Xml};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Excel allows 65,490 styles.
const MAX_ELEMENTS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub is_struck: bool,
    pub is_date: bool,
    /// A hash of its fill and of the colour of its letters, or 0 for black on nothing.
    pub colours: u64,
}

#[derive(Debug, Default)]
pub(super) struct Styles {
    cells: Vec<Style>,
    fonts: usize,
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
        let (mut xml, mut fills) = (Xml::new(text), Vec::new());
        while let Some(list) = xml.next()? {
            if !matches!(list.name(), "numFmts" | "fonts" | "fills" | "cellXfs") {
                continue;
            }
            while let Some(element) = xml.next_in(&list)? {
                let format = element.number("numFmtId").unwrap_or(0);
                match (element.name(), fonts.last_mut()) {
                    ("numFmt", _) => _ = dates.insert(format, is_date_format(&element)),
                    ("font", _) => fonts.push(Style::default()),
                    ("strike", Some(font)) => font.is_struck = element.is_on(),
                    ("color", Some(font)) if list.name() == "fonts" && !is_black(&element) => {
                        font.colours = hash_of(&element)
                    }
                    ("fill", _) => fills.push(u64::from(!fills.is_empty())),
                    // The first fill is none, whatever it says.
                    ("fgColor", _) => {
                        if let [_, .., fill] = &mut fills[..] {
                            *fill = hash_of(&element);
                        }
                    }
                    ("xf", _) => {
                        let font = fonts.get(element.number("fontId").unwrap_or(0) as usize);
                        let font = font.copied().unwrap_or_default();
                        let fill = fills.get(element.number("fillId").unwrap_or(0) as usize);
                        let is_usual_date = matches!(format, 14..=22 | 27..=36 | 45..=47 | 50..=58);
                        cells.push(Style {
                            is_struck: font.is_struck,
                            is_date: dates.get(&format).copied().unwrap_or(is_usual_date),
                            colours: font.colours.rotate_left(1) ^ fill.copied().unwrap_or(0),
                        });
                    }
                    _ => {}
                }
                if dates.len() + fonts.len() + fills.len() + cells.len() > MAX_ELEMENTS {
                    return Err(format!("it is over the limit of {MAX_ELEMENTS} styles").into());
                }
            }
        }
        Ok(Self { cells, fonts: fonts.len() })
    }

    pub fn get(&self, index: u32) -> Style {
        self.cells.get(index as usize).copied().unwrap_or_default()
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

fn hash_of(colour: &Element<'_>) -> u64 {
    let parts = ["rgb", "theme", "tint", "indexed"].map(|name| colour.attribute(name));
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

/// Programs spell the usual colour of text in four ways.
fn is_black(colour: &Element<'_>) -> bool {
    colour.attribute("rgb").is_some_and(|rgb| rgb.ends_with("000000"))
        || colour.number("theme") == Some(1)
        || matches!(colour.number("indexed"), Some(0 | 8 | 64))
        || colour.attribute("auto").is_some()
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
