//! The formatting by which a team marks things in a workbook.
//!
//! Typefaces, sizes, widths and alignment are left out, since a program changes them by itself on saving.

use super::comments::Comments;
use super::layout::Layout;
use super::styles::Styles;
use super::xml::{Element, Result, Xml};
use crate::document::{Marking, Row};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::RangeInclusive;

/// How a cell, a row, a column or some words are formatted. The default is plain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Look {
    /// These three are hashes, or 0 for none.
    pub fill: u64,
    pub colour: u64,
    pub border: u64,
    is_bold: bool,
    is_italic: bool,
    is_underlined: bool,
    pub is_struck: bool,
}

/// All that is not plain in one sheet.
#[derive(Default)]
pub(super) struct Looks {
    /// In order.
    columns: Vec<(RangeInclusive<u32>, Look)>,
    rows: Vec<(u32, Look)>,
    /// By row and column, with a hash of the words that have a look of their own.
    cells: Vec<((u32, u32), Look, u64)>,
    /// A hash of each rule, link, picture or table, and of the tab's colour.
    others: Vec<u64>,
}

impl Look {
    /// Takes in one property of a font.
    pub fn set(&mut self, property: &Element<'_>) {
        match property.name() {
            "b" => self.is_bold = property.is_on(),
            "i" => self.is_italic = property.is_on(),
            "u" => self.is_underlined = property.is_on(),
            "strike" => self.is_struck = property.is_on(),
            "color" if !is_black(property) => self.colour = hash_of_colour(property),
            _ => {}
        }
    }

    /// Only what words can have too.
    pub fn of_letters(self) -> Self {
        Self { fill: 0, border: 0, ..self }
    }

    pub fn is_plain(self) -> bool {
        self == Self::default()
    }
}

impl Looks {
    pub fn len(&self) -> usize {
        self.columns.len() + self.rows.len() + self.cells.len() + self.others.len()
    }

    pub fn add_columns(&mut self, element: &Element<'_>, look: Look) {
        let [first, last] = ["min", "max"].map(|end| element.number(end).unwrap_or(1));
        let columns = first.saturating_sub(1)..=last.saturating_sub(1);
        self.columns.extend((!look.is_plain()).then_some((columns, look)));
    }

    pub fn add_row(&mut self, row: u32, look: Look) {
        self.rows.extend((!look.is_plain()).then_some((row, look)));
    }

    /// A cell that is typed into takes on the look of its row or column, which is no change.
    pub fn add_cell(&mut self, at @ (row, column): (u32, u32), look: Look, words: u64) {
        let inherited = || {
            let of_row = self.rows.last().filter(|(own, _)| *own == row).map(|(_, look)| look);
            let next = self.columns.partition_point(|(own, _)| *own.end() < column);
            let of_column = self.columns.get(next).filter(|(own, _)| own.contains(&column));
            of_row.or(of_column.map(|(_, look)| look))
        };
        if words != 0 || !look.is_plain() && inherited() != Some(&look) {
            self.cells.push((at, look, words));
        }
    }

    /// Takes in an element of a sheet that is no row, column or cell.
    pub fn add_other(
        &mut self,
        xml: &mut Xml<'_>,
        element: &Element<'_>,
        styles: &Styles,
    ) -> Result<()> {
        match element.name() {
            "tabColor" => self.others.push(hash_of_colour(element)),
            "conditionalFormatting" | "dataValidation" | "hyperlink" | "drawing" | "tablePart" => {
                let attributes = |element: &Element<'_>| {
                    let names = ["sqref", "ref", "type", "text", "location"];
                    hash_of(names.map(|name| element.attribute(name).unwrap_or_default()))
                };
                let mut hash = hash_of((element.name(), attributes(element)));
                while let Some(part) = xml.next_in(element)? {
                    hash = match part.name() {
                        "cfRule" => hash_of((
                            hash,
                            attributes(&part),
                            part.number("dxfId").map(|at| styles.of_rule(at)),
                        )),
                        "color" => hash_of((hash, hash_of_colour(&part))),
                        "formula" | "formula1" | "f" | "sqref" => hash_of((hash, xml.text(&part)?)),
                        _ => hash,
                    };
                }
                self.others.push(hash);
            }
            _ => {}
        }
        Ok(())
    }

    /// The addresses of a sheet's links are kept apart from it.
    pub fn add_address(&mut self, address: &str) {
        self.others.push(hash_of(address));
    }

    /// A marking is known by its entry and the heading of its column, so it stays the same when those
    /// move. `comments` are those that no entry keeps.
    pub fn markings(&self, layout: &Layout, entries: &[Row], comments: &Comments) -> Vec<Marking> {
        let on_row = |row: u32, what: u64| {
            let entry = entries.binary_search_by_key(&(row as usize), |entry| entry.index);
            let id = entry.ok().and_then(|at| entries[at].id.as_ref());
            Marking { row: Some(row as usize + 1), hash: hash_of((id.ok_or(row), what)) }
        };
        let cells = self.cells.iter().filter_map(|&((row, column), mut look, words)| {
            // The export makes the headings bold.
            look.is_bold &= Some(row) != layout.header;
            let is_marked = words != 0 || !look.is_plain();
            is_marked.then(|| on_row(row, hash_of((layout.title_of(column), look, words))))
        });
        let rows = self.rows.iter().map(|&(row, look)| on_row(row, hash_of(look)));
        let comments =
            comments.iter().map(|comment @ (&(row, _), _)| on_row(row, hash_of(comment)));
        let columns = self.columns.iter().map(|(columns, look)| {
            hash_of(([columns.start(), columns.end()].map(|&end| layout.title_of(end)), look))
        });
        let others = columns.chain(self.others.iter().copied());
        let others = others.map(|hash| Marking { row: None, hash });
        cells.chain(rows).chain(comments).chain(others).collect()
    }
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Programs disagree on the first two of its eight digits, which none of them shows.
pub(super) fn hash_of_colour(colour: &Element<'_>) -> u64 {
    let rgb = colour.attribute("rgb");
    let rgb = rgb.as_deref().map(|rgb| rgb.get(2..).filter(|_| rgb.len() == 8).unwrap_or(rgb));
    hash_of((rgb, ["theme", "tint", "indexed"].map(|name| colour.attribute(name))))
}

/// Programs spell the usual colour of text in four ways.
fn is_black(colour: &Element<'_>) -> bool {
    colour.attribute("rgb").is_some_and(|rgb| rgb.ends_with("000000"))
        || colour.number("theme") == Some(1) && colour.attribute("tint").is_none()
        || matches!(colour.number("indexed"), Some(0 | 8 | 64))
        || colour.attribute("auto").is_some()
}
