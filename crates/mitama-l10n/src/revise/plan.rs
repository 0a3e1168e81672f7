//! Finds the records that a change goes into.

use super::{Edit, Field, ReviseError, RevisedFile, Spot};
use crate::export::Part;
use crate::format::SPEAKERS;
use crate::record::Row;
use crate::work::Work;
use crate::{Entry, Format, Translation};
use std::borrow::Cow;

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub edits: Vec<(Spot, Edit<'a>)>,
    pub new_file: Option<RevisedFile>,
}

impl Translation<'_> {
    /// Puts a row wherever its entry stands, or else adds it beside the others of its script.
    pub(super) fn plan_entry<'a>(
        &'a self,
        index: usize,
        row: impl Fn() -> Row<'a>,
        fields: &[Field],
    ) -> Result<Plan<'a>, ReviseError> {
        let spots = &self.slots[index].spots;
        if !spots.is_empty() {
            let edits = spots.iter().map(|&spot| self.edit(spot, row(), fields)).collect();
            return Ok(Plan { edits, new_file: None });
        }
        let script = &self.catalog.entries[index].script;
        let all = self.catalog.range_of(script).unwrap_or_default();
        let row_of = |entry| if entry == index { row() } else { self.bare_row(entry) };
        let neighbour = all.clone().find_map(|entry| self.slots[entry].spots.first());
        let sheet = neighbour.map(|spot| spot.sheet).or(self.shelf.sheet_named(script));
        self.check_for_adding(sheet)?;
        let Some(sheet) = sheet else {
            let format = self.shelf.usual_format();
            let files =
                format.write(self, &[Part { name: script, rows: all.map(row_of).collect() }]);
            let bytes =
                files.map_err(|error| ReviseError::Refused(error.to_string()))?.remove(0).bytes;
            let file = RevisedFile { label: None, stem: script.clone(), format, bytes };
            return Ok(Plan { edits: Vec::new(), new_file: Some(file) });
        };
        // Equal lines are told apart by counting them, so they are added together.
        let is_equal = |&entry: &usize| {
            self.catalog.keys[entry].hash == self.catalog.keys[index].hash
                && self.slots[entry].spots.is_empty()
        };
        let add = |entry| self.edit(Spot { sheet, index: None }, row_of(entry), fields);
        Ok(Plan { edits: all.filter(is_equal).map(add).collect(), new_file: None })
    }

    /// Changes the entry of the speaker of the line `first`, and each line that repeats the old name.
    pub(super) fn plan_name(
        &self,
        first: usize,
        id: &str,
        name: Option<String>,
    ) -> Result<Plan<'_>, ReviseError> {
        let entries = &self.catalog.entries;
        let speaker = entries[first].speaker.clone().unwrap_or_default();
        let line = |index| Row { name: name.clone(), has_own_name: true, ..self.bare_row(index) };
        let repeats = |&index: &usize| {
            entries[index].speaker == entries[first].speaker
                && self.slots[index].name.is_some()
                && self.own_name(index).is_none()
        };
        let mut plan = Plan::default();
        for index in (first..entries.len()).filter(repeats) {
            let spots = self.slots[index].spots.iter();
            plan.edits.extend(spots.map(|&spot| self.edit(spot, line(index), &[Field::Name])));
        }

        let mut spots = self.shelf.speakers.get(&speaker).cloned().unwrap_or_default();
        if spots.is_empty() && plan.edits.is_empty() && name.is_some() {
            let is_po = |&sheet: &usize| {
                self.shelf.files[self.shelf.sheets[sheet].file].format == Format::Po
            };
            let Some(sheet) = self.shelf.sheet_named(SPEAKERS).filter(is_po) else {
                // The first name that a line gives its speaker serves for all the others.
                return self.plan_entry(first, || line(first), &[Field::Name]);
            };
            self.check_for_adding(Some(sheet))?;
            spots.push(Spot { sheet, index: None });
        }
        let entry = Entry {
            id: id.into(),
            text: speaker,
            speaker: None,
            voices: Vec::new(),
            ..entries[first].clone()
        };
        let mut work = Work::default();
        work.set_text(name.clone());
        for spot in spots {
            let (entry, work) = (Cow::Owned(entry.clone()), Cow::Owned(work.clone()));
            let row = Row { entry, work, name: None, ..self.bare_row(first) };
            plan.edits.push(self.edit(spot, row, &[Field::Text, Field::Fuzzy]));
        }
        Ok(plan)
    }

    fn edit<'a>(&'a self, spot: Spot, row: Row<'a>, fields: &[Field]) -> (Spot, Edit<'a>) {
        let tab = &self.shelf.sheets[spot.sheet].name;
        (spot, Edit { tab, index: spot.index, row, fields: fields.into() })
    }

    /// An entry may seem to be missing only because its file was not read whole.
    fn check_for_adding(&self, sheet: Option<usize>) -> Result<(), ReviseError> {
        let own = sheet.map(|sheet| self.shelf.sheets[sheet].file);
        let files = self.shelf.files.iter().enumerate();
        let mut files = files.filter(|&(file, _)| own.is_none_or(|own| own == file));
        match files.find_map(|(_, file)| file.error.as_ref()) {
            Some(error) => Err(ReviseError::Refused(format!("first mend {error}"))),
            None => Ok(()),
        }
    }
}
