//! A team's acts, and what the model remembers of them.

use crate::game::{Game, Line, SCRIPTS};
use crate::{Dice, outside};
use mitama_project::{
    Column, Entry, Format, Id, Options, Problem, Project, Settings, Source, Work,
};
use rand_pcg::Pcg32;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMATS: [Format; 3] = [Format::Json, Format::Po, Format::Xlsx];
pub const HISTORY: &str = "mitama-history";

/// What a text can be typed for.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Line(Line),
    Speaker(String),
}

/// One text. No two are alike.
#[derive(Debug)]
pub struct Typed {
    pub text: String,
    pub column: Column,
    /// Where it was typed, and in which column, as the diary has it.
    pub position: String,
    /// What it was typed for, and then each line that it was shown on as doubtful.
    pub owners: Vec<Owner>,
    /// The ids of those, without their numbers.
    pub ids: Vec<String>,
    /// Nobody has knowingly replaced it.
    pub is_wanted: bool,
    /// Something has happened that could rightly take it from its place.
    pub is_disturbed: bool,
    pub is_named: bool,
    /// It has been offered back since it was last in the files.
    pub was_offered: bool,
    /// Somebody emptied the column that it was typed in, while it was there.
    pub was_cleared: bool,
    /// Somebody has marked it as needing work, and has not taken that back.
    pub is_marked: bool,
}

pub struct Team {
    dice: Dice,
    desk: tempfile::TempDir,
    pub game: Game,
    pub project: Project,
    pub folder: PathBuf,
    /// Without one, texts are as if typed in another editor.
    pub keeps_history: bool,
    /// What the folder held before each act.
    copies: Vec<outside::Files>,
    /// Those from this one on are of the present folder.
    first_own_copy: usize,
    /// The files may be for an earlier version of a script.
    is_behind: bool,
    /// The lines of each version that has been edited.
    pub earlier_lines: Vec<Line>,
    /// No other program has saved over a file.
    pub is_intact: bool,
    pub typed: Vec<Typed>,
    /// The warnings of the latest act.
    pub warnings: Vec<Problem>,
    pub diary: Vec<String>,
    pub tally: BTreeMap<&'static str, usize>,
}

impl Team {
    pub fn new(seed: u64) -> Self {
        let (mut dice, desk) = (Dice(Pcg32::new(seed, 932)), tempfile::tempdir().unwrap());
        let (game, format) =
            (Game::new(seed.is_multiple_of(2), &mut dice), FORMATS[(seed % 3) as usize]);
        write_game(&game, desk.path());
        let project = Project::open(desk.path().join("game"), Options::default()).unwrap();
        let folder = desk.path().join("work");
        project.export(format, &[]).unwrap().write(&folder).unwrap();
        let keeps_history = dice.below(4) > 0;
        let diary = vec![format!(
            "{format:?}, history: {keeps_history}, {:?}",
            [0, 1].map(|at| spelt(game.lines(at)))
        )];
        let (copies, typed, warnings, tally) = Default::default();
        let mut team = Self {
            dice,
            desk,
            game,
            project,
            folder,
            keeps_history,
            copies,
            first_own_copy: 0,
            is_behind: false,
            earlier_lines: Vec::new(),
            is_intact: true,
            typed,
            warnings,
            diary,
            tally,
        };
        team.project = team.open();
        team
    }

    pub fn open(&self) -> Project {
        let mut project = Project::open(self.desk.path().join("game"), Options::default()).unwrap();
        project.read_translation(&Source::folder(&self.folder), Settings::default()).unwrap();
        project
    }

    /// Each entry of the game as the product has it, with what it really is.
    pub fn entries(&self) -> Vec<(Entry, Owner)> {
        let mut entries = Vec::new();
        for (at, script) in SCRIPTS.into_iter().enumerate() {
            let own = Vec::from_iter(self.project.entries().filter(|entry| entry.script == script));
            assert_eq!(own.len(), self.game.lines(at).len());
            for (entry, line) in own.into_iter().zip(self.game.lines(at)) {
                assert_eq!((entry.speaker.as_deref(), &entry.source), (line.speaker, &line.text));
                entries.push((entry, Owner::Line(line.clone())));
            }
        }
        let names = ["澪", "楓"]
            .into_iter()
            .filter_map(|name| self.project.entry(&format!("v1-speaker:{name}")));
        entries.extend(names.map(|entry| (entry.clone(), Owner::Speaker(entry.source))));
        entries
    }

    pub fn act(&mut self) {
        self.copies.push(outside::read(&self.folder));
        self.warnings.clear();
        let act = match self.dice.below(22) {
            0..7 => self.save("type"),
            7 => self.save("clear"),
            8 => self.save("rename a speaker"),
            9 => self.save("mark fuzzy"),
            10..15 => self.edit_script(),
            15 => self.save_from_outside("save an older copy"),
            16 => self.save_from_outside("save half a file"),
            17 => self.merge("merge"),
            18 => self.merge("change format"),
            19 => self.restart(),
            _ => self.work_apart(),
        };
        *self.tally.entry(act).or_default() += 1;
        self.drop_history();
    }

    fn drop_history(&mut self) {
        if !self.keeps_history && std::fs::remove_dir_all(self.folder.join(HISTORY)).is_ok() {
            self.project = self.open();
        }
    }

    fn save(&mut self, act: &'static str) -> &'static str {
        let is_wanted = |(_, owner): &(Entry, Owner)| match owner {
            Owner::Line(_) => act != "rename a speaker",
            Owner::Speaker(_) => act != "type",
        };
        let entries = Vec::from_iter(self.entries().into_iter().filter(is_wanted));
        if entries.is_empty() {
            return self.restart();
        }
        let (entry, owner) = self.dice.pick(&entries);
        let column = match self.dice.pick(&[
            Column::Tl,
            Column::Tl,
            Column::Tl,
            Column::Tlc,
            Column::Edit,
            Column::Name,
            Column::Notes,
        ]) {
            _ if entry.kind == "name" => Column::Tl,
            Column::Name if entry.speaker.is_none() => Column::Tl,
            column => column,
        };
        let base = self.project.line(&entry.id).unwrap().work;
        let mut mine = base.clone();
        match act {
            "mark fuzzy" => mine.fuzzy = !base.fuzzy && base != Work::default(),
            "clear" => mine[column] = None,
            _ => mine[column] = Some(format!("Text{}x", self.diary.len())),
        }
        let position = format!(" {} {column:?} ", entry.position());
        self.diary.push(format!("{act}{position}{:?}", mine[column]));
        let saved = self.project.save_line(&entry.id, &base, &mine);
        let saved = saved.unwrap_or_else(|error| panic!("{error}\n{}", self.diary.join("\n")));
        assert_eq!(
            (&saved[column], saved.fuzzy),
            (&mine[column], mine.fuzzy),
            "{}",
            self.diary.join("\n")
        );

        for typed in self.typed.iter_mut().filter(|_| base[column] != mine[column]) {
            let is_replaced = base[column].as_ref().is_some_and(|old| old.contains(&typed.text));
            let is_passed_over = typed.column == column && typed.owners.contains(&owner);
            typed.is_wanted &= !is_replaced && !is_passed_over;
            typed.was_cleared |= is_replaced && is_passed_over && act == "clear";
        }
        let is_marked = |typed: &&mut Typed| mine.text("") == Some(&typed.text);
        if let Some(typed) = self.typed.iter_mut().find(is_marked).filter(|_| act == "mark fuzzy") {
            typed.is_marked = mine.fuzzy;
        }
        if let Some(text) = mine[column].clone().filter(|_| base[column] != mine[column]) {
            let (owners, ids) = (vec![owner], vec![without_number(&entry.id).into()]);
            self.typed.push(Typed {
                text,
                column,
                position,
                owners,
                ids,
                is_wanted: true,
                is_disturbed: false,
                is_named: false,
                was_offered: false,
                was_cleared: false,
                is_marked: false,
            });
        }
        act
    }

    fn edit_script(&mut self) -> &'static str {
        let script = self.dice.below(SCRIPTS.len());
        let before = self.game.lines(script).to_vec();
        let Some(act) = self.game.edit(script, &mut self.dice) else {
            return "skip an edit that cannot be told";
        };
        let after = self.game.lines(script);
        self.diary.push(format!("{act} in {}: {}", SCRIPTS[script], spelt(after)));
        for typed in &mut self.typed {
            typed.is_disturbed |= match &typed.owners[0] {
                Owner::Line(line) => {
                    let has_equals =
                        before.iter().chain(after).any(|other| other.equals(line) && other != line);
                    before.contains(line) && (has_equals || !after.contains(line))
                }
                // The lines that showed the name may be gone.
                Owner::Speaker(speaker) => before.iter().any(|line| line.speaker == Some(speaker)),
            };
        }
        self.is_behind = true;
        self.earlier_lines.extend(before);
        write_game(&self.game, self.desk.path());
        assert!(self.project.refresh().unwrap());
        act
    }

    fn save_from_outside(&mut self, act: &'static str) -> &'static str {
        let copies = &self.copies[self.first_own_copy..];
        let files = if act == "save half a file" {
            copies.last().unwrap().clone()
        } else {
            self.dice.pick(copies)
        };
        let (name, mut bytes) = self.dice.pick(&Vec::from_iter(files));
        if act == "save half a file" {
            bytes = outside::half(&name, &bytes, &mut self.dice);
        }
        let (firm, marked) = (self.firm_texts(), self.marked_texts());
        outside::write(&self.folder, &name, &bytes);
        self.diary.push(format!("{act}: {name}"));
        self.is_intact = false;
        self.is_behind |= act == "save an older copy";
        for typed in &mut self.typed {
            typed.is_disturbed = true;
            typed.is_wanted &= self.keeps_history;
        }
        // The toolkit may be running meanwhile, or not.
        match self.dice.below(2) {
            0 => self.project = self.open(),
            _ => assert!(!self.project.refresh().unwrap()),
        }
        self.check_cleared_texts(&firm)
            .and_then(|()| self.check_marks(&marked))
            .unwrap_or_else(|fault| panic!("{fault}\n{}", self.diary.join("\n")));
        act
    }

    /// A colleague's folder is a copy from some time ago, in whatever format it had then.
    fn merge(&mut self, act: &'static str) -> &'static str {
        let [theirs, merged] = ["theirs", "merged"]
            .map(|name| self.desk.path().join(format!("{name}{}", self.copies.len())));
        let mut from = vec![Source::folder(&self.folder)];
        if act == "merge" {
            self.dice
                .pick(&self.copies)
                .iter()
                .for_each(|(name, bytes)| outside::write(&theirs, name, bytes));
            from.insert(self.dice.below(2), Source::folder(theirs));
            self.typed.iter_mut().for_each(|typed| typed.is_disturbed = true);
        }
        let format = self.dice.pick(&FORMATS);
        self.diary.push(format!("{act} to {format:?}"));
        let firm = self.firm_texts();
        let export = self.project.untranslated().export(format, &from);
        let export = export.unwrap_or_else(|error| panic!("{error}\n{}", self.diary.join("\n")));
        export.write(&merged).unwrap();
        self.is_behind = false;
        (self.folder, self.warnings, self.first_own_copy) =
            (merged, export.problems, self.copies.len());
        self.project = self.open();
        for (cell, new) in self.firm_texts() {
            let is_replaced =
                |text: &str| self.typed.iter().any(|one| one.text == text && !one.is_wanted);
            let is_undone =
                firm.get(&cell).is_some_and(|old| !is_replaced(old) && is_replaced(&new));
            assert!(
                !(is_undone && self.keeps_history),
                "`{new}` is back\n{}",
                self.diary.join("\n")
            );
        }
        act
    }

    /// Two people change copies of the folder, and the second may have a newer script.
    fn work_apart(&mut self) -> &'static str {
        let [base, other] = ["base", "other"]
            .map(|name| self.desk.path().join(format!("{name}{}", self.copies.len())));
        [&base, &other].into_iter().for_each(|copy| outside::copy(&self.folder, copy));
        let mut sides = [self.folder.clone(), other];
        sides.rotate_left(self.dice.below(2));

        let known = self.typed.len();
        self.work_in(&sides[0], false);
        let mut apart = self.typed.split_off(known);
        self.typed.iter_mut().for_each(|typed| typed.is_disturbed = true);
        let edits_script = self.dice.below(3) == 0;
        self.work_in(&sides[1], edits_script);
        for typed in self.typed[known..].iter_mut().chain(&mut apart) {
            let is_shared =
                |other: &String| self.diary.iter().filter(|line| line.contains(other)).count() > 1;
            // Without the game, a merge cannot always tell which equal line an older row was for, nor
            // whose name a row shows after damage or a change of speaker.
            let is_ambiguous = match &typed.owners[0] {
                Owner::Line(line) => {
                    self.is_behind && has_had_equals(&self.game, &self.earlier_lines, line)
                }
                Owner::Speaker(_) => {
                    !self.is_intact
                        || self.diary.iter().any(|act| act.starts_with("change a speaker"))
                }
            };
            typed.is_disturbed |= edits_script
                || is_ambiguous
                || typed.column == Column::Name
                || is_shared(&typed.position);
        }
        self.typed.append(&mut apart);

        sides.rotate_left(self.dice.below(2));
        self.diary.push(format!("merge {} into {}", sides[1].display(), sides[0].display()));
        let merged = mitama_project::merge(&base, &sides[0], &sides[1]);
        self.warnings = merged.unwrap_or_else(|error| panic!("{error}\n{}", self.diary.join("\n")));
        self.folder.clone_from(&sides[0]);
        self.project = self.open();
        if self.warnings.is_empty() {
            "merge three ways"
        } else {
            "merge three ways, with a conflict"
        }
    }

    fn work_in(&mut self, folder: &Path, edits_script: bool) {
        self.diary.push(format!("work in {}", folder.display()));
        self.folder = folder.into();
        self.project = self.open();
        for step in 0..1 + self.dice.below(5) {
            let act = self.dice.pick(&[
                "type",
                "type",
                "type",
                "clear",
                "rename a speaker",
                "mark fuzzy",
            ]);
            _ = if edits_script && step == 0 { self.edit_script() } else { self.save(act) };
            self.drop_history();
            self.check().unwrap_or_else(|fault| panic!("{fault}\n{}", self.diary.join("\n")));
        }
    }

    /// The texts that are on the lines that they were typed for, by entry and stage.
    pub fn firm_texts(&self) -> BTreeMap<(Id, Column), String> {
        let mut texts = BTreeMap::new();
        for (entry, owner) in self.entries() {
            let work = self.project.line(&entry.id).unwrap().work;
            let is_at_home = |typed: &&Typed| {
                typed.owners == [owner.clone()] && work[typed.column].as_ref() == Some(&typed.text)
            };
            for typed in self.typed.iter().filter(is_at_home).filter(|_| !work.fuzzy) {
                texts.insert((entry.id.clone(), typed.column), typed.text.clone());
            }
        }
        texts
    }

    /// The texts that count on their own lines, and that bear a person's fuzzy mark.
    fn marked_texts(&self) -> Vec<(Id, String)> {
        let marked = |(entry, owner): (Entry, Owner)| {
            let work = self.project.line(&entry.id)?.work;
            let typed = self.typed.iter().find(|typed| work.text("") == Some(&typed.text))?;
            let is_at_home = typed.owners == [owner] && self.is_traceable(typed);
            (work.fuzzy && typed.is_marked && is_at_home).then(|| (entry.id, typed.text.clone()))
        };
        self.entries().into_iter().filter_map(marked).collect()
    }

    fn restart(&mut self) -> &'static str {
        self.project = self.open();
        let missing = self.project.missing().to_vec();
        self.diary.push(format!("restart, and restore {}", missing.len()));
        for lost in &missing {
            let line = lost.id.as_ref().and_then(|id| self.project.line(id));
            let replaced = line.and_then(|line| line.work[lost.event.column].clone());
            let replaced = replaced.filter(|_| lost.present != lost.event.text).unwrap_or_default();
            self.typed
                .iter_mut()
                .for_each(|typed| typed.is_wanted &= !replaced.contains(&typed.text));
        }
        self.project
            .restore(&missing)
            .unwrap_or_else(|error| panic!("{error}\n{}", self.diary.join("\n")));
        for lost in missing.iter().filter(|lost| lost.id.is_some()) {
            let (work, column) =
                (self.project.line(lost.id.as_ref().unwrap()).unwrap().work, lost.event.column);
            let is_emptied = work[column].is_none() || work.rivals().contains(&(column, None));
            let holds = |column| {
                work[column]
                    .as_ref()
                    .zip(lost.event.text.as_ref())
                    .is_some_and(|(own, text)| own.contains(text))
            };
            let is_back = holds(column) || holds(Column::Notes);
            assert!(
                if lost.event.text.is_some() { is_back } else { is_emptied },
                "{lost:?} {work:?}"
            );
        }
        "restart and restore"
    }
}

pub fn has_had_equals(game: &Game, earlier: &[Line], line: &Line) -> bool {
    let mut lines = (0..SCRIPTS.len()).flat_map(|at| game.lines(at)).chain(earlier);
    lines.any(|other| other.equals(line) && other != line)
}

pub fn without_number(id: &str) -> &str {
    id.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn write_game(game: &Game, desk: &Path) {
    game.files().iter().for_each(|(name, bytes)| outside::write(&desk.join("game"), name, bytes));
}

fn spelt(lines: &[Line]) -> String {
    let spell = |line: &Line| {
        format!("{}{}#{}", line.speaker.unwrap_or_default(), line.text, line.identity)
    };
    Vec::from_iter(lines.iter().map(spell)).join(" ")
}
