//! Knows a game that is not as players have it. A script or a picture that equals the game's is left out
//! of a release, so one that is made from such a game would be incomplete, and fit nobody else's.

use super::Workspace;
use super::folder::label;
use crate::{Code, Problem};
use mitama_files::{File, Listing, Seal, Source};
use mitama_patch::ORIGINALS;
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

const INSTALLED: &str = "this copy has a patch installed: undo that, or use an untouched copy";
const TRIAL_BUILD: &str = "this is a trial build, and not the game's own file: put the original back, \
                           remove it if there was none, or use an untouched copy of the game";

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
            |path: &Path, message| Problem::warning(Code::LooksPatched, label(path), message);
        if self.has_more_than_text() && has_patch_installed(folder, &game) {
            return vec![warning(folder, INSTALLED)];
        }
        let (stamps, foundations) = (self.stamps(), LazyCell::new(|| self.foundations(&game)));
        let adopted = self.game.adopted_scripts();
        let is_build = |file: &&File| {
            let is_late = || self.is_newer_than_the_work(file).unwrap_or(false);
            let is_sealed_build =
                has_seal(file, Seal::Build) || is_late() && has_seal(file, Seal::Plain);
            stamps.as_ref().is_some_and(|own| own.is_built(file).unwrap_or(false))
                || is_sealed_build && foundations.get(&file.name()).is_some()
                || adopted.contains(&file.path()) && is_late()
        };
        game.iter().filter(is_build).map(|file| warning(file.path(), TRIAL_BUILD)).collect()
    }

    /// A game is there before a mod of it is begun.
    fn is_newer_than_the_work(&self, file: &File) -> Option<bool> {
        let begun =
            self.home().filter(|_| self.has_more_than_text())?.metadata().ok()?.created().ok()?;
        Some(file.disk_path()?.metadata().ok()?.modified().ok()? > begun + MOMENT)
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
            let own =
                self.edition().assets().map(|assets| assets.own_archives()).unwrap_or_default();
            files.extend(own.into_iter().filter_map(|name| game.get(name)).cloned());
            files.extend(self.edited_assets().targets.iter().cloned());
        }
        Source::files(files).list().unwrap_or_default()
    }
}

fn has_patch_installed(folder: &Path, game: &Listing) -> bool {
    let originals = Source::folder(folder.join(ORIGINALS)).list().unwrap_or_default();
    mitama_patch::installed(game, &originals).is_some()
}

fn has_seal(file: &File, seal: Seal) -> bool {
    file.disk_path().is_some_and(|path| seal.is_on(path))
}
