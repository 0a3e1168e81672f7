//! Finds the rows that changes to some entries go into.

use crate::document::{Edit, Part, Row, Site, Sources, Target};
use crate::entry::{Entry, EntryKind};
use crate::export::with_free_id;
use crate::format::{Format, SPEAKERS, tab_for};
use crate::id::{Id, Key};
use crate::names::Source;
use crate::placing::{Home, PlacedFile};
use crate::translation::{Spot, Translation};
use crate::work::{Column, Work};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A file to be written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Destination {
    /// By its index among the files.
    Known(usize),
    /// By its stem.
    New(String),
}

/// The indices of a file, and of a sheet in it.
type SheetSpot = (usize, usize);

pub(crate) struct Plan<'a> {
    /// What the files hold.
    now: &'a Translation,
    /// The same with the changes made.
    wanted: &'a Translation,
    changed: BTreeMap<Spot, Edit<'a>>,
    /// By entry, its file and the name of its sheet.
    added: BTreeMap<usize, (Destination, String)>,
    /// The sheets that are written to, each with a script and whether it gets new rows of that.
    touched: BTreeMap<(SheetSpot, &'a str), bool>,
}

impl<'a> Plan<'a> {
    /// # Errors
    /// If a file that may hold one of the entries has not been read whole.
    pub fn new(
        now: &'a Translation,
        wanted: &'a Translation,
        entries: BTreeSet<usize>,
    ) -> Result<Self, String> {
        let (changed, added, touched) = Default::default();
        let mut plan = Self { now, wanted, changed, added, touched };
        // A line may be what gives its speaker a name, so that name gets an entry of its own first.
        let renamed_lines =
            entries.iter().filter(|&&index| now.own_name(index) != wanted.own_name(index));
        let speakers = renamed_lines.filter_map(|&line| now.catalog.speaker_of(line));
        let is_from_lines = |&speaker: &usize| {
            now.names().get(speaker).is_some_and(|name| name.source == Source::Lines)
        };
        let entries = &entries | &speakers.filter(is_from_lines).collect();

        let mut without_rows = entries.clone();
        for (spot, placed) in now.rows() {
            if let Some(index) = placed.home.entry().filter(|index| entries.contains(index)) {
                without_rows.remove(&index);
                plan.rewrite(spot, index);
            }
        }
        let mut by_script = BTreeMap::<_, Vec<_>>::new();
        for index in
            without_rows.into_iter().filter(|&index| *wanted.work_at(index) != Work::default())
        {
            by_script.entry(script_of(&now.catalog[index])).or_default().push(index);
        }
        by_script.into_iter().try_for_each(|(script, entries)| plan.add(script, entries))?;
        if entries.first().is_some_and(|&first| first < now.catalog.lines().start) {
            plan.follow_names(&entries);
        }
        for ((sheet, script), gets_rows) in std::mem::take(&mut plan.touched) {
            plan.bring_up_to_date(sheet, script, gets_rows);
        }
        Ok(plan)
    }

    pub fn edits(&self) -> BTreeMap<Destination, Vec<Edit<'_>>> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (spot, edit) in &self.changed {
            by_file.entry(Destination::Known(spot.file)).or_default().push(edit.clone());
        }
        for (&index, (file, tab)) in &self.added {
            let edit =
                Edit { usual_name: self.usual_name(index), ..self.wanted.new_row(tab, index) };
            by_file.entry(file.clone()).or_default().push(edit);
        }
        by_file
    }

    /// Each entry with the rest of a cell that is overwritten, such as words that were struck out.
    pub fn overwritten(&self) -> impl Iterator<Item = (&Entry, Column, &str)> {
        self.changed.iter().flat_map(|(&spot, edit)| {
            self.now.row(spot).remarks.iter().filter_map(move |remark| {
                let Site::Column(column) = remark.site else { return None };
                edit.changes(Part::Column(column)).then_some((&*edit.entry, column, &*remark.text))
            })
        })
    }

    /// The format that most of the entries are in.
    pub fn usual_format(&self) -> Format {
        let weight = |format: &Format| {
            let files = self.now.files.iter().filter(|file| file.format == *format);
            (files.map(|file| 1 + rows_in(file)).sum::<usize>(), *format == Format::Po)
        };
        Format::ALL.iter().copied().max_by_key(weight).unwrap_or(Format::Po)
    }

    /// Gives a row all of its entry's work.
    fn rewrite(&mut self, spot: Spot, index: usize) {
        let (now, work) = (self.now, self.wanted.work_at(index));
        let (row, entry) = (now.row(spot), &now.catalog[index]);
        let is_untouched = row.is_in_place && row.work.tl.as_ref() == Some(&entry.source);
        let differs = |&column: &Column| match column {
            Column::Name => now.own_name(index) != work.name.as_deref(),
            Column::Tl if is_untouched => work.tl.is_some(),
            _ => row.work[column] != work[column],
        };
        let mut parts = Vec::from_iter(Column::ALL.into_iter().filter(differs).map(Part::Column));
        parts.extend(row.needs_marks_of(&work).then_some(Part::Fuzzy));
        let is_typed_over = now.sheet(spot).sheet.sources == Sources::Editable
            && row.source.as_ref().is_some_and(|source| *source != entry.source);
        parts.extend(is_typed_over.then_some(Part::Source));

        let work = Work { extras: row.work.extras.clone(), ..work.into_owned() };
        self.change(spot, index, &parts).work = Cow::Owned(work);
        self.touched.entry(((spot.file, spot.sheet), script_of(entry))).or_default();
    }

    /// Adds parts to what changes in a row.
    fn change(&mut self, spot: Spot, index: usize, more: &[Part]) -> &mut Edit<'a> {
        let (now, usual_name) = (self.now, self.usual_name(index));
        let edit = self.changed.entry(spot).or_insert_with(|| {
            let name = now.own_name(index).map(Into::into);
            let work = Work { name, ..Work::clone(&now.sheet(spot).placed[spot.row].work) };
            Edit { usual_name, ..edit_at(now, spot, Cow::Borrowed(&now.catalog[index]), work) }
        });
        if let Target::Row { parts, .. } = &mut edit.target {
            parts.extend(more);
        }
        edit
    }

    /// A name that comes from its parts is not written, so that it goes on following them.
    fn usual_name(&self, line: usize) -> Option<&'a str> {
        let name = self.wanted.names().get(self.wanted.catalog.speaker_of(line)?)?;
        (name.source != Source::Parts).then_some(&name.text)
    }

    /// Rewrites the rows that show a name which changes. A row with another name is marked as having
    /// its own, so that no later name of the speaker is taken for it.
    fn follow_names(&mut self, entries: &BTreeSet<usize>) {
        let now = self.now;
        let is_renamed = Vec::from_iter((0..now.catalog.lines().start).map(|speaker| {
            let [old, new] =
                [now, self.wanted].map(|one| one.names().get(speaker).map(|name| &name.text));
            old != new
                || now.work_at(speaker) != self.wanted.work_at(speaker)
                    && entries.contains(&speaker)
        }));
        for (spot, placed) in now.rows().filter(|(_, placed)| placed.shows_name) {
            let is_theirs = |&line: &usize| {
                now.catalog.speaker_of(line).is_some_and(|speaker| is_renamed[speaker])
            };
            let Some(line) = placed.home.entry().filter(is_theirs) else { continue };
            if now.own_name(line).is_some()
                || now.row(spot).name.as_deref() != self.usual_name(line)
            {
                self.change(spot, line, &[Part::Column(Column::Name)]);
            }
        }
    }

    /// Adds rows beside the others of their script, or else in a new sheet or file.
    fn add(&mut self, script: &'a str, mut entries: Vec<usize>) -> Result<(), String> {
        let now = self.now;
        // An entry may seem to be missing only because its file was not read whole.
        let is_anothers = |file: &PlacedFile| match now.catalog.script(&file.stem) {
            Some(own) => own.name != script,
            None => file.stem == SPEAKERS && script != SPEAKERS,
        };
        if let Some(damage) =
            now.files.iter().filter(|file| !is_anothers(file)).find_map(|file| file.unread_part())
        {
            return Err(damage);
        }
        let place = if let Some((file, sheet)) = self.sheet_for(script) {
            self.touched.insert(((file, sheet), script), true);
            (
                Destination::Known(file),
                now.files[file].sheets[sheet].sheet.tab.clone().unwrap_or_default(),
            )
        } else {
            let format = self.usual_format();
            let workbooks = now
                .files
                .iter()
                .enumerate()
                .filter(|(_, file)| format.is_workbook() && file.format == format);
            let workbook = workbooks
                .max_by_key(|(_, file)| rows_in(file))
                .map(|(file, _)| Destination::Known(file));
            let number = now.catalog.scripts().iter().position(|other| other.name == script);
            entries.extend(now.catalog.range_of(script));
            (
                workbook.unwrap_or_else(|| Destination::New(script.into())),
                tab_for(script, number.unwrap_or(0) + 1),
            )
        };
        self.added.extend(entries.into_iter().map(|index| (index, place.clone())));
        Ok(())
    }

    /// A sheet that has rows of a script, or else one that is named after it.
    fn sheet_for(&self, script: &str) -> Option<SheetSpot> {
        let now = self.now;
        let is_live = |home| matches!(home, Home::Sure(_) | Home::Doubtful(_) | Home::Stale);
        let mut rows = now.rows().filter(|(_, placed)| is_live(placed.home)).map(|(spot, _)| spot);
        let row = rows
            .find(|&spot| now.sheet(spot).script_of(now.row(spot)).unwrap_or(SPEAKERS) == script);
        row.map(|spot| (spot.file, spot.sheet)).or_else(|| {
            now.files.iter().enumerate().find_map(|(file, placed)| {
                Some((
                    file,
                    placed.sheets.iter().position(|sheet| sheet.script.to_lowercase() == script)?,
                ))
            })
        })
    }

    /// Gives all of a script's rows in a sheet the ids that their lines have now, if any is out of
    /// date or rows are added. The ids of two versions could not be told apart by other tools.
    fn bring_up_to_date(&mut self, (file, sheet): SheetSpot, script: &str, gets_rows: bool) {
        let now = self.now;
        let own = &now.files[file].sheets[sheet];
        let mut rows = Vec::new();
        for (at, (row, placed)) in own.sheet.rows.iter().zip(&own.placed).enumerate() {
            // Without its source to be held to, a row that matches by position needs an id.
            let has_or_needs_id = row.id.is_some() || own.sheet.sources == Sources::Loose;
            let is_own = |&line: &usize| has_or_needs_id && script_of(&now.catalog[line]) == script;
            let spot = Spot { file, sheet, row: at };
            rows.extend(
                placed.home.entry().filter(is_own).map(|line| (spot, row, placed.home, line)),
            );
        }
        let is_sound = |&(_, row, home, line): &(_, _, _, usize)| {
            home == Home::Sure(line) && is_addressed_to(row, &now.catalog[line])
        };
        if script == SPEAKERS || !gets_rows && rows.iter().all(is_sound) {
            return;
        }
        let lines = rows.iter().map(|&(.., line)| line).chain(self.added.keys().copied());
        self.move_out_of_the_way(
            (file, sheet),
            script,
            &lines.map(|line| &now.catalog[line].id).collect(),
        );
        for (spot, row, home, line) in rows {
            if home == Home::Doubtful(line) && self.wanted.work_at(line).fuzzy && !row.work.fuzzy {
                self.change(spot, line, &[Part::Fuzzy]).work.to_mut().fuzzy = true;
            }
            let parts = if row.id.is_some() {
                &[Part::Address][..]
            } else {
                &[Part::Address, Part::Source]
            };
            self.change(spot, line, parts);
        }
    }

    /// Numbers the rows that have no line past all the equal lines, so that no id is there twice.
    fn move_out_of_the_way(&mut self, sheet: SheetSpot, script: &str, taken: &HashSet<&Id>) {
        let now = self.now;
        let rows = &now.files[sheet.0].sheets[sheet.1].sheet.rows;
        let mut in_use = HashSet::<_>::from_iter(rows.iter().filter_map(|row| row.id.clone()));
        let mut spare = 0;
        for (stray, spot) in &now.strays {
            let Entry { id, key, stamp: old_stamp, .. } = &stray.entry;
            if (spot.file, spot.sheet) != sheet
                || stray.entry.script != script
                || now.row(*spot).id.is_none()
            {
                continue;
            }
            let first_equal = now
                .catalog
                .script(script)
                .and_then(|text| text.index_of(Key { number: 1, ..*key }));
            let Some(stamp) = first_equal.and_then(|line| now.catalog[line].stamp) else {
                continue;
            };
            let is_moved = *old_stamp == Some(stamp) && key.number > stamp.equals;
            let is_in_the_way = if stray.is_aside { taken.contains(id) } else { !is_moved };
            if is_in_the_way {
                let is_free =
                    |id: &Id| now.catalog.entry(id).is_none() && in_use.insert(id.clone());
                let entry = with_free_id(
                    Entry { stamp: Some(stamp), ..stray.entry.clone() },
                    &mut spare,
                    is_free,
                );
                let mut edit =
                    edit_at(now, *spot, Cow::Owned(entry), Work::clone(&now.row(*spot).work));
                edit.target =
                    Target::Row { index: now.row(*spot).index, parts: vec![Part::Address] };
                self.changed.insert(*spot, edit);
            }
        }
    }
}

/// An edit that changes no part yet.
fn edit_at<'a>(
    translation: &'a Translation,
    spot: Spot,
    entry: Cow<'a, Entry>,
    work: Work,
) -> Edit<'a> {
    let tab = translation.sheet(spot).sheet.tab.as_deref().unwrap_or_default();
    let target = Target::Row { index: translation.row(spot).index, parts: Vec::new() };
    Edit { target, ..Edit::new(tab, entry, Cow::Owned(work)) }
}

fn is_addressed_to(row: &Row, line: &Entry) -> bool {
    row.id.as_ref() == Some(&line.id)
        && row.line.is_none_or(|at| at == line.line)
        && row.stamp.is_none_or(|stamp| Some(stamp) == line.stamp)
}

/// The name of an entry's file or sheet.
fn script_of(entry: &Entry) -> &str {
    if entry.kind == EntryKind::Name { SPEAKERS } else { &entry.script }
}

fn rows_in(file: &PlacedFile) -> usize {
    file.sheets.iter().map(|sheet| sheet.placed.len()).sum()
}
