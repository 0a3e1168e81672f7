//! Knows a game that is not as players have it. A script or a picture that equals the game's is left out
//! of a release, so one that is made from such a game would be incomplete, and fit nobody else's.

use super::Workspace;
use super::folder::label;
use crate::{Code, Problem};
use mitama_files::{Backup, File, Listing, Seal, Source, same_content};
use mitama_patch::ORIGINALS;
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, SystemTime};

const INSTALLED: &str = "this copy has a patch installed: undo that, or use an untouched copy";

/// The step of the coarsest drives' clocks.
const MOMENT: Duration = Duration::from_secs(2);

impl Workspace {
    /// Says so if the game has a patch installed, or builds in place of its own files.
    pub(super) fn patched_game(&self) -> Vec<Problem> {
        let source = self.game.files.source();
        let (Some(_), Some(folder), Ok(game)) = (&self.origin, source.home(), source.list()) else {
            return Vec::new();
        };
        let warning =
            |path: &Path, message: &str| Problem::warning(Code::LooksPatched, label(path), message);
        if self.has_more_than_text() && has_patch_installed(folder, &game) {
            return vec![warning(folder, INSTALLED)];
        }
        let (stamps, foundations) = (self.stamps(), LazyCell::new(|| self.foundations(&game)));
        let (adopted, begun) = (self.game.adopted_scripts(), self.begun());
        let is_build = |file: &&File| {
            stamps.as_ref().is_some_and(|own| own.is_built(file).unwrap_or(false))
                || was_replaced(file, begun) && foundations.get(&file.name()).is_some()
                || adopted.contains(&file.path()) && is_newer(file, begun)
        };
        let trial_build = |file: &File| {
            let remedy = match first_backup(file) {
                Some(backup) => {
                    format!("put the original back, which is kept as `{}`", backup.name())
                }
                None if adopted.contains(&file.path()) => "remove it".into(),
                None => "put the original back".into(),
            };
            let fault = "this is a trial build, and not the game's own file";
            warning(
                file.path(),
                &format!("{fault}: {remedy}, or use an untouched copy of the game"),
            )
        };
        game.iter().filter(is_build).map(trial_build).collect()
    }

    /// When a mod's folder was made. Its game was there before.
    fn begun(&self) -> Option<SystemTime> {
        self.home().filter(|_| self.has_more_than_text())?.metadata().ok()?.created().ok()
    }

    /// Any other file of the toolkit's may be the game's own, as in a game that was made with it.
    pub fn repacked_note(&self) -> Option<String> {
        let foundations = self.foundations(&self.game.files.source().list().ok()?);
        let repacked = foundations.iter().filter(|file| has_seal(file, Seal::Plain));
        let names = BTreeSet::from_iter(repacked.map(File::name));
        (!names.is_empty()).then(|| {
            format!(
                "this toolkit wrote the game's `{}`, and the zip is made for that; if players have \
                 another, release from an untouched copy",
                Vec::from_iter(names).join("`, `")
            )
        })
    }

    /// The files of the `game` that the team's work is compared with. A translation needs only its text.
    fn foundations(&self, game: &Listing) -> Listing {
        let mut files = self.game.script_files(game);
        files.extend(game.get("battle.arc").cloned());
        if self.has_more_than_text() {
            files.extend(self.own_archives(game).unwrap_or_default());
            files.extend(self.edited_assets().targets.iter().cloned());
        }
        Source::files(files).list().unwrap_or_default()
    }
}

fn has_patch_installed(folder: &Path, game: &Listing) -> bool {
    let originals = Source::folder(folder.join(ORIGINALS)).list().unwrap_or_default();
    mitama_patch::installed(game, &originals).is_some()
}

/// Whether the toolkit wrote a file in place of another. Archives are large, so only a sealed one is read.
fn was_replaced(file: &File, begun: Option<SystemTime>) -> bool {
    let is_sealed =
        || has_seal(file, Seal::Build) || is_newer(file, begun) && has_seal(file, Seal::Plain);
    let Some(backup) = first_backup(file) else { return is_sealed() };
    let is_restored = || same_content(file.open().ok()?, backup.open().ok()?).ok();
    file.size().ok() != backup.size().ok() || is_sealed() && is_restored() != Some(true)
}

fn is_newer(file: &File, begun: Option<SystemTime>) -> bool {
    let written = || file.disk_path()?.metadata().ok()?.modified().ok();
    begun.is_some_and(|begun| written().is_some_and(|written| written > begun + MOMENT))
}

fn first_backup(file: &File) -> Option<File> {
    Backup::first_of(file.disk_path()?).map(File::on_disk)
}

fn has_seal(file: &File, seal: Seal) -> bool {
    file.disk_path().is_some_and(|path| seal.is_on(path))
}
