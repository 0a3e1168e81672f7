//! Holds the product to what the model knows.

use crate::outside;
use crate::team::{HISTORY, Owner, Team, Typed, has_had_equals, without_number};
use mitama_project::{Column, Format, Id, Line, Missing, Problem};
use std::collections::BTreeMap;

impl Team {
    pub fn check(&mut self) -> Result<(), String> {
        let entries = self.entries().into_iter();
        let lines = Vec::from_iter(
            entries.map(|(entry, owner)| (self.project.line(&entry.id).unwrap(), owner)),
        );
        let restarted = self.open();
        if let Some((line, _)) =
            lines.iter().find(|(line, _)| restarted.line(&line.entry.id).as_ref() != Some(line))
        {
            return Err(format!(
                "a restart turns {line:?} into {:?}",
                restarted.line(&line.entry.id)
            ));
        }
        let mut problems = self.project.status().unwrap().findings;
        if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
            return Err(error.to_string());
        }
        // The history may not know that a text was replaced after an edit of the script had moved it.
        let may_be_offered = |one: &&Typed| {
            one.is_wanted
                || match &one.owners[0] {
                    own @ Owner::Line(line) => {
                        lines.iter().all(|(_, owner)| owner != own)
                            || has_had_equals(&self.game, &self.earlier_lines, line)
                    }
                    Owner::Speaker(_) => !self.earlier_lines.is_empty(),
                }
        };
        let is_wanted = |text: &String| {
            self.typed.iter().filter(may_be_offered).any(|one| text.contains(&one.text))
        };
        let mut offered = self.project.missing().iter().filter_map(|lost| lost.event.text.as_ref());
        if let Some(text) = offered.find(|text| self.is_intact && !is_wanted(text)) {
            return Err(format!("`{text}` is offered back, though somebody replaced it"));
        }
        let is_placed =
            |lost: &&Missing| self.is_intact && self.earlier_lines.is_empty() && lost.id.is_some();
        if let Some(lost) = self.project.missing().iter().find(is_placed) {
            return Err(format!("{lost:?} is offered back, though nothing was lost"));
        }
        problems.extend(self.warnings.clone());
        lines.iter().try_for_each(|(line, owner)| self.check_line(line, owner, &problems))?;
        self.check_texts(&lines, &problems)
    }

    /// Whether the history can always tell which line it was typed for.
    pub fn is_traceable(&self, typed: &Typed) -> bool {
        match &typed.owners[0] {
            Owner::Line(line) => {
                self.earlier_lines.is_empty()
                    || !has_had_equals(&self.game, &self.earlier_lines, line)
            }
            Owner::Speaker(_) => true,
        }
    }

    /// A marked text that an older copy has made firm is named.
    pub fn check_marks(&self, marked: &[(Id, String)]) -> Result<(), String> {
        for (id, text) in marked.iter().filter(|_| self.keeps_history) {
            let work = self.project.line(id).unwrap().work;
            let names_it = |lost: &Missing| lost.id.as_ref() == Some(id);
            if !work.fuzzy
                && work.text("") == Some(text)
                && !self.project.missing().iter().any(names_it)
            {
                return Err(format!("`{text}` has lost its mark with no notice"));
            }
        }
        Ok(())
    }

    /// A cleared text that an older copy has brought back is named. `before` is what was firm until then.
    pub fn check_cleared_texts(
        &self,
        before: &BTreeMap<(Id, Column), String>,
    ) -> Result<(), String> {
        for (cell, text) in self.firm_texts() {
            let was_cleared =
                |typed: &Typed| typed.text == text && typed.was_cleared && self.is_traceable(typed);
            let is_back = before.get(&cell) != Some(&text) && self.typed.iter().any(was_cleared);
            let names_it =
                |lost: &Missing| (lost.id.as_ref(), lost.event.column) == (Some(&cell.0), cell.1);
            if is_back
                && self.keeps_history
                && cell.1 != Column::Notes
                && !self.project.missing().iter().any(names_it)
            {
                return Err(format!("`{text}` was cleared, and is back with no notice"));
            }
        }
        Ok(())
    }

    /// No text is on a line that it was not typed for, unless it came there as fuzzy and was named.
    fn check_line(
        &mut self,
        line: &Line,
        owner: &Owner,
        problems: &[Problem],
    ) -> Result<(), String> {
        let is_named = |codes: &[&str]| {
            problems.iter().any(|problem| {
                // A merge names a row by its id in the file, which may be for an earlier script.
                let is_its_id = |id: &Id| {
                    *id == line.entry.id
                        || problem.code == "disputed"
                            && without_number(id) == without_number(&line.entry.id)
                };
                problem.id.as_ref().is_some_and(is_its_id) && codes.contains(&problem.code.name())
            })
        };
        let speaker = line.entry.speaker.clone().map(Owner::Speaker);
        let columns = Column::ALL.into_iter().filter(|&column| column != Column::Notes);
        let texts = columns.filter_map(|column| Some((column, line.work[column].as_ref()?)));
        for (column, text) in texts.chain(line.name.as_ref().map(|name| (Column::Name, name))) {
            let typed = self.typed.iter_mut().find(|typed| typed.text == *text);
            let typed = typed.ok_or_else(|| format!("nobody typed `{text}`"))?;
            let is_speakers_name =
                column == Column::Name && Some(&typed.owners[0]) == speaker.as_ref();
            if is_speakers_name || typed.column == column && typed.owners.contains(owner) {
                continue;
            }
            if !(typed.column == column
                && line.work.fuzzy
                && is_named(&["equal-lines", "carried-over", "disputed"]))
            {
                return Err(format!("{typed:?} is in {column:?} of {owner:?}: {:?}", line.work));
            }
            typed.owners.push(owner.clone());
            typed.ids.push(without_number(&line.entry.id).into());
        }
        Ok(())
    }

    /// Each text is in its place, or it is kept and named. One that was replaced is in the history.
    fn check_texts(&mut self, lines: &[(Line, Owner)], problems: &[Problem]) -> Result<(), String> {
        let all = |files: Vec<Vec<u8>>| String::from_utf8(files.concat()).unwrap();
        let mut export = self.project.export(Format::Json, &[]).unwrap().files;
        export.retain(|name, _| name.extension().is_some_and(|extension| extension == "json"));
        let in_files = all(export.into_values().collect());
        let in_history = all(outside::read(&self.folder.join(HISTORY)).into_values().collect());

        for typed in &mut self.typed {
            if self.keeps_history && !in_history.contains(&typed.text) {
                return Err(format!("the history lacks {typed:?}"));
            }
            if !typed.is_wanted {
                continue;
            }
            let holds = |line: &Line| {
                line.work[typed.column]
                    .as_ref()
                    .is_some_and(|text| text.lines().any(|text| text == typed.text))
            };
            let holder =
                lines.iter().find(|(line, owner)| holds(line) && typed.owners.contains(owner));
            let is_missing = self.project.missing().iter().any(|lost| {
                let mut texts =
                    lost.rivals.iter().chain([&lost.event]).flat_map(|event| &event.text);
                texts.any(|text| text.contains(&typed.text))
            });
            typed.is_named |= problems.iter().any(|problem| names(problem, typed));
            typed.was_offered = is_missing || typed.was_offered && !in_files.contains(&typed.text);
            let outcome = match holder {
                Some((_, owner)) if *owner == typed.owners[0] => "found in place",
                _ if !typed.is_disturbed => {
                    return Err(format!("{typed:?} has left its place for no reason"));
                }
                Some(_) => "found in doubt",
                None if typed.was_offered && typed.is_named => "found missing",
                None if in_files.contains(&typed.text) && typed.is_named => "found aside",
                None => {
                    return Err(format!(
                        "{typed:?} is lost or unnamed; in the files: {}",
                        in_files.contains(&typed.text)
                    ));
                }
            };
            *self.tally.entry(outcome).or_default() += 1;
        }
        Ok(())
    }
}

fn names(problem: &Problem, typed: &Typed) -> bool {
    let is_about_it =
        problem.id.as_ref().is_some_and(|id| typed.ids.iter().any(|own| own == without_number(id)));
    match problem.code.name() {
        "vanished" | "merged" => problem.message.contains(&typed.text),
        "disputed" => is_about_it || problem.message.contains(&typed.text),
        // A speaker's name goes with any of their lines.
        "stale" | "equal-lines" | "carried-over" => {
            is_about_it || matches!(typed.owners[0], Owner::Speaker(_))
        }
        _ => false,
    }
}
