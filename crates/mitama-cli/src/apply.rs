//! `mitama-apply`, the one command that players see.

use crate::console::{self, Console, printable};
use crate::{Command, Usage, desktop};
use anyhow::{Result, anyhow, bail, ensure};
use mitama_files::{File, Source, extension};
use mitama_patch::{
    About, EXTENSION, Error, Injector, Installed, ORIGINALS, Outcome, Package, Succession,
};
use std::path::{Path, PathBuf};

/// Install a translation or a mod into a game, or take it out again
#[derive(clap::Parser, Debug)]
#[command(
    name = "mitama-apply",
    version,
    override_usage = "mitama-apply [PATCH GAME] [--undo]\n       mitama-apply GAME --undo",
    after_help = "Examples:
  mitama-apply
  mitama-apply mitama-en-1.0.zip game/
  mitama-apply --undo"
)]
pub struct Apply {
    /// The zip, or the patch file from inside it [default: the one beside this program]
    patch: Option<PathBuf>,
    /// The game's folder [default: the one that this program is in]
    game: Option<PathBuf>,
    /// Give the game its own files back
    #[arg(long)]
    undo: bool,
}

impl Command for Apply {
    fn run(self, _: &Console) -> Result<()> {
        match (self.patch, self.game) {
            (Some(patch), None)
                if !self.undo || matches!(&*extension(&patch), "zip" | EXTENSION) =>
            {
                bail!(Usage("name the game's folder after the patch".into()))
            }
            (_, Some(game)) | (Some(game), None) if self.undo => undo(folder_of(&game)),
            (Some(patch), Some(game)) => apply(&patch, folder_of(&game), || {}).map(drop),
            _ if self.undo => undo(&desktop::home()?),
            _ => apply(&patch_in(&desktop::home()?)?, &desktop::home()?, || {}).map(drop),
        }
    }

    fn open(dropped: &[PathBuf], console: &Console) -> Result<()> {
        let home = desktop::home()?;
        let (patch, game) = match dropped {
            [] => (patch_in(&home)?, home),
            [game] if game.is_dir() => (patch_in(&home)?, game.clone()),
            [patch] => (patch.clone(), home),
            _ => return desktop::run::<Self>(dropped, console),
        };
        let question =
            "\nTo remove the patch, type yes and press Enter. To keep it, just press Enter.";
        let pause = || {
            drop(desktop::ask(
                "To go on, press Enter. To leave the game as it is, close this window.",
                console,
            ))
        };
        if apply(&patch, &game, pause)?.is_empty()
            && matches!(&*desktop::ask(question, console), "yes" | "y")
        {
            undo(&game)?;
        }
        Ok(())
    }
}

/// `pause` is called before a step that the player may not have meant.
fn apply(patch: &Path, game: &Path, pause: impl FnOnce()) -> Result<Outcome> {
    ensure!(
        !patch.is_dir(),
        "{} is a folder; name the patch's zip first, and then the game's folder",
        patch.display()
    );
    let package = Package::read(&File::on_disk(patch)).map_err(refusal)?;
    if matches!(announce(&package, game)?, Succession::Older | Succession::Other) {
        pause();
    }
    let outcome = package.apply(game).map_err(refusal)?;
    let verdict = if package.is_empty() {
        "This patch has no changes in it, so tell the people who made it."
    } else if outcome.is_empty() {
        "The game has this patch already, so nothing was changed."
    } else {
        "The patch is installed, and you can start the game.\n\
         The game's own files are kept in the folder mitama-originals."
    };
    let files = Source::folder(game).list()?;
    let letters = package.table().map(|(scheme, _)| Injector::for_game(&files).advice(scheme));
    tell(&outcome, &Vec::from_iter(letters.as_deref().into_iter().chain([verdict])).join("\n"))?;
    Ok(outcome)
}

/// Says what the game has, and what it will have.
fn announce(package: &Package, game: &Path) -> Result<Succession> {
    let [files, originals] = [game, &game.join(ORIGINALS)]
        .map(|folder| Source::folder(folder).list().unwrap_or_default());
    let (new, fingerprint) = (package.about(), Some(package.fingerprint()));
    let installed =
        mitama_patch::installed(&files, &originals).filter(|old| old.fingerprint != fingerprint);
    // Release 0.1 did not note which patch it installed, so that may be this very one.
    let installed = installed.filter(|old| old.fingerprint.is_some() || *new != About::default());
    let Some(Installed { about: old, fingerprint, .. }) = installed else {
        if new.name.is_some() || new.release.is_some() {
            console::print(|out| writeln!(out, "This patch is {new}."))?;
        }
        return Ok(Succession::Unknown);
    };
    let succession = new.succeeds(&old);
    let step = match succession {
        Succession::Newer => "This will update it to",
        Succession::Older => "This will GO BACK to an older release:",
        Succession::Other => "A game holds one patch, so this will replace that with another:",
        Succession::Unknown => "This will replace it with",
    };
    let which = fingerprint
        .filter(|_| old.name.is_none())
        .map(|one| format!(", with the fingerprint {}", printable(&one)));
    console::print(|out| {
        writeln!(out, "The game has {old}{}.\n{step} {new}.", which.unwrap_or_default())
    })?;
    Ok(succession)
}

fn undo(game: &Path) -> Result<()> {
    let outcome = mitama_patch::undo(game).map_err(refusal)?;
    if outcome.is_empty() {
        return tell(
            &outcome,
            &format!(
                "There is no patch in {}, so nothing was changed.\nFor a game in another folder, run `mitama-apply FOLDER --undo`.",
                game.display()
            ),
        );
    }
    match outcome.replaced.is_empty() && outcome.injector.is_none() {
        true => tell(&outcome, "The patch is removed, and the game is as it was."),
        false => tell(&outcome, "The patch is removed."),
    }
}

fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::Unfinished(_) => error.into(),
        _ => anyhow!("{error}\nNothing was changed."),
    }
}

fn tell(outcome: &Outcome, verdict: &str) -> Result<()> {
    let lists = [
        ("Patched", &outcome.written),
        ("Restored", &outcome.restored),
        ("Removed", &outcome.removed),
    ];
    console::print(|out| {
        for (verb, names) in lists {
            names.iter().try_for_each(|name| writeln!(out, "{verb} {}", printable(name)))?;
        }
        for name in outcome.replaced.iter().map(|name| printable(name)) {
            writeln!(out, "{name} stays, since an update or another edition has replaced it.")?;
        }
        for path in &outcome.set_aside {
            writeln!(out, "Another version of a file is kept as {}", path.display())?;
        }
        if let Some(dll) = outcome.injector.as_deref().map(printable) {
            writeln!(
                out,
                "uif_config.json stays, with no letters in it, since {dll} may stop the game\n\
                 without it. If you added that DLL for the translation, you can delete both."
            )?;
        }
        writeln!(out, "{verdict}")
    })
}

/// The other commands take one of a game's files for the game, so this one does too.
fn folder_of(game: &Path) -> &Path {
    match game.parent().filter(|_| game.is_file()) {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        folder => folder.unwrap_or(game),
    }
}

fn patch_in(folder: &Path) -> Result<PathBuf> {
    let listing = Source::folder(folder).list()?;
    let patches = Vec::from_iter(listing.iter().filter(|file| extension(file.path()) == EXTENSION));
    match patches[..] {
        [patch] => Ok(patch.path().into()),
        [] => bail!(
            "there is no .{EXTENSION} file in {}; unzip all the files of the patch into the game's \
             folder, and start this program there",
            folder.display()
        ),
        [first, second, ..] => bail!(
            "there are several patches here, such as {} and {}; leave only the one that you want",
            first.name(),
            second.name()
        ),
    }
}
