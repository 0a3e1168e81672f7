//! Knows a game that is not as players have it. A script or a picture that equals the game's is left out
//! of a release, so one that is made from such a game would be incomplete, and fit nobody else's.

use super::Workspace;
use super::folder::label;
use crate::{Code, Problem};
use mitama_files::{Backup, File, Listing, Seal, Source, same_content};
use mitama_patch::ORIGINALS;
use std::path::Path;

const INSTALLED: &str = "this copy has a patch installed: undo that, or use an untouched copy";
const TRIAL_BUILD: &str =
    "this is a trial build, and not the game's own file: use an untouched copy of the game";

impl Workspace {
    /// Says so if the game has a patch installed, or a file that the toolkit made in place of its own.
    pub(super) fn patched_game(&self) -> Option<Problem> {
        self.origin.as_ref()?;
        let (source, stamps) = (self.game.files.source(), self.stamps());
        let (folder, game) = (source.home()?, source.list().ok()?);
        let warning =
            |path: &Path, message: &str| Problem::warning(Code::LooksPatched, label(path), message);
        if self.has_more_than_text() && has_patch_installed(folder, &game) {
            return Some(warning(folder, INSTALLED));
        }
        let is_stamped =
            |file: &File| stamps.as_ref().is_some_and(|own| own.is_built(file).unwrap_or(false));
        game.iter().find_map(|file| {
            if is_stamped(file) {
                return Some(warning(file.path(), TRIAL_BUILD));
            }
            let cause = cause_in_seal(file)
                .filter(|_| self.foundations(&game).get(&file.name()).is_some())?;
            Some(warning(file.path(), &cause))
        })
    }

    /// A file from `arc-pack` or `scrasm` that replaced nothing may be the game's own, as in a new game.
    pub fn repacked_note(&self) -> Option<String> {
        let foundations = self.foundations(&self.game.files.source().list().ok()?);
        let is_sealed = |file: &&File| file.disk_path().is_some_and(|path| Seal::Plain.is_on(path));
        let names = Vec::from_iter(foundations.iter().filter(is_sealed).map(File::name));
        (!names.is_empty()).then(|| {
            format!(
                "this toolkit wrote the game's `{}`, and the zip is made for that; if players have \
                 another, release from an untouched copy",
                names.join("`, `")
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

/// Why a file's seal shows that it did not come with the game.
fn cause_in_seal(file: &File) -> Option<String> {
    let path = file.disk_path()?;
    if Seal::Build.is_on(path) {
        return Some(TRIAL_BUILD.into());
    }
    let backup = File::on_disk(Backup::first_of(path).filter(|_| Seal::Plain.is_on(path))?);
    let is_restored = same_content(file.open().ok()?, backup.open().ok()?).ok()?;
    (!is_restored).then(|| {
        format!(
            "this toolkit wrote this over the game's own file, which is now `{}`: put that back, or \
             use an untouched copy",
            backup.name()
        )
    })
}
