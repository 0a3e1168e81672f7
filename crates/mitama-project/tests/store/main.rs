//! A team's folder, used as teams use it.

mod columns;
mod drafts;
mod formatting;
mod glossary;
mod history;
mod identity;
mod kept_workbooks;
mod limits;
mod lost_changes;
mod merging;
mod other_tools;
mod repeats;
mod review;
mod saving;
mod spelling;
mod three_way;
mod workbooks;

use mitama_project::{Column, Error, Format, Id, Options, Project, Settings, Source, Work};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const FORMATS: [Format; 3] = [Format::Json, Format::Po, Format::Xlsx];

/// A game with one script, and its translation.
struct Team {
    desk: tempfile::TempDir,
    folder: PathBuf,
    project: Project,
}

impl Team {
    /// `;` stands for a line end.
    fn new(script: &str, format: Format) -> Self {
        let desk = tempfile::tempdir().unwrap();
        let (project, folder) = (game(script), desk.path().join("work"));
        project.export(format, &[]).unwrap().write(&folder).unwrap();
        let mut team = Self { desk, folder, project };
        team.restart();
        team
    }

    fn restart(&mut self) {
        self.project.read_translation(&Source::folder(&self.folder), Settings::default()).unwrap();
    }

    fn change_script(&mut self, script: &str) {
        self.project = game(script);
        self.restart();
    }

    /// Merges into a new folder, and gives the codes of the warnings.
    fn merge(&mut self, format: Format) -> Vec<&'static str> {
        let folders = [self.folder.clone()];
        self.merge_from(format, &folders)
    }

    fn merge_from(&mut self, format: Format, folders: &[PathBuf]) -> Vec<&'static str> {
        let from = Vec::from_iter(folders.iter().map(Source::folder));
        let export = self.project.untranslated().export(format, &from).unwrap();
        self.folder = tempfile::tempdir_in(&self.desk).unwrap().keep();
        export.write(&self.folder).unwrap();
        self.restart();
        export.problems.iter().map(|problem| problem.code.name()).collect()
    }

    fn id(&self, line: usize) -> Id {
        self.project.entries().nth(line).unwrap().id
    }

    /// The empty text clears the column.
    fn try_typing(&mut self, id: &str, column: Column, text: &str) -> Result<(), Error> {
        let base = self.project.line(id).unwrap().work;
        let mut mine = base.clone();
        mine[column] = Some(text.into()).filter(|_| !text.is_empty());
        self.project.save_line(id, &base, &mine).map(drop)
    }

    fn type_in(&mut self, line: usize, column: Column, text: &str) {
        self.try_typing(&self.id(line), column, text).unwrap();
    }

    fn translate(&mut self, line: usize, text: &str) {
        self.type_in(line, Column::Tl, text);
    }

    fn mark(&mut self, line: usize, fuzzy: bool) {
        let (base, mut mine) = (self.work(line), self.work(line));
        mine.fuzzy = fuzzy;
        self.project.save_line(&self.id(line), &base, &mine).unwrap();
    }

    fn rename(&mut self, speaker: &str, name: &str) {
        self.try_typing(&format!("v1-speaker:{speaker}"), Column::Tl, name).unwrap();
    }

    /// The script that a patch would have after a restart.
    fn patched(&self) -> String {
        let mut fresh = self.project.untranslated();
        fresh.read_translation(&Source::folder(&self.folder), Settings::default()).unwrap();
        let script = fresh.patch().unwrap().files.into_values().next().unwrap();
        String::from_utf8(script).unwrap().trim_matches(['\u{FEFF}', '\n']).replace('\n', ";")
    }

    fn work(&self, line: usize) -> Work {
        self.project.line(&self.id(line)).unwrap().work
    }

    /// The messages of the findings with one code.
    fn found(&self, code: &str) -> Vec<String> {
        let findings = self.project.status().unwrap().findings.into_iter();
        findings
            .filter(|finding| finding.code == code)
            .map(|finding| finding.at.place + ": " + &finding.message)
            .collect()
    }

    /// What `status` finds, as `code: place: message`.
    fn findings(&self) -> Vec<String> {
        let findings = self.project.status().unwrap().findings;
        findings.iter().map(|finding| format!("{}: {finding}", finding.code)).collect()
    }

    #[track_caller]
    fn assert_finds(&self, words: &[&str]) {
        let findings = self.findings();
        let has_all = |finding: &String| words.iter().all(|word| finding.contains(word));
        assert!(findings.iter().any(has_all), "{words:?} are not in {findings:#?}");
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Writes a file as another program did a while ago.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.join(name);
        fs::write(&path, bytes).unwrap();
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }

    /// Edits a file while the toolkit is not running.
    fn edit(&mut self, name: &str, change: impl FnOnce(String) -> String) {
        self.write(name, change(self.text(name)));
        self.restart();
    }

    fn restore_all(&mut self) {
        let missing = self.project.missing().to_vec();
        self.project.restore(&missing).unwrap();
    }

    fn dismiss_all(&mut self) {
        let missing = self.project.missing().to_vec();
        self.project.dismiss(&missing).unwrap();
    }

    /// As if all had been typed in another editor.
    fn forget_history(&mut self) {
        fs::remove_dir_all(self.folder.join("mitama-history")).unwrap();
        self.restart();
    }
}

fn game(script: &str) -> Project {
    let mut options = Options::default();
    options.author = "tester".into();
    let script = format!("\u{FEFF}{}\n", script.replace(';', "\n"));
    Project::from_source(Source::memory([("a.txt", script)]), options).unwrap()
}

/// The file that holds the script's lines.
fn main_file(format: Format) -> String {
    if format == Format::Xlsx {
        "translation.xlsx".into()
    } else {
        format!("a.{}", format.extension())
    }
}
