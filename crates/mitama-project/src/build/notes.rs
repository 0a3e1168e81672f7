//! What the maker of a release should know about the zip.

use crate::Error;
use crate::workspace::Workspace;
use mitama_cp932::Scheme;
use mitama_files::File;
use mitama_patch::{APPLIER, Change, Package};

/// A team may have extracted every picture.
const MOST_NAMES: usize = 10;

impl Workspace {
    /// `translated` is how many lines the package translates.
    pub(super) fn notes_on(
        &self,
        package: &Package,
        changes: &[(File, Change)],
        translated: usize,
    ) -> Result<Vec<String>, Error> {
        let notes = [
            pictures_note(package, changes)?,
            lenders_note(package, changes),
            self.repacked_note(),
            self.unused_note(),
            self.unchanged_note(),
            self.blank_note(translated),
            self.nameless_note(),
            self.settings_note(package),
        ];
        Ok(notes.into_iter().flatten().collect())
    }

    fn unused_note(&self) -> Option<String> {
        let paths = &self.edited_assets().unused;
        (!paths.is_empty()).then(|| {
            format!(
                "the zip adds `{}`, which no script names; to keep a file from players, move it out of \
                 the assets",
                paths.join("`, `")
            )
        })
    }

    fn unchanged_note(&self) -> Option<String> {
        let names = &self.edited_assets().unchanged;
        let (shown, others) = names.split_at(names.len().min(MOST_NAMES));
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        (!names.is_empty()).then(|| {
            format!(
                "the zip leaves out `{}`{more}, since the game has the same",
                shown.join("`, `")
            )
        })
    }

    fn blank_note(&self, translated: usize) -> Option<String> {
        if self.game.original.is_some() {
            None
        } else if self.has_scripts_folder() {
            Some("no script differs from the game's".into())
        } else {
            let is_blank = translated == 0 && self.edited_assets().archives.is_empty();
            is_blank.then(|| "no line in this release is translated".into())
        }
    }

    fn nameless_note(&self) -> Option<String> {
        (self.game.original.is_some() && self.settings().name.is_none()).then(|| {
            "set `name`, by which the reader finds players' saves in this mod's next release".into()
        })
    }

    fn settings_note(&self, package: &Package) -> Option<String> {
        let name = Scheme::Substitute.file_name();
        package.table().filter(|(scheme, _)| *scheme == Scheme::Substitute)?;
        self.game.files.source().list().ok()?.get(name).map(|_| {
            format!(
                "of {name}, only the characters are in the zip; players keep their own settings"
            )
        })
    }
}

/// That the zip has more of the publisher's art than the team changed.
fn pictures_note(package: &Package, changes: &[(File, Change)]) -> Result<Option<String>, Error> {
    let mut whole = Vec::new();
    for (archive, _) in changes {
        whole.extend(package.carried_whole(archive)?);
    }
    Ok((!whole.is_empty()).then(|| {
        format!(
            "the zip holds nearly the whole of `{}`, with anything of the publisher's that you left in",
            whole.join("`, `")
        )
    }))
}

/// That the zip needs files which it does not change.
fn lenders_note(package: &Package, changes: &[(File, Change)]) -> Option<String> {
    let mut names = package.lenders();
    for (original, _) in changes {
        names.remove(&*original.name());
    }
    (!names.is_empty()).then(|| {
        format!(
            "what you took from `{}` is not in the zip, and is copied from each player's game; if \
             such a file is no part of the game, move it out and release again",
            Vec::from_iter(names).join("`, `")
        )
    })
}

pub(super) fn no_applier_note() -> String {
    format!(
        "the zip has no {APPLIER}, since there is none beside this program; copy it there from the \
         toolkit's Windows download, so that players can apply the patch"
    )
}
