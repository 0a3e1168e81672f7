//! One workbook, with a sheet for each script.
//!
//! The libraries for workbooks do not tell which words are struck out, and none rewrites one without
//! losing some of its colours, comments or formulas. So this reads and splices the XML itself.

mod cells;
mod comments;
mod formulas;
mod layout;
mod looks;
mod package;
mod read;
mod refill;
mod splice;
mod styles;
mod write;
mod xml;

use crate::document::{Cells, Document, Edit, Sheet};
use crate::limits::Size;
use cells::{Grid, Shared, shared_strings};
use comments::Comments;
use layout::Layout;
use package::{Package, Parts, Tab};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use styles::{OurStyles, Styles};

/// The checksum and the size of a part.
type Version = Option<(u32, u64)>;

#[derive(Debug)]
pub(super) struct Workbook {
    bytes: Vec<u8>,
    shared: Arc<Shared>,
    /// Of the strings and the styles.
    shared_versions: [Version; 2],
    /// Both by tab. The versions are of its cells and its comments.
    sheets: Vec<Arc<Sheet>>,
    layouts: Vec<(Layout, Vec<Version>)>,
}

pub(super) fn blank() -> Result<Vec<u8>, String> {
    package::blank(styles::blank()).map_err(|error| error.to_string())
}

impl Workbook {
    /// What is as it was in the `earlier` version is not parsed again.
    pub fn read(bytes: Vec<u8>, earlier: Option<&Self>) -> Result<Self, String> {
        Self::parse(bytes, earlier)
            .map_err(|error| format!("cannot be read as an .xlsx workbook: {error}"))
    }

    fn parse(bytes: Vec<u8>, earlier: Option<&Self>) -> xml::Result<Self> {
        let package = Package::open(&bytes)?;
        let shared_parts = ["sharedStrings", "styles"].map(|kind| package.shared(kind));
        let shared_versions = shared_parts.map(|part| package.version_of(part?));
        let earlier = earlier.filter(|earlier| {
            earlier.shared_versions == shared_versions
                && earlier.shared.awaits_calculation == package.awaits_calculation
        });
        let shared = match earlier {
            Some(earlier) => earlier.shared.clone(),
            None => {
                let [strings, styles] =
                    shared_parts.map(|part| part.map(|part| package.read(part)));
                Arc::new(Shared {
                    strings: shared_strings(&strings.transpose()?.unwrap_or_default())?,
                    styles: Styles::read(&styles.transpose()?.unwrap_or_default())?,
                    counts_from_1904: package.counts_from_1904,
                    awaits_calculation: package.awaits_calculation,
                })
            }
        };
        let known = earlier.iter().flat_map(|earlier| earlier.sheets.iter().zip(&earlier.layouts));
        let known: HashMap<_, _> = known
            .map(|(sheet, (layout, version))| ((sheet.tab.as_ref(), version), (sheet, layout)))
            .collect();

        let total = Mutex::new(Size::default());
        let read = |tab: &Tab| -> xml::Result<_> {
            let comments = package.attached(tab, &comments::PARTS)?;
            let version = Vec::from_iter(
                comments.iter().chain([&tab.part]).map(|part| package.version_of(part)),
            );
            let (sheet, layout) = match known.get(&(Some(&tab.name), &version)) {
                Some(&(sheet, layout)) => (sheet.clone(), layout.clone()),
                None => read_tab(&package, tab, &comments, &shared)
                    .map_err(|fault| in_sheet(&tab.name, fault))?,
            };
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            *total = (*total + sheet.size).check()?;
            Ok((sheet, (layout, version)))
        };
        let tabs = package.tabs.par_iter().map(read).collect::<xml::Result<Vec<_>>>()?;
        let (sheets, layouts) = tabs.into_iter().unzip();
        Ok(Self { bytes, shared, shared_versions, sheets, layouts })
    }

    /// `change` gives the new XML of the tab with some index, from its old XML.
    fn edited(
        &self,
        edits: &[Edit<'_>],
        change: impl Fn(usize, &str, &[&Edit<'_>]) -> xml::Result<String> + Sync,
    ) -> xml::Result<Vec<u8>> {
        let package = Package::open(&self.bytes)?;
        let mut by_tab = Vec::<(&str, Vec<&Edit<'_>>)>::new();
        let mut places = HashMap::new();
        for edit in edits {
            let place = *places.entry(edit.tab).or_insert_with(|| {
                by_tab.push((edit.tab, Vec::new()));
                by_tab.len() - 1
            });
            by_tab[place].1.push(edit);
        }
        let names = package.tabs.iter().map(|tab| tab.name.to_lowercase());
        let indices: HashMap<String, usize> = names.zip(0..).collect();
        let index_of = |tab: &str| indices.get(&tab.to_lowercase()).copied();
        let (old, new): (Vec<_>, Vec<_>) =
            by_tab.into_iter().partition(|(tab, _)| index_of(tab).is_some());

        let edit = |(tab, edits): (&str, Vec<&Edit<'_>>)| {
            let index = index_of(tab).unwrap_or_default();
            let part = &package.tabs[index].part;
            let xml = change(index, &package.read(part)?, &edits);
            Ok((part.clone(), Some(xml.map_err(|fault| in_sheet(tab, fault))?)))
        };
        let mut parts: Parts = old.into_par_iter().map(edit).collect::<xml::Result<_>>()?;
        self.outdate_formulas(&package, &mut parts)?;
        let mut styles = OurStyles::default();
        if let Some(part) = package.shared("styles").filter(|_| !new.is_empty()) {
            let xml;
            (xml, styles) = self.shared.styles.with_ours(&package.read(part)?)?;
            parts.insert(part.into(), Some(xml));
        }
        let add = |(tab, edits): (_, Vec<&Edit<'_>>)| {
            Ok((tab, write::new_sheet(styles, &edits).map_err(|fault| in_sheet(tab, fault))?))
        };
        package.write(
            parts,
            &HashSet::new(),
            new.into_par_iter().map(add).collect::<xml::Result<_>>()?,
        )
    }

    fn with_cells(&self, sheets: &[(String, Cells)]) -> xml::Result<Vec<u8>> {
        let package = Package::open(&self.bytes)?;
        let (mut parts, mut added) = (Parts::new(), Vec::new());
        for (name, cells) in sheets {
            let mut rows = splice::Cells::new();
            for (&(row, column), text) in cells {
                rows.entry(row).or_default().insert(column, text.into());
            }
            let set = |xml: &str| {
                splice::set_cells(xml, rows, &self.shared.styles)
                    .map_err(|fault| in_sheet(name, fault))
            };
            match package.tabs.iter().find(|tab| tab.name.to_lowercase() == name.to_lowercase()) {
                Some(Tab { part, .. }) => {
                    parts.insert(part.clone(), Some(set(&package.read(part)?)?));
                }
                None => added.push((name.as_str(), set(&write::empty_sheet())?)),
            }
        }
        self.outdate_formulas(&package, &mut parts)?;
        package.write(parts, &HashSet::new(), added)
    }

    fn outdate_formulas(&self, package: &Package<'_>, parts: &mut Parts) -> xml::Result<()> {
        if self.sheets.iter().any(|sheet| sheet.has_formulas) {
            parts.extend([package.recalculating()?]);
        }
        for (tab, (layout, _)) in
            package.tabs.iter().zip(&self.layouts).filter(|(_, own)| own.0.has_results)
        {
            let xml =
                parts.remove(&tab.part).flatten().map_or_else(|| package.read(&tab.part), Ok)?;
            parts.insert(tab.part.clone(), Some(formulas::without_results(&xml, layout)?));
        }
        Ok(())
    }
}

fn read_tab(
    package: &Package<'_>,
    tab: &Tab,
    parts_with_comments: &[String],
    shared: &Shared,
) -> xml::Result<(Arc<Sheet>, Layout)> {
    let xml = if tab.has_cells { package.read(&tab.part)? } else { String::new() };
    let mut grid = Grid::read(&xml, shared)?;
    package.addresses(tab)?.for_each(|address| grid.looks.add_address(&address));
    let mut layout = Layout::of(&grid);
    layout.has_results = grid.has_formulas && formulas::has_results(&grid, &layout);
    let mut comments = Comments::new();
    for part in parts_with_comments {
        comments.extend(comments::read(&package.read(part)?)?);
    }
    let mut sheet =
        Sheet { tab: Some(tab.name.clone()), ..read::sheet(&grid, &layout, &comments)? };
    if grid.has_formulas && shared.awaits_calculation {
        sheet.faults.extend(formulas::doubt(&grid, &layout));
    }
    Ok((sheet.into(), layout))
}

fn in_sheet(tab: &str, fault: impl std::fmt::Display) -> String {
    format!("sheet {tab}: {fault}")
}

impl Document for Workbook {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn sheets(&self) -> &[Arc<Sheet>] {
        &self.sheets
    }

    fn write(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        let change = |tab: usize, xml: &str, edits: &[&Edit<'_>]| {
            write::edited(xml, &self.layouts[tab].0, &self.shared, edits)
        };
        self.edited(edits, change).map_err(|error| error.to_string())
    }

    fn refill(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        let change = |tab: usize, xml: &str, edits: &[&Edit<'_>]| {
            refill::refilled(xml, &self.sheets[tab], &self.layouts[tab].0, &self.shared, edits)
        };
        self.edited(edits, change).map_err(|error| error.to_string())
    }

    fn write_cells(&self, sheets: &[(String, Cells)]) -> Result<Vec<u8>, String> {
        self.with_cells(sheets).map_err(|error| error.to_string())
    }

    fn read_again(&self, bytes: Vec<u8>) -> Result<Arc<dyn Document>, String> {
        Ok(Arc::new(Self::read(bytes, Some(self))?))
    }

    fn without(&self, sheets: &[usize]) -> Result<Option<Vec<u8>>, String> {
        if sheets.len() == self.sheets.len() {
            return Ok(None);
        }
        let removed = sheets.iter().copied().collect();
        let rest = Package::open(&self.bytes)
            .and_then(|all| all.write(Parts::new(), &removed, Vec::new()));
        rest.map(Some).map_err(|error| error.to_string())
    }
}
