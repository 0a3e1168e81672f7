//! Knows a game that holds the team's own work. A script or a picture that equals the game's is left out
//! of a release, so one that is made from such a game would be incomplete, and fit nobody else's.
//!
//! A translation's text gives such a game away. Scripts and assets do not, so `patch` notes the checksum
//! of each file that it builds with them.

use super::folder::label;
use super::{Workspace, journal};
use crate::{Code, Problem};
use mitama_files::{Error, File, Source, make_folder};
use mitama_patch::ORIGINALS;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

const FOLDER: &str = "builds";
const FILE_NAME: &str = "checksums.jsonl";

/// One line of the list.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Version(u32),
    /// A file that a build started from. To undo every edit gives it back, and that is no build.
    Original(Checksum),
    Built(Checksum),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Checksum {
    /// In lower case.
    name: String,
    size: u64,
    crc32: u32,
}

impl Checksum {
    fn of(file: &File) -> Result<Self, Error> {
        Ok(Self { name: file.name().to_lowercase(), size: file.size()?, crc32: file.crc32()? })
    }
}

/// The list of one team's folder.
struct Builds {
    folder: PathBuf,
    lines: HashSet<Line>,
    /// What is still to be appended.
    pending: String,
}

impl Builds {
    /// A line that a power cut has spoilt is passed over.
    fn read(home: &Path) -> Self {
        let folder = home.join(journal::FOLDER).join(FOLDER);
        let bytes = mitama_files::read(&folder.join(FILE_NAME)).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        let lines = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        let is_cut_short = bytes.last().is_some_and(|&last| last != b'\n');
        Self { folder, lines, pending: if is_cut_short { "\n" } else { "" }.into() }
    }

    /// Archives are large, so only a file with a build's name and size is read.
    fn find_among<'f>(&self, mut files: impl Iterator<Item = &'f File>) -> Option<&'f File> {
        let sizes = HashSet::<_>::from_iter(self.lines.iter().filter_map(|line| match line {
            Line::Built(built) => Some((built.name.clone(), built.size)),
            Line::Version(_) | Line::Original(_) => None,
        }));
        let is_built = |file: &File| {
            let may_be = sizes.contains(&(file.name().to_lowercase(), file.size()?));
            Ok::<_, Error>(may_be && self.lines.contains(&Line::Built(Checksum::of(file)?)))
        };
        files.find(|file| !sizes.is_empty() && is_built(file).unwrap_or(false))
    }

    fn add(mut self, originals: &[&File], built: &[File]) -> Result<(), Error> {
        self.note(Line::Version(1));
        for file in originals {
            let checksum = Checksum::of(file)?;
            if !self.lines.contains(&Line::Built(checksum.clone())) {
                self.note(Line::Original(checksum));
            }
        }
        for file in built {
            let checksum = Checksum::of(file)?;
            if !self.lines.contains(&Line::Original(checksum.clone())) {
                self.note(Line::Built(checksum));
            }
        }
        make_folder(&self.folder)?;
        self.append().map_err(Error::io(&self.folder))
    }

    fn note(&mut self, line: Line) {
        let json = serde_json::to_string(&line).expect("it has only names and numbers");
        if self.lines.insert(line) {
            self.pending.extend([&json, "\n"]);
        }
    }

    /// Everybody has builds of their own, so git is told to leave the list alone.
    fn append(&self) -> std::io::Result<()> {
        fs::write(self.folder.join(".gitignore"), "*\n")?;
        let path = self.folder.join(FILE_NAME);
        fs::File::options().create(true).append(true).open(path)?.write_all(self.pending.as_bytes())
    }
}

impl Workspace {
    fn builds(&self) -> Option<Builds> {
        let has_more_than_text = self.has_scripts_folder() || self.assets_folder().is_some();
        self.home().filter(|_| has_more_than_text).map(Builds::read)
    }

    /// Notes the files with these names, which a build has just put into a folder.
    pub fn note_build(&self, folder: &Path, names: &[&PathBuf]) -> Option<Problem> {
        let (builds, game) = (self.builds()?, self.game.files.source().list().ok()?);
        let originals = names.iter().filter_map(|name| game.get(&name.to_string_lossy()));
        let built = Vec::from_iter(names.iter().map(|name| File::on_disk(folder.join(name))));
        let error = builds.add(&Vec::from_iter(originals), &built).err()?;
        let message =
            format!("{error}; so `release` cannot tell if you copy this build over the game");
        Some(Problem::warning(Code::NotSaved, journal::FOLDER, message))
    }

    /// Says so if the game has a patch installed, or one of this folder's builds copied over it.
    pub(super) fn patched_game(&self) -> Option<Problem> {
        let (builds, game) = (self.builds()?, self.game.files.source().list().ok()?);
        let folder = self.game.files.source().home()?;
        let originals = Source::folder(folder.join(ORIGINALS)).list().unwrap_or_default();
        if mitama_patch::installed(&game, &originals).is_some() {
            let message = "this copy has a patch installed: undo that, or use an untouched copy";
            return Some(Problem::warning(Code::LooksPatched, label(folder), message));
        }
        let file = builds.find_among(game.iter())?;
        let message = "this is a trial build of yours, and not the game's own file: use an \
                       untouched copy of the game";
        Some(Problem::warning(Code::LooksPatched, label(file.path()), message))
    }
}
