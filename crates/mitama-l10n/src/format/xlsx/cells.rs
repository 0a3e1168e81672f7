//! Reads the cells of a sheet as a person sees them.

use super::looks::{Look, Looks, hash_of};
use super::styles::{Style, Styles};
use super::xml::{Element, Result, Xml, unspell};
use crate::limits::Size;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::{Duration, UNIX_EPOCH};

/// The most strings, and the most cells in one sheet. A whole game has about 400,000.
const MAX_CELLS: usize = 8_000_000;

/// What all the sheets of a workbook refer to.
#[derive(Debug, Default)]
pub(super) struct Shared {
    pub strings: Vec<RichText<'static>>,
    pub styles: Styles,
    pub counts_from_1904: bool,
    /// Cells have changed since a spreadsheet last worked its formulas out.
    pub awaits_calculation: bool,
}

#[derive(Debug, Default)]
pub(super) struct RichText<'a> {
    pub text: Cow<'a, str>,
    /// Where each run ends, and its look if it has a font of its own.
    runs: Vec<(usize, Option<Look>)>,
}

pub(super) struct Cell<'a> {
    pub column: u32,
    pub shown: Cow<'a, str>,
    pub kind: Kind,
    pub formula: Option<Cow<'a, str>>,
}

pub(super) enum Kind {
    Text,
    /// Text with words struck out, and what is left without them.
    Struck(Box<str>),
    /// What a spreadsheet made of text such as `007` or `true`.
    Value,
    /// The 0 that a formula gives for an empty cell.
    Nothing,
    /// What a spreadsheet made of text that cannot be told any more.
    Lost(&'static str),
}

#[derive(Default)]
pub(super) struct Grid<'a> {
    /// The cells that are not empty, by row from 0 and in order of column.
    pub rows: BTreeMap<u32, Vec<Cell<'a>>>,
    pub merged: Vec<Area>,
    pub has_formulas: bool,
    pub looks: Looks,
    pub size: Size,
}

#[derive(Clone, Debug)]
pub(super) struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

impl Shared {
    fn string(&self, index: &str) -> Option<&RichText<'static>> {
        self.strings.get(index.trim().parse::<usize>().ok()?)
    }
}

impl Cell<'_> {
    /// Whether it is a formula, and holds what that last gave.
    pub fn has_result(&self) -> bool {
        self.formula.is_some() && !matches!(self.kind, Kind::Lost(UNCALCULATED))
    }
}

impl Area {
    /// Whether merging it hides a cell. Only its first one shows.
    pub fn hides(&self, row: u32, column: u32) -> bool {
        let is_first = (row, column) == (*self.rows.start(), *self.columns.start());
        self.rows.contains(&row) && self.columns.contains(&column) && !is_first
    }
}

pub(super) fn shared_strings(text: &str) -> Result<Vec<RichText<'static>>> {
    let (mut xml, mut strings) = (Xml::new(text), Vec::new());
    while let Some(item) = xml.find("si")? {
        let RichText { text, runs } = rich_text(&mut xml, &item)?;
        strings.push(RichText { text: text.into_owned().into(), runs });
        check_count(strings.len())?;
    }
    Ok(strings)
}

fn check_count(count: usize) -> Result<()> {
    if count > MAX_CELLS {
        Err(format!("over the limit of {MAX_CELLS} cells").into())
    } else {
        Ok(())
    }
}

pub(super) fn rich_text<'a>(xml: &mut Xml<'a>, item: &Element<'_>) -> Result<RichText<'a>> {
    let (mut rich, mut look) = (RichText::default(), None);
    while let Some(element) = xml.next_in(item)? {
        match element.name() {
            "r" => look = None,
            "rPr" => look = Some(Look::default()),
            // Japanese Excel keeps the keys that were pressed beside the text.
            "rPh" => _ = xml.close(&element)?,
            "t" => {
                let start = rich.text.len();
                rich.text += unspell(xml.text(&element)?);
                if look.is_some() && rich.text.len() > start {
                    rich.runs.extend([(start, None), (rich.text.len(), look)]);
                }
            }
            _ => look.iter_mut().for_each(|look| look.set(&element)),
        }
    }
    Ok(rich)
}

impl RichText<'_> {
    /// 0 unless some words look other than their cell. A merge writes a changed text as a whole, so
    /// the hash has all of it.
    fn marked_words(&self, cell: Look) -> u64 {
        let is_marked =
            |run: &&(usize, Option<Look>)| run.1.is_some_and(|own| own != cell.of_letters());
        let marked = Vec::from_iter(self.runs.iter().filter(is_marked));
        if marked.is_empty() { 0 } else { hash_of((&self.text, marked)) }
    }

    fn kind(&self, cell_is_struck: bool) -> Kind {
        if !cell_is_struck && self.runs.iter().filter_map(|run| run.1).all(|look| !look.is_struck) {
            return Kind::Text;
        }
        let (mut left, mut start, mut after_gap) = (String::new(), 0, false);
        for &(end, look) in self.runs.iter().chain([&(self.text.len(), None)]) {
            let mut run = &self.text[std::mem::replace(&mut start, end)..end];
            if run.is_empty() {
                continue;
            }
            if look.map_or(cell_is_struck, |look| look.is_struck) {
                after_gap = true;
                continue;
            }
            // A word takes one of the spaces around it along.
            if std::mem::take(&mut after_gap) {
                if left.is_empty() {
                    run = run.trim_start_matches(' ');
                } else if left.ends_with(' ') && run.starts_with([' ', ',', '.']) {
                    left.pop();
                }
            }
            left += run;
        }
        let left = if after_gap { left.trim_end_matches(' ') } else { &left };
        if left == self.text { Kind::Text } else { Kind::Struck(left.into()) }
    }
}

impl<'a> Grid<'a> {
    pub fn read(text: &'a str, shared: &'a Shared) -> Result<Self> {
        let (mut xml, mut grid) = (Xml::new(text), Self::default());
        let (mut cursor, mut count) = (Cursor::default(), 0);
        while let Some(element) = xml.next()? {
            let style = |name| shared.styles.get(element.number(name).unwrap_or(0));
            match element.name() {
                "col" => grid.looks.add_columns(&element, style("style").look),
                "row" => grid.looks.add_row(cursor.enter_row(&element), style("s").look),
                "c" => {
                    let column = cursor.enter_cell(&element);
                    let (style, stored) = (style("s"), Stored::read(&mut xml, &element)?);
                    let words = stored
                        .rich(&element, shared)
                        .map_or(0, |rich| rich.marked_words(style.look));
                    grid.looks.add_cell((cursor.row, column), style.look, words);
                    // An empty cell skips the check below.
                    check_count(grid.looks.len())?;
                    let formula = stored.formula.clone();
                    grid.has_formulas |= formula.is_some();
                    let Some((shown, kind)) = stored.content(&element, style, shared)? else {
                        continue;
                    };
                    grid.size.bytes += shown.len();
                    grid.rows.entry(cursor.row).or_default().push(Cell {
                        column,
                        shown,
                        kind,
                        formula,
                    });
                    grid.size.rows = grid.rows.len();
                    grid.size.check()?;
                    count += 1;
                }
                "mergeCell" => {
                    grid.merged.extend(element.attribute("ref").as_deref().and_then(area));
                    count += 1;
                }
                _ => grid.looks.add_other(&mut xml, &element, &shared.styles)?,
            }
            check_count(count.max(grid.looks.len()))?;
        }
        grid.rows.values_mut().for_each(|cells| cells.sort_by_key(|cell| cell.column));
        Ok(grid)
    }
}

/// Where in a sheet the reader is. A row or a cell without a number follows the one before it.
#[derive(Default)]
pub(super) struct Cursor {
    row: u32,
    next_row: u32,
    next_column: u32,
}

impl Cursor {
    pub fn enter_row(&mut self, element: &Element<'_>) -> u32 {
        self.row = element.number("r").map_or(self.next_row, |number| number.saturating_sub(1));
        (self.next_row, self.next_column) = (self.row.saturating_add(1), 0);
        self.row
    }

    pub fn enter_cell(&mut self, element: &Element<'_>) -> u32 {
        let column = element.attribute("r").map_or(self.next_column, |name| column_of(&name));
        self.next_column = column.saturating_add(1);
        column
    }
}

/// What a cell's element holds.
#[derive(Default)]
struct Stored<'a> {
    value: Option<Cow<'a, str>>,
    formula: Option<Cow<'a, str>>,
    inline: Option<RichText<'a>>,
}

impl<'a> Stored<'a> {
    fn read(xml: &mut Xml<'a>, cell: &Element<'_>) -> Result<Self> {
        let mut stored = Self::default();
        while let Some(element) = xml.next_in(cell)? {
            match element.name() {
                "v" => stored.value = Some(xml.text(&element)?),
                "f" => stored.formula = Some(xml.text(&element)?),
                "is" => stored.inline = Some(rich_text(xml, &element)?),
                _ => {}
            }
        }
        Ok(stored)
    }

    fn rich<'s>(&'s self, cell: &Element<'_>, shared: &'s Shared) -> Option<&'s RichText<'s>> {
        let is_string = || cell.attribute("t").is_some_and(|sort| sort == "s");
        let string = || shared.string(self.value.as_deref()?);
        self.inline
            .as_ref()
            .or_else(|| string().filter(|rich| !rich.runs.is_empty() && is_string()))
    }

    /// `None` if it shows nothing.
    fn content(
        self,
        cell: &Element<'_>,
        style: Style,
        shared: &'a Shared,
    ) -> Result<Option<(Cow<'a, str>, Kind)>> {
        let Self { value, formula, inline } = self;
        let text = |rich: RichText<'a>| {
            let kind = rich.kind(style.look.is_struck);
            (rich.text, kind)
        };
        let sort = cell.attribute("t").unwrap_or_default();
        let (shown, kind) = match (inline, value.filter(|value| !value.is_empty() || sort == "str"))
        {
            (Some(rich), _) => text(rich),
            (None, None) => {
                let Some(formula) = formula else { return Ok(None) };
                (format!("={formula}").into(), Kind::Lost(UNCALCULATED))
            }
            (None, Some(value)) => match &*sort {
                "s" => {
                    let rich = shared.string(&value);
                    let rich = rich.ok_or("a cell refers to a string that is not there")?;
                    (Cow::Borrowed(&*rich.text), rich.kind(style.look.is_struck))
                }
                "e" => (value, Kind::Lost("a formula's error")),
                "d" => (value, Kind::Lost(DATE)),
                "b" => (if value == "0" { "FALSE" } else { "TRUE" }.into(), Kind::Value),
                _ if formula.is_some() && value == "0" => (value, Kind::Nothing),
                _ => match value.trim().parse::<f64>().ok().filter(|_| sort != "str") {
                    Some(days) if style.is_date => (moment(days, shared).into(), Kind::Lost(DATE)),
                    Some(number) => (number.to_string().into(), Kind::Value),
                    None => text(RichText { text: unspell(value), ..RichText::default() }),
                },
            },
        };
        Ok((!shown.is_empty()).then_some((shown, kind)))
    }
}

pub(super) const UNCALCULATED: &str = "a formula without a value";
const DATE: &str = "a date or a time";

/// A spreadsheet counts days from the end of 1899, or from 1904.
fn moment(days: f64, shared: &Shared) -> String {
    const YEAR_10000: f64 = 2_932_897.0;
    let before_1970 = if shared.counts_from_1904 { 24_107.0 } else { 25_569.0 };
    let since_1970 = if days < 1.0 { days } else { days - before_1970 };
    if !(0.0..YEAR_10000 - 1.0).contains(&since_1970) {
        return days.to_string();
    }
    let time = UNIX_EPOCH + Duration::from_secs((since_1970 * 86_400.0).round() as u64);
    let time = humantime::format_rfc3339_seconds(time).to_string();
    match time.trim_end_matches('Z').split_once('T').unwrap_or_default() {
        (_, time) if days < 1.0 => time.into(),
        (day, "00:00:00") => day.into(),
        (day, time) => format!("{day} {time}"),
    }
}

/// The column in a name such as `AB12`.
fn column_of(name: &str) -> u32 {
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).take(3);
    let digits = letters.map(|letter| u32::from(letter.to_ascii_uppercase() - b'A') + 1);
    digits.fold(0, |number, digit| 26 * number + digit).saturating_sub(1)
}

/// The letters of a column.
pub(super) fn letters(column: u32) -> String {
    let mut letters = column.checked_sub(26).map(|rest| letters(rest / 26)).unwrap_or_default();
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

/// The row and the column in a name such as `D2`.
pub(super) fn place_of(name: &str) -> Option<(u32, u32)> {
    let number: u32 = name.trim_start_matches(char::is_alphabetic).parse().ok()?;
    Some((number.checked_sub(1)?, column_of(name)))
}

/// Takes a name such as `D2:D3`.
pub(super) fn area(name: &str) -> Option<Area> {
    let (first, last) = name.split_once(':')?;
    let ((top, left), (bottom, right)) = (place_of(first)?, place_of(last)?);
    Some(Area { rows: top..=bottom, columns: left..=right })
}
