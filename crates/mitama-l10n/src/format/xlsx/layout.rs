//! Finds our columns in a sheet. People add titles above the headings, and rename, insert and move
//! columns.

use super::cells::{Area, Cell, Grid, letters};
use crate::document::{Fault, apart_from_ours, line_of};
use crate::id::subject;
use crate::work::Column;
use mitama_diagnostic::{Code, Severity};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

/// Our columns, in their usual order. The first seven are those of VNTextPatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    Speaker,
    Original,
    Name,
    Tl,
    Tlc,
    Edit,
    Notes,
    Id,
    Position,
    ReachedBy,
    Fuzzy,
    OldOriginal,
    Stamp,
    OwnName,
    FullName,
}

/// Each column with its title and its width.
pub(super) const HEADINGS: [(Heading, &str, u8); 15] = [
    (Heading::Speaker, "Speaker", 12),
    (Heading::Original, "Original", 50),
    (Heading::Name, "Translated speaker", 18),
    (Heading::Tl, "TL", 50),
    (Heading::Tlc, "TLC", 30),
    (Heading::Edit, "Edit", 30),
    (Heading::Notes, "Notes", 24),
    (Heading::Id, "Id", 30),
    (Heading::Position, "Position", 14),
    (Heading::ReachedBy, "Reached by", 30),
    (Heading::Fuzzy, "Fuzzy", 8),
    (Heading::OldOriginal, "Old original", 40),
    (Heading::Stamp, "Script stamp", 14),
    (Heading::OwnName, "Own name", 12),
    (Heading::FullName, "Full name", 12),
];

/// The columns whose text goes into the game.
pub(super) const SHIPPED: [Heading; 4] = [Heading::Name, Heading::Tl, Heading::Tlc, Heading::Edit];

impl Heading {
    pub fn all() -> impl Iterator<Item = Self> {
        HEADINGS.iter().map(|&(heading, ..)| heading)
    }

    pub fn title(self) -> &'static str {
        HEADINGS[self as usize].1
    }

    pub fn titled(text: &str) -> Option<Self> {
        let text = text.trim();
        HEADINGS.iter().find(|(_, title, _)| title.eq_ignore_ascii_case(text)).map(|one| one.0)
    }

    pub fn of(column: Column) -> Self {
        match column {
            Column::Tl => Self::Tl,
            Column::Tlc => Self::Tlc,
            Column::Edit => Self::Edit,
            Column::Name => Self::Name,
            Column::Notes => Self::Notes,
        }
    }
}

/// Rows and columns count from 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub header: Option<u32>,
    pub first_row: u32,
    columns: [Option<u32>; HEADINGS.len()],
    /// The headings of the team's own columns. Of equal ones, only the first is here.
    own_titles: BTreeMap<u32, String>,
    own_columns: HashMap<String, u32>,
    pub free_row: u32,
    pub free_column: u32,
    pub merged: Vec<Area>,
    pub lists_entries: bool,
    /// It has results of formulas that a change would outdate.
    pub has_results: bool,
}

impl Layout {
    pub fn of(grid: &Grid<'_>) -> Self {
        let is_id = |cell: &&Cell<'_>| subject(cell.shown.trim()).is_some();
        let first_id = grid
            .rows
            .iter()
            .find_map(|(&row, cells)| Some((row, cells.iter().find(is_id)?.column)));
        let mut above_ids = grid.rows.range(..first_id.map_or(u32::MAX, |(row, _)| row));
        let header = above_ids.find(|(_, cells)| titled(cells).iter().flatten().count() > 1);
        let mut named = header.map_or([None; _], |(_, cells)| titled(cells));
        // Ids need no heading, unless they are of a later release.
        let cells = || grid.rows.values().flatten();
        let is_filled =
            |&column: &u32| cells().filter(|cell| cell.column == column).nth(1).is_some();
        let id = &mut named[Heading::Id as usize];
        *id = first_id.map(|(_, column)| column).or(id.filter(is_filled));

        // A column without its heading is in its usual place only if its neighbours are.
        let in_place = |usual: usize| named[usual].map(|column| column as usize == usual);
        let last_usual = Heading::Position as usize;
        let holds_positions = cells()
            .any(|cell| cell.column as usize == last_usual && line_of(&cell.shown).is_some());
        let columns = std::array::from_fn(|usual| {
            let neighbours =
                [(0..usual).rev().find_map(in_place), (usual..=last_usual).find_map(in_place)];
            let is_free = usual != Heading::Id as usize
                && (usual < last_usual || usual == last_usual && holds_positions)
                && !neighbours.contains(&Some(false))
                && !named.contains(&Some(usual as u32));
            named[usual].or(is_free.then_some(usual as u32))
        });
        let first_row = match (header, first_id) {
            (Some((row, _)), _) => row.saturating_add(1),
            (None, Some((0, _))) => 0,
            (None, _) => 1,
        };
        let is_named = |heading: Heading| named[heading as usize].is_some();
        let has_stages = [Heading::Tl, Heading::Tlc, Heading::Edit].into_iter().any(is_named);
        let in_use = cells().map(|cell| cell.column).chain(columns.into_iter().flatten());
        let mut layout = Self {
            header: header.map(|(&row, _)| row),
            first_row,
            columns,
            free_row: grid.rows.keys().last().map_or(first_row, |last| last.saturating_add(1)),
            free_column: in_use.max().map_or(0, |last| last.saturating_add(1)),
            merged: grid.merged.clone(),
            lists_entries: is_named(Heading::Id)
                && (has_stages || in_place(Heading::Id as usize) == Some(true)),
            ..Self::default()
        };
        for cell in header.into_iter().flat_map(|(_, cells)| cells) {
            if !layout.is_ours(cell.column) && !layout.own_columns.contains_key(&*cell.shown) {
                layout.entitle(cell.column, &cell.shown);
            }
        }
        layout
    }

    /// That of a sheet of ours.
    pub fn usual() -> Self {
        Self {
            header: Some(0),
            first_row: 1,
            columns: HEADINGS.map(|(heading, ..)| Some(heading as u32)),
            free_row: 1,
            free_column: HEADINGS.len() as u32,
            ..Self::default()
        }
    }

    pub fn column(&self, heading: Heading) -> Option<u32> {
        self.columns[heading as usize]
    }

    pub fn add_column(&mut self, heading: Heading) -> u32 {
        let column = self.free_column;
        (self.columns[heading as usize], self.free_column) = (Some(column), column + 1);
        column
    }

    /// What other formats call a column of the team's own.
    pub fn key_of(&self, column: u32) -> String {
        self.own_titles.get(&column).cloned().unwrap_or_else(|| format!("column {}", column + 1))
    }

    /// The heading of one of our columns, or the key of another.
    pub fn title_of(&self, column: u32) -> String {
        self.heading_of(column).map_or_else(|| self.key_of(column), |ours| ours.title().into())
    }

    /// The column of the team's own that has this [key](Self::key_of).
    pub fn own_column(&self, key: &str) -> Option<u32> {
        let titled =
            [key, &own_title(key)].into_iter().find_map(|title| self.own_columns.get(title));
        titled.copied().or_else(|| {
            let column = key.strip_prefix("column ")?.parse::<u32>().ok()?.checked_sub(1)?;
            let is_untitled = !self.is_ours(column) && !self.own_titles.contains_key(&column);
            (is_untitled && column < self.free_column).then_some(column)
        })
    }

    /// Gives the new column, and its heading.
    pub fn add_own_column<'k>(&mut self, key: &'k str) -> (u32, Cow<'k, str>) {
        let (column, title) = (self.free_column, own_title(key));
        self.entitle(column, &title);
        self.free_column += 1;
        (column, title)
    }

    fn entitle(&mut self, column: u32, title: &str) {
        self.own_titles.insert(column, title.into());
        self.own_columns.insert(title.into(), column);
    }

    /// Whether it has a title, or columns that an export does not put there.
    pub fn is_rearranged(&self) -> bool {
        let has_moved =
            |(usual, column): (u32, Option<u32>)| column.is_some_and(|column| column != usual);
        self.first_row > 1 || (0..).zip(self.columns).any(has_moved) || !self.own_titles.is_empty()
    }

    /// Which of our columns this is.
    pub fn heading_of(&self, column: u32) -> Option<Heading> {
        self.columns.iter().position(|&own| own == Some(column)).map(|at| HEADINGS[at].0)
    }

    pub fn is_ours(&self, column: u32) -> bool {
        self.columns.contains(&Some(column))
    }

    /// What keeps work in this sheet from being read as it was meant.
    pub fn faults(&self, grid: &Grid<'_>) -> Vec<Fault> {
        let header = self.header.and_then(|row| grid.rows.get(&row));
        let strangers = || header.into_iter().flatten().filter(|cell| !self.is_ours(cell.column));
        let mut faults = Vec::new();
        for lost in SHIPPED.into_iter().filter(|&heading| self.column(heading).is_none()) {
            if header.is_none() || strangers().next().is_some() {
                let title = lost.title();
                let message = format!(
                    "columns have moved, and none is headed `{title}`: restore that heading"
                );
                let severity =
                    if lost == Heading::Tl { Severity::Error } else { Severity::Warning };
                faults.push(Fault::new(severity, Code::MovedColumns, None, message));
            }
        }
        for twin in strangers() {
            let Some(heading) = Heading::titled(&twin.shown) else { continue };
            let mut rows = grid.rows.range(self.first_row..);
            if let Some((&row, _)) = rows.find(|(_, cells)| cell_in(cells, twin.column).is_some()) {
                let message = format!(
                    "column {} is not read, as another is headed `{}` too: move its text there, or \
                     give it another heading",
                    letters(twin.column),
                    heading.title()
                );
                faults.push(Fault::warning(Code::NotRead, Some(row as usize + 1), message));
            }
        }
        for Area { rows, columns } in &self.merged {
            let is_covered =
                |stage: &Heading| self.column(*stage).is_some_and(|at| columns.contains(&at));
            let stage = Column::STAGES.map(Heading::of).into_iter().find(is_covered);
            if let Some(stage) =
                stage.filter(|_| *rows.start() >= self.first_row && rows.end() > rows.start())
            {
                let (first, last) = (*rows.start() as usize + 1, *rows.end() as usize + 1);
                let message = format!(
                    "the {} cell is merged down to row {last}, but its text counts for row {first} \
                     alone: unmerge it, and give each row its own text",
                    stage.title()
                );
                faults.push(Fault::warning(Code::MergedCells, Some(first), message));
            }
        }
        faults
    }
}

fn own_title(key: &str) -> Cow<'_, str> {
    apart_from_ours(key, Heading::titled(key).is_some())
}

pub(super) fn cell_in<'c, 'a>(cells: &'c [Cell<'a>], column: u32) -> Option<&'c Cell<'a>> {
    cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|at| &cells[at])
}

/// The first column with each title.
fn titled(cells: &[Cell<'_>]) -> [Option<u32>; HEADINGS.len()] {
    let mut columns = [None; _];
    for cell in cells {
        if let Some(heading) = Heading::titled(&cell.shown) {
            columns[heading as usize].get_or_insert(cell.column);
        }
    }
    columns
}
