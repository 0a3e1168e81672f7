//! Reads a folder of translation files.

use crate::{Error, Project};
use mitama_files::{File, Source, children, extension, resolve, safe_name};
use mitama_game::{Content, ScriptFile};
use mitama_l10n::{Format, Problem};
use mitama_script::{DiagnosticKind, Encoding};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Files that hold no translation of their own: Poedit's compiled copies, notes, and settings.
const NO_WORK: [&str; 3] = ["mo", "md", "toml"];

/// What people keep translations in, besides the formats that are read.
const OTHER_WORK: [&str; 10] =
    ["ods", "xls", "xlsm", "xlsb", "csv", "tsv", "pot", "xliff", "xlf", "numbers"];

impl Project {
    /// Takes in every `.json`, `.po` and `.xlsx` file of a source, except for those in `others`,
    /// which are known to be something else. Gives what was passed over as
    /// [litter](mitama_files::is_litter).
    ///
    /// What is wrong with them is reported by [`patch`](Self::patch) and [`export`](Self::export).
    ///
    /// # Errors
    /// If the source cannot be listed.
    pub fn read_translation(
        &mut self,
        source: &Source,
        others: &[&Path],
    ) -> Result<Vec<PathBuf>, Error> {
        let place = source.home().unwrap_or(Path::new("the translation"));
        let refusal =
            |message| Problem::error("no-translation", place.display().to_string(), message);
        if source.home().is_some_and(Path::is_file) {
            self.problems
                .push(refusal("expected the folder that holds the translation, not a file"));
            return Ok(Vec::new());
        }
        let listing = source.list()?;
        let others: HashSet<_> = others.iter().map(|path| resolve(path)).collect();
        let is_other = |file: &File| {
            !others.is_empty()
                && file.disk_path().is_some_and(|path| others.contains(&resolve(path)))
        };

        let mut found = false;
        for file in listing.iter().filter(|file| !is_other(file)) {
            let extension = extension(file.path());
            if let Some(format) = Format::from_extension(&extension) {
                found = true;
                self.read_file(file, format);
            } else if !NO_WORK.contains(&extension.as_str()) {
                self.not_read(
                    file.path(),
                    "only .json, .po and .xlsx files are; save it as one of those",
                );
            }
        }
        for folder in listing.folders().iter().filter(|folder| may_hold_work(folder)) {
            self.not_read(folder, "only the files directly in the translation's folder are");
        }
        if !found {
            self.problems.push(refusal("there is no .json, .po or .xlsx file here"));
        }
        Ok(listing.litter().into())
    }

    fn read_file(&mut self, file: &File, format: Format) {
        let label = file.path().display().to_string();
        let stem = file.path().file_stem().unwrap_or_default().to_string_lossy();
        let stem = mitama_cp932::names::respell(&stem);
        let script =
            safe_name::unescape(&stem).map_or(stem, |name| mitama_cp932::decode(&name).into());
        let problems = match file.read() {
            Ok(bytes) => self.translation_mut().read(&label, &script, format, &bytes),
            Err(error) => vec![Problem::error("unreadable", "cannot read", error.to_string())],
        };
        self.problems.extend(problems);
    }

    fn not_read(&mut self, path: &Path, rule: &str) {
        let message = format!("this is not read, as {rule}");
        self.problems.push(Problem::warning("not-read", path.display().to_string(), message));
    }

    /// The problems of the files, with their common cause where there is one.
    pub(super) fn reading_problems(&self) -> Vec<Problem> {
        let encoding = self.options.encoding.filter(|&encoding| encoding != Encoding::CP932);
        let cause = match (self.translation().review(), encoding) {
            (Some(cause), Some(encoding)) if cause.code == "all-stale" => {
                let message = format!(
                    "read as {encoding}, it has hardly any of the translation's entries: the encoding \
                     must be the one that they were exported with"
                );
                Some(Problem::error("wrong-encoding", cause.place, message))
            }
            (cause, _) => cause,
        };
        self.misread_scripts().into_iter().chain(self.problems.clone()).chain(cause).collect()
    }

    /// A script that is not read as its author meant gives a translator garbled entries.
    fn misread_scripts(&self) -> Vec<Problem> {
        let Content::Scripts(files) = self.game.content() else { return Vec::new() };
        let first_sign = |file: &ScriptFile| {
            let found = file.script.diagnostics().iter().find(|diagnostic| {
                matches!(diagnostic.kind, DiagnosticKind::InvalidBytes | DiagnosticKind::LineEnds)
            })?;
            let place = format!("{}:{}", file.name, found.line);
            Some(Problem::warning(found.kind.code(), place, &found.message))
        };
        files.iter().filter_map(first_sign).collect()
    }
}

/// A link to nowhere is listed with the folders, and has a file's name.
fn may_hold_work(folder: &Path) -> bool {
    let is_work = |path: &Path| {
        let extension = extension(path);
        Format::from_extension(&extension).is_some() || OTHER_WORK.contains(&extension.as_str())
    };
    let inside = children(folder).map(|found| found.content).unwrap_or_default();
    is_work(folder)
        || inside
            .iter()
            .any(|path| is_work(path) || !path.is_symlink() && path.is_dir() && may_hold_work(path))
}
